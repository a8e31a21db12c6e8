/* What the policy's node types tell of Slurm's nodes, and Slurm itself does not. */
#ifndef SPOLICY_SITE_LENDING_H
#define SPOLICY_SITE_LENDING_H

#include "site/site.h"

/* The policy's type that describes these nodes of Slurm's best, or NULL. A type describes them if
 * they have the cores, GPUs and features that it states; of several, the nearest in memory wins. */
const struct node_type *node_type_lender(const struct site *site, const struct node_share *nodes);

/* The type of those nodes, with the name, GPU memory and architecture of that one. */
struct node_type node_type_lent(const struct site *site, const struct node_share *nodes);

#endif

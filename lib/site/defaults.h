/* What a partition's row gives a job that does not say. */
#ifndef SPOLICY_SITE_DEFAULTS_H
#define SPOLICY_SITE_DEFAULTS_H

#include "site/candidate.h"

/* Writes the partition's defaults into the candidate's job: whole nodes, time and memory. A check
 * in audit mode gives none, and one that equals Slurm's own is left to Slurm. */
void defaults_apply(struct candidate *candidate);

/* Whether `whole_nodes: force` holds for it. */
bool whole_nodes_are_forced(const struct candidate *candidate);

#endif

/* What Slurm may give a job beyond what the job needs.
 *
 * A check goes by the need, so that it refuses only what is certain. Narrowing goes by this, so
 * that no layout is left in which the job passes a limit. */
#ifndef SPOLICY_SITE_SURPLUS_H
#define SPOLICY_SITE_SURPLUS_H

#include "site/capacity.h"

/* How many nodes Slurm may take for a job that sets no highest count, though it needs fewer. */
int64_t stray_nodes(const struct demand *demand, const struct constraint *constraint,
                    const struct job *job, bool is_updated);

/* Whether each node gets CPUs for all of --ntasks-per-node, however few tasks land on it. */
bool fills_tasks_per_node(const struct placement *placement);

/* The most that the job could be given on so many nodes of a type, which may be NULL. */
struct layout largest_layout(const struct placement *placement, const struct node_type *type,
                             int64_t nodes);

/* The most cores that one node could be given for GPUs that it does not get, or for tasks that
 * need no CPUs. It is 0 for most jobs. */
int64_t unneeded_cores_on_a_node(const struct placement *placement, const struct node_type *type);

#endif

/* Narrowing: a job that could keep to the limits is rewritten so that Slurm has to keep it to them.
 * `-n200` may be spread over any number of nodes, for one, and may fill each. */
#ifndef SPOLICY_SITE_NARROWING_H
#define SPOLICY_SITE_NARROWING_H

#include "site/candidate.h"

/* All that narrowing may change. */
#define NARROWING_OPTIONS                                                                          \
    (NODE_OPTIONS | OPTION(OPT_USE_MIN_NODES) | OPTION(OPT_TASKS_PER_NODE) |                       \
     OPTION(OPT_MIN_CPUS_PER_NODE) | OPTION(OPT_CONSTRAINT) | OPTION(OPT_GPUS) |                   \
     OPTION(OPT_GPUS_PER_NODE) | OPTION(OPT_CPUS_PER_GPU))

/* Makes the rewrites that a candidate needs, if it has passed the checks of its resources. Refuses
 * it if Slurm cannot be held to a limit. */
void narrowing_apply(struct candidate *candidate);

/* The variant of the candidate that has this job, after the defaults, the checks of its resources
 * and narrowing. Its `failed` is empty if the partition would take it, and has the nodes for it. */
struct candidate narrowing_try(const struct candidate *model, const struct job *job);

#endif

/* The way round one quirk: see loses_a_thread in quirks.h. */
#ifndef SPOLICY_SITE_LOST_THREAD_H
#define SPOLICY_SITE_LOST_THREAD_H

#include "site/candidate.h"

/* Whether this Slurm would count too few CPUs for `job` on some of the candidate's nodes. */
bool loses_a_thread(const struct candidate *candidate, const struct job *job);

/* Such a job with room for one more task on each node, which Slurm takes. */
struct job with_spare_task(const struct job *job);

/* Such a job with the same memory stated per node, which Slurm takes too. This is the worse of the
 * two, as each of the job's steps then takes all of that memory. */
struct job with_memory_per_node(const struct job *job);

#endif

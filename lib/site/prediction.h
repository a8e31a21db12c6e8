/* What Slurm will make of a job after the plugin has seen it. None of this is ever written into the
 * job, since Slurm does it better: a default, for one, follows the job from partition to partition.
 */
#ifndef SPOLICY_SITE_PREDICTION_H
#define SPOLICY_SITE_PREDICTION_H

#include "site/candidate.h"

/* The longest that Slurm could let the job run if it states no time, or UNLIMITED. */
int64_t predicted_default_time(const struct candidate *candidate);

/* Whether Slurm gives the job whole nodes whatever it asks for. */
bool slurm_allocates_whole_nodes(const struct slurm_partition *slurm);

/* Whether DefMemPerGPU would give the job its memory if it stated none. */
bool slurm_gives_memory_per_gpu(const struct candidate *candidate);

/* The job with the resources that Slurm will give it by default or add to it, on this hardware. */
struct job predicted_resources(const struct candidate *candidate, const struct hardware *hardware);

#endif

/* The counts that Slurm works out from a request's other options. */
#ifndef SPOLICY_JOB_DERIVE_H
#define SPOLICY_JOB_DERIVE_H

#include "job/job.h"

/* Works out what sbatch, salloc and srun do between reading their options and sending the job.
 * Only for a job made from options, and before job_settle(). */
void job_derive_as_client(struct job *job);

/* Brings a job to one form, whichever Slurm release or client it came through: counts that follow
 * from others are stated, zeros that mean nothing are gone, and names are in the case that
 * Slurm gives them. Every job is settled before it is judged. */
void job_settle(struct arena *arena, struct job *job);

/* The same for a job in the queue, whose range of nodes an update may have widened past --gpus. */
void job_settle_queued(struct arena *arena, struct job *job);

/* The job that a stored, settled job becomes when the `touched` options are as in `update`. */
struct job job_merge(struct arena *arena, const struct job *stored, const struct job *update,
                     option_set touched);

/* Why Slurm would refuse the job's GPU, task and node counts as contradictory, or NULL. */
const char *job_contradiction(struct arena *arena, const struct job *job);

/* Whether --ntasks-per-node leaves a node fewer CPUs than --mincpus, which Slurm may then refuse.
 */
bool job_starves_min_cpus(const struct job *job);

/* The total of CPUs that an update has to state for --mincpus, or 0 if the tasks' own will do.
 * From a count that is no whole number of tasks, each further node gives only whole tasks. The job
 * may then never start, unless its total lets the first node make up the rest. */
int64_t job_pooled_min_cpus(const struct job *job);

/* Whether an overcommitted job has more tasks than CPUs for them on the nodes that Slurm aims for.
 * With --cpus-per-task, some releases queue such a job for ever. */
bool job_strands_tasks(const struct job *job);

/* The CPUs that the tasks take at least: what a client sends as the job's minimum. */
int64_t job_least_cpus(const struct job *job);

/* The job's node count if it is one number, or 0. */
int64_t job_fixed_nodes(const struct job *job);

#endif

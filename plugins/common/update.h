/* A change to a stored job, as slurmctld hands it to a job_submit plugin: a descriptor that holds
 * only what is to change. slurmctld makes one update at a time. */
#ifndef SPOLICY_PLUGINS_UPDATE_H
#define SPOLICY_PLUGINS_UPDATE_H

#include "plugins/common/descriptor.h"
#include "policy.h"

/* slurmctld passes one descriptor for all the records of an array or a heterogeneous job. This
 * takes back what was written for the previous record, and must come first. */
void update_begin(job_desc_msg_t *delta);

/* Starts `update` with what the delta asks for. Returns a TRES string that Slurm might read
 * differently, or NULL. */
const char *update_read_change(struct arena *arena, const job_desc_msg_t *delta,
                               struct job_update *update);

/* Completes `update` from Slurm's copy of the stored job, whose strings it borrows. */
void update_read_stored(struct arena *arena, const job_desc_msg_t *delta,
                        const job_desc_msg_t *copy, const struct policy *policy,
                        struct job_update *update);

/* Makes the delta lead to the verdict's job. Returns false as submission_write() does. */
bool update_write(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy,
                  const struct job_update *update, const struct verdict *verdict);

/* Whether Slurm might change the job's task count although the update does not ask for that. */
bool update_endangers_tasks(const job_desc_msg_t *delta);
/* Keeps it from that, by stating the stored count. */
void update_protect_tasks(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy);

/* Frees what update_begin() needs. */
void update_finish(void);

/* Makes an update of the QOS keep the job's time limit, where Slurm would replace it unasked. */
void update_protect_time(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy);

#endif

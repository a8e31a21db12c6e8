/* A change to a stored job, as slurmctld hands it to a job_submit plugin: a descriptor that holds
 * only what is to change. slurmctld makes one update at a time. */
#ifndef SPOLICY_PLUGINS_UPDATE_H
#define SPOLICY_PLUGINS_UPDATE_H

#include "plugins/common/descriptor.h"
#include "policy.h"

/* Slurm refuses these from anyone but an operator, after it has applied part of the update. */
#define OPERATOR_OPTIONS                                                                           \
    (OPTION(OPT_TASKS_PER_NODE) | OPTION(OPT_TASKS_PER_SOCKET) | OPTION(OPT_TASKS_PER_GPU) |       \
     OPTION(OPT_SHARING) | OPTION(OPT_CORE_SPEC))

struct update {
    struct reading change; /* `stated` has only the options that an update can alter */
    struct job stored;     /* settled */
    const job_desc_msg_t *copy;
};

/* slurmctld passes one descriptor for all the records of an array or a heterogeneous job. This
 * takes back what was written for the previous record, and must come first. */
void update_begin(job_desc_msg_t *delta);

void update_read_change(struct arena *arena, const job_desc_msg_t *delta, struct update *update);

/* Reads the stored job, and leaves out of the change what Slurm would not act on. */
void update_read_stored(struct arena *arena, const job_desc_msg_t *copy, bool pending,
                        const struct policy *policy, struct update *update);

/* The `changed` options of `job` that no update by a user can bring about. */
option_set update_impossible(const struct update *update, const struct job *job,
                             option_set changed);

/* Makes the update lead to `job`. Returns false as submission_write() does. */
bool update_write(struct arena *arena, job_desc_msg_t *delta, const struct update *update,
                  const struct job *job, option_set changed);

/* Whether Slurm might change the job's task count although the update does not ask for that. */
bool update_endangers_tasks(const job_desc_msg_t *delta);
void update_protect_tasks(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy);

/* Frees what update_begin() needs. */
void update_finish(void);

#endif

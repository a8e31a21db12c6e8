/* A new job, as slurmctld hands it to a job_submit plugin. */
#ifndef SPOLICY_PLUGINS_SUBMISSION_H
#define SPOLICY_PLUGINS_SUBMISSION_H

#include "plugins/common/descriptor.h"
#include "policy.h"

/* The job comes out settled. The policy may be NULL. */
void submission_read(struct arena *arena, const job_desc_msg_t *descriptor,
                     const struct policy *policy, struct reading *reading);

/* Writes the `changed` options and all that Slurm's clients work out from them. Returns false if
 * the job lists node counts and the changes allow none of them. */
bool submission_write(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                      option_set changed);

#endif

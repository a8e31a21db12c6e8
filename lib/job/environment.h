/* The variables that a batch job will start with. */
#ifndef SPOLICY_JOB_ENVIRONMENT_H
#define SPOLICY_JOB_ENVIRONMENT_H

#include "job/job.h"

/* The value of one of the job's variables, or NULL. It reads all of them. */
const char *job_variable(const struct job *job, const char *name);

/* Gives a batch job what sbatch would send of the variables `outer`, a NULL-ended NAME=VALUE list,
 * under the job's --export. Other clients send none. */
void job_export(struct arena *arena, struct job *job, char *const *outer);

#endif

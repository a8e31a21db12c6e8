/* The variables that a batch job will start with. */
#ifndef SPOLICY_JOB_ENVIRONMENT_H
#define SPOLICY_JOB_ENVIRONMENT_H

#include "job/job.h"

/* The value of one of the job's variables, or NULL. It reads all of them. */
const char *job_variable(struct arena *arena, const struct job *job, const char *name);

/* Gives the job a variable, or with a NULL value takes it away. Returns false, and changes nothing,
 * for a value that has two lines or is too long. */
bool job_set_variable(struct arena *arena, struct job *job, const char *name, const char *value);

/* What job_set_variable() has done: "NAME=VALUE", or "NAME" for one that it took away. */
struct list job_variable_changes(struct arena *arena, const struct job *job);

/* Gives a batch job what sbatch would send of the variables `outer`, a NULL-ended NAME=VALUE list,
 * under the job's --export. Other clients send none. */
void job_export(struct arena *arena, struct job *job, char *const *outer);

#endif

/* The options whose values are words of Slurm's, such as the types of --mail-type. A job holds each
 * in one spelling, so that a rule need compare with no other. */
#ifndef SPOLICY_JOB_WORDS_H
#define SPOLICY_JOB_WORDS_H

#include "job/job.h"

/* The text as a job holds it for that option, or NULL if Slurm has no such value. Most options take
 * any text as it is. Of two flags that contradict each other, the later one holds. */
const char *option_spelling(struct arena *arena, enum job_option option, const char *text);

/* The names in --mail-type, as OPT_MAIL_TYPE holds them. Like sbatch, it passes over unknown ones,
 * and returns NULL if there are only such. */
const char *mail_type_normalize(struct arena *arena, const char *types);

#endif

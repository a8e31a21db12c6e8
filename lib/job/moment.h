/* A moment as sbatch's --begin and --deadline spell it. */
#ifndef SPOLICY_JOB_MOMENT_H
#define SPOLICY_JOB_MOMENT_H

#include <stdbool.h>
#include <stdint.h>

/* Reads "now+2hours", "tomorrow", "noon", "4:30pm", "12/31", "2030-01-20T12:34" and the like.
 * `now` and the result are dates as date_parse() gives them. With no day or no year, it is the next
 * such moment after `now`. Returns false if sbatch would refuse the text. */
bool moment_parse(const char *text, int64_t now, int64_t *date);

#endif

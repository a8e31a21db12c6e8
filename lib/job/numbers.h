/* Whole numbers as Slurm reads them, which is as strtol() does. */
#ifndef SPOLICY_JOB_NUMBERS_H
#define SPOLICY_JOB_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

/* Reads blanks, a sign and digits, and moves past them. The number is between -UNLIMITED and
 * UNLIMITED. With no digits it is 0, the text stays where it was, and the result is false. */
bool integer_read(const char **text, int64_t *number);

/* Whether all of the text is one such number. */
bool integer_parse(const char *text, int64_t *number);

/* Steps over the character, and returns true, if it comes next. */
bool character_take(const char **text, char wanted);

#endif

/* Counts, sizes, durations and dates as a policy spells them, and arithmetic that cannot overflow.
 *
 * Each parser returns NULL, or a sentence that says what is wrong and how to write it. */
#ifndef SPOLICY_BASE_UNITS_H
#define SPOLICY_BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* Larger than any real amount, and exact as a double. */
#define UNLIMITED (INT64_C(1) << 53)

enum {
    MINUTES_PER_DAY = 24 * 60,
    SECONDS_PER_DAY = MINUTES_PER_DAY * 60
};

/* The lesser of two amounts. */
static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The greater of two amounts. */
static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The product of two amounts, at most UNLIMITED. */
static inline int64_t times(int64_t a, int64_t b)
{
    int64_t product;

    if (__builtin_mul_overflow(a, b, &product))
        return UNLIMITED;
    return smaller(product, UNLIMITED);
}

/* The sum of two amounts, at most UNLIMITED. */
static inline int64_t plus(int64_t a, int64_t b)
{
    int64_t sum;

    if (__builtin_add_overflow(a, b, &sum))
        return UNLIMITED;
    return smaller(sum, UNLIMITED);
}

/* How many shares of size `b` it takes to hold `a`. No number of empty shares holds anything, so
 * that is UNLIMITED: a 0 in a policy or a request must never stop the controller. */
static inline int64_t divide_up(int64_t a, int64_t b)
{
    if (b <= 0)
        return a > 0 ? UNLIMITED : 0;
    return (a + b - 1) / b;
}

/* The ending of a regular noun after that count. */
static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* Reads the digits at *text and moves past them. The result is at most UNLIMITED. Returns whether
 * there were any. */
bool digits_read(const char **text, int64_t *value);

/* `12`, `-0.5`, or `5,632` with commas between thousands. */
const char *number_parse(const char *text, double *value);
/* `4027M`, `2.8 GB` or `471.91GiB`. A unit is required. */
const char *size_parse(const char *text, double *mib);
/* `30min`, `1h30min`, or Slurm's `1:00:00` and `7-00:00:00`. A unit or a colon is required. */
const char *duration_parse(const char *text, double *minutes);

/* sbatch's --time: a bare number is minutes, and 0 is UNLIMITED. */
bool slurm_time_parse(const char *text, int64_t *minutes);
/* sbatch's --mem: a bare number is MiB. */
bool slurm_size_parse(const char *text, int64_t *mib);

/* A date is what the site's wall clock shows, counted in seconds as if that were UTC, so that the
 * library needs no time zone. `whole_day` says that the text had no time of day. */
const char *date_parse(const char *text, int64_t *date, bool *whole_day);

/* A whole number in full, and any other to ten digits. */
const char *number_format(struct arena *arena, double value);
/* In the largest unit that is exact: 4027M, 10G. */
const char *size_format(struct arena *arena, int64_t mib);
/* As Slurm prints it: 01:00:00, 7-00:00:00, UNLIMITED. */
const char *duration_format(struct arena *arena, int64_t minutes);
/* 2025-03-31, with the time of day unless it is midnight; "never" past the year 9999. */
const char *date_format(struct arena *arena, int64_t date);
/* The same for the last second of a period, where the end of a day is written as that day. */
const char *until_format(struct arena *arena, int64_t until);

#endif

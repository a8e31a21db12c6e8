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

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The product of two amounts, at most UNLIMITED. */
static inline int64_t times(int64_t a, int64_t b)
{
    int64_t product;

    return __builtin_mul_overflow(a, b, &product) ? UNLIMITED : smaller(product, UNLIMITED);
}

static inline int64_t plus(int64_t a, int64_t b)
{
    return smaller(a + b, UNLIMITED);
}

static inline int64_t divide_up(int64_t a, int64_t b)
{
    return b == 1 ? a : (a + b - 1) / b;
}

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* Reads the digits at *text and moves past them. The result is at most UNLIMITED. */
bool digits_read(const char **text, int64_t *value);

/* `12`, `-0.5`, or `5,632` with commas between thousands. */
const char *number_parse(const char *text, double *value);
const char *size_parse(const char *text, double *mib);
const char *duration_parse(const char *text, double *minutes);

/* sbatch's --time: a bare number is minutes, and 0 is UNLIMITED. */
bool slurm_time_parse(const char *text, int64_t *minutes);
/* sbatch's --mem: a bare number is MiB. */
bool slurm_size_parse(const char *text, int64_t *mib);

/* A date is what the site's wall clock shows, counted in seconds as if that were UTC, so that the
 * library needs no time zone. `whole_day` says that the text had no time of day. */
const char *date_parse(const char *text, int64_t *date, bool *whole_day);

/* Every job with a GPU needs this, and printf would be a large part of its time. */
const char *digits_format(struct arena *arena, uint64_t count);
const char *number_format(struct arena *arena, double value);
/* In the largest unit that is exact: 4027M, 10G. */
const char *size_format(struct arena *arena, int64_t mib);
/* As Slurm prints it: 01:00:00, 7-00:00:00, UNLIMITED. */
const char *duration_format(struct arena *arena, int64_t minutes);
const char *date_format(struct arena *arena, int64_t date);

#endif

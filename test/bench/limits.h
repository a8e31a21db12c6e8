/* The parts of the benchmark that need no Slurm. Each prints its figures, and returns whether they
 * are within their bounds. */
#ifndef SPOLICY_TEST_BENCH_LIMITS_H
#define SPOLICY_TEST_BENCH_LIMITS_H

#include "test/stress/harness.h"

/* The least CPU time of some runs of the work, each in a fresh arena. */
double least_ms(int runs, void (*work)(struct arena *arena, const void *data), const void *data);

bool measure_requests(struct arena *arena);
bool measure_policies(struct arena *arena);
bool measure_scale(struct arena *arena);
bool measure_exceptions(struct arena *arena);
bool measure_scripts(struct arena *arena);

#endif

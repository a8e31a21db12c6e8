/* Counting what a list of ranges stands for, without expanding it. */
#ifndef SPOLICY_JOB_RANGES_H
#define SPOLICY_JOB_RANGES_H

#include <stdint.h>

#include "base/arena.h"

/* The tasks in an --array value; 0 if it is malformed, which Slurm then refuses. */
int64_t array_size(struct arena *arena, const char *indexes);

/* The hosts in a list such as "a[01-16,20],b7"; 1 if it is malformed, or only Slurm can tell. */
int64_t hostlist_size(const char *hosts);

#endif

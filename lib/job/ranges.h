/* What a list of ranges stands for: an array's tasks, or a host list's names. */
#ifndef SPOLICY_JOB_RANGES_H
#define SPOLICY_JOB_RANGES_H

#include <stdint.h>

#include "base/arena.h"

/* The tasks in an --array value; 0 if it is malformed, which Slurm then refuses. */
int64_t array_size(struct arena *arena, const char *indexes);

/* How many of its tasks may run at once, by the % in the value; 0 if any number may. */
int64_t array_throttle(const char *indexes);

/* The value with this throttle in place of any that it has, or with none for 0. */
const char *array_with_throttle(struct arena *arena, const char *indexes, int64_t throttle);

/* The hosts in a list such as "a[01-16,20],b7"; 1 if it is malformed, or only Slurm can tell. */
int64_t hostlist_size(const char *hosts);

/* Returns whether to go on. The name lasts only for the call. */
typedef bool host_visitor(void *data, const char *name);

/* Visits each name in a host list, repeats included. Returns false if the list is malformed or
 * longer than 64 KiB, or if the visitor stops. A few bytes can stand for billions of names, so the
 * visitor must stop at some point. */
bool hostlist_visit(struct arena *arena, const char *hosts, host_visitor *visit, void *data);

#endif

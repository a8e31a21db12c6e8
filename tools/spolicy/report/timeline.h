/* Decisions over time, in a fixed number of steps that widen as the period grows. */
#ifndef SPOLICY_TOOL_REPORT_TIMELINE_H
#define SPOLICY_TOOL_REPORT_TIMELINE_H

#include <stddef.h>
#include <stdint.h>

enum {
    MAX_TIME_STEPS = 100
};

enum fate {
    FATE_UNTOUCHED,
    FATE_CHANGED,
    FATE_REFUSED,
    FATE_COUNT
};

/* All zeros is empty. */
struct timeline {
    int64_t start; /* a date; a multiple of the width */
    int64_t width; /* of a step, in seconds */
    size_t count;
    int64_t steps[MAX_TIME_STEPS][FATE_COUNT];
};

/* Dates may come in any order. */
void timeline_add(struct timeline *timeline, int64_t date, enum fate fate);

#endif

/* A line on the terminal that says how far a long run has come. */
#ifndef SPOLICY_TOOL_PROGRESS_H
#define SPOLICY_TOOL_PROGRESS_H

#include <stdint.h>
#include <time.h>

#include "base/arena.h"

/* All zeros counts, and shows nothing. */
struct progress {
    const char *things;  /* what is counted: "jobs" */
    int64_t total_bytes; /* 0 if that is unknown, as for a pipe */
    int64_t count;
    time_t next_shown; /* 0 for never */
    bool is_on_screen;
};

/* Has it shown from a second on, if standard error is a terminal. */
void progress_start(struct progress *progress, const char *things);

/* Counts one more. */
void progress_step(struct progress *progress, struct arena *scratch, int64_t bytes_read);

/* Must come before anything else is printed. */
void progress_clear(struct progress *progress);

#endif

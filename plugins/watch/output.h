/* The files that the controller writes for others to read. Their folders may be open to other
 * users, so no link that one of those has made is followed. */
#ifndef SPOLICY_PLUGINS_WATCH_OUTPUT_H
#define SPOLICY_PLUGINS_WATCH_OUTPUT_H

#include <pthread.h>
#include <stdint.h>

#include "base/text.h"

/* The next three take a full path or a descriptor, and return NULL or a sentence that says what
 * went wrong. They may wait for ever, as a file system can. */

/* Opens or makes a plain file of this user's, for appending, that only this user can read. */
const char *output_open(struct arena *arena, const char *path, int *file);

/* Sets *written to the bytes that did get written. */
const char *output_write(struct arena *arena, int file, const char *text, size_t *written);

/* Replaces the file, by rename, with one that all can read. It is not flushed to the disk. */
const char *output_replace(struct arena *arena, const char *path, const char *text);

/* How the writing of one file is going. One thread writes, and another can ask, even while the
 * first one hangs. Start it as {.mutex = PTHREAD_MUTEX_INITIALIZER}. */
struct output_health {
    pthread_mutex_t mutex;
    int64_t busy_since_ms; /* 0 between writes */
    char problem[256];     /* "" for none */
};

/* These stand before and after the calls above. `problem` is NULL if they worked. */
void output_begin(struct output_health *health);
void output_end(struct output_health *health, const char *problem);

/* What is wrong, or NULL. A write that has taken more than three seconds is. */
const char *output_problem(struct arena *arena, struct output_health *health);

#endif

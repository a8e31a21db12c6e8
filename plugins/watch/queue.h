/* The journal's lines, on their way from slurmctld's threads to the one that writes them. Its lock
 * is never held while a file is touched, so adding a line never waits. */
#ifndef SPOLICY_PLUGINS_WATCH_QUEUE_H
#define SPOLICY_PLUGINS_WATCH_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "base/text.h"

/* A line in the parts that journal_write_line() takes. */
struct queued_line {
    struct queued_line *next;
    time_t made_at;
    uid_t uid;
    /* It is a policy's line, and those after it go to `path`. "" if the policy has no journal. */
    char *path;
    char *witness_part; /* may be NULL */

    /* The rest is the queue's, but for the text. */
    size_t bytes;
    pthread_t thread;
    int64_t held_since_ms;
    char entry_part[];
};

struct queue {
    size_t max_bytes;
    atomic_size_t bytes;       /* of the lines that have not been freed */
    _Atomic int64_t decisions; /* among those lines */
    _Atomic int64_t dropped;   /* lines that found no room, or could not be written */
    _Atomic int64_t late;      /* jobs that reached the witness after their lines had gone */

    _Atomic int64_t held_count;

    pthread_key_t holds_line; /* set in a thread whose job has yet to reach the witness */
    const char *refused_part; /* the witness's part for a job that never does */
    pthread_mutex_t mutex;
    struct queued_line *first;
    struct queued_line **end;
    struct queued_line *held;
};

/* Returns false if the system is out of thread keys. The queue borrows `refused_part`. */
bool queue_init(struct queue *queue, size_t max_bytes, const char *refused_part);
void queue_destroy(struct queue *queue);

/* Adds a decision, or counts it as dropped. */
void queue_add(struct queue *queue, uid_t uid, const char *entry_part);

/* Adds a policy's line, even to a full queue. `path` may be NULL. */
void queue_add_policy(struct queue *queue, const char *path, const char *entry_part);

/* Slurm runs its plugins one after another in one thread, and stops at the first that refuses. So a
 * job was refused if its thread goes on to other work, or ends, before the witness has seen it. */

/* Like queue_add(), but the line is held until the witness has had its say. */
void queue_hold(struct queue *queue, uid_t uid, const char *entry_part);

/* Whether this thread has held a line that it has not yet released. */
bool queue_is_holding(struct queue *queue);

/* Lets this thread's line go on, if it holds one. NULL means that the job was refused. */
void queue_release(struct queue *queue, const char *witness_part);

/* Takes all the lines that are ready, the oldest first. A line that has been held for `patience_ms`
 * is, since its thread may be idle; its job counts as refused. */
struct queued_line *queue_take(struct queue *queue, int64_t patience_ms);

/* Copies of the lines that are still held, as they will be if their jobs were refused. They lack
 * nothing unless memory runs out, and last as long as the arena. */
struct queued_line *queue_copy_held(struct arena *arena, struct queue *queue);

/* Frees a line that was taken, and returns the next. */
struct queued_line *queue_free_line(struct queue *queue, struct queued_line *line);

#endif

/* The thread that takes lines from the queue and writes the journal. It knows nothing of Slurm. */
#ifndef SPOLICY_PLUGINS_WATCH_JOURNAL_H
#define SPOLICY_PLUGINS_WATCH_JOURNAL_H

#include "plugins/job_submit/directory.h"
#include "plugins/job_submit/ticker.h"
#include "plugins/watch/output.h"
#include "plugins/watch/queue.h"

struct journal_options {
    size_t max_queued_bytes;
    int64_t witness_patience_ms; /* see queue_take() */
    directory_function *ask;     /* for users' names */
};

struct journal {
    /* Any thread may use these three. */
    struct queue queue;
    struct output_health health;
    _Atomic int64_t written; /* decisions */

    struct journal_options options;
    struct ticker ticker;
    atomic_bool is_ending;
    struct arena lasting;

    /* The rest belongs to the thread. */
    struct arena scratch;
    struct names *names;        /* NULL until a name is needed */
    struct queued_line *lines;  /* taken from the queue, and not yet dealt with */
    struct queued_line *policy; /* the line of the latest policy that has a journal */
    bool is_wanted;             /* the policy in force has one */
    int file;                   /* -1 if none is open */
    int64_t checked_ms;
    bool has_started;     /* it has seen to what the last process left */
    uint64_t saved_held;  /* a hash of the held lines that are on the disk; 0 for none */
    int64_t dropped_told; /* how much of the queue's counts the journal has told */
    int64_t late_told;
};

/* Returns false if the system is out of memory or threads. The first line to be queued must be a
 * policy's. */
bool journal_start(struct journal *journal, const struct journal_options *options);

/* For the end of the process: waits at most `patience_ms` for every line to be written, held ones
 * too. Returns how many are not. */
int64_t journal_flush(struct journal *journal, int64_t patience_ms);

/* Waits for the thread, however long its file system takes. Lines that are still queued are lost.
 */
void journal_stop(struct journal *journal);

#endif

/* Counts of decisions, and their text for Prometheus. */
#ifndef SPOLICY_PLUGINS_WATCH_METRICS_H
#define SPOLICY_PLUGINS_WATCH_METRICS_H

#include <pthread.h>

#include "journal/entry.h"
#include "plugins/watch/state.h"

enum {
    TIME_BUCKET_COUNT = 9
};

struct decision_counts {
    int64_t verdicts[JOURNAL_UPDATE + 1][2]; /* by the event, and whether it was refused */
    int64_t would_reject;
    int64_t exceptions_used;
    int64_t by_time[TIME_BUCKET_COUNT + 1]; /* the last is for those that took longer still */
    int64_t total_ns;
};

/* Start it as {.mutex = PTHREAD_MUTEX_INITIALIZER}. Any thread may use it. */
struct metrics {
    pthread_mutex_t mutex;
    struct decision_counts counts;
    void *rule_tree;
    struct rule_counts *rules; /* the same, the newest first */
    size_t rule_count;
};

/* Counts a submission or an update, which took the plugin `elapsed_ns`. */
void metrics_count(struct arena *arena, struct metrics *metrics, const struct journal_entry *entry,
                   int64_t elapsed_ns);

/* The whole file. No label names a user. */
const char *metrics_format(struct arena *arena, struct metrics *metrics,
                           const struct watch_state *state);

#endif

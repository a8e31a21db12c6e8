/* How the plugin is doing at one moment, as the status file and the metrics tell it. */
#ifndef SPOLICY_PLUGINS_WATCH_STATE_H
#define SPOLICY_PLUGINS_WATCH_STATE_H

#include <time.h>

#include "policy.h"

/* What is kept of a policy that has been put in force. */
struct policy_summary {
    const char *digest;
    enum mode mode;
    time_t loaded_at;
    bool from_copy;
    const char *files; /* as the items of a JSON array */
    const char *journal;
    const char *metrics;
};

struct watch_state {
    time_t now;
    struct policy_summary policy; /* all zeros if none is in force */
    const char *load_error;       /* of the latest load, with its place; NULL if it worked */
    int64_t loads;
    int64_t load_failures;
    time_t view_read_at; /* 0 if there is no view */
    bool has_witness;

    int64_t lines_written;
    int64_t lines_waiting;
    int64_t lines_dropped;
    const char *journal_problem; /* these two are NULL while all is well */
    const char *metrics_problem;
};

/* The summary borrows from the policy. */
struct policy_summary policy_summarize(struct arena *arena, const struct policy *policy,
                                       bool from_copy);

/* A copy that borrows nothing. */
struct policy_summary policy_summary_clone(struct arena *arena, struct policy_summary summary);

/* The status file, which `spolicy status` reads: one line of JSON. */
const char *state_format(struct arena *arena, const struct watch_state *state);

#endif

/* The counts of a replay. They take memory for each user and each rule, but none for a job. */
#ifndef SPOLICY_TOOL_REPLAY_TALLY_H
#define SPOLICY_TOOL_REPLAY_TALLY_H

#include "outcome.h"

enum {
    MAX_SAMPLES = 3,
    MAX_FLURRIES = 20,
    MAX_NAMED = 20,
    BURSTS_PER_USER = 4
};

struct sample {
    const char *id;
    const char *user; /* may be NULL */
    const char *request;
    const char *detail;
};

/* Some jobs, with their users and their use. */
struct portion {
    int64_t jobs;
    int64_t users;
    double core_hours;
    bool *has_user; /* by the user's index */
    size_t user_slots;
};

struct rule_tally {
    const char *rule;
    enum effect_kind kind;
    bool lifted; /* the old policy had this effect, and the new one has not */
    struct portion portion;
    struct sample samples[MAX_SAMPLES];
    size_t sample_count;
};

/* One user's jobs with no long pause between them. */
struct burst {
    const char *user;
    int64_t jobs;
    int64_t first_job;
    int64_t last_job;
    int64_t first_submit;
    int64_t last_submit;
    bool dated;
};

struct user {
    const char *name;
    size_t index;
    /* The most recently used first. There are several, as a trace may be out of order. */
    struct burst bursts[BURSTS_PER_USER];
};

struct tally {
    struct arena *arena;
    bool against;
    struct portion judged;
    struct portion rejected;
    struct portion newly_rejected;
    struct portion newly_accepted;
    struct portion altered; /* accepted by both policies, but not alike */
    int64_t unsure;
    int64_t filtered;
    int64_t sizeless;
    int64_t bad_lines;
    int64_t partly_read; /* jobs with a cell that was not read */
    int64_t steps;
    int64_t updates;
    int64_t in_default_partition;
    struct list unlisted_partitions; /* the first MAX_NAMED */

    struct rule_tally *rules;
    size_t rule_count;
    struct user **users;
    size_t user_count;
    void *user_tree;
    struct burst flurries[MAX_FLURRIES + 1]; /* the largest first */
    size_t flurry_count;
};

struct tally *tally_new(struct arena *arena, bool against);

/* Whether a job fares differently under the two policies. */
bool outcomes_differ(const struct outcome *now, const struct outcome *before);

/* `before` is the outcome under the old policy, if there is one. */
void tally_job(struct tally *tally, const struct trace_job *job, const struct outcome *now,
               const struct outcome *before);

/* Ends the bursts that are open, and sorts the rules by kind and size. */
void tally_finish(struct tally *tally);

#endif

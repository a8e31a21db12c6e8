/* The counts of a report. They take memory for each user and each rule, but none for a line. */
#ifndef SPOLICY_TOOL_REPORT_SUMMARY_H
#define SPOLICY_TOOL_REPORT_SUMMARY_H

#include "differences.h"
#include "journal/effects.h"
#include "timeline.h"

enum {
    /* A user's next request counts as the answer to a Try: line for this long. */
    ADVICE_PATIENCE_S = 60 * 60,
    /* From this many, a user was refused again and again. */
    REPEATED_REFUSALS = 3
};

struct rule_effect {
    const char *name; /* a key that is made of the next three */
    const char *rule;
    enum effect_kind kind;
    bool is_hypothetical; /* it is what the policy would have done but for `mode: audit` */
    struct reach reach;
    const char *example; /* the first one's detail */
};

struct exception_use {
    const char *name;
    struct reach reach;
};

struct user_tally {
    const char *name;
    int64_t decisions;
    int64_t refusals; /* hypothetical ones too */
    int64_t last_refused;
    const char *top_rule; /* the one that refused them most */
    int64_t top_rule_refusals;

    /* The Try: line that their last request got: the options that it changes, a hash of their new
     * values, and its date. */
    option_set advised_options;
    uint64_t advised_values;
    int64_t advised_at;
};

struct known_policy {
    const char *name; /* its digest */
    enum mode mode;
    struct list rules;
    struct list exceptions;
    int64_t last_named; /* the date of its last line */
};

struct advice_tally {
    int64_t given;
    int64_t followed;
    int64_t followed_and_accepted;
    int64_t did_otherwise;
};

/* Start it as {.arena = arena}. */
struct summary {
    struct arena *arena;
    int64_t first_date; /* of the decisions */
    int64_t last_date;
    struct reach all;
    struct reach refused;
    struct reach changed;
    struct reach warned;
    struct reach would_refuse;
    struct reach would_change;
    int64_t updates;
    int64_t refused_updates;
    int64_t audited; /* made under `mode: audit` */
    struct advice_tally advice;
    struct timeline timeline; /* under `mode: audit`, of what would have been done */

    struct index effects;    /* struct rule_effect */
    struct index exceptions; /* struct exception_use */
    struct index users;      /* struct user_tally */
    struct index fired;      /* the name of each rule that did */
    struct differences differences;

    struct index policies;             /* struct known_policy */
    const struct known_policy *policy; /* the latest; NULL if no line names one */

    int64_t dropped_lines;
    int64_t late_jobs;
    int64_t bad_lines;
    bool is_narrowed; /* to some users or rules, so that it cannot say what never fired */
};

/* Counts a line of any kind. */
void summary_add(struct summary *summary, struct arena *scratch, const struct journal_entry *entry);

/* Sorts everything, the largest first. */
void summary_finish(struct summary *summary);

/* The names in the latest policy that no decision had any use of. */
struct list summary_idle_rules(const struct summary *summary);
struct list summary_idle_exceptions(const struct summary *summary);

/* What the policy did, or under `mode: audit` would have done. */
static inline const struct verdict *intended_verdict(const struct journal_entry *entry)
{
    return entry->if_enforced ? entry->if_enforced : &entry->verdict;
}

#endif

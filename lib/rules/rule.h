/* A site's rules, and how one of them acts on a job. */
#ifndef SPOLICY_RULES_RULE_H
#define SPOLICY_RULES_RULE_H

#include "rules/compile.h"
#include "rules/exception.h"

enum {
    MAX_MESSAGE_BYTES = 1024
};

/* In the order in which a rule carries them out. */
enum verb {
    VERB_DEFAULT,
    VERB_SET,
    VERB_AT_LEAST,
    VERB_AT_MOST,
    VERB_ADD,
    VERB_REMOVE
};

/* Whether the verb is a half of `clamp`. */
static inline bool verb_clamps(enum verb verb)
{
    return verb == VERB_AT_LEAST || verb == VERB_AT_MOST;
}

/* Whether it is `add` or `remove`. */
static inline bool verb_edits_list(enum verb verb)
{
    return verb == VERB_ADD || verb == VERB_REMOVE;
}

/* One change to one field. */
struct edit {
    enum verb verb;
    const struct field *field;
    const char *option;             /* instead of a field, in a client rule */
    const char *variable;           /* instead of a field: one of the job's environment */
    const struct expression *value; /* NULL takes the request away */
};

/* All that a rule does when it fires. An expression that it lacks is NULL. */
struct actions {
    const struct expression *reject;
    const struct expression *warn;
    const struct expression *log;
    const struct expression *advice;
    enum refusal_code code;
    struct edit *edits;
    size_t edit_count;
    option_set writes;
    option_set frozen;
    struct list frozen_names;
    check_set waived;
    enum hold hold;
    bool stop;
};

/* A rule's `select`. */
struct selection {
    const struct table *table; /* NULL if the rule selects nothing */
    size_t *order;             /* the columns of `order_by` */
    size_t order_count;
    const struct value **rows; /* in that order */
    size_t steps_per_row;      /* ample for `where` */
    bool all;
    const struct expression *where;
    const struct expression *destination; /* the partition that the rule gives for a row, or NULL */
    struct actions *otherwise;
};

/* Who is exempt. Each is a set, or no value. */
struct exemption {
    struct value users;
    struct value groups;
};

struct rule {
    struct rule_summary summary;
    struct place place;
    const struct expression *when;
    struct selection select;
    struct actions actions;
    struct exemption exempt;
    const struct exceptions *exceptions; /* the rulebook's */
    option_set writes_from_here;         /* what it and the rules after it may write */
    bool for_steps;
    bool reads_update;
};

struct rulebook {
    struct vocabulary vocabulary;
    const struct rule *rules;
    size_t rule_count;
    struct exemption exempt;
    struct exceptions exceptions;
    option_set writes; /* what the controller's rules may write */
    int64_t steps;     /* ample for one pass through the rules, with short texts */
};

enum certainty {
    SURELY_NOT,
    SURELY,
    PERHAPS
};

/* Whether the job's owner is exempt; PERHAPS if that hangs on an unknown fact. */
enum certainty exemption_covers(const struct exemption *exemption, const struct context *context);

/* Whether now is between two dates, of which 0 and UNLIMITED stand for always. */
enum certainty in_season(int64_t from, int64_t until, const struct context *context);

/* Gives the run the first row that fits, or all of them. Returns whether there is one. */
bool select_rows(const struct selection *select, struct rule_run *run);

/* Whether Slurm would let the run's job into the partition. An account, QOS or reservation that
 * rules may yet give the job is taken to be one that it lets in. */
bool may_be_sent_to(struct rule_run *run, const char *partition);

/* The checks that exceptions let the candidate off, or might. */
check_set excepted_checks(const struct exceptions *exceptions, struct candidate *candidate);

/* Waives them, once the rules are done with the candidate, and logs each waiver that matters. */
void exceptions_waive_checks(const struct exceptions *exceptions, struct candidate *candidate);

/* Runs the rule on the candidate, which gets its changes and findings. */
void rule_apply(const struct rule *rule, struct candidate *candidate);

/* Carries out one edit on the run's candidate. Returns whether it gave a default. */
bool edit_apply(const struct edit *edit, struct rule_run *run);

#endif

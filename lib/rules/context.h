/* What rules are told beyond the job, and what they tell of themselves. */
#ifndef SPOLICY_RULES_CONTEXT_H
#define SPOLICY_RULES_CONTEXT_H

#include "job/quirks.h"
#include "rules/value.h"
#include "site/cluster.h"
#include "site/finding.h"

/* The facts of a context. */
enum fact {
    FACT_USER = 1 << 0,
    FACT_GROUPS = 1 << 1,
    FACT_DEFAULT_ACCOUNT = 1 << 2,
    FACT_DEFAULT_QOS = 1 << 3,
    FACT_DEFAULT_PARTITION = 1 << 4,
    FACT_CLOCK = 1 << 5,
    FACT_TIME_ZONE = 1 << 6, /* when unknown, `now` may be a day away from the controller's */
    FACT_SCRIPT = 1 << 7,    /* the job's script and its arguments */
    FACT_COMMAND = 1 << 8,   /* which command submitted it, and with which named options */
};

/* A flag that the site adds to sbatch, salloc and srun. */
struct site_option {
    const char *name;
    enum type type; /* a TYPE_BOOL option takes no argument */
    const char *help;
    struct list choices; /* if there are any, a text must be one of them */
};

/* Reads a value of one of the site's options. Returns NULL, or a sentence for the user. */
const char *site_option_parse(struct arena *arena, const struct site_option *option,
                              const char *text, struct value *value);

/* Text is NULL, and a list empty, where there is no such thing, as with no slurmdbd. */
struct context {
    unsigned unknown; /* enum fact: there may be one, but it cannot be known here */
    int64_t now;      /* a date: see date_parse() */
    int64_t uid;      /* of the job's owner; -1 if there is none */
    const char *user;
    const char *group;  /* the one that the job runs as */
    struct list groups; /* that one included */
    const char *default_account;
    const char *default_partition;
    /* The owner's default QOS with that account, in that partition. The function may be NULL. */
    const char *(*default_qos)(void *data, const char *account, const char *partition);
    void *data;
    const struct cluster *cluster; /* the view of it; NULL if there is none */
    struct scheduler_quirks quirks;
    option_set unknown_options; /* options that the job may have stated, as in a trace */
    bool trace;                 /* fill in the verdict's reasons, and each finding's evidence */
    bool no_advice;             /* do not look for a Try: line */
};

/* A rule that fired, or a built-in check that changed the job. */
struct reason {
    const char *rule;
    const char *partition;
    const char *note; /* a check's own words: "the nextgen default" */
    option_set changed;
    const struct evidence *evidence;
    size_t evidence_count;
};

/* One entry of a site's rules, for a page or a report. */
struct rule_summary {
    const char *name;
    const char *description; /* may be NULL */
    const char *condition;   /* as written; may be NULL */
    const char *refusal;     /* as written; may be NULL */
    const char *warning;     /* as written; may be NULL */
    enum mode mode;
    bool at_client;
    int64_t from;  /* dates; 0 for always */
    int64_t until; /* the last second; UNLIMITED for always */
};

#endif

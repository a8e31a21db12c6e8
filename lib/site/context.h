/* All that judging knows of the world beyond the policy and the job. */
#ifndef SPOLICY_SITE_CONTEXT_H
#define SPOLICY_SITE_CONTEXT_H

#include "job/quirks.h"
#include "site/cluster.h"

/* The facts of a context. A client or a trace lacks some of them. */
enum fact {
    FACT_USER = 1 << 0,
    FACT_GROUPS = 1 << 1,
    FACT_DEFAULT_ACCOUNT = 1 << 2,
    FACT_DEFAULT_QOS = 1 << 3,
    FACT_DEFAULT_PARTITION = 1 << 4,
    FACT_CLOCK = 1 << 5,
    FACT_TIME_ZONE = 1 << 6,    /* when unknown, `now` may be a day away from the controller's */
    FACT_SCRIPT = 1 << 7,       /* the job's script and its arguments */
    FACT_COMMAND = 1 << 8,      /* which command submitted it, and with which named options */
    FACT_CLUSTER = 1 << 9,      /* when unknown, the controller will judge by a view that we lack */
    FACT_ENVIRONMENT = 1 << 10, /* the variables that the job will be sent with */
};

/* Text is NULL, and a list empty, where there is no such thing, as with no slurmdbd. Any of the
 * functions may be NULL. */
struct context {
    unsigned unknown; /* enum fact: there may be one, but it cannot be known here */
    int64_t now;      /* a date: see date_parse() */
    int64_t uid;      /* of the job's owner; -1 if there is none */
    const char *user;
    const char *group;  /* the one that the job runs as */
    struct list groups; /* that one included */
    const char *default_account;
    const char *default_partition;

    /* These read the owner's association with that account, in that partition. An account of NULL
     * is the owner's default one. */
    const char *(*default_qos)(void *data, const char *account, const char *partition);
    /* Its MaxWall in minutes, or UNLIMITED. */
    int64_t (*association_max_time)(void *data, const char *account, const char *partition);
    /* The accounts above this one, whose access to a partition it shares. */
    struct list (*accounts_above)(struct arena *arena, void *data, const char *account);
    void *data;

    const struct cluster *cluster; /* the view of it; NULL if there is none */
    bool knows_hosts; /* a job's host lists are as the controller gets them, and name no file */
    struct scheduler_quirks quirks;

    option_set unknown_options; /* options that the job may have stated, as in a trace */
    bool trace;                 /* fill in the verdict's reasons, and each finding's evidence */
    bool no_advice;             /* do not look for a Try: line */
};

#endif

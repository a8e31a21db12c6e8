/* All that a rule can see and change while it runs for one member of a partition list. */
#ifndef SPOLICY_RULES_SCOPE_H
#define SPOLICY_RULES_SCOPE_H

#include "rules/context.h"
#include "rules/pattern.h"
#include "site/trial.h"

enum {
    STEPS_PER_ITEM_SPLIT = 12,
    STEPS_PER_FINDING = 64,
    STEPS_PER_TRIAL = 200,
    STEPS_PER_NODE_TYPE = 32
};

/* What all members of one request share. */
struct hearing {
    struct docket docket;
    const struct context *context;
    const struct job *asked;
    const struct job *stored; /* NULL unless this is an update */
    option_set touched;       /* by the update */
    option_set changing;      /* those of them that it gives a new value */
    struct findings frozen;   /* refusals by `freeze`, which hold for the job as a whole */
    bool tracing;
    int64_t steps_left;
    bool frugal; /* the allowance does not grow with the partitions tried */
    struct matcher *matcher;
};

struct scope {
    struct hearing *hearing;
    struct arena *arena;
    struct trial *trial;
    struct list partitions;
    option_set tainted; /* options that a rule may have changed, if an unknown fact were known */
    struct trial *effective; /* the job with the partition's defaults, once it is needed */
    bool effective_is_stale;
    bool name_unknown; /* only the partition's row is known */
    bool perhaps_stopped;

    /* These start afresh with each rule. */
    option_set given;
    const struct value *row;
    const struct value **rows; /* of `select: all` */
    size_t row_count;
    const char *captures[MAX_CAPTURES];
    const char *failure; /* why a value could not be worked out */
    bool unsure;         /* an unknown fact was read */
    bool recording;
    struct evidence *evidence;
    size_t evidence_count;
};

/* The trial of the job as it would run: with the defaults that the tables will give it. */
struct trial *scope_effective(struct scope *scope);
void scope_job_changed(struct scope *scope);

/* Marks the scope as unsure if the fact is unknown. */
void scope_need(struct scope *scope, enum fact fact);

/* Records the first reason why a rule cannot go on, and returns no value. */
struct value scope_fail(struct scope *scope, const char *reason);

/* About what it costs to put the job before a partition's tables. A step is some 10 ns. */
size_t scope_trial_steps(const struct partition *partition, const struct job *job);

/* Takes steps off the request's allowance. Returns false, and fails, when it is used up. */
bool scope_spend(struct scope *scope, size_t steps);

#endif

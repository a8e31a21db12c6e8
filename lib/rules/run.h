/* One rule as it runs for one candidate: what its expressions can see, and what they have read. */
#ifndef SPOLICY_RULES_RUN_H
#define SPOLICY_RULES_RUN_H

#include "rules/context.h"
#include "rules/pattern.h"
#include "site/candidate.h"

struct rule_run {
    struct candidate *candidate;
    struct evaluation *evaluation; /* the candidate's */
    struct arena *arena;           /* the evaluation's */

    const struct exceptions *exceptions; /* for fits(); NULL in the condition of one of them */
    option_set unsettled;                /* what this rule or a later one may yet write */
    option_set given;                    /* the options for which given() is true */
    const struct value *row;             /* of `select` */
    const struct value **rows;           /* of `select: all` */
    size_t row_count;
    const char *captures[MAX_CAPTURES]; /* of the last pattern that matched */
    size_t gpu_type_index;              /* which of the job's GPU types `gpu_type` is */
    size_t gpu_type_count;              /* how many it has; 0 until `gpu_type` is read */

    const char *failure; /* why a value could not be worked out */
    bool unsure;         /* an unknown fact was read */
    bool recording;      /* each value that is read goes into the evidence */
    struct evidence *evidence;
    size_t evidence_count;
};

/* A run that has read nothing yet, in which given() is about the request as it was made. */
struct rule_run run_start(struct candidate *candidate);

/* The candidate as it would run: with the defaults that its partition will give it. */
const struct candidate *run_with_defaults(struct rule_run *run);

/* The GPU type that this run is about, or NULL if the job names none. */
const char *run_gpu_type(struct rule_run *run);

/* Marks the run as unsure if the fact is unknown. */
void run_need(struct rule_run *run, enum fact fact);

/* Records the first reason why the rule cannot go on, and returns no value. */
struct value run_fail(struct rule_run *run, const char *reason);

/* Takes steps off the request's allowance. Returns false, and fails, when it is used up. */
bool run_spend(struct rule_run *run, size_t steps);

#endif

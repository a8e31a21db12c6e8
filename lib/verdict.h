/* Judging a job by a policy. It is pure: all that it knows of the world comes in through the
 * context. */
#ifndef SPOLICY_VERDICT_H
#define SPOLICY_VERDICT_H

#include "rules/context.h"
#include "site/job_log.h"

struct policy;

struct verdict {
    bool refused;
    enum refusal_code code;
    /* It is accepted, but fits none of Slurm's nodes. The findings and the advice say why. */
    bool slurm_should_refuse;
    /* An unknown fact might alter the changes. A refusal is always certain. */
    bool unsure;
    bool is_exempt;        /* the owner is, so the request must reach Slurm as it came */
    struct list unchecked; /* the rules and checks that an unknown fact kept from being judged */
    struct findings findings;
    struct findings dropped; /* why members of a partition list were dropped from an accepted job */
    const char *advice;      /* the options of the Try: line, or NULL */
    const char *what_to_change; /* a sentence where there is no Try: line, or NULL */
    struct job job;             /* the job to run */
    option_set changed;         /* where that differs from the request; none if it is refused */
    struct job_log log;         /* what `log` said, and which exceptions an accepted job has used */
    struct reason *reasons;
    size_t reason_count;
    /* Under `mode: audit`, the verdict that `mode: enforce` would have given, but for its advice.
     * Otherwise NULL. */
    const struct verdict *if_enforced;
};

/* These allocate from `arena`, so they must run inside arena_try(). The verdict borrows from the
 * arena, the policy and the job. Jobs must be settled: see job_settle(). */

/* Judges a submission as the controller does. */
void policy_judge(struct arena *arena, const struct policy *policy, const struct job *job,
                  const struct context *context, struct verdict *verdict);

/* Runs only the rules marked `at: client`. Named options that they set are those in
 * verdict->job.named that come before job->named. */
void policy_judge_at_client(struct arena *arena, const struct policy *policy, const struct job *job,
                            const struct context *context, struct verdict *verdict);

/* What the user is told, a line an item: violations, Try:, Help:. Empty for a quiet acceptance. */
struct list verdict_lines(struct arena *arena, const struct policy *policy,
                          const struct verdict *verdict);

/* The most that an accepted job can use, over all array tasks; UNLIMITED if it has no bound. */
struct usage {
    int64_t core_minutes;
    int64_t gpu_minutes;
};
struct usage policy_usage(struct arena *arena, const struct policy *policy, const struct job *job,
                          const struct context *context);

/* A condition on its own, as in `spolicy replay --where`. It reads the fields, the policy's sets
 * and tables, and the columns of `extra` by their bare names, which hide fields. Returns NULL and
 * fills in `error` if it is wrong. */
const struct expression *policy_condition(struct arena *arena, const struct policy *policy,
                                          const struct source *text, const struct table *extra,
                                          struct diagnostic *error);

/* Whether the condition holds for the job in its first partition, with `row` as the values of
 * the extra columns. False if it cannot be evaluated. */
bool policy_condition_holds(struct arena *arena, const struct policy *policy,
                            const struct expression *condition, const struct job *job,
                            const struct context *context, const struct value *row);

/* The value of an expression for a job as it was accepted, for a test's expectations. */
struct value policy_evaluate(struct arena *arena, const struct policy *policy,
                             const struct expression *expression, const struct job *job,
                             const struct context *context);

#endif

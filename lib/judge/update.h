/* Judging a change that its owner makes to a job that is already queued. */
#ifndef SPOLICY_JUDGE_UPDATE_H
#define SPOLICY_JUDGE_UPDATE_H

#include "judge/update_record.h"
#include "verdict.h"

/* Slurm refuses these from anyone but an operator, after it has applied part of the update. */
#define OPERATOR_OPTIONS                                                                           \
    (OPTION(OPT_TASKS_PER_NODE) | OPTION(OPT_TASKS_PER_SOCKET) | OPTION(OPT_TASKS_PER_GPU) |       \
     OPTION(OPT_SHARING) | OPTION(OPT_CORE_SPEC))

/* Slurm stores these at submission only, or from an operator. */
#define FIXED_OPTIONS                                                                              \
    (OPTION(OPT_ARRAY) | OPTION(OPT_TASKS_PER_CORE) | OPTION(OPT_OVERCOMMIT) |                     \
     OPTION(OPT_USE_MIN_NODES) | OPTION(OPT_DEADLINE) | OPTION(OPT_BURST_BUFFER) |                 \
     OPTION(OPT_BATCH_FEATURES) | OPTION(OPT_CONTAINER) |                                          \
     OPTIONS_BETWEEN(OPT_ACCTG_FREQ, OPT_ALLOC_NODE) |                                             \
     OPTIONS_BETWEEN(OPT_CPU_FREQ_MIN, OPT_JOB_FLAGS) | OPTION(OPT_SEGMENT) |                      \
     OPTIONS_BETWEEN(OPT_REBOOT, OPT_SPEC_THREADS) |                                               \
     OPTIONS_BETWEEN(OPT_PRIORITY, OPT_SITE_FACTOR) | LAUNCH_OPTIONS)

/* An update has no way to say "none" for these. */
#define LASTING_OPTIONS                                                                            \
    (OPTION(OPT_TIME) | OPTION(OPT_TASKS) | OPTION(OPT_REQUEUE) |                                  \
     OPTIONS_BETWEEN(OPT_SOCKETS_PER_NODE, OPT_THREADS_PER_CORE))

/* Either overrides memory per GPU, and an update can only replace one by the other. */
#define NODE_OR_CPU_MEMORY (OPTION(OPT_MEMORY_PER_NODE) | OPTION(OPT_MEMORY_PER_CPU))

/* Refuses an update that Slurm could stop half way, in breach of the policy. A site's rule may have
 * the same name. */
#define SPLIT_UPDATE "split-update"

/* Whether this names a refusal that only an update can draw. */
bool is_update_refusal(const char *name);

/* A field of an update that is no option of a job, and that Slurm may reject. */
struct update_obstacle {
    const char *name;       /* as scontrol spells it */
    enum job_option before; /* the first option that Slurm then leaves as it was */
};

/* What an update asks of the job's priority. */
enum priority_request {
    PRIORITY_UNCHANGED,
    PRIORITY_HOLD,
    PRIORITY_RELEASE,
    PRIORITY_NUMBER
};

struct job_update {
    struct job stored; /* settled */
    struct submit_record record;
    bool started;
    /* A highest node count that Slurm gave the job and that follows its tasks, or 0. */
    int64_t implicit_max_nodes;

    struct job change;
    option_set touched; /* those that `change` does not state are to be taken away */
    enum priority_request priority;
    bool nice_releases; /* a new nice gives a held job a priority, as under priority/basic */
    bool ends_sooner;   /* it gives an end time, from which Slurm works out a new time limit */
    const struct update_obstacle *obstacles;
    size_t obstacle_count;
    /* There is no Slurm to reject a feature or a time limit, as in a policy's own tests. */
    bool offline;
};

/* An update that changes nothing yet, of a pending job that was `asked` for and is queued as
 * `accepted`. It stands in for Slurm where there is none. */
struct job_update job_update_offline(struct arena *arena, const struct job *asked,
                                     const struct job *accepted, const struct context *context);

/* Whether the update changes anything that the policy's rules or checks read. This and the next
 * look at the change alone, so that the stored job need be read only if one of them is true. */
bool job_update_concerns_rules(const struct job_update *update, const struct policy *policy);

/* Whether it might lift a hold, or otherwise give the job a priority that it should not have. The
 * policy may be NULL. */
bool job_update_concerns_priority(const struct job_update *update, const struct policy *policy);

/* Whether the update, in which the options `changing` get new values, would release a job that
 * `hold: admin` holds. */
bool job_update_evades_approval(const struct job_update *update, option_set changing);

/* The touched options that Slurm would act on. */
option_set job_update_effect(const struct job_update *update);

/* Whether Slurm would take the job's highest node count for none, were the update to state it. */
bool job_update_loses_max_nodes(const struct job_update *update, const struct job *job);

/* Judges the update, inside arena_try(). Only what it introduces or makes worse is refused. The
 * verdict's `changed` is what must be written over the update; an option in it that verdict->job
 * does not state must be cleared in the stored job. The context is read only if the update concerns
 * the rules. */
void policy_judge_update(struct arena *arena, const struct policy *policy,
                         const struct job_update *update, const struct context *context,
                         struct verdict *verdict);

/* What judging an update needs of the pipeline that judges submissions. */

/* How a queued job differs from a submission. */
struct circumstances {
    const struct job *stored; /* NULL for the job as it was, of which `update` is false */
    option_set touched;       /* by the update */
    option_set changing;      /* those of them that it gives a new value */
    option_set rederived;     /* stored values that the policy gave, and that the job now lacks */
    struct findings excuses;  /* what the job was guilty of before */
    struct findings frozen;   /* refusals by `freeze` that the job as it was has earned */
    int64_t steps_left;       /* of the allowance of work */
    struct long_texts *long_texts; /* what earlier judgements have read of the job's script */
};

/* What the policy says of a queued job. */
struct judgement {
    struct verdict verdict;   /* with no advice, and as if the policy's mode were `enforce` */
    struct findings findings; /* of all its candidates, with their evidence */
    struct findings frozen;
    int64_t steps_left;
};

/* Judges one job, as it is queued or as an update would leave it. */
struct judgement policy_judge_queued(struct arena *arena, const struct policy *policy,
                                     const struct job *job, const struct context *context,
                                     const struct circumstances *circumstances);

/* Softens the verdict on `job` as the policy's `mode` says. */
void apply_policy_mode(struct arena *arena, const struct policy *policy, const struct job *job,
                       struct verdict *verdict);

/* Whether a partition's row or a rule has something to say of a job's time limit. */
bool policy_bounds_time(const struct policy *policy);

#endif

/* What a policy does to a job of a trace. */
#ifndef SPOLICY_TOOL_REPLAY_OUTCOME_H
#define SPOLICY_TOOL_REPLAY_OUTCOME_H

#include "journal/effects.h"
#include "tools/spolicy/trace/trace.h"

struct outcome {
    bool refused;
    bool unsure;
    const char *changes;    /* "qos=long time=04:00:00"; "" for none */
    struct effect *effects; /* each has its detail */
    size_t effect_count;
};

/* The job and the context that the policy is shown. The cluster, from a snapshot, may be NULL. */
void judge_prepare(const struct policy *policy, const struct cluster *cluster,
                   const struct trace_job *traced, struct job *job, struct context *context);

/* Judges the job as of its submit time. The outcome lasts as long as `scratch`. */
const struct outcome *judge_job(struct arena *scratch, const struct policy *policy,
                                const struct cluster *cluster, const struct trace_job *traced);

/* The outcome's effect of this rule and kind, or NULL. */
const struct effect *outcome_find(const struct outcome *outcome, const char *rule,
                                  enum effect_kind kind);

#endif

/* What a policy does to a job of a trace. */
#ifndef SPOLICY_TOOL_REPLAY_OUTCOME_H
#define SPOLICY_TOOL_REPLAY_OUTCOME_H

#include "tools/spolicy/trace/trace.h"

/* The first three are those of enum mode. */
enum effect_kind {
    EFFECT_REJECT,
    EFFECT_WARN,
    EFFECT_AUDIT,
    EFFECT_DROP, /* takes a partition out of the job's list */
    EFFECT_CHANGE,
    EFFECT_UNCHECKED,
    EFFECT_KIND_COUNT
};
extern const char *const effect_names[EFFECT_KIND_COUNT];

/* An outcome has at most one effect of each rule and kind. */
struct effect {
    const char *rule;
    enum effect_kind kind;
    const char *detail; /* the message, or the new values; "" for none */
};

struct outcome {
    bool refused;
    bool unsure;
    const char *changes; /* "qos=long time=04:00:00"; "" for none */
    struct effect *effects;
    size_t effect_count;
};

/* The job and the context that the policy is shown. */
void judge_prepare(const struct policy *policy, const struct trace_job *traced, struct job *job,
                   struct context *context);

/* Judges the job as of its submit time. The outcome lasts as long as `scratch`. */
const struct outcome *judge_job(struct arena *scratch, const struct policy *policy,
                                const struct trace_job *traced);

/* The outcome's effect of this rule and kind, or NULL. */
const struct effect *outcome_find(const struct outcome *outcome, const char *rule,
                                  enum effect_kind kind);

#endif

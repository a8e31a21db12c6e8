/* What a policy does to a job of a trace. Requests repeat, so recent outcomes are kept. */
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

struct judge;
struct judge *judge_new(struct arena *arena, const struct policy *policy);

/* The job and the context that the policy is shown. */
void judge_prepare(const struct policy *policy, const struct trace_job *traced, struct job *job,
                   struct context *context);

/* The outcome lasts until the judge's next. */
const struct outcome *judge_job(struct judge *judge, struct arena *scratch,
                                const struct trace_job *traced);

const struct effect *outcome_find(const struct outcome *outcome, const char *rule,
                                  enum effect_kind kind);

#endif

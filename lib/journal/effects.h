/* What each rule did in a verdict, for those who count it. */
#ifndef SPOLICY_JOURNAL_EFFECTS_H
#define SPOLICY_JOURNAL_EFFECTS_H

#include "verdict.h"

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

struct effect {
    const char *rule;
    enum effect_kind kind;
    const char *detail; /* a finding's message; else NULL, but see effect_detail() */
    option_set changed; /* by a change */
};

/* At most one of each rule and kind. */
struct effects {
    struct effect *items;
    size_t count;
};

/* Changes are among them only if the context asked for a trace. They borrow from the verdict. */
struct effects verdict_effects(struct arena *arena, const struct verdict *verdict);

/* The effect of this rule and kind, or NULL. */
struct effect *effects_find(const struct effects *effects, const char *rule, enum effect_kind kind);

/* Its message, or the values that it gave the job: "qos=long time=04:00:00". "" for neither. */
const char *effect_detail(struct arena *arena, const struct effect *effect, const struct job *job);

#endif

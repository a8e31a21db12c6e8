#include "journal/effects.h"

const char *const effect_names[EFFECT_KIND_COUNT] = {"reject", "warn",   "audit",
                                                     "drop",   "change", "unchecked"};

struct effect *effects_find(const struct effects *effects, const char *rule, enum effect_kind kind)
{
    for (size_t i = 0; i < effects->count; i++)
        if (effects->items[i].kind == kind && strcmp(effects->items[i].rule, rule) == 0)
            return &effects->items[i];
    return NULL;
}

static void add(struct arena *arena, struct effects *effects, struct effect effect)
{
    struct effect *const earlier = effects_find(effects, effect.rule, effect.kind);

    if (earlier)
        earlier->changed |= effect.changed;
    else
        *ARENA_PUSH(arena, effects->items, effects->count) = effect;
}

struct effects verdict_effects(struct arena *arena, const struct verdict *verdict)
{
    struct effects effects = {0};

    for (size_t i = 0; i < verdict->findings.count; i++) {
        const struct finding *const finding = &verdict->findings.items[i];
        add(arena, &effects,
            (struct effect){finding->rule, (enum effect_kind)finding->level, finding->message, 0});
    }
    for (size_t i = 0; i < verdict->dropped.count; i++) {
        const struct finding *const finding = &verdict->dropped.items[i];
        add(arena, &effects, (struct effect){finding->rule, EFFECT_DROP, finding->message, 0});
    }
    for (size_t i = 0; i < verdict->reason_count; i++) {
        const struct reason *const reason = &verdict->reasons[i];
        const option_set changed = reason->changed & verdict->changed;
        if (changed)
            add(arena, &effects, (struct effect){reason->rule, EFFECT_CHANGE, NULL, changed});
    }
    for (size_t i = 0; i < verdict->unchecked.count; i++) {
        const char *const rule = verdict->unchecked.items[i];
        if (!effects_find(&effects, rule, EFFECT_REJECT))
            add(arena, &effects, (struct effect){rule, EFFECT_UNCHECKED, NULL, 0});
    }
    return effects;
}

const char *effect_detail(struct arena *arena, const struct effect *effect, const struct job *job)
{
    return effect->detail ? effect->detail : job_format_options(arena, job, effect->changed);
}

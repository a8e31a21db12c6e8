#include "outcome.h"

#include <string.h>

const char *const effect_names[EFFECT_KIND_COUNT] = {"reject", "warn",   "audit",
                                                     "drop",   "change", "unchecked"};

const struct effect *outcome_find(const struct outcome *outcome, const char *rule,
                                  enum effect_kind kind)
{
    for (size_t i = 0; i < outcome->effect_count; i++)
        if (outcome->effects[i].kind == kind && strcmp(outcome->effects[i].rule, rule) == 0)
            return &outcome->effects[i];
    return NULL;
}

static void add_effect(struct outcome *outcome, const char *rule, enum effect_kind kind,
                       const char *detail)
{
    if (!outcome_find(outcome, rule, kind))
        outcome->effects[outcome->effect_count++] = (struct effect){rule, kind, detail};
}

static const struct outcome *outcome_new(struct arena *arena, const struct verdict *verdict)
{
    struct outcome *const outcome = ARENA_NEW(arena, struct outcome, 1);

    outcome->refused = verdict->refused;
    outcome->unsure = !verdict->refused && (verdict->unsure || verdict->unchecked.count > 0);
    outcome->changes = job_format_options(arena, &verdict->job, verdict->changed);
    outcome->effects = ARENA_NEW(arena, struct effect,
                                 verdict->findings.count + verdict->dropped.count +
                                     verdict->reason_count + verdict->unchecked.count);
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const struct finding *const finding = &verdict->findings.items[i];
        add_effect(outcome, finding->rule, (enum effect_kind)finding->level, finding->message);
    }
    for (size_t i = 0; i < verdict->dropped.count; i++)
        add_effect(outcome, verdict->dropped.items[i].rule, EFFECT_DROP,
                   verdict->dropped.items[i].message);
    for (size_t i = 0; i < verdict->reason_count; i++) {
        const option_set changed = verdict->reasons[i].changed & verdict->changed;
        if (changed)
            add_effect(outcome, verdict->reasons[i].rule, EFFECT_CHANGE,
                       job_format_options(arena, &verdict->job, changed));
    }
    for (size_t i = 0; i < verdict->unchecked.count; i++)
        if (!outcome_find(outcome, verdict->unchecked.items[i], EFFECT_REJECT))
            add_effect(outcome, verdict->unchecked.items[i], EFFECT_UNCHECKED, "");
    return outcome;
}

void judge_prepare(const struct policy *policy, const struct trace_job *traced, struct job *job,
                   struct context *context)
{
    *job = traced->job;
    *context = traced->context;
    if (!job_has(job, OPT_PARTITION))
        job_set_text(job, OPT_PARTITION, policy->default_partition);
    context->default_partition = policy->default_partition;
    context->unknown |=
        FACT_SCRIPT | FACT_COMMAND | FACT_GROUPS | FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS;
    context->unknown |= policy->default_partition ? 0U : FACT_DEFAULT_PARTITION;
    context->unknown_options &= ~OPTION(OPT_PARTITION);
    context->no_advice = true;
    context->trace = true;
}

static bool is_all_of_a_node(const struct site *site, int64_t memory_mib)
{
    for (size_t i = 0; i < site->node_type_count; i++)
        if (site->node_types[i].memory_mib == memory_mib)
            return true;
    return false;
}

/* Turns the job into the other request that sacct would record alike, if there is one. A job that
 * asks for no memory, where Slurm has no default, is recorded with all of a node's. */
static bool reread_memory(const struct site *site, const struct trace_job *traced, struct job *job,
                          struct context *context)
{
    const int64_t per_node = job_number(job, OPT_MEMORY_PER_NODE, traced->memory_per_node_instead);

    if (per_node > 0 && is_all_of_a_node(site, per_node)) {
        job_unset(job, MEMORY_OPTIONS);
        context->unknown_options |= MEMORY_OPTIONS;
        return true;
    }
    if (traced->memory_per_node_instead > 0)
        job_set_number(job, OPT_MEMORY_PER_NODE, per_node);
    return traced->memory_per_node_instead > 0;
}

const struct outcome *judge_job(struct arena *scratch, const struct policy *policy,
                                const struct trace_job *traced)
{
    struct job job;
    struct context context;
    struct verdict verdict;
    struct verdict second;

    judge_prepare(policy, traced, &job, &context);
    policy_judge(scratch, policy, &job, &context, &verdict);
    if (!verdict.refused || !reread_memory(&policy->site, traced, &job, &context))
        return outcome_new(scratch, &verdict);
    policy_judge(scratch, policy, &job, &context, &second);
    return outcome_new(scratch, second.refused ? &verdict : &second);
}

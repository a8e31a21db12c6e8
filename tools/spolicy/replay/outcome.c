#include "outcome.h"

#include <string.h>

#include "tools/spolicy/common/submit.h"

const struct effect *outcome_find(const struct outcome *outcome, const char *rule,
                                  enum effect_kind kind)
{
    return effects_find(&(struct effects){outcome->effects, outcome->effect_count}, rule, kind);
}

static const struct outcome *outcome_new(struct arena *arena, const struct verdict *verdict)
{
    struct outcome *const outcome = ARENA_NEW(arena, struct outcome, 1);
    const struct effects effects = verdict_effects(arena, verdict);

    outcome->refused = verdict->refused;
    outcome->unsure = !verdict->refused && (verdict->unsure || verdict->unchecked.count > 0);
    outcome->changes = job_format_options(arena, &verdict->job, verdict->changed);
    outcome->effects = effects.items;
    outcome->effect_count = effects.count;
    for (size_t i = 0; i < effects.count; i++)
        effects.items[i].detail = effect_detail(arena, &effects.items[i], &verdict->job);
    return outcome;
}

void judge_prepare(const struct policy *policy, const struct cluster *cluster,
                   const struct trace_job *traced, struct job *job, struct context *context)
{
    *job = traced->job;
    *context = traced->context;
    context->no_advice = true;
    context->trace = true;
    context_set_cluster(context, policy, cluster);
    if (traced->is_as_made) {
        context->default_partition = traced->context.default_partition;
        return;
    }
    if (traced->lacks_partition)
        context->default_partition = NULL;
    if (!job_has(job, OPT_PARTITION))
        job_set_text(job, OPT_PARTITION, context->default_partition);
    context->unknown |=
        FACT_SCRIPT | FACT_COMMAND | FACT_GROUPS | FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS;
    if (!context->default_partition)
        context->unknown |= FACT_DEFAULT_PARTITION;
    context->unknown_options &= ~OPTION(OPT_PARTITION);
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

/* The judge would fall back on it for a job that names no partition. */
static const struct policy *without_default_partition(struct arena *arena,
                                                      const struct policy *policy)
{
    struct policy *const copy = ARENA_NEW(arena, struct policy, 1);

    *copy = *policy;
    copy->default_partition = NULL;
    return copy;
}

const struct outcome *judge_job(struct arena *scratch, const struct policy *policy,
                                const struct cluster *cluster, const struct trace_job *traced)
{
    struct job job;
    struct context context;
    struct verdict verdict;
    struct verdict second;

    judge_prepare(policy, cluster, traced, &job, &context);
    if (traced->lacks_partition)
        policy = without_default_partition(scratch, policy);
    policy_judge(scratch, policy, &job, &context, &verdict);
    if (traced->lacks_resources)
        verdict.unsure = true;
    if (!verdict.refused || traced->is_as_made ||
        !reread_memory(&policy->site, traced, &job, &context))
        return outcome_new(scratch, &verdict);
    policy_judge(scratch, policy, &job, &context, &second);
    second.unsure |= verdict.unsure;
    return outcome_new(scratch, second.refused ? &verdict : &second);
}

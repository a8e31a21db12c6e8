#include "submit.h"

#include "plugins/common/quirks.h"
#include "typed_hosts.h"

void submit_judge(struct arena *arena, const struct policy *policy, const struct job *job,
                  const struct context *context, struct verdict *verdict)
{
    struct verdict controller;

    policy_judge_at_client(arena, policy, job, context, verdict);
    if (verdict->refused || job->origin == ORIGIN_STEP)
        return;
    policy_judge(arena, policy, &verdict->job, context, &controller);
    for (size_t i = 0; i < controller.findings.count; i++)
        *ARENA_PUSH(arena, verdict->findings.items, verdict->findings.count) =
            controller.findings.items[i];
    for (size_t i = 0; i < controller.dropped.count; i++)
        *ARENA_PUSH(arena, verdict->dropped.items, verdict->dropped.count) =
            controller.dropped.items[i];
    for (size_t i = 0; i < controller.reason_count; i++)
        *ARENA_PUSH(arena, verdict->reasons, verdict->reason_count) = controller.reasons[i];
    verdict->refused = controller.refused;
    verdict->slurm_should_refuse = controller.slurm_should_refuse;
    verdict->is_exempt = controller.is_exempt;
    verdict->log = controller.log;
    verdict->code = controller.code;
    verdict->advice = controller.advice;
    verdict->what_to_change = controller.what_to_change;
    verdict->job = controller.job;
    verdict->changed = verdict->refused ? 0 : job_differences(job, &verdict->job);
}

void context_set_cluster(struct context *context, const struct policy *policy,
                         const struct cluster *cluster)
{
    context->cluster = cluster;
    context->knows_hosts = true;
    context->quirks = quirks_of_release(cluster ? cluster->release : NULL);
    context->default_partition = cluster ? cluster->default_partition : policy->default_partition;
}

struct sbatch_reader submit_reader(struct arena *arena, const struct policy *policy,
                                   const struct context *context)
{
    return (struct sbatch_reader){arena,
                                  policy->option_syntax,
                                  policy->option_count,
                                  .now = context->now,
                                  .quirks = context->quirks,
                                  .resolve_hosts = typed_hosts_resolve};
}

static const char *the_one_qos(void *qos, const char *account, const char *partition)
{
    (void)account;
    (void)partition;
    return qos;
}

void context_set_default_qos(struct arena *arena, struct context *context, const char *qos)
{
    context->default_qos = the_one_qos;
    context->association_max_time = NULL;
    context->accounts_above = NULL;
    context->data = text_lower(arena, qos);
}

#include "site/cpu_only.h"

#include "site/access.h"

const char *partition_sending_to(const struct site *site, const char *name)
{
    for (size_t i = 0; name && i < site->partition_count; i++)
        if (text_equal(site->partitions[i].cpu_only_partition, name))
            return site->partitions[i].name;
    return NULL;
}

bool some_partition_sends_on(const struct site *site)
{
    for (size_t i = 0; i < site->partition_count; i++)
        if (site->partitions[i].cpu_only_partition)
            return true;
    return site->defaults.cpu_only_partition != NULL;
}

/* A job with more CPUs on a node than the second partition allows may yet fit a node of the first
 * that has no GPUs. */
static bool could_start_in(const struct slurm_partition *second, const struct demand *demand)
{
    const struct layout widest = demand_layout(demand, NULL, demand_widest(demand));

    return second->takes_jobs && !demand->whole_nodes &&
           widest.busiest.cpus <= second->max_cpus_per_node;
}

/* A job that Slurm would not let into the first partition must not get in by the second. The
 * owner's groups are not always known, and do not matter if both partitions allow the same. */
static bool is_admitted_to_both(const struct slurm_partition *second,
                                const struct candidate *candidate)
{
    struct arena *const arena = candidate->evaluation->arena;
    const struct context *const context = candidate->evaluation->context;
    const struct slurm_partition *const first =
        cluster_partition(context->cluster, candidate->name);

    if (!first || !partition_admits(first, candidate) || !partition_admits(second, candidate))
        return false;
    return context->groups.count > 0 || text_equal(list_join(arena, &first->allow_groups, ","),
                                                   list_join(arena, &second->allow_groups, ","));
}

static bool belongs_in_second(const struct candidate *candidate)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const struct cluster *const cluster = evaluation->context->cluster;
    const struct demand demand =
        demand_of(evaluation->arena, &candidate->job, &evaluation->context->quirks);
    const bool uses_gpus = demand_uses_gpus(&demand);

    /* A user may name it for any job. A queued job that gains a GPU goes back to the first. */
    if (candidate->names_cpu_only)
        return !(uses_gpus && (evaluation->changing & GRES_OPTIONS));
    if (uses_gpus || evaluation_lacks(evaluation, GPU_OPTIONS))
        return false;
    if (!cluster)
        return true;

    const struct slurm_partition *const second =
        cluster_partition(cluster, candidate->partition->cpu_only_partition);
    return second && could_start_in(second, &demand) && is_admitted_to_both(second, candidate);
}

const char *candidate_destination(const struct candidate *candidate)
{
    const char *const second = candidate->partition->cpu_only_partition;
    const bool may_send =
        candidate->names_cpu_only ||
        (!candidate->evaluation->at_client && candidate_enforces(candidate, CHECK_GPU_RESERVE));

    if (second && may_send && belongs_in_second(candidate))
        return second;
    return candidate->name;
}

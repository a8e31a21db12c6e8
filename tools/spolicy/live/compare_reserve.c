/* Slurm holds a reserve of cores better than narrowing can, in either of two ways. */
#include <inttypes.h>

#include "compare.h"
#include "plugins/common/release.h"
#include "site/reserve.h"
#include "tools/spolicy/common/overview.h"

static bool share_a_gpu_node(const struct cluster *cluster, const struct slurm_partition *a,
                             const struct slurm_partition *b)
{
    for (size_t i = 0; i < cluster->node_count; i++) {
        const struct slurm_node *const node = &cluster->nodes[i];
        if (node->type->gpus > 0 && slurm_partition_has(cluster, a, node) &&
            slurm_partition_has(cluster, b, node))
            return true;
    }
    return false;
}

/* Whether Slurm keeps the row's reserve from the CPU-only jobs that run in this partition. */
static bool is_held_in(const struct slurm_partition *partition, const struct partition *row)
{
    for (size_t i = 0; i < partition->hardware.share_count; i++) {
        const struct node_type *const type = partition->hardware.shares[i].type;
        if (!slurm_holds_the_reserve_on(type, whole_reserve(row, type), row, partition))
            return false;
    }
    return true;
}

/* MaxCPUsPerNode counts only the jobs of its own partition. */
static void advise_of_sharers(struct comparison *comparison, const struct slurm_partition *first,
                              const struct slurm_partition *second)
{
    const struct cluster *const cluster = comparison->cluster;
    struct list sharers = {0};

    for (size_t i = 0; i < cluster->partition_count; i++) {
        const struct slurm_partition *const other = &cluster->partitions[i];
        const struct partition *const row = site_partition(&comparison->policy->site, other->name);
        const bool runs_cpu_only_jobs =
            other->takes_jobs && !row->require_gpu && !row->cpu_only_partition;

        if (other != second && runs_cpu_only_jobs && share_a_gpu_node(cluster, second, other))
            list_add(comparison->arena, &sharers, other->name);
    }
    if (sharers.count > 0)
        advise(comparison,
               "Partition %s: CPU-only jobs in %s share its nodes, and the MaxCPUsPerNode of %s "
               "does not count them.",
               first->name, list_join(comparison->arena, &sharers, ", "), second->name);
}

static void compare_second_partition(struct comparison *comparison, const struct partition *row,
                                     const struct slurm_partition *first, int64_t most_cpus)
{
    const struct slurm_partition *const second =
        cluster_partition(comparison->cluster, row->cpu_only_partition);

    if (!second) {
        differ(comparison,
               "Partition %s: its cpu_only_partition %s is not in Slurm, so CPU-only jobs stay "
               "where they are. See \"spolicy export slurm\".",
               first->name, row->cpu_only_partition);
        return;
    }
    if (most_cpus < UNLIMITED && !is_held_in(second, row))
        advise(comparison,
               "Partition %s: %s keeps cores free for the GPUs only with MaxCPUsPerNode=%" PRId64
               " or less. Until then, spolicy reshapes jobs to keep them free.",
               first->name, second->name, most_cpus);
    if (second->priority_tier >= first->priority_tier)
        advise(comparison,
               "Partition %s needs a higher PriorityTier than %s, or waiting CPU-only jobs block "
               "its GPU jobs.",
               first->name, second->name);
    advise_of_sharers(comparison, first, second);
}

static void recommend_slurm(struct comparison *comparison, const struct partition *row,
                            const struct slurm_partition *partition, int64_t most_cpus)
{
    const char *other_way = "";

    if (release_restricts_cores(release_of(comparison->cluster->release)))
        other_way = text_format(comparison->arena, ", or with RestrictedCoresPerGPU=%" PRId64,
                                row->cores_reserved_per_gpu);
    advise(comparison,
           "Partition %s: spolicy reshapes jobs to leave cores for the GPUs, but many small jobs "
           "can still take them. Slurm can keep them free with a cpu_only_partition that has "
           "MaxCPUsPerNode=%" PRId64 "%s. See \"spolicy export slurm\".",
           partition->name, most_cpus, other_way);
}

void compare_reserve(struct comparison *comparison, const struct partition *row,
                     const struct slurm_partition *partition)
{
    const int64_t most_cpus = cpus_outside_reserve(row, &partition->hardware);
    const bool has_reserve = most_cpus < UNLIMITED;

    if (row->cpu_only_partition)
        compare_second_partition(comparison, row, partition, most_cpus);
    else if (has_reserve && row->narrow && !is_held_in(partition, row))
        recommend_slurm(comparison, row, partition, most_cpus);
}

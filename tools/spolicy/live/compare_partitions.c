/* A limit that only the policy sets is no difference: enforcing it is the plugin's work. */
#include "compare.h"
#include "site/cpu_only.h"
#include "tools/spolicy/common/overview.h"

/* A key of a partition that Slurm has a setting for. Each amount is UNLIMITED if it is not set. */
struct setting {
    const char *key;
    const char *(*format)(struct arena *arena, int64_t amount);
    int64_t in_policy;
    int64_t in_slurm;
    bool is_default; /* and not a limit */
};

/* A policy with node types is a description of the cluster, which should be whole and right. One
 * with none states only what it adds to Slurm. */
static bool describes_cluster(const struct comparison *comparison)
{
    return comparison->policy->site.node_type_count > 0;
}

static bool disagrees(const struct comparison *comparison, const struct setting *setting)
{
    if (setting->in_slurm == UNLIMITED || setting->in_slurm == setting->in_policy)
        return false;
    if (describes_cluster(comparison))
        return stated(setting->in_policy) || !setting->is_default;

    const bool promises_too_much =
        stated(setting->in_policy) && setting->in_policy > setting->in_slurm;
    return !setting->is_default && promises_too_much;
}

static const char *policy_text(struct arena *arena, const struct setting *setting)
{
    return stated(setting->in_policy) ? setting->format(arena, setting->in_policy) : "unlimited";
}

static void compare_settings(struct comparison *comparison, const struct partition *row,
                             const struct slurm_partition *partition)
{
    struct arena *const arena = comparison->arena;
    /* With no default_time, Slurm's applies. */
    const int64_t default_time_min =
        stated(row->default_time_min) ? partition_default_time(row) : UNLIMITED;
    const struct setting settings[] = {
        {"max_time", duration_format, row->max_time_min, partition->max_time_min, false},
        {"max_nodes", count_format, row->max_nodes, partition->max_nodes, false},
        {"default_time", duration_format, default_time_min, slurm_default_time(partition), true},
        {"default_memory_per_core", size_format, row->default_memory_per_core_mib,
         slurm_default_memory_per_core(partition), true},
    };
    struct list repeats = {0};

    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const struct setting *const setting = &settings[i];
        if (disagrees(comparison, setting))
            differ(comparison, "Partition %s: %s is %s in the policy, and %s in Slurm.",
                   partition->name, setting->key, policy_text(arena, setting),
                   setting->format(arena, setting->in_slurm));
        else if (stated(setting->in_policy) && setting->in_policy == setting->in_slurm)
            list_add(arena, &repeats, setting->key);
    }
    if (partition->exclusive && row->whole_nodes == WHOLE_NODES_FORCE)
        list_add(arena, &repeats, "whole_nodes");
    if (partition->exclusive && row->whole_nodes == WHOLE_NODES_OFF &&
        describes_cluster(comparison))
        differ(comparison,
               "Partition %s gives whole nodes in Slurm, and has no whole_nodes in the policy.",
               partition->name);
    if (repeats.count > 0)
        advise(comparison, "Partition %s: the policy only repeats Slurm in %s.", partition->name,
               list_join(arena, &repeats, ", "));
}

static void compare_partition(struct comparison *comparison, const struct node_groups *groups,
                              const struct partition *row, const struct slurm_partition *partition)
{
    const struct site *const site = &comparison->policy->site;

    /* Such a partition is judged by the row that sends jobs to it. */
    if (!row->name && partition_sending_to(site, partition->name))
        return;
    if (partition->why_unseen)
        advise(comparison, "Partition %s: jobs are not checked against its nodes. %s",
               partition->name, partition->why_unseen);
    if (!row->name && describes_cluster(comparison)) {
        if (site->partition_count > 0)
            differ(comparison, "Partition %s is in Slurm, and not in the policy.", partition->name);
        return;
    }
    if (!partition->why_unseen)
        compare_nodes(comparison, groups, row, partition);
    compare_settings(comparison, row, partition);
    compare_reserve(comparison, row, partition);
}

void compare_partitions(struct comparison *comparison)
{
    const struct site *const site = &comparison->policy->site;
    const struct cluster *const cluster = comparison->cluster;
    const struct node_groups groups = node_groups_of(comparison->arena, cluster, true);
    bool *const is_in_slurm = ARENA_NEW(comparison->arena, bool, site->partition_count);

    for (size_t i = 0; i < cluster->partition_count; i++) {
        const struct partition *const row = site_partition(site, cluster->partitions[i].name);
        if (row->name)
            is_in_slurm[row - site->partitions] = true;
        compare_partition(comparison, &groups, row, &cluster->partitions[i]);
    }
    for (size_t i = 0; i < site->partition_count; i++)
        if (!is_in_slurm[i])
            differ(comparison, "Partition %s is in the policy, and not in Slurm.",
                   site->partitions[i].name);
}

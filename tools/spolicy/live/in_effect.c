#include "in_effect.h"

#include "groups.h"
#include "site/cpu_only.h"
#include "site/lending.h"
#include "tools/spolicy/common/overview.h"

/* The cluster's types, in the same order, with what the policy lends them. */
static const struct node_type *lent_types(struct arena *arena, const struct site *site,
                                          const struct cluster *cluster)
{
    struct node_type *const types = ARENA_NEW(arena, struct node_type, cluster->node_type_count);
    struct list names = {0};

    for (size_t i = 0; i < cluster->node_type_count; i++) {
        const struct node_type *const own = &cluster->node_types[i];

        types[i] = node_type_lent(site, &(struct node_share){.type = own, .count = own->count});
        /* Partitions name their types, so no two can share a name. */
        if (list_has(&names, types[i].name))
            types[i].name = own->name;
        list_add(arena, &names, types[i].name);
    }
    return types;
}

static struct hardware hardware_with_types(struct arena *arena, const struct cluster *cluster,
                                           const struct node_type *types, struct hardware hardware)
{
    struct node_share *const shares = ARENA_NEW(arena, struct node_share, hardware.share_count);

    for (size_t i = 0; i < hardware.share_count; i++) {
        shares[i] = hardware.shares[i];
        shares[i].type = &types[hardware.shares[i].type - cluster->node_types];
    }
    hardware.shares = shares;
    return hardware;
}

static struct partition row_for(const struct site *site, const char *name)
{
    const char *const sender = partition_sending_to(site, name);
    struct partition row = *site_partition(site, sender ? sender : name);

    row.name = name;
    if (sender)
        row.cpu_only_partition = NULL;
    return row;
}

static void add_slurms_limits(struct partition *row, const struct slurm_partition *partition)
{
    row->max_time_min = smaller(row->max_time_min, partition->max_time_min);
    row->max_nodes = smaller(row->max_nodes, partition->max_nodes);
    if (!stated(row->default_time_min))
        row->default_time_min = slurm_default_time(partition);
    if (!stated(row->default_memory_per_core_mib))
        row->default_memory_per_core_mib = slurm_default_memory_per_core(partition);
    if (partition->exclusive && row->whole_nodes == WHOLE_NODES_OFF)
        row->whole_nodes = WHOLE_NODES_FORCE;
}

static const struct policy *filled_in(struct arena *arena, const struct policy *policy,
                                      const struct cluster *cluster, bool with_limits)
{
    if (!cluster || policy->site.hardware_source != HARDWARE_FROM_SLURM)
        return policy;

    const size_t count = cluster->partition_count;
    const struct node_type *const types = lent_types(arena, &policy->site, cluster);
    struct partition *const rows = ARENA_NEW(arena, struct partition, count);
    const struct partition **const by_name = ARENA_NEW(arena, const struct partition *, count);
    for (size_t i = 0; i < count; i++) {
        const struct slurm_partition *const partition = &cluster->partitions[i];

        rows[i] = row_for(&policy->site, partition->name);
        rows[i].hardware = hardware_with_types(arena, cluster, types, partition->hardware);
        if (with_limits)
            add_slurms_limits(&rows[i], partition);
        by_name[i] = &rows[i];
    }

    struct policy *const copy = ARENA_NEW(arena, struct policy, 1);
    *copy = *policy;
    copy->site.node_types = types;
    copy->site.node_type_count = cluster->node_type_count;
    copy->site.partitions = rows;
    copy->site.partition_count = count;
    copy->site.by_name = by_name;
    if (with_limits)
        copy->default_partition = cluster->default_partition;
    return copy;
}

const struct policy *policy_with_nodes(struct arena *arena, const struct policy *policy,
                                       const struct cluster *cluster)
{
    return filled_in(arena, policy, cluster, false);
}

const struct policy *policy_in_effect(struct arena *arena, const struct policy *policy,
                                      const struct cluster *cluster)
{
    return filled_in(arena, policy, cluster, true);
}

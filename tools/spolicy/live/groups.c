#include "groups.h"

#include <stdlib.h>

#include "base/units.h"
#include "plugins/common/hosts.h"
#include "view/fold.h"

enum {
    MAX_HOSTS_BYTES = 70
};

/* A node, with the features that count. */
struct member {
    const struct slurm_node *node;
    struct list features;
};

static int compare_groups_of(const struct member *a, const struct member *b)
{
    if (a->node->type != b->node->type)
        return a->node->type < b->node->type ? -1 : 1;
    return lists_compare(&a->features, &b->features);
}

static int compare_members(const void *left, const void *right)
{
    const struct member *const a = left;
    const struct member *const b = right;
    const int order = compare_groups_of(a, b);

    return order != 0 ? order : strverscmp(a->node->name, b->node->name);
}

static int compare_first_nodes(const void *left, const void *right)
{
    const struct node_group *const a = left;
    const struct node_group *const b = right;

    return strverscmp(a->nodes[0]->name, b->nodes[0]->name);
}

struct node_groups node_groups_of(struct arena *arena, const struct cluster *cluster,
                                  bool by_features)
{
    const size_t count = cluster->node_count;
    struct member *const members = ARENA_NEW(arena, struct member, count);
    const struct slurm_node **const nodes = ARENA_NEW(arena, const struct slurm_node *, count);
    struct node_groups groups = {.cluster = cluster};

    for (size_t i = 0; i < count; i++) {
        members[i].node = &cluster->nodes[i];
        if (by_features)
            members[i].features = cluster->nodes[i].features;
    }
    qsort(members, count, sizeof(*members), compare_members);

    for (size_t i = 0; i < count; i++) {
        nodes[i] = members[i].node;
        if (i == 0 || compare_groups_of(&members[i - 1], &members[i]) != 0) {
            struct node_group *const group = ARENA_PUSH(arena, groups.items, groups.count);
            *group = (struct node_group){*nodes[i]->type, &nodes[i]};
            group->type.features = members[i].features;
            group->type.count = 0;
        }
        groups.items[groups.count - 1].type.count++;
    }
    if (groups.count > 0)
        qsort(groups.items, groups.count, sizeof(*groups.items), compare_first_nodes);
    return groups;
}

int64_t group_count_in(const struct node_groups *groups, const struct node_group *group,
                       const struct slurm_partition *partition)
{
    int64_t count = 0;

    for (int64_t i = 0; i < group->type.count; i++)
        if (slurm_partition_has(groups->cluster, partition, group->nodes[i]))
            count++;
    return count;
}

struct list group_names_in(struct arena *arena, const struct node_groups *groups,
                           const struct node_group *group, const struct slurm_partition *partition)
{
    struct list names = {0};

    for (int64_t i = 0; i < group->type.count; i++)
        if (!partition || slurm_partition_has(groups->cluster, partition, group->nodes[i]))
            list_add(arena, &names, group->nodes[i]->name);
    return names;
}

const char *hosts_in_brief(struct arena *arena, const struct list *names)
{
    return text_printable(arena, hosts_format(arena, names), MAX_HOSTS_BYTES);
}

int64_t slurm_default_time(const struct slurm_partition *partition)
{
    return partition->default_time_min > 0 ? partition->default_time_min : UNLIMITED;
}

int64_t slurm_default_memory_per_core(const struct slurm_partition *partition)
{
    const struct hardware *const hardware = &partition->hardware;
    const int64_t threads = hardware_most_threads(hardware);

    if (partition->default_memory.per_cpu_mib == 0 || partition->why_unseen)
        return UNLIMITED;
    for (size_t i = 0; i < hardware->share_count; i++)
        if (hardware->shares[i].type->threads_per_core != threads)
            return UNLIMITED;
    return times(partition->default_memory.per_cpu_mib, threads);
}

int64_t slurm_restricted_cores(const struct slurm_partition *partition)
{
    const struct hardware *const hardware = &partition->hardware;
    int64_t least = UNLIMITED;

    for (size_t i = 0; i < hardware->share_count; i++)
        if (hardware->shares[i].type->gpus > 0)
            least = smaller(least, hardware->shares[i].type->restricted_cores_per_gpu);
    return least < UNLIMITED ? least : 0;
}

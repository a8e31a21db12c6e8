#include "site/cluster.h"

#include <stdlib.h>
#include <string.h>

/* Each kind of item starts with its name. */
static int compare_name(const void *name, const void *item)
{
    return strcmp(name, *(const char *const *)item);
}

static const void *find_named(const char *name, const void *items, size_t count, size_t size)
{
    if (!name || count == 0)
        return NULL;
    return bsearch(name, items, count, size, compare_name);
}

/* The slot that holds the node of that name, or else the empty one where it belongs. */
static size_t node_slot(const struct cluster *cluster, const char *name)
{
    const size_t last = cluster->node_slot_count - 1;
    size_t slot = text_hash(name) & last;

    while (cluster->node_slots[slot] && strcmp(cluster->node_slots[slot]->name, name) != 0)
        slot = (slot + 1) & last;
    return slot;
}

void cluster_index_nodes(struct arena *arena, struct cluster *cluster)
{
    cluster->node_slot_count = 1;
    while (cluster->node_slot_count <= 2 * cluster->node_count)
        cluster->node_slot_count *= 2;
    cluster->node_slots = ARENA_NEW(arena, const struct slurm_node *, cluster->node_slot_count);
    for (size_t i = 0; i < cluster->node_count; i++)
        cluster->node_slots[node_slot(cluster, cluster->nodes[i].name)] = &cluster->nodes[i];
}

const struct slurm_node *cluster_node(const struct cluster *cluster, const char *name)
{
    if (!cluster || !name || cluster->node_slot_count == 0)
        return NULL;
    return cluster->node_slots[node_slot(cluster, name)];
}

const struct slurm_partition *cluster_partition(const struct cluster *cluster, const char *name)
{
    if (!cluster)
        return NULL;
    return find_named(name, cluster->partitions, cluster->partition_count,
                      sizeof(*cluster->partitions));
}

const struct slurm_reservation *cluster_reservation(const struct cluster *cluster, const char *name)
{
    if (!cluster)
        return NULL;
    return find_named(name, cluster->reservations, cluster->reservation_count,
                      sizeof(*cluster->reservations));
}

const struct slurm_qos *cluster_qos(const struct cluster *cluster, const char *name)
{
    if (!cluster)
        return NULL;
    return find_named(name, cluster->qos, cluster->qos_count, sizeof(*cluster->qos));
}

bool slurm_partition_has(const struct cluster *cluster, const struct slurm_partition *partition,
                         const struct slurm_node *node)
{
    const size_t index = (size_t)(node - cluster->nodes);

    return partition->node_bits && (partition->node_bits[index / 64] >> index % 64 & 1);
}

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

/* The slot that holds the item of that name, or else the empty one where it belongs. */
static const void **slot_of(const struct name_index *index, const char *name)
{
    const size_t last = index->slot_count - 1;
    size_t slot = text_hash(name) & last;

    while (index->slots[slot] && compare_name(name, index->slots[slot]) != 0)
        slot = (slot + 1) & last;
    return &index->slots[slot];
}

static struct name_index index_of(struct arena *arena, const void *items, size_t count, size_t size)
{
    struct name_index index = {.slot_count = 1};

    while (index.slot_count <= 2 * count)
        index.slot_count *= 2;
    index.slots = ARENA_NEW(arena, const void *, index.slot_count);
    for (size_t i = 0; i < count; i++) {
        const void *const item = (const char *)items + i * size;
        *slot_of(&index, *(const char *const *)item) = item;
    }
    return index;
}

void cluster_index_nodes(struct arena *arena, struct cluster *cluster)
{
    cluster->node_index =
        index_of(arena, cluster->nodes, cluster->node_count, sizeof(*cluster->nodes));
}

void cluster_index_partitions(struct arena *arena, struct cluster *cluster)
{
    cluster->partition_index = index_of(arena, cluster->partitions, cluster->partition_count,
                                        sizeof(*cluster->partitions));
}

static const void *find_indexed(const struct name_index *index, const char *name)
{
    if (!name || index->slot_count == 0)
        return NULL;
    return *slot_of(index, name);
}

const struct slurm_node *cluster_node(const struct cluster *cluster, const char *name)
{
    return cluster ? find_indexed(&cluster->node_index, name) : NULL;
}

const struct slurm_partition *cluster_partition(const struct cluster *cluster, const char *name)
{
    return cluster ? find_indexed(&cluster->partition_index, name) : NULL;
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

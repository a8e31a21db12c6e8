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

static struct name_index index_of(struct arena *arena, const void *items, size_t count, size_t size)
{
    struct name_index index = {.items = ARENA_NEW(arena, const void *, count)};

    for (size_t i = 0; i < count; i++) {
        const void *const item = (const char *)items + i * size;
        index.items[numbering_of(arena, &index.names, *(const char *const *)item)] = item;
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
    size_t number;

    return name && numbering_find(&index->names, name, &number) ? index->items[number] : NULL;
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

/* Writes a snapshot. This is not json-c's work, as a plugin must not load it: it exports the same
 * names as jansson, which slurmctld may have. */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "view/fold.h"
#include "view/keys.h"
#include "view/snapshot.h"

enum {
    INDENT = 2
};

struct writer {
    struct arena *arena;
    struct list pieces;
    int depth;
    bool is_empty; /* the innermost object or array has nothing in it yet */
};

static void put(struct writer *writer, const char *text)
{
    list_add(writer->arena, &writer->pieces, text);
}

static void new_line(struct writer *writer)
{
    put(writer, "\n");
    put(writer, text_format(writer->arena, "%*s", writer->depth * INDENT, ""));
}

static void start_item(struct writer *writer)
{
    if (!writer->is_empty)
        put(writer, ",");
    writer->is_empty = false;
    new_line(writer);
}

static void open_with(struct writer *writer, const char *bracket)
{
    put(writer, bracket);
    writer->depth++;
    writer->is_empty = true;
}

static void close_with(struct writer *writer, const char *bracket)
{
    writer->depth--;
    if (!writer->is_empty)
        new_line(writer);
    put(writer, bracket);
    writer->is_empty = false;
}

static const char *quoted(struct arena *arena, const char *text)
{
    const char *plain = text_printable(arena, text, strlen(text) * strlen("\\xNN"));
    char *const result = ARENA_NEW(arena, char, 2 * strlen(plain) + sizeof("\"\""));
    char *end = result;

    *end++ = '"';
    for (; *plain; plain++) {
        if (*plain == '"' || *plain == '\\')
            *end++ = '\\';
        *end++ = *plain;
    }
    *end = '"';
    return result;
}

static void put_key(struct writer *writer, const char *key)
{
    start_item(writer);
    put(writer, quoted(writer->arena, key));
    put(writer, ": ");
}

static const char *array_text(struct arena *arena, const struct list *list)
{
    struct list items = {0};

    for (size_t i = 0; i < list->count; i++)
        list_add(arena, &items, quoted(arena, list->items[i]));
    return text_format(arena, "[%s]", list_join(arena, &items, ", "));
}

static const char *gres_text(struct arena *arena, const struct gres_list *gres)
{
    struct list entries = {0};

    for (size_t i = 0; i < gres->count; i++)
        list_add(arena, &entries, gres_format(arena, &gres->items[i]));
    return array_text(arena, &entries);
}

static bool holds_default(const struct snapshot_key *key, const void *member)
{
    switch (key->kind) {
    case HOLDS_NAME:
    case HOLDS_TEXT:
        return *(const char *const *)member == NULL;
    case HOLDS_LIST:
        return ((const struct list *)member)->count == 0;
    case HOLDS_NUMBER:
    case HOLDS_POSITIVE:
    case HOLDS_DATE:
        return *(const int64_t *)member == key->fallback;
    case HOLDS_FLAG:
        return *(const bool *)member == (key->fallback != 0);
    case HOLDS_UNIT:
        return *(const enum allocation_unit *)member == ALLOCATES_CORES;
    case HOLDS_GRES:
        return ((const struct gres_list *)member)->count == 0;
    default:
        return true;
    }
}

static const char *value_text(struct arena *arena, enum snapshot_kind kind, const void *member)
{
    switch (kind) {
    case HOLDS_LIST:
        return array_text(arena, member);
    case HOLDS_NUMBER:
    case HOLDS_POSITIVE:
        return text_format(arena, "%lld", (long long)*(const int64_t *)member);
    case HOLDS_DATE:
        return quoted(arena, date_format(arena, *(const int64_t *)member));
    case HOLDS_FLAG:
        return *(const bool *)member ? "true" : "false";
    case HOLDS_UNIT:
        return quoted(arena, allocation_unit_names[*(const enum allocation_unit *)member]);
    case HOLDS_GRES:
        return gres_text(arena, member);
    default:
        return quoted(arena, *(const char *const *)member);
    }
}

static void put_members(struct writer *writer, const struct snapshot_key *keys, const void *item)
{
    for (const struct snapshot_key *key = keys; key->name; key++) {
        const void *const member = (const char *)item + key->offset;
        if (holds_default(key, member))
            continue;
        put_key(writer, key->name);
        put(writer, value_text(writer->arena, key->kind, member));
    }
}

static void put_objects(struct writer *writer, const char *name, const struct snapshot_key *keys,
                        const void *items, size_t count, size_t size)
{
    put_key(writer, name);
    open_with(writer, "[");
    for (size_t i = 0; i < count; i++) {
        start_item(writer);
        open_with(writer, "{");
        put_members(writer, keys, (const char *)items + i * size);
        close_with(writer, "}");
    }
    close_with(writer, "]");
}

static bool share_an_entry(const struct cluster *cluster, const struct slurm_node *a,
                           const struct slurm_node *b)
{
    bool alike = a->type == b->type && lists_compare(&a->features, &b->features) == 0;

    for (size_t i = 0; alike && i < cluster->partition_count; i++)
        alike = slurm_partition_has(cluster, &cluster->partitions[i], a) ==
                slurm_partition_has(cluster, &cluster->partitions[i], b);
    return alike;
}

/* Writes the first node, and those after it that are like it. Returns how many that is. */
static size_t put_node_entry(struct writer *writer, const struct cluster *cluster,
                             const struct slurm_node *const *nodes, size_t count)
{
    struct node_entry entry = {.type = *nodes[0]->type};

    entry.type.features = nodes[0]->features;
    for (size_t i = 0; i < count && (i == 0 || share_an_entry(cluster, nodes[0], nodes[i])); i++)
        list_add(writer->arena, &entry.names, nodes[i]->name);
    for (size_t i = 0; i < cluster->partition_count; i++)
        if (slurm_partition_has(cluster, &cluster->partitions[i], nodes[0]))
            list_add(writer->arena, &entry.partitions, cluster->partitions[i].name);

    start_item(writer);
    open_with(writer, "{");
    put_members(writer, node_entry_keys, &entry);
    put_key(writer, "partitions");
    put(writer, array_text(writer->arena, &entry.partitions));
    close_with(writer, "}");
    return entry.names.count;
}

/* c9 comes before c10, so that the nodes of a rack are together. */
static int compare_as_numbered(const void *left, const void *right)
{
    const struct slurm_node *const *const a = left;
    const struct slurm_node *const *const b = right;

    return strverscmp((*a)->name, (*b)->name);
}

static void put_nodes(struct writer *writer, const struct cluster *cluster)
{
    const size_t count = cluster->node_count;
    const struct slurm_node **const nodes =
        ARENA_NEW(writer->arena, const struct slurm_node *, count);

    for (size_t i = 0; i < count; i++)
        nodes[i] = &cluster->nodes[i];
    qsort(nodes, count, sizeof(const struct slurm_node *), compare_as_numbered);
    put_key(writer, "nodes");
    open_with(writer, "[");
    for (size_t done = 0; done < count;)
        done += put_node_entry(writer, cluster, nodes + done, count - done);
    close_with(writer, "]");
}

const char *snapshot_write(struct arena *arena, const struct cluster *cluster)
{
    struct writer writer = {.arena = arena};

    open_with(&writer, "{");
    put_key(&writer, FORMAT_KEY);
    put(&writer, text_format(arena, "%d", SNAPSHOT_FORMAT));
    put_members(&writer, cluster_keys, cluster);
    put_nodes(&writer, cluster);
    put_objects(&writer, "partitions", slurm_partition_keys, cluster->partitions,
                cluster->partition_count, sizeof(*cluster->partitions));
    put_objects(&writer, "reservations", slurm_reservation_keys, cluster->reservations,
                cluster->reservation_count, sizeof(*cluster->reservations));
    put_objects(&writer, "qos", slurm_qos_keys, cluster->qos, cluster->qos_count,
                sizeof(*cluster->qos));
    close_with(&writer, "}\n");
    return list_join(arena, &writer.pieces, "");
}

/* Folds nodes into types, and gives each partition its share of them. */
#include "view/fold.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"

/* Nodes of one type that have the same features, as those of one rack do. */
struct group {
    const struct node_type *type;
    struct list local_features; /* beyond the type's */
    int64_t in_partition;       /* how many of its nodes the partition at hand has */
};

/* Arrays "by node" are in the draft's order. */
struct folding {
    struct arena *arena;
    const struct cluster *draft;
    struct cluster *cluster;
    struct slurm_node *nodes; /* the view's */
    size_t *position;         /* by node: where it is among the view's */
    struct group **group_of;  /* by node */
    struct group *groups;     /* those of one type are together */
    size_t group_count;
    const char **feature_space; /* room for the local features of all groups */
};

static size_t node_bits_words(size_t node_count)
{
    return node_count / 64 + 1;
}

uint64_t *node_bits_new(struct arena *arena, size_t node_count)
{
    return ARENA_NEW(arena, uint64_t, node_bits_words(node_count));
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

int lists_compare(const struct list *a, const struct list *b)
{
    int order = compare_numbers((int64_t)a->count, (int64_t)b->count);

    for (size_t i = 0; order == 0 && a->items != b->items && i < a->count; i++)
        order = strcmp(a->items[i], b->items[i]);
    return order;
}

static int compare_gres_names(const void *left, const void *right)
{
    const struct gres *const a = left;
    const struct gres *const b = right;
    const int order = strcmp(a->name, b->name);

    if (order != 0)
        return order;
    return strcmp(a->type ? a->type : "", b->type ? b->type : "");
}

/* The text without the sockets in brackets and the flag no_consume, which a request never has. */
static const char *gres_as_requested(struct arena *arena, const char *text)
{
    static const char flag[] = ":no_consume";
    char *const plain = ARENA_NEW(arena, char, strlen(text) + 1);
    bool in_brackets = false;

    for (char *end = plain; *text; text++) {
        if (*text == '(' || *text == ')')
            in_brackets = *text == '(';
        else if (text_starts_with(text, flag))
            text += strlen(flag) - 1;
        else if (!in_brackets)
            *end++ = *text;
    }
    return plain;
}

bool node_gres_parse(struct arena *arena, const char *text, struct gres_list *list)
{
    *list = (struct gres_list){0};
    if (!text)
        return true;

    const struct list entries = list_split(arena, gres_as_requested(arena, text), ",");
    struct gres *const all = ARENA_NEW(arena, struct gres, entries.count);
    size_t count = 0;
    bool read_all = true;
    for (size_t i = 0; i < entries.count; i++) {
        struct gres_list one = {0};
        if (!gres_parse(arena, entries.items[i], NULL, &one))
            read_all = false;
        else if (one.count > 0)
            all[count++] = one.items[0];
    }

    qsort(all, count, sizeof(*all), compare_gres_names);
    list->items = all;
    for (size_t i = 0; i < count; i++) {
        if (list->count > 0 && compare_gres_names(&all[list->count - 1], &all[i]) == 0)
            all[list->count - 1].count = plus(all[list->count - 1].count, all[i].count);
        else
            all[list->count++] = all[i];
    }
    return read_all;
}

/* The architecture is left out, since Slurm learns it only when a node first boots. */
static int compare_hardware(const struct node_type *a, const struct node_type *b)
{
    const int64_t pairs[][2] = {
        {a->cores, b->cores},
        {a->memory_mib, b->memory_mib},
        {a->threads_per_core, b->threads_per_core},
        {a->hardware_threads, b->hardware_threads},
        {a->sockets, b->sockets},
        {a->tmp_mib, b->tmp_mib},
        {a->restricted_cores_per_gpu, b->restricted_cores_per_gpu},
        {(int64_t)a->gres.count, (int64_t)b->gres.count},
    };
    int order = 0;

    for (size_t i = 0; order == 0 && i < COUNT_OF(pairs); i++)
        order = compare_numbers(pairs[i][0], pairs[i][1]);
    for (size_t i = 0; order == 0 && a != b && i < a->gres.count; i++) {
        order = compare_gres_names(&a->gres.items[i], &b->gres.items[i]);
        if (order == 0)
            order = compare_numbers(a->gres.items[i].count, b->gres.items[i].count);
    }
    return order;
}

static int compare_nodes_by_name(const void *left, const void *right)
{
    const struct slurm_node *const *const a = left;
    const struct slurm_node *const *const b = right;

    return strcmp((*a)->name, (*b)->name);
}

static int compare_nodes_by_group(const void *left, const void *right)
{
    const struct slurm_node *const *const a = left;
    const struct slurm_node *const *const b = right;
    const int order = compare_hardware((*a)->type, (*b)->type);

    if (order != 0)
        return order;
    return lists_compare(&(*a)->features, &(*b)->features);
}

/* Each kind of item starts with its name. */
static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void *sorted_by_name(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *const copy = arena_alloc(arena, count, size);

    if (count > 0)
        qsort(memcpy(copy, items, count * size), count, size, compare_names);
    return copy;
}

/* A sorted copy of the items, with no repeats. Sorts the items too. */
static struct list distinct(struct arena *arena, struct list all)
{
    struct list result = {0};

    list_sort(&all);
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || strcmp(all.items[i - 1], all.items[i]) != 0)
            list_add(arena, &result, all.items[i]);
    return result;
}

static bool sorted_list_has(const struct list *list, const char *item)
{
    return list->count > 0 &&
           bsearch(&item, list->items, list->count, sizeof(*list->items), compare_names);
}

static bool starts_group(const struct slurm_node *const *nodes, size_t index)
{
    return index == 0 || lists_compare(&nodes[index - 1]->features, &nodes[index]->features) != 0;
}

static struct list common_features(struct arena *arena, const struct slurm_node *const *nodes,
                                   size_t count)
{
    struct list common = distinct(arena, nodes[0]->features);

    for (size_t i = 1; i < count; i++) {
        if (!starts_group(nodes, i))
            continue;

        size_t kept = 0;
        for (size_t j = 0; j < common.count; j++)
            if (sorted_list_has(&nodes[i]->features, common.items[j]))
                common.items[kept++] = common.items[j];
        common.count = kept;
    }
    return common;
}

/* NULL if none of the nodes has been up, or if they disagree. */
static const char *common_arch(const struct slurm_node *const *nodes, size_t count)
{
    const char *common = NULL;

    for (size_t i = 0; i < count; i++) {
        const char *const arch = nodes[i]->type->arch;
        if (arch && common && strcmp(arch, common) != 0)
            return NULL;
        if (arch)
            common = arch;
    }
    return common;
}

/* A type is named after its first node, which an admin can look up. */
static struct node_type type_of(struct arena *arena, const struct slurm_node *const *nodes,
                                size_t count)
{
    struct node_type type = *nodes[0]->type;

    type.name = nodes[0]->name;
    for (size_t i = 1; i < count; i++)
        if (strverscmp(nodes[i]->name, type.name) < 0)
            type.name = nodes[i]->name;
    type.count = (int64_t)count;
    type.gpus = gres_total(&type.gres, "gpu");
    type.gpu_memory_mib = UNLIMITED;
    type.arch = common_arch(nodes, count);
    type.has_features = true;
    type.features = common_features(arena, nodes, count);
    return type;
}

static void add_groups(struct folding *folding, const struct node_type *type,
                       const struct slurm_node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t node = (size_t)(nodes[i] - folding->draft->nodes);
        const struct list *const features = &nodes[i]->features;

        if (starts_group(nodes, i)) {
            struct group *const group = &folding->groups[folding->group_count++];
            group->type = type;
            for (size_t j = 0; j < features->count; j++)
                if (!sorted_list_has(&type->features, features->items[j]))
                    list_add(folding->arena, &group->local_features, features->items[j]);
        }
        folding->group_of[node] = &folding->groups[folding->group_count - 1];
        folding->nodes[folding->position[node]].type = type;
    }
}

/* How many of the nodes, from the first on, have the same hardware. */
static size_t count_alike(const struct slurm_node *const *nodes, size_t count)
{
    size_t alike = 1;

    while (alike < count && compare_hardware(nodes[0]->type, nodes[alike]->type) == 0)
        alike++;
    return alike;
}

static void fold_nodes(struct folding *folding)
{
    struct arena *const arena = folding->arena;
    const size_t count = folding->draft->node_count;
    const struct slurm_node **const order = ARENA_NEW(arena, const struct slurm_node *, count);

    for (size_t i = 0; i < count; i++)
        order[i] = &folding->draft->nodes[i];
    qsort(order, count, sizeof(const struct slurm_node *), compare_nodes_by_name);
    for (size_t i = 0; i < count; i++) {
        folding->nodes[i] = *order[i];
        folding->position[order[i] - folding->draft->nodes] = i;
    }

    qsort(order, count, sizeof(const struct slurm_node *), compare_nodes_by_group);
    for (size_t first = 0; first < count; first += count_alike(order + first, count - first))
        folding->cluster->node_type_count++;

    struct node_type *type = ARENA_NEW(arena, struct node_type, folding->cluster->node_type_count);
    folding->cluster->node_types = type;
    for (size_t first = 0; first < count; type++) {
        const size_t alike = count_alike(order + first, count - first);
        *type = type_of(arena, order + first, alike);
        add_groups(folding, type, order + first, alike);
        first += alike;
    }
}

static struct list gres_names_of(struct arena *arena, const struct cluster *cluster)
{
    struct list names = {0};

    for (size_t i = 0; i < cluster->node_type_count; i++)
        for (size_t j = 0; j < cluster->node_types[i].gres.count; j++)
            list_add(arena, &names, cluster->node_types[i].gres.items[j].name);
    return distinct(arena, names);
}

/* The partition's share of the type of the group at *next. Moves past that type's groups. */
static struct node_share take_share(const struct folding *folding, size_t *next)
{
    struct node_share share = {.type = folding->groups[*next].type};
    struct list features = {folding->feature_space, 0};

    for (; *next < folding->group_count && folding->groups[*next].type == share.type; ++*next) {
        struct group *const group = &folding->groups[*next];
        for (size_t i = 0; group->in_partition > 0 && i < group->local_features.count; i++)
            features.items[features.count++] = group->local_features.items[i];
        share.count += group->in_partition;
        group->in_partition = 0;
    }
    share.local_features = distinct(folding->arena, features);
    return share;
}

/* Turns a draft's set of nodes into the view's, and counts them in their groups. */
static const uint64_t *place_nodes(const struct folding *folding, const uint64_t *drafted)
{
    const size_t count = folding->draft->node_count;
    uint64_t *const bits = node_bits_new(folding->arena, count);

    for (size_t word = 0; word < node_bits_words(count); word++) {
        for (uint64_t left = drafted[word]; left != 0; left &= left - 1) {
            const size_t node = word * 64 + (size_t)__builtin_ctzll(left);
            node_bits_add(bits, folding->position[node]);
            folding->group_of[node]->in_partition++;
        }
    }
    return bits;
}

static void fold_partition(const struct folding *folding, struct slurm_partition *partition)
{
    struct node_share *shares = NULL;
    size_t count = 0;

    partition->node_bits = place_nodes(folding, partition->node_bits);
    for (size_t next = 0; next < folding->group_count;) {
        const struct node_share share = take_share(folding, &next);
        if (share.count > 0)
            *ARENA_PUSH(folding->arena, shares, count) = share;
    }

    if (partition->why_unseen)
        return;
    if (count == 0)
        partition->why_unseen = "It has no nodes yet.";
    else if (count > MAX_TYPES_PER_PARTITION)
        partition->why_unseen =
            text_format(folding->arena,
                        "Its nodes are of %zu types, and the limit is %d. Nodes that differ in "
                        "RealMemory or TmpDisk are of different types.",
                        count, MAX_TYPES_PER_PARTITION);
    else
        partition->hardware = hardware_of(folding->arena, shares, count);
}

static void fold_partitions(struct folding *folding)
{
    const struct cluster *const draft = folding->draft;
    struct slurm_partition *const partitions = sorted_by_name(
        folding->arena, draft->partitions, draft->partition_count, sizeof(*partitions));
    size_t local_features = 0;

    for (size_t i = 0; i < folding->group_count; i++)
        local_features += folding->groups[i].local_features.count;
    folding->feature_space = ARENA_NEW(folding->arena, const char *, local_features);
    for (size_t i = 0; i < draft->partition_count; i++)
        fold_partition(folding, &partitions[i]);
    folding->cluster->partitions = partitions;
}

const struct cluster *cluster_fold(struct arena *arena, const struct cluster *draft)
{
    struct cluster *const cluster = ARENA_NEW(arena, struct cluster, 1);
    struct folding folding = {
        .arena = arena,
        .draft = draft,
        .cluster = cluster,
        .nodes = ARENA_NEW(arena, struct slurm_node, draft->node_count),
        .position = ARENA_NEW(arena, size_t, draft->node_count),
        .group_of = ARENA_NEW(arena, struct group *, draft->node_count),
        .groups = ARENA_NEW(arena, struct group, draft->node_count),
    };

    *cluster = *draft;
    cluster->nodes = folding.nodes;
    fold_nodes(&folding);
    fold_partitions(&folding);
    cluster_index_nodes(arena, cluster);
    cluster_index_partitions(arena, cluster);
    cluster->gres_names = gres_names_of(arena, cluster);
    cluster->reservations = sorted_by_name(arena, draft->reservations, draft->reservation_count,
                                           sizeof(*draft->reservations));
    cluster->qos = sorted_by_name(arena, draft->qos, draft->qos_count, sizeof(*draft->qos));
    return cluster;
}

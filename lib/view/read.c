/* Reads a snapshot. JSON is YAML, so the policy's parser serves. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "conf/tree.h"
#include "view/fold.h"
#include "view/keys.h"
#include "view/snapshot.h"

enum {
    /* Each feature of an entry is indexed once for each of its partitions. */
    MAX_FEATURE_USES = 10 * 1000 * 1000
};

struct reading {
    struct reporter reporter;
    const struct source *source;
    const struct node *root;
    struct cluster draft;
    const struct cluster *cluster;
};

#define DAMAGED(reading, node, ...)                                                                \
    report_error(&(reading)->reporter, (node)->place, "This snapshot is damaged: " __VA_ARGS__)

static bool is_absent(const struct node *node)
{
    return !node || node->kind == NODE_NULL;
}

static const char *read_string(struct reading *reading, const struct node *node, const char *key)
{
    if (node->kind != NODE_SCALAR || !*node->text)
        DAMAGED(reading, node, "\"%s\" needs a string here.", key);
    return node->text;
}

static size_t array_length(struct reading *reading, const struct node *node)
{
    if (is_absent(node))
        return 0;
    if (node->kind != NODE_LIST)
        DAMAGED(reading, node, "\"%s\" must be an array.", node->key->text);
    return node->count;
}

static struct list read_strings(struct reading *reading, const struct node *node)
{
    const size_t count = array_length(reading, node);
    struct list list = {0};

    for (size_t i = 0; i < count; i++)
        list_add(reading->reporter.arena, &list,
                 read_string(reading, node->items[i], node->key->text));
    return list;
}

static int64_t read_whole_number(struct reading *reading, const struct node *node, int least)
{
    const char *text = node->kind == NODE_SCALAR ? node->text : "";
    int64_t number;

    if (!digits_read(&text, &number) || *text || number < least)
        DAMAGED(reading, node, "\"%s\" must be a whole number, %d or more.", node->key->text,
                least);
    return number;
}

static bool read_true_or_false(struct reading *reading, const struct node *node)
{
    if (!text_equal(node->text, "true") && !text_equal(node->text, "false"))
        DAMAGED(reading, node, "\"%s\" must be true or false.", node->key->text);
    return text_equal(node->text, "true");
}

static int64_t read_day_and_time(struct reading *reading, const struct node *node)
{
    int64_t date;
    bool whole_day;
    const char *const text = read_string(reading, node, node->key->text);
    const char *const problem = date_parse(text, &date, &whole_day);

    if (problem)
        DAMAGED(reading, node, "\"%s\" is not a date. %s", text, problem);
    return date;
}

static enum allocation_unit read_unit(struct reading *reading, const struct node *node)
{
    for (size_t i = 0; i < COUNT_OF(allocation_unit_names); i++)
        if (text_equal(node->text, allocation_unit_names[i]))
            return (enum allocation_unit)i;
    DAMAGED(reading, node, "\"%s\" must be cores, cpus, sockets or nodes.", node->key->text);
}

static struct gres_list read_node_gres(struct reading *reading, const struct node *node)
{
    struct arena *const arena = reading->reporter.arena;
    const struct list entries = read_strings(reading, node);
    struct gres_list gres;

    if (!node_gres_parse(arena, list_join(arena, &entries, ","), &gres))
        DAMAGED(reading, node, "each of \"gres\" must be like \"gpu:a100:4\".");
    return gres;
}

static void read_member(struct reading *reading, const struct node *node, enum snapshot_kind kind,
                        void *member)
{
    switch (kind) {
    case HOLDS_NAME:
    case HOLDS_TEXT:
        *(const char **)member = read_string(reading, node, node->key->text);
        break;
    case HOLDS_LIST:
        *(struct list *)member = read_strings(reading, node);
        break;
    case HOLDS_NUMBER:
        *(int64_t *)member = read_whole_number(reading, node, 0);
        break;
    case HOLDS_POSITIVE:
        *(int64_t *)member = read_whole_number(reading, node, 1);
        break;
    case HOLDS_FLAG:
        *(bool *)member = read_true_or_false(reading, node);
        break;
    case HOLDS_DATE:
        *(int64_t *)member = read_day_and_time(reading, node);
        break;
    case HOLDS_UNIT:
        *(enum allocation_unit *)member = read_unit(reading, node);
        break;
    case HOLDS_GRES:
        *(struct gres_list *)member = read_node_gres(reading, node);
        break;
    case HOLDS_OWN:
        break;
    }
}

static void set_default(const struct snapshot_key *key, void *member)
{
    if (key->kind == HOLDS_FLAG)
        *(bool *)member = key->fallback != 0;
    else if (key->fallback != 0)
        *(int64_t *)member = key->fallback;
}

static void check_key(struct reading *reading, const struct node *given,
                      const struct snapshot_key *keys)
{
    struct guess guess = {.word = given->text};

    for (const struct snapshot_key *key = keys; key->name; key++)
        if (strcmp(key->name, given->text) == 0)
            return;
    for (const struct snapshot_key *key = keys; key->name; key++)
        guess_offer(&guess, key->name);
    DAMAGED(reading, given, "there is no key \"%s\" here.%s", given->text,
            guess_hint(reading->reporter.arena, &guess));
}

/* Fills in `item`, which is all zeros. */
static void read_object(struct reading *reading, const struct node *object,
                        const struct snapshot_key *keys, void *item)
{
    if (object->kind != NODE_MAP)
        DAMAGED(reading, object, "this must be an object.");
    for (size_t i = 0; i < object->count; i++)
        check_key(reading, object->items[i]->key, keys);
    for (const struct snapshot_key *key = keys; key->name; key++) {
        const struct node *const node = node_get(object, key->name);
        void *const member = (char *)item + key->offset;
        if (!is_absent(node))
            read_member(reading, node, key->kind, member);
        else if (key->kind == HOLDS_NAME)
            DAMAGED(reading, object, "this has no \"%s\".", key->name);
        else
            set_default(key, member);
    }
}

/* The array of that name at the top. */
static void *read_objects(struct reading *reading, const char *name,
                          const struct snapshot_key *keys, size_t size, size_t *count)
{
    const struct node *const array = node_get(reading->root, name);

    *count = array_length(reading, array);

    char *const items = arena_alloc(reading->reporter.arena, *count, size);
    for (size_t i = 0; i < *count; i++)
        read_object(reading, array->items[i], keys, items + i * size);
    return items;
}

static void check_limit(struct reading *reading, size_t count, size_t most, const char *things)
{
    if (count > most)
        report_error(&reading->reporter, (struct place){.source = reading->source},
                     "This snapshot is too large: it has more than %zu %s.", most, things);
}

static int compare_partitions(const void *a, const void *b)
{
    return strcmp(((const struct slurm_partition *)a)->name,
                  ((const struct slurm_partition *)b)->name);
}

/* They are sorted, so that nodes can name them. */
static struct slurm_partition *read_partitions(struct reading *reading)
{
    struct cluster *const draft = &reading->draft;
    struct slurm_partition *const partitions = read_objects(
        reading, "partitions", slurm_partition_keys, sizeof(*partitions), &draft->partition_count);

    check_limit(reading, draft->partition_count, MAX_SNAPSHOT_PARTITIONS, "partitions");
    qsort(partitions, draft->partition_count, sizeof(*partitions), compare_partitions);
    draft->partitions = partitions;
    cluster_index_partitions(reading->reporter.arena, draft);
    return partitions;
}

/* The partitions that an entry of "nodes" names: all of them, if it leaves the key out. */
static struct list partitions_of_entry(struct reading *reading, const struct node *entry)
{
    const struct cluster *const draft = &reading->draft;
    const struct node *const named = node_get(entry, "partitions");
    struct list names = read_strings(reading, named);

    for (size_t i = 0; i < names.count; i++)
        if (!cluster_partition(draft, names.items[i]))
            DAMAGED(reading, named->items[i], "it has no partition \"%s\".", names.items[i]);
    check_limit(reading, names.count, MAX_SNAPSHOT_PARTITIONS, "partitions for one node");
    for (size_t i = 0; is_absent(named) && i < draft->partition_count; i++)
        list_add(reading->reporter.arena, &names, draft->partitions[i].name);
    return names;
}

/* Also counts the draft's nodes. */
static const struct node_entry *read_node_entries(struct reading *reading, size_t *count)
{
    const struct node *const array = node_get(reading->root, "nodes");
    struct node_entry *const entries =
        read_objects(reading, "nodes", node_entry_keys, sizeof(*entries), count);
    size_t feature_uses = 0;

    for (size_t i = 0; i < *count; i++) {
        struct node_entry *const entry = &entries[i];
        if (entry->names.count == 0)
            DAMAGED(reading, array->items[i], "this has no \"names\".");
        list_sort(&entry->type.features);
        entry->partitions = partitions_of_entry(reading, array->items[i]);
        reading->draft.node_count += entry->names.count;
        feature_uses += (entry->type.features.count + 1) * entry->partitions.count;
        check_limit(reading, reading->draft.node_count, MAX_SNAPSHOT_NODES, "nodes");
        check_limit(reading, feature_uses, MAX_FEATURE_USES, "features over all its partitions");
    }
    return entries;
}

static void read_nodes(struct reading *reading, struct slurm_partition *partitions)
{
    struct arena *const arena = reading->reporter.arena;
    struct cluster *const draft = &reading->draft;
    size_t entry_count;
    const struct node_entry *const entries = read_node_entries(reading, &entry_count);
    struct slurm_node *const nodes = ARENA_NEW(arena, struct slurm_node, draft->node_count);
    uint64_t **const bits = ARENA_NEW(arena, uint64_t *, draft->partition_count);
    size_t first = 0;

    for (size_t i = 0; i < draft->partition_count; i++)
        partitions[i].node_bits = bits[i] = node_bits_new(arena, draft->node_count);
    for (const struct node_entry *entry = entries; entry < entries + entry_count; entry++) {
        for (size_t i = 0; i < entry->names.count; i++)
            nodes[first + i] =
                (struct slurm_node){entry->names.items[i], &entry->type, entry->type.features};
        for (size_t i = 0; i < entry->partitions.count; i++) {
            const ptrdiff_t row = cluster_partition(draft, entry->partitions.items[i]) - partitions;
            for (size_t j = 0; j < entry->names.count; j++)
                node_bits_add(bits[row], first + j);
        }
        first += entry->names.count;
    }
    draft->nodes = nodes;
}

/* The items are sorted, and each starts with its name. */
static void check_distinct(struct reading *reading, const char *key, const void *items,
                           size_t count, size_t size)
{
    const char *previous = NULL;

    for (size_t i = 0; i < count; i++) {
        const void *const item = (const char *)items + i * size;
        const char *const name = *(const char *const *)item;
        if (text_equal(previous, name))
            DAMAGED(reading, node_get(reading->root, key), "\"%s\" has \"%s\" twice.", key, name);
        previous = name;
    }
}

static void parse(void *data)
{
    struct reading *const reading = data;

    reading->root = tree_parse(&reading->reporter, reading->source);
}

/* The parser's own messages are advice to the author of a policy, so only their place is kept. */
static void parse_as_json(struct reading *reading)
{
    struct reporter *const reporter = &reading->reporter;
    const struct source *const source = reading->source;

    check_limit(reading, source->length, MAX_SNAPSHOT_BYTES, "bytes");
    if (memchr(source->text, '\0', source->length))
        report_error(
            reporter, (struct place){.source = source},
            "This is not UTF-8 text. A snapshot cannot be compressed, or saved as UTF-16.");
    if (arena_try(reporter->arena, parse, reading))
        return;
    if (!reporter->error.message)
        arena_escape(reporter->arena);
    report_error(reporter, reporter->error.place,
                 "This snapshot is damaged or too large: from here on it is not JSON in UTF-8, "
                 "repeats a key, or has more than %d values. Make another with `spolicy snapshot`.",
                 MAX_YAML_NODES);
}

static void check_format(struct reading *reading)
{
    const struct node *const format = node_get(reading->root, FORMAT_KEY);

    if (!format)
        report_error(&reading->reporter, (struct place){.source = reading->source},
                     "This is not a snapshot: it has no \"" FORMAT_KEY
                     "\". Make one with `spolicy snapshot`.");
    if (read_whole_number(reading, format, 1) > SNAPSHOT_FORMAT)
        report_error(&reading->reporter, format->place,
                     "This snapshot is of format %s, from a later spolicy. This one reads format "
                     "%d.",
                     format->text, SNAPSHOT_FORMAT);
}

static void read_view(void *data)
{
    struct reading *const reading = data;
    struct cluster *const draft = &reading->draft;

    parse_as_json(reading);
    check_format(reading);
    read_object(reading, reading->root, cluster_keys, draft);
    read_nodes(reading, read_partitions(reading));
    draft->reservations = read_objects(reading, "reservations", slurm_reservation_keys,
                                       sizeof(*draft->reservations), &draft->reservation_count);
    draft->qos =
        read_objects(reading, "qos", slurm_qos_keys, sizeof(*draft->qos), &draft->qos_count);

    const struct cluster *const view = cluster_fold(reading->reporter.arena, draft);
    check_distinct(reading, "nodes", view->nodes, view->node_count, sizeof(*view->nodes));
    check_distinct(reading, "partitions", view->partitions, view->partition_count,
                   sizeof(*view->partitions));
    check_distinct(reading, "reservations", view->reservations, view->reservation_count,
                   sizeof(*view->reservations));
    check_distinct(reading, "qos", view->qos, view->qos_count, sizeof(*view->qos));
    reading->cluster = view;
}

const struct cluster *snapshot_read(struct arena *arena, const struct source *source,
                                    struct diagnostic *error)
{
    struct reading *const reading = ARENA_NEW(arena, struct reading, 1);

    *reading = (struct reading){.reporter = {.arena = arena}, .source = source};
    if (arena_try(arena, read_view, reading))
        return reading->cluster;
    if (!reading->reporter.error.message)
        arena_escape(arena);
    *error = reading->reporter.error;
    return NULL;
}

/* Reads up to one byte past the limit. Returns 0, or the number of the error. */
static int read_file(char *text, struct source *source)
{
    FILE *const file = fopen(source->path, "re");

    if (!file)
        return errno;
    source->length = fread(text, 1, MAX_SNAPSHOT_BYTES + 1, file);
    text[source->length] = '\0';
    source->text = text;

    const int number = ferror(file) ? errno : 0;
    fclose(file);
    return number;
}

static void release_text(void *text)
{
    free(*(char **)text);
}

const struct cluster *snapshot_load(struct arena *arena, const char *path, struct diagnostic *error)
{
    struct source *const source = ARENA_NEW(arena, struct source, 1);
    char **const text = ARENA_NEW(arena, char *, 1);
    char reason[128];

    /* A pipe has no size. Unlike an arena, malloc() touches only the pages that get filled. */
    arena_defer(arena, release_text, text);
    *text = malloc(MAX_SNAPSHOT_BYTES + 2);
    if (!*text)
        arena_escape(arena);
    *source = (struct source){.path = path, .text = ""};

    const int number = read_file(*text, source);
    if (number == 0)
        return snapshot_read(arena, source, error);
    error->place = (struct place){.source = source};
    error->message = text_format(arena, "Cannot read this snapshot: %s.",
                                 strerror_r(number, reason, sizeof(reason)));
    return NULL;
}

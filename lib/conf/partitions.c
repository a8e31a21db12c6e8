/* partition_defaults and partitions. A row starts as a copy of the one that it is `like`, or of
 * the defaults; within modules, env and columns it replaces only the keys that it has. */
#include "conf/loader.h"

#include <string.h>

enum {
    MAX_PARTITIONS = 4096,
    MAX_LIKE_DEPTH = 16,
    MAX_VARIABLES = 256
};

/* The item of a map that `name` names. `noun` says what the map's items are. */
static const struct node *named_item(struct loader *loader, const struct node *map,
                                     const struct node *name, const char *noun)
{
    struct guess guess = {.word = node_text(loader, name)};
    const struct node *const item = node_get(map, guess.word);

    if (item)
        return item;
    for (size_t i = 0; i < map->count; i++)
        guess_offer(&guess, map->items[i]->key->text);
    LOAD_FAIL(loader, name, "There is no %s \"%s\".%s", noun, guess.word,
              guess_hint(loader->arena, &guess));
}

/* All nodes of the named type, which none of the earlier shares may have. */
static struct node_share read_share(struct loader *loader, const struct node *name,
                                    const struct node_share *earlier, size_t earlier_count)
{
    const struct node *const described =
        named_item(loader, optional_map(loader, "node_types"), name, "node type");
    const struct node_type *const type = &loader->policy->site.node_types[described->position];

    report_steps(&loader->reporter, name->place, STEPS_TO_SORT * type->features.count);
    for (size_t i = 0; i < earlier_count; i++)
        if (earlier[i].type == type)
            LOAD_FAIL(loader, name, "\"%s\" is listed twice.", type->name);
    return (struct node_share){.type = type, .count = type->count};
}

static void read_nodes(struct loader *loader, const struct node *node, void *target)
{
    struct partition *const partition = target;
    const bool has_counts = node->kind == NODE_MAP;
    const size_t count = has_counts ? node->count : node_item_count(node);
    struct node_share *const shares = ARENA_NEW(loader->arena, struct node_share, count);

    if (count > MAX_TYPES_PER_PARTITION)
        LOAD_FAIL(loader, node, "A partition has at most %d node types.", MAX_TYPES_PER_PARTITION);
    for (size_t i = 0; i < count; i++) {
        const struct node *const name = has_counts ? node->items[i]->key : node_item(node, i);
        shares[i] = read_share(loader, name, shares, i);
        if (has_counts && node->items[i]->kind != NODE_NULL)
            read_count(loader, node->items[i], &shares[i].count);
    }
    partition->hardware = hardware_of(loader->arena, shares, count);
}

static void read_reserve_for(struct loader *loader, const struct node *node, void *target)
{
    *(enum reserve_for *)target =
        (enum reserve_for)node_choice(loader, node, reserve_for_names, COUNT_OF(reserve_for_names));
}

static void read_whole_nodes(struct loader *loader, const struct node *node, void *target)
{
    *(enum whole_nodes *)target =
        (enum whole_nodes)node_choice(loader, node, whole_nodes_names, COUNT_OF(whole_nodes_names));
}

static void read_require_version(struct loader *loader, const struct node *node, void *target)
{
    enum {
        OFF,
        WARN,
        REJECT
    };
    static const char *const words[] = {[OFF] = "off", [WARN] = "warn", [REJECT] = "reject"};
    struct partition *const partition = target;
    const size_t choice = node_choice(loader, node, words, COUNT_OF(words));

    partition->modules.require_version = choice != OFF;
    partition->modules_warn = choice == WARN;
}

static void read_versions(struct loader *loader, const struct node *node, void *target)
{
    struct module_policy *const modules = target;

    expect_map(loader, node, "versions");

    struct module_versions *const versions =
        ARENA_NEW(loader->arena, struct module_versions, node->count);
    for (size_t i = 0; i < node->count; i++) {
        versions[i].name = node->items[i]->key->text;
        versions[i].text = node_text(loader, node->items[i]);

        const char *const problem =
            version_range_parse(loader->arena, versions[i].text, &versions[i].range);
        if (problem)
            LOAD_FAIL(loader, node->items[i], "%s", problem);
    }
    modules->versions = versions;
    modules->version_count = node->count;
}

static void read_catalog(struct loader *loader, const struct node *node, void *target)
{
    const struct source *const source = node_file(loader, node);
    const char *problem = NULL;
    size_t line = 0;
    /* Partitions mostly name one file, which may be long. */
    if (source != loader->catalog_source) {
        report_steps(&loader->reporter, node->place, source->length);
        loader->catalog = catalog_parse(loader->arena, source->text, &line, &problem);
    }
    if (!loader->catalog)
        report_error(&loader->reporter, (struct place){.source = source, .line = line, .column = 1},
                     "%s", problem);
    loader->catalog_source = source;
    *(const struct catalog **)target = loader->catalog;
}

#define AT(member) offsetof(struct partition, member)
const struct section modules_section = {
    "modules",
    "modules",
    (const struct key[]){
        {"require_version", read_require_version, 0},
        {"exempt", read_names, AT(modules.exempt)},
        {"only", read_names, AT(modules.only)},
        {"versions", read_versions, AT(modules)},
        {"catalog", read_catalog, AT(modules.catalog)},
        {"enforce_at_runtime", read_bool, AT(modules_at_runtime)},
        {0},
    },
};

static void read_modules(struct loader *loader, const struct node *node, void *target)
{
    read_keys(loader, node, &modules_section, target);
}

static void read_env(struct loader *loader, const struct node *node, void *target)
{
    struct partition *const partition = target;
    struct variable *variables = NULL;
    size_t count = 0;

    expect_map(loader, node, "env");
    for (size_t i = 0; i < partition->env_count; i++)
        if (!node_get(node, partition->env[i].name))
            *ARENA_PUSH(loader->arena, variables, count) = partition->env[i];
    for (size_t i = 0; i < node->count; i++) {
        const struct node *const item = node->items[i];
        if (!is_identifier(item->key->text) || count == MAX_VARIABLES)
            LOAD_FAIL(
                loader, item->key,
                "A variable's name holds letters, digits and _, and a partition has at most %d.",
                MAX_VARIABLES);
        if (item->kind != NODE_NULL)
            *ARENA_PUSH(loader->arena, variables, count) =
                (struct variable){item->key->text, node_text(loader, item)};
    }
    partition->env = variables;
    partition->env_count = count;
}

const struct section partition_section = {
    "partition",
    "a partition",
    (const struct key[]){
        {"like", NULL, 0},
        {"description", read_text, AT(description)},
        {"nodes", read_nodes, 0},
        {"default_time", read_duration, AT(default_time_min)},
        {"max_time", read_duration, AT(max_time_min)},
        {"max_nodes", read_positive, AT(max_nodes)},
        {"max_cpus", read_positive, AT(max_cpus)},
        {"max_gpus", read_count, AT(max_gpus)},
        {"max_memory", read_size, AT(max_memory_mib)},
        {"default_memory_per_core", read_size, AT(default_memory_per_core_mib)},
        {"cores_reserved_per_gpu", read_count, AT(cores_reserved_per_gpu)},
        {"reserve_for", read_reserve_for, AT(reserve_for)},
        {"cpu_only_partition", read_text, AT(cpu_only_partition)},
        {"require_gpu", read_bool, AT(require_gpu)},
        {"whole_nodes", read_whole_nodes, AT(whole_nodes)},
        {"narrow", read_bool, AT(narrow)},
        {"modules", read_modules, 0},
        {"env", read_env, 0},
        {"columns", NULL, 0},
        {0},
    },
};

struct rows {
    const struct node *map;
    struct partition *partitions;
    struct lineage *lineages; /* one for each, then those of site.defaults and site.anywhere */
};

static void read_row(struct loader *loader, const struct rows *rows, const struct node *node,
                     int depth)
{
    struct partition *const partition = &rows->partitions[node->position];
    const struct node *const like = node_get(node, "like");
    size_t parent = rows->map->count;

    /* Another row that is like this one has had it read already. */
    if (partition->name)
        return;
    if (like) {
        const struct node *const model = named_item(loader, rows->map, like, "partition");
        if (depth == MAX_LIKE_DEPTH)
            LOAD_FAIL(loader, like,
                      "\"like\" goes in a circle, or through more than %d partitions.",
                      MAX_LIKE_DEPTH);
        read_row(loader, rows, model, depth + 1);
        parent = model->position;
    }
    if (!*node->key->text || strpbrk(node->key->text, ", "))
        LOAD_FAIL(loader, node->key,
                  "An entry names one partition, or one glob. Use \"like\" to give another "
                  "partition the same settings.");
    *partition = like ? rows->partitions[parent] : loader->policy->site.defaults;
    /* These two are about one partition alone. */
    partition->description = NULL;
    partition->cpu_only_partition = NULL;
    read_keys(loader, node, &partition_section, partition);
    partition->name = node->key->text;
    partition->place = node->key->place;
    partition->row = node->position;
    rows->lineages[node->position] =
        (struct lineage){node_get(node, "columns"), &rows->lineages[parent]};
}

/* A job in a CPU-only partition is judged by the row that sends jobs there, so there must be just
 * one such row, and the job must stay where it is sent. */
static void check_cpu_only_partition(struct loader *loader, const struct partition *partition,
                                     const struct node *node)
{
    const struct site *const site = &loader->policy->site;
    const char *const name = partition->cpu_only_partition;

    if (!*name || strpbrk(name, ", *?["))
        LOAD_FAIL(loader, node, "This must be the name of one partition.");
    if (partition_is_glob(partition))
        LOAD_FAIL(loader, node->key, "This belongs under one partition's name, not under a glob.");
    if (text_equal(name, partition->name))
        LOAD_FAIL(loader, node,
                  "%s cannot be its own cpu_only_partition. Name a second partition on the same "
                  "nodes.",
                  name);
    if (site_partition(site, name)->cpu_only_partition)
        LOAD_FAIL(loader, node, "%s has a cpu_only_partition itself, and a job is moved only once.",
                  name);
    for (const struct partition *earlier = site->partitions; earlier < partition; earlier++)
        if (text_equal(earlier->cpu_only_partition, name))
            LOAD_FAIL(loader, node, "%s already takes the CPU-only jobs of %s.", name,
                      earlier->name);
}

/* A job whose partition cannot be known could run on any of the nodes. */
static void build_anywhere(struct loader *loader, struct site *site)
{
    struct node_share *const shares =
        ARENA_NEW(loader->arena, struct node_share, site->node_type_count);

    site->anywhere = site->defaults;
    site->anywhere.row++;
    if (site->node_type_count > MAX_TYPES_PER_PARTITION)
        return;
    for (size_t i = 0; i < site->node_type_count; i++)
        shares[i] =
            (struct node_share){.type = &site->node_types[i], .count = site->node_types[i].count};
    site->anywhere.hardware = hardware_of(loader->arena, shares, site->node_type_count);
}

static void read_defaults(struct loader *loader, const struct node *node,
                          struct partition *defaults)
{
    const struct node *const like = node_get(node, "like");
    const struct node *const second = node_get(node, "cpu_only_partition");

    if (like)
        LOAD_FAIL(loader, like->key, "\"like\" cannot be used in partition_defaults.");
    if (second)
        LOAD_FAIL(loader, second->key,
                  "This belongs under one partition's name, not in partition_defaults.");
    read_keys(loader, node, &partition_section, defaults);
    defaults->place = node->key->place;
}

void read_partitions(struct loader *loader)
{
    struct site *const site = &loader->policy->site;
    const struct node *const defaults = node_get(loader->root, "partition_defaults");
    const struct node *const map = optional_map(loader, "partitions");

    if (map->count > MAX_PARTITIONS)
        LOAD_FAIL(loader, map, "A policy has at most %d partitions.", MAX_PARTITIONS);
    if (defaults)
        read_defaults(loader, defaults, &site->defaults);
    site->defaults.row = map->count;

    const struct rows rows = {map, ARENA_NEW(loader->arena, struct partition, map->count),
                              ARENA_NEW(loader->arena, struct lineage, map->count + 2)};
    rows.lineages[map->count].columns = rows.lineages[map->count + 1].columns =
        node_get(defaults, "columns");
    site->by_name = ARENA_NEW(loader->arena, const struct partition *, map->count);
    for (size_t i = 0; i < map->count; i++) {
        read_row(loader, &rows, map->items[i], 0);
        site->by_name[i] = &rows.partitions[map->sorted[i]->position];
    }
    site->partitions = rows.partitions;
    site->partition_count = map->count;
    for (size_t i = 0; i < map->count; i++) {
        const struct node *const second = node_get(map->items[i], "cpu_only_partition");
        if (second)
            check_cpu_only_partition(loader, &site->partitions[i], second);
    }
    build_anywhere(loader, site);
    build_site_tables(loader, rows.lineages);
}

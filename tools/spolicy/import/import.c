/* spolicy import: a first policy, written from the running cluster. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "modules.h"
#include "tools/spolicy/common/overview.h"
#include "tools/spolicy/live/cluster.h"

enum {
    MAX_LINE_COLUMNS = 100
};

struct import {
    struct arena *arena;
    const struct live_cluster *cluster;
    const char **names; /* of the node groups; NULL for one that is in no partition */
    bool has_features;
    bool has_arches;
};

/* Quoted unless YAML is sure to read it as this very text. */
static const char *yaml_text(struct arena *arena, const char *text)
{
    static const char *reserved[] = {"null", "true", "false", "yes", "no", "on", "off"};
    char *const quoted = arena_alloc(arena, 4 * strlen(text) + 3, 1);
    char *out = quoted;
    bool plain = isalnum((unsigned char)*text) && text[strspn(text, "0123456789._-")] &&
                 !list_has(&(struct list){reserved, COUNT_OF(reserved)}, text_lower(arena, text));

    *out++ = '"';
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        plain &= isalnum(*c) || strchr("_.-", *c);
        out += sprintf(out, *c < ' ' ? "\\x%02x" : *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    }
    *out = '"';
    return plain ? text : quoted;
}

static const char *yaml_count(struct arena *arena, int64_t count)
{
    return count < UNLIMITED ? text_format(arena, "%" PRId64, count) : NULL;
}

static const char *yaml_size(struct arena *arena, int64_t mib)
{
    return stated(mib) ? size_format(arena, mib) : NULL;
}

static const char *yaml_duration(struct arena *arena, int64_t minutes)
{
    if (!stated(minutes))
        return NULL;
    if (minutes % MINUTES_PER_DAY == 0)
        return text_format(arena, "%" PRId64 "d", minutes / MINUTES_PER_DAY);
    if (minutes % 60 == 0)
        return text_format(arena, "%" PRId64 "h", minutes / 60);
    return text_format(arena, "%" PRId64 "min", minutes);
}

static const char *yaml_flow(struct arena *arena, const char *brackets, const struct list *items)
{
    return text_format(arena, "%c%s%c", brackets[0], list_join(arena, items, ", "), brackets[1]);
}

static void add_key(struct arena *arena, struct list *keys, const char *key, const char *value)
{
    if (value)
        list_add(arena, keys, text_format(arena, "%s: %s", key, value));
}

/* One line if that fits, else a key a line. */
static void print_entry(struct arena *arena, const char *name, const struct list *keys)
{
    const char *const line = text_format(arena, "  %s: %s", name, yaml_flow(arena, "{}", keys));

    if (strlen(line) <= MAX_LINE_COLUMNS)
        puts(line);
    else
        printf("  %s:\n    %s\n", name, list_join(arena, keys, "\n    "));
}

/* What the hosts' names are without their numbers, if that is the same for all. */
static const char *host_stem(struct arena *arena, const struct list *hosts)
{
    const char *stem = NULL;

    for (size_t i = 0; i < hosts->count; i++) {
        const char *const host = hosts->items[i];
        size_t length = strlen(host);
        while (length > 0 && isdigit((unsigned char)host[length - 1]))
            length--;
        while (length > 0 && strchr("-_.", host[length - 1]))
            length--;

        const char *const own = text_copy(arena, host, length);
        if (length == 0 || (stem && strcmp(stem, own) != 0))
            return NULL;
        stem = own;
    }
    return stem;
}

static const char *hardware_name(struct arena *arena, const struct node_type *type)
{
    for (size_t i = 0; i < type->gres.count; i++)
        if (gres_is_gpu(&type->gres.items[i]))
            return text_format(arena, "%s-x%" PRId64,
                               type->gres.items[i].type ? type->gres.items[i].type : "gpu",
                               type->gpus);
    return text_format(arena, "cpu%" PRId64 "-%" PRId64 "g", type->cores, type->memory_mib / 1024);
}

static bool is_in_a_partition(const struct live_cluster *cluster, size_t group)
{
    for (size_t i = 0; i < cluster->partition_count; i++)
        if (cluster->partitions[i].hosts[group].count > 0)
            return true;
    return false;
}

/* A type is named after its hosts where they have a name to themselves, else after its hardware. */
static void name_groups(struct import *import)
{
    struct arena *const arena = import->arena;
    const struct live_cluster *const cluster = import->cluster;
    const char **const stems = ARENA_NEW(arena, const char *, cluster->group_count);
    struct list taken = {0};
    struct list arches = {0};

    import->names = ARENA_NEW(arena, const char *, cluster->group_count);
    for (size_t i = 0; i < cluster->group_count; i++)
        stems[i] = host_stem(arena, &cluster->groups[i].hosts);
    for (size_t i = 0; i < cluster->group_count; i++) {
        const struct node_type *const type = &cluster->groups[i].type;
        size_t sharing = 0;
        if (!is_in_a_partition(cluster, i))
            continue;
        for (size_t j = 0; j < cluster->group_count; j++)
            sharing += text_equal(stems[i], stems[j]);

        const char *const base = stems[i] && sharing == 1 ? stems[i] : hardware_name(arena, type);
        const char *name = base;
        for (int number = 2; list_has(&taken, name); number++)
            name = text_format(arena, "%s-%d", base, number);
        list_add(arena, &taken, name);
        import->names[i] = yaml_text(arena, name);
        import->has_features |= type->features.count > 0;
        if (type->arch)
            list_add_new(arena, &arches, type->arch);
    }
    import->has_arches = arches.count > 1;
}

static void add_gres_keys(struct arena *arena, struct list *keys, const struct node_type *type)
{
    struct list gpus = {0};
    struct list others = {0};

    for (size_t i = 0; i < type->gres.count; i++) {
        const struct gres *const gres = &type->gres.items[i];
        const char *const text = gres_format(arena, gres);
        const char *const count = strrchr(text, ':');
        if (gres_is_gpu(gres))
            list_add(arena, &gpus, text + strlen("gpu:"));
        else
            add_key(arena, &others,
                    yaml_text(arena, text_copy(arena, text, (size_t)(count - text))), count + 1);
    }

    const char *const joined = list_join(arena, &gpus, ",");
    if (gpus.count > 0)
        add_key(arena, keys, "gpus", strchr(joined, ':') ? yaml_text(arena, joined) : joined);
    if (others.count > 0)
        add_key(arena, keys, "gres", yaml_flow(arena, "{}", &others));
}

static void print_node_type(const struct import *import, size_t index)
{
    struct arena *const arena = import->arena;
    const struct node_group *const group = &import->cluster->groups[index];
    const struct node_type *const type = &group->type;
    struct list features = {0};
    struct list keys = {0};

    add_key(arena, &keys, "count", yaml_count(arena, type->count));
    add_key(arena, &keys, "cores", yaml_count(arena, type->cores));
    if (type->threads_per_core > 1)
        add_key(arena, &keys, "threads_per_core", yaml_count(arena, type->threads_per_core));
    /* Slurm makes each CPU a socket when slurm.conf does not say. */
    if (type->sockets > 1 && type->sockets < type->cores && type->cores % type->sockets == 0)
        add_key(arena, &keys, "sockets", yaml_count(arena, type->sockets));
    /* 1M of memory and no disk are what Slurm assumes when slurm.conf does not say. */
    add_key(arena, &keys, "memory",
            type->memory_mib > 1 ? yaml_size(arena, type->memory_mib) : NULL);
    add_key(arena, &keys, "tmp", yaml_size(arena, type->tmp_mib));
    add_gres_keys(arena, &keys, type);
    if (import->has_arches && type->arch)
        add_key(arena, &keys, "arch", yaml_text(arena, type->arch));
    for (size_t i = 0; i < type->features.count; i++)
        list_add(arena, &features, yaml_text(arena, type->features.items[i]));
    if (import->has_features)
        add_key(arena, &keys, "features", yaml_flow(arena, "[]", &features));
    printf("  # %s\n", hosts_format(arena, &group->hosts));
    print_entry(arena, import->names[index], &keys);
}

static const char *nodes_value(const struct import *import, const struct live_partition *partition)
{
    struct list names = {0};
    struct list counts = {0};
    bool whole_types = true;

    for (size_t i = 0; i < import->cluster->group_count; i++) {
        const size_t count = partition->hosts[i].count;
        if (count == 0)
            continue;
        whole_types &= count == import->cluster->groups[i].hosts.count;
        list_add(import->arena, &names, import->names[i]);
        add_key(import->arena, &counts, import->names[i],
                yaml_count(import->arena, (int64_t)count));
    }
    if (names.count == 0)
        return NULL;
    return whole_types ? yaml_flow(import->arena, "[]", &names)
                       : yaml_flow(import->arena, "{}", &counts);
}

/* The least RestrictedCoresPerGPU of the partition's GPU nodes. */
static int64_t reserved_cores(const struct live_cluster *cluster,
                              const struct live_partition *partition)
{
    int64_t least = UNLIMITED;

    for (size_t i = 0; i < cluster->group_count; i++)
        if (partition->hosts[i].count > 0 && cluster->groups[i].type.gpus > 0)
            least = smaller(least, cluster->groups[i].cores_reserved_per_gpu);
    return least;
}

static struct list limit_keys(const struct import *import, const struct live_partition *partition)
{
    struct arena *const arena = import->arena;
    const int64_t reserved = reserved_cores(import->cluster, partition);
    struct list keys = {0};

    add_key(arena, &keys, "default_time", yaml_duration(arena, partition->default_time_min));
    add_key(arena, &keys, "max_time", yaml_duration(arena, partition->max_time_min));
    add_key(arena, &keys, "max_nodes", yaml_count(arena, partition->max_nodes));
    add_key(arena, &keys, "default_memory_per_core",
            yaml_size(arena, partition->default_memory_per_core_mib));
    add_key(arena, &keys, "whole_nodes", partition->exclusive ? "force" : NULL);
    if (stated(reserved)) {
        add_key(arena, &keys, "cores_reserved_per_gpu", yaml_count(arena, reserved));
        add_key(arena, &keys, "narrow", "off");
    }
    return keys;
}

static void print_partitions(const struct import *import)
{
    struct arena *const arena = import->arena;
    const size_t count = import->cluster->partition_count;
    struct list *const limits = ARENA_NEW(arena, struct list, count);
    struct list shared = {0};

    for (size_t i = 0; i < count; i++)
        limits[i] = limit_keys(import, &import->cluster->partitions[i]);
    for (size_t key = 0; count > 1 && key < limits[0].count; key++) {
        size_t i = 1;
        while (i < count && list_has(&limits[i], limits[0].items[key]))
            i++;
        if (i == count)
            list_add(arena, &shared, limits[0].items[key]);
    }
    if (shared.count > 0)
        printf("\npartition_defaults:\n  %s\n", list_join(arena, &shared, "\n  "));
    puts("\npartitions:");
    for (size_t i = 0; i < count; i++) {
        struct list keys = {0};
        add_key(arena, &keys, "nodes", nodes_value(import, &import->cluster->partitions[i]));
        for (size_t key = 0; key < limits[i].count; key++)
            if (!list_has(&shared, limits[i].items[key]))
                list_add(arena, &keys, limits[i].items[key]);
        print_entry(arena, yaml_text(arena, import->cluster->partitions[i].name), &keys);
    }
}

static enum exit_status import_cluster(struct arena *arena, bool by_features)
{
    struct import import = {.arena = arena, .cluster = cluster_read(arena, by_features)};
    const struct live_cluster *const cluster = import.cluster;
    const char *heading = "\nnode_types:\n";

    if (!cluster)
        return EXIT_USAGE;
    name_groups(&import);
    puts("# Written by \"spolicy import\". \"spolicy check --live\" compares it with the cluster.\n"
         "version: 1");
    if (cluster->name)
        printf("cluster: %s\n", yaml_text(arena, cluster->name));
    if (cluster->default_partition)
        printf("default_partition: %s\n", yaml_text(arena, cluster->default_partition));
    for (size_t i = 0; i < cluster->group_count; i++)
        if (import.names[i]) {
            fputs(heading, stdout);
            heading = "";
            print_node_type(&import, i);
        }
    if (cluster->partition_count > 0)
        print_partitions(&import);
    return EXIT_GOOD;
}

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option options[] = {{"no-features", no_argument, NULL, 'n'}, {0}};
    bool by_features = true;

    for (int c; (c = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;) {
        if (c != 'n')
            return fail_usage(invocation);
        by_features = false;
    }

    char *const *const words = invocation->argv + optind;
    if (!*words)
        return import_cluster(invocation->arena, by_features);
    if (strcmp(*words, "modules") == 0)
        return import_modules(invocation->arena, words + 1);
    return fail("import takes \"modules\" or nothing, not \"%s\". It prints to standard output.",
                shown(invocation->arena, *words));
}

const struct command import_command = {
    "import",
    "write a policy from the running cluster, or a module catalogue",
    "Usage: spolicy import [--no-features]\n"
    "       spolicy import modules [FOLDER]...\n"
    "Print a policy with the running cluster's nodes, partitions, limits and defaults.\n"
    "\"import modules\" prints a catalogue for modules.catalog: the modules in each FOLDER or, "
    "with\n"
    "none, those that Lmod knows, or else those in MODULEPATH.\n\n"
    "  --no-features  leave features out, so that nodes that differ only in them are one type\n\n"
    "Examples:\n"
    "  spolicy import > policy.yaml && spolicy -c policy.yaml check --live\n"
    "  spolicy import modules > modules.txt\n"
    "  spolicy import modules /apps/modulefiles/Core /apps/modulefiles/gcc/12.3.0\n",
    run,
};

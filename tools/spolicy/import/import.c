/* spolicy import: a policy that describes the running cluster in full. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "modules.h"
#include "tools/spolicy/common/overview.h"
#include "tools/spolicy/common/yaml_text.h"
#include "tools/spolicy/live/cluster.h"
#include "tools/spolicy/live/groups.h"

enum {
    MAX_NODE_TYPES = 4096 /* in a policy */
};

struct import {
    struct arena *arena;
    const struct cluster *cluster;
    struct node_groups groups;
    const char **names; /* of the groups; NULL for one that is in no partition */
    bool has_features;
    bool has_arches; /* several */
};

/* What the hosts' names are without their numbers, if that is the same for all. */
static const char *host_stem(struct arena *arena, const struct node_group *group)
{
    const char *stem = NULL;

    for (int64_t i = 0; i < group->type.count; i++) {
        const char *const host = group->nodes[i]->name;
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
    for (size_t i = 0; i < type->gres.count; i++) {
        const struct gres *const gres = &type->gres.items[i];
        if (gres_is_gpu(gres))
            return text_format(arena, "%s-x%" PRId64, gres->type ? gres->type : "gpu", type->gpus);
    }
    return text_format(arena, "cpu%" PRId64 "-%" PRId64 "g", type->cores, type->memory_mib / 1024);
}

static bool is_in_a_partition(const struct import *import, const struct node_group *group)
{
    for (size_t i = 0; i < import->cluster->partition_count; i++)
        if (group_count_in(&import->groups, group, &import->cluster->partitions[i]) > 0)
            return true;
    return false;
}

static bool is_only_one_with_stem(const char *const *stems, size_t count, size_t index)
{
    for (size_t i = 0; i < count; i++)
        if (i != index && text_equal(stems[i], stems[index]))
            return false;
    return stems[index] != NULL;
}

/* `base`, or that with the first number that no other type has. */
static const char *take_name(struct arena *arena, struct list *taken, const char *base)
{
    const char *name = base;

    for (int number = 2; list_has(taken, name); number++)
        name = text_format(arena, "%s-%d", base, number);
    list_add(arena, taken, name);
    return name;
}

/* A type is named after its hosts where they have a name to themselves, else after its hardware. */
static void name_groups(struct import *import)
{
    struct arena *const arena = import->arena;
    const size_t count = import->groups.count;
    const char **const stems = ARENA_NEW(arena, const char *, count);
    struct list taken = {0};
    struct list arches = {0};

    import->names = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        stems[i] = host_stem(arena, &import->groups.items[i]);
    for (size_t i = 0; i < count; i++) {
        const struct node_type *const type = &import->groups.items[i].type;
        if (!is_in_a_partition(import, &import->groups.items[i]))
            continue;

        const bool has_own_stem = is_only_one_with_stem(stems, count, i);
        import->names[i] =
            take_name(arena, &taken, has_own_stem ? stems[i] : hardware_name(arena, type));
        import->has_features |= type->features.count > 0;
        if (type->arch)
            list_add_new(arena, &arches, type->arch);
    }
    import->has_arches = arches.count > 1;
}

/* "a100:4", or only the count if it has no type. */
static const char *type_and_count(struct arena *arena, const struct gres *gres)
{
    return gres_format(arena, gres) + strlen(gres->name) + strlen(":");
}

/* The entries of one name are next to each other. Moves *next past them. */
static struct yaml_value take_gres(struct arena *arena, const struct gres_list *all, size_t *next)
{
    const char *const name = all->items[*next].name;
    struct list entries = {0};

    for (; *next < all->count && text_equal(all->items[*next].name, name); ++*next)
        list_add(arena, &entries, type_and_count(arena, &all->items[*next]));
    return yaml_of_text(list_join(arena, &entries, ","));
}

static void put_gres(struct arena *arena, struct yaml_value *keys, const struct gres_list *all)
{
    struct yaml_value others = {0};

    for (size_t next = 0; next < all->count;) {
        const struct gres *const first = &all->items[next];
        if (gres_is_gpu(first))
            yaml_put(arena, keys, "gpus", take_gres(arena, all, &next));
        else
            yaml_put(arena, &others, first->name, take_gres(arena, all, &next));
    }
    yaml_put(arena, keys, "gres", others);
}

static struct yaml_value node_type_keys(const struct import *import, const struct node_type *type)
{
    struct arena *const arena = import->arena;
    /* Where slurm.conf does not say, Slurm makes each CPU a socket, and gives a node 1M. */
    const bool states_sockets =
        type->sockets > 1 && type->sockets < type->cores && type->cores % type->sockets == 0;
    const bool states_memory = type->memory_mib > 1;
    struct yaml_value keys = {0};

    yaml_put(arena, &keys, "count", yaml_of_count(arena, type->count));
    yaml_put(arena, &keys, "cores", yaml_of_count(arena, type->cores));
    if (type->threads_per_core > 1)
        yaml_put(arena, &keys, "threads_per_core", yaml_of_count(arena, type->threads_per_core));
    if (states_sockets)
        yaml_put(arena, &keys, "sockets", yaml_of_count(arena, type->sockets));
    if (states_memory)
        yaml_put(arena, &keys, "memory", yaml_of_size(arena, type->memory_mib));
    yaml_put(arena, &keys, "tmp", yaml_of_size(arena, type->tmp_mib));
    put_gres(arena, &keys, &type->gres);
    if (import->has_arches)
        yaml_put(arena, &keys, "arch", yaml_of_text(type->arch));
    if (import->has_features)
        yaml_put(arena, &keys, "features", yaml_of_list(arena, &type->features));
    return keys;
}

static void print_node_types(const struct import *import)
{
    struct arena *const arena = import->arena;
    const char *heading = "\nnode_types:\n";

    for (size_t i = 0; i < import->groups.count; i++) {
        const struct node_group *const group = &import->groups.items[i];
        if (!import->names[i])
            continue;

        const struct list hosts = group_names_in(arena, &import->groups, group, NULL);
        printf("%s  # %s\n%s", heading, hosts_in_brief(arena, &hosts),
               yaml_entry(arena, "  ", import->names[i], node_type_keys(import, &group->type)));
        heading = "";
    }
}

/* A list of types if the partition has all the nodes of each, else so many of each. */
static struct yaml_value nodes_of(const struct import *import,
                                  const struct slurm_partition *partition)
{
    struct arena *const arena = import->arena;
    struct list names = {0};
    struct yaml_value counts = {0};
    bool has_whole_types = true;

    for (size_t i = 0; i < import->groups.count && !partition->why_unseen; i++) {
        const struct node_group *const group = &import->groups.items[i];
        const int64_t count = group_count_in(&import->groups, group, partition);
        if (count == 0)
            continue;
        has_whole_types &= count == group->type.count;
        list_add(arena, &names, import->names[i]);
        yaml_put(arena, &counts, import->names[i], yaml_of_count(arena, count));
    }
    return has_whole_types && names.count > 0 ? yaml_of_list(arena, &names) : counts;
}

static struct yaml_value limits_of(struct arena *arena, const struct slurm_partition *partition)
{
    struct yaml_value keys = {0};

    yaml_put(arena, &keys, "default_time", yaml_of_duration(arena, partition->default_time_min));
    yaml_put(arena, &keys, "max_time", yaml_of_duration(arena, partition->max_time_min));
    yaml_put(arena, &keys, "max_nodes", yaml_of_count(arena, partition->max_nodes));
    yaml_put(arena, &keys, "default_memory_per_core",
             yaml_of_size(arena, slurm_default_memory_per_core(partition)));
    if (partition->exclusive)
        yaml_put(arena, &keys, "whole_nodes", yaml_of_text("force"));
    return keys;
}

static bool has_limit(const struct yaml_value *limits, const struct yaml_value *limit)
{
    for (size_t i = 0; i < limits->count; i++)
        if (text_equal(limits->items[i].key, limit->key))
            return text_equal(limits->items[i].text, limit->text);
    return false;
}

/* Those that each of several partitions has. */
static struct yaml_value shared_limits(struct arena *arena, const struct yaml_value *limits,
                                       size_t count)
{
    struct yaml_value shared = {0};

    for (size_t i = 0; count > 1 && i < limits[0].count; i++) {
        const struct yaml_value *const limit = &limits[0].items[i];
        size_t holders = 1;
        while (holders < count && has_limit(&limits[holders], limit))
            holders++;
        if (holders == count)
            yaml_put(arena, &shared, limit->key, *limit);
    }
    return shared;
}

static void print_remarks(struct arena *arena, const struct slurm_partition *partition)
{
    const int64_t restricted_cores = slurm_restricted_cores(partition);

    if (partition->why_unseen)
        printf("  # %s\n", shown(arena, partition->why_unseen));
    /* As a key it would refuse jobs that Slurm starts. */
    if (restricted_cores > 0)
        printf("  # Slurm keeps cores for its GPUs, but not from --exclusive. For that, add\n"
               "  # cores_reserved_per_gpu: %" PRId64 "\n",
               restricted_cores);
}

static void print_partitions(const struct import *import)
{
    struct arena *const arena = import->arena;
    const size_t count = import->cluster->partition_count;
    struct yaml_value *const limits = ARENA_NEW(arena, struct yaml_value, count);

    for (size_t i = 0; i < count; i++)
        limits[i] = limits_of(arena, &import->cluster->partitions[i]);

    const struct yaml_value shared = shared_limits(arena, limits, count);
    if (shared.count > 0)
        puts("\npartition_defaults:");
    for (size_t i = 0; i < shared.count; i++)
        fputs(yaml_entry(arena, "  ", shared.items[i].key, shared.items[i]), stdout);

    puts("\npartitions:");
    for (size_t i = 0; i < count; i++) {
        const struct slurm_partition *const partition = &import->cluster->partitions[i];
        struct yaml_value keys = {.kind = YAML_MAP};

        yaml_put(arena, &keys, "nodes", nodes_of(import, partition));
        for (size_t j = 0; j < limits[i].count; j++)
            if (!has_limit(&shared, &limits[i].items[j]))
                yaml_put(arena, &keys, limits[i].items[j].key, limits[i].items[j]);
        print_remarks(arena, partition);
        fputs(yaml_entry(arena, "  ", partition->name, keys), stdout);
    }
}

/* Features that name racks or switches can make more types than a policy takes. */
static bool has_too_many_types(const struct import *import)
{
    if (import->groups.count > MAX_NODE_TYPES)
        return true;
    for (size_t i = 0; i < import->cluster->partition_count; i++) {
        size_t types = 0;
        for (size_t j = 0; j < import->groups.count; j++)
            if (group_count_in(&import->groups, &import->groups.items[j],
                               &import->cluster->partitions[i]) > 0)
                types++;
        if (types > MAX_TYPES_PER_PARTITION)
            return true;
    }
    return false;
}

static void print_top_key(struct arena *arena, const char *key, const char *text)
{
    if (text)
        fputs(yaml_entry(arena, "", key, yaml_of_text(text)), stdout);
}

static enum exit_status import_cluster(const struct invocation *invocation, bool by_features)
{
    struct arena *const arena = invocation->arena;
    const struct cluster *const cluster = cluster_get(invocation);

    if (!cluster)
        return EXIT_USAGE;

    struct import import = {arena, cluster, .groups = node_groups_of(arena, cluster, by_features)};
    puts("# Written by \"spolicy import\". \"spolicy check --live\" compares it with the cluster.");
    if (by_features && has_too_many_types(&import)) {
        puts("# Features are left out, since they would make too many node types.");
        import.groups = node_groups_of(arena, cluster, false);
    }
    name_groups(&import);
    puts("version: 1");
    print_top_key(arena, "cluster", cluster->name);
    print_top_key(arena, "default_partition", cluster->default_partition);
    puts("hardware: slurm # The node types are used only where there is no cluster to ask.");
    print_node_types(&import);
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
        return import_cluster(invocation, by_features);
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
    "For a short one that leaves all these to Slurm, see spolicy init.\n"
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

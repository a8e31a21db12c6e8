#include "cluster.h"

#include <errno.h>
#include <slurm/slurm_errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugins/common/release.h"

enum {
    MAX_HOSTS_BYTES = 70
};

const char *slurm_conf_path(void)
{
    const char *const paths[] = {SLURM_CONFDIR "/slurm.conf", "/run/slurm/conf/slurm.conf"};
    const char *const given = getenv("SLURM_CONF");

    if (given)
        return access(given, R_OK) == 0 ? given : NULL;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (access(paths[i], R_OK) == 0)
            return paths[i];
    return NULL;
}

bool slurm_is_configured(void)
{
    return slurm_conf_path() || (!getenv("SLURM_CONF") && getenv("SLURM_CONF_SERVER"));
}

const char *hosts_format(struct arena *arena, const struct list *hosts)
{
    char text[MAX_HOSTS_BYTES + 2] = "";
    void *const hostlist = slurm_hostlist_create(NULL); /* its type differs between releases */

    for (size_t i = 0; i < hosts->count; i++)
        slurm_hostlist_push_host(hostlist, hosts->items[i]);
    slurm_hostlist_uniq(hostlist);
    slurm_hostlist_ranged_string(hostlist, sizeof(text), text);
    slurm_hostlist_destroy(hostlist);
    return text_printable(arena, text, MAX_HOSTS_BYTES);
}

/* "gpu:a100:2(S:0-1),lustre:no_consume:4G" without the sockets and the flag. */
static struct gres_list gres_read(struct arena *arena, const char *text)
{
    static const char flag[] = ":no_consume";
    char *const plain = arena_alloc(arena, text ? strlen(text) + 1 : 1, 1);
    struct gres_list list = {0};

    for (char *out = plain; text && *text;) {
        if (*text == '(')
            text += strcspn(text, ")") + (strchr(text, ')') != NULL);
        else if (text_starts_with(text, flag))
            text += strlen(flag);
        else
            *out++ = *text++;
    }

    /* A node's entries add up, where a job's replace each other. */
    const struct list entries = list_split(arena, plain, ",");
    for (size_t i = 0; i < entries.count; i++) {
        struct gres_list one = {0};
        size_t j = 0;
        if (!gres_parse(arena, entries.items[i], NULL, &one) || one.count == 0)
            continue;
        while (j < list.count && !(text_equal(list.items[j].name, one.items->name) &&
                                   text_equal(list.items[j].type, one.items->type)))
            j++;
        if (j < list.count)
            list.items[j].count = plus(list.items[j].count, one.items->count);
        else
            *ARENA_PUSH(arena, list.items, list.count) = *one.items;
    }
    return list;
}

static struct node_group describe_node(struct arena *arena, const node_info_t *node,
                                       bool by_features)
{
    /* CPUs= may count a node's cores although it has threads. */
    const int64_t threads = larger(node->cpus / larger((int64_t)node->sockets * node->cores, 1), 1);
    struct node_type type = {
        .cores = larger((node->cpus_efctv ? node->cpus_efctv : node->cpus) / threads, 1),
        .threads_per_core = threads,
        .sockets = node->sockets,
        .memory_mib = (int64_t)(node->real_memory - node->mem_spec_limit),
        .tmp_mib = node->tmp_disk,
        .gres = gres_read(arena, node->gres),
        .arch = text_clone(arena, node->arch),
        .features = list_split(arena, by_features ? node->features : NULL, ","),
    };

    type.gpus = gres_total(&type.gres, "gpu");
    return (struct node_group){.type = type, .cores_reserved_per_gpu = node_restricted_cores(node)};
}

static bool has_gres(const struct gres_list *list, const struct gres *gres)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].name, gres->name) &&
            text_equal(list->items[i].type, gres->type))
            return list->items[i].count == gres->count;
    return false;
}

static bool are_alike(const struct node_group *group, const struct node_group *node)
{
    const struct node_type *const a = &group->type;
    const struct node_type *const b = &node->type;
    bool alike = a->cores == b->cores && a->threads_per_core == b->threads_per_core &&
                 a->sockets == b->sockets && a->memory_mib == b->memory_mib &&
                 a->tmp_mib == b->tmp_mib && a->gres.count == b->gres.count &&
                 a->features.count == b->features.count &&
                 group->cores_reserved_per_gpu == node->cores_reserved_per_gpu &&
                 (!a->arch || !b->arch || strcmp(a->arch, b->arch) == 0);

    for (size_t i = 0; alike && i < a->gres.count; i++)
        alike = has_gres(&b->gres, &a->gres.items[i]);
    for (size_t i = 0; alike && i < a->features.count; i++)
        alike = list_has(&b->features, a->features.items[i]);
    return alike;
}

/* Returns the index of the node's group. */
static size_t add_node(struct arena *arena, struct live_cluster *cluster, const node_info_t *node,
                       bool by_features)
{
    const struct node_group described = describe_node(arena, node, by_features);
    size_t i = 0;

    while (i < cluster->group_count && !are_alike(&cluster->groups[i], &described))
        i++;
    if (i == cluster->group_count)
        *ARENA_PUSH(arena, cluster->groups, cluster->group_count) = described;

    struct node_group *const group = &cluster->groups[i];
    group->type.arch = group->type.arch ? group->type.arch : described.type.arch;
    group->type.count++;
    list_add(arena, &group->hosts, text_clone(arena, node->name));
    return i;
}

static int64_t limit_read(uint32_t limit)
{
    return limit == INFINITE || limit == NO_VAL ? UNLIMITED : limit;
}

/* Slurm's default is for a CPU, so it has no value for a core where the threads differ. */
static int64_t memory_per_core(const struct live_cluster *cluster, const struct list *hosts,
                               uint64_t memory)
{
    int64_t threads = 0;

    if (memory == NO_VAL64 || memory == INFINITE64 || memory <= MEM_PER_CPU)
        return UNLIMITED;
    for (size_t i = 0; i < cluster->group_count; i++) {
        if (hosts[i].count == 0)
            continue;
        if (threads && threads != cluster->groups[i].type.threads_per_core)
            return UNLIMITED;
        threads = cluster->groups[i].type.threads_per_core;
    }
    return times((int64_t)(memory & ~MEM_PER_CPU), larger(threads, 1));
}

/* libslurm's answers. */
struct answers {
    slurm_conf_t *conf;
    node_info_msg_t *nodes;
    partition_info_msg_t *partitions;
    size_t *group_of; /* by node */
};

static void add_partition(struct arena *arena, struct live_cluster *cluster,
                          const struct answers *answers, const partition_info_t *info)
{
    struct list *const hosts = ARENA_NEW(arena, struct list, cluster->group_count);
    const node_info_t *const nodes = answers->nodes->node_array;
    const bool own_memory = (info->def_mem_per_cpu & ~MEM_PER_CPU) != 0;

    for (const int32_t *range = info->node_inx; range && range[0] >= 0; range += 2)
        for (int32_t i = range[0]; i <= range[1] && (uint32_t)i < answers->nodes->record_count; i++)
            if (nodes[i].name)
                list_add(arena, &hosts[answers->group_of[i]], text_clone(arena, nodes[i].name));
    *ARENA_PUSH(arena, cluster->partitions, cluster->partition_count) = (struct live_partition){
        .name = text_clone(arena, info->name),
        .hosts = hosts,
        .default_time_min = limit_read(info->default_time),
        .max_time_min = limit_read(info->max_time),
        .max_nodes = limit_read(info->max_nodes),
        .default_memory_per_core_mib = memory_per_core(
            cluster, hosts, own_memory ? info->def_mem_per_cpu : answers->conf->def_mem_per_cpu),
        .exclusive = info->max_share == 0,
    };
    if (info->flags & PART_FLAG_DEFAULT)
        cluster->default_partition = text_clone(arena, info->name);
}

static void release_answers(void *data)
{
    const struct answers *const answers = data;

    slurm_free_conf(answers->conf);
    slurm_free_node_info_msg(answers->nodes);
    slurm_free_partition_info_msg(answers->partitions);
}

static bool starting_slurm;

/* libslurm exits with 1 on a bad slurm.conf, which a script would take for findings. */
static void exit_as_usage_error(void)
{
    if (starting_slurm)
        _exit(EXIT_USAGE);
}

static bool ask(struct answers *answers)
{
    const uint16_t flags = SHOW_ALL | SHOW_LOCAL;

    atexit(exit_as_usage_error);
    starting_slurm = true;
    slurm_init(NULL);

    const bool answered = slurm_load_ctl_conf(0, &answers->conf) == SLURM_SUCCESS &&
                          slurm_load_node(0, &answers->nodes, flags) == SLURM_SUCCESS &&
                          slurm_load_partitions(0, &answers->partitions, flags) == SLURM_SUCCESS;
    starting_slurm = false;
    return answered;
}

const struct live_cluster *cluster_read(struct arena *arena, bool by_features)
{
    struct answers *const answers = ARENA_NEW(arena, struct answers, 1);
    struct live_cluster *const cluster = ARENA_NEW(arena, struct live_cluster, 1);

    if (!slurm_is_configured()) {
        fail("This machine has no slurm.conf. Run this on the cluster, or set SLURM_CONF "
             "(SLURM_CONF_SERVER on a configless one).");
        return NULL;
    }
    arena_defer(arena, release_answers, answers);
    if (!ask(answers)) {
        fail("Cannot ask slurmctld: %s.", slurm_strerror(errno));
        return NULL;
    }

    const slurm_conf_t *const conf = answers->conf;
    cluster->name = text_clone(arena, conf->cluster_name);
    cluster->job_submit_plugins = text_clone(arena, conf->job_submit_plugins);
    cluster->cli_filter_plugins = text_clone(arena, conf->cli_filter_plugins);
    cluster->plugstack = text_clone(arena, conf->plugstack);
    cluster->has_slurmdbd =
        text_equal(conf->accounting_storage_type, "accounting_storage/slurmdbd");

    /* A node with no name is one that is gone, or is yet to come. */
    answers->group_of = ARENA_NEW(arena, size_t, answers->nodes->record_count);
    for (size_t i = 0; i < answers->nodes->record_count; i++)
        if (answers->nodes->node_array[i].name)
            answers->group_of[i] =
                add_node(arena, cluster, &answers->nodes->node_array[i], by_features);
    for (size_t i = 0; i < answers->partitions->record_count; i++)
        add_partition(arena, cluster, answers, &answers->partitions->partition_array[i]);
    return cluster;
}

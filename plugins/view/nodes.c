/* slurmctld's nodes, as a draft lists them. */
#include "plugins/common/release.h"
#include "plugins/view/answers.h"
#include "view/fold.h"

static bool have_same_hardware(const node_info_t *a, const node_info_t *b)
{
    const bool same_processors = a->cpus == b->cpus && a->cpus_efctv == b->cpus_efctv &&
                                 a->sockets == b->sockets && a->cores == b->cores &&
                                 a->threads == b->threads && text_equal(a->arch, b->arch);
    const bool same_storage = a->real_memory == b->real_memory &&
                              a->mem_spec_limit == b->mem_spec_limit && a->tmp_disk == b->tmp_disk;
    const bool same_gres =
        text_equal(a->gres, b->gres) && node_restricted_cores(a) == node_restricted_cores(b);

    return same_processors && same_storage && same_gres;
}

static const struct node_type *hardware_of_node(struct arena *arena, const node_info_t *node)
{
    struct node_type *const type = ARENA_NEW(arena, struct node_type, 1);
    const int64_t all_cores = larger((int64_t)node->sockets * node->cores, 1);
    /* CPUs= may count a node's cores although it has threads. */
    const int64_t cpus_per_core = larger(node->cpus / all_cores, 1);
    /* The effective CPUs are those that core specialisation leaves for jobs. */
    const int64_t cpus_for_jobs = node->cpus_efctv > 0 ? node->cpus_efctv : node->cpus;
    const int64_t memory_mib = (int64_t)(node->real_memory - node->mem_spec_limit);

    type->cores = larger(cpus_for_jobs / cpus_per_core, 1);
    type->threads_per_core = cpus_per_core;
    if (node->threads > cpus_per_core)
        type->hardware_threads = node->threads;
    type->sockets = larger(node->sockets, 1);
    type->memory_mib = smaller(larger(memory_mib, 0), UNLIMITED);
    type->tmp_mib = node->tmp_disk;
    type->arch = text_read(arena, node->arch);
    type->restricted_cores_per_gpu = node_restricted_cores(node);
    node_gres_parse(arena, node->gres, &type->gres);
    return type;
}

static struct list features_of_node(struct arena *arena, const node_info_t *node)
{
    const struct list features = list_split(arena, node->features, ",");

    list_sort(&features);
    return features;
}

struct node_positions draft_nodes(struct arena *arena, const node_info_msg_t *answer,
                                  struct cluster *draft)
{
    size_t *const positions = ARENA_NEW(arena, size_t, answer->record_count);
    struct slurm_node *const nodes = ARENA_NEW(arena, struct slurm_node, answer->record_count);
    const node_info_t *previous = NULL;
    struct slurm_node node = {0};

    for (size_t i = 0; i < answer->record_count; i++) {
        const node_info_t *const record = &answer->node_array[i];

        /* A record with no name is a node that is hidden, gone or yet to be made. */
        positions[i] = NODE_NOT_SHOWN;
        if (!record->name)
            continue;

        /* Most nodes are like the one before, and share what was read of it. */
        if (!previous || !have_same_hardware(previous, record))
            node.type = hardware_of_node(arena, record);
        if (!previous || !text_equal(previous->features, record->features))
            node.features = features_of_node(arena, record);
        node.name = text_clone(arena, record->name);
        previous = record;

        positions[i] = draft->node_count;
        nodes[draft->node_count++] = node;
    }
    draft->nodes = nodes;
    return (struct node_positions){positions, answer->record_count};
}

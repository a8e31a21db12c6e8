/* Each amount here is an upper bound: all of the job's tasks on one node, a core for each CPU, and
 * yet as many nodes as Slurm could spread it over. */
#include "site/modest.h"

#include "job/derive.h"
#include "site/fit.h"

/* A job with any other option of layout is left to the checks. */
#define PLAIN_OPTIONS                                                                              \
    (OPTION(OPT_PARTITION) | NODE_OPTIONS | OPTIONS_BETWEEN(OPT_TASKS, OPT_TASKS_PER_NODE) |       \
     OPTION(OPT_CPUS_PER_TASK) | OPTIONS_BETWEEN(OPT_MEMORY_PER_NODE, OPT_MEMORY_PER_CPU) |        \
     OPTION(OPT_GPUS_PER_NODE))

struct bound {
    int64_t nodes;
    int64_t cores;
    struct gres_need gpus;
};

static bool is_plain(const struct job *job)
{
    const int64_t per_node = job_number(job, OPT_TASKS_PER_NODE, 0);

    return !(job->present & (LAYOUT_OPTIONS | OPTION(OPT_ARRAY)) & ~PLAIN_OPTIONS) &&
           job_number(job, OPT_MEMORY_PER_NODE, 1) > 0 &&
           (per_node == 0 ||
            job_number(job, OPT_TASKS, -1) == times(job_fixed_nodes(job), per_node));
}

static bool is_within_totals(const struct totals *totals, const struct bound *bound)
{
    return bound->cores <= totals->cores &&
           times(bound->nodes, bound->gpus.per_node) <= totals->gpus;
}

static bool is_at_ease(const struct site *site, const struct partition *partition,
                       const struct node_share *share, const struct job *job,
                       const struct bound *bound)
{
    const struct node_type *const type = share->type;
    const int64_t cpus = times(bound->cores, type->threads_per_core);
    const int64_t memory_mib =
        job_number(job, OPT_MEMORY_PER_NODE, times(cpus, job_number(job, OPT_MEMORY_PER_CPU, 0)));

    return bound->nodes <= share->count && cpus <= partition->max_cpus &&
           bound->cores <= type->cores - times(type->gpus, partition->cores_reserved_per_gpu) &&
           memory_mib <= type->memory_mib &&
           times(bound->nodes, memory_mib) <= partition->max_memory_mib &&
           (bound->gpus.per_node == 0 ||
            bound->gpus.per_node <= node_gres(site, type, &bound->gpus));
}

bool job_is_modest(struct arena *arena, const struct site *site, const struct partition *partition,
                   const struct job *job)
{
    if (partition->hardware.share_count == 0 || !is_plain(job))
        return false;

    const int64_t tasks = job_number(job, OPT_TASKS, 1);
    struct bound bound = {
        .nodes = larger(job_number(job, OPT_MIN_NODES, 1), job_number(job, OPT_MAX_NODES, tasks))};

    bound.cores = times(larger(tasks, bound.nodes), job_number(job, OPT_CPUS_PER_TASK, 1));
    if (job_has(job, OPT_GPUS_PER_NODE)) {
        const struct gres_list gpus = job_gres(arena, job, PER_NODE);
        if (gpus.count != 1)
            return false;
        bound.gpus = (struct gres_need){
            .name = gpus.items->name, .type = gpus.items->type, .per_node = gpus.items->count};
    }
    for (size_t i = 0; i < partition->hardware.share_count; i++)
        if (!is_at_ease(site, partition, &partition->hardware.shares[i], job, &bound))
            return false;
    return bound.nodes <= partition->max_nodes &&
           times(bound.nodes, bound.gpus.per_node) <= partition->max_gpus &&
           is_within_totals(&site->user_limits, &bound) &&
           is_within_totals(&site->account_limits, &bound);
}

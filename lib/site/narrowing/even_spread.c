#include "site/narrowing/even_spread.h"

#include "job/derive.h"
#include "site/limits.h"
#include "site/narrowing/lost_thread.h"
#include "site/narrowing/rewrites.h"
#include "site/size.h"
#include "site/surplus.h"

enum {
    MAX_NODE_COUNTS_TRIED = 64
};

/* Whether Slurm would refuse `job`, or never start it, for something that the rewrite brought. */
static bool is_spoilt(const struct candidate *candidate, const struct job *job)
{
    const bool newly_starved = job_starves_min_cpus(job) && !job_starves_min_cpus(&candidate->job);

    return newly_starved || job_contradiction(candidate->evaluation->arena, job) ||
           would_strand_tasks(candidate, job);
}

/* Slurm wants room for all of --ntasks-per-node on every node, even if there are fewer tasks. */
static struct candidate with_nodes_filled(const struct candidate *variant)
{
    struct job job = variant->job;

    if (job_has(&job, OPT_TASKS_PER_NODE) && job_fixed_nodes(&job) > 0)
        job_unset(&job, OPTION(OPT_TASKS) | OPTION(OPT_CPUS));
    return candidate_with_job(variant, &job);
}

/* Whether `job` meets the aim, and can still run. */
static bool is_safe(const struct candidate *candidate, narrowing_aim *aim, const struct job *job)
{
    const struct candidate variant = candidate_with_job(candidate, job);

    if (!aim(&variant) || is_spoilt(candidate, job))
        return false;

    const struct candidate filled = with_nodes_filled(&variant);
    unsigned flags = FIT_COUNTS;
    if (candidate_enforces(candidate, CHECK_GPU_RESERVE))
        flags |= FIT_RESERVE;
    if (candidate_enforces(candidate, CHECK_MEMORY))
        flags |= FIT_MEMORY;
    if (!candidate_fits(&filled, flags))
        return false;

    const bool is_given_that_room = fills_tasks_per_node(candidate_placement(&variant));
    return !(is_given_that_room && candidate_enforces(candidate, CHECK_MAX_SIZE) &&
             size_is_always_over(&filled));
}

bool take_if_safe(const struct candidate *candidate, narrowing_aim *aim, const struct job *wanted,
                  struct job *job)
{
    struct job form = *wanted;

    if (loses_a_thread(candidate, wanted)) {
        /* With GPUs for each task, a spare task would need a spare GPU. */
        form = with_spare_task(wanted);
        if (job_has(wanted, OPT_GPUS_PER_TASK) || loses_a_thread(candidate, &form) ||
            !is_safe(candidate, aim, &form))
            form = with_memory_per_node(wanted);
    }
    if (!is_safe(candidate, aim, &form))
        return false;
    *job = form;
    return true;
}

struct job even_on(const struct candidate *candidate, int64_t nodes)
{
    const struct demand *const demand = candidate_demand(candidate);
    struct job job = candidate->job;

    job_set_number(&job, OPT_MIN_NODES, nodes);
    job_set_number(&job, OPT_MAX_NODES, nodes);
    if (demand->tasks > 0 && (nodes > 1 || demand->tasks_per_node > 0))
        job_set_number(&job, OPT_TASKS_PER_NODE, divide_up(demand->tasks, nodes));
    /* Otherwise a busy node might get fewer of the GPUs than the others. */
    if (nodes > 1 && job_has(&job, OPT_GPUS) && demand->gpus_per_job % nodes == 0)
        job_set_gpus(candidate->evaluation->arena, &job, PER_NODE, demand->gpus_per_job / nodes);
    return job;
}

static bool take_even_on(const struct candidate *candidate, narrowing_aim *aim, int64_t nodes,
                         struct job *job)
{
    const struct job even = even_on(candidate, nodes);

    return take_if_safe(candidate, aim, &even, job);
}

/* Whether a spread over so many nodes would take more than the job may choose from. */
static bool is_short_of_nodes(const struct candidate *candidate, int64_t nodes)
{
    const struct job even = even_on(candidate, nodes);
    const struct candidate variant = candidate_with_job(candidate, &even);
    const struct placement *const placement = candidate_placement(&variant);
    const struct hardware *const hardware = placement->hardware;
    int64_t allowed = 0;

    for (size_t i = 0; i < hardware->share_count; i++)
        if (placement_allows(placement, i))
            allowed = plus(allowed, hardware->shares[i].count);
    return hardware->share_count > 0 && allowed < nodes;
}

/* The most nodes that the job allows, has a task or a GPU for, and may have. */
static int64_t most_nodes(const struct candidate *candidate, int64_t fewest)
{
    const struct demand *const demand = candidate_demand(candidate);
    const int64_t parts = demand->tasks > 0 ? demand->tasks : demand->gpus_per_job;
    const int64_t most = smaller(demand->max_nodes, larger(parts, fewest));

    if (candidate_enforces(candidate, CHECK_MAX_NODES))
        return smaller(most, candidate_node_limit(candidate).most);
    return most;
}

/* The first count of nodes among which the job's GPUs divide, or 0. */
static int64_t nodes_dividing_gpus(const struct demand *demand, int64_t fewest, int64_t most)
{
    for (int64_t nodes = fewest; nodes <= smaller(most, fewest + MAX_NODE_COUNTS_TRIED); nodes++)
        if (demand->gpus_per_job % nodes == 0)
            return nodes;
    return 0;
}

bool spread_evenly(const struct candidate *candidate, narrowing_aim *aim, struct job *job)
{
    const struct demand *const demand = candidate_demand(candidate);
    const int64_t fewest = candidate_best_fit(candidate)->nodes;
    const int64_t most = most_nodes(candidate, fewest);

    if (demand->tasks_per_gpu > 0 && candidate->evaluation->context->quirks.needs_even_gpus) {
        const int64_t nodes = nodes_dividing_gpus(demand, fewest, most);
        if (nodes > 0 && take_even_on(candidate, aim, nodes, job))
            return true;
    }

    const int64_t parts = larger(demand->tasks, demand->gpus_per_job);
    int64_t nodes = fewest;
    for (int tries = 0; nodes <= most && tries < MAX_NODE_COUNTS_TRIED; tries++) {
        if (take_even_on(candidate, aim, nodes, job))
            return true;

        /* More nodes with as many tasks on each would only waste CPUs, so each step lowers them. */
        const int64_t per_node = divide_up(parts, nodes);
        if (per_node <= 1 || is_short_of_nodes(candidate, nodes))
            break;
        nodes = larger(divide_up(parts, per_node - 1), nodes + 1);
    }
    return false;
}

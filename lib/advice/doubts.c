/* Mixes of options that the checks accept and Slurm may still refuse, because its arithmetic for
 * them is not ours. A Try: line that led to one would send the user to a second error. */
#include "advice/search.h"
#include "job/derive.h"
#include "site/narrowing/lost_thread.h"

/* The request that would be advised, as it would be typed. */
struct advised {
    const struct candidate *candidate;
    const struct job *job;
    struct demand demand;
    int64_t nodes; /* the fewest that hold it */
    struct share total;
};

static bool has_gpus(const struct advised *advised)
{
    return demand_has_gpus(&advised->demand);
}

static bool has_wide_tasks(const struct advised *advised)
{
    return advised->demand.cpus_per_task > 1;
}

/* Slurm sizes a node's GPUs and --ntasks-per-node by its CPUs, as if no task shared one. */
static bool overcommits_counted_tasks(const struct advised *advised)
{
    const struct demand *const demand = &advised->demand;
    const bool has_one_task_a_node =
        advised->total.tasks <= advised->nodes && demand->tasks_per_node <= 1;

    return demand->overcommit && !has_one_task_a_node &&
           (has_gpus(advised) || demand->tasks_per_node > 0);
}

/* See strands_overcommitted_tasks in quirks.h. */
static bool strands_its_tasks(const struct advised *advised)
{
    const struct candidate *const candidate = advised->candidate;

    return candidate->evaluation->context->quirks.strands_overcommitted_tasks &&
           job_strands_tasks(&candidate->job);
}

/* The job would start only where Slurm finds it further GPUs, for their CPUs. */
static bool has_too_few_cpus_per_gpu(const struct advised *advised)
{
    const int64_t per_gpu = advised->demand.cpus_per_gpu;

    return per_gpu > 0 && times(advised->total.gpus, per_gpu) < advised->total.tasks;
}

/* With --ntasks-per-gpu, Slurm wants the same GPUs on each of the nodes that were asked for, and
 * does not look for more nodes. */
static bool spreads_tasks_per_gpu_unevenly(const struct advised *advised)
{
    const bool is_uneven = advised->total.gpus % advised->nodes != 0;

    return advised->demand.tasks_per_gpu > 0 &&
           (is_uneven || advised->nodes > advised->demand.min_nodes);
}

/* The same cannot be known of each count in a range. */
static bool has_tasks_per_gpu_and_a_node_range(const struct advised *advised)
{
    return advised->demand.tasks_per_gpu > 0 && job_has(advised->job, OPT_MAX_NODES) &&
           job_fixed_nodes(advised->job) == 0;
}

/* The total of CPUs is left from a count of tasks that --ntasks-per-gpu has replaced, and the
 * client would work it out anew from options that we cannot see. */
static bool has_tasks_per_gpu_and_spare_cpus(const struct advised *advised)
{
    return job_has(advised->job, OPT_TASKS_PER_GPU) && job_has(advised->job, OPT_CPUS);
}

/* The user typed --ntasks-per-gpu, which meant nothing without GPUs. It would now come to life. */
static bool wakes_tasks_per_gpu(const struct advised *advised)
{
    return has_gpus(advised) && !job_has(advised->job, OPT_TASKS_PER_GPU) &&
           job_named(advised->job, "ntasks-per-gpu");
}

/* See loses_a_thread in quirks.h. */
static bool is_a_thread_short(const struct advised *advised)
{
    return loses_a_thread(advised->candidate, &advised->candidate->job);
}

/* Narrowing has added to a constraint with [a|b], and Slurm is strict about what may join one. */
static bool narrows_a_matching_or(const struct advised *advised)
{
    const struct candidate *const candidate = advised->candidate;

    return candidate_placement(candidate)->constraint.has_choices &&
           (job_differences(advised->job, &candidate->job) & OPTION(OPT_CONSTRAINT));
}

/* Slurm picks the nodes for each `feature*count` apart from the rest, by rules that vary with the
 * release. */
static bool counts_nodes_by_feature(const struct advised *advised)
{
    return candidate_placement(advised->candidate)->constraint.quota_count > 0;
}

/* Slurm cuts a node's CPUs down to those of its tasks or GPUs, and then finds --mincpus unmet. */
static bool wants_cpus_beyond_its_tasks(const struct advised *advised)
{
    const struct demand *const demand = &advised->demand;
    const int64_t least_tasks = larger(advised->total.tasks / advised->nodes, 1);
    const bool spreads_tasks = advised->nodes > 1 && demand->tasks > 0;
    const bool is_cut_down =
        has_gpus(advised) || has_wide_tasks(advised) || spreads_tasks || demand->tasks_per_node > 0;

    return is_cut_down && demand->min_cpus_per_node > times(least_tasks, demand->cpus_per_task);
}

/* A whole node brings all of its GPUs, and Slurm wants --cpus-per-gpu for each of them. */
static bool lacks_cpus_for_all_gpus(const struct advised *advised)
{
    const struct placement *const placement = candidate_placement(advised->candidate);

    if (!advised->demand.whole_nodes)
        return false;
    for (size_t i = 0; i < placement->hardware->share_count; i++) {
        const struct node_type *const type = placement_type(placement, i);
        const int64_t cpus = times(type->cores, type->threads_per_core);

        if (placement_allows(placement, i) &&
            times(type->gpus, advised->demand.cpus_per_gpu) > cpus)
            return true;
    }
    return false;
}

/* Slurm then counts the threads of each core, where we count only whole cores. */
static bool shares_cores_unevenly(const struct advised *advised)
{
    return advised->demand.tasks_per_core > 1 && (has_gpus(advised) || has_wide_tasks(advised));
}

/* Whether each node's tasks are just those of one socket, and any socket has the cores for them. */
static bool fits_one_socket(const struct advised *advised)
{
    const struct placement *const placement = candidate_placement(advised->candidate);
    const struct demand *const demand = &advised->demand;

    if (advised->total.tasks != times(advised->nodes, demand->tasks_per_socket))
        return false;
    for (size_t i = 0; i < placement->hardware->share_count; i++) {
        const struct node_type *const type = placement_type(placement, i);
        const int64_t sockets = type->sockets == UNLIMITED ? 1 : type->sockets;
        const int64_t cores = demand_layout(demand, type, advised->nodes).busiest.cores;

        if (placement_allows(placement, i) && times(cores, sockets) > type->cores)
            return false;
    }
    return true;
}

/* Slurm then fills socket by socket, and we do not know which socket has which GPU. */
static bool fills_by_socket(const struct advised *advised)
{
    const struct demand *const demand = &advised->demand;
    const bool sockets_matter =
        has_gpus(advised) || has_wide_tasks(advised) || demand->tasks_per_node > 0;

    return demand->tasks_per_socket > 0 && sockets_matter && !fits_one_socket(advised);
}

static bool (*const doubts[])(const struct advised *advised) = {
    overcommits_counted_tasks,
    strands_its_tasks,
    has_too_few_cpus_per_gpu,
    spreads_tasks_per_gpu_unevenly,
    has_tasks_per_gpu_and_a_node_range,
    has_tasks_per_gpu_and_spare_cpus,
    wakes_tasks_per_gpu,
    is_a_thread_short,
    narrows_a_matching_or,
    counts_nodes_by_feature,
    wants_cpus_beyond_its_tasks,
    lacks_cpus_for_all_gpus,
    shares_cores_unevenly,
    fills_by_socket,
};

bool is_doubtful(const struct candidate *candidate)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    struct advised advised = {
        .candidate = candidate,
        .job = candidate->ruled,
        .demand = demand_of(evaluation->arena, candidate->ruled, &evaluation->context->quirks),
        .nodes = candidate_smallest_layout(candidate).nodes,
    };

    advised.total = demand_layout(&advised.demand, NULL, advised.nodes).total;
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (doubts[i](&advised))
            return true;
    return false;
}

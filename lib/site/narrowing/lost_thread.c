#include "site/narrowing/lost_thread.h"

/* Those that Slurm makes room for on each node, or 0 if the job leaves that open. */
static int64_t tasks_on_a_node(const struct job *job)
{
    if (job_has(job, OPT_TASKS_PER_NODE))
        return job_number(job, OPT_TASKS_PER_NODE, 0);
    if (job_number(job, OPT_MAX_NODES, 0) == 1)
        return job_number(job, OPT_TASKS, 0);
    return 0;
}

static int64_t cpus_on_a_node(const struct job *job)
{
    return times(tasks_on_a_node(job), job_number(job, OPT_CPUS_PER_TASK, 1));
}

/* Whether the job has the options with which Slurm rounds twice, first to tasks and then to cores.
 */
static bool is_rounded_twice(const struct job *job)
{
    const bool rounds_to_tasks = job_has(job, OPT_MEMORY_PER_CPU) &&
                                 job_number(job, OPT_CPUS_PER_TASK, 1) > 1 &&
                                 !job_has(job, OPT_OVERCOMMIT);
    const bool rounds_to_cores = (job->present & GRES_OPTIONS) != 0;
    const bool tasks_have_whole_cores = job_number(job, OPT_TASKS_PER_CORE, 0) == 1;

    return rounds_to_tasks && rounds_to_cores && !tasks_have_whole_cores;
}

static bool is_short_on(const struct node_type *type, const struct job *job)
{
    const int64_t needed = cpus_on_a_node(job);
    const int64_t per_task = job_number(job, OPT_CPUS_PER_TASK, 1);
    const int64_t threads =
        smaller(type->threads_per_core, job_number(job, OPT_THREADS_PER_CORE, UNLIMITED));
    const int64_t cpus_with_memory = type->memory_mib / job_number(job, OPT_MEMORY_PER_CPU, 1);
    const int64_t cores = smaller(type->cores, cpus_with_memory / threads);

    /* Slurm rounds the node's CPUs down to whole tasks, which can leave part of a core. */
    const int64_t counted = times(cores, threads) / per_task * per_task;
    const int64_t threads_of_last_core = counted % threads;
    /* It then takes off whole cores, so the last core that it keeps is still only that part. */
    const int64_t needed_of_last_core = (needed - 1) % threads + 1;

    return counted > needed && threads_of_last_core > 0 &&
           needed_of_last_core > threads_of_last_core;
}

bool loses_a_thread(const struct candidate *candidate, const struct job *job)
{
    const struct placement *const placement = candidate_placement(candidate);

    if (!placement->quirks->loses_a_thread || !is_rounded_twice(job) || cpus_on_a_node(job) == 0)
        return false;
    for (size_t i = 0; i < placement->hardware->share_count; i++) {
        const struct node_type *const type = placement_type(placement, i);
        if (type->cores < UNLIMITED && placement_allows(placement, i) && is_short_on(type, job))
            return true;
    }
    return false;
}

struct job with_spare_task(const struct job *job)
{
    struct job roomier = *job;

    job_set_number(&roomier, OPT_TASKS_PER_NODE, tasks_on_a_node(job) + 1);
    return roomier;
}

struct job with_memory_per_node(const struct job *job)
{
    const int64_t cpus = larger(cpus_on_a_node(job), job_number(job, OPT_MIN_CPUS_PER_NODE, 0));
    struct job restated = *job;

    job_set_number(&restated, OPT_MEMORY_PER_NODE,
                   times(cpus, job_number(job, OPT_MEMORY_PER_CPU, 0)));
    return restated;
}

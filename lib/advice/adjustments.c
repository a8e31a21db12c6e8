/* The controller cannot tell a count that the user gave from one that sbatch worked out, so each
 * adjustment also restates the counts that depend on it. */
#include "advice/adjustments.h"

#include "job/derive.h"
#include "site/limits.h"

void lower_min_cpus_to_tasks(struct job *job)
{
    if (job_starves_min_cpus(job))
        job_set_number(
            job, OPT_MIN_CPUS_PER_NODE,
            times(job_number(job, OPT_TASKS_PER_NODE, 1), job_number(job, OPT_CPUS_PER_TASK, 1)));
}

/* Keeps --gpus in step with the job's new nodes and tasks. */
static void restate_gpus(const struct candidate *refused, struct job *job)
{
    const struct demand *const demand = candidate_demand(refused);
    const int64_t tasks = job_number(job, OPT_TASKS, 0);
    int64_t gpus = demand->gpus_per_job;

    if (demand->gpus_per_node > 0)
        gpus = times(demand->gpus_per_node, job_number(job, OPT_MIN_NODES, 1));
    else if (demand->gpus_per_task > 0)
        gpus = times(demand->gpus_per_task, tasks);
    else if (demand->tasks_per_gpu > 0)
        gpus = tasks / demand->tasks_per_gpu;
    if (job_has(job, OPT_GPUS))
        job_set_gpus(refused->evaluation->arena, job, PER_JOB, larger(gpus, 1));
}

static void fix_node_count(struct job *job, int64_t nodes)
{
    job_set_number(job, OPT_MIN_NODES, nodes);
    job_set_number(job, OPT_MAX_NODES, nodes);
}

static int64_t highest_time(const struct candidate *refused)
{
    return smaller(job_number(&refused->job, OPT_TIME, 0) - 1, candidate_time_limit(refused).most);
}

static void set_time(__attribute__((unused)) const struct candidate *refused, struct job *job,
                     int64_t minutes)
{
    job_set_number(job, OPT_TIME, minutes);
    if (job_number(job, OPT_TIME_MIN, 0) > minutes)
        job_set_number(job, OPT_TIME_MIN, minutes);
}

static int64_t highest_nodes(const struct candidate *refused)
{
    if (job_has(&refused->job, OPT_NODELIST))
        return 0;
    return candidate_demand(refused)->min_nodes - 1;
}

static void set_nodes(const struct candidate *refused, struct job *job, int64_t nodes)
{
    const struct demand *const demand = candidate_demand(refused);
    int64_t per_node = demand->tasks_per_node;

    if (per_node == 0)
        per_node = times(demand->tasks_per_gpu, demand->gpus_per_node);
    fix_node_count(job, nodes);
    if (per_node > 0 && demand->tasks > 0)
        job_set_number(job, OPT_TASKS, smaller(demand->tasks, times(nodes, per_node)));
    restate_gpus(refused, job);
}

static int64_t highest_tasks(const struct candidate *refused)
{
    /* The demand's tasks then stand for a total of CPUs, which no option of sbatch gives. */
    if (job_has(&refused->job, OPT_CPUS))
        return 0;
    return candidate_demand(refused)->tasks - 1;
}

static void set_tasks(const struct candidate *refused, struct job *job, int64_t tasks)
{
    const struct demand *const demand = candidate_demand(refused);
    const int64_t per_gpu = larger(demand->tasks_per_gpu, 1);

    if (job_has(job, OPT_NODELIST))
        tasks = larger(tasks, demand->min_nodes);
    tasks = larger(tasks / per_gpu, 1) * per_gpu;
    job_set_number(job, OPT_TASKS, tasks);
    if (tasks < demand->min_nodes)
        fix_node_count(job, tasks);
    restate_gpus(refused, job);
}

static int64_t highest_tasks_per_node(const struct candidate *refused)
{
    const struct demand *const demand = candidate_demand(refused);
    const bool has_too_many_tasks =
        demand->tasks > times(demand->max_nodes, demand->tasks_per_node);

    /* Setting it, even as it stands, brings those down. */
    if (has_too_many_tasks)
        return demand->tasks_per_node;
    return demand->tasks_per_node - 1;
}

static void set_tasks_per_node(const struct candidate *refused, struct job *job, int64_t per_node)
{
    const struct demand *const demand = candidate_demand(refused);
    const int64_t most_tasks = times(job_fixed_nodes(job), per_node);

    job_set_number(job, OPT_TASKS_PER_NODE, per_node);
    if (most_tasks > 0 && demand->tasks > most_tasks)
        set_tasks(refused, job, most_tasks);
    else if (demand->tasks == 0 && !job_has(job, OPT_MAX_NODES))
        job_set_number(job, OPT_TASKS, times(per_node, demand->min_nodes));
    lower_min_cpus_to_tasks(job);
}

static int64_t highest_cpus_per_task(const struct candidate *refused)
{
    /* It may have come from either of these, and would then clash with it. */
    if (refused->job.present & (OPTION(OPT_CPUS_PER_GPU) | OPTION(OPT_GRES_PER_TASK)))
        return 0;
    return job_number(&refused->job, OPT_CPUS_PER_TASK, 1) - 1;
}

static void set_cpus_per_task(__attribute__((unused)) const struct candidate *refused,
                              struct job *job, int64_t cpus)
{
    job_set_number(job, OPT_CPUS_PER_TASK, cpus);
}

static int64_t highest_cpus_per_gpu(const struct candidate *refused)
{
    return candidate_demand(refused)->cpus_per_gpu - 1;
}

static void set_cpus_per_gpu(__attribute__((unused)) const struct candidate *refused,
                             struct job *job, int64_t cpus)
{
    job_set_number(job, OPT_CPUS_PER_GPU, cpus);
    job_unset(job, OPTION(OPT_CPUS_PER_TASK));
}

static int64_t highest_min_cpus(const struct candidate *refused)
{
    return job_number(&refused->job, OPT_MIN_CPUS_PER_NODE, 0) - 1;
}

static void set_min_cpus(__attribute__((unused)) const struct candidate *refused, struct job *job,
                         int64_t cpus)
{
    job_set_number(job, OPT_MIN_CPUS_PER_NODE, cpus);
}

static int64_t highest_tasks_per_socket(const struct candidate *refused)
{
    return job_number(&refused->job, OPT_TASKS_PER_SOCKET, 0) - 1;
}

static void set_tasks_per_socket(__attribute__((unused)) const struct candidate *refused,
                                 struct job *job, int64_t tasks)
{
    job_set_number(job, OPT_TASKS_PER_SOCKET, tasks);
}

static int64_t highest_tmp(const struct candidate *refused)
{
    return job_number(&refused->job, OPT_TMP, 0) - 1;
}

static void set_tmp(__attribute__((unused)) const struct candidate *refused, struct job *job,
                    int64_t mib)
{
    job_set_number(job, OPT_TMP, mib);
}

static int64_t highest_gpus(const struct candidate *refused)
{
    const struct demand *const demand = candidate_demand(refused);

    if (!job_has(&refused->job, OPT_GPUS) || demand->gres_count != 1)
        return 0;
    return demand->gpus_per_job - 1;
}

static void set_gpus(const struct candidate *refused, struct job *job, int64_t gpus)
{
    const struct demand *const demand = candidate_demand(refused);

    if (demand->gpus_per_task > 0) {
        set_tasks(refused, job, gpus / demand->gpus_per_task);
        return;
    }
    job_set_gpus(refused->evaluation->arena, job, PER_JOB, gpus);
    if (demand->tasks_per_gpu > 0)
        job_set_number(job, OPT_TASKS, times(gpus, demand->tasks_per_gpu));
}

/* Where other counts hang on them, the job has to be rebuilt. */
static int64_t highest_gpus_per_node(const struct candidate *refused)
{
    if ((refused->job.present & GPU_OPTIONS) != OPTION(OPT_GPUS_PER_NODE))
        return 0;
    return candidate_demand(refused)->gpus_per_node - 1;
}

static void set_gpus_per_node(const struct candidate *refused, struct job *job, int64_t gpus)
{
    job_set_gpus(refused->evaluation->arena, job, PER_NODE, gpus);
}

static int64_t if_it_has_a_constraint(const struct candidate *refused)
{
    return job_has(&refused->job, OPT_CONSTRAINT);
}

static void drop_constraint(__attribute__((unused)) const struct candidate *refused,
                            struct job *job, __attribute__((unused)) int64_t on)
{
    job_unset(job, OPTION(OPT_CONSTRAINT));
}

/* The one by which the job has its memory, be it the user's or a default. */
static enum job_option memory_option(const struct demand *demand)
{
    if (demand->memory_per_cpu_mib > 0)
        return OPT_MEMORY_PER_CPU;
    if (demand->memory_per_gpu_mib > 0)
        return OPT_MEMORY_PER_GPU;
    return OPT_MEMORY_PER_NODE;
}

static int64_t highest_memory(const struct candidate *refused)
{
    const struct demand *const demand = candidate_demand(refused);

    if (demand->all_memory)
        return candidate_smallest_layout(refused).busiest.memory_mib - 1;
    /* Slurm may have lowered this to MaxMemPerCPU, for more CPUs. */
    if (job_has(&refused->job, OPT_MEMORY_PER_CPU))
        return job_number(&refused->job, OPT_MEMORY_PER_CPU, 0) - 1;
    /* At most one of the three is not 0. */
    return demand->memory_per_node_mib + demand->memory_per_cpu_mib + demand->memory_per_gpu_mib -
           1;
}

static void set_memory(const struct candidate *refused, struct job *job, int64_t mib)
{
    job_set_number(job, memory_option(candidate_demand(refused)), mib);
}

static int64_t if_it_has_no_gpu(const struct candidate *refused)
{
    return !(refused->job.present & GPU_OPTIONS);
}

static void add_a_gpu_to_each_node(const struct candidate *refused, struct job *job,
                                   __attribute__((unused)) int64_t on)
{
    job_set_gpus(refused->evaluation->arena, job, PER_JOB,
                 candidate_smallest_layout(refused).nodes);
}

static int64_t if_it_takes_whole_nodes(const struct candidate *refused)
{
    return candidate_demand(refused)->whole_nodes;
}

static void share_with_own_jobs(__attribute__((unused)) const struct candidate *refused,
                                struct job *job, __attribute__((unused)) int64_t on)
{
    job_set_number(job, OPT_SHARING, SHARING_USER);
}

static int64_t if_it_shares_nodes(const struct candidate *refused)
{
    return !job_is_exclusive(&refused->job);
}

static void take_whole_nodes(__attribute__((unused)) const struct candidate *refused,
                             struct job *job, __attribute__((unused)) int64_t on)
{
    job_set_number(job, OPT_SHARING, SHARING_EXCLUSIVE);
}

const struct adjustment less_time = {highest_time, set_time};
static const struct adjustment fewer_nodes = {highest_nodes, set_nodes};
static const struct adjustment fewer_tasks = {highest_tasks, set_tasks};
static const struct adjustment fewer_tasks_per_node = {highest_tasks_per_node, set_tasks_per_node};
static const struct adjustment fewer_cpus_per_task = {highest_cpus_per_task, set_cpus_per_task};
static const struct adjustment fewer_cpus_per_gpu = {highest_cpus_per_gpu, set_cpus_per_gpu};
static const struct adjustment fewer_min_cpus = {highest_min_cpus, set_min_cpus};
static const struct adjustment fewer_tasks_per_socket = {highest_tasks_per_socket,
                                                         set_tasks_per_socket};
static const struct adjustment less_tmp = {highest_tmp, set_tmp};
static const struct adjustment fewer_gpus = {highest_gpus, set_gpus};
static const struct adjustment fewer_gpus_per_node = {highest_gpus_per_node, set_gpus_per_node};
static const struct adjustment no_constraint = {if_it_has_a_constraint, drop_constraint};
const struct adjustment less_memory = {highest_memory, set_memory};
static const struct adjustment a_gpu = {if_it_has_no_gpu, add_a_gpu_to_each_node};
static const struct adjustment shared_nodes = {if_it_takes_whole_nodes, share_with_own_jobs};
static const struct adjustment whole_nodes = {if_it_shares_nodes, take_whole_nodes};

enum {
    MOST_FOR_A_CHECK = 11
};

static const struct adjustment *const by_check[CHECK_COUNT][MOST_FOR_A_CHECK + 1] = {
    [CHECK_REQUIRE_GPU] = {&a_gpu},
    [CHECK_WHOLE_NODES] = {&whole_nodes},
    [CHECK_MAX_TIME] = {&less_time},
    [CHECK_NODE_FIT] = {&fewer_nodes, &fewer_tasks_per_node, &fewer_tasks, &fewer_cpus_per_task,
                        &fewer_cpus_per_gpu, &fewer_min_cpus, &fewer_gpus, &less_tmp,
                        &fewer_tasks_per_socket, &fewer_gpus_per_node, &no_constraint},
    [CHECK_GPU_RESERVE] = {&shared_nodes, &fewer_tasks_per_node, &fewer_tasks, &fewer_cpus_per_task,
                           &fewer_cpus_per_gpu, &fewer_min_cpus},
    [CHECK_MEMORY] = {&less_memory},
    [CHECK_MAX_NODES] = {&fewer_nodes, &fewer_tasks, &fewer_gpus},
    [CHECK_MAX_SIZE] = {&less_memory, &fewer_gpus, &fewer_nodes, &fewer_tasks_per_node,
                        &fewer_tasks, &fewer_cpus_per_task, &fewer_cpus_per_gpu,
                        &fewer_gpus_per_node},
    [CHECK_LIMITS] = {&fewer_nodes, &fewer_tasks, &fewer_gpus},
};

const struct adjustment *const *adjustments_for(enum check_id check)
{
    return by_check[check];
}

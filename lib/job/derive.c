#include "job/derive.h"

#include <string.h>

#include "job/gres.h"
#include "job/ranges.h"

#define TOPOLOGY_OPTIONS OPTIONS_BETWEEN(OPT_SOCKETS_PER_NODE, OPT_THREADS_PER_CORE)

int64_t job_fixed_nodes(const struct job *job)
{
    const int64_t nodes = job_number(job, OPT_MIN_NODES, 0);

    return nodes == job_number(job, OPT_MAX_NODES, -1) ? nodes : 0;
}

int64_t job_least_cpus(const struct job *job)
{
    const int64_t nodes = job_number(job, OPT_MIN_NODES, 1);
    const int64_t tasks =
        job_number(job, OPT_TASKS, times(nodes, job_number(job, OPT_TASKS_PER_NODE, 1)));

    if (job_number(job, OPT_OVERCOMMIT, 0))
        return larger(nodes, 1);
    return times(tasks, job_number(job, OPT_CPUS_PER_TASK, 1));
}

static void apply_hint(struct job *job)
{
    const char *const hint = job_named(job, "hint");

    if (!hint || job_has(job, OPT_THREADS_PER_CORE) || job_has(job, OPT_TASKS_PER_CORE))
        return;
    if (strcasestr(hint, "compute_bound"))
        job_unset(job, TOPOLOGY_OPTIONS);
    if (strcasestr(hint, "memory_bound"))
        job_set_number(job, OPT_CORES_PER_SOCKET, 1);
    if (strcasestr(hint, "nomultithread") || strcasestr(hint, "_bound"))
        job_set_number(job, OPT_THREADS_PER_CORE, 1);
}

/* A job gets no more nodes than it has tasks. */
static void cut_nodes_to_tasks(struct job *job)
{
    const int64_t fewest_nodes = job_number(job, OPT_MIN_NODES, 0);
    const int64_t most_nodes = job_number(job, OPT_MAX_NODES, fewest_nodes);
    const int64_t tasks = job_number(job, OPT_TASKS, 0);

    if (tasks > 0 && tasks < most_nodes) {
        job_set_number(job, OPT_MAX_NODES, tasks);
        job_set_number(job, OPT_MIN_NODES, smaller(fewest_nodes, tasks));
    }
}

/* A job that describes its nodes, and not its tasks, gets a task for each thread that it names. */
static void count_tasks_from_topology(struct job *job)
{
    const int64_t nodes = job_number(job, OPT_MIN_NODES, 0);
    const bool states_tasks = job_has(job, OPT_TASKS) || job_has(job, OPT_TASKS_PER_NODE);
    const bool states_nodes = nodes > 0 || job_named(job, "extra-node-info");
    const bool has_node_range = job_number(job, OPT_MAX_NODES, nodes) != nodes;
    int64_t tasks = larger(nodes, 1);

    if (states_tasks || !states_nodes || has_node_range || !(job->present & TOPOLOGY_OPTIONS))
        return;
    FOR_EACH_OPTION (option, TOPOLOGY_OPTIONS)
        tasks = times(tasks, job_number(job, option, 1));
    job_set_number(job, OPT_TASKS, tasks);
}

void job_derive_as_client(struct job *job)
{
    apply_hint(job);
    if (job_has(job, OPT_NODELIST) && !job_has(job, OPT_MIN_NODES))
        job_set_number(job, OPT_MIN_NODES, hostlist_size(job_text(job, OPT_NODELIST)));
    cut_nodes_to_tasks(job);
    count_tasks_from_topology(job);
}

static void set_if_missing(struct job *job, enum job_option option, int64_t number)
{
    if (!job_has(job, option) && number > 0)
        job_set_number(job, option, number);
}

/* --gpus fixes the nodes together with GPUs per node. */
static void settle_nodes_by_gpus(struct arena *arena, struct job *job)
{
    const int64_t per_job = job_gpus(arena, job, PER_JOB);
    const int64_t per_node = job_gpus(arena, job, PER_NODE);

    if (per_job > 0 && per_node > 0 && !job_contradiction(arena, job)) {
        job_set_number(job, OPT_MIN_NODES, per_job / per_node);
        job_set_number(job, OPT_MAX_NODES, per_job / per_node);
    }
}

/* Each node gets a GPU. */
static void cut_nodes_to_gpus(struct arena *arena, struct job *job)
{
    const int64_t per_job = job_gpus(arena, job, PER_JOB);

    if (per_job > 0 && per_job >= job_number(job, OPT_MIN_NODES, 1) &&
        per_job < job_number(job, OPT_MAX_NODES, 0))
        job_set_number(job, OPT_MAX_NODES, per_job);
}

static void settle_gpus_per_task(struct arena *arena, struct job *job)
{
    const int64_t per_task = job_gpus(arena, job, PER_TASK);

    if (per_task == 0)
        return;
    set_if_missing(job, OPT_TASKS, job_gpus(arena, job, PER_JOB) / per_task);
    set_if_missing(job, OPT_TASKS_PER_NODE, job_gpus(arena, job, PER_NODE) / per_task);
    set_if_missing(job, OPT_CPUS_PER_TASK, times(per_task, job_number(job, OPT_CPUS_PER_GPU, 0)));
    if (!job_has(job, OPT_TASKS_PER_NODE))
        set_if_missing(job, OPT_TASKS, job_fixed_nodes(job));
}

static void settle_tasks_per_gpu(struct arena *arena, struct job *job)
{
    const int64_t tasks_per_gpu = job_number(job, OPT_TASKS_PER_GPU, 0);

    if (tasks_per_gpu == 0)
        return;

    const int64_t on_all_nodes =
        times(job_gpus(arena, job, PER_NODE), job_number(job, OPT_MIN_NODES, 1));
    const int64_t gpus = larger(job_gpus(arena, job, PER_JOB), on_all_nodes);
    if (gpus > 0) {
        /* Slurm replaces the task count, but keeps the CPUs that it stood for. */
        const int64_t cpus = job_least_cpus(job);
        job_set_number(job, OPT_TASKS, times(gpus, tasks_per_gpu));
        if (cpus > job_least_cpus(job))
            set_if_missing(job, OPT_CPUS, cpus);
    } else if (job_number(job, OPT_TASKS, UNLIMITED) < tasks_per_gpu) {
        /* Slurm rounds the GPUs down, to none. The option would count again beside --gpus. */
        job_set_named(arena, job, "ntasks-per-gpu", job_format(arena, job, OPT_TASKS_PER_GPU));
        job_unset(job, OPTION(OPT_TASKS_PER_GPU));
    } else {
        set_if_missing(job, OPT_TASKS, times(job_fixed_nodes(job), tasks_per_gpu));
    }
}

static void settle_tasks_per_node(struct job *job)
{
    const int64_t per_node = job_number(job, OPT_TASKS_PER_NODE, 0);

    if (per_node == 0)
        return;
    set_if_missing(job, OPT_TASKS, times(job_fixed_nodes(job), per_node));

    /* Newer clients send this quotient as if the user had asked for it. */
    const bool names_nodes = job_has(job, OPT_MAX_NODES) || job_has(job, OPT_NODELIST);
    const int64_t quotient = divide_up(job_number(job, OPT_TASKS, 0), per_node);
    if (!names_nodes && job_has(job, OPT_TASKS) && job_number(job, OPT_MIN_NODES, 0) == quotient)
        job_unset(job, OPTION(OPT_MIN_NODES));
}

/* A time of 0 is no limit, a memory of 0 is all of a node's, and most other zeros are nothing. */
static void settle_zeros(struct job *job)
{
    const option_set zero_is_nothing =
        OPTIONS_BETWEEN(OPT_TIME_MIN, OPT_BEGIN) | OPTIONS_BETWEEN(OPT_MAX_NODES, OPT_OVERCOMMIT) |
        OPTIONS_BETWEEN(OPT_MEMORY_PER_CPU, OPT_TMP) | OPTION(OPT_HOLD) | OPTION(OPT_SWITCHES) |
        OPTIONS_BETWEEN(OPT_SEGMENT, OPT_IMMEDIATE) | OPTION(OPT_MAX_CPUS) | OPTION(OPT_PRIORITY);

    if (job_number(job, OPT_TIME, 1) <= 0)
        job_set_number(job, OPT_TIME, UNLIMITED);
    if (job_number(job, OPT_MEMORY_PER_CPU, 1) == 0 || job_number(job, OPT_MEMORY_PER_GPU, 1) == 0)
        job_set_number(job, OPT_MEMORY_PER_NODE, 0);
    FOR_EACH_OPTION (option, job->present & zero_is_nothing)
        if (job_number(job, option, 0) <= 0)
            job_unset(job, OPTION(option));
}

/* Slurm looks these names up in lower case. */
static void settle_case(struct arena *arena, struct job *job)
{
    const option_set names = OPTION(OPT_ACCOUNT) | OPTION(OPT_QOS) | OPTION(OPT_WCKEY);

    FOR_EACH_OPTION (option, job->present & names) {
        const char *const text = job_text(job, option);
        const size_t longest = (size_t)option_table[option].max;
        const bool will_be_refused = strnlen(text, longest + 1) > longest;

        if (!will_be_refused && strpbrk(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            job_set_text(job, option, text_lower(arena, text));
    }
}

void job_settle(struct arena *arena, struct job *job)
{
    cut_nodes_to_gpus(arena, job);
    job_settle_queued(arena, job);
}

void job_settle_queued(struct arena *arena, struct job *job)
{
    settle_zeros(job);
    settle_case(arena, job);
    /* sbatch sends this for a job that names no input. */
    if (text_equal(job_text(job, OPT_INPUT), "/dev/null"))
        job_unset(job, OPTION(OPT_INPUT));
    if (job_has(job, OPT_REBOOT))
        job_set_number(job, OPT_SHARING, SHARING_EXCLUSIVE);
    settle_nodes_by_gpus(arena, job);
    settle_gpus_per_task(arena, job);
    settle_tasks_per_gpu(arena, job);
    settle_tasks_per_node(job);
}

struct job job_merge(struct arena *arena, const struct job *stored, const struct job *update,
                     option_set touched)
{
    const bool touches_nodes = (touched & NODE_OPTIONS) != 0;
    struct job merged = *stored;

    if (touched & update->present & MEMORY_OPTIONS)
        job_unset(&merged, MEMORY_OPTIONS);
    job_copy_options(&merged, update, touched);

    /* Slurm counts the tasks again when their nodes change. */
    const bool moves_tasks = touches_nodes || (touched & OPTION(OPT_TASKS_PER_NODE));
    const bool can_count_tasks =
        job_has(&merged, OPT_TASKS_PER_NODE) && job_fixed_nodes(&merged) > 0;
    if (moves_tasks && can_count_tasks && !(touched & OPTION(OPT_TASKS)))
        job_unset(&merged, OPTION(OPT_TASKS));

    job_settle_queued(arena, &merged);
    return merged;
}

bool job_starves_min_cpus(const struct job *job)
{
    const int64_t task_cpus = times(job_number(job, OPT_TASKS_PER_NODE, UNLIMITED),
                                    job_number(job, OPT_CPUS_PER_TASK, 1));

    return !job_is_exclusive(job) && job_number(job, OPT_MIN_CPUS_PER_NODE, 0) > task_cpus;
}

int64_t job_pooled_min_cpus(const struct job *job)
{
    /* With these, CPUs that no task uses would bring further nodes, or are counted otherwise. */
    const option_set apart = GRES_OPTIONS | GPU_OPTIONS | OPTION(OPT_OVERCOMMIT);
    const int64_t nodes = job_fixed_nodes(job);
    const int64_t per_node = job_number(job, OPT_MIN_CPUS_PER_NODE, 0);
    const bool is_ragged = per_node % larger(job_number(job, OPT_CPUS_PER_TASK, 1), 1) != 0;

    if (nodes < 2 || !is_ragged || (job->present & apart))
        return 0;
    return times(nodes, per_node) > job_least_cpus(job) ? times(nodes, per_node) : 0;
}

bool job_strands_tasks(const struct job *job)
{
    if (!job_has(job, OPT_OVERCOMMIT) || !job_has(job, OPT_CPUS_PER_TASK) || job_is_exclusive(job))
        return false;

    int64_t nodes = job_number(job, OPT_MIN_NODES, 1);
    if (!job_has(job, OPT_USE_MIN_NODES))
        nodes = job_number(job, OPT_MAX_NODES, nodes);

    const int64_t per_node = job_number(job, OPT_MIN_CPUS_PER_NODE, 0) /
                             larger(job_number(job, OPT_CPUS_PER_TASK, 1), 1);
    return job_number(job, OPT_TASKS, 0) > times(nodes, larger(per_node, 1));
}

/* Whether `total` is `each` times some whole number from `least` to `most`. 0 is not stated. */
static bool can_divide(int64_t total, int64_t each, int64_t least, int64_t most)
{
    if (total == 0 || each == 0)
        return true;
    return total % each == 0 && total / each >= least && total / each <= most;
}

/* The same, where the number is the job's option if it states that. */
static bool divides_into(const struct job *job, int64_t total, int64_t each, enum job_option count)
{
    const int64_t stated = job_number(job, count, 0);

    return can_divide(total, each, stated, stated > 0 ? stated : UNLIMITED);
}

const char *job_contradiction(struct arena *arena, const struct job *job)
{
    const int64_t per_job = job_gpus(arena, job, PER_JOB);
    const int64_t per_node = job_gpus(arena, job, PER_NODE);
    const int64_t per_task = job_gpus(arena, job, PER_TASK);
    const int64_t tasks = job_number(job, OPT_TASKS, 0);
    const int64_t tasks_per_gpu = job_number(job, OPT_TASKS_PER_GPU, 0);
    const int64_t min_nodes = job_number(job, OPT_MIN_NODES, 1);
    const bool gpus_follow_from_tasks = per_job == 0 && per_node == 0 && tasks > tasks_per_gpu;

    if (per_job > 0 && per_job < min_nodes)
        return "--gpus is less than the number of nodes";
    if (!can_divide(per_job, per_node, min_nodes, job_number(job, OPT_MAX_NODES, UNLIMITED)))
        return "--gpus is not the GPUs per node times the nodes";
    if (!divides_into(job, per_job, per_task, OPT_TASKS))
        return "--gpus is not --gpus-per-task times the tasks";
    if (!divides_into(job, per_node, per_task, OPT_TASKS_PER_NODE))
        return "the GPUs per node are not --gpus-per-task times the tasks per node";
    if (gpus_follow_from_tasks && !can_divide(tasks, tasks_per_gpu, 0, UNLIMITED))
        return "--ntasks is not a multiple of --ntasks-per-gpu";
    if (job_has(job, OPT_GPUS_PER_SOCKET) && !job_has(job, OPT_SOCKETS_PER_NODE))
        return "--gpus-per-socket needs --sockets-per-node";
    return NULL;
}

#include "job/derive.h"

#include <string.h>

#include "job/ranges.h"

#include "job/gres.h"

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

void job_derive_as_client(struct job *job)
{
    const char *const hint = job_named(job, "hint");

    if (hint && !job_has(job, OPT_THREADS_PER_CORE) && !job_has(job, OPT_TASKS_PER_CORE) &&
        (strstr(hint, "nomultithread") || strstr(hint, "_bound"))) {
        job_set_number(job, OPT_THREADS_PER_CORE, 1);
        if (strstr(hint, "memory_bound"))
            job_set_number(job, OPT_CORES_PER_SOCKET, 1);
    }
    if (job_has(job, OPT_NODELIST) && !job_has(job, OPT_MIN_NODES))
        job_set_number(job, OPT_MIN_NODES, hostlist_size(job_text(job, OPT_NODELIST)));

    const int64_t nodes = job_number(job, OPT_MIN_NODES, 0);
    const int64_t tasks = job_number(job, OPT_TASKS, 0);
    if (tasks > 0 && tasks < job_number(job, OPT_MAX_NODES, nodes)) {
        job_set_number(job, OPT_MAX_NODES, tasks);
        job_set_number(job, OPT_MIN_NODES, smaller(nodes, tasks));
    }
    if (!job_has(job, OPT_TASKS) && !job_has(job, OPT_TASKS_PER_NODE) &&
        (job->present & TOPOLOGY_OPTIONS) && (nodes > 0 || job_named(job, "extra-node-info")) &&
        job_number(job, OPT_MAX_NODES, nodes) == nodes) {
        int64_t product = larger(nodes, 1);
        for (enum job_option option = OPT_SOCKETS_PER_NODE; option <= OPT_THREADS_PER_CORE;
             option++)
            product = times(product, job_number(job, option, 1));
        job_set_number(job, OPT_TASKS, product);
    }
}

static void set_if_missing(struct job *job, enum job_option option, int64_t number)
{
    if (!job_has(job, option) && number > 0)
        job_set_number(job, option, number);
}

static void settle_gpus(struct arena *arena, struct job *job)
{
    const int64_t per_job = job_gpus(arena, job, PER_JOB);
    const int64_t per_node = job_gpus(arena, job, PER_NODE);
    const int64_t per_task = job_gpus(arena, job, PER_TASK);
    const int64_t tasks_per_gpu = job_number(job, OPT_TASKS_PER_GPU, 0);

    if (per_job > 0 && per_node > 0 && !job_contradiction(arena, job)) {
        job_set_number(job, OPT_MIN_NODES, per_job / per_node);
        job_set_number(job, OPT_MAX_NODES, per_job / per_node);
    }
    if (per_job > 0 && per_job < job_number(job, OPT_MAX_NODES, 0) &&
        per_job >= job_number(job, OPT_MIN_NODES, 1))
        job_set_number(job, OPT_MAX_NODES, per_job);
    if (per_task > 0) {
        set_if_missing(job, OPT_TASKS, per_job / per_task);
        set_if_missing(job, OPT_TASKS_PER_NODE, per_node / per_task);
        set_if_missing(job, OPT_CPUS_PER_TASK,
                       times(per_task, job_number(job, OPT_CPUS_PER_GPU, 0)));
        if (!job_has(job, OPT_TASKS_PER_NODE))
            set_if_missing(job, OPT_TASKS, job_fixed_nodes(job));
    }

    const int64_t gpus = larger(per_job, times(per_node, job_number(job, OPT_MIN_NODES, 1)));
    if (tasks_per_gpu > 0 && gpus > 0) {
        /* Slurm replaces the task count, but keeps the CPUs that it stood for. */
        const int64_t cpus = job_least_cpus(job);
        job_set_number(job, OPT_TASKS, times(gpus, tasks_per_gpu));
        if (cpus > job_least_cpus(job))
            set_if_missing(job, OPT_CPUS, cpus);
    } else if (job_number(job, OPT_TASKS, UNLIMITED) < tasks_per_gpu) {
        /* Slurm rounds the GPUs down, to none. The option would count again beside --gpus. */
        job_set_named(arena, job, "ntasks-per-gpu", job_format(arena, job, OPT_TASKS_PER_GPU));
        job_unset(job, OPTION(OPT_TASKS_PER_GPU));
    } else if (tasks_per_gpu > 0) {
        set_if_missing(job, OPT_TASKS, times(job_fixed_nodes(job), tasks_per_gpu));
    }
}

static void lower_case(struct arena *arena, struct job *job, enum job_option option)
{
    const char *const text = job_text(job, option);

    /* One that is too long is about to be refused. */
    if (text &&
        (int64_t)strnlen(text, (size_t)option_table[option].max + 1) <= option_table[option].max &&
        strpbrk(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        job_set_text(job, option, text_lower(arena, text));
}

void job_settle(struct arena *arena, struct job *job)
{
    const option_set zero_is_nothing =
        OPTIONS_BETWEEN(OPT_TIME_MIN, OPT_BEGIN) | OPTIONS_BETWEEN(OPT_MAX_NODES, OPT_OVERCOMMIT) |
        OPTIONS_BETWEEN(OPT_MEMORY_PER_CPU, OPT_TMP) | OPTION(OPT_HOLD);

    if (job_number(job, OPT_TIME, 1) <= 0)
        job_set_number(job, OPT_TIME, UNLIMITED);
    if (job_number(job, OPT_MEMORY_PER_CPU, 1) == 0 || job_number(job, OPT_MEMORY_PER_GPU, 1) == 0)
        job_set_number(job, OPT_MEMORY_PER_NODE, 0);
    for (option_set left = job->present & zero_is_nothing; left; left &= left - 1)
        if (job->values[option_first(left)].number <= 0)
            job_unset(job, OPTION(option_first(left)));
    lower_case(arena, job, OPT_ACCOUNT);
    lower_case(arena, job, OPT_QOS);
    /* GPUs per node imply nothing by themselves. */
    if (job->present & GPU_OPTIONS & ~OPTION(OPT_GPUS_PER_NODE))
        settle_gpus(arena, job);

    const int64_t per_node = job_number(job, OPT_TASKS_PER_NODE, 0);
    if (per_node == 0)
        return;
    set_if_missing(job, OPT_TASKS, times(job_fixed_nodes(job), per_node));
    /* From 23.11 the clients send this quotient as if the user had asked for it. */
    if (!job_has(job, OPT_MAX_NODES) && !job_has(job, OPT_NODELIST) && job_has(job, OPT_TASKS) &&
        job_number(job, OPT_MIN_NODES, 0) == divide_up(job_number(job, OPT_TASKS, 0), per_node))
        job_unset(job, OPTION(OPT_MIN_NODES));
}

struct job job_merge(struct arena *arena, const struct job *stored, const struct job *update,
                     option_set touched)
{
    struct job merged = *stored;

    if (touched & update->present & MEMORY_OPTIONS)
        job_unset(&merged, MEMORY_OPTIONS);
    job_copy_options(&merged, update, touched);
    /* Slurm counts the tasks again when their nodes change. */
    if ((touched & (NODE_OPTIONS | OPTION(OPT_TASKS_PER_NODE))) && !(touched & OPTION(OPT_TASKS)) &&
        job_has(&merged, OPT_TASKS_PER_NODE) && job_fixed_nodes(&merged) > 0)
        job_unset(&merged, OPTION(OPT_TASKS));
    if ((touched & OPTION(OPT_NODELIST)) && job_has(&merged, OPT_NODELIST) &&
        !(touched & NODE_OPTIONS)) {
        const int64_t hosts = hostlist_size(job_text(&merged, OPT_NODELIST));
        job_set_number(&merged, OPT_MIN_NODES,
                       larger(hosts, job_number(&merged, OPT_MIN_NODES, 1)));
    }
    job_settle(arena, &merged);
    return merged;
}

bool job_starves_min_cpus(const struct job *job)
{
    return job_number(job, OPT_SHARING, SHARING_COUNT) != SHARING_EXCLUSIVE &&
           job_number(job, OPT_MIN_CPUS_PER_NODE, 0) >
               times(job_number(job, OPT_TASKS_PER_NODE, UNLIMITED),
                     job_number(job, OPT_CPUS_PER_TASK, 1));
}

bool job_strands_tasks(const struct job *job)
{
    if (!job_has(job, OPT_OVERCOMMIT) || !job_has(job, OPT_CPUS_PER_TASK) ||
        job_number(job, OPT_SHARING, SHARING_COUNT) == SHARING_EXCLUSIVE)
        return false;

    const int64_t fewest = job_number(job, OPT_MIN_NODES, 1);
    const int64_t nodes =
        job_has(job, OPT_USE_MIN_NODES) ? fewest : job_number(job, OPT_MAX_NODES, fewest);
    const int64_t per_node = job_number(job, OPT_MIN_CPUS_PER_NODE, 0) /
                             larger(job_number(job, OPT_CPUS_PER_TASK, 1), 1);
    return job_number(job, OPT_TASKS, 0) > times(nodes, larger(per_node, 1));
}

const char *job_contradiction(struct arena *arena, const struct job *job)
{
    const int64_t per_job = job_gpus(arena, job, PER_JOB);
    const int64_t per_node = job_gpus(arena, job, PER_NODE);
    const int64_t per_task = job_gpus(arena, job, PER_TASK);
    const int64_t tasks = job_number(job, OPT_TASKS, 0);
    const int64_t min_nodes = job_number(job, OPT_MIN_NODES, 1);

    if (per_job > 0 && per_job < min_nodes)
        return "--gpus is less than the number of nodes";
    if (per_job > 0 && per_node > 0 &&
        (per_job % per_node != 0 || per_job / per_node < min_nodes ||
         per_job / per_node > job_number(job, OPT_MAX_NODES, UNLIMITED)))
        return "--gpus is not the GPUs per node times the nodes";
    if (per_job > 0 && per_task > 0 &&
        (per_job % per_task != 0 || (tasks > 0 && per_job / per_task != tasks)))
        return "--gpus is not --gpus-per-task times the tasks";
    if (per_node > 0 && per_task > 0 &&
        (per_node % per_task != 0 ||
         job_number(job, OPT_TASKS_PER_NODE, per_node / per_task) != per_node / per_task))
        return "the GPUs per node are not --gpus-per-task times the tasks per node";
    if (per_job == 0 && per_node == 0 && tasks > job_number(job, OPT_TASKS_PER_GPU, 0) &&
        tasks % larger(job_number(job, OPT_TASKS_PER_GPU, 1), 1) != 0)
        return "--ntasks is not a multiple of --ntasks-per-gpu";
    if (job_has(job, OPT_GPUS_PER_SOCKET) && !job_has(job, OPT_SOCKETS_PER_NODE))
        return "--gpus-per-socket needs --sockets-per-node";
    return NULL;
}

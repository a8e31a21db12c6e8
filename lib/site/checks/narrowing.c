#include "site/checks/narrowing.h"

#include <inttypes.h>

#include "job/derive.h"

/* One of each kind below. Neither applies to its own result, but the stack must not rest on that.
 */
enum {
    MAX_REWRITES = 2
};

/* Takes the job over, narrowed as it may need, if it passes all checks. */
static bool adopt_if_it_passes(struct trial *trial, const struct job *job, const char *reason)
{
    struct trial probe;

    trial_start_probe(&probe, trial, job);
    if (++probe.rewrites > MAX_REWRITES || trial_run(&probe, CHECK(CHECK_MODULE_VERSION)))
        return false;
    trial_rewrite(trial, &probe.job, reason);
    return true;
}

void narrow_cpus_per_gpu(struct trial *trial, int64_t nodes)
{
    const option_set decisive = OPTIONS_BETWEEN(OPT_GPUS_PER_SOCKET, OPT_GPUS_PER_TASK) |
                                OPTION(OPT_TASKS_PER_GPU) | OPTION(OPT_TASKS_PER_NODE) |
                                OPTION(OPT_OVERCOMMIT);

    if (!job_has(&trial->job, OPT_CPUS_PER_GPU) || (trial->job.present & decisive))
        return;

    const struct demand *const demand = &trial_placement(trial)->demand;
    const int64_t gpus =
        demand->gpus_per_job > 0 ? demand->gpus_per_job : times(nodes, demand->gpus_per_node);
    if (gpus == 0 || demand->tasks <= times(gpus, demand->cpus_per_gpu))
        return;
    job_unset(&trial->job, OPTION(OPT_CPUS_PER_GPU));
    trial_note(trial, OPTION(OPT_CPUS_PER_GPU), "its tasks need more, and would bring more GPUs");
}

static void cap_nodes(struct trial *trial, int64_t nodes, const char *reason)
{
    struct job *const job = &trial->job;
    option_set changed = OPTION(OPT_MAX_NODES);

    /* Slurm lowers a highest node count to --gpus, so there must be one for each node needed.
     * An update that has taken even the lowest count past them is one that Slurm leaves alone. */
    if (job_has(job, OPT_GPUS) &&
        trial_placement(trial)->demand.gpus_per_job >= job_number(job, OPT_MIN_NODES, 1)) {
        const int64_t needed = trial_best_fit(trial)->nodes;
        const int64_t gpus = trial->placement.demand.gpus_per_job;
        if (gpus < needed && !job_has(job, OPT_TASKS_PER_GPU)) {
            job_set_gpus(trial->docket->arena, job, PER_JOB, needed);
            trial_note(trial, OPTION(OPT_GPUS), "Slurm gives it one on each node that it needs");
        }
        nodes = smaller(nodes, larger(gpus, needed));
    }
    /* Given a range, Slurm aims for its top unless told not to, and an update cannot tell it. */
    if (!job_has(job, OPT_MAX_NODES) && !job_has(job, OPT_USE_MIN_NODES)) {
        if (trial->docket->updating) {
            nodes = smaller(nodes, trial_best_fit(trial)->nodes);
        } else {
            job_set_number(job, OPT_USE_MIN_NODES, 1);
            changed |= OPTION(OPT_USE_MIN_NODES);
        }
    }
    job_set_number(job, OPT_MAX_NODES, nodes);
    trial_note(trial, changed, reason);
    narrow_cpus_per_gpu(trial, nodes);
}

bool would_strand_tasks(const struct trial *trial, const struct job *job)
{
    return job_strands_tasks(job) && !job_strands_tasks(&trial->job);
}

void narrow_nodes(struct trial *trial, int64_t nodes, const char *reason)
{
    struct trial capped;

    /* No other job can strand its tasks, and the probe would work its layout out a second time. */
    if (!job_has(&trial->job, OPT_OVERCOMMIT)) {
        cap_nodes(trial, nodes, reason);
        return;
    }
    trial_start_probe(&capped, trial, &trial->job);
    cap_nodes(&capped, nodes, reason);
    if (!would_strand_tasks(trial, &capped.job)) {
        cap_nodes(trial, nodes, reason);
        return;
    }

    /* On all of its nodes the job would have had CPUs for each task, so this is no more. */
    struct job *const job = &capped.job;
    const int64_t most = job_number(job, OPT_MAX_NODES, 1);
    const int64_t tasks = job_number(job, OPT_TASKS, 1);
    const int64_t per_task = job_number(job, OPT_CPUS_PER_TASK, 1);
    const int64_t cpus = times(divide_up(tasks, most), per_task);
    job_set_number(job, OPT_MIN_NODES, most);
    job_set_number(job, OPT_MIN_CPUS_PER_NODE, cpus);
    if (cpus > option_table[OPT_MIN_CPUS_PER_NODE].max || job_starves_min_cpus(job) ||
        !adopt_if_it_passes(trial, job, reason))
        trial_report(trial, CODE_CPUS, times(tasks, per_task),
                     "With --cpus-per-task, Slurm may never start an overcommitted job unless each "
                     "task has its CPUs. In %s this job can have %" PRId64
                     " node%s, and not %" PRId64 " CPUs on each.",
                     trial_where(trial), most, plural(most), cpus);
}

void narrow_socket_gpus(struct trial *trial)
{
    struct arena *const arena = trial->docket->arena;

    /* Beside another count of GPUs, one per node would also fix the job's nodes or tasks. */
    if ((trial->job.present & GPU_OPTIONS) != OPTION(OPT_GPUS_PER_SOCKET) ||
        !job_has(&trial->job, OPT_SOCKETS_PER_NODE) || trial_lacks(trial, GPU_OPTIONS))
        return;

    const struct demand *const demand = &trial_placement(trial)->demand;
    if (!demand->whole_nodes &&
        demand_layout(demand, NULL, demand->min_nodes).total.cpus == demand->min_nodes)
        return;

    const struct gres_list per_socket = job_gres(arena, &trial->job, PER_SOCKET);
    struct gres_list per_node = job_gres(arena, &trial->job, PER_NODE);
    struct job job = trial->job;
    for (size_t i = 0; i < per_socket.count && gres_is_gpu(&per_socket.items[i]); i++) {
        struct gres *const gpus = ARENA_PUSH(arena, per_node.items, per_node.count);
        *gpus = per_socket.items[i];
        gpus->count = times(gpus->count, demand->sockets_per_node);
    }
    job_set_gres(arena, &job, PER_NODE, &per_node);
    /* Its tasks might have needed the CPUs that come with the GPUs of further sockets. */
    if (demand->tasks >
        times(times(demand->min_nodes, demand->gpus_per_node), demand->cpus_per_gpu))
        job_unset(&job, OPTION(OPT_CPUS_PER_GPU));

    const int64_t gpus = job_gpus(arena, &job, PER_NODE);
    if (!adopt_if_it_passes(trial, &job, "so that each node gets just the GPUs of its sockets"))
        trial_report(trial, CODE_GRES, gpus,
                     "--gpus-per-socket and --sockets-per-node come to %" PRId64
                     " GPU%s a node, which this job cannot have in %s.",
                     gpus, plural(gpus), trial_where(trial));
}

/* Those that Slurm makes room for on each node, or 0 if it leaves that open. */
static int64_t tasks_on_a_node(const struct job *job)
{
    const bool one_node = job_number(job, OPT_MAX_NODES, 0) == 1;

    return job_number(job, OPT_TASKS_PER_NODE, one_node ? job_number(job, OPT_TASKS, 0) : 0);
}

bool loses_a_thread(const struct trial *trial, const struct job *job)
{
    const struct partition *const partition = trial->placement.partition;
    const int64_t per_task = job_number(job, OPT_CPUS_PER_TASK, 1);
    const int64_t cpus = times(tasks_on_a_node(job), per_task);

    if (per_task == 1 || cpus == 0 || !(job->present & GRES_OPTIONS) ||
        !job_has(job, OPT_MEMORY_PER_CPU) || job_has(job, OPT_OVERCOMMIT) ||
        job_number(job, OPT_TASKS_PER_CORE, 0) == 1)
        return false;
    for (size_t i = 0; i < partition->hardware.share_count; i++) {
        const struct node_type *const type = partition->hardware.shares[i].type;
        const int64_t threads =
            smaller(type->threads_per_core, job_number(job, OPT_THREADS_PER_CORE, UNLIMITED));
        const int64_t cores = smaller(
            type->cores, type->memory_mib / job_number(job, OPT_MEMORY_PER_CPU, 1) / threads);
        const int64_t counted = times(cores, threads) / per_task * per_task;
        if (type->cores < UNLIMITED && counted > cpus && counted % threads > 0 &&
            (cpus - 1) % threads >= counted % threads && placement_allows(&trial->placement, i))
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
    const int64_t cpus = times(tasks_on_a_node(job), job_number(job, OPT_CPUS_PER_TASK, 1));
    struct job restated = *job;

    job_set_number(&restated, OPT_MEMORY_PER_NODE,
                   times(larger(cpus, job_number(job, OPT_MIN_CPUS_PER_NODE, 0)),
                         job_number(job, OPT_MEMORY_PER_CPU, 0)));
    return restated;
}

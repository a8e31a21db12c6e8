/* Rewrites of three options under which Slurm gives a job other GPUs than it asked for.
 *
 * --gpus-per-socket counts each socket that the job touches, however many it asked for.
 * --cpus-per-gpu brings further GPUs, until there are CPUs for all tasks.
 * --mincpus can cost a job the GPUs of its tasks. */
#include <inttypes.h>

#include "site/check.h"
#include "site/narrowing/rewrites.h"
#include "site/reserve.h"
#include "site/size.h"

/* Whether the job's only count of GPUs is per socket, and could turn out otherwise than it looks.
 */
static bool has_open_socket_gpus(const struct candidate *candidate)
{
    const struct job *const job = &candidate->job;

    /* Beside another count of GPUs, one per node would also fix the job's nodes or tasks. */
    if ((job->present & GPU_OPTIONS) != OPTION(OPT_GPUS_PER_SOCKET) ||
        !job_has(job, OPT_SOCKETS_PER_NODE) || evaluation_lacks(candidate->evaluation, GPU_OPTIONS))
        return false;

    const struct demand *const demand = candidate_demand(candidate);
    const int64_t cpus = demand_layout(demand, NULL, demand->min_nodes).total.cpus;
    const bool touches_one_socket =
        !demand->whole_nodes && demand->cpus_per_gpu == 0 && cpus == demand->min_nodes;
    return !touches_one_socket;
}

static bool allows_a_node_short_of(const struct placement *placement, int64_t gpus)
{
    for (size_t i = 0; i < placement->hardware->share_count; i++)
        if (placement_can_use(placement, i) && placement_type(placement, i)->gpus < gpus)
            return true;
    return false;
}

bool needs_gpus_per_node_to_get_any(const struct candidate *candidate)
{
    if (!has_open_socket_gpus(candidate))
        return false;

    /* Slurm takes a node that has the GPUs for one socket only, and may then give the job none. */
    const struct placement *const placement = candidate_placement(candidate);
    return placement->quirks->loses_socket_gpus ||
           allows_a_node_short_of(placement, placement->demand.gpus_per_node);
}

bool needs_gpus_per_node_for_reserve(const struct candidate *candidate)
{
    if (!needs_gpus_per_node_to_get_any(candidate))
        return false;

    /* Without its GPUs, it would still get the CPUs that it asked for with each. */
    struct placement without_gpus = *candidate_placement(candidate);
    struct demand *const demand = &without_gpus.demand;
    demand->min_cpus_per_node =
        larger(demand->min_cpus_per_node, times(demand->cpus_per_gpu, demand->gpus_per_node));
    demand->gpus_per_node = 0;
    demand->least_gpus_per_node = 0;
    return reserve_is_at_risk(&without_gpus);
}

/* Whether the job fits, and would be over a size limit with all of its nodes' GPUs. */
static bool more_gpus_would_be_over(const struct candidate *candidate)
{
    struct demand demand = *candidate_demand(candidate);

    demand.gpus_per_node = UNLIMITED;
    return candidate_best_fit(candidate)->misfit == FITS &&
           size_survey(candidate, &demand, demand_widest(&demand)).any_over;
}

/* A job that loses its GPUs to a miscount still gets the memory of all that were counted. */
static bool may_get_memory_of_lost_gpus(const struct candidate *candidate)
{
    const struct placement *const placement = candidate_placement(candidate);

    return placement->quirks->loses_socket_gpus && placement->demand.memory_per_gpu_mib > 0 &&
           candidate->partition->max_memory_mib < UNLIMITED;
}

bool needs_gpus_per_node_for_size(const struct candidate *candidate)
{
    return has_open_socket_gpus(candidate) &&
           (more_gpus_would_be_over(candidate) || may_get_memory_of_lost_gpus(candidate));
}

bool state_gpus_per_node(const struct candidate *candidate, struct job *job)
{
    struct arena *const arena = candidate->evaluation->arena;
    const struct demand *const demand = candidate_demand(candidate);
    const struct gres_list per_socket = job_gres(arena, job, PER_SOCKET);
    struct gres_list per_node = job_gres(arena, job, PER_NODE);

    for (size_t i = 0; i < per_socket.count && gres_is_gpu(&per_socket.items[i]); i++) {
        struct gres *const gpus = ARENA_PUSH(arena, per_node.items, per_node.count);
        *gpus = per_socket.items[i];
        gpus->count = times(gpus->count, demand->sockets_per_node);
    }
    job_set_gres(arena, job, PER_NODE, &per_node);

    /* Its tasks might have needed the CPUs that come with the GPUs of further sockets. */
    const int64_t gpus = times(demand->min_nodes, demand->gpus_per_node);
    if (demand->tasks > times(gpus, demand->cpus_per_gpu))
        job_unset(job, OPTION(OPT_CPUS_PER_GPU));
    return true;
}

void refuse_gpus_per_socket(const struct candidate *candidate, struct findings *findings)
{
    const int64_t per_socket = job_gpus(candidate->evaluation->arena, &candidate->job, PER_SOCKET);
    const int64_t gpus = times(per_socket, candidate_demand(candidate)->sockets_per_node);

    check_report(candidate, findings, CODE_GRES, gpus,
                 "--gpus-per-socket and --sockets-per-node come to %" PRId64
                 " GPU%s a node, which this job cannot have in %s.",
                 gpus, plural(gpus), candidate_where(candidate));
}

bool tasks_outgrow_cpus_per_gpu(const struct candidate *candidate, int64_t nodes)
{
    /* Each of these ties the tasks to the GPUs or the nodes, so that Slurm adds none. */
    const option_set ties = OPTIONS_BETWEEN(OPT_GPUS_PER_SOCKET, OPT_GPUS_PER_TASK) |
                            OPTION(OPT_TASKS_PER_GPU) | OPTION(OPT_OVERCOMMIT);
    const bool fixes_each_node =
        job_has(&candidate->job, OPT_TASKS_PER_NODE) && !job_has(&candidate->job, OPT_GPUS);

    if (!job_has(&candidate->job, OPT_CPUS_PER_GPU) || (candidate->job.present & ties) ||
        fixes_each_node)
        return false;

    const struct demand *const demand = candidate_demand(candidate);
    int64_t gpus = demand->gpus_per_job;
    if (gpus == 0)
        gpus = times(nodes, demand->gpus_per_node);
    return gpus > 0 && demand->tasks > times(gpus, demand->cpus_per_gpu);
}

bool needs_no_cpus_per_gpu_for_reserve(const struct candidate *candidate)
{
    return tasks_outgrow_cpus_per_gpu(candidate, UNLIMITED) &&
           reserve_is_at_risk(candidate_placement(candidate));
}

bool needs_no_cpus_per_gpu_for_size(const struct candidate *candidate)
{
    return tasks_outgrow_cpus_per_gpu(candidate, UNLIMITED) && more_gpus_would_be_over(candidate);
}

/* Each task still has its CPU. */
bool drop_cpus_per_gpu(__attribute__((unused)) const struct candidate *candidate, struct job *job)
{
    job_unset(job, OPTION(OPT_CPUS_PER_GPU));
    return true;
}

/* Whether Slurm takes --mincpus for more tasks than one of the job's nodes may have GPUs for. */
bool needs_no_min_cpus_to_get_gpus(const struct candidate *candidate)
{
    const option_set options = OPTION(OPT_GPUS_PER_TASK) | OPTION(OPT_MIN_CPUS_PER_NODE);
    const option_set cures = OPTION(OPT_TASKS_PER_NODE) | OPTION(OPT_OVERCOMMIT);
    /* An update that asks for the count is refused, so that its owner hears why. */
    const bool is_asked_for = candidate->evaluation->changing & OPTION(OPT_MIN_CPUS_PER_NODE);

    if ((candidate->job.present & (options | cures)) != options || is_asked_for)
        return false;

    const struct placement *const placement = candidate_placement(candidate);
    const struct demand *const demand = &placement->demand;
    const bool has_least_tasks =
        demand->cpus_per_task == 1 && demand->gpus_per_task == 1 && demand->cpus_per_gpu <= 1;

    return placement->quirks->loses_task_gpus && !has_least_tasks && !demand->whole_nodes &&
           allows_a_node_short_of(placement, demand_gpus_of_min_cpus(demand));
}

/* Slurm would have given it only the CPUs of its tasks in any case. */
bool drop_min_cpus(__attribute__((unused)) const struct candidate *candidate, struct job *job)
{
    job_unset(job, OPTION(OPT_MIN_CPUS_PER_NODE));
    return true;
}

/* gpu-reserve: cores that are kept for a node's GPUs. */
#include <inttypes.h>

#include "job/derive.h"
#include "site/checks/narrowing.h"

enum {
    MAX_NODE_COUNTS_TRIED = 64
};

static const char spread_reason[] = "spread evenly, to leave the GPUs their cores";

static void report(struct trial *trial, const struct fit *fit, int64_t nodes, const char *ending)
{
    const struct placement *const placement = &trial->placement;
    const struct demand *const demand = &placement->demand;
    const struct node_type *type = fit->largest;

    /* Speak of the largest node that has a reserve. */
    for (size_t i = 0; i < placement->partition->hardware.share_count; i++) {
        const struct node_type *const other = placement->partition->hardware.shares[i].type;
        if (other->gpus > 0 && (type->gpus == 0 || other->cores > type->cores) &&
            placement_allows(placement, i))
            type = other;
    }

    const struct share share = demand_layout(demand, type, nodes).busiest;
    const int64_t reserve = node_reserve(placement, type, share.gpus);
    const int64_t asked = demand->whole_nodes ? type->cores : share.cores;
    struct arena *const arena = trial->docket->arena;
    trial_report(trial, CODE_CPUS, asked,
                 "A %s can use %" PRId64 " of a %s node's %" PRId64 " cores; %" PRId64
                 " %s kept for its %sGPUs. You asked for %s.%s",
                 share.gpus == 0 ? "CPU-only job"
                                 : text_format(arena, "job with %" PRId64 " GPU%s a node",
                                               share.gpus, plural(share.gpus)),
                 larger(type->cores - reserve, 0), trial_where(trial), type->cores, reserve,
                 reserve == 1 ? "is" : "are", share.gpus == 0 ? "" : "other ",
                 demand->whole_nodes ? "whole nodes" : number_format(arena, (double)asked), ending);
}

static bool applies(struct trial *trial)
{
    return trial->placement.partition->cores_reserved_per_gpu > 0 &&
           !trial_lacks(trial, GPU_OPTIONS);
}

static void test(struct trial *trial)
{
    if (!applies(trial) || trial_fits(trial, FIT_ALL))
        return;

    unsigned base = trial_base_flags(trial);
    if (trial_enforces(trial, CHECK_MEMORY) && trial_fits(trial, base | FIT_MEMORY))
        base |= FIT_MEMORY;
    if (!trial_fits(trial, base) || trial_fits(trial, base | FIT_RESERVE))
        return;

    const struct fit *const fit = trial_fit(trial, base);
    report(trial, fit, smaller(demand_widest(&trial->placement.demand), fit->available), "");
}

/* Whether Slurm, which fills the first node first, could eat into this node's reserve. */
static bool at_risk(const struct placement *placement, size_t index)
{
    const struct demand *const demand = &placement->demand;
    const struct node_type *const type = placement->partition->hardware.shares[index].type;

    if (node_reserve(placement, type, demand_has_gpus(demand)) == 0 ||
        !placement_allows(placement, index))
        return false;

    const struct capacity possible = node_capacity(placement, type, 0);
    const struct capacity allowed = node_capacity(placement, type, FIT_RESERVE | FIT_FEWEST_GPUS);
    /* 22.05 gives each node CPUs for all of --ntasks-per-node, however few tasks land there. */
    const int64_t most = demand->tasks_per_node > 0 ? demand->tasks_per_node
                                                    : demand->tasks - (demand->min_nodes - 1);
    /* It also adds up the nodes' CPUs, and gives those that are too few for a task to one anyway.
     */
    const int64_t nodes = larger(demand->min_nodes, placement->constraint.least_nodes);
    const bool takes_the_rest =
        demand->tasks - (nodes - 1) > possible.tasks && demand->max_nodes > 1 &&
        demand->tasks_per_node == 0 && demand->cpus_per_task > 1 &&
        demand->memory_per_cpu_mib == 0 && !demand->overcommit &&
        node_reserve(placement, type, larger(demand->gpus_per_node, demand_has_gpus(demand))) > 0;
    return possible.misfit == FITS && (demand->max_nodes > 1 || possible.tasks >= demand->tasks) &&
           (allowed.misfit != FITS || takes_the_rest ||
            smaller(most, possible.tasks) > allowed.tasks || possible.gpus > allowed.gpus);
}

static bool any_at_risk(struct trial *trial)
{
    const struct placement *const placement = trial_placement(trial);

    for (size_t i = 0; i < placement->partition->hardware.share_count; i++)
        if (at_risk(placement, i))
            return true;
    return false;
}

static bool is_too_large(struct trial *probe)
{
    if (!trial_enforces(probe, CHECK_MAX_SIZE))
        return false;
    probe->running = CHECK_MAX_SIZE;
    checks[CHECK_MAX_SIZE]->test(probe);
    return probe->failed != 0;
}

/* Takes the job over if it is safe and still fits. Slurm wants room for all of
 * --ntasks-per-node on every node, and 22.05 fills it, so the job is tested with its tasks rounded
 * up to that. */
static bool adopt_as_is(struct trial *trial, const struct job *job, const char *reason)
{
    struct trial probe;
    const unsigned flags = trial_enforces(trial, CHECK_MEMORY) ? FIT_ALL : FIT_ALL & ~FIT_MEMORY;

    trial_start_probe(&probe, trial, job);
    if (any_at_risk(&probe) || job_contradiction(trial->docket->arena, job) ||
        (job_starves_min_cpus(job) && !job_starves_min_cpus(&trial->job)) ||
        would_strand_tasks(trial, job))
        return false;
    if (job_has(job, OPT_TASKS_PER_NODE) && job_fixed_nodes(job) > 0) {
        job_unset(&probe.job, OPTION(OPT_TASKS) | OPTION(OPT_CPUS));
        trial_changed(&probe);
    }
    if (!trial_fits(&probe, flags) || (job_has(job, OPT_TASKS_PER_NODE) && is_too_large(&probe)))
        return false;
    trial_rewrite(trial, job, reason);
    return true;
}

static bool adopt(struct trial *trial, const struct job *job, const char *reason)
{
    if (!loses_a_thread(trial, job))
        return adopt_as_is(trial, job, reason);

    const struct job roomier = with_spare_task(job);
    const struct job restated = with_memory_per_node(job);
    return (!job_has(job, OPT_GPUS_PER_TASK) && !loses_a_thread(trial, &roomier) &&
            adopt_as_is(trial, &roomier, reason)) ||
           adopt_as_is(trial, &restated, reason);
}

static struct job spread_evenly(const struct trial *trial, int64_t nodes)
{
    const struct demand *const demand = &trial->placement.demand;
    struct job job = trial->job;

    job_set_number(&job, OPT_MIN_NODES, nodes);
    job_set_number(&job, OPT_MAX_NODES, nodes);
    if (demand->tasks > 0 && (nodes > 1 || demand->tasks_per_node > 0))
        job_set_number(&job, OPT_TASKS_PER_NODE, divide_up(demand->tasks, nodes));
    /* Otherwise a busy node might get fewer of the GPUs than the others. */
    if (nodes > 1 && job_has(&job, OPT_GPUS) && demand->gpus_per_job % nodes == 0)
        job_set_gpus(trial->docket->arena, &job, PER_NODE, demand->gpus_per_job / nodes);
    return job;
}

/* Keeps the job off the node types at risk: by a feature that they lack, or else by asking for one
 * CPU more than they have, which is at most their reserve more than the job asked for. */
static bool avoid_small_nodes(struct trial *trial, const struct job *job)
{
    static const char reason[] = "to keep off nodes where it would take the GPUs' cores";
    struct arena *const arena = trial->docket->arena;
    const struct partition *const partition = trial->placement.partition;
    struct trial probe;
    struct job changed = *job;
    struct type_set risky = {{0}};
    int64_t cpus = 0;

    trial_start_probe(&probe, trial, job);
    for (size_t i = 0; i < partition->hardware.share_count; i++)
        if (at_risk(trial_placement(&probe), i)) {
            const struct node_type *const type = partition->hardware.shares[i].type;
            type_set_add(&risky, i);
            cpus = larger(cpus, times(type->cores, type->threads_per_core) + 1);
        }

    if (cpus == 0)
        return false;
    if (job_avoid_types(arena, &changed, partition, &risky) && adopt(trial, &changed, reason))
        return true;

    changed = *job;
    job_set_number(&changed, OPT_MIN_CPUS_PER_NODE, cpus);
    return cpus <= option_table[OPT_MIN_CPUS_PER_NODE].max && adopt(trial, &changed, reason);
}

static bool at_risk_without_gpus(const struct trial *trial)
{
    struct trial probe;

    trial_start_probe(&probe, trial, &trial->job);
    trial_placement(&probe);

    /* It would still get the CPUs that it asked for with each GPU. */
    struct demand *const demand = &probe.placement.demand;
    demand->min_cpus_per_node =
        larger(demand->min_cpus_per_node, times(demand->cpus_per_gpu, demand->gpus_per_node));
    demand->gpus_per_node = demand->least_gpus_per_node = 0;
    return any_at_risk(&probe);
}

/* With --ntasks-per-gpu, later releases want the GPUs to divide among a fixed count of nodes. */
static bool spread_gpus_evenly(struct trial *trial, int64_t fewest, int64_t most)
{
    const struct demand *const demand = &trial->placement.demand;

    most = smaller(most, fewest + MAX_NODE_COUNTS_TRIED);
    for (int64_t nodes = fewest; demand->tasks_per_gpu > 0 && nodes <= most; nodes++)
        if (demand->gpus_per_job % nodes == 0) {
            const struct job even = spread_evenly(trial, nodes);
            return adopt(trial, &even, spread_reason);
        }
    return false;
}

static void narrow(struct trial *trial)
{
    if (!applies(trial))
        return;
    if (job_has(&trial->job, OPT_GPUS_PER_SOCKET) && at_risk_without_gpus(trial))
        narrow_socket_gpus(trial);
    if (!any_at_risk(trial))
        return;
    narrow_cpus_per_gpu(trial, UNLIMITED);

    const struct demand *const demand = &trial_placement(trial)->demand;
    const struct fit fit = *trial_best_fit(trial);
    if (fit.misfit != FITS)
        return;

    int64_t most =
        smaller(demand->max_nodes, larger(larger(demand->tasks, demand->gpus_per_job), fit.nodes));
    if (demand->tasks > 0)
        most = smaller(most, larger(demand->tasks, fit.nodes));
    if (trial_enforces(trial, CHECK_MAX_NODES))
        most = smaller(most, trial->placement.partition->max_nodes);
    if (spread_gpus_evenly(trial, fit.nodes, most))
        return;
    /* Each step lowers the tasks a node: more nodes with as many on each would only waste CPUs. */
    for (int64_t nodes = fit.nodes, tries = 0; nodes <= most && tries < MAX_NODE_COUNTS_TRIED;
         tries++) {
        const struct job even = spread_evenly(trial, nodes);
        const int64_t units = larger(demand->tasks, demand->gpus_per_job);
        const int64_t per_node = divide_up(units, nodes);
        if (adopt(trial, &even, spread_reason))
            return;
        nodes = per_node > 1 ? larger(divide_up(units, per_node - 1), nodes + 1) : UNLIMITED + 1;
    }

    struct job even = spread_evenly(trial, fit.nodes);
    if (would_strand_tasks(trial, &even))
        even = trial->job;
    if (!avoid_small_nodes(trial, &even))
        report(trial, &fit, fit.nodes, " Slurm cannot be held to a layout that leaves them free.");
}

const struct check gpu_reserve_check = {
    .name = "gpu-reserve",
    .reads = LAYOUT_OPTIONS,
    .test = test,
    .narrow = narrow,
    .knobs = {KNOB_SHARE_WITH_USER, KNOB_TASKS_PER_NODE, KNOB_TASKS, KNOB_CPUS_PER_TASK,
              KNOB_CPUS_PER_GPU, KNOB_MIN_CPUS},
};

#include "site/reserve.h"

#include <inttypes.h>

#include "site/check.h"
#include "site/surplus.h"

/* The most tasks for which one node could be given CPUs, if it had the room. */
static int64_t busiest_tasks(const struct placement *placement)
{
    const struct demand *const demand = &placement->demand;
    /* Slurm fills the first node first, so it gets all but one task for each other node. */
    const int64_t all_but_the_rest = demand->tasks - (demand->min_nodes - 1);

    if (demand->tasks_per_node == 0)
        return all_but_the_rest;
    if (demand->tasks == 0 || fills_tasks_per_node(placement))
        return demand->tasks_per_node;
    return smaller(demand->tasks_per_node, all_but_the_rest);
}

/* Whether a full node could also lose the CPUs that are too few for one more task. */
static bool loses_leftover_cpus(const struct placement *placement, const struct node_type *type,
                                const struct capacity *whole_node)
{
    const struct demand *const demand = &placement->demand;
    const int64_t nodes = larger(demand->min_nodes, placement->constraint.least_nodes);
    const int64_t gpus = larger(demand->gpus_per_node, demand_has_gpus(demand));

    const bool overflows_a_node =
        demand->max_nodes > 1 && demand->tasks - (nodes - 1) > whole_node->tasks;
    const bool can_leave_cpus = demand->cpus_per_task > 1 && !demand->overcommit;
    /* Either option makes Slurm count a node's CPUs in whole tasks. */
    const bool counts_whole_tasks = demand->tasks_per_node > 0 || demand->memory_per_cpu_mib > 0;

    return placement->quirks->pools_leftover_cpus && overflows_a_node && can_leave_cpus &&
           !counts_whole_tasks && node_reserve(placement, type, gpus) > 0;
}

bool reserve_is_at_risk_on(const struct placement *placement, size_t index)
{
    const struct demand *const demand = &placement->demand;
    const struct node_type *const type = placement_type(placement, index);

    if (node_reserve(placement, type, demand_has_gpus(demand)) == 0)
        return false;

    const struct capacity whole_node = placement_capacity(placement, index, 0);
    const bool could_be_chosen =
        whole_node.misfit == FITS && (demand->max_nodes > 1 || whole_node.tasks >= demand->tasks);
    if (!could_be_chosen)
        return false;

    const struct capacity outside_reserve =
        placement_capacity(placement, index, FIT_RESERVE | FIT_FEWEST_GPUS);
    const bool least_part_needs_it = outside_reserve.misfit != FITS;
    const bool tasks_need_it =
        smaller(busiest_tasks(placement), whole_node.tasks) > outside_reserve.tasks;
    const bool cpus_per_gpu_need_it = whole_node.gpus > outside_reserve.gpus;
    const int64_t most_kept = node_reserve(placement, type, fewest_gpus_on_a_node(placement));
    const bool surplus_takes_it =
        most_kept > 0 && unneeded_cores_on_a_node(placement, type) > type->cores - most_kept;

    return least_part_needs_it || tasks_need_it || cpus_per_gpu_need_it || surplus_takes_it ||
           loses_leftover_cpus(placement, type, &whole_node);
}

bool reserve_is_at_risk(const struct placement *placement)
{
    for (size_t i = 0; i < placement->hardware->share_count; i++)
        if (reserve_is_at_risk_on(placement, i))
            return true;
    return false;
}

int64_t node_cpus_outside_reserve(const struct node_type *type, int64_t reserve)
{
    return times(larger(type->cores - reserve, 0), type->threads_per_core);
}

bool slurm_holds_the_reserve_on(const struct node_type *type, int64_t reserve,
                                const struct partition *row, const struct slurm_partition *slurm)
{
    return reserve == 0 || slurm->max_cpus_per_node <= node_cpus_outside_reserve(type, reserve) ||
           type->restricted_cores_per_gpu >= row->cores_reserved_per_gpu;
}

bool slurm_holds_the_reserve(const struct candidate *candidate)
{
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
    const struct placement *const placement = candidate_placement(candidate);

    if (candidate->evaluation->context->unknown & FACT_CLUSTER)
        return true;
    /* RestrictedCoresPerGPU lets such a job through. */
    if (!slurm || placement->demand.whole_nodes)
        return false;

    /* Only Slurm's own nodes tell their restricted cores. */
    const struct hardware *const hardware =
        slurm->hardware.share_count > 0 ? &slurm->hardware : placement->hardware;
    for (size_t i = 0; i < hardware->share_count; i++) {
        const struct node_type *const type = hardware->shares[i].type;
        const int64_t reserve = node_reserve(placement, type, demand_has_gpus(&placement->demand));

        if (!slurm_holds_the_reserve_on(type, reserve, placement->partition, slurm))
            return false;
    }
    return true;
}

/* The largest node that the job may use and that has GPUs, or else the fit's largest. */
static const struct node_type *node_to_speak_of(const struct placement *placement,
                                                const struct fit *fit)
{
    const struct node_type *best = fit->largest;

    for (size_t i = 0; i < placement->hardware->share_count; i++) {
        const struct node_type *const type = placement_type(placement, i);
        const bool is_better = best->gpus == 0 || type->cores > best->cores;
        if (type->gpus > 0 && is_better && placement_allows(placement, i))
            best = type;
    }
    return best;
}

struct finding *reserve_report(const struct candidate *candidate, struct findings *findings,
                               const struct fit *fit, int64_t nodes)
{
    struct arena *const arena = candidate->evaluation->arena;
    const struct placement *const placement = candidate_placement(candidate);
    const struct node_type *const type = node_to_speak_of(placement, fit);
    const struct share share = demand_layout(&placement->demand, type, nodes).busiest;
    const int64_t reserve = node_reserve(placement, type, share.gpus);
    const char *const where = candidate_where(candidate);
    const char *job = text_format(arena, "CPU-only job in %s", where);
    int64_t asked_cores = share.cores;
    const char *asked = number_format(arena, (double)share.cores);

    if (share.gpus > 0) {
        job = text_format(arena, "job in %s with %" PRId64 " GPU%s a node", where, share.gpus,
                          plural(share.gpus));
    }
    if (placement->demand.whole_nodes) {
        asked_cores = type->cores;
        asked = "whole nodes";
    }
    return check_report(candidate, findings, CODE_CPUS, asked_cores,
                        "A %s can use %" PRId64 " of a node's %" PRId64 " core%s; %" PRId64
                        " %s kept for its %sGPU%s. You asked for %s.",
                        job, larger(type->cores - reserve, 0), type->cores, plural(type->cores),
                        reserve, reserve == 1 ? "is" : "are", share.gpus > 0 ? "other " : "",
                        plural(type->gpus - share.gpus), asked);
}

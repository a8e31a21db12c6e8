#include "site/fit.h"

#include <string.h>

int64_t node_gres(const struct site *site, const struct node_type *type,
                  const struct gres_need *need)
{
    int64_t total = 0;

    if (!list_has(&site->gres_names, need->name))
        return UNLIMITED;
    for (size_t i = 0; i < type->gres.count; i++) {
        const struct gres *const gres = &type->gres.items[i];
        if (strcmp(gres->name, need->name) == 0 &&
            (!need->type || !gres->type || strcmp(gres->type, need->type) == 0))
            total = plus(total, gres->count);
    }
    return total;
}

int64_t node_reserve(const struct placement *placement, const struct node_type *type, int64_t gpus)
{
    const struct partition *const partition = placement->partition;

    if (gpus > 0 &&
        (partition->reserve_for != RESERVE_FOR_IDLE_GPUS || placement->demand.whole_nodes))
        return 0;
    return times(partition->cores_reserved_per_gpu, larger(type->gpus - gpus, 0));
}

/* With a total of tasks, --ntasks-per-node is only a maximum. */
static int64_t least_tasks(const struct demand *demand)
{
    return demand->tasks > 0 ? 1 : larger(demand->tasks_per_node, 1);
}

int64_t entry_tasks(const struct demand *demand)
{
    return demand->overcommit ? least_tasks(demand) : larger(demand->tasks_per_node, 1);
}

static bool sockets_suit(const struct demand *demand, const struct node_type *type, int64_t tasks)
{
    if (type->sockets == UNLIMITED || type->cores == UNLIMITED)
        return true;

    const int64_t cores = divide_up(type->cores, type->sockets);
    return demand->sockets_per_node <= type->sockets && demand->cores_per_socket <= cores &&
           demand->tasks_per_socket <= times(cores, type->threads_per_core) &&
           (demand->tasks_per_socket == 0 || demand->overcommit ||
            tasks <= times(type->sockets, demand->tasks_per_socket));
}

/* How many of the job's --gpus one node may be counted on to get. */
static int64_t gpus_expected(const struct placement *placement, const struct node_type *type,
                             unsigned flags)
{
    const struct demand *const demand = &placement->demand;
    int64_t on_each_other_node = 1;

    if (!(flags & FIT_FEWEST_GPUS))
        return smaller(demand->gpus_per_job - (demand->min_nodes - 1), type->gpus);
    for (size_t i = 0; i < placement->partition->hardware.share_count; i++)
        on_each_other_node =
            larger(on_each_other_node, placement->partition->hardware.shares[i].type->gpus);
    return demand->gpus_per_job - times(demand_widest(demand) - 1, on_each_other_node);
}

/* The most tasks that a node has the GRES for; 0 if it lacks what the job wants of every node. */
static int64_t tasks_within_gres(const struct placement *placement, const struct node_type *type)
{
    int64_t tasks = UNLIMITED;

    for (size_t i = 0; i < placement->demand.gres_count; i++) {
        const struct gres_need *const need = &placement->demand.gres[i];
        const int64_t has = node_gres(placement->site, type, need);
        if (larger(need->least_per_node, need->per_job > 0) > has)
            return 0;
        if (need->per_task > 0 && has < UNLIMITED)
            tasks = smaller(tasks, has / need->per_task);
    }
    return tasks;
}

/* All that tasks_within_gres() leaves to be tested. */
static enum misfit test_share(const struct placement *placement, const struct node_type *type,
                              unsigned flags, int64_t tasks, int64_t gpus)
{
    const struct demand *const demand = &placement->demand;
    const struct share share = demand_share(demand, type, tasks, gpus);

    if (share.gpus > type->gpus && list_has(&placement->site->gres_names, "gpu"))
        return MISFIT_GRES;
    if (demand->tmp_mib > type->tmp_mib)
        return MISFIT_TMP;
    if (share.cores > type->cores ||
        ((flags & FIT_MEMORY) && share.allocated_memory_mib > type->memory_mib))
        return MISFIT_SIZE;
    if (!sockets_suit(demand, type, tasks))
        return MISFIT_SOCKETS;
    if (!(flags & FIT_RESERVE) || type->cores == UNLIMITED)
        return FITS;

    /* On more nodes than it has --gpus, 22.05 leaves some of a job's nodes with none. */
    const bool may_get_none = (flags & FIT_FEWEST_GPUS) && demand->gpus_per_node == 0 &&
                              demand->gpus_per_task == 0 && demand->tasks_per_gpu == 0 &&
                              demand_widest(demand) > demand->gpus_per_job;
    const int64_t used = share.gpus > 0 && !may_get_none
                             ? larger(share.gpus, gpus_expected(placement, type, flags))
                             : 0;
    const int64_t reserve = node_reserve(placement, type, used);
    const int64_t taken = demand->whole_nodes ? type->cores : share.cores;
    return taken > type->cores - reserve ? MISFIT_SIZE : FITS;
}

/* The most tasks, or else GPUs, up to `high` that one node can take, where `low` is known to fit.
 */
static int64_t most_that_fit(const struct placement *placement, const struct node_type *type,
                             unsigned flags, bool of_tasks, int64_t low, int64_t high)
{
    const int64_t tasks = least_tasks(&placement->demand);

    /* Most jobs fit whole, so the first guess is the top. */
    for (int64_t guess = high; low < high; guess = low + (high - low + 1) / 2)
        if (test_share(placement, type, flags, of_tasks ? guess : tasks, of_tasks ? 0 : guess) ==
            FITS)
            low = guess;
        else
            high = guess - 1;
    return low;
}

struct capacity node_capacity(const struct placement *placement, const struct node_type *type,
                              unsigned flags)
{
    const struct demand *const demand = &placement->demand;
    const int64_t least = least_tasks(demand);
    const int64_t entry = entry_tasks(demand);
    const int64_t with_gres = tasks_within_gres(placement, type);
    struct capacity capacity = {
        least > with_gres ? MISFIT_GRES : test_share(placement, type, flags, least, 0), 0, 0};

    if (capacity.misfit == FITS && entry > least)
        capacity.misfit =
            entry > with_gres ? MISFIT_GRES : test_share(placement, type, 0, entry, 0);
    if (capacity.misfit != FITS)
        return capacity;

    int64_t most =
        smaller(demand->tasks_per_node > 0 ? demand->tasks_per_node : demand->tasks, with_gres);
    if (!demand->overcommit)
        most = smaller(most, times(type->cores, type->threads_per_core));
    capacity.tasks = most_that_fit(placement, type, flags, true, least, most);
    if (demand->gpus_per_job > 0)
        capacity.gpus =
            most_that_fit(placement, type, flags, false, 1,
                          demand->gpus_per_node > 0 ? demand->gpus_per_node : demand->gpus_per_job);
    return capacity;
}

bool placement_allows(const struct placement *placement, size_t index)
{
    for (size_t i = 0; i < placement->constraint.choice_count; i++)
        if (type_set_has(&placement->constraint.choices[i], index))
            return true;
    return false;
}

bool placement_can_use(const struct placement *placement, size_t index)
{
    const struct node_type *const type = placement->partition->hardware.shares[index].type;

    return placement_allows(placement, index) &&
           entry_tasks(&placement->demand) <= tasks_within_gres(placement, type) &&
           test_share(placement, type, FIT_MEMORY, least_tasks(&placement->demand), 0) == FITS &&
           test_share(placement, type, 0, entry_tasks(&placement->demand), 0) == FITS;
}

/* The nodes on offer: for each of the partition's types, how many and what one can take. */
struct supply {
    size_t type_count;
    int64_t *nodes;
    int64_t *each;
};

/* The fewest nodes that hold `wanted`, taking the roomiest first. */
static int64_t nodes_for(const struct supply *supply, int64_t wanted)
{
    int64_t nodes = 0;

    for (int64_t above = UNLIMITED + 1; wanted > 0;) {
        int64_t each = 0;
        int64_t count = 0;
        for (size_t i = 0; i < supply->type_count; i++) {
            if (supply->nodes[i] == 0 || supply->each[i] >= above || supply->each[i] < each)
                continue;
            count = plus(supply->each[i] == each ? count : 0, supply->nodes[i]);
            each = supply->each[i];
        }
        if (each == 0)
            return UNLIMITED;

        const int64_t taken = smaller(count, divide_up(wanted, each));
        nodes = plus(nodes, taken);
        wanted -= times(taken, each);
        above = each;
    }
    return nodes;
}

static int64_t fewest_nodes(const struct placement *placement, const struct capacity *capacities,
                            struct supply *supply)
{
    const struct demand *const demand = &placement->demand;
    int64_t nodes = larger(demand->min_nodes, placement->constraint.least_nodes);

    for (size_t i = 0; i < supply->type_count; i++)
        supply->each[i] = capacities[i].tasks;
    nodes = larger(nodes, nodes_for(supply, demand->tasks));
    for (size_t n = 0; n < demand->gres_count; n++) {
        const struct gres_need *const need = &demand->gres[n];
        for (size_t i = 0; need->per_job > 0 && i < supply->type_count; i++)
            supply->each[i] = smaller(
                node_gres(placement->site, placement->partition->hardware.shares[i].type, need),
                need->gpu ? capacities[i].gpus : UNLIMITED);
        nodes = larger(nodes, nodes_for(supply, need->per_job));
    }
    return nodes;
}

/* Lowers the fit's misfit to what the first quota that cannot be met runs into. */
static void test_quotas(const struct constraint *constraint, const struct capacity *capacities,
                        const struct supply *supply, struct fit *fit)
{
    for (size_t q = 0; q < constraint->quota_count && fit->misfit >= MISFIT_TOTAL; q++) {
        enum misfit nearest = MISFIT_FEATURES;
        int64_t nodes = 0;
        for (size_t i = 0; i < supply->type_count; i++)
            if (type_set_has(&constraint->quotas[q].types, i)) {
                nodes = plus(nodes, supply->nodes[i]);
                nearest = capacities[i].misfit > nearest ? capacities[i].misfit : nearest;
            }
        if (nodes < constraint->quotas[q].nodes) {
            fit->misfit = nodes > 0 ? MISFIT_TOTAL : nearest == FITS ? MISFIT_FEATURES : nearest;
            fit->nodes = constraint->quotas[q].nodes;
            fit->available = nodes;
            return;
        }
    }
}

static struct fit fit_within(const struct placement *placement, const struct type_set *choice,
                             const struct capacity *capacities, unsigned flags)
{
    const struct partition *const partition = placement->partition;
    const struct demand *const demand = &placement->demand;
    struct fit fit = {.misfit = MISFIT_FEATURES, .nodes = UNLIMITED};
    int64_t nodes[partition->hardware.share_count];
    int64_t each[partition->hardware.share_count];
    struct supply supply = {partition->hardware.share_count, nodes, each};

    for (size_t i = 0; i < partition->hardware.share_count; i++) {
        const struct node_type *const type = partition->hardware.shares[i].type;
        const enum misfit misfit = type_set_has(choice, i) ? capacities[i].misfit : MISFIT_FEATURES;
        supply.nodes[i] = misfit != FITS       ? 0
                          : flags & FIT_COUNTS ? partition->hardware.shares[i].count
                                               : UNLIMITED;
        fit.available = plus(fit.available, supply.nodes[i]);
        if (misfit > fit.misfit)
            fit.smallest = fit.largest = NULL;
        if (misfit < fit.misfit)
            continue;
        fit.misfit = misfit;
        fit.smallest = fit.smallest && fit.smallest->cores <= type->cores ? fit.smallest : type;
        fit.largest = fit.largest && fit.largest->cores >= type->cores ? fit.largest : type;
    }
    if (fit.misfit != FITS)
        return fit;
    fit.nodes = fewest_nodes(placement, capacities, &supply);
    if (fit.nodes == UNLIMITED || fit.nodes > smaller(fit.available, demand->max_nodes))
        fit.misfit = MISFIT_TOTAL;
    test_quotas(&placement->constraint, capacities, &supply, &fit);
    return fit;
}

/* With no hardware to go by, only the job's own options call for more nodes. */
static struct fit fit_anything(const struct placement *placement)
{
    return (struct fit){
        .misfit = FITS,
        .nodes = demand_narrowest(&placement->demand),
        .available = UNLIMITED,
    };
}

struct fit fit_find(const struct placement *placement, unsigned flags)
{
    const struct partition *const partition = placement->partition;

    if (partition->hardware.share_count == 0)
        return fit_anything(placement);

    /* Sized to fit, as a deep stack costs slurmctld page faults. */
    struct capacity capacities[partition->hardware.share_count];
    for (size_t i = 0; i < partition->hardware.share_count; i++)
        capacities[i] = placement_allows(placement, i)
                            ? node_capacity(placement, partition->hardware.shares[i].type, flags)
                            : (struct capacity){.misfit = MISFIT_FEATURES};

    struct fit best = fit_within(placement, placement->constraint.choices, capacities, flags);
    for (size_t i = 1; i < placement->constraint.choice_count; i++) {
        const struct fit fit =
            fit_within(placement, &placement->constraint.choices[i], capacities, flags);
        if (fit.misfit > best.misfit || (fit.misfit == best.misfit && fit.nodes < best.nodes))
            best = fit;
    }
    return best;
}

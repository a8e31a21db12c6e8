#include "site/capacity.h"

#include <string.h>

int64_t node_gres(const struct placement *placement, const struct node_type *type,
                  const struct gres_need *need)
{
    int64_t total = 0;

    if (!list_has(placement->gres_names, need->name))
        return UNLIMITED;
    for (size_t i = 0; i < type->gres.count; i++) {
        const struct gres *const gres = &type->gres.items[i];
        const bool type_will_do = !need->type || !gres->type || strcmp(gres->type, need->type) == 0;
        if (strcmp(gres->name, need->name) == 0 && type_will_do)
            total = plus(total, gres->count);
    }
    return total;
}

int64_t node_reserve(const struct placement *placement, const struct node_type *type, int64_t gpus)
{
    const struct partition *const partition = placement->partition;
    /* A job that takes whole nodes leaves no GPU idle for another. */
    const bool binds_gpu_jobs =
        partition->reserve_for == RESERVE_FOR_IDLE_GPUS && !placement->demand.whole_nodes;

    if (placement->demand.shares_a_gpu)
        gpus = larger(gpus, 1);
    if (gpus > 0 && !binds_gpu_jobs)
        return 0;
    return times(partition->cores_reserved_per_gpu, larger(type->gpus - gpus, 0));
}

static bool sockets_suit(const struct demand *demand, const struct node_type *type, int64_t tasks)
{
    if (type->sockets == UNLIMITED || type->cores == UNLIMITED)
        return true;

    const int64_t cores = divide_up(type->cores, type->sockets);
    const bool has_the_shape = demand->sockets_per_node <= type->sockets &&
                               demand->cores_per_socket <= cores &&
                               demand->tasks_per_socket <= times(cores, type->threads_per_core);
    const bool bounds_tasks = demand->tasks_per_socket > 0 && !demand->overcommit;
    const bool has_too_many =
        bounds_tasks && tasks > times(type->sockets, demand->tasks_per_socket);

    return has_the_shape && !has_too_many;
}

/* The fewest of --gpus that Slurm might leave for one node, once it has filled the others. */
static int64_t gpus_left_over(const struct placement *placement)
{
    const struct demand *const demand = &placement->demand;
    int64_t on_each_other_node = 1;

    for (size_t i = 0; i < placement->hardware->share_count; i++)
        on_each_other_node = larger(on_each_other_node, placement_type(placement, i)->gpus);
    return demand->gpus_per_job - times(demand_widest(demand) - 1, on_each_other_node);
}

/* A job on more nodes than it has --gpus gets no GPU on some of them. */
static bool may_get_no_gpu(const struct placement *placement)
{
    const struct demand *const demand = &placement->demand;
    const bool only_has_a_total =
        demand->gpus_per_node == 0 && demand->gpus_per_task == 0 && demand->tasks_per_gpu == 0;

    return only_has_a_total && demand_widest(demand) > demand->gpus_per_job;
}

/* The fewest GPUs that Slurm might give the job on a node where its share has `needed`. */
static int64_t fewest_gpus_given(const struct placement *placement, int64_t needed)
{
    return may_get_no_gpu(placement) ? 0 : larger(needed, gpus_left_over(placement));
}

int64_t fewest_gpus_on_a_node(const struct placement *placement)
{
    const struct demand *const demand = &placement->demand;

    if (!demand_has_gpus(demand))
        return 0;
    return fewest_gpus_given(placement,
                             demand_share(demand, NULL, demand_least_tasks(demand), 0).gpus);
}

/* How many GPUs the job may be counted on to use of a node on which it has this share. */
static int64_t gpus_in_use(const struct placement *placement, const struct node_type *type,
                           unsigned flags, const struct share *share)
{
    const struct demand *const demand = &placement->demand;

    if (share->gpus == 0)
        return 0;
    if (!(flags & FIT_FEWEST_GPUS)) {
        const int64_t all_but_one_a_node = demand->gpus_per_job - (demand->min_nodes - 1);
        return larger(share->gpus, smaller(all_but_one_a_node, type->gpus));
    }
    return fewest_gpus_given(placement, share->gpus);
}

static bool leaves_the_reserve(const struct placement *placement, const struct node_type *type,
                               unsigned flags, const struct share *share)
{
    if (type->cores == UNLIMITED)
        return true;

    const int64_t reserve =
        node_reserve(placement, type, gpus_in_use(placement, type, flags, share));
    const int64_t taken = placement->demand.whole_nodes ? type->cores : share->cores;
    return taken <= type->cores - reserve;
}

/* The most tasks that a node has the GRES for; 0 if it lacks what the job wants of every node. */
static int64_t tasks_within_gres(const struct placement *placement, const struct node_type *type)
{
    int64_t tasks = UNLIMITED;

    for (size_t i = 0; i < placement->demand.gres_count; i++) {
        const struct gres_need *const need = &placement->demand.gres[i];
        const int64_t has = node_gres(placement, type, need);
        const int64_t of_every_node = larger(need->least_per_node, smaller(need->per_job, 1));
        if (of_every_node > has)
            return 0;
        if (need->per_task > 0 && has < UNLIMITED)
            tasks = smaller(tasks, has / need->per_task);
    }
    return tasks;
}

/* Whether a node can take so many tasks and GPUs, in all that tasks_within_gres() does not test. */
static enum misfit test_share(const struct placement *placement, const struct node_type *type,
                              unsigned flags, int64_t tasks, int64_t gpus)
{
    const struct demand *const demand = &placement->demand;
    const struct share share = demand_share(demand, type, tasks, gpus);

    if (share.gpus > type->gpus && list_has(placement->gres_names, "gpu"))
        return MISFIT_GRES;
    if (demand->tmp_mib > type->tmp_mib)
        return MISFIT_TMP;
    if (share.cores > type->cores)
        return MISFIT_SIZE;
    if ((flags & FIT_MEMORY) && !placement->ignores_memory &&
        share.allocated_memory_mib > type->memory_mib)
        return MISFIT_SIZE;
    if (!sockets_suit(demand, type, tasks))
        return MISFIT_SOCKETS;
    if ((flags & FIT_RESERVE) && !leaves_the_reserve(placement, type, flags, &share))
        return MISFIT_SIZE;
    return FITS;
}

/* Whether Slurm would use such a node for the job at all. */
static enum misfit test_entry(const struct placement *placement, const struct node_type *type,
                              unsigned flags, int64_t tasks_with_gres)
{
    const int64_t least = demand_least_tasks(&placement->demand);
    const int64_t entry = demand_entry_tasks(&placement->demand);

    if (least > tasks_with_gres)
        return MISFIT_GRES;

    const enum misfit misfit = test_share(placement, type, flags, least, 0);
    if (misfit != FITS || entry == least)
        return misfit;
    /* The further tasks need room, but may never come, so no flag holds for them. */
    if (entry > tasks_with_gres)
        return MISFIT_GRES;
    return test_share(placement, type, 0, entry, 0);
}

/* These two search by halves. Most jobs fit whole, so the first guess is the top. */

static int64_t most_tasks(const struct placement *placement, const struct node_type *type,
                          unsigned flags, int64_t tasks_with_gres)
{
    const struct demand *const demand = &placement->demand;
    int64_t low = demand_least_tasks(demand);
    int64_t high = demand->tasks_per_node > 0 ? demand->tasks_per_node : demand->tasks;

    high = smaller(high, tasks_with_gres);
    if (!demand->overcommit)
        high = smaller(high, times(type->cores, type->threads_per_core));
    for (int64_t guess = high; low < high; guess = low + (high - low + 1) / 2)
        if (test_share(placement, type, flags, guess, 0) == FITS)
            low = guess;
        else
            high = guess - 1;
    return low;
}

static int64_t most_gpus(const struct placement *placement, const struct node_type *type,
                         unsigned flags)
{
    const struct demand *const demand = &placement->demand;
    int64_t low = 1;
    int64_t high = demand->gpus_per_node > 0 ? demand->gpus_per_node : demand->gpus_per_job;

    for (int64_t guess = high; low < high; guess = low + (high - low + 1) / 2)
        if (test_share(placement, type, flags, demand_least_tasks(demand), guess) == FITS)
            low = guess;
        else
            high = guess - 1;
    return low;
}

struct capacity node_capacity(const struct placement *placement, const struct node_type *type,
                              unsigned flags)
{
    const int64_t tasks_with_gres = tasks_within_gres(placement, type);
    struct capacity capacity = {.misfit = test_entry(placement, type, flags, tasks_with_gres)};

    if (capacity.misfit != FITS)
        return capacity;
    capacity.tasks = most_tasks(placement, type, flags, tasks_with_gres);
    if (placement->demand.gpus_per_job > 0)
        capacity.gpus = most_gpus(placement, type, flags);
    return capacity;
}

struct capacity placement_capacity(const struct placement *placement, size_t index, unsigned flags)
{
    if (!placement_allows(placement, index))
        return (struct capacity){.misfit = MISFIT_FEATURES};
    return node_capacity(placement, placement_type(placement, index), flags);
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
    const struct node_type *const type = placement_type(placement, index);

    return placement_allows(placement, index) &&
           test_entry(placement, type, FIT_MEMORY, tasks_within_gres(placement, type)) == FITS;
}

#include "site/layout.h"

int64_t demand_threads(const struct demand *demand, const struct node_type *type)
{
    if (!type)
        return larger(demand->threads_per_core, 1);
    if (demand->threads_per_core > 0)
        return smaller(type->threads_per_core, demand->threads_per_core);
    return type->threads_per_core;
}

static bool takes_all_cores(const struct demand *demand, const struct node_type *type)
{
    return demand->whole_nodes && type && type->cores < UNLIMITED;
}

static int64_t memory_for(const struct demand *demand, const struct node_type *type, int64_t nodes,
                          int64_t cpus, int64_t gpus)
{
    if (demand->all_memory) {
        const bool is_known = type && type->memory_mib < UNLIMITED;
        return is_known ? times(nodes, type->memory_mib) : 0;
    }

    /* A job states at most one of the three. */
    const int64_t by_nodes = times(nodes, demand->memory_per_node_mib);
    const int64_t by_cpus = times(cpus, demand->memory_per_cpu_mib);
    const int64_t by_gpus = times(gpus, demand->memory_per_gpu_mib);
    return plus(by_nodes, plus(by_cpus, by_gpus));
}

static int64_t gpus_for(const struct demand *demand, const struct node_type *type, int64_t nodes,
                        int64_t tasks)
{
    int64_t per_node = demand->gpus_per_node;

    /* Asked for per socket, they may be fewer on a node that has fewer. */
    if (type && type->gpus > 0)
        per_node = larger(smaller(per_node, type->gpus), demand->least_gpus_per_node);

    const int64_t gpus = larger(times(nodes, per_node), times(tasks, demand->gpus_per_task));
    if (demand->tasks_per_gpu > 0)
        return larger(gpus, divide_up(tasks, demand->tasks_per_gpu));
    return gpus;
}

static int64_t cpus_for(const struct demand *demand, int64_t nodes, const struct share *share)
{
    /* Overcommitted tasks share the CPUs of one task on each node. */
    const int64_t tasks_with_cpus = demand->overcommit ? nodes : share->tasks;
    const int64_t by_tasks = times(tasks_with_cpus, demand->cpus_per_task);
    const int64_t by_gpus = times(share->gpus, demand->cpus_per_gpu);
    const int64_t by_nodes = times(nodes, demand->min_cpus_per_node);

    return larger(by_tasks, larger(by_gpus, by_nodes));
}

static int64_t cores_for(const struct demand *demand, int64_t threads, int64_t nodes,
                         const struct share *share)
{
    /* No core serves two nodes, so each node rounds its own least part up. */
    const struct share least = {
        .tasks = smaller(demand_least_tasks_on(demand, nodes), share->tasks),
        .gpus = smaller(demand->gpus_per_node, share->gpus / nodes),
    };
    const int64_t least_cores = divide_up(cpus_for(demand, 1, &least), threads);
    const int64_t cores = larger(divide_up(share->cpus, threads), times(nodes, least_cores));

    if (demand->tasks_per_core == 0 || demand->overcommit)
        return cores;
    if (demand->tasks_per_core == 1)
        return larger(cores, times(share->tasks, divide_up(demand->cpus_per_task, threads)));
    return larger(cores, divide_up(share->tasks, demand->tasks_per_core));
}

static int64_t in_whole_sockets(const struct node_type *type, int64_t nodes, int64_t cores)
{
    if (type->cores == UNLIMITED || type->sockets == UNLIMITED)
        return cores;

    const int64_t per_socket = larger(type->cores / larger(type->sockets, 1), 1);
    return times(larger(divide_up(cores, per_socket), nodes), per_socket);
}

/* What so many nodes take together, for so many tasks and at least so many GPUs. */
static struct share share_of(const struct demand *demand, const struct node_type *type,
                             int64_t nodes, int64_t tasks, int64_t gpus)
{
    const int64_t threads = demand_threads(demand, type);
    struct share share = {
        .tasks = tasks,
        .gpus = larger(gpus, gpus_for(demand, type, nodes, tasks)),
    };

    /* Each GPU brings its tasks, unless it brings CPUs instead. */
    if (demand->tasks_per_gpu > 0 && demand->cpus_per_gpu == 0)
        share.tasks = times(share.gpus, demand->tasks_per_gpu);
    share.cpus = cpus_for(demand, nodes, &share);
    share.cores = cores_for(demand, threads, nodes, &share);
    if (demand->whole_sockets && type)
        share.cores = in_whole_sockets(type, nodes, share.cores);

    int64_t allocated_cores = share.cores;
    if (takes_all_cores(demand, type)) {
        allocated_cores = larger(allocated_cores, times(nodes, type->cores));
        share.cpus = larger(share.cpus, times(allocated_cores, threads));
    }
    share.memory_mib = memory_for(demand, type, nodes, share.cpus, share.gpus);
    share.allocated_cpus = share.cpus;
    share.allocated_memory_mib = share.memory_mib;
    if (type) {
        share.allocated_cpus = times(allocated_cores, type->threads_per_core);
        share.allocated_memory_mib =
            memory_for(demand, type, nodes, times(allocated_cores, threads), share.gpus);
    }
    return share;
}

struct share demand_share(const struct demand *demand, const struct node_type *type, int64_t tasks,
                          int64_t gpus)
{
    const int64_t least_gpus = smaller(demand->gpus_per_job, 1);

    return share_of(demand, type, 1, tasks, larger(gpus, least_gpus));
}

/* Slurm can give each node a GPU, even if that is more than --gpus. Once an update has asked for
 * more nodes than that, it can give each node all of them. */
static int64_t gpus_forced_on_each_node(const struct demand *demand)
{
    if (demand->min_nodes > demand->gpus_per_job)
        return demand->gpus_per_job;
    return 1;
}

/* Slurm takes --mincpus for as many tasks as it would hold, and gives each of those its GPUs.
 * The releases that do not, refuse a job that has fewer tasks. */
static int64_t gpus_for_min_cpus(const struct demand *demand, const struct node_type *type)
{
    const bool is_one_cpu = demand->tasks <= 1 && demand->cpus_per_task == 1;

    if (is_one_cpu || demand->tasks_per_node > 0 || demand->gpus_per_task == 0)
        return 0;

    const int64_t gpus = demand_gpus_of_min_cpus(demand);
    return type && type->gpus > 0 ? smaller(gpus, type->gpus) : gpus;
}

struct layout demand_layout(const struct demand *demand, const struct node_type *type,
                            int64_t nodes)
{
    /* A partition can have no nodes at all, and the job still needs one. */
    nodes = larger(nodes, 1);

    /* A node that the job has to take gets a task, even if the job asked for fewer. */
    const int64_t tasks = larger(demand->tasks, times(nodes, demand_least_tasks(demand)));

    struct layout layout = {
        .nodes = nodes,
        .busiest = demand_share(demand, type, divide_up(tasks, nodes),
                                divide_up(demand->gpus_per_job, nodes)),
        .total = share_of(demand, type, nodes, tasks, demand->gpus_per_job),
    };
    int64_t gpus_on_each =
        larger(gpus_forced_on_each_node(demand), gpus_for_min_cpus(demand, type));
    if (takes_all_cores(demand, type)) {
        layout.total.cores = larger(layout.total.cores, times(nodes, type->cores));
        gpus_on_each = type->gpus;
    }
    layout.allocated_gpus = larger(layout.total.gpus, times(nodes, gpus_on_each));
    if (demand->memory_per_gpu_mib > 0)
        layout.total.allocated_memory_mib =
            times(layout.allocated_gpus, demand->memory_per_gpu_mib);
    return layout;
}

struct layout layout_with_cores(const struct demand *demand, const struct node_type *type,
                                const struct layout *layout, int64_t cores)
{
    const int64_t threads = demand_threads(demand, type);
    const int64_t cpus = times(cores, type ? type->threads_per_core : threads);
    struct layout wider = *layout;

    if (cpus <= layout->total.allocated_cpus)
        return wider;
    wider.total.allocated_cpus = cpus;
    wider.total.allocated_memory_mib =
        memory_for(demand, type, layout->nodes, times(cores, threads), layout->allocated_gpus);
    return wider;
}

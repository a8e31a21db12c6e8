#include "site/surplus.h"

#include "job/derive.h"

/* An update can ask for more CPUs than a job's tasks use. With GRES, Slurm may then count as little
 * as one task's CPUs on each node, and add nodes until it has them all. */
static int64_t nodes_for_spare_cpus(const struct demand *demand, const struct job *job)
{
    const int64_t cpus =
        larger(job_number(job, OPT_CPUS, 0), times(demand->min_nodes, demand->min_cpus_per_node));

    if (demand->gres_count == 0 || cpus <= job_least_cpus(job))
        return 0;
    return divide_up(cpus, demand->cpus_per_task);
}

/* With these options Slurm counts fewer tasks on a node than --ntasks-per-node. */
static bool may_get_a_node_for_each_task(const struct demand *demand)
{
    const int64_t cpus_of_gpus = times(demand->gpus_per_job, demand->cpus_per_gpu);
    const bool outgrows_its_gpus = cpus_of_gpus > 0 && demand->tasks > cpus_of_gpus;
    const bool overcommits_gpus = demand->overcommit && demand->gpus_per_task > 0;

    return demand->tasks_per_node > 0 && (outgrows_its_gpus || overcommits_gpus);
}

int64_t stray_nodes(const struct demand *demand, const struct constraint *constraint,
                    const struct job *job, bool is_updated)
{
    int64_t nodes = constraint->least_nodes;

    /* The nodes that a job names do not count towards those that its constraint counts. */
    if (nodes > 0 && job_has(job, OPT_NODELIST))
        nodes = plus(nodes, demand->min_nodes);
    if (may_get_a_node_for_each_task(demand))
        nodes = larger(nodes, demand->tasks);
    if (is_updated)
        nodes = larger(nodes, nodes_for_spare_cpus(demand, job));
    return nodes;
}

bool fills_tasks_per_node(const struct placement *placement)
{
    const struct demand *const demand = &placement->demand;

    return demand->tasks_per_node > 0 && (placement->quirks->fills_tasks_per_node ||
                                          demand->cpus_per_gpu > 0 || demand->has_new_node_count);
}

static int64_t cores_of(const struct node_type *type)
{
    return type ? type->cores : UNLIMITED;
}

/* The nodes that Slurm takes, of so many at most, even if fewer would hold the job. */
static int64_t nodes_aimed_for(const struct demand *demand, int64_t nodes)
{
    return demand->aims_for_most_nodes ? nodes : smaller(demand_narrowest(demand), nodes);
}

/* The tasks that may get CPUs of their own though they need none, or 0. */
static int64_t unneeded_tasks(const struct placement *placement, int64_t nodes)
{
    const struct demand *const demand = &placement->demand;
    const int64_t tasks = larger(demand->tasks, times(nodes, demand_least_tasks(demand)));
    const bool has_wide_tasks = demand->overcommit && demand->cpus_per_task > 1;

    if (placement->quirks->counts_tasks_of_missing_gpu && demand->tasks_of_missing_gpu > 0)
        return divide_up(times(nodes, demand->tasks_of_missing_gpu), demand->cpus_per_task);
    /* The update gives the job CPUs for all tasks, of which each further node counts as one. */
    if (has_wide_tasks && demand->has_new_node_count)
        return plus(tasks, nodes - 1);
    /* Beside --cores-per-socket, each task can get its CPUs although the job is overcommitted. */
    if (has_wide_tasks &&
        (placement->quirks->strands_overcommitted_tasks || demand->cores_per_socket > 0))
        return tasks;
    if (demand->overcommit && demand->cpus_per_gpu > 0 && demand->tasks_per_node > 0)
        return times(nodes, demand->tasks_per_node);
    if (demand->cpus_per_gpu > 0 && demand->tasks_per_gpu > 0 && nodes > demand->min_nodes)
        return times(times(nodes, demand->gpus_per_node), demand->tasks_per_gpu);
    /* Beside --cpus-per-gpu, each node gets CPUs for one socket's tasks. */
    if (demand->cpus_per_gpu > 0 && demand->tasks_per_node == 0)
        return times(nodes, demand->tasks_per_socket);
    return 0;
}

/* The cores that so many tasks take of one node, whatever else the job wants there. */
static int64_t cores_of_tasks(const struct demand *demand, const struct node_type *type,
                              int64_t tasks)
{
    const struct demand just_tasks = {
        .tasks = tasks,
        .tasks_per_core = demand->tasks_per_core,
        .cpus_per_task = demand->cpus_per_task,
        .threads_per_core = demand->threads_per_core,
        .whole_sockets = demand->whole_sockets,
    };

    return tasks > 0 ? demand_share(&just_tasks, type, tasks, 0).cores : 0;
}

/* With one task a core, Slurm may take --mincpus for a count of tasks, each with its own cores. */
static int64_t cores_of_min_cpus(const struct demand *demand, const struct node_type *type)
{
    const int64_t tasks = divide_up(demand->min_cpus_per_node, demand->cpus_per_task);

    return demand->tasks_per_core == 1 ? cores_of_tasks(demand, type, tasks) : 0;
}

/* A node that lacks the GPUs for all of the job's sockets can still give the CPUs for them. */
static int64_t cores_of_socket_gpus(const struct demand *demand, const struct node_type *type)
{
    const bool is_short = type && type->gpus < demand->gpus_per_node;
    const int64_t cpus = is_short ? times(demand->gpus_per_node, demand->cpus_per_gpu) : 0;

    return divide_up(cpus, demand_threads(demand, type));
}

/* New tasks or GRES give an overcommitted job a total of each node's least CPUs. Slurm counts
 * each further node as one of those, and leaves the rest to the first. */
static int64_t cores_of_recounted_cpus(const struct demand *demand, const struct node_type *type,
                                       int64_t nodes)
{
    if (!demand->overcommit || !demand->has_new_tasks_or_gres)
        return 0;

    const int64_t threads = demand_threads(demand, type);
    const int64_t least = larger(demand->cpus_per_task, demand->min_cpus_per_node);
    const int64_t on_first = plus(times(demand->min_nodes, least - 1), 1);

    return plus(divide_up(on_first, threads), times(nodes - 1, divide_up(least, threads)));
}

/* Those that the job has in all, whichever nodes they fall on. */
static int64_t floating_gpus(const struct demand *demand)
{
    if (demand->gpus_per_node > 0)
        return 0;
    return larger(demand->gpus_per_job, times(demand->tasks, demand->gpus_per_task));
}

/* How many of the job's GPUs one node may be given the CPUs for, or 0 if only for its own. */
static int64_t padded_gpus(const struct placement *placement, const struct node_type *type)
{
    const struct demand *const demand = &placement->demand;
    const int64_t gpus = floating_gpus(demand);

    if (!placement->quirks->pads_cpus_per_gpu || demand->cpus_per_gpu == 0 || gpus == 0)
        return 0;

    /* Slurm keeps one back for each other node, if there are enough to go round. */
    const bool go_round = demand->min_nodes <= gpus && !demand->exceeds_tasks_per_node;
    const int64_t others = go_round ? demand->min_nodes - 1 : 0;
    return type ? smaller(gpus - others, type->gpus) : gpus - others;
}

static int64_t cores_of_padded_gpus(const struct placement *placement, const struct node_type *type,
                                    int64_t nodes)
{
    const struct demand *const demand = &placement->demand;
    const int64_t on_a_node = padded_gpus(placement, type);

    if (on_a_node == 0)
        return 0;

    /* Past the nodes that it aims for, Slurm adds one only while it is still short of a GPU. */
    const int64_t gpus = larger(times(nodes_aimed_for(demand, nodes), on_a_node),
                                plus(floating_gpus(demand) - 1, on_a_node));
    const int64_t full_nodes = smaller(gpus / on_a_node, nodes);
    const int64_t rest = full_nodes < nodes ? gpus % on_a_node : 0;
    const int64_t least_tasks = demand_least_tasks(demand);
    const int64_t cores =
        times(full_nodes, demand_share(demand, type, least_tasks, on_a_node).cores);

    return rest > 0 ? plus(cores, demand_share(demand, type, least_tasks, rest).cores) : cores;
}

/* Tasks of one CPU, with nothing to hold them apart, fill each node's free cores in turn. */
static bool packs_whole_cores(const struct demand *demand)
{
    return demand->cpus_per_task == 1 && demand->tasks_per_node == 0 &&
           demand->tasks_per_socket == 0;
}

/* How many of the nodes can be left with their least part, while the rest take the other tasks. */
static int64_t nodes_left_bare(const struct demand *demand, const struct node_type *type,
                               int64_t nodes)
{
    if (!packs_whole_cores(demand))
        return nodes - 1;

    /* Slurm keeps whole cores back for the nodes that the job must have. If it takes more, for the
     * top of a range or for GPUs, it keeps only a CPU for each. */
    const int64_t taken = demand->gres_count > 0 ? nodes : nodes_aimed_for(demand, nodes);
    const int64_t room = times(cores_of(type), demand_threads(demand, type));
    const int64_t spare_room = larger(times(taken, room) - demand->tasks, 0);

    if (taken <= demand->min_nodes)
        return 0;
    return smaller(spare_room / larger(room - 1, 1), taken - 1);
}

/* The most tasks that the job's options let one node have. */
static int64_t most_tasks_on_a_node(const struct demand *demand, const struct node_type *type)
{
    int64_t tasks = demand->tasks;

    if (demand->tasks_per_node > 0)
        tasks = smaller(tasks, demand->tasks_per_node);
    if (type && demand->tasks_per_socket > 0)
        tasks = smaller(tasks, times(type->sockets, demand->tasks_per_socket));
    if (type && demand->gpus_per_task > 0)
        tasks = smaller(tasks, type->gpus / demand->gpus_per_task);
    return tasks;
}

/* Each node rounds its own part up, so an uneven spread takes more than an even one. */
static int64_t cores_of_uneven_tasks(const struct demand *demand, const struct node_type *type,
                                     int64_t nodes)
{
    const int64_t least_tasks = demand_least_tasks_on(demand, nodes);

    if (demand->tasks <= times(nodes, least_tasks) || demand->overcommit)
        return 0;

    const int64_t bare_nodes = nodes_left_bare(demand, type, nodes);
    const int64_t lopsided =
        plus(times(bare_nodes, cores_of_tasks(demand, type, least_tasks)),
             cores_of_tasks(demand, type, demand->tasks - bare_nodes * least_tasks));

    const int64_t threads = demand_threads(demand, type);
    const bool can_leave_threads =
        !packs_whole_cores(demand) && demand->cpus_per_task % threads != 0;
    const int64_t idle_threads = can_leave_threads ? times(nodes, threads - 1) : 0;
    const int64_t ragged =
        plus(times(demand->tasks, demand->cpus_per_task), idle_threads) / threads;
    const int64_t fullest = cores_of_tasks(demand, type, most_tasks_on_a_node(demand, type));

    return smaller(larger(lopsided, ragged), times(nodes, fullest));
}

/* On more nodes than --gpus, a job can get all of those on each. If it must have so many nodes, by
 * an update or by a constraint's counts, it can get all that they have. */
static int64_t gpus_on_each_of_too_many_nodes(const struct placement *placement,
                                              const struct node_type *type)
{
    const int64_t gpus = placement->demand.gpus_per_job;
    const int64_t least_nodes =
        larger(placement->demand.min_nodes, placement->constraint.least_nodes);

    return type && least_nodes > gpus ? type->gpus : gpus;
}

struct layout largest_layout(const struct placement *placement, const struct node_type *type,
                             int64_t nodes)
{
    struct demand demand = placement->demand;

    if (fills_tasks_per_node(placement) && demand.gpus_per_task == 0)
        demand.tasks = 0;
    if (demand.gpus_per_job > 0 && nodes > demand.gpus_per_job && demand.gpus_per_node == 0)
        demand.gpus_per_node = gpus_on_each_of_too_many_nodes(placement, type);

    const struct layout needed = demand_layout(&demand, type, nodes);
    const int64_t for_tasks =
        larger(cores_of_uneven_tasks(&demand, type, nodes),
               cores_of_tasks(&demand, type, unneeded_tasks(placement, nodes)));
    const int64_t for_gpus = larger(cores_of_padded_gpus(placement, type, nodes),
                                    times(nodes, cores_of_socket_gpus(&placement->demand, type)));
    const int64_t for_nodes = larger(cores_of_recounted_cpus(&demand, type, nodes),
                                     times(nodes, cores_of_min_cpus(&demand, type)));
    const int64_t cores = larger(for_tasks, larger(for_gpus, for_nodes));

    return layout_with_cores(&demand, type, &needed, smaller(cores, times(nodes, cores_of(type))));
}

/* What the first node can get of the total that an update makes of --mincpus. */
static int64_t cores_of_pooled_min_cpus(const struct demand *demand, const struct node_type *type)
{
    const int64_t per_node = demand->min_cpus_per_node;
    const int64_t per_task = demand->cpus_per_task;

    /* With a new count of nodes, Slurm deals all of it out in whole tasks. */
    if (demand->has_new_node_count && per_task > 1 && per_node > per_task)
        return cores_of_tasks(demand, type,
                              divide_up(times(demand->min_nodes, per_node), per_task));
    if (!demand->pools_ragged_cpus)
        return cores_of_recounted_cpus(demand, type, 1);

    const int64_t left_by_others = times(demand->min_nodes - 1, per_node % per_task);
    return divide_up(plus(per_node, left_by_others), demand_threads(demand, type));
}

int64_t unneeded_cores_on_a_node(const struct placement *placement, const struct node_type *type)
{
    const struct demand *const demand = &placement->demand;
    const int64_t for_gpus =
        demand_widest(demand) > 1 ? cores_of_padded_gpus(placement, type, 1) : 0;
    const int64_t for_tasks =
        larger(cores_of_tasks(demand, type, unneeded_tasks(placement, demand->min_nodes)),
               cores_of_min_cpus(demand, type));
    const int64_t for_min_cpus = cores_of_pooled_min_cpus(demand, type);

    return smaller(larger(larger(for_gpus, for_tasks), for_min_cpus), type->cores);
}

#include "site/demand.h"

#include "job/derive.h"

static struct gres_need *need_for(struct arena *arena, struct demand *demand,
                                  const struct gres *gres)
{
    for (size_t i = 0; i < demand->gres_count; i++)
        if (text_equal(demand->gres[i].name, gres->name) &&
            text_equal(demand->gres[i].type, gres->type))
            return &demand->gres[i];

    struct gres_need *const need = ARENA_PUSH(arena, demand->gres, demand->gres_count);
    *need = (struct gres_need){.name = gres->name, .type = gres->type, .gpu = gres_is_gpu(gres)};
    return need;
}

static void read_scope(struct arena *arena, const struct job *job, enum gres_scope scope,
                       struct demand *demand)
{
    const struct gres_list list = job_gres(arena, job, scope);
    /* With one CPU on a node, Slurm counts one socket whatever --sockets-per-node says. */
    const int64_t sockets =
        scope == PER_SOCKET && job_least_cpus(job) >= times(2, demand->min_nodes)
            ? job_number(job, OPT_SOCKETS_PER_NODE, 1)
            : 1;

    for (size_t i = 0; i < list.count; i++) {
        struct gres_need *const need = need_for(arena, demand, &list.items[i]);
        int64_t *const amount = scope == PER_JOB    ? &need->per_job
                                : scope == PER_TASK ? &need->per_task
                                                    : &need->per_node;
        *amount = larger(*amount, times(list.items[i].count, sockets));
        if (amount == &need->per_node)
            need->least_per_node = larger(need->least_per_node, list.items[i].count);
    }
}

/* "gpu:2" beside "gpu:a100:2" is two GPUs, not four, while two types add up. */
static void total_gpus(struct demand *demand)
{
    struct gres_need any = {0};

    for (size_t i = 0; i < demand->gres_count; i++) {
        const struct gres_need *const need = &demand->gres[i];
        if (need->gpu && need->type) {
            demand->gpus_per_job = plus(demand->gpus_per_job, need->per_job);
            demand->gpus_per_node = plus(demand->gpus_per_node, need->per_node);
            demand->least_gpus_per_node = plus(demand->least_gpus_per_node, need->least_per_node);
            demand->gpus_per_task = plus(demand->gpus_per_task, need->per_task);
        } else if (need->gpu) {
            any = *need;
        }
    }
    demand->gpus_per_job = larger(demand->gpus_per_job, any.per_job);
    demand->gpus_per_node = larger(demand->gpus_per_node, any.per_node);
    demand->least_gpus_per_node = larger(demand->least_gpus_per_node, any.least_per_node);
    demand->gpus_per_task = larger(demand->gpus_per_task, any.per_task);
}

static void read_gres(struct arena *arena, const struct job *job, struct demand *demand)
{
    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++)
        read_scope(arena, job, scope, demand);
    if (demand->tasks_per_gpu > 0 && !(job->present & GPU_OPTIONS & GRES_OPTIONS))
        need_for(arena, demand, &(struct gres){.name = "gpu"})->per_job =
            divide_up(larger(demand->tasks, 1), demand->tasks_per_gpu);
    total_gpus(demand);
}

/* A bare total of CPUs, as `scontrol update NumCPUs=` gives, spreads as tasks do, but brings no
 * GPUs with it. */
static void spread_cpus(int64_t cpus, struct demand *demand)
{
    for (size_t i = 0; i < demand->gres_count; i++) {
        struct gres_need *const need = &demand->gres[i];
        need->per_job = larger(need->per_job, times(need->per_task, larger(demand->tasks, 1)));
        need->per_task = 0;
    }
    demand->gpus_per_job =
        larger(demand->gpus_per_job, times(demand->gpus_per_task, larger(demand->tasks, 1)));
    demand->gpus_per_task = demand->tasks_per_gpu = 0;
    demand->tasks = divide_up(cpus, demand->cpus_per_task);
    demand->overcommit = false;
}

void demand_read(struct arena *arena, const struct job *job, struct demand *demand)
{
    *demand = (struct demand){
        .min_nodes = larger(job_number(job, OPT_MIN_NODES, 1), 1),
        .max_nodes = job_number(job, OPT_MAX_NODES, UNLIMITED),
        .tasks = job_number(job, OPT_TASKS, 0),
        .tasks_per_node = job_number(job, OPT_TASKS_PER_NODE, 0),
        .tasks_per_socket = job_number(job, OPT_TASKS_PER_SOCKET, 0),
        .tasks_per_core = job_number(job, OPT_TASKS_PER_CORE, 0),
        .tasks_per_gpu = job_number(job, OPT_TASKS_PER_GPU, 0),
        .cpus_per_task = larger(job_number(job, OPT_CPUS_PER_TASK, 1), 1),
        .cpus_per_gpu = job_number(job, OPT_CPUS_PER_GPU, 0),
        .min_cpus_per_node = job_number(job, OPT_MIN_CPUS_PER_NODE, 0),
        .sockets_per_node = job_number(job, OPT_SOCKETS_PER_NODE, 0),
        .cores_per_socket = job_number(job, OPT_CORES_PER_SOCKET, 0),
        .threads_per_core = job_number(job, OPT_THREADS_PER_CORE, 0),
        .memory_per_node_mib = job_number(job, OPT_MEMORY_PER_NODE, 0),
        .memory_per_cpu_mib = job_number(job, OPT_MEMORY_PER_CPU, 0),
        .memory_per_gpu_mib = job_number(job, OPT_MEMORY_PER_GPU, 0),
        .tmp_mib = job_number(job, OPT_TMP, 0),
        .all_memory = job_number(job, OPT_MEMORY_PER_NODE, 1) == 0,
        .overcommit = job_number(job, OPT_OVERCOMMIT, 0) != 0,
        .whole_nodes = job_number(job, OPT_SHARING, SHARING_COUNT) == SHARING_EXCLUSIVE ||
                       job_has(job, OPT_CORE_SPEC),
    };
    demand->max_nodes = larger(demand->max_nodes, demand->min_nodes);
    /* Beside --cpus-per-gpu, 26.05 runs more tasks than --ntasks-per-node allows on the nodes. */
    if (demand->cpus_per_gpu > 0 && demand->tasks_per_node > 0)
        demand->tasks_per_node =
            larger(demand->tasks_per_node, divide_up(demand->tasks, demand->max_nodes));
    if (job->present & (GRES_OPTIONS | GPU_OPTIONS))
        read_gres(arena, job, demand);
    /* Some clients send --ntasks-per-node as a total too, even without --nodes. */
    if (demand->tasks == times(demand->tasks_per_node, demand->min_nodes) &&
        !job_has(job, OPT_MAX_NODES))
        demand->tasks = 0;
    if (job_number(job, OPT_CPUS, 0) > job_least_cpus(job))
        spread_cpus(job_number(job, OPT_CPUS, 0), demand);
}

int64_t demand_narrowest(const struct demand *demand)
{
    const int64_t nodes =
        demand->tasks_per_node > 0 ? divide_up(demand->tasks, demand->tasks_per_node) : 1;

    return larger(demand->min_nodes, smaller(nodes, demand->max_nodes));
}

int64_t demand_widest(const struct demand *demand)
{
    if (demand->max_nodes < UNLIMITED)
        return demand->max_nodes;

    int64_t nodes = divide_up(demand->tasks, larger(demand->tasks_per_node, 1));
    for (size_t i = 0; i < demand->gres_count; i++)
        nodes = larger(nodes, demand->gres[i].per_job);
    return larger(nodes, demand->min_nodes);
}

static int64_t usable_threads(const struct demand *demand, const struct node_type *type)
{
    const int64_t threads = type ? type->threads_per_core : larger(demand->threads_per_core, 1);

    return demand->threads_per_core > 0 ? smaller(threads, demand->threads_per_core) : threads;
}

static bool takes_all_cores(const struct demand *demand, const struct node_type *type)
{
    return demand->whole_nodes && type && type->cores < UNLIMITED;
}

static int64_t memory_for(const struct demand *demand, const struct node_type *type, int64_t nodes,
                          int64_t cpus, int64_t gpus)
{
    if (demand->all_memory)
        return type && type->memory_mib < UNLIMITED ? times(nodes, type->memory_mib) : 0;
    return plus(
        times(nodes, demand->memory_per_node_mib),
        plus(times(cpus, demand->memory_per_cpu_mib), times(gpus, demand->memory_per_gpu_mib)));
}

static int64_t cores_for(const struct demand *demand, int64_t threads, int64_t nodes,
                         const struct share *share)
{
    const int64_t on_each_node = divide_up(
        times(demand->tasks > 0 || demand->overcommit ? 1 : larger(demand->tasks_per_node, 1),
              demand->cpus_per_task),
        threads);
    const int64_t cores = larger(divide_up(share->cpus, threads), times(nodes, on_each_node));

    if (demand->tasks_per_core == 0 || demand->overcommit)
        return cores;
    return larger(cores, demand->tasks_per_core == 1
                             ? times(share->tasks, divide_up(demand->cpus_per_task, threads))
                             : divide_up(share->tasks, demand->tasks_per_core));
}

/* What `nodes` nodes take together. */
static struct share share_of(const struct demand *demand, const struct node_type *type,
                             int64_t nodes, int64_t tasks, int64_t gpus)
{
    const int64_t threads = usable_threads(demand, type);
    const int64_t gpus_per_node =
        type && type->gpus > 0
            ? larger(smaller(demand->gpus_per_node, type->gpus), demand->least_gpus_per_node)
            : demand->gpus_per_node;
    struct share share = {.tasks = tasks};

    share.gpus =
        larger(larger(gpus, times(nodes, gpus_per_node)), times(tasks, demand->gpus_per_task));
    if (demand->tasks_per_gpu > 0) {
        share.gpus = larger(share.gpus, divide_up(tasks, demand->tasks_per_gpu));
        if (demand->cpus_per_gpu == 0)
            share.tasks = times(share.gpus, demand->tasks_per_gpu);
    }
    share.cpus = larger(
        times(demand->overcommit ? nodes : share.tasks, demand->cpus_per_task),
        larger(times(share.gpus, demand->cpus_per_gpu), times(nodes, demand->min_cpus_per_node)));
    share.cores = cores_for(demand, threads, nodes, &share);

    int64_t cores = share.cores;
    if (takes_all_cores(demand, type)) {
        cores = larger(cores, times(nodes, type->cores));
        share.cpus = larger(share.cpus, times(cores, threads));
    }
    share.memory_mib = memory_for(demand, type, nodes, share.cpus, share.gpus);
    share.allocated_cpus = type ? times(cores, type->threads_per_core) : share.cpus;
    share.allocated_memory_mib =
        memory_for(demand, type, nodes, type ? times(cores, threads) : share.cpus, share.gpus);
    return share;
}

struct share demand_share(const struct demand *demand, const struct node_type *type, int64_t tasks,
                          int64_t gpus)
{
    return share_of(demand, type, 1, tasks, larger(gpus, demand->gpus_per_job > 0));
}

struct layout demand_layout(const struct demand *demand, const struct node_type *type,
                            int64_t nodes)
{
    /* A partition can have no nodes at all, and the job still needs one. */
    nodes = larger(nodes, 1);

    const int64_t tasks =
        demand->tasks > 0 ? demand->tasks : times(nodes, larger(demand->tasks_per_node, 1));
    struct layout layout = {
        .nodes = nodes,
        .busiest = demand_share(demand, type, divide_up(tasks, nodes),
                                divide_up(demand->gpus_per_job, nodes)),
        .total = share_of(demand, type, nodes, tasks, demand->gpus_per_job),
    };

    /* Later releases give each node a GPU, even if that is more than --gpus. Once an update has
     * asked for more nodes than that, they give each node all of them. */
    const int64_t on_each =
        demand->min_nodes > demand->gpus_per_job ? demand->gpus_per_job : demand->gpus_per_job > 0;
    layout.allocated_gpus = larger(layout.total.gpus, times(nodes, on_each));
    if (takes_all_cores(demand, type)) {
        layout.total.cores = larger(layout.total.cores, times(nodes, type->cores));
        layout.allocated_gpus = larger(layout.total.gpus, times(nodes, type->gpus));
    }
    return layout;
}

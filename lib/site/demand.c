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
    const int64_t sockets = scope == PER_SOCKET ? job_number(job, OPT_SOCKETS_PER_NODE, 1) : 1;

    for (size_t i = 0; i < list.count; i++) {
        struct gres_need *const need = need_for(arena, demand, &list.items[i]);
        int64_t *const amount = scope == PER_JOB    ? &need->per_job
                                : scope == PER_TASK ? &need->per_task
                                                    : &need->per_node;
        *amount = larger(*amount, times(list.items[i].count, sockets));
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
            demand->gpus_per_task = plus(demand->gpus_per_task, need->per_task);
        } else if (need->gpu) {
            any = *need;
        }
    }
    demand->gpus_per_job = larger(demand->gpus_per_job, any.per_job);
    demand->gpus_per_node = larger(demand->gpus_per_node, any.per_node);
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

void demand_read(struct arena *arena, const struct job *job, struct demand *demand)
{
    *demand = (struct demand){
        .min_nodes = larger(job_number(job, OPT_MIN_NODES, 1), 1),
        .max_nodes = job_number(job, OPT_MAX_NODES, UNLIMITED),
        .tasks = job_number(job, OPT_TASKS, 0),
        .tasks_per_node = job_number(job, OPT_TASKS_PER_NODE, 0),
        .tasks_per_core = job_number(job, OPT_TASKS_PER_CORE, 0),
        .tasks_per_gpu = job_number(job, OPT_TASKS_PER_GPU, 0),
        .cpus_per_task = larger(job_number(job, OPT_CPUS_PER_TASK, 1), 1),
        .cpus_per_gpu = job_number(job, OPT_CPUS_PER_GPU, 0),
        .min_cpus_per_node = job_number(job, OPT_MIN_CPUS_PER_NODE, 0),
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
    /* A bare total of CPUs, as `scontrol update NumCPUs=` gives, spreads as tasks do. */
    if (job_has(job, OPT_CPUS) && job_number(job, OPT_CPUS, 0) > job_least_cpus(job)) {
        demand->tasks = divide_up(job_number(job, OPT_CPUS, 0), demand->cpus_per_task);
        demand->overcommit = false;
    }
    if (job->present & (GRES_OPTIONS | GPU_OPTIONS))
        read_gres(arena, job, demand);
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
                          const struct share *share)
{
    if (demand->all_memory)
        return type && type->memory_mib < UNLIMITED ? times(nodes, type->memory_mib) : 0;
    return plus(times(nodes, demand->memory_per_node_mib),
                plus(times(share->cpus, demand->memory_per_cpu_mib),
                     times(share->gpus, demand->memory_per_gpu_mib)));
}

/* What `nodes` nodes take together. */
static struct share share_of(const struct demand *demand, const struct node_type *type,
                             int64_t nodes, int64_t tasks, int64_t gpus)
{
    const int64_t threads = usable_threads(demand, type);
    struct share share = {.tasks = tasks};

    share.gpus = larger(larger(gpus, times(nodes, demand->gpus_per_node)),
                        times(tasks, demand->gpus_per_task));
    if (demand->tasks_per_gpu > 0)
        share.gpus = larger(share.gpus, divide_up(tasks, demand->tasks_per_gpu));
    share.cpus = larger(
        times(demand->overcommit ? nodes : tasks, demand->cpus_per_task),
        larger(times(share.gpus, demand->cpus_per_gpu), times(nodes, demand->min_cpus_per_node)));
    share.cores = divide_up(share.cpus, threads);
    if (demand->tasks_per_core > 0 && !demand->overcommit)
        share.cores = larger(share.cores, divide_up(tasks, demand->tasks_per_core));
    if (takes_all_cores(demand, type))
        share.cpus = larger(share.cpus, times(nodes, times(type->cores, threads)));
    share.memory_mib = memory_for(demand, type, nodes, &share);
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
    const int64_t tasks =
        demand->tasks > 0 ? demand->tasks : times(nodes, larger(demand->tasks_per_node, 1));
    struct layout layout = {
        .nodes = nodes,
        .busiest = demand_share(demand, type, divide_up(tasks, nodes),
                                divide_up(demand->gpus_per_job, nodes)),
        .total = share_of(demand, type, nodes, tasks, demand->gpus_per_job),
    };

    layout.allocated_gpus = layout.total.gpus;
    if (takes_all_cores(demand, type)) {
        layout.total.cores = larger(layout.total.cores, times(nodes, type->cores));
        layout.allocated_gpus = larger(layout.total.gpus, times(nodes, type->gpus));
    }
    return layout;
}

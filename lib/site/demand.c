#include "site/demand.h"

#include "job/derive.h"

/* The demand's entry for that resource and type, which is added if it has none. */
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

/* The sockets of a node for which Slurm gives what is asked for per socket. */
static int64_t sockets_counted(const struct job *job, const struct demand *demand)
{
    /* With one CPU on a node, it counts one whatever --sockets-per-node says. */
    if (demand->cpus_per_gpu == 0 && job_least_cpus(job) < times(2, demand->min_nodes))
        return 1;
    return job_number(job, OPT_SOCKETS_PER_NODE, 1);
}

static void read_scope(struct arena *arena, const struct job *job, enum gres_scope scope,
                       struct demand *demand)
{
    const struct gres_list list = job_gres(arena, job, scope);
    const int64_t sockets = scope == PER_SOCKET ? sockets_counted(job, demand) : 1;

    for (size_t i = 0; i < list.count; i++) {
        struct gres_need *const need = need_for(arena, demand, &list.items[i]);
        const int64_t count = list.items[i].count;
        if (scope == PER_JOB) {
            need->per_job = larger(need->per_job, count);
        } else if (scope == PER_TASK) {
            need->per_task = larger(need->per_task, count);
        } else {
            need->per_node = larger(need->per_node, times(count, sockets));
            need->least_per_node = larger(need->least_per_node, count);
        }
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
    /* --ntasks-per-gpu with no count of GPUs asks for as many as the tasks need. */
    if (demand->tasks_per_gpu > 0 && !(job->present & GPU_OPTIONS & GRES_OPTIONS))
        need_for(arena, demand, &(struct gres){.name = "gpu"})->per_job =
            divide_up(larger(demand->tasks, 1), demand->tasks_per_gpu);
    total_gpus(demand);
    for (size_t i = 0; i < demand->gres_count; i++)
        if (text_equal(demand->gres[i].name, "shard") || text_equal(demand->gres[i].name, "mps"))
            demand->shares_a_gpu = true;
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

/* job_settle() keeps only the text of such an option. */
static int64_t tasks_of_missing_gpu(const struct job *job)
{
    const char *text = job_has(job, OPT_TASKS_PER_GPU) ? NULL : job_named(job, "ntasks-per-gpu");
    int64_t tasks = 0;

    return text && digits_read(&text, &tasks) ? tasks : 0;
}

/* Whether Slurm may start the job although its tasks do not fit --ntasks-per-node. */
static bool may_exceed_tasks_per_node(const struct demand *demand,
                                      const struct scheduler_quirks *quirks)
{
    const bool counts_only_gpus = demand->cpus_per_gpu > 0 && quirks->exceeds_tasks_per_node;
    const bool counts_no_tasks = demand->overcommit || demand->whole_nodes;

    return demand->tasks_per_node > 0 && (counts_only_gpus || counts_no_tasks);
}

/* The options that need no working out. */
static struct demand as_stated(const struct job *job)
{
    return (struct demand){
        .min_nodes = larger(job_number(job, OPT_MIN_NODES, 1), 1),
        .max_nodes = job_number(job, OPT_MAX_NODES, UNLIMITED),
        .tasks = job_number(job, OPT_TASKS, 0),
        .tasks_per_node = job_number(job, OPT_TASKS_PER_NODE, 0),
        .tasks_per_socket = job_number(job, OPT_TASKS_PER_SOCKET, 0),
        .tasks_per_core = job_number(job, OPT_TASKS_PER_CORE, 0),
        .tasks_per_gpu = job_number(job, OPT_TASKS_PER_GPU, 0),
        .tasks_of_missing_gpu = tasks_of_missing_gpu(job),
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
        .aims_for_most_nodes = job_has(job, OPT_MAX_NODES) && !job_has(job, OPT_USE_MIN_NODES),
        .all_memory = job_number(job, OPT_MEMORY_PER_NODE, 1) == 0,
        .overcommit = job_number(job, OPT_OVERCOMMIT, 0) != 0,
        .whole_nodes = job_is_exclusive(job) || job_has(job, OPT_CORE_SPEC),
    };
}

struct demand demand_of(struct arena *arena, const struct job *job,
                        const struct scheduler_quirks *quirks)
{
    struct demand demand = as_stated(job);

    demand.max_nodes = larger(demand.max_nodes, demand.min_nodes);
    demand.exceeds_tasks_per_node = may_exceed_tasks_per_node(&demand, quirks) &&
                                    demand.tasks > times(demand.tasks_per_node, demand.max_nodes);
    if (demand.exceeds_tasks_per_node)
        demand.tasks_per_node = divide_up(demand.tasks, demand.max_nodes);
    if (job->present & (GRES_OPTIONS | GPU_OPTIONS))
        read_gres(arena, job, &demand);

    /* Some clients send --ntasks-per-node as a total too, even without --nodes. */
    const bool total_is_the_clients =
        !job_has(job, OPT_MAX_NODES) &&
        demand.tasks == times(demand.tasks_per_node, demand.min_nodes);
    if (total_is_the_clients)
        demand.tasks = 0;
    if (job_number(job, OPT_CPUS, 0) > job_least_cpus(job))
        spread_cpus(job_number(job, OPT_CPUS, 0), &demand);
    return demand;
}

int64_t demand_narrowest(const struct demand *demand)
{
    if (demand->tasks_per_node == 0)
        return demand->min_nodes;

    const int64_t for_tasks = divide_up(demand->tasks, demand->tasks_per_node);
    return larger(demand->min_nodes, smaller(for_tasks, demand->max_nodes));
}

int64_t demand_widest(const struct demand *demand)
{
    if (demand->max_nodes < UNLIMITED)
        return demand->max_nodes;

    /* Each node gets a task, or one of a resource that is counted for the whole job. */
    int64_t nodes = divide_up(demand->tasks, larger(demand->tasks_per_node, 1));
    for (size_t i = 0; i < demand->gres_count; i++)
        nodes = larger(nodes, demand->gres[i].per_job);
    return larger(nodes, larger(demand->min_nodes, demand->stray_nodes));
}

int64_t demand_least_tasks(const struct demand *demand)
{
    /* With a total of tasks, --ntasks-per-node is only a maximum. */
    if (demand->tasks > 0)
        return 1;
    return larger(demand->tasks_per_node, 1);
}

int64_t demand_least_tasks_on(const struct demand *demand, int64_t nodes)
{
    if (demand->tasks_per_node == 0)
        return 1;

    const int64_t left_over = demand->tasks - times(nodes - 1, demand->tasks_per_node);
    return larger(demand_least_tasks(demand), smaller(left_over, demand->tasks_per_node));
}

int64_t demand_entry_tasks(const struct demand *demand)
{
    if (demand->overcommit)
        return demand_least_tasks(demand);
    return larger(demand->tasks_per_node, 1);
}

int64_t demand_gpus_of_min_cpus(const struct demand *demand)
{
    return times(demand->min_cpus_per_node / demand->cpus_per_task, demand->gpus_per_task);
}

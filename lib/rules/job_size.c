#include "rules/job_size.h"

static const struct job *job_of(const struct rule_run *run)
{
    return &run->candidate->job;
}

static struct value amount(enum type type, int64_t number)
{
    return number_value(type, (double)number);
}

static struct layout layout_of(struct rule_run *run)
{
    return candidate_smallest_layout(run_with_defaults(run));
}

#define LAYOUT_GETTER(name, member)                                                                \
    GETTER(name)                                                                                   \
    {                                                                                              \
        return amount(field->type, layout_of(run).member);                                         \
    }
LAYOUT_GETTER(get_nodes, nodes)
LAYOUT_GETTER(get_tasks, total.tasks)
LAYOUT_GETTER(get_tasks_per_node, busiest.tasks)
LAYOUT_GETTER(get_cpus, total.cpus)
LAYOUT_GETTER(get_cores, total.cores)
LAYOUT_GETTER(get_cpus_per_node, busiest.cpus)

/* Most jobs ask for none, and then no layout is needed. */
GETTER(get_gpus)
{
    if (!(job_of(run)->present & GPU_OPTIONS))
        return amount(TYPE_NUMBER, 0);

    const struct layout layout = layout_of(run);
    return amount(TYPE_NUMBER, field->option == OPT_GPUS ? layout.total.gpus : layout.busiest.gpus);
}

GETTER(get_max_nodes)
{
    return amount(TYPE_NUMBER, job_number(job_of(run), OPT_MAX_NODES, layout_of(run).nodes));
}

/* `dividend` for each of `divisor`, and no value where either is 0. */
static struct value ratio(enum type type, int64_t dividend, int64_t divisor)
{
    return dividend > 0 && divisor > 0 ? number_value(type, (double)dividend / (double)divisor)
                                       : (struct value){0};
}

GETTER(get_cpus_per_task)
{
    return amount(TYPE_NUMBER, job_number(job_of(run), OPT_CPUS_PER_TASK, 1));
}

GETTER(get_cpus_per_gpu)
{
    const struct share total = layout_of(run).total;

    return ratio(TYPE_NUMBER, total.cpus, total.gpus);
}

GETTER(get_gpus_per_task)
{
    const struct share total = layout_of(run).total;

    return number_value(TYPE_NUMBER, (double)total.gpus / (double)total.tasks);
}

GETTER(get_gpus_per_socket)
{
    return amount(TYPE_NUMBER, job_gpus(run->arena, job_of(run), PER_SOCKET));
}

GETTER(get_threads_per_core)
{
    const struct node_type *const type = candidate_best_fit(run_with_defaults(run))->smallest;

    return amount(TYPE_NUMBER,
                  job_number(job_of(run), OPT_THREADS_PER_CORE, type ? type->threads_per_core : 1));
}

GETTER(get_memory)
{
    const struct layout layout = layout_of(run);

    switch (field->option) {
    case OPT_MEMORY_PER_NODE:
        return ratio(TYPE_SIZE, layout.busiest.memory_mib, 1);
    case OPT_MEMORY_PER_CPU:
        return ratio(TYPE_SIZE, layout.total.memory_mib, layout.total.cpus);
    case OPT_MEMORY_PER_GPU:
        return ratio(TYPE_SIZE, layout.total.memory_mib, layout.total.gpus);
    default:
        return ratio(TYPE_SIZE, layout.total.memory_mib, 1);
    }
}

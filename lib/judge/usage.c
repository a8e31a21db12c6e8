/* The most that an accepted job can use. */
#include "judge/pipeline.h"

static int64_t most_nodes(const struct candidate *candidate, const struct fit *fit)
{
    const struct demand *const demand = candidate_demand(candidate);
    const bool nodes_are_alike = fit->misfit == FITS && fit->smallest == fit->largest;
    const bool wants_no_more =
        demand->max_nodes == UNLIMITED || job_has(&candidate->job, OPT_USE_MIN_NODES);

    /* Whole nodes are filled one by one, so no more are taken than the job needs. */
    if (demand->whole_nodes && nodes_are_alike && wants_no_more)
        return fit->nodes;
    return smaller(demand_widest(demand), larger(fit->available, 1));
}

/* Each node rounds its share up to whole tasks a node, and to whole cores. */
static int64_t most_cores(const struct demand *demand, const struct node_type *type,
                          const struct layout *layout)
{
    int64_t rounded = 0;

    if (demand->tasks_per_node > 0)
        rounded = times(layout->nodes, layout->busiest.cores);
    else if (type && type->threads_per_core > 1)
        rounded = smaller(layout->total.cpus, layout->total.cores + layout->nodes - 1);
    return larger(layout->total.cores, rounded);
}

static struct usage usage_of(const struct candidate *candidate)
{
    const struct fit *const fit = candidate_best_fit(candidate);
    const struct demand *const demand = candidate_demand(candidate);
    const struct layout layout = demand_layout(demand, fit->largest, most_nodes(candidate, fit));
    const int64_t minutes = times(job_number(&candidate->job, OPT_TIME, UNLIMITED),
                                  evaluation_array_size(candidate->evaluation));

    return (struct usage){
        .core_minutes = times(most_cores(demand, fit->largest, &layout), minutes),
        .gpu_minutes = times(layout.allocated_gpus, minutes),
    };
}

struct usage policy_usage(struct arena *arena, const struct policy *policy, const struct job *job,
                          const struct context *context)
{
    struct evaluation evaluation = evaluation_start(arena, policy, job, context);
    struct list names = asked_partitions(arena, job, context);
    struct usage most = {0};

    if (names.count == 0)
        list_add(arena, &names, NULL);
    for (size_t i = 0; i < names.count; i++) {
        const struct candidate candidate = candidate_in(&evaluation, names.items[i], job);
        const struct usage usage = usage_of(&candidate);

        most.core_minutes = larger(most.core_minutes, usage.core_minutes);
        most.gpu_minutes = larger(most.gpu_minutes, usage.gpu_minutes);
    }
    return most;
}

/* The most that an accepted job can use. */
#include "judge/inquiry.h"

static struct usage usage_in(struct trial *trial)
{
    const struct fit *const fit = trial_best_fit(trial);
    const struct demand *const demand = &trial_placement(trial)->demand;
    const struct node_type *type = fit->largest;
    /* Whole nodes are filled one by one, so no more are taken than the smallest would need. */
    int64_t nodes = smaller(demand_widest(demand), larger(fit->available, 1));

    if (demand->whole_nodes && fit->misfit == FITS && fit->smallest == type &&
        (demand->max_nodes == UNLIMITED || job_has(&trial->job, OPT_USE_MIN_NODES)))
        nodes = fit->nodes;

    const struct layout layout = demand_layout(demand, type, nodes);
    const int64_t minutes =
        times(job_number(&trial->job, OPT_TIME, UNLIMITED), trial_array_size(trial));
    /* Each node rounds its share up to whole tasks a node, and to whole cores. */
    const int64_t by_node = times(nodes, layout.busiest.cores);
    const int64_t rounded = demand->tasks_per_node > 0 ? by_node
                            : type && type->threads_per_core > 1
                                ? smaller(layout.total.cpus, layout.total.cores + nodes - 1)
                                : 0;
    return (struct usage){times(larger(layout.total.cores, rounded), minutes),
                          times(layout.allocated_gpus, minutes)};
}

struct usage policy_usage(struct arena *arena, const struct policy *policy, const struct job *job,
                          const struct context *context)
{
    const struct list names = asked_partitions(arena, job, context);
    struct docket docket = {.arena = arena, .site = &policy->site};
    struct usage most = {0};

    for (size_t i = 0; i == 0 || i < names.count; i++) {
        const char *const name = i < names.count ? names.items[i] : NULL;
        struct trial trial;
        trial_start(&trial, &docket, site_partition(&policy->site, name), name, job);

        const struct usage usage = usage_in(&trial);
        most = (struct usage){larger(most.core_minutes, usage.core_minutes),
                              larger(most.gpu_minutes, usage.gpu_minutes)};
    }
    return most;
}

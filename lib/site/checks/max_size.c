/* max-size: the most CPUs, GPUs and memory for one job. */
#include <inttypes.h>

#include "site/trial.h"

static bool has_limits(const struct partition *partition)
{
    return partition->max_cpus < UNLIMITED || partition->max_gpus < UNLIMITED ||
           partition->max_memory_mib < UNLIMITED;
}

static void test_count(struct trial *trial, enum refusal_code code, const char *what, int64_t asked,
                       int64_t limit)
{
    if (asked > limit)
        trial_report(trial, code, asked,
                     "A job in %s can use %" PRId64 " %s%s. You asked for %" PRId64 "%s.",
                     trial_where(trial), limit, what, plural(limit), asked,
                     trial->placement.demand.whole_nodes ? ", in whole nodes" : "");
}

static void test(struct trial *trial)
{
    const struct partition *const partition = trial->placement.partition;
    struct arena *const arena = trial->docket->arena;

    if (!has_limits(partition))
        return;

    const struct layout layout = trial_smallest_layout(trial);
    test_count(trial, CODE_CPUS, "CPU", layout.total.cpus, partition->max_cpus);
    test_count(trial, CODE_GRES, "GPU", layout.allocated_gpus, partition->max_gpus);
    if (layout.total.memory_mib > partition->max_memory_mib)
        trial_report(trial, CODE_MEMORY, layout.total.memory_mib,
                     "A job in %s can use %s of memory. You asked for %s.", trial_where(trial),
                     size_format(arena, partition->max_memory_mib),
                     size_format(arena, layout.total.memory_mib));
}

/* What is asked per node grows with the nodes, so the job gets no more than keep it within. */
static void narrow(struct trial *trial)
{
    const struct partition *const partition = trial->placement.partition;

    if (!has_limits(partition))
        return;

    const struct fit *const fit = trial_best_fit(trial);
    const struct demand *const demand = &trial->placement.demand;
    const int64_t widest = demand_widest(demand);
    int64_t low = fit->nodes;
    for (int64_t high = widest, guess = high; low < high; guess = low + (high - low + 1) / 2) {
        const struct layout layout = demand_layout(demand, fit->largest, guess);
        if (layout.total.cpus <= partition->max_cpus &&
            layout.allocated_gpus <= partition->max_gpus &&
            layout.total.memory_mib <= partition->max_memory_mib)
            low = guess;
        else
            high = guess - 1;
    }
    if (low < widest)
        trial_cap_nodes(trial, low, "more nodes would take it over the size limit");
}

const struct check max_size_check = {
    .name = "max-size",
    .reads = LAYOUT_OPTIONS,
    .test = test,
    .narrow = narrow,
    .knobs = {KNOB_MEMORY, KNOB_GPUS, KNOB_NODES, KNOB_TASKS_PER_NODE, KNOB_TASKS,
              KNOB_CPUS_PER_TASK, KNOB_CPUS_PER_GPU},
};

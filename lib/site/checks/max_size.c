/* max-size: the most CPUs, GPUs and memory for one job. */
#include <inttypes.h>

#include "job/derive.h"
#include "site/checks/narrowing.h"

static bool has_limits(const struct partition *partition)
{
    return partition->max_cpus < UNLIMITED || partition->max_gpus < UNLIMITED ||
           partition->max_memory_mib < UNLIMITED;
}

static void test_count(struct trial *trial, enum refusal_code code, const char *what, int64_t asked,
                       int64_t limit, bool rounded)
{
    if (asked > limit)
        trial_report(trial, code, asked,
                     "A job in %s can use %" PRId64 " %s%s. You asked for %" PRId64 "%s.",
                     trial_where(trial), limit, what, plural(limit), asked,
                     trial->placement.demand.whole_nodes ? ", in whole nodes"
                     : rounded                           ? ", in whole cores"
                                                         : "");
}

static bool is_within(const struct partition *partition, const struct layout *layout)
{
    return layout->total.allocated_cpus <= partition->max_cpus &&
           layout->allocated_gpus <= partition->max_gpus &&
           layout->total.allocated_memory_mib <= partition->max_memory_mib;
}

/* The node types that the job might get, by what so many of them would come to. */
struct survey {
    bool any_within;
    bool any_over;
    struct type_set over;
    struct layout worst; /* one that is over */
};

static struct survey survey(struct trial *trial, const struct demand *demand, int64_t nodes)
{
    const struct placement *const placement = trial_placement(trial);
    const struct partition *const partition = placement->partition;
    struct survey found = {0};

    for (size_t i = 0; i < partition->hardware.share_count || i == 0; i++) {
        const struct node_type *const type =
            partition->hardware.share_count ? partition->hardware.shares[i].type : NULL;
        if (type && !placement_can_use(placement, i))
            continue;

        const struct layout layout = demand_layout(demand, type, nodes);
        if (is_within(partition, &layout)) {
            found.any_within = true;
        } else {
            found.any_over = true;
            found.worst = layout;
            type_set_add(&found.over, i);
        }
    }
    return found;
}

static void report(struct trial *trial, const struct layout *layout)
{
    const struct partition *const partition = trial->placement.partition;
    struct arena *const arena = trial->docket->arena;
    const int64_t memory_mib = layout->total.allocated_memory_mib;

    test_count(trial, CODE_CPUS, "CPU", layout->total.allocated_cpus, partition->max_cpus,
               layout->total.allocated_cpus > layout->total.cpus);
    test_count(trial, CODE_GRES, "GPU", layout->allocated_gpus, partition->max_gpus, false);
    if (memory_mib > partition->max_memory_mib)
        trial_report(trial, CODE_MEMORY, memory_mib,
                     "A job in %s can use %s of memory. You asked for %s.", trial_where(trial),
                     size_format(arena, partition->max_memory_mib), size_format(arena, memory_mib));
}

static void test(struct trial *trial)
{
    if (!has_limits(trial->placement.partition))
        return;

    const struct layout layout = trial_smallest_layout(trial);
    if (!is_within(trial->placement.partition, &layout) &&
        !survey(trial, &trial->placement.demand, layout.nodes).any_within)
        report(trial, &layout);
}

/* The most that Slurm might give: 22.05 fills --ntasks-per-node on every node. */
static struct survey survey_worst(struct trial *trial, int64_t nodes)
{
    struct demand demand = trial_placement(trial)->demand;

    if (demand.tasks_per_node > 0 && demand.gpus_per_task == 0)
        demand.tasks = 0;
    return survey(trial, &demand, nodes);
}

static void balance_tasks(struct trial *trial, int64_t nodes)
{
    const struct demand *const demand = &trial->placement.demand;
    struct job job = trial->job;

    job_set_number(&job, OPT_TASKS_PER_NODE, divide_up(demand->tasks, nodes));
    if (demand->tasks == 0 || divide_up(demand->tasks, nodes) >= demand->tasks_per_node ||
        job_starves_min_cpus(&job) || job_contradiction(trial->docket->arena, &job))
        return;
    if (loses_a_thread(trial, &job)) {
        struct trial probe;
        job = with_memory_per_node(&job);
        /* That rounds each node's memory up, which must not get the job refused. */
        trial_start_probe(&probe, trial, &job);
        if (survey(&probe, &trial_placement(&probe)->demand, nodes).any_over)
            return;
    }
    trial_rewrite(trial, &job, "spread evenly, to stay within the size limit");
}

static void avoid_large_nodes(struct trial *trial, const struct type_set *types)
{
    struct trial probe;

    trial_start_probe(&probe, trial, &trial->job);
    if (!job_avoid_types(trial->docket->arena, &probe.job, trial->placement.partition, types) ||
        !trial_fits(&probe, FIT_ALL) ||
        trial_fit(&probe, FIT_ALL)->nodes > trial->placement.partition->max_nodes)
        return;
    trial_rewrite(trial, &probe.job, "larger nodes would take it over the size limit");
}

/* Whether the job would be over with all of its nodes' GPUs. */
static bool more_gpus_would_exceed(struct trial *trial)
{
    struct demand demand = trial_placement(trial)->demand;

    demand.gpus_per_node = UNLIMITED;
    return survey(trial, &demand, demand_widest(&demand)).any_over;
}

/* What is asked per node grows with the nodes, so the job gets no more than keep it within. */
static void narrow(struct trial *trial)
{
    if (!has_limits(trial->placement.partition) || trial_best_fit(trial)->misfit != FITS)
        return;
    if (job_has(&trial->job, OPT_GPUS_PER_SOCKET) && more_gpus_would_exceed(trial))
        narrow_socket_gpus(trial);
    if (job_has(&trial->job, OPT_CPUS_PER_GPU) && more_gpus_would_exceed(trial))
        narrow_cpus_per_gpu(trial, UNLIMITED);
    if (survey_worst(trial, trial_best_fit(trial)->nodes).any_over)
        balance_tasks(trial, trial_best_fit(trial)->nodes);

    struct survey fewest = survey_worst(trial, trial_best_fit(trial)->nodes);
    if (fewest.any_over && fewest.any_within) {
        avoid_large_nodes(trial, &fewest.over);
        fewest = survey_worst(trial, trial_best_fit(trial)->nodes);
    }
    if (fewest.any_over &&
        survey(trial, &trial->placement.demand, trial_best_fit(trial)->nodes).any_over) {
        report(trial, &fewest.worst);
        return;
    }

    const int64_t widest = demand_widest(&trial->placement.demand);
    int64_t low = trial_best_fit(trial)->nodes;
    for (int64_t high = widest, guess = high; low < high; guess = low + (high - low + 1) / 2)
        if (survey_worst(trial, guess).any_over)
            high = guess - 1;
        else
            low = guess;
    if (low < widest)
        narrow_nodes(trial, low, "more nodes would take it over the size limit");
}

const struct check max_size_check = {
    .name = "max-size",
    .reads = LAYOUT_OPTIONS,
    .test = test,
    .narrow = narrow,
    .knobs = {KNOB_MEMORY, KNOB_GPUS, KNOB_NODES, KNOB_TASKS_PER_NODE, KNOB_TASKS,
              KNOB_CPUS_PER_TASK, KNOB_CPUS_PER_GPU},
};

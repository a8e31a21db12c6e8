#include "site/size.h"

#include <inttypes.h>

#include "site/check.h"

static bool is_within(const struct partition *partition, const struct layout *layout)
{
    return layout->total.allocated_cpus <= partition->max_cpus &&
           layout->allocated_gpus <= partition->max_gpus &&
           layout->total.allocated_memory_mib <= partition->max_memory_mib;
}

/* Returns whether the layout is over. */
static bool survey_add(struct size_survey *survey, const struct partition *partition,
                       struct layout layout)
{
    if (is_within(partition, &layout)) {
        survey->any_within = true;
        return false;
    }
    survey->any_over = true;
    survey->example = layout;
    return true;
}

struct size_survey size_survey(const struct candidate *candidate, const struct demand *demand,
                               int64_t nodes)
{
    const struct placement *const placement = candidate_placement(candidate);
    struct size_survey survey = {0};

    if (placement->hardware->share_count == 0)
        survey_add(&survey, candidate->partition, demand_layout(demand, NULL, nodes));
    for (size_t i = 0; i < placement->hardware->share_count; i++) {
        if (!placement_can_use(placement, i))
            continue;

        const struct layout layout = demand_layout(demand, placement_type(placement, i), nodes);
        if (survey_add(&survey, candidate->partition, layout))
            type_set_add(&survey.over, i);
    }
    return survey;
}

bool size_is_always_over(const struct candidate *candidate)
{
    const struct layout smallest = candidate_smallest_layout(candidate);

    /* The node with the fewest cores need not be the one with the fewest threads or GPUs. */
    return !is_within(candidate->partition, &smallest) &&
           !size_survey(candidate, candidate_demand(candidate), smallest.nodes).any_within;
}

static void report_count(const struct candidate *candidate, struct findings *findings,
                         enum refusal_code code, const char *what, int64_t asked, int64_t limit,
                         const char *rounding)
{
    if (asked > limit)
        check_report(candidate, findings, code, asked,
                     "A job in %s can use %" PRId64 " %s%s. You asked for %" PRId64 "%s.",
                     candidate_where(candidate), limit, what, plural(limit), asked, rounding);
}

void size_report(const struct candidate *candidate, struct findings *findings,
                 const struct layout *layout)
{
    struct arena *const arena = candidate->evaluation->arena;
    const struct partition *const partition = candidate->partition;
    const int64_t memory_mib = layout->total.allocated_memory_mib;
    const char *cpu_rounding = "";
    const char *gpu_rounding = "";

    if (candidate_demand(candidate)->whole_nodes)
        cpu_rounding = gpu_rounding = ", in whole nodes";
    else if (layout->total.allocated_cpus > layout->total.cpus)
        cpu_rounding = ", in whole cores";
    report_count(candidate, findings, CODE_CPUS, "CPU", layout->total.allocated_cpus,
                 partition->max_cpus, cpu_rounding);
    report_count(candidate, findings, CODE_GRES, "GPU", layout->allocated_gpus, partition->max_gpus,
                 gpu_rounding);
    if (memory_mib > partition->max_memory_mib)
        check_report(candidate, findings, CODE_MEMORY, memory_mib,
                     "A job in %s can use %s of memory. You asked for %s.",
                     candidate_where(candidate), size_format(arena, partition->max_memory_mib),
                     size_format(arena, memory_mib));
}

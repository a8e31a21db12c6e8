#include "site/size.h"

#include <inttypes.h>

#include "site/check.h"
#include "site/surplus.h"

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

typedef struct layout layout_on(const struct placement *placement, const struct node_type *type,
                                int64_t nodes);

static struct layout needed_layout(const struct placement *placement, const struct node_type *type,
                                   int64_t nodes)
{
    return demand_layout(&placement->demand, type, nodes);
}

/* Lays `subject` out on each type that the candidate's own job can use. */
static struct size_survey survey_types(const struct candidate *candidate,
                                       const struct placement *subject, layout_on *lay_out,
                                       int64_t nodes)
{
    const struct placement *const placement = candidate_placement(candidate);
    struct size_survey survey = {0};

    if (placement->hardware->share_count == 0)
        survey_add(&survey, candidate->partition, lay_out(subject, NULL, nodes));
    for (size_t i = 0; i < placement->hardware->share_count; i++) {
        if (!placement_can_use(placement, i))
            continue;

        const struct layout layout = lay_out(subject, placement_type(placement, i), nodes);
        if (survey_add(&survey, candidate->partition, layout))
            type_set_add(&survey.over, i);
    }
    return survey;
}

struct size_survey size_survey(const struct candidate *candidate, const struct demand *demand,
                               int64_t nodes)
{
    struct placement subject = *candidate_placement(candidate);

    subject.demand = *demand;
    return survey_types(candidate, &subject, needed_layout, nodes);
}

struct size_survey size_survey_most(const struct candidate *candidate, int64_t nodes)
{
    return survey_types(candidate, candidate_placement(candidate), largest_layout, nodes);
}

bool size_is_always_over(const struct candidate *candidate)
{
    const struct layout smallest = candidate_smallest_layout(candidate);

    /* The node with the fewest cores need not be the one with the fewest threads or GPUs. */
    return !is_within(candidate->partition, &smallest) &&
           !size_survey(candidate, candidate_demand(candidate), smallest.nodes).any_within;
}

/* How a refusal speaks of the job's amounts. */
struct wording {
    const char *lead;
    const char *after_cpus;
    const char *after_gpus;
};

static void report_count(const struct candidate *candidate, struct findings *findings,
                         enum refusal_code code, const char *what, int64_t asked, int64_t limit,
                         const char *lead, const char *rounding)
{
    if (asked > limit)
        check_report(candidate, findings, code, asked,
                     "A job in %s can use %" PRId64 " %s%s. %s %" PRId64 "%s.",
                     candidate_where(candidate), limit, what, plural(limit), lead, asked, rounding);
}

static void report(const struct candidate *candidate, struct findings *findings,
                   const struct layout *layout, const struct wording *wording)
{
    struct arena *const arena = candidate->evaluation->arena;
    const struct partition *const partition = candidate->partition;
    const int64_t memory_mib = layout->total.allocated_memory_mib;

    report_count(candidate, findings, CODE_CPUS, "CPU", layout->total.allocated_cpus,
                 partition->max_cpus, wording->lead, wording->after_cpus);
    report_count(candidate, findings, CODE_GRES, "GPU", layout->allocated_gpus, partition->max_gpus,
                 wording->lead, wording->after_gpus);
    if (memory_mib > partition->max_memory_mib)
        check_report(candidate, findings, CODE_MEMORY, memory_mib,
                     "A job in %s can use %s of memory. %s %s.", candidate_where(candidate),
                     size_format(arena, partition->max_memory_mib), wording->lead,
                     size_format(arena, memory_mib));
}

void size_report(const struct candidate *candidate, struct findings *findings,
                 const struct layout *layout)
{
    struct wording wording = {"You asked for", "", ""};

    if (candidate_demand(candidate)->whole_nodes)
        wording.after_cpus = wording.after_gpus = ", in whole nodes";
    else if (layout->total.allocated_cpus > layout->total.cpus)
        wording.after_cpus = ", in whole cores";
    report(candidate, findings, layout, &wording);
}

void size_report_surplus(const struct candidate *candidate, struct findings *findings,
                         const struct layout *layout)
{
    report(candidate, findings, layout,
           &(struct wording){"With your options, Slurm could give it", "", ""});
}

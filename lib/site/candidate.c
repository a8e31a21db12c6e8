#include "site/candidate.h"

#include <string.h>

#include "site/check.h"

enum {
    SHOWN_NAME_BYTES = 64
};

/* Every check and many fields start from the same placement and fits, so each is worked out once
 * for a job, when it is first asked for. */
struct workings {
    bool has_placement;
    struct placement placement;
    const char *constraint; /* the text that the placement's was read from, or NULL */
    bool has_fit[FIT_ALL + 1];
    struct fit fits[FIT_ALL + 1];
};

struct candidate candidate_new(struct evaluation *evaluation, const char *name,
                               const struct partition *partition, const struct job *job)
{
    return (struct candidate){
        .evaluation = evaluation,
        .name = name,
        .partition = partition,
        .job = *job,
        .workings = ARENA_NEW(evaluation->arena, struct workings, 1),
    };
}

struct candidate candidate_in(struct evaluation *evaluation, const char *name,
                              const struct job *job)
{
    return candidate_new(evaluation, name, site_partition(evaluation->site, name), job);
}

struct candidate candidate_with_job(const struct candidate *model, const struct job *job)
{
    struct candidate variant = {
        .evaluation = model->evaluation,
        .name = model->name,
        .partition = model->partition,
        .job = *job,
        .waived = model->waived,
        .workings = model->workings,
    };

    candidate_job_changed(&variant);
    return variant;
}

void candidate_job_changed(struct candidate *candidate)
{
    const struct workings *const old = candidate->workings;
    struct workings *const fresh = ARENA_NEW(candidate->evaluation->arena, struct workings, 1);

    /* A constraint can be long, and seldom is what changed. */
    fresh->constraint = old->constraint;
    fresh->placement.constraint = old->placement.constraint;
    candidate->workings = fresh;
    candidate->with_defaults = NULL;
}

void candidate_rewrite(struct candidate *candidate, const struct job *job, enum check_id check,
                       const char *note)
{
    const struct evaluation *const evaluation = candidate->evaluation;

    if (evaluation->tracing)
        *ARENA_PUSH(evaluation->arena, candidate->reasons, candidate->reason_count) =
            (struct reason){
                .rule = checks[check]->name,
                .partition = candidate->name,
                .note = note,
                .changed = job_differences(&candidate->job, job),
            };
    candidate->job = *job;
    candidate_job_changed(candidate);
}

bool candidate_is_refused(const struct candidate *candidate)
{
    return findings_refuse(&candidate->findings);
}

bool candidate_enforces(const struct candidate *candidate, enum check_id check)
{
    return candidate->evaluation->site->check_modes[check] == MODE_ENFORCE &&
           !(candidate->waived & CHECK(check));
}

const char *candidate_where(const struct candidate *candidate)
{
    if (!candidate->name)
        return "cluster";
    return text_printable(candidate->evaluation->arena, candidate->name, SHOWN_NAME_BYTES);
}

size_t candidate_cost(const struct candidate *candidate)
{
    const char *const constraint = job_text(&candidate->job, OPT_CONSTRAINT);
    const size_t constraint_bytes = constraint ? strlen(constraint) : 0;
    const size_t gres = job_gres_entries(&candidate->job);
    const size_t reading = 2 * constraint_bytes + 8 * gres * gres;
    size_t for_each_type = STEPS_PER_NODE_TYPE;

    /* Only choices and counts make a constraint's terms meet each node type. */
    if (constraint && strpbrk(constraint, "[*"))
        for_each_type += constraint_bytes / 2;
    for_each_type = for_each_type * (2 + gres) / 2;
    return STEPS_PER_CANDIDATE + reading +
           for_each_type * candidate->partition->hardware.share_count;
}

const struct placement *candidate_placement(const struct candidate *candidate)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    struct workings *const workings = candidate->workings;
    struct placement *const placement = &workings->placement;
    const char *const constraint = job_text(&candidate->job, OPT_CONSTRAINT);

    if (workings->has_placement)
        return placement;
    placement->partition = candidate->partition;
    placement->hardware = &candidate->partition->hardware;
    placement->gres_names = &evaluation->site->gres_names;
    placement->quirks = &evaluation->context->quirks;
    placement->demand = demand_of(evaluation->arena, &candidate->job, placement->quirks);
    if (!constraint || constraint != workings->constraint)
        placement->constraint = constraint_read(evaluation->arena, placement->hardware, constraint);
    workings->constraint = constraint;
    workings->has_placement = true;
    return placement;
}

const struct demand *candidate_demand(const struct candidate *candidate)
{
    return &candidate_placement(candidate)->demand;
}

const struct fit *candidate_fit(const struct candidate *candidate, unsigned flags)
{
    struct workings *const workings = candidate->workings;

    if (!workings->has_fit[flags])
        workings->fits[flags] = fit_find(candidate_placement(candidate), flags);
    workings->has_fit[flags] = true;
    return &workings->fits[flags];
}

bool candidate_fits(const struct candidate *candidate, unsigned flags)
{
    return candidate_fit(candidate, flags)->misfit == FITS;
}

unsigned candidate_base_flags(const struct candidate *candidate)
{
    return candidate_fits(candidate, FIT_COUNTS) ? FIT_COUNTS : 0;
}

const struct fit *candidate_best_fit(const struct candidate *candidate)
{
    const bool knows_gpus = !evaluation_lacks(candidate->evaluation, GPU_OPTIONS);
    unsigned wanted = FIT_COUNTS;

    if (candidate_enforces(candidate, CHECK_MEMORY))
        wanted |= FIT_MEMORY;
    if (candidate_enforces(candidate, CHECK_GPU_RESERVE) && knows_gpus)
        wanted |= FIT_RESERVE;
    /* Each subset of the flags, so that the counts are given up first and the reserve last. */
    for (unsigned flags = wanted; flags > 0; flags = (flags - 1) & wanted)
        if (candidate_fits(candidate, flags))
            return candidate_fit(candidate, flags);
    return candidate_fit(candidate, 0);
}

struct layout candidate_smallest_layout(const struct candidate *candidate)
{
    const struct fit *const fit = candidate_best_fit(candidate);
    const struct demand *const demand = candidate_demand(candidate);

    if (fit->misfit == FITS)
        return demand_layout(demand, fit->smallest, fit->nodes);
    return demand_layout(demand, NULL, demand_narrowest(demand));
}

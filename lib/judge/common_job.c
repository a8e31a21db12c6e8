/* Slurm stores one job for all members of a list, so each that is kept has to accept the same one.
 */
#include "judge/pipeline.h"
#include "site/defaults.h"
#include "site/narrowing/narrowing.h"

/* Whether the candidate accepts *job as it is, or narrowed, which is then done to *job. */
static bool accepts(const struct candidate *candidate, struct job *job)
{
    const option_set may_change = NARROWING_OPTIONS | OPTION(OPT_TIME);

    job_copy_options(job, &candidate->job, candidate->evaluation->member_options);
    if (!job_differences(job, &candidate->job))
        return true;

    struct candidate *const again = candidate_rule_again(candidate, job);
    if (!again)
        return false;
    candidate_judge(again);
    if (candidate_is_refused(again) || (job_differences(job, &again->job) & ~may_change))
        return false;
    *job = again->job;
    return true;
}

static bool are_alike(const struct evaluation *evaluation, const struct job *a, const struct job *b)
{
    return !(job_differences(a, b) & ~evaluation->member_options);
}

static bool accepts_unchanged(const struct candidate *candidate, const struct job *job)
{
    struct job copy = *job;

    return accepts(candidate, &copy) && are_alike(candidate->evaluation, &copy, job);
}

/* Where the candidates' defaults differ, the smallest serves them all. */
static void take_smaller_defaults(struct common_job *common, const struct candidate *candidate)
{
    FOR_EACH_OPTION (option, candidate->defaulted & candidate->job.present) {
        const option_set rivals = OPTION(option) & MEMORY_OPTIONS ? MEMORY_OPTIONS : OPTION(option);
        const bool is_missing = !(common->job.present & rivals);
        const bool is_smaller =
            option_table[option].kind != KIND_TEXT && (common->defaulted & OPTION(option)) &&
            job_number(&candidate->job, option, 0) < job_number(&common->job, option, 0);

        if (is_missing || is_smaller) {
            job_copy_options(&common->job, &candidate->job, OPTION(option));
            common->defaulted |= OPTION(option);
        }
    }
}

static bool make_room_for(struct common_job *common, const struct candidate *candidate)
{
    struct common_job wider = *common;

    take_smaller_defaults(&wider, candidate);
    if (!accepts(candidate, &wider.job))
        return false;
    if (!are_alike(candidate->evaluation, &wider.job, &common->job))
        for (size_t i = 0; i < common->taker_count; i++)
            if (!accepts_unchanged(common->takers[i], &wider.job))
                return false;
    *common = wider;
    return true;
}

bool common_job_add(struct common_job *common, struct candidate *candidate)
{
    if (common->taker_count == 0)
        *common = (struct common_job){.job = candidate->job, .defaulted = candidate->defaulted};
    else if (!make_room_for(common, candidate))
        return false;
    *ARENA_PUSH(candidate->evaluation->arena, common->takers, common->taker_count) = candidate;
    return true;
}

void candidates_write_defaults_alike(struct evaluation *evaluation)
{
    const option_set defaults = OPTION(OPT_TIME) | MEMORY_OPTIONS | OPTION(OPT_SHARING);
    option_set written = 0;

    for (size_t i = 0; i < evaluation->candidate_count; i++) {
        const struct candidate *const candidate = evaluation->candidates[i];
        if (!candidate_is_refused(candidate))
            written |= job_differences(evaluation->asked, &candidate->job) & defaults;
    }
    if (evaluation->candidate_count == 1 || evaluation->at_client || !written)
        return;

    const option_set before = evaluation->must_write;
    evaluation->must_write |= written;
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (!candidate_is_refused(evaluation->candidates[i]))
            defaults_apply(evaluation->candidates[i]);
    evaluation->must_write = before;
}

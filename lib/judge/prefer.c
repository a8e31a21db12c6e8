/* Slurm tries --prefer in place of --constraint, so a constraint alone confines nothing. Each kept
 * candidate is therefore judged once more, with the preference as its constraint. */
#include "judge/pipeline.h"
#include "site/narrowing/narrowing.h"

/* The preference, as the candidates that have been looked at need it. */
struct preference {
    const char *ruled;    /* with what the rules add to it */
    const char *narrowed; /* and what narrowing adds */
    bool fits;            /* the nodes of some candidate */
};

/* The same request with the preference for its constraint, after the rules. */
static const struct evaluation *rule_on_preference(struct evaluation *first, const char *preferred)
{
    struct evaluation *const second = ARENA_NEW(first->arena, struct evaluation, 1);
    struct job *const job = ARENA_NEW(first->arena, struct job, 1);

    *job = *first->asked;
    job_set_text(job, OPT_CONSTRAINT, preferred);
    *second = *first;
    second->asked = job;
    second->candidates = NULL;
    second->candidate_count = 0;
    second->candidates_made = 0;
    second->frozen = (struct findings){0};
    second->log = (struct job_log){0};
    candidates_list(second);
    candidates_apply_rules(second);
    return second;
}

/* The candidate of the second evaluation that the rules accept and treat like this one of the
 * first, but for its constraint. NULL if there is none. */
static struct candidate *twin_of(const struct candidate *kept, const struct evaluation *second)
{
    for (size_t i = 0; i < second->candidate_count; i++) {
        struct candidate *const twin = second->candidates[i];

        if (text_equal(twin->name, kept->name) && !candidate_is_refused(twin) &&
            !(job_differences(&twin->job, kept->ruled) & ~OPTION(OPT_CONSTRAINT)))
            return twin;
    }
    return NULL;
}

/* Whether the accepted job keeps to the policy on the twin's preferred nodes, or fits none. */
static bool can_be_preferred(struct candidate *twin, const struct job *accepted,
                             struct preference *preference)
{
    struct evaluation *const evaluation = twin->evaluation;
    const char *const ruled = job_text(&twin->job, OPT_CONSTRAINT);
    struct job job = *accepted;

    if (!preference->ruled)
        preference->ruled = preference->narrowed = ruled;
    if (!ruled || !text_equal(ruled, preference->ruled) ||
        !evaluation_spend(evaluation, candidate_cost(twin)))
        return false;
    exceptions_waive_checks(&evaluation->policy->rules->exceptions, twin);
    job_copy_options(&job, &twin->job, evaluation->member_options);
    job_set_text(&job, OPT_CONSTRAINT, preference->narrowed);

    const struct candidate there = narrowing_try(twin, &job);
    if (there.failed)
        return (there.failed & HARDWARE_CHECKS) && !(there.failed & ~HARDWARE_CHECKS);
    preference->fits = true;
    preference->narrowed = job_text(&there.job, OPT_CONSTRAINT);
    /* All else about the job is settled, and holds for both. */
    return !(job_differences(&job, &there.job) & NARROWING_OPTIONS & ~OPTION(OPT_CONSTRAINT));
}

/* What the accepted job may prefer, or NULL. */
static const char *allowed_preference(struct evaluation *evaluation, const struct job *accepted)
{
    const char *const typed = job_text(accepted, OPT_PREFER);
    const struct evaluation *const second = rule_on_preference(evaluation, typed);
    struct preference preference = {0};

    for (size_t i = 0; i < evaluation->candidate_count; i++) {
        if (!evaluation->candidates[i]->is_kept)
            continue;

        struct candidate *const twin = twin_of(evaluation->candidates[i], second);
        if (!twin || !can_be_preferred(twin, accepted, &preference))
            return NULL;
    }
    /* One that fits no node is left to Slurm, unless it is our addition that it cannot meet. */
    if (!preference.fits && !text_equal(preference.narrowed, typed))
        return NULL;
    return preference.narrowed;
}

static bool any_is_kept(const struct evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (evaluation->candidates[i]->is_kept)
            return true;
    return false;
}

void prefer_judge(struct evaluation *evaluation, struct verdict *verdict)
{
    if (!job_has(&verdict->job, OPT_PREFER) || evaluation->at_client || !any_is_kept(evaluation))
        return;

    const char *const allowed = allowed_preference(evaluation, &verdict->job);
    if (text_equal(allowed, job_text(&verdict->job, OPT_PREFER)))
        return;
    job_set_text(&verdict->job, OPT_PREFER, allowed);
    verdict->changed = job_differences(evaluation->asked, &verdict->job);
    if (evaluation->tracing)
        *ARENA_PUSH(evaluation->arena, verdict->reasons, verdict->reason_count) = (struct reason){
            .rule = own_refusals[REFUSAL_REQUEST],
            .note = allowed ? "Slurm tries it in place of the constraint"
                            : "on the preferred nodes the job would break the policy",
            .changed = OPTION(OPT_PREFER),
        };
}

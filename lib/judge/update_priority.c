/* What an owner may do to a job's priority. Slurm takes any hold from a plugin for the owner's own,
 * so `hold: admin` lasts only because each way to release the job is refused here. */
#include "judge/update_review.h"

/* Slurm does not show who held a job, so the owner's later hold of an approved job counts too. */
static bool awaits_approval(const struct job_update *update)
{
    return update->record.held_for_approval && job_has(&update->stored, OPT_HOLD) &&
           !update->started;
}

bool job_update_evades_approval(const struct job_update *update, option_set changing)
{
    const bool renices = (changing & OPTION(OPT_NICE)) != 0;
    const bool lifts_hold = update->priority == PRIORITY_RELEASE ||
                            update->priority == PRIORITY_NUMBER ||
                            (renices && update->nice_releases);

    return awaits_approval(update) && lifts_hold;
}

/* Slurm answers an owner's lower priority with an error, but sets the job's nice to 0 first. */
static bool resets_nice(const struct review *review)
{
    return review->update->priority == PRIORITY_NUMBER &&
           (review->policy->options_in_rules & OPTION(OPT_NICE)) &&
           job_number(&review->stored, OPT_NICE, 0) > 0;
}

static bool holds_approved_job(const struct job_update *update)
{
    return update->priority == PRIORITY_HOLD && update->record.held_for_approval &&
           !awaits_approval(update) && !update->started;
}

void judge_priority(const struct review *review, struct verdict *verdict)
{
    const char *const operator_only = own_refusals[REFUSAL_OPERATOR_ONLY];

    if (job_update_evades_approval(review->update, review->changing | verdict->changed))
        review_refuse(review, verdict, operator_only,
                      "This job waits for approval, and only an operator can release it.");
    else if (resets_nice(review))
        review_refuse(review, verdict, operator_only,
                      "Only an operator can change a job's priority. Raise its Nice instead.");
    else if (holds_approved_job(review->update))
        review_warn(review, verdict, operator_only,
                    "This job needed approval, so only an operator can release it again.");
}

/* Judges a job that is already queued, on behalf of an update. */
#include "judge/inquiry.h"

struct judgement policy_judge_queued(struct arena *arena, const struct policy *policy,
                                     const struct job *job, const struct context *context,
                                     const struct circumstances *circumstances)
{
    struct judgement judgement = {0};
    struct findings *const all = &judgement.findings;
    struct inquiry inquiry;

    inquiry_start(&inquiry, arena, policy, job, context);
    inquiry.hearing.docket.updating = true;
    inquiry.hearing.docket.excuses = circumstances->excuses;
    inquiry.hearing.stored = circumstances->stored;
    inquiry.hearing.touched = circumstances->touched;
    inquiry.hearing.changing = circumstances->changing;
    inquiry.hearing.frozen = circumstances->frozen;
    inquiry.hearing.steps_left = circumstances->steps_left;
    inquiry_judge(&inquiry, &judgement.verdict);

    judgement.steps_left = inquiry.hearing.steps_left;
    judgement.frozen = inquiry.hearing.frozen;
    for (size_t m = 0; m < inquiry.member_count; m++) {
        const struct findings *const own = &inquiry.members[m]->outcome.findings;

        for (size_t i = 0; i < own->count; i++)
            *ARENA_PUSH(arena, all->items, all->count) = own->items[i];
    }
    return judgement;
}

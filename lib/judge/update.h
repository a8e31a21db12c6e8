/* Judging a change to a job that is already queued. */
#ifndef SPOLICY_JUDGE_UPDATE_H
#define SPOLICY_JUDGE_UPDATE_H

#include "verdict.h"

/* Judges an update that sets the `touched` options of `stored` to what they are in `update`.
 * `changed` is what must be written over the update; an option in it that verdict->job does not
 * state must be cleared in the stored job. */
void policy_judge_update(struct arena *arena, const struct policy *policy, const struct job *stored,
                         const struct job *update, option_set touched,
                         const struct context *context, struct verdict *verdict);

#endif

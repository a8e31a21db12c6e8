/* What the files that judge an update share. */
#ifndef SPOLICY_JUDGE_UPDATE_REVIEW_H
#define SPOLICY_JUDGE_UPDATE_REVIEW_H

#include "policy.h"

/* The options by which the checks narrow a job. */
#define NARROWED_OPTIONS (NODE_OPTIONS | OPTION(OPT_TASKS_PER_NODE))

/* One update, while it is judged. */
struct review {
    struct arena *arena;
    const struct policy *policy;
    struct context context;
    const struct job_update *update;
    struct job stored;   /* with its whole list of QOS */
    struct job merged;   /* the stored job with the change made, and nothing derived again */
    option_set touched;  /* the options of the change that Slurm would act on */
    option_set changing; /* those of them that get a new value */
    int64_t steps_left;  /* one allowance of work serves the whole update */
    struct long_texts *long_texts;
    struct old_judgement *old_judgements; /* see old_job_judged() */
};

/* The job before the update, as the policy sees it. */
struct baseline {
    option_set derived;      /* the stored values that the policy gave */
    struct job job;          /* what the policy makes of the stored job without them */
    struct findings excuses; /* what it is guilty of already */
    struct findings frozen;  /* its frozen fields that the update changes */
};

/* update_review.c */

struct review review_start(struct arena *arena, const struct policy *policy,
                           const struct job_update *update, const struct context *context);

/* Whether the whole policy exempts the job's owner. */
bool review_is_exempt(const struct review *review);

/* Judges the stored job as if it had not stated the options `left_out`. With NULL for `excuses`,
 * this finds all that it is guilty of, and what it has frozen. */
struct judgement review_old_job(struct review *review, option_set left_out,
                                const struct findings *excuses);

/* Judges the job that results if `options` become what they are in `change`, and derives the
 * baseline's values again. The verdict changes only what is due to those options. */
struct verdict review_new_job(struct review *review, const struct baseline *baseline,
                              const struct job *change, option_set options);

/* Adds a refusal of the update's own to the verdict. */
void review_refuse(const struct review *review, struct verdict *verdict, const char *name,
                   const char *message);

/* Adds a warning of the update's own to the verdict. */
void review_warn(const struct review *review, struct verdict *verdict, const char *name,
                 const char *message);

/* update_baseline.c */

/* review_old_job(), which is done only once for the same question. `excuses` must last as long
 * as the review. */
const struct judgement *old_job_judged(struct review *review, option_set left_out,
                                       const struct findings *excuses);

/* The baseline in which all that the policy gave the job counts as derived. */
struct baseline baseline_find(struct review *review);

/* The baseline in which just these options count as derived. */
struct baseline baseline_with(struct review *review, option_set derived);

/* Whether the job's time limit is a default of Slurm's own, which the update leaves as it is. */
bool keeps_slurms_time(const struct review *review);

/* The options among `options` that the verdict gives their stored values. */
option_set options_given_back(const struct review *review, const struct verdict *verdict,
                              option_set options);

/* update_guess.c */

/* Those of the `suspects` that the policy would give the stored job, each if it alone were missing.
 */
option_set guess_derived(struct review *review, option_set suspects,
                         const struct findings *excuses);

/* update_hidden.c */

/* Refuses an accepted update after which Slurm would hide part of the job from later ones. */
void refuse_hidden_requests(struct review *review, const struct baseline *baseline,
                            struct verdict *verdict);

/* update_priority.c */

/* Adds to the verdict on an accepted update what there is to say of the job's hold or priority. */
void judge_priority(const struct review *review, struct verdict *verdict);

/* update_steps.c */

/* Refuses an accepted update that Slurm could stop in a state that breaks the policy. */
void refuse_unsafe_stops(struct review *review, struct verdict *verdict);

#endif

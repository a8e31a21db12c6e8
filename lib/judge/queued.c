/* Judges a job that is already queued, on behalf of an update. */
#include "judge/pipeline.h"

struct judgement policy_judge_queued(struct arena *arena, const struct policy *policy,
                                     const struct job *job, const struct context *context,
                                     const struct circumstances *circumstances)
{
    struct judgement judgement = {0};
    struct evaluation evaluation = evaluation_start(arena, policy, job, context);

    /* An update takes many judgements, and fresh memory is slow to come by. */
    evaluation.scratch = arena_child(arena);
    evaluation.updating = true;
    evaluation.excuses = circumstances->excuses;
    evaluation.stored = circumstances->stored;
    evaluation.touched = circumstances->touched;
    evaluation.changing = circumstances->changing;
    /* Slurm gives no default on an update, and cannot clear the value that the policy gave. */
    evaluation.must_write = circumstances->rederived;
    evaluation.frozen = circumstances->frozen;
    evaluation.steps_left = circumstances->steps_left;
    evaluation.long_texts = circumstances->long_texts;
    evaluation_judge(&evaluation, &judgement.verdict);

    judgement.steps_left = evaluation.steps_left;
    judgement.frozen = evaluation.frozen;
    for (size_t c = 0; c < evaluation.candidate_count; c++) {
        const struct findings *const own = &evaluation.candidates[c]->findings;

        for (size_t i = 0; i < own->count; i++)
            findings_add(arena, &judgement.findings, &own->items[i]);
    }
    arena_free(evaluation.scratch);
    return judgement;
}

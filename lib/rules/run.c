#include "rules/run.h"

#include "site/defaults.h"

struct rule_run run_start(struct candidate *candidate)
{
    struct evaluation *const evaluation = candidate->evaluation;

    return (struct rule_run){
        .candidate = candidate,
        .evaluation = evaluation,
        .arena = evaluation->arena,
        .given = evaluation->asked->present,
    };
}

const struct candidate *run_with_defaults(struct rule_run *run)
{
    struct candidate *const candidate = run->candidate;

    if (!candidate->with_defaults) {
        struct candidate *const variant = ARENA_NEW(run->arena, struct candidate, 1);
        run_spend(run, candidate_cost(candidate));
        *variant = candidate_with_job(candidate, &candidate->job);
        defaults_apply(variant);
        candidate->with_defaults = variant;
    }
    return candidate->with_defaults;
}

void run_need(struct rule_run *run, enum fact fact)
{
    if (run->evaluation->context->unknown & fact)
        run->unsure = true;
}

struct value run_fail(struct rule_run *run, const char *reason)
{
    if (!run->failure)
        run->failure = reason;
    return (struct value){0};
}

bool run_spend(struct rule_run *run, size_t steps)
{
    if (evaluation_spend(run->evaluation, steps))
        return true;
    run_fail(run, "the request takes too much work to judge");
    return false;
}

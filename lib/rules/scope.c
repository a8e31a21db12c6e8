#include "rules/scope.h"

#include <string.h>

#include "job/gres.h"

size_t scope_trial_steps(const struct partition *partition, const struct job *job)
{
    const char *const constraint = job_text(job, OPT_CONSTRAINT);
    const size_t bytes = constraint ? strlen(constraint) : 0;
    /* Only choices and counts make a constraint's terms meet each node type. */
    const size_t terms = constraint && strpbrk(constraint, "[*") ? bytes / 2 : 0;
    const size_t gres = job_gres_entries(job);

    return STEPS_PER_TRIAL + 2 * bytes + 8 * gres * gres +
           (STEPS_PER_NODE_TYPE + terms) * (2 + gres) / 2 * partition->hardware.share_count;
}

struct trial *scope_effective(struct scope *scope)
{
    if (scope->effective && !scope->effective_is_stale)
        return scope->effective;
    if (!scope->effective)
        scope->effective = ARENA_NEW(scope->arena, struct trial, 1);
    scope_spend(scope, scope_trial_steps(scope->trial->placement.partition, &scope->trial->job));
    /* The probe inherits the parsed constraint. */
    trial_placement(scope->trial);
    trial_start_probe(scope->effective, scope->trial, &scope->trial->job);
    trial_prepare(scope->effective);
    scope->effective_is_stale = false;
    return scope->effective;
}

void scope_job_changed(struct scope *scope)
{
    trial_changed(scope->trial);
    scope->effective_is_stale = true;
}

void scope_need(struct scope *scope, enum fact fact)
{
    scope->unsure |= (scope->hearing->context->unknown & fact) != 0;
}

struct value scope_fail(struct scope *scope, const char *reason)
{
    if (!scope->failure)
        scope->failure = reason;
    return (struct value){0};
}

bool scope_spend(struct scope *scope, size_t steps)
{
    scope->hearing->steps_left -= (int64_t)steps;
    if (scope->hearing->steps_left < 0)
        scope_fail(scope, "the request takes too much work to judge");
    return scope->hearing->steps_left >= 0;
}

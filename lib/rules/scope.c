#include "rules/scope.h"

#include <string.h>

size_t scope_trial_steps(const struct partition *partition, const struct job *job)
{
    size_t bytes = 0;

    for (option_set left = job->present & (GRES_OPTIONS | OPTION(OPT_CONSTRAINT)); left;
         left &= left - 1)
        bytes += strlen(job->values[__builtin_ctzll(left)].text);
    return (STEPS_PER_NODE_TYPE + bytes / 4) * (1 + partition->node_count) + 2 * bytes;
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

#include "rules/run.h"

#include "site/defaults.h"
#include "site/prediction.h"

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

/* What is left to Slurm is never written into a job, but a field shows it all the same. */
static void show_what_slurm_gives(struct candidate *variant)
{
    const int64_t minutes = predicted_default_time(variant);

    if (!job_has(&variant->job, OPT_TIME) && minutes < UNLIMITED)
        job_set_number(&variant->job, OPT_TIME, minutes);
    if (whole_nodes_are_forced(variant))
        job_set_number(&variant->job, OPT_SHARING, SHARING_EXCLUSIVE);
}

const struct candidate *run_with_defaults(struct rule_run *run)
{
    struct candidate *const candidate = run->candidate;

    /* A client's own rules never run in the controller, so they go by what is known. */
    if (!run->evaluation->at_client)
        run_need(run, FACT_CLUSTER);
    if (!candidate->with_defaults) {
        struct candidate *const variant = ARENA_NEW(run->arena, struct candidate, 1);
        run_spend(run, candidate_cost(candidate));
        *variant = candidate_with_job(candidate, &candidate->job);
        defaults_apply(variant);
        show_what_slurm_gives(variant);
        candidate->with_defaults = variant;
    }
    return candidate->with_defaults;
}

const char *run_gpu_type(struct rule_run *run)
{
    const struct demand *const demand = candidate_demand(run->candidate);
    struct list types = {0};

    for (size_t i = 0; i < demand->gres_count; i++)
        if (demand->gres[i].gpu && demand->gres[i].type)
            list_add(run->arena, &types, demand->gres[i].type);
    if (types.count == 0)
        return NULL;
    /* The order in which the user typed them must not matter. */
    list_sort(&types);
    if (run->gpu_type_count == 0)
        run->gpu_type_count = types.count;
    /* An earlier run may have given the job fewer. */
    return types.items[run->gpu_type_index % types.count];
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

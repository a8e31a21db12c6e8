/* request -> candidates -> rules -> defaults -> checks -> narrowing -> verdict -> advice */
#include "judge/pipeline.h"

#include "advice/advice.h"
#include "site/check.h"
#include "site/defaults.h"
#include "site/misfit.h"
#include "site/narrowing/narrowing.h"

struct evaluation evaluation_start(struct arena *arena, const struct policy *policy,
                                   const struct job *job, const struct context *context)
{
    struct evaluation evaluation = {
        .arena = arena,
        .scratch = arena,
        .policy = policy,
        .site = &policy->site,
        .context = context,
        .asked = job,
        .tracing = context->trace || policy->mode == MODE_AUDIT,
        .default_partition = context->default_partition,
        .gives_advice = !context->no_advice,
        .steps_left = MAX_STEPS,
        .long_texts = long_texts_new(arena),
    };

    if (context->unknown & FACT_DEFAULT_PARTITION)
        evaluation.default_partition = policy->default_partition;
    return evaluation;
}

struct evaluation evaluation_again(const struct evaluation *first, const struct job *job)
{
    struct evaluation second = evaluation_start(first->arena, first->policy, job, first->context);

    second.at_client = first->at_client;
    second.tracing = false;
    second.gives_advice = false;
    second.long_texts = first->long_texts;
    second.matcher = first->matcher;
    return second;
}

void candidate_judge(struct candidate *candidate)
{
    struct evaluation *const evaluation = candidate->evaluation;
    struct job *const ruled = ARENA_NEW(evaluation->scratch, struct job, 1);

    *ruled = candidate->job;
    candidate->ruled = ruled;
    if (evaluation->at_client || candidate->has_no_partition)
        return;
    if (!evaluation_spend(evaluation, candidate_cost(candidate))) {
        findings_refuse_request(evaluation->arena, &candidate->findings, CODE_TOO_LONG,
                                "The request takes too much work to judge. Name fewer partitions, "
                                "features or resources.");
        return;
    }
    exceptions_waive_checks(&evaluation->policy->rules->exceptions, candidate);
    defaults_apply(candidate);
    misfit_leave_to_slurm(candidate);
    checks_run(candidate);
    narrowing_apply(candidate);
    evaluation_spend(evaluation, STEPS_PER_FINDING * candidate->findings.count);
}

/* The first refusal chooses Slurm's error code. */
static void settle_verdict(const struct evaluation *evaluation, struct verdict *verdict)
{
    findings_add_new(evaluation->arena, &verdict->findings, &evaluation->frozen);

    const struct finding *const refusal = findings_first_refusal(&verdict->findings);
    verdict->log = evaluation->log;
    if (!refusal)
        return;
    verdict->log = job_log_without_exceptions(evaluation->arena, &evaluation->log);
    verdict->refused = true;
    verdict->code = refusal->code;
    verdict->changed = 0;
}

static void run_pipeline(struct evaluation *evaluation, struct verdict *verdict)
{
    candidates_list(evaluation);
    candidates_apply_rules(evaluation);
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        candidate_judge(evaluation->candidates[i]); /* defaults, checks, narrowing */
    candidates_merge(evaluation, verdict);
    prefer_judge(evaluation, verdict);
    settle_verdict(evaluation, verdict);
    advice_give(evaluation, verdict);
}

void evaluation_judge(struct evaluation *evaluation, struct verdict *verdict)
{
    const enum certainty exempt =
        exemption_covers(&evaluation->policy->rules->exempt, evaluation->context);

    *verdict = (struct verdict){
        .job = *evaluation->asked,
        .unsure = exempt == PERHAPS,
        .is_exempt = exempt == SURELY,
    };
    if (exempt != SURELY_NOT)
        return;

    verdict->findings = request_faults(evaluation);
    if (verdict->findings.count > 0)
        settle_verdict(evaluation, verdict);
    else
        run_pipeline(evaluation, verdict);
}

void policy_judge(struct arena *arena, const struct policy *policy, const struct job *job,
                  const struct context *context, struct verdict *verdict)
{
    struct evaluation evaluation = evaluation_start(arena, policy, job, context);

    evaluation_judge(&evaluation, verdict);
    apply_policy_mode(arena, policy, job, verdict);
}

void policy_judge_at_client(struct arena *arena, const struct policy *policy, const struct job *job,
                            const struct context *context, struct verdict *verdict)
{
    struct evaluation evaluation = evaluation_start(arena, policy, job, context);

    *verdict = (struct verdict){.job = *job};
    if (!policy->has_client_rules)
        return;
    evaluation.at_client = true;
    evaluation_judge(&evaluation, verdict);
    apply_policy_mode(arena, policy, job, verdict);
}

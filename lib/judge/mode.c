/* The policy's own `mode`. A job is always judged as if the policy were enforced, and the verdict
 * is softened afterwards, so that warn and audit show just what enforce would do. */
#include "judge/pipeline.h"
#include "site/check.h"

/* Adds a finding for each change that the verdict would make. */
static void report_changes(struct arena *arena, struct verdict *verdict)
{
    for (size_t i = 0; i < verdict->reason_count; i++) {
        const struct reason *const reason = &verdict->reasons[i];
        const option_set changed = reason->changed & verdict->changed;

        if (!changed)
            continue;

        const char *const message = text_format(arena, "It would set %s.",
                                                job_format_options(arena, &verdict->job, changed));
        struct finding finding = {
            .rule = reason->rule,
            .level = MODE_AUDIT,
            .partition = reason->partition,
            .check = check_named(reason->rule),
            .message = text_printable(arena, message, MAX_MESSAGE_BYTES),
        };
        findings_add_new(arena, &verdict->findings, &(struct findings){&finding, 1});
    }
}

static const struct verdict *copy_of(struct arena *arena, const struct verdict *verdict)
{
    struct verdict *const copy = ARENA_NEW(arena, struct verdict, 1);

    *copy = *verdict;
    copy->findings = (struct findings){0};
    findings_add_new(arena, &copy->findings, &verdict->findings);
    return copy;
}

void apply_policy_mode(struct arena *arena, const struct policy *policy, const struct job *job,
                       struct verdict *verdict)
{
    struct findings *const findings = &verdict->findings;
    const bool audits = policy->mode == MODE_AUDIT;

    if (policy->mode == MODE_ENFORCE)
        return;
    if (audits) {
        verdict->if_enforced = copy_of(arena, verdict);
        findings_add_new(arena, findings, &verdict->dropped);
    }
    for (size_t i = 0; i < findings->count; i++)
        findings->items[i].level = milder_mode(findings->items[i].level, policy->mode);
    if (audits)
        report_changes(arena, verdict);
    if (audits || verdict->refused) {
        verdict->job = *job;
        verdict->changed = 0;
        verdict->reason_count = 0;
        verdict->dropped.count = 0;
    }
    if (audits)
        verdict->slurm_should_refuse = false;
    verdict->refused = false;
    verdict->advice = NULL;
}

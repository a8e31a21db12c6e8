/* The checks that exceptions let a candidate off. */
#include "rules/rule.h"

#include "site/check.h"
#include "site/defaults.h"
#include "site/narrowing/narrowing.h"

/* What the tables would make of the candidate with just these checks waived. */
static struct candidate judged_with(const struct candidate *candidate, check_set waived)
{
    struct candidate variant = candidate_with_job(candidate, &candidate->job);

    variant.waived = waived;
    defaults_apply(&variant);
    checks_run(&variant);
    narrowing_apply(&variant);
    return variant;
}

/* Whether the check, were it not waived, would have found fault with the job or rewritten it. */
static bool waiver_matters(const struct candidate *candidate, enum check_id check)
{
    const struct candidate with = judged_with(candidate, candidate->waived);
    const struct candidate without = judged_with(candidate, candidate->waived & ~CHECK(check));

    for (size_t i = 0; i < without.findings.count; i++)
        if (without.findings.items[i].check == check)
            return true;
    return job_differences(&with.job, &without.job) != 0;
}

check_set excepted_checks(const struct exceptions *exceptions, struct candidate *candidate)
{
    check_set waived = 0;

    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        const struct waiver waiver = exceptions_waiver(exceptions, candidate, checks[check]->name);
        if (waiver.exception || waiver.is_unsure)
            waived |= CHECK(check);
    }
    return waived;
}

void exceptions_waive_checks(const struct exceptions *exceptions, struct candidate *candidate)
{
    struct evaluation *const evaluation = candidate->evaluation;
    const struct exception *waiving[CHECK_COUNT] = {0};
    check_set waived = 0;

    if (exceptions->count == 0)
        return;
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        if (candidate->waived & CHECK(check))
            continue;

        const struct waiver waiver = exceptions_waiver(exceptions, candidate, checks[check]->name);
        waiving[check] = waiver.exception;
        if (waiver.is_unsure)
            list_add_new(evaluation->arena, &candidate->unchecked, checks[check]->name);
        if (waiver.exception || waiver.is_unsure)
            waived |= CHECK(check);
    }
    if (!waived)
        return;
    candidate->waived |= waived;
    candidate_job_changed(candidate);
    for (enum check_id check = 0; check < CHECK_COUNT; check++)
        if (waiving[check] && waiver_matters(candidate, check))
            exception_log_use(waiving[check], candidate, checks[check]->name);
}

/* limits: one job that alone exceeds what a user or an account may have, and would pend for ever.
 */
#include <inttypes.h>

#include "site/check.h"

static void test_total(const struct candidate *candidate, struct findings *findings,
                       const char *noun, const char *state, int64_t asked, int64_t for_user,
                       int64_t for_account)
{
    const int64_t limit = smaller(for_user, for_account);

    if (asked > limit)
        check_report(candidate, findings, CODE_LIMIT, asked,
                     "%s can have %" PRId64 " %s%s %s. You asked for %" PRId64 ".",
                     limit == for_user ? "One user" : "One account", limit, noun, plural(limit),
                     state, asked);
}

static bool limits_resources(const struct totals *totals)
{
    return totals->cores < UNLIMITED || totals->gpus < UNLIMITED;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const struct totals *const user = &evaluation->site->user_limits;
    const struct totals *const account = &evaluation->site->account_limits;

    if (limits_resources(user) || limits_resources(account)) {
        const struct layout layout = candidate_smallest_layout(candidate);
        test_total(candidate, findings, "core", "in use", layout.total.cores, user->cores,
                   account->cores);
        test_total(candidate, findings, "GPU", "in use", layout.allocated_gpus, user->gpus,
                   account->gpus);
    }
    if (job_has(&candidate->job, OPT_ARRAY))
        test_total(candidate, findings, "job", "submitted, array tasks included",
                   evaluation_array_size(evaluation), user->submitted_jobs,
                   account->submitted_jobs);
}

const struct check limits_check = {
    .name = "limits",
    .reads = LAYOUT_OPTIONS | OPTION(OPT_ARRAY),
    .test = test,
};

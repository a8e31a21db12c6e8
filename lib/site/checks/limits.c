/* limits: one job that alone exceeds what a user or an account may have, and would pend for ever.
 */
#include <inttypes.h>

#include "site/trial.h"

static void test_total(struct trial *trial, const char *what, int64_t asked, int64_t for_user,
                       int64_t for_account)
{
    if (asked > smaller(for_user, for_account))
        trial_report(trial, CODE_LIMIT, asked,
                     "%s can have %" PRId64 " %s. You asked for %" PRId64 ".",
                     for_user <= for_account ? "One user" : "One account",
                     smaller(for_user, for_account), what, asked);
}

static void test(struct trial *trial)
{
    const struct totals *const user = &trial->docket->site->user_limits;
    const struct totals *const account = &trial->docket->site->account_limits;

    if (smaller(smaller(user->cores, account->cores), smaller(user->gpus, account->gpus)) <
        UNLIMITED) {
        const struct layout layout = trial_smallest_layout(trial);
        test_total(trial, "cores in use", layout.total.cores, user->cores, account->cores);
        test_total(trial, "GPUs in use", layout.allocated_gpus, user->gpus, account->gpus);
    }
    if (job_has(&trial->job, OPT_ARRAY))
        test_total(trial, "jobs submitted, array tasks included", trial_array_size(trial),
                   user->submitted_jobs, account->submitted_jobs);
}

const struct check limits_check = {
    .name = "limits",
    .reads = LAYOUT_OPTIONS | OPTION(OPT_ARRAY),
    .test = test,
    .knobs = {KNOB_NODES, KNOB_TASKS, KNOB_GPUS},
};

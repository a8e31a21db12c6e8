/* max-time: the longest that a job may run. */
#include "site/check.h"

static bool applies(const struct candidate *candidate)
{
    return candidate->partition->max_time_min < UNLIMITED;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    struct arena *const arena = candidate->evaluation->arena;
    const int64_t limit = candidate->partition->max_time_min;
    const int64_t asked = job_number(&candidate->job, OPT_TIME, 0);

    if (asked > limit)
        check_report(candidate, findings, CODE_TIME, asked,
                     "A job in %s can run for %s. You asked for %s.", candidate_where(candidate),
                     duration_format(arena, limit),
                     asked < UNLIMITED ? duration_format(arena, asked) : "no limit");
}

const struct check max_time_check = {
    .name = "max-time",
    .reads = OPTIONS_BETWEEN(OPT_TIME, OPT_TIME_MIN),
    .applies = applies,
    .needs = OPTION(OPT_TIME),
    .test = test,
};

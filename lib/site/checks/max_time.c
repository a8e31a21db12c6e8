/* max-time: the longest that a job may run. */
#include "site/check.h"
#include "site/limits.h"

static bool applies(const struct candidate *candidate)
{
    return candidate->partition->max_time_min < UNLIMITED;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    struct arena *const arena = candidate->evaluation->arena;
    const struct limit limit = candidate_time_limit(candidate);
    const int64_t asked = job_number(&candidate->job, OPT_TIME, 0);
    const bool slurm_cuts_it =
        limit.repeats_slurm && job_number(&candidate->job, OPT_TIME_MIN, UNLIMITED) <= limit.most;

    if (asked <= limit.most || slurm_cuts_it)
        return;

    struct finding *const refusal = check_report(
        candidate, findings, CODE_TIME, asked, "A job in %s can run for %s. You asked for %s.",
        candidate_where(candidate), duration_format(arena, limit.most),
        asked < UNLIMITED ? duration_format(arena, asked) : "no limit");
    refusal->repeats_slurm = limit.repeats_slurm;
}

const struct check max_time_check = {
    .name = "max-time",
    .reads = OPTIONS_BETWEEN(OPT_TIME, OPT_TIME_MIN) | OPTION(OPT_DEADLINE),
    .yields_to_slurm = true,
    .applies = applies,
    .needs = OPTION(OPT_TIME),
    .test = test,
};

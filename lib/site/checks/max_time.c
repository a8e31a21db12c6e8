/* max-time: the default and the longest time. */
#include "site/trial.h"

static void prepare(struct trial *trial)
{
    const struct partition *const partition = trial->placement.partition;
    struct job *const job = &trial->job;
    const int64_t limit = partition->max_time_min;
    const int64_t fallback = smaller(partition->default_time_min, limit);

    if (!job_has(job, OPT_TIME) && fallback < UNLIMITED) {
        job_set_number(job, OPT_TIME, larger(fallback, job_number(job, OPT_TIME_MIN, 0)));
        trial_note(trial, OPTION(OPT_TIME), NULL);
    } else if (job_number(job, OPT_TIME, 0) > limit && job_has(job, OPT_TIME_MIN) &&
               job_number(job, OPT_TIME_MIN, 0) <= limit && trial_enforces(trial, CHECK_MAX_TIME)) {
        job_set_number(job, OPT_TIME, limit);
        trial_note(trial, OPTION(OPT_TIME), "cut to the limit, which --time-min allows");
    }
}

static void test(struct trial *trial)
{
    struct arena *const arena = trial->docket->arena;
    const int64_t limit = trial->placement.partition->max_time_min;
    const int64_t asked = job_number(&trial->job, OPT_TIME, 0);

    if (limit < UNLIMITED && !trial_lacks(trial, OPTION(OPT_TIME)) && asked > limit)
        trial_report(trial, CODE_TIME, asked, "A job in %s can run for %s. You asked for %s.",
                     trial_where(trial), duration_format(arena, limit),
                     asked < UNLIMITED ? duration_format(arena, asked) : "no limit");
}

const struct check max_time_check = {
    .name = "max-time",
    .reads = OPTIONS_BETWEEN(OPT_TIME, OPT_TIME_MIN),
    .prepare = prepare,
    .test = test,
    .knobs = {KNOB_TIME},
};

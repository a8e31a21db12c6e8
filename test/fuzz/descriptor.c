/* The input is an example's number, a line with the members of a request as any client could send
 * it, and a line with those of an update of that job. */
#include <string.h>

#include "plugins/common/submission.h"
#include "plugins/common/update.h"
#include "plugins/common/variables.h"
#include "test/fuzz/input.h"
#include "test/stress/descriptors.h"

static const char *shown(struct arena *arena, const struct job *job, option_set options)
{
    return job_format_options(arena, job, options);
}

/* Slurm counts one list by its size, and finds the end of it by its NULL. */
static void check_variables(char *const *variables, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(variables[i]);
    REQUIRE(!variables || !variables[count]);
}

/* Returns whether the job is queued. Slurm must then read the changes as the policy made them. */
static bool submit(struct arena *arena, const struct policy *policy, job_desc_msg_t *descriptor)
{
    const struct context context = harness_context(policy);
    struct reading reading;
    struct verdict verdict;

    variables_apply_wrap(arena, descriptor);
    submission_read(arena, descriptor, policy, &reading);
    if (reading.unreadable)
        return false;
    policy_judge(arena, policy, &reading.job, &context, &verdict);
    if (verdict.refused)
        return false;

    const struct submit_record record = submit_record_make(arena, &reading.job, &verdict.job);
    variables_remember(arena, descriptor, &verdict.job, &record);
    REQUIRE(variables_read_record(arena, descriptor).stated == record.stated);

    /* Reading drops or fills in the counts that follow from others. */
    const option_set implied = OPTION(OPT_CPUS) | OPTION(OPT_MIN_CPUS_PER_NODE) | NODE_OPTIONS;
    /* Edits to the environment and the script are applied, and only the record says whose a hold
     * is. */
    const option_set not_read_back = LAUNCH_OPTIONS | OPTION(OPT_HOLD);
    const option_set exact = verdict.changed & verdict.job.present & ~implied & ~not_read_back;
    const char *const wanted = shown(arena, &verdict.job, exact);
    const char *const before = descriptor_words(arena, descriptor);
    if (!submission_write(arena, descriptor, &verdict.job, verdict.changed))
        return false;
    REQUIRE(verdict.changed || text_equal(descriptor_words(arena, descriptor), before));
    check_variables(descriptor->environment, descriptor->env_size);
    check_variables(descriptor->spank_job_env, descriptor->spank_job_env_size);

    submission_read(arena, descriptor, policy, &reading);
    REQUIRE(!reading.unreadable);
    REQUIRE(text_equal(shown(arena, &reading.job, exact), wanted));
    REQUIRE(!job_number(&reading.job, OPT_HOLD, 0) == !job_number(&verdict.job, OPT_HOLD, 0));
    return true;
}

/* Whatever is written into the delta, the next record of an array must get it as it was sent. */
static void update(struct arena *arena, const struct policy *policy, const job_desc_msg_t *copy,
                   job_desc_msg_t *delta)
{
    const struct context context = harness_context(policy);
    struct job_update change;
    struct verdict verdict;

    update_begin(delta);

    const char *const sent = descriptor_words(arena, delta);
    if (update_read_change(arena, delta, &change))
        return;
    update_read_stored(arena, delta, copy, policy, &change);
    policy_judge_update(arena, policy, &change, &context, &verdict);
    if (!verdict.refused && update_write(arena, delta, copy, &change, &verdict))
        REQUIRE(!update_read_change(arena, delta, &change));
    update_protect_tasks(arena, delta, copy);
    update_begin(delta);
    REQUIRE(text_equal(descriptor_words(arena, delta), sent));
    update_finish();
}

void fuzz(struct arena *arena, const char *text)
{
    const struct policy *const policy = take_example(arena, &text);
    job_desc_msg_t *const job = descriptor_of(arena, take_line(arena, &text));
    job_desc_msg_t *const delta = descriptor_of(arena, take_line(arena, &text));

    if (!submit(arena, policy, job))
        return;
    job->bitflags |= JOB_MEM_SET;
    update(arena, policy, job, delta);
}

/* Updates. The stored job is judged as it was and as it would be, and only the difference counts.
 * What the policy derived is first taken out of both, so that it is derived again. */
#include "judge/inquiry.h"

#include "job/derive.h"

#define NARROWED (NODE_OPTIONS | OPTION(OPT_TASKS_PER_NODE))

struct review {
    struct arena *arena;
    const struct policy *policy;
    struct context context;
    const struct job *stored;
    struct findings excuses;
    int64_t steps_left;
    struct matcher *matcher;
    int64_t array_size;
};

static void start(const struct review *review, const struct job *job, struct inquiry *inquiry)
{
    inquiry_start(inquiry, review->arena, review->policy, job, &review->context);
    inquiry->hearing.docket.excuses = review->excuses;
    inquiry->hearing.docket.updating = true;
    inquiry->hearing.steps_left = review->steps_left;
    inquiry->hearing.matcher = review->matcher;
    if (job_text(job, OPT_ARRAY) == job_text(review->stored, OPT_ARRAY))
        inquiry->hearing.docket.array_size = review->array_size;
}

/* The hearings share one allowance, and what one has worked out serves the next. */
static void finish(struct review *review, const struct inquiry *inquiry)
{
    review->steps_left = larger(inquiry->hearing.steps_left, MAX_STEPS / 16);
    review->matcher = inquiry->hearing.matcher;
    review->array_size = inquiry->hearing.docket.array_size;
}

/* Whether the policy would give these options their stored values if the job had not stated them.
 */
static bool derives(struct review *review, option_set options)
{
    struct job bare = *review->stored;
    struct inquiry inquiry;
    struct verdict verdict;

    if (!(bare.present & options))
        return false;
    job_unset(&bare, options);
    start(review, &bare, &inquiry);
    inquiry_judge(&inquiry, &verdict);
    finish(review, &inquiry);
    if (!job_has(&verdict.job, OPT_PARTITION))
        job_set_text(&verdict.job, OPT_PARTITION, review->context.default_partition);
    /* Slurm stores a minimum of one node for a job that gave none. */
    if (!job_has(&verdict.job, OPT_MIN_NODES) && job_number(review->stored, OPT_MIN_NODES, 0) == 1)
        job_set_number(&verdict.job, OPT_MIN_NODES, 1);
    return !verdict.refused &&
           (verdict.changed & (options | OPTION(OPT_PARTITION)) ||
            options == OPTION(OPT_PARTITION)) &&
           !(job_differences(&verdict.job, review->stored) & options);
}

static option_set find_derived(struct review *review)
{
    static const option_set narrowings[] = {NARROWED, OPTION(OPT_TASKS_PER_NODE),
                                            OPTION(OPT_MAX_NODES)};
    const option_set writable = review->policy->rules->writes | OPTION(OPT_TIME) |
                                OPTION(OPT_MEMORY_PER_CPU) | OPTION(OPT_SHARING) |
                                OPTION(OPT_MIN_CPUS_PER_NODE);
    option_set derived = 0;

    for (size_t i = 0; i < COUNT_OF(narrowings) && !derived; i++)
        derived = derives(review, narrowings[i]) ? narrowings[i] : 0;
    for (option_set left = writable & review->stored->present &
                           ~(NODE_OPTIONS | OPTION(OPT_HOLD) | OPTION(OPT_USE_MIN_NODES) | derived);
         left; left &= left - 1)
        derived |= derives(review, left & -left) ? left & -left : 0;
    return derived;
}

/* What the stored job is guilty of already, and which of its fields are frozen. */
static struct findings find_excuses(struct review *review, option_set changing)
{
    struct inquiry inquiry;
    struct findings unreadable = {0};

    start(review, review->stored, &inquiry);
    inquiry.hearing.changing = changing;
    check_request(&inquiry, &unreadable);
    if (unreadable.count == 0 &&
        exemption_covers(&review->policy->rules->exempt, &review->context) == SURELY_NOT)
        members_judge(&inquiry);
    for (size_t m = 0; m < inquiry.member_count; m++)
        for (size_t i = 0; i < inquiry.members[m]->outcome.findings.count; i++)
            *ARENA_PUSH(review->arena, review->excuses.items, review->excuses.count) =
                inquiry.members[m]->outcome.findings.items[i];
    finish(review, &inquiry);
    return inquiry.hearing.frozen;
}

/* Of the `lost` options, those that no update would derive again, as after "when: update" and
 * "stop". This update is not why they went, so they stay. */
static option_set lost_anyway(const struct review *review, const struct job *bare, option_set lost)
{
    struct inquiry inquiry;
    struct verdict idle;

    if (!lost)
        return 0;
    start(review, bare, &inquiry);
    inquiry.hearing.stored = review->stored;
    inquiry_judge(&inquiry, &idle);
    return lost & ~idle.job.present;
}

void policy_judge_update(struct arena *arena, const struct policy *policy, const struct job *stored,
                         const struct job *update, option_set touched,
                         const struct context *context, struct verdict *verdict)
{
    const struct job merged = job_merge(arena, stored, update, touched);
    const option_set changing = job_differences(stored, &merged) &
                                (touched | (touched & MEMORY_OPTIONS ? MEMORY_OPTIONS : 0));
    struct review review = {arena, policy, *context, stored, .steps_left = MAX_STEPS};
    struct inquiry inquiry;
    struct verdict before;

    review.context.trace = review.context.no_advice = true;

    const struct findings frozen = find_excuses(&review, changing);
    const option_set derived = find_derived(&review);
    struct job bare = *stored;
    job_unset(&bare, derived);
    start(&review, &bare, &inquiry);
    inquiry_judge(&inquiry, &before);
    /* Deriving a value again is no reason to warn of it again. */
    for (size_t i = 0; i < before.findings.count; i++)
        if (before.findings.items[i].level == MODE_WARN)
            *ARENA_PUSH(arena, review.excuses.items, review.excuses.count) =
                before.findings.items[i];
    finish(&review, &inquiry);

    const struct job asked = job_merge(arena, &bare, update, touched);
    start(&review, &asked, &inquiry);
    inquiry.hearing.stored = stored;
    inquiry.hearing.touched = touched;
    inquiry.hearing.changing = changing;
    inquiry.hearing.frozen = frozen;
    inquiry_judge(&inquiry, verdict);

    if (!verdict->refused) {
        /* Slurm cannot unset these, so one that the policy no longer derives stays as it is. */
        job_copy_options(&verdict->job, &merged,
                         derived & ~verdict->job.present & ~NARROWED &
                             (OPTION(OPT_PARTITION) | OPTIONS_BETWEEN(OPT_TIME, OPT_HOLD)));
        finish(&review, &inquiry);
        job_copy_options(&verdict->job, &merged,
                         lost_anyway(&review, &bare, derived & ~verdict->job.present));

        const option_set due = touched | job_differences(&before.job, &verdict->job) |
                               (touched & LAYOUT_OPTIONS ? LAYOUT_OPTIONS : 0);
        verdict->changed = job_differences(&merged, &verdict->job) & due;
        job_copy_options(&verdict->job, &merged, ALL_OPTIONS & ~verdict->changed);
    }
    apply_policy_mode(arena, policy, &merged, verdict);
}

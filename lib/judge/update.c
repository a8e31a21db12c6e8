/* Judges an update. The job is judged as it was and as it would be, and only the difference counts.
 * What the policy gave the job is first taken out of both, so that it is derived again. */
#include "judge/update_review.h"

#include <strings.h>

#include "job/derive.h"
#include "rules/rule.h"

/* A job is as good without these, and Slurm would not take them from its owner's update. */
#define DISPENSABLE_OPTIONS                                                                        \
    (OPTION(OPT_ADMIN_COMMENT) | OPTION(OPT_USE_MIN_NODES) | LAUNCH_OPTIONS | CPU_FREQ_OPTIONS |   \
     OPTION(OPT_ACCTG_FREQ) | OPTION(OPT_IMMEDIATE))

/* The partition and the amounts, once derived, stay where the policy would no longer give them. */
#define STAYING_OPTIONS                                                                            \
    ((OPTION(OPT_PARTITION) | OPTIONS_BETWEEN(OPT_TIME, OPT_HOLD)) & ~NARROWED_OPTIONS)

bool is_update_refusal(const char *name)
{
    return text_equal(name, own_refusals[REFUSAL_OPERATOR_ONLY]) ||
           text_equal(name, own_refusals[REFUSAL_RESUBMIT]) || text_equal(name, SPLIT_UPDATE);
}

struct job_update job_update_offline(struct arena *arena, const struct job *asked,
                                     const struct job *accepted, const struct context *context)
{
    struct job stored = *accepted;

    if (!job_has(&stored, OPT_PARTITION))
        job_set_text(&stored, OPT_PARTITION, context->default_partition);
    if (!job_has(&stored, OPT_ACCOUNT))
        job_set_text(&stored, OPT_ACCOUNT, context->default_account);
    return (struct job_update){
        .stored = stored,
        .record = submit_record_make(arena, asked, accepted),
        .offline = true,
    };
}

bool job_update_concerns_rules(const struct job_update *update, const struct policy *policy)
{
    option_set options = update->touched;

    if (update->ends_sooner)
        options |= OPTION(OPT_TIME);
    return (options & policy->options_used) != 0;
}

bool policy_bounds_time(const struct policy *policy)
{
    const struct site *const site = &policy->site;

    for (size_t i = 0; i < site->partition_count; i++)
        if (site->partitions[i].max_time_min < UNLIMITED)
            return true;
    return site->defaults.max_time_min < UNLIMITED ||
           ((policy->options_in_rules | policy->rules->writes) & OPTION(OPT_TIME));
}

bool job_update_concerns_priority(const struct job_update *update, const struct policy *policy)
{
    if (update->nice_releases && (update->touched & OPTION(OPT_NICE)))
        return true;
    if (update->priority == PRIORITY_HOLD)
        return policy && (policy->options_in_rules & OPTION(OPT_HOLD));
    return update->priority != PRIORITY_UNCHANGED;
}

option_set job_update_effect(const struct job_update *update)
{
    const char *const qos = job_text(&update->change, OPT_QOS);
    const char *const shown_qos = job_text(&update->stored, OPT_QOS);
    option_set effect = update->touched & ~FIXED_OPTIONS;

    /* A job that has started can only give resources back. It keeps a new memory when requeued. */
    if (update->started)
        effect &= ~LAYOUT_OPTIONS | NODE_OR_CPU_MEMORY;
    if (update->stored.present & NODE_OR_CPU_MEMORY)
        effect &= ~OPTION(OPT_MEMORY_PER_GPU);
    /* Told to use the QOS that it shows, Slurm sees no change, and keeps the whole list. */
    if (update->record.qos_list && qos && shown_qos && strcasecmp(qos, shown_qos) == 0)
        effect &= ~OPTION(OPT_QOS);
    return effect;
}

bool job_update_loses_max_nodes(const struct job_update *update, const struct job *job)
{
    const int64_t implicit = update->implicit_max_nodes;
    const bool states_the_same = implicit > 0 && job_number(job, OPT_MAX_NODES, 0) == implicit;

    return states_the_same && job_number(job, OPT_TASKS, 0) > implicit;
}

/* The changes of the verdict that no update by the job's owner can make. */
static option_set find_impossible(const struct review *review, const struct verdict *verdict)
{
    const struct job *const job = &verdict->job;
    const option_set lost = review->stored.present & ~job->present;
    const char *const shown_qos = job_text(&review->update->stored, OPT_QOS);
    option_set impossible = OPERATOR_OPTIONS | FIXED_OPTIONS | (lost & LASTING_OPTIONS);

    if (!(job->present & NODE_OR_CPU_MEMORY))
        impossible |= lost & NODE_OR_CPU_MEMORY;
    if (job_update_loses_max_nodes(review->update, job))
        impossible |= OPTION(OPT_MAX_NODES);
    if (job_number(job, OPT_NICE, 0) < 0)
        impossible |= OPTION(OPT_NICE);
    impossible |= job->present & OPTION(OPT_CONTIGUOUS);
    /* Slurm cannot cut a list of QOS down to the one that it shows. */
    if (text_equal(job_text(job, OPT_QOS), shown_qos))
        impossible |= OPTION(OPT_QOS);
    impossible &= verdict->changed & job_differences(&review->stored, job);
    return impossible & ~DISPENSABLE_OPTIONS;
}

/* The derived values that the policy no longer gives the job, but that it keeps. */
static option_set find_left_over(struct review *review, const struct baseline *baseline,
                                 const struct verdict *verdict)
{
    option_set lost = baseline->derived & verdict->changed & ~verdict->job.present;

    if (verdict->job.present & NODE_OR_CPU_MEMORY)
        lost &= ~MEMORY_OPTIONS;
    if (!(lost & ~STAYING_OPTIONS))
        return lost;

    /* After "when: update" and "stop", even an empty update loses them. This one is not why. */
    const struct verdict idle = review_new_job(review, baseline, &review->stored, 0);
    return lost & (STAYING_OPTIONS | ~idle.job.present);
}

/* Judges the new job. A stored value that has to stay is then no longer derived, and the job is
 * judged again with it. Returns the options that the policy still needs changed, and Slurm would
 * not change. */
static option_set judge_new_job(struct review *review, struct baseline *baseline,
                                struct verdict *verdict)
{
    struct job change = review->update->change;
    option_set options = review->touched;
    option_set kept = 0;

    for (;;) {
        *verdict = review_new_job(review, baseline, &change, options);
        if (verdict->refused || review->update->started)
            return 0;

        const option_set impossible = find_impossible(review, verdict);
        const option_set left_over = find_left_over(review, baseline, verdict);
        const option_set staying = (impossible | left_over) & ~review->touched & ~kept;
        if (!staying) {
            /* The tasks per node that had to stay can leave too few CPUs for a new MinCPUsNode. */
            const bool starved =
                job_starves_min_cpus(&verdict->job) && !job_starves_min_cpus(&review->stored);
            return starved ? impossible | (kept & OPTION(OPT_TASKS_PER_NODE)) : impossible;
        }

        /* Beside tasks per node, the tasks would be counted again. */
        if (staying & OPTION(OPT_TASKS_PER_NODE)) {
            const option_set tasks = OPTION(OPT_TASKS) & review->stored.present & ~options;
            job_copy_options(&change, &review->stored, tasks);
            options |= tasks;
        }
        kept |= staying;
        *baseline = baseline_with(review, baseline->derived & ~kept);
    }
}

static bool is_refused_for_time(const struct verdict *verdict)
{
    for (size_t i = 0; verdict->refused && i < verdict->findings.count; i++)
        if (verdict->findings.items[i].check == CHECK_MAX_TIME)
            return true;
    return false;
}

static void judge_change(struct review *review, struct verdict *verdict)
{
    struct baseline baseline = baseline_find(review);
    option_set impossible = judge_new_job(review, &baseline, verdict);

    /* No one is refused for a time that they never asked for. */
    if (is_refused_for_time(verdict) && keeps_slurms_time(review)) {
        baseline = baseline_with(review, baseline.derived | OPTION(OPT_TIME));
        impossible = judge_new_job(review, &baseline, verdict);
    }
    if (impossible)
        review_refuse(
            review, verdict, own_refusals[REFUSAL_RESUBMIT],
            text_format(review->arena,
                        "Under the site policy this would also change the job's %s, which an "
                        "update cannot do. Please cancel the job and submit it again.",
                        option_names(review->arena, impossible)));
    if (review->update->started) {
        verdict->changed &= review->touched;
        job_copy_options(&verdict->job, &review->merged, ALL_OPTIONS & ~verdict->changed);
    }
    if (!verdict->refused)
        refuse_hidden_requests(review, &baseline, verdict);
    if (!verdict->refused)
        refuse_unsafe_stops(review, verdict);
}

/* Slurm does not test whether an updated job fits any node, so its owner can only be warned. */
static void warn_of_misfits(struct verdict *verdict)
{
    verdict->slurm_should_refuse = false;
    for (size_t i = 0; i < verdict->findings.count; i++)
        verdict->findings.items[i].left_to_slurm = false;
}

static void judge_options(struct review *review, struct verdict *verdict)
{
    const option_set operator_only = review->update->touched & OPERATOR_OPTIONS;
    const bool has_effect = (review->touched | review->changing) != 0;

    if (operator_only)
        review_refuse(review, verdict, own_refusals[REFUSAL_OPERATOR_ONLY],
                      text_format(review->arena, "Only an operator can change a job's %s.",
                                  option_names(review->arena, operator_only)));
    else if (review_is_exempt(review))
        verdict->is_exempt = true;
    else if (has_effect)
        judge_change(review, verdict);
}

void policy_judge_update(struct arena *arena, const struct policy *policy,
                         const struct job_update *update, const struct context *context,
                         struct verdict *verdict)
{
    struct review review = review_start(arena, policy, update, context);

    *verdict = (struct verdict){.job = review.merged};
    if (job_update_concerns_rules(update, policy))
        judge_options(&review, verdict);
    warn_of_misfits(verdict);
    if (!verdict->refused)
        judge_priority(&review, verdict);
    apply_policy_mode(arena, policy, &review.merged, verdict);
}

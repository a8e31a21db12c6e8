/* Puts the job before the policy as it was, and as an update would leave it. */
#include "judge/update_review.h"

#include "job/derive.h"
#include "job/ranges.h"
#include "judge/pipeline.h"

/* Slurm does not store the count of nodes that a list of them comes to. */
static struct job with_listed_nodes(const struct context *context, const struct job *job)
{
    struct job counted = *job;

    if (!context->quirks.takes_all_listed_nodes || !job_has(job, OPT_NODELIST))
        return counted;

    const int64_t listed = hostlist_size(job_text(job, OPT_NODELIST));
    if (listed > job_number(job, OPT_MIN_NODES, 1))
        job_set_number(&counted, OPT_MIN_NODES, listed);
    return counted;
}

/* The job that `job` becomes when `options` are as in `change`. */
static struct job merge(const struct review *review, const struct job *job,
                        const struct job *change, option_set options)
{
    const struct job merged = job_merge(review->arena, job, change, options);

    return with_listed_nodes(&review->context, &merged);
}

static struct judgement judge(struct review *review, const struct job *job,
                              struct circumstances *circumstances)
{
    circumstances->steps_left = review->steps_left;
    circumstances->long_texts = review->long_texts;

    const struct judgement judgement =
        policy_judge_queued(review->arena, review->policy, job, &review->context, circumstances);

    /* An old job that uses up the allowance must not leave the new one none. */
    review->steps_left = larger(judgement.steps_left, MAX_STEPS / 16);
    return judgement;
}

/* Slurm shows the one QOS that it would try first. One outside the list was set by an update. */
static struct job with_qos_list(struct arena *arena, const struct job_update *update)
{
    const struct list members = list_split(arena, update->record.qos_list, ",");
    struct job stored = update->stored;

    if (job_has(&stored, OPT_QOS) && list_has(&members, job_text(&stored, OPT_QOS)))
        job_set_text(&stored, OPT_QOS, update->record.qos_list);
    return stored;
}

struct review review_start(struct arena *arena, const struct policy *policy,
                           const struct job_update *update, const struct context *context)
{
    struct review review = {
        .arena = arena,
        .policy = policy,
        .context = *context,
        .update = update,
        .stored = with_qos_list(arena, update),
        .touched = job_update_effect(update),
        .steps_left = MAX_STEPS,
        .long_texts = long_texts_new(arena),
    };
    option_set replaced = review.touched;

    /* Whether a finding is excused depends on its evidence. */
    review.context.trace = true;
    review.context.no_advice = true;
    /* Of the script, only `script_lines` is read again. */
    review.context.unknown |= FACT_SCRIPT;
    review.merged = merge(&review, &review.stored, &update->change, review.touched);
    if (review.touched & MEMORY_OPTIONS)
        replaced |= MEMORY_OPTIONS;
    review.changing = job_differences(&review.stored, &review.merged) & replaced;
    if (update->started && update->ends_sooner)
        review.changing |= OPTION(OPT_TIME);
    return review;
}

bool review_is_exempt(const struct review *review)
{
    return exemption_covers(&review->policy->rules->exempt, &review->context) != SURELY_NOT;
}

struct judgement review_old_job(struct review *review, option_set left_out,
                                const struct findings *excuses)
{
    struct circumstances circumstances = {0};
    struct job bare = review->stored;

    if (excuses)
        circumstances.excuses = *excuses;
    else
        circumstances.changing = review->changing;
    job_unset(&bare, left_out);
    bare = with_listed_nodes(&review->context, &bare);
    return judge(review, &bare, &circumstances);
}

struct verdict review_new_job(struct review *review, const struct baseline *baseline,
                              const struct job *change, option_set options)
{
    struct circumstances circumstances = {
        .stored = &review->stored,
        .touched = review->touched & options,
        .changing = options ? review->changing : 0,
        .rederived = baseline->derived & ~options,
        .excuses = baseline->excuses,
        .frozen = baseline->frozen,
    };
    struct job bare = review->stored;

    job_unset(&bare, baseline->derived);

    const struct job asked = merge(review, &bare, change, options);
    struct verdict verdict = judge(review, &asked, &circumstances).verdict;
    if (verdict.refused)
        return verdict;

    /* A policy that has changed since submission is no reason to change what the update leaves. */
    option_set due = options | job_differences(&baseline->job, &verdict.job);
    if (options & LAYOUT_OPTIONS)
        due |= LAYOUT_OPTIONS;

    const struct job merged = merge(review, &review->stored, change, options);
    verdict.changed = job_differences(&merged, &verdict.job) & due;
    job_copy_options(&verdict.job, &merged, ALL_OPTIONS & ~verdict.changed);
    return verdict;
}

static void add_finding(const struct review *review, struct verdict *verdict, enum mode level,
                        const char *name, const char *message)
{
    struct findings *const findings = &verdict->findings;

    *ARENA_PUSH(review->arena, findings->items, findings->count) = (struct finding){
        .rule = name,
        .level = level,
        .code = CODE_DENIED,
        .message = message,
        .check = CHECK_COUNT,
    };
}

void review_refuse(const struct review *review, struct verdict *verdict, const char *name,
                   const char *message)
{
    add_finding(review, verdict, MODE_ENFORCE, name, message);
    verdict->log = job_log_without_exceptions(review->arena, &verdict->log);
    verdict->refused = true;
    verdict->code = CODE_DENIED;
    verdict->changed = 0;
}

void review_warn(const struct review *review, struct verdict *verdict, const char *name,
                 const char *message)
{
    add_finding(review, verdict, MODE_WARN, name, message);
}

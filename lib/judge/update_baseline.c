/* Tells the stored values that the policy gave from the user's own. A value is the policy's if the
 * user did not state it at submission, and it still equals what the policy gives the stored job. */
#include "judge/update_review.h"

#include "rules/rule.h"
#include "site/cpu_only.h"

struct old_judgement {
    option_set left_out;
    const struct findings *excuses;
    struct judgement judgement;
    int64_t steps_gained; /* its partitions brought so many more than it took */
    struct old_judgement *next;
};

static bool answers(const struct review *review, const struct old_judgement *old,
                    option_set left_out, const struct findings *excuses)
{
    /* With no excuses, what the update changes matters only to `freeze` and cpu_only_partition. */
    const bool may_move =
        (review->changing & GRES_OPTIONS) && some_partition_sends_on(&review->policy->site);
    const bool change_mattered = may_move || old->judgement.frozen.count > 0;
    const bool both_lack_excuses = !old->excuses && excuses && excuses->count == 0;

    return old->left_out == left_out &&
           (old->excuses == excuses || (both_lack_excuses && !change_mattered));
}

const struct judgement *old_job_judged(struct review *review, option_set left_out,
                                       const struct findings *excuses)
{
    const int64_t steps_before = review->steps_left;

    for (const struct old_judgement *old = review->old_judgements; old; old = old->next)
        if (answers(review, old, left_out, excuses)) {
            review->steps_left += old->steps_gained;
            return &old->judgement;
        }

    struct old_judgement *const old = ARENA_NEW(review->arena, struct old_judgement, 1);
    old->left_out = left_out;
    old->excuses = excuses;
    old->judgement = review_old_job(review, left_out, excuses);
    old->steps_gained = larger(review->steps_left - steps_before, 0);
    old->next = review->old_judgements;
    review->old_judgements = old;
    return &old->judgement;
}

/* The stored options that may have come from the policy. */
static option_set find_suspects(const struct review *review)
{
    const option_set by_tables = OPTION(OPT_TIME) | MEMORY_OPTIONS | OPTION(OPT_SHARING) |
                                 OPTION(OPT_MIN_CPUS_PER_NODE) | NARROWED_OPTIONS;
    const option_set given_once =
        OPTION(OPT_HOLD) | OPTION(OPT_USE_MIN_NODES) | OPTION(OPT_ADMIN_COMMENT);
    const option_set writable = (by_tables | review->policy->rules->writes) & ~given_once;
    option_set stated = review->update->record.stated;

    /* A rule may have turned the user's memory into another kind. */
    if (stated & MEMORY_OPTIONS)
        stated |= MEMORY_OPTIONS;
    return writable & review->stored.present & ~stated;
}

option_set options_given_back(const struct review *review, const struct verdict *verdict,
                              option_set options)
{
    struct job given = verdict->job;

    if (verdict->refused)
        return 0;
    /* Slurm itself fills these in. */
    if (!job_has(&given, OPT_PARTITION))
        job_set_text(&given, OPT_PARTITION, review->context.default_partition);
    if (!job_has(&given, OPT_MIN_NODES))
        job_set_number(&given, OPT_MIN_NODES, 1);
    return options & ~job_differences(&given, &review->stored);
}

struct baseline baseline_with(struct review *review, option_set derived)
{
    const struct judgement *const stored = old_job_judged(review, 0, NULL);
    const struct judgement *const bare = old_job_judged(review, derived, &stored->findings);
    struct baseline baseline = {derived, bare->verdict.job, .frozen = stored->frozen};

    for (size_t i = 0; i < stored->findings.count; i++)
        findings_add(review->arena, &baseline.excuses, &stored->findings.items[i]);
    /* Deriving a value again is no reason to warn of it again. */
    for (size_t i = 0; i < bare->findings.count; i++)
        if (bare->findings.items[i].level != MODE_ENFORCE)
            findings_add(review->arena, &baseline.excuses, &bare->findings.items[i]);
    return baseline;
}

struct baseline baseline_find(struct review *review)
{
    const option_set suspects = find_suspects(review);

    if (review->update->record.exists) {
        const struct judgement *const old = old_job_judged(review, suspects, NULL);
        const bool passes = !old->verdict.refused && !findings_refuse(&old->findings);

        if (passes && options_given_back(review, &old->verdict, suspects) == suspects)
            return (struct baseline){suspects, old->verdict.job, old->findings, old->frozen};
    }

    /* The job has no record, or Slurm, an earlier update or another policy gave it some value. */
    const struct judgement *const stored = old_job_judged(review, 0, NULL);
    return baseline_with(review, guess_derived(review, suspects, &stored->findings));
}

static int64_t slurms_default_time(const struct slurm_partition *partition)
{
    return partition->default_time_min > 0 ? partition->default_time_min : partition->max_time_min;
}

bool keeps_slurms_time(const struct review *review)
{
    const struct submit_record *const record = &review->update->record;
    const struct job *const stored = &review->stored;
    const struct list names = list_split(review->arena, job_text(stored, OPT_PARTITION), ",");
    const int64_t minutes = job_number(stored, OPT_TIME, UNLIMITED);

    if (!record->exists || ((record->stated | review->touched) & OPTION(OPT_TIME)))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const struct slurm_partition *const partition =
            cluster_partition(review->context.cluster, names.items[i]);

        if (partition && minutes == slurms_default_time(partition))
            return true;
    }
    return false;
}

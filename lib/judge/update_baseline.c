/* Tells the stored values that the policy gave from the user's own. A value is the policy's if the
 * user did not state it at submission, and it still equals what the policy gives the stored job. */
#include "judge/update_review.h"

#include "rules/rule.h"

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

/* `stored` is the judgement of the job just as it is stored. */
static struct baseline baseline_from(struct review *review, const struct judgement *stored,
                                     option_set derived)
{
    const struct judgement bare = review_old_job(review, derived, &stored->findings);
    struct baseline baseline = {derived, bare.verdict.job, stored->findings, stored->frozen};
    struct findings *const excuses = &baseline.excuses;

    /* Deriving a value again is no reason to warn of it again. */
    for (size_t i = 0; i < bare.findings.count; i++)
        if (bare.findings.items[i].level != MODE_ENFORCE)
            *ARENA_PUSH(review->arena, excuses->items, excuses->count) = bare.findings.items[i];
    return baseline;
}

struct baseline baseline_with(struct review *review, option_set derived)
{
    const struct judgement stored = review_old_job(review, 0, NULL);

    return baseline_from(review, &stored, derived);
}

struct baseline baseline_find(struct review *review)
{
    const option_set suspects = find_suspects(review);

    if (review->update->record.exists) {
        const struct judgement old = review_old_job(review, suspects, NULL);
        const bool passes = !old.verdict.refused && !findings_refuse(&old.findings);

        if (passes && options_given_back(review, &old.verdict, suspects) == suspects)
            return (struct baseline){suspects, old.verdict.job, old.findings, old.frozen};
    }

    /* The job has no record, or Slurm, an earlier update or another policy gave it some value. */
    const struct judgement stored = review_old_job(review, 0, NULL);
    return baseline_from(review, &stored, guess_derived(review, suspects, &stored.findings));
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

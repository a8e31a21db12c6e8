/* From the judged candidates to one verdict. Slurm stores one job for all members of a list, so
 * each member that is kept has to accept the same one. */
#include "judge/pipeline.h"
#include "site/check.h"
#include "site/cpu_only.h"
#include "site/defaults.h"
#include "site/narrowing/narrowing.h"

/* The job that the candidates kept so far have in common. */
struct common {
    struct job job;
    option_set defaulted; /* those of its options that are one candidate's default */
    const struct candidate **kept;
    size_t kept_count;
    struct list partitions; /* where the job may run */
    bool was_sent_on;       /* to or from a cpu_only_partition */
};

/* Whether the candidate accepts *job as it is, or narrowed, which is then done to *job. */
static bool accepts(const struct candidate *candidate, struct job *job)
{
    const option_set may_change = NARROWING_OPTIONS | OPTION(OPT_TIME);

    job_copy_options(job, &candidate->job, OPTION(OPT_PARTITION));
    if (!job_differences(job, &candidate->job))
        return true;

    struct candidate *const again = candidate_rule_again(candidate, job);
    if (!again)
        return false;
    candidate_judge(again);
    if (candidate_is_refused(again) || (job_differences(job, &again->job) & ~may_change))
        return false;
    *job = again->job;
    return true;
}

static bool differ_beyond_partition(const struct job *a, const struct job *b)
{
    return (job_differences(a, b) & ~OPTION(OPT_PARTITION)) != 0;
}

static bool accepts_unchanged(const struct candidate *candidate, const struct job *job)
{
    struct job copy = *job;

    return accepts(candidate, &copy) && !differ_beyond_partition(&copy, job);
}

/* Where the candidates' defaults differ, the smallest serves them all. */
static void take_smaller_defaults(struct common *common, const struct candidate *candidate)
{
    FOR_EACH_OPTION (option, candidate->defaulted & candidate->job.present) {
        const option_set rivals = OPTION(option) & MEMORY_OPTIONS ? MEMORY_OPTIONS : OPTION(option);
        const bool is_missing = !(common->job.present & rivals);
        const bool is_smaller =
            option_table[option].kind != KIND_TEXT && (common->defaulted & OPTION(option)) &&
            job_number(&candidate->job, option, 0) < job_number(&common->job, option, 0);

        if (is_missing || is_smaller) {
            job_copy_options(&common->job, &candidate->job, OPTION(option));
            common->defaulted |= OPTION(option);
        }
    }
}

/* Changes the common job to suit the candidate too, if those already kept can live with that. */
static bool make_room_for(struct common *common, const struct candidate *candidate)
{
    struct common wider = *common;

    take_smaller_defaults(&wider, candidate);
    if (!accepts(candidate, &wider.job))
        return false;
    if (differ_beyond_partition(&wider.job, &common->job))
        for (size_t i = 0; i < common->kept_count; i++)
            if (!accepts_unchanged(common->kept[i], &wider.job))
                return false;
    *common = wider;
    return true;
}

/* Returns false, and refuses the candidate, if no one job suits it and those already kept. */
static bool join(struct common *common, struct candidate *candidate)
{
    struct arena *const arena = candidate->evaluation->arena;

    if (common->kept_count == 0) {
        common->job = candidate->job;
        common->defaulted = candidate->defaulted;
    } else if (!make_room_for(common, candidate)) {
        const char *const message =
            text_format(arena, "One request cannot serve both %s and %s.",
                        candidate_where(common->kept[0]), candidate_where(candidate));
        findings_refuse_request(arena, &candidate->findings, CODE_PARTITION, message)->partition =
            candidate->name;
        return false;
    }
    *ARENA_PUSH(arena, common->kept, common->kept_count) = candidate;
    return true;
}

static void add_partition(struct common *common, struct candidate *candidate)
{
    struct arena *const arena = candidate->evaluation->arena;
    const char *const destination = candidate_destination(candidate);
    const bool is_in_second = destination != candidate->name;

    if (destination)
        list_add(arena, &common->partitions, destination);
    if (is_in_second == candidate->names_cpu_only)
        return;
    common->was_sent_on = true;
    if (candidate->evaluation->tracing)
        *ARENA_PUSH(arena, candidate->reasons, candidate->reason_count) = (struct reason){
            .rule = checks[CHECK_GPU_RESERVE]->name,
            .partition = candidate->name,
            .note = is_in_second ? "where CPU-only jobs run" : "where jobs with GPUs run",
            .changed = OPTION(OPT_PARTITION),
        };
}

/* Slurm will never start the job in such a member, so the list can stay as the user wrote it. */
static bool breaks_only_slurms_limits(const struct candidate *candidate)
{
    for (size_t i = 0; i < candidate->findings.count; i++) {
        const struct finding *const finding = &candidate->findings.items[i];
        if (finding->level == MODE_ENFORCE && !finding->repeats_slurm)
            return false;
    }
    return true;
}

/* Slurm keeps one time and one memory for all members of a list. So where the policy gives one of
 * them a default, none of the others can leave its own to Slurm. */
static void write_defaults_for_all(struct evaluation *evaluation)
{
    const option_set defaults = OPTION(OPT_TIME) | MEMORY_OPTIONS | OPTION(OPT_SHARING);
    option_set written = 0;

    for (size_t i = 0; i < evaluation->candidate_count; i++) {
        const struct candidate *const candidate = evaluation->candidates[i];
        if (!candidate_is_refused(candidate))
            written |= job_differences(evaluation->asked, &candidate->job) & defaults;
    }
    if (evaluation->candidate_count == 1 || evaluation->at_client || !written)
        return;

    const option_set before = evaluation->must_write;
    evaluation->must_write |= written;
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (!candidate_is_refused(evaluation->candidates[i]))
            defaults_apply(evaluation->candidates[i]);
    evaluation->must_write = before;
}

/* Where Slurm can start the job in one member, there is nothing to say of the others. */
static void report_misfits(const struct common *common, struct verdict *verdict)
{
    if (common->kept_count < common->partitions.count)
        return;
    for (size_t i = 0; i < common->kept_count; i++)
        if (common->kept[i]->misfits.count == 0)
            return;
    for (size_t i = 0; i < common->kept_count; i++) {
        const struct candidate *const candidate = common->kept[i];

        findings_add_new(candidate->evaluation->arena, &verdict->findings, &candidate->misfits);
        if (candidate->misfits.items[0].left_to_slurm)
            verdict->slurm_should_refuse = true;
    }
}

static void report(const struct candidate *candidate, struct verdict *verdict)
{
    struct arena *const arena = candidate->evaluation->arena;

    findings_add_new(arena, &verdict->findings, &candidate->findings);
    for (size_t i = 0; i < candidate->reason_count; i++)
        *ARENA_PUSH(arena, verdict->reasons, verdict->reason_count) = candidate->reasons[i];
    for (size_t i = 0; i < candidate->unchecked.count; i++)
        list_add_new(arena, &verdict->unchecked, candidate->unchecked.items[i]);
    if (candidate->uncertain)
        verdict->unsure = true;
}

static void report_dropped(const struct candidate *candidate, struct verdict *verdict)
{
    for (size_t i = 0; i < candidate->findings.count; i++) {
        const struct findings one = {&candidate->findings.items[i], 1};
        if (findings_refuse(&one))
            findings_add_new(candidate->evaluation->arena, &verdict->dropped, &one);
    }
}

static void accept(struct evaluation *evaluation, struct verdict *verdict)
{
    const struct job *const asked = evaluation->asked;
    struct common common = {0};

    write_defaults_for_all(evaluation);
    for (size_t i = 0; i < evaluation->candidate_count; i++) {
        struct candidate *const candidate = evaluation->candidates[i];
        const bool was_refused = candidate_is_refused(candidate);

        /* Rules can bring a job to one partition by two ways, and one is enough. */
        if (candidate->name && list_has(&common.partitions, candidate_destination(candidate)))
            continue;
        if (!was_refused && join(&common, candidate)) {
            add_partition(&common, candidate);
            report(candidate, verdict);
        } else if (was_refused && breaks_only_slurms_limits(candidate)) {
            add_partition(&common, candidate);
        } else {
            report_dropped(candidate, verdict);
        }
    }
    report_misfits(&common, verdict);
    /* A check that could not be made might have dropped a candidate. */
    if (evaluation->candidate_count > 1 && verdict->unchecked.count > 0)
        verdict->unsure = true;

    verdict->job = common.job;
    job_copy_options(&verdict->job, asked, OPTION(OPT_PARTITION));
    if (evaluation->was_rerouted || common.was_sent_on || verdict->dropped.count > 0)
        job_set_text(&verdict->job, OPT_PARTITION,
                     list_join(evaluation->arena, &common.partitions, ","));
    /* Slurm works the CPUs per task out of those per GPU, and srun dies if a job states both. */
    if (job_has(&verdict->job, OPT_CPUS_PER_GPU))
        job_unset(&verdict->job, job_differences(asked, &verdict->job) & OPTION(OPT_CPUS_PER_TASK));
    verdict->changed = job_differences(asked, &verdict->job);
}

static bool any_is_accepted(const struct evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (!candidate_is_refused(evaluation->candidates[i]))
            return true;
    return false;
}

static bool is_accepted_by_default_in(const struct evaluation *first, const struct partition *row)
{
    struct evaluation second =
        evaluation_start(first->arena, first->policy, first->asked, first->context);

    second.default_partition = row->name;
    second.default_row = row;
    second.long_texts = first->long_texts;
    second.matcher = first->matcher;
    evaluation_judge_candidates(&second);
    return any_is_accepted(&second);
}

/* Where the default partition is a guess, it could be any, so only a refusal by all is certain. */
static bool some_default_might_accept(const struct evaluation *evaluation)
{
    const struct site *const site = evaluation->site;

    if (any_is_accepted(evaluation))
        return true;
    if (job_has(evaluation->asked, OPT_RESERVATION))
        return false;
    for (size_t i = 0; i < site->partition_count; i++)
        if (is_accepted_by_default_in(evaluation, &site->partitions[i]))
            return true;
    return is_accepted_by_default_in(evaluation, &site->defaults);
}

void candidates_merge(struct evaluation *evaluation, struct verdict *verdict)
{
    struct arena *const arena = evaluation->arena;

    if (evaluation->candidates_made > MAX_CANDIDATES) {
        findings_refuse_request(
            arena, &verdict->findings, CODE_TOO_LONG,
            text_format(arena, "A job can be judged for at most %d partitions.", MAX_CANDIDATES));
    } else if (evaluation_guesses_partition(evaluation) && some_default_might_accept(evaluation)) {
        verdict->unsure = true;
    } else if (any_is_accepted(evaluation)) {
        accept(evaluation, verdict);
    } else {
        for (size_t i = 0; i < evaluation->candidate_count; i++) {
            findings_add_new(arena, &verdict->findings, &evaluation->candidates[i]->misfits);
            report(evaluation->candidates[i], verdict);
        }
    }
}

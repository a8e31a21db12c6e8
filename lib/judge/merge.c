/* From the judged candidates to one verdict: which members of the job's lists are kept.
 *
 * Slurm may pair any kept partition with any kept QOS and reservation. So a member is kept only if
 * all the pairings that it brings are accepted, and the members that come first have the first say.
 */
#include "judge/pipeline.h"
#include "site/check.h"
#include "site/cpu_only.h"

enum list_kind {
    PARTITIONS,
    QOS,
    RESERVATIONS,
    LIST_KIND_COUNT
};

static const enum job_option list_options[LIST_KIND_COUNT] = {OPT_PARTITION, OPT_QOS,
                                                              OPT_RESERVATION};

/* A candidate's member of each list, by its number there. */
struct members {
    size_t of[LIST_KIND_COUNT];
};

/* The members of all candidates. */
struct lists {
    struct numbering names[LIST_KIND_COUNT];
    struct members *members; /* for each candidate */
};

/* What has been kept so far. */
struct kept {
    struct {
        size_t *items; /* numbers of members */
        size_t count;
    } lists[LIST_KIND_COUNT];
    struct common_job common;
    bool has_unstartable; /* a pairing that only Slurm's own limits refuse */
};

/* It is "" where there is no list, or the member has no name. */
static const char *member_name(const struct candidate *candidate, enum list_kind kind)
{
    const enum job_option option = list_options[kind];
    const char *name = NULL;

    if (kind == PARTITIONS)
        name = candidate_destination(candidate);
    else if (candidate->evaluation->member_options & OPTION(option))
        name = job_text(&candidate->job, option);
    return name ? name : "";
}

static struct lists lists_of(const struct evaluation *evaluation)
{
    struct arena *const arena = evaluation->arena;
    struct lists all = {.members = ARENA_NEW(arena, struct members, evaluation->candidate_count)};

    for (size_t i = 0; i < evaluation->candidate_count; i++)
        for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++)
            all.members[i].of[kind] =
                numbering_of(arena, &all.names[kind], member_name(evaluation->candidates[i], kind));
    return all;
}

static bool are_the_same(const struct members *a, const struct members *b)
{
    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++)
        if (a->of[kind] != b->of[kind])
            return false;
    return true;
}

static bool keeps(const struct kept *kept, enum list_kind kind, size_t member)
{
    for (size_t i = 0; i < kept->lists[kind].count; i++)
        if (kept->lists[kind].items[i] == member)
            return true;
    return false;
}

static bool are_kept(const struct members *members, const struct kept *kept)
{
    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++)
        if (!keeps(kept, kind, members->of[kind]))
            return false;
    return true;
}

static size_t pairing_count(const struct kept *kept)
{
    return kept->lists[PARTITIONS].count * kept->lists[QOS].count * kept->lists[RESERVATIONS].count;
}

/* Slurm will never start the job in such a pairing, so its lists can stay as the user wrote them.
 */
static bool breaks_only_slurms_limits(const struct candidate *candidate)
{
    for (size_t i = 0; i < candidate->findings.count; i++) {
        const struct finding *const finding = &candidate->findings.items[i];
        if (finding->level == MODE_ENFORCE && !finding->repeats_slurm)
            return false;
    }
    return true;
}

/* Finds the pairing a candidate that can stay, and makes the common job suit it. Rules can bring a
 * job to one pairing by several ways, and one is enough. */
static bool keep_pairing(const struct evaluation *evaluation, const struct lists *all,
                         const struct members *pairing, struct kept *kept)
{
    bool is_unstartable = false;

    for (size_t i = 0; i < evaluation->candidate_count; i++) {
        struct candidate *const candidate = evaluation->candidates[i];

        if (!are_the_same(&all->members[i], pairing))
            continue;
        if (candidate_is_refused(candidate))
            is_unstartable |= breaks_only_slurms_limits(candidate);
        else if (common_job_add(&kept->common, candidate))
            return true;
    }
    kept->has_unstartable |= is_unstartable;
    return is_unstartable;
}

/* Adds these members to those that are kept, if each pairing that is new with them can stay. */
static void try_keeping(const struct evaluation *evaluation, const struct lists *all,
                        const struct members *members, struct kept *kept)
{
    struct kept wider = *kept;

    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++)
        if (!keeps(kept, kind, members->of[kind]))
            *ARENA_PUSH(evaluation->arena, wider.lists[kind].items, wider.lists[kind].count) =
                members->of[kind];
    if (pairing_count(&wider) == pairing_count(kept) ||
        pairing_count(&wider) > evaluation->candidate_count)
        return;

    for (size_t r = 0; r < wider.lists[RESERVATIONS].count; r++)
        for (size_t q = 0; q < wider.lists[QOS].count; q++) {
            /* With an old reservation and an old QOS, only a new partition makes a new pairing. */
            const bool are_old = r < kept->lists[RESERVATIONS].count && q < kept->lists[QOS].count;
            const size_t first = are_old ? kept->lists[PARTITIONS].count : 0;

            for (size_t p = first; p < wider.lists[PARTITIONS].count; p++) {
                const struct members pairing = {{
                    [PARTITIONS] = wider.lists[PARTITIONS].items[p],
                    [QOS] = wider.lists[QOS].items[q],
                    [RESERVATIONS] = wider.lists[RESERVATIONS].items[r],
                }};
                if (!keep_pairing(evaluation, all, &pairing, &wider))
                    return;
            }
        }
    *kept = wider;
}

/* At least one candidate must be accepted. */
static struct kept choose_members(const struct evaluation *evaluation, const struct lists *all)
{
    struct kept kept = {0};

    /* Those that can start come first, so that no unstartable pairing crowds one of them out. */
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (!candidate_is_refused(evaluation->candidates[i]))
            try_keeping(evaluation, all, &all->members[i], &kept);
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (candidate_is_refused(evaluation->candidates[i]))
            try_keeping(evaluation, all, &all->members[i], &kept);
    return kept;
}

/* The kept members of one list, in the request's order, as Slurm takes them. */
static const char *kept_text(const struct evaluation *evaluation, const struct lists *all,
                             const struct kept *kept, enum list_kind kind)
{
    const struct list *const members = &all->names[kind].texts;
    struct list names = {0};

    for (size_t i = 0; i < members->count; i++)
        if (*members->items[i] && keeps(kept, kind, i))
            list_add(evaluation->arena, &names, members->items[i]);
    return list_join(evaluation->arena, &names, ",");
}

/* Whether it moves between a partition and its cpu_only_partition. */
static bool is_sent_on(const struct candidate *candidate)
{
    const bool runs_in_second = candidate_destination(candidate) != candidate->name;

    return runs_in_second != candidate->names_cpu_only;
}

static bool partitions_have_changed(const struct evaluation *evaluation, const struct lists *all,
                                    const struct kept *kept)
{
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (is_sent_on(evaluation->candidates[i]))
            return true;
    return evaluation->was_rerouted ||
           kept->lists[PARTITIONS].count < all->names[PARTITIONS].texts.count;
}

/* Gives *job its lists: as they were typed, unless the members have changed. */
static void write_lists(const struct evaluation *evaluation, const struct lists *all,
                        const struct kept *kept, struct job *job)
{
    struct arena *const arena = evaluation->arena;
    const struct job *const asked = evaluation->asked;

    job_copy_options(job, asked, evaluation->member_options);
    for (enum list_kind kind = QOS; kind < LIST_KIND_COUNT; kind++) {
        const enum job_option option = list_options[kind];

        if (!(evaluation->member_options & OPTION(option)))
            continue;

        const struct list typed = option_members(arena, asked, option);
        const char *const text = kept_text(evaluation, all, kept, kind);
        if (!text_equal(text, typed.items[0] ? list_join(arena, &typed, ",") : ""))
            job_set_text(job, option, text);
    }

    /* A reservation that is left alone would bring a partition that was not judged. */
    const bool has_lost_a_reservation =
        job_differences(asked, job) & evaluation->member_options & OPTION(OPT_RESERVATION);
    if (partitions_have_changed(evaluation, all, kept) || has_lost_a_reservation)
        job_set_text(job, OPT_PARTITION, kept_text(evaluation, all, kept, PARTITIONS));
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

static void report_kept(const struct candidate *candidate, struct verdict *verdict)
{
    const struct evaluation *const evaluation = candidate->evaluation;

    report(candidate, verdict);
    if (evaluation->tracing && is_sent_on(candidate))
        *ARENA_PUSH(evaluation->arena, verdict->reasons, verdict->reason_count) = (struct reason){
            .rule = checks[CHECK_GPU_RESERVE]->name,
            .partition = candidate->name,
            .note =
                candidate->names_cpu_only ? "where jobs with GPUs run" : "where CPU-only jobs run",
            .changed = OPTION(OPT_PARTITION),
        };
}

/* "gpu", or "gpu with urgent". */
static const char *pairing_name(const struct candidate *candidate)
{
    struct arena *const arena = candidate->evaluation->arena;
    const char *name = candidate_where(candidate);

    for (enum list_kind kind = QOS; kind < LIST_KIND_COUNT; kind++)
        if (*member_name(candidate, kind))
            name = text_format(arena, "%s with %s", name, member_name(candidate, kind));
    return text_printable(arena, name, MAX_MESSAGE_BYTES / 4);
}

static void report_dropped(struct candidate *candidate, const struct kept *kept,
                           struct verdict *verdict)
{
    struct arena *const arena = candidate->evaluation->arena;

    if (!candidate_is_refused(candidate)) {
        /* The first that is accepted is always kept.
         * NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
        const struct candidate *const first = kept->common.takers[0];
        const char *const message = text_format(
            arena,
            "The job would need different settings in %s and in %s, and Slurm keeps only one set.",
            pairing_name(first), pairing_name(candidate));
        struct finding *const refusal =
            findings_refuse_request(arena, &candidate->findings, CODE_PARTITION, message);
        refusal->partition = candidate->name;
    }
    for (size_t i = 0; i < candidate->findings.count; i++) {
        const struct findings one = {&candidate->findings.items[i], 1};
        if (findings_refuse(&one))
            findings_add_new(arena, &verdict->dropped, &one);
    }
}

/* Where Slurm can start or queue the job in one pairing, there is nothing to say of the others. */
static void report_misfits(const struct kept *kept, struct verdict *verdict)
{
    const struct common_job *const common = &kept->common;

    if (kept->has_unstartable)
        return;
    for (size_t i = 0; i < common->taker_count; i++)
        if (common->takers[i]->misfits.count == 0)
            return;
    for (size_t i = 0; i < common->taker_count; i++) {
        const struct candidate *const candidate = common->takers[i];

        findings_add_new(candidate->evaluation->arena, &verdict->findings, &candidate->misfits);
        if (candidate->misfits.items[0].left_to_slurm)
            verdict->slurm_should_refuse = true;
    }
}

static void accept(struct evaluation *evaluation, struct verdict *verdict)
{
    const struct job *const asked = evaluation->asked;
    const size_t count = evaluation->candidate_count;

    candidates_write_defaults_alike(evaluation);

    const struct lists all = lists_of(evaluation);
    const struct kept kept = choose_members(evaluation, &all);
    for (size_t i = 0; i < kept.common.taker_count; i++) {
        kept.common.takers[i]->is_kept = true;
        report_kept(kept.common.takers[i], verdict);
    }
    for (size_t i = 0; i < count; i++)
        if (!are_kept(&all.members[i], &kept))
            report_dropped(evaluation->candidates[i], &kept, verdict);
    report_misfits(&kept, verdict);
    /* A check that could not be made might have dropped a candidate. */
    if (count > 1 && verdict->unchecked.count > 0)
        verdict->unsure = true;

    verdict->job = kept.common.job;
    write_lists(evaluation, &all, &kept, &verdict->job);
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
    struct evaluation second = evaluation_again(first, first->asked);
    struct verdict verdict;

    second.default_partition = row->name;
    second.default_row = row;
    evaluation_judge(&second, &verdict);
    return !verdict.refused;
}

/* Where the default partition is a guess, it could be any, so only a refusal by all is certain. */
static bool some_default_might_accept(const struct evaluation *evaluation)
{
    const struct site *const site = evaluation->site;

    if (any_is_accepted(evaluation))
        return true;
    if (evaluation->default_row || job_has(evaluation->asked, OPT_RESERVATION))
        return false;
    for (size_t i = 0; i < site->partition_count; i++)
        if (is_accepted_by_default_in(evaluation, &site->partitions[i]))
            return true;
    return is_accepted_by_default_in(evaluation, &site->defaults);
}

void candidates_merge(struct evaluation *evaluation, struct verdict *verdict)
{
    struct arena *const arena = evaluation->arena;
    const bool has_other_lists = evaluation->member_options != OPTION(OPT_PARTITION);

    if (evaluation->candidates_made > MAX_CANDIDATES) {
        findings_refuse_request(
            arena, &verdict->findings, CODE_TOO_LONG,
            text_format(arena, "A job can be judged for at most %d %s.", MAX_CANDIDATES,
                        has_other_lists ? "combinations of partition, QOS and reservation"
                                        : "partitions"));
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

/* The first two stages: which candidates a request has, and what the rules make of each. */
#include <string.h>

#include "judge/pipeline.h"
#include "site/nodes.h"

struct list asked_partitions(struct arena *arena, const struct job *job,
                             const struct context *context)
{
    struct list names = list_split(arena, job_text(job, OPT_PARTITION), ",");

    if (names.count == 0 && context->default_partition)
        list_add(arena, &names, context->default_partition);
    return names;
}

/* What the policy itself costs in one of its partitions is no fault of the request. The factors
 * leave room for the texts and layouts that rules read. */
static void grant_steps(const struct candidate *candidate)
{
    struct evaluation *const evaluation = candidate->evaluation;
    const struct rulebook *const rulebook = evaluation->policy->rules;
    const int64_t node_types = (int64_t)partition_hardware(candidate)->share_count;
    const int64_t for_checks = STEPS_PER_CANDIDATE + STEPS_PER_NODE_TYPE * node_types;
    const int64_t for_groups = (int64_t)(evaluation->context->groups.count * rulebook->rule_count);

    /* Merging may judge each candidate a second time, and that is the last to be paid for. */
    const bool is_a_real_partition =
        candidate->partition->name || candidate_slurm_partition(candidate);
    const bool is_paid_for = is_a_real_partition && !evaluation->allowance_is_fixed &&
                             evaluation->candidates_made / 2 < MAX_CANDIDATES;
    if (is_paid_for)
        evaluation->steps_left += rulebook->steps + 6 * for_checks + 4 * for_groups;
}

/* Moves a new candidate into the arena, and counts it. */
static struct candidate *keep(struct candidate made)
{
    struct candidate *const candidate = ARENA_NEW(made.evaluation->scratch, struct candidate, 1);

    *candidate = made;
    if (made.partitions.count == 0 && made.name)
        list_add(made.evaluation->arena, &candidate->partitions, made.name);
    grant_steps(candidate);
    candidate->evaluation->candidates_made++;
    return candidate;
}

static void add_candidate(struct candidate *candidate)
{
    struct evaluation *const evaluation = candidate->evaluation;

    *ARENA_PUSH(evaluation->arena, evaluation->candidates, evaluation->candidate_count) = candidate;
}

static bool has_room(const struct evaluation *evaluation)
{
    return evaluation->candidates_made <= MAX_CANDIDATES;
}

/* The job in the nth partition of its list. */
static struct candidate *list_member(struct evaluation *evaluation, const struct job *job,
                                     const struct list *names, size_t n)
{
    struct candidate member = candidate_in(evaluation, names->items[n], job);

    job_set_text(&member.job, OPT_PARTITION, member.name);
    if (names->count > 1)
        member.partitions = *names;
    return keep(member);
}

/* Whether the name is among those seen so far, which it then is. */
static bool is_repeated(struct arena *arena, struct numbering *seen, const char *name)
{
    const size_t earlier = seen->texts.count;

    return numbering_of(arena, seen, name) < earlier;
}

/* The partition of a job that names none; NULL if it cannot be known. */
static const char *implied_partition(const struct evaluation *evaluation)
{
    const char *const asked = job_text(evaluation->asked, OPT_RESERVATION);

    /* Slurm stores the partition of a single reservation only, and any comma makes a list. */
    if (!asked || strchr(asked, ','))
        return evaluation->default_partition;

    const struct slurm_reservation *const reservation =
        cluster_reservation(evaluation->context->cluster, asked);
    if (!reservation)
        return NULL;
    return reservation->partition ? reservation->partition : evaluation->default_partition;
}

/* The candidate of a job that names no partition. */
static struct candidate default_candidate(struct evaluation *evaluation, struct job job)
{
    const char *const name = implied_partition(evaluation);
    const struct partition *row = evaluation->default_row;

    job_unset(&job, OPTION(OPT_PARTITION));
    if (!row && !name && evaluation_guesses_partition(evaluation) &&
        !job_has(&job, OPT_RESERVATION))
        row = &evaluation->site->defaults;
    if (!row)
        return candidate_in(evaluation, name, &job);

    struct candidate candidate = candidate_new(evaluation, name, row, &job);
    candidate.name_is_unknown = !name || partition_is_glob(row);
    return candidate;
}

struct list partitions_with_reservations(struct arena *arena, const struct cluster *cluster,
                                         const char *assigned, const char *reservations)
{
    const struct list members = list_split(arena, reservations, ",");
    struct list names = {0};

    if (!assigned || !reservations || !strchr(reservations, ','))
        return names;
    list_add(arena, &names, assigned);
    for (size_t i = 0; i < members.count; i++) {
        const struct slurm_reservation *const reservation =
            cluster_reservation(cluster, members.items[i]);

        if (reservation && reservation->partition)
            list_add_new(arena, &names, reservation->partition);
    }
    return names.count > 1 ? names : (struct list){0};
}

/* The partitions that the job lists, or that its list of reservations comes to. */
static struct list listed_partitions(const struct evaluation *evaluation, const struct job *job)
{
    if (job_has(job, OPT_PARTITION))
        return list_split(evaluation->arena, job_text(job, OPT_PARTITION), ",");
    return partitions_with_reservations(evaluation->arena, evaluation->context->cluster,
                                        evaluation->default_partition,
                                        job_text(evaluation->asked, OPT_RESERVATION));
}

static void list_partitions(struct evaluation *evaluation, const struct job *job)
{
    const struct list names = listed_partitions(evaluation, job);
    struct numbering seen = {0};

    if (names.count == 0)
        add_candidate(keep(default_candidate(evaluation, *job)));
    for (size_t i = 0; i < names.count && has_room(evaluation); i++)
        if (!is_repeated(evaluation->arena, &seen, names.items[i]))
            add_candidate(list_member(evaluation, job, &names, i));
}

struct list option_members(struct arena *arena, const struct job *job, enum job_option option)
{
    const struct list typed = list_split(arena, job_text(job, option), ",");
    struct list members = {0};

    for (size_t i = 0; i < typed.count; i++)
        list_add_new(arena, &members, typed.items[i]);
    if (members.count == 0)
        list_add(arena, &members, NULL);
    return members;
}

static bool is_a_list(const struct job *job, enum job_option option)
{
    return job_has(job, option) && strchr(job_text(job, option), ',');
}

void candidates_list(struct evaluation *evaluation)
{
    struct job job = *evaluation->asked;
    const struct list qos = option_members(evaluation->arena, &job, OPT_QOS);
    const struct list reservations = option_members(evaluation->arena, &job, OPT_RESERVATION);

    evaluation->member_options = OPTION(OPT_PARTITION);
    if (is_a_list(&job, OPT_QOS))
        evaluation->member_options |= OPTION(OPT_QOS);
    if (is_a_list(&job, OPT_RESERVATION))
        evaluation->member_options |= OPTION(OPT_RESERVATION);

    for (size_t r = 0; r < reservations.count; r++)
        for (size_t q = 0; q < qos.count && has_room(evaluation); q++) {
            job_set_text(&job, OPT_RESERVATION, reservations.items[r]);
            job_set_text(&job, OPT_QOS, qos.items[q]);
            list_partitions(evaluation, &job);
        }
}

static bool rule_runs_here(const struct rule *rule, const struct candidate *candidate)
{
    const bool is_step = candidate->job.origin == ORIGIN_STEP;

    return rule->summary.at_client == candidate->evaluation->at_client &&
           (rule->for_steps || !is_step);
}

/* The partition to which a reservation that a rule has given will take the job, or NULL. */
static const char *partition_of_new_reservation(const struct candidate *candidate,
                                                const char *old_reservation)
{
    const char *const name = job_text(&candidate->job, OPT_RESERVATION);

    if (job_has(&candidate->job, OPT_PARTITION) || text_equal(name, old_reservation))
        return NULL;

    const struct slurm_reservation *const reservation =
        cluster_reservation(candidate->evaluation->context->cluster, name);
    return reservation ? reservation->partition : NULL;
}

/* Runs the rules from the candidate's first, until one changes the partition. Returns that one, or
 * NULL if none does. */
static const struct rule *run_until_rerouted(struct candidate *candidate)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const struct rulebook *const rulebook = evaluation->policy->rules;
    const char *const partition = job_text(&candidate->job, OPT_PARTITION);

    for (size_t i = candidate->first_rule; i < rulebook->rule_count && !candidate->stopped; i++) {
        const struct rule *const rule = &rulebook->rules[i];

        /* Each further rule would only repeat that the allowance is used up. */
        if (evaluation->steps_left < 0 && candidate_is_refused(candidate))
            break;
        if (!rule_runs_here(rule, candidate))
            continue;

        const char *const reservation = job_text(&candidate->job, OPT_RESERVATION);
        rule_apply(rule, candidate);

        const char *const brought = partition_of_new_reservation(candidate, reservation);
        if (brought)
            job_set_text(&candidate->job, OPT_PARTITION, brought);
        if (!text_equal(job_text(&candidate->job, OPT_PARTITION), partition))
            return rule;
    }
    return NULL;
}

/* Each successor goes on with its own copy of all that the rules have found and done so far. */
static void inherit(struct candidate *successor, const struct candidate *parent)
{
    struct arena *const arena = parent->evaluation->arena;

    for (size_t i = 0; i < parent->findings.count; i++)
        findings_add(arena, &successor->findings, &parent->findings.items[i]);
    for (size_t i = 0; i < parent->reason_count; i++)
        *ARENA_PUSH(arena, successor->reasons, successor->reason_count) = parent->reasons[i];
    for (size_t i = 0; i < parent->unchecked.count; i++)
        list_add(arena, &successor->unchecked, parent->unchecked.items[i]);
    successor->defaulted = parent->defaulted;
    successor->waived = parent->waived;
    successor->uncertain = parent->uncertain;
    successor->stopped = parent->stopped;
    successor->perhaps_stopped = parent->perhaps_stopped;
    candidate_job_changed(successor);
}

/* Whether the same rule has sent the same job to that partition already, from another one. */
static bool was_sent_before(const struct candidate *parent, const char *name, size_t next_rule)
{
    const struct evaluation *const evaluation = parent->evaluation;

    for (size_t i = 0; i < evaluation->candidate_count; i++) {
        const struct candidate *const other = evaluation->candidates[i];
        const bool came_the_same_way =
            other->first_rule == next_rule && text_equal(other->name, name);

        if (came_the_same_way && !candidate_is_refused(other) &&
            !(job_differences(&other->job, &parent->job) & ~OPTION(OPT_PARTITION)))
            return true;
    }
    return false;
}

static void refuse_for_no_partition(struct candidate *candidate, const struct rule *rule)
{
    struct arena *const arena = candidate->evaluation->arena;
    struct finding *const refusal = findings_refuse_request(
        arena, &candidate->findings, CODE_PARTITION,
        text_format(arena, "This job cannot use %s.", candidate_where(candidate)));

    refusal->rule = rule->summary.name;
    candidate->has_no_partition = true;
}

/* Adds the candidate to the evaluation's once the rules are done with it, or else its successors.
 */
static void follow_rules(struct candidate *candidate)
{
    struct evaluation *const evaluation = candidate->evaluation;
    const struct rule *const router = run_until_rerouted(candidate);

    if (!router) {
        add_candidate(candidate);
        return;
    }

    const size_t next_rule = (size_t)(router - evaluation->policy->rules->rules) + 1;
    const struct list names =
        list_split(evaluation->arena, job_text(&candidate->job, OPT_PARTITION), ",");
    struct numbering seen = {0};

    evaluation->was_rerouted = true;
    if (names.count == 0) {
        refuse_for_no_partition(candidate, router);
        add_candidate(candidate);
    }
    for (size_t i = 0; i < names.count && has_room(evaluation); i++) {
        if (is_repeated(evaluation->arena, &seen, names.items[i]) ||
            was_sent_before(candidate, names.items[i], next_rule))
            continue;

        struct candidate *const successor = list_member(evaluation, &candidate->job, &names, i);
        inherit(successor, candidate);
        successor->first_rule = next_rule;
        follow_rules(successor);
    }
}

void candidates_apply_rules(struct evaluation *evaluation)
{
    struct candidate *const *const listed = evaluation->candidates;
    const size_t count = evaluation->candidate_count;

    evaluation->candidates = NULL;
    evaluation->candidate_count = 0;
    for (size_t i = 0; i < count && has_room(evaluation); i++)
        follow_rules(listed[i]);
}

struct candidate *candidate_rule_again(const struct candidate *model, const struct job *job)
{
    struct candidate *const again = keep(candidate_with_job(model, job));

    /* What the rules that now run again waived, they must waive again. */
    again->first_rule = model->first_rule;
    if (model->first_rule == 0)
        again->waived = 0;
    again->hardware = NULL;
    candidate_job_changed(again);
    if (run_until_rerouted(again) || job_differences(job, &again->job))
        return NULL;
    return again;
}

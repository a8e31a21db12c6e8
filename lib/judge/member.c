#include "judge/member.h"

#include <string.h>

void add_request_finding(struct arena *arena, struct findings *findings, enum refusal_code code,
                         const char *message)
{
    *ARENA_PUSH(arena, findings->items, findings->count) = (struct finding){
        .rule = REQUEST_RULE, .code = code, .message = message, .check = CHECK_COUNT};
}

/* What the policy itself costs in one of its partitions is no fault of the request. The factors
 * leave room for the texts and layouts that rules read. */
static void grant_steps(struct session *session, const struct partition *partition)
{
    const int64_t tables = STEPS_PER_TRIAL + STEPS_PER_NODE_TYPE * (int64_t)partition->node_count;
    const struct rulebook *const rules = session->policy->rules;
    const int64_t groups = (int64_t)(session->hearing.context->groups.count * rules->rule_count);

    if (partition->name && !session->hearing.frugal && session->members_tried / 2 < MAX_MEMBERS)
        session->hearing.steps_left += rules->steps + 6 * tables + 4 * groups;
}

static struct member *new_member(struct session *session, const struct partition *partition,
                                 const char *name, const struct job *job,
                                 const struct list *partitions)
{
    struct member *const member = ARENA_NEW(session->arena, struct member, 1);

    trial_start(&member->trial, &session->hearing.docket, partition, name, job);
    member->scope.hearing = &session->hearing;
    member->scope.arena = session->arena;
    member->scope.trial = &member->trial;
    member->scope.partitions = *partitions;
    grant_steps(session, partition);
    session->members_tried++;
    return member;
}

static void run_tables(struct session *session, struct member *member)
{
    struct trial *const trial = &member->trial;
    struct outcome *const outcome = &member->outcome;
    check_set skipped = 0;

    if (!scope_spend(&member->scope, scope_trial_steps(trial->placement.partition, &trial->job))) {
        add_request_finding(session->arena, &outcome->findings, CODE_TOO_LONG,
                            "The request takes too much work to judge. Name fewer partitions, "
                            "features or resources.");
        return;
    }
    for (enum check_id id = 0; member->scope.tainted && id < CHECK_COUNT; id++)
        if (member->scope.tainted & (checks[id]->reads | OPTION(OPT_PARTITION)))
            skipped |= CHECK(id);
    trial->findings = &outcome->findings;
    trial_run(trial, skipped);
    for (check_set left = trial->unchecked | skipped; left; left &= left - 1)
        list_add_new(session->arena, &outcome->unchecked, checks[__builtin_ctz(left)]->name);
    for (size_t i = 0; i < trial->note_count; i++) {
        const struct note *const note = &trial->notes[i];
        outcome->defaulted |= note->reason ? 0 : note->changed;
        if (session->hearing.tracing)
            *ARENA_PUSH(session->arena, outcome->reasons, outcome->reason_count) = (struct reason){
                .rule = checks[note->check]->name,
                .partition = trial->name,
                .note = note->reason
                            ? note->reason
                            : text_format(session->arena, "the %s default", trial_where(trial)),
                .changed = note->changed,
            };
    }
}

/* Returns the position after the rule that sent the job elsewhere, or 0 if none did. */
static size_t run_rules(const struct session *session, struct member *member)
{
    const struct rulebook *const rulebook = session->policy->rules;
    const struct job *const job = &member->trial.job;

    for (size_t i = member->first_rule; i < rulebook->rule_count && !member->outcome.stopped; i++) {
        const struct rule *const rule = &rulebook->rules[i];
        const char *const partition = job_text(job, OPT_PARTITION);
        if (session->hearing.steps_left < 0 && findings_refuse(&member->outcome.findings))
            break;
        if (rule->summary.at_client != session->at_client ||
            (job->origin == ORIGIN_STEP && !rule->for_steps))
            continue;
        rule_apply(rule, &member->scope, &member->outcome);
        if (job_text(job, OPT_PARTITION) != partition &&
            !text_equal(job_text(job, OPT_PARTITION), partition))
            return i + 1;
    }
    return 0;
}

static void *copy_array(struct arena *arena, const void *items, size_t count, size_t size)
{
    char *copy = NULL;

    for (size_t i = 0; i < count; i++) {
        copy = arena_grow(arena, copy, i, size);
        memcpy(copy + i * size, (const char *)items + i * size, size);
    }
    return copy;
}

/* Each of the members that a rule makes goes on with its own copy of the story so far. */
static void inherit(struct arena *arena, struct member *child, const struct member *parent)
{
    struct outcome *const outcome = &child->outcome;

    *outcome = parent->outcome;
    outcome->findings.items =
        copy_array(arena, outcome->findings.items, outcome->findings.count, sizeof(struct finding));
    outcome->reasons =
        copy_array(arena, outcome->reasons, outcome->reason_count, sizeof(struct reason));
    outcome->unchecked.items =
        copy_array(arena, outcome->unchecked.items, outcome->unchecked.count, sizeof(const char *));
    child->trial.waived = parent->trial.waived;
    child->scope.tainted = parent->scope.tainted;
    child->scope.perhaps_stopped = parent->scope.perhaps_stopped;
}

static void finish(struct session *session, struct member *member)
{
    session->hearing.steps_left -= STEPS_PER_FINDING * (int64_t)member->outcome.findings.count;
    member->refused = findings_refuse(&member->outcome.findings);
    *ARENA_PUSH(session->arena, session->members, session->member_count) = member;
}

/* Several members may be sent to one partition by one rule, and it is judged once. */
static bool is_known(const struct session *session, const char *name, size_t first_rule)
{
    for (size_t i = 0; i < session->member_count; i++)
        if (session->members[i]->first_rule == first_rule &&
            text_equal(session->members[i]->trial.name, name) &&
            (first_rule == 0 || !session->members[i]->refused))
            return true;
    return false;
}

static void run_member(struct session *session, struct member *member);

static void run_list(struct session *session, const struct job *job, struct member *parent,
                     size_t first_rule)
{
    const struct list names = list_split(session->arena, job_text(job, OPT_PARTITION), ",");

    for (size_t i = 0; i < names.count && session->members_tried <= MAX_MEMBERS; i++) {
        if (is_known(session, names.items[i], first_rule))
            continue;

        struct member *const member =
            new_member(session, site_partition(&session->policy->site, names.items[i]),
                       names.items[i], job, &names);
        job_set_text(&member->trial.job, OPT_PARTITION, names.items[i]);
        member->first_rule = first_rule;
        if (parent)
            inherit(session->arena, member, parent);
        run_member(session, member);
    }
    if (parent && names.count == 0) {
        const struct rule *const rule = &session->policy->rules->rules[first_rule - 1];
        struct findings *const findings = &parent->outcome.findings;
        add_request_finding(
            session->arena, findings, CODE_PARTITION,
            text_format(session->arena, "This job cannot use %s.", trial_where(&parent->trial)));
        findings->items[findings->count - 1].rule = rule->summary.name;
        finish(session, parent);
    }
}

static void run_member(struct session *session, struct member *member)
{
    const size_t routed_at = run_rules(session, member);

    if (routed_at > 0) {
        session->list_changed = true;
        run_list(session, &member->trial.job, member, routed_at);
        return;
    }
    member->ruled = member->trial.job;
    if (!session->at_client)
        run_tables(session, member);
    finish(session, member);
}

static void run_unnamed(struct session *session, const struct partition *partition,
                        const char *name, bool name_unknown)
{
    struct list names = {0};

    if (name)
        list_add(session->arena, &names, name);

    struct member *const member =
        new_member(session, partition, name, session->hearing.asked, &names);
    job_unset(&member->trial.job, OPTION(OPT_PARTITION));
    member->scope.name_unknown = name_unknown;
    run_member(session, member);
}

static bool all_refuse(const struct session *session)
{
    for (size_t i = 0; i < session->member_count; i++)
        if (!session->members[i]->refused)
            return false;
    return true;
}

/* The default could be any partition, so the job is refused only if every one refuses it. The
 * policy's own idea of the default goes first, and is the one that speaks. */
static void run_every_default(struct session *session)
{
    const struct site *const site = &session->policy->site;
    const char *const likeliest = session->policy->default_partition;

    run_unnamed(session, likeliest ? site_partition(site, likeliest) : &site->defaults, likeliest,
                !likeliest);

    const size_t speakers = session->member_count;
    for (size_t i = 0; all_refuse(session); i++) {
        session->member_count = speakers;
        if (i > site->partition_count)
            return;

        const struct partition *const partition =
            i < site->partition_count ? &site->partitions[i] : &site->defaults;
        session->members_tried = 0;
        session->hearing.steps_left = MAX_STEPS;
        run_unnamed(session, partition, partition->name,
                    !partition->name || partition_is_glob(partition));
    }
}

void members_judge(struct session *session)
{
    const struct job *const job = session->hearing.asked;
    const struct context *const context = session->hearing.context;
    const struct site *const site = &session->policy->site;

    if (job_has(job, OPT_PARTITION))
        run_list(session, job, NULL, 0);
    if (session->member_count > 0 || session->members_tried > 0)
        return;
    /* A reservation may bring a partition of its own, which Slurm does not tell a plugin. */
    if (job_has(job, OPT_RESERVATION))
        run_unnamed(session, &site->anywhere, NULL, false);
    else if (!(context->unknown & FACT_DEFAULT_PARTITION) || session->at_client)
        run_unnamed(session, site_partition(site, session->default_partition),
                    session->default_partition, false);
    else
        run_every_default(session);
}

bool member_lives_with(struct session *session, const struct member *member, struct job *job)
{
    const option_set narrowing = NODE_OPTIONS | OPTION(OPT_USE_MIN_NODES) |
                                 OPTION(OPT_TASKS_PER_NODE) | OPTION(OPT_MIN_CPUS_PER_NODE) |
                                 OPTION(OPT_CONSTRAINT) | OPTION(OPT_GPUS) |
                                 OPTION(OPT_GPUS_PER_NODE) | OPTION(OPT_TIME);

    job_copy_options(job, &member->trial.job, OPTION(OPT_PARTITION));
    if (!job_differences(job, &member->trial.job))
        return true;

    struct member *const again = new_member(session, member->trial.placement.partition,
                                            member->trial.name, job, &member->scope.partitions);
    again->first_rule = member->first_rule;
    again->trial.waived = member->first_rule > 0 ? member->trial.waived : 0;
    if (run_rules(session, again) > 0 || job_differences(job, &again->trial.job))
        return false;
    if (!session->at_client)
        run_tables(session, again);
    if (findings_refuse(&again->outcome.findings) ||
        (job_differences(job, &again->trial.job) & ~narrowing))
        return false;
    *job = again->trial.job;
    return true;
}

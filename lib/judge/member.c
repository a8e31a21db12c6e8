#include "judge/inquiry.h"

#include <string.h>

void add_request_finding(struct arena *arena, struct findings *findings, enum refusal_code code,
                         const char *message)
{
    *ARENA_PUSH(arena, findings->items, findings->count) =
        (struct finding){.rule = own_refusals[REFUSAL_REQUEST],
                         .code = code,
                         .message = message,
                         .check = CHECK_COUNT};
}

/* What the policy itself costs in one of its partitions is no fault of the request. The factors
 * leave room for the texts and layouts that rules read. */
static void grant_steps(struct inquiry *inquiry, const struct partition *partition)
{
    const int64_t tables =
        STEPS_PER_TRIAL + STEPS_PER_NODE_TYPE * (int64_t)partition->hardware.share_count;
    const struct rulebook *const rules = inquiry->policy->rules;
    const int64_t groups = (int64_t)(inquiry->hearing.context->groups.count * rules->rule_count);

    if (partition->name && !inquiry->hearing.frugal && inquiry->members_tried / 2 < MAX_MEMBERS)
        inquiry->hearing.steps_left += rules->steps + 6 * tables + 4 * groups;
}

static struct member *new_member(struct inquiry *inquiry, const struct partition *partition,
                                 const char *name, const struct job *job,
                                 const struct list *partitions)
{
    struct member *const member = ARENA_NEW(inquiry->arena, struct member, 1);

    trial_start(&member->trial, &inquiry->hearing.docket, partition, name, job);
    member->scope.hearing = &inquiry->hearing;
    member->scope.arena = inquiry->arena;
    member->scope.trial = &member->trial;
    member->scope.partitions = *partitions;
    grant_steps(inquiry, partition);
    inquiry->members_tried++;
    return member;
}

static void run_tables(struct inquiry *inquiry, struct member *member)
{
    struct trial *const trial = &member->trial;
    struct outcome *const outcome = &member->outcome;
    check_set skipped = 0;

    if (!scope_spend(&member->scope, scope_trial_steps(trial->placement.partition, &trial->job))) {
        add_request_finding(inquiry->arena, &outcome->findings, CODE_TOO_LONG,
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
        list_add_new(inquiry->arena, &outcome->unchecked, checks[__builtin_ctz(left)]->name);
    for (size_t i = 0; i < trial->note_count; i++) {
        const struct note *const note = &trial->notes[i];
        outcome->defaulted |= note->reason ? 0 : note->changed;
        if (inquiry->hearing.tracing)
            *ARENA_PUSH(inquiry->arena, outcome->reasons, outcome->reason_count) = (struct reason){
                .rule = checks[note->check]->name,
                .partition = trial->name,
                .note = note->reason
                            ? note->reason
                            : text_format(inquiry->arena, "the %s default", trial_where(trial)),
                .changed = note->changed,
            };
    }
}

/* Returns the position after the rule that sent the job elsewhere, or 0 if none did. */
static size_t run_rules(const struct inquiry *inquiry, struct member *member)
{
    const struct rulebook *const rulebook = inquiry->policy->rules;
    const struct job *const job = &member->trial.job;

    for (size_t i = member->first_rule; i < rulebook->rule_count && !member->outcome.stopped; i++) {
        const struct rule *const rule = &rulebook->rules[i];
        const char *const partition = job_text(job, OPT_PARTITION);
        if (inquiry->hearing.steps_left < 0 && findings_refuse(&member->outcome.findings))
            break;
        if (rule->summary.at_client != inquiry->at_client ||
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

static void finish(struct inquiry *inquiry, struct member *member)
{
    inquiry->hearing.steps_left -= STEPS_PER_FINDING * (int64_t)member->outcome.findings.count;
    member->refused = findings_refuse(&member->outcome.findings);
    *ARENA_PUSH(inquiry->arena, inquiry->members, inquiry->member_count) = member;
}

/* Several members may be sent to one partition by one rule, and it is judged once. */
static bool is_known(const struct inquiry *inquiry, const char *name, size_t first_rule)
{
    for (size_t i = 0; i < inquiry->member_count; i++)
        if (inquiry->members[i]->first_rule == first_rule &&
            text_equal(inquiry->members[i]->trial.name, name) &&
            (first_rule == 0 || !inquiry->members[i]->refused))
            return true;
    return false;
}

static void run_member(struct inquiry *inquiry, struct member *member);

static void run_list(struct inquiry *inquiry, const struct job *job, struct member *parent,
                     size_t first_rule)
{
    const struct list names = list_split(inquiry->arena, job_text(job, OPT_PARTITION), ",");

    for (size_t i = 0; i < names.count && inquiry->members_tried <= MAX_MEMBERS; i++) {
        if (is_known(inquiry, names.items[i], first_rule))
            continue;

        struct member *const member =
            new_member(inquiry, site_partition(&inquiry->policy->site, names.items[i]),
                       names.items[i], job, &names);
        job_set_text(&member->trial.job, OPT_PARTITION, names.items[i]);
        member->first_rule = first_rule;
        if (parent)
            inherit(inquiry->arena, member, parent);
        run_member(inquiry, member);
    }
    if (parent && names.count == 0) {
        const struct rule *const rule = &inquiry->policy->rules->rules[first_rule - 1];
        struct findings *const findings = &parent->outcome.findings;
        add_request_finding(
            inquiry->arena, findings, CODE_PARTITION,
            text_format(inquiry->arena, "This job cannot use %s.", trial_where(&parent->trial)));
        findings->items[findings->count - 1].rule = rule->summary.name;
        finish(inquiry, parent);
    }
}

static void run_member(struct inquiry *inquiry, struct member *member)
{
    const size_t routed_at = run_rules(inquiry, member);

    if (routed_at > 0) {
        inquiry->list_changed = true;
        run_list(inquiry, &member->trial.job, member, routed_at);
        return;
    }
    member->ruled = member->trial.job;
    if (!inquiry->at_client)
        run_tables(inquiry, member);
    finish(inquiry, member);
}

static void run_unnamed(struct inquiry *inquiry, const struct partition *partition,
                        const char *name, bool name_unknown)
{
    struct list names = {0};

    if (name)
        list_add(inquiry->arena, &names, name);

    struct member *const member =
        new_member(inquiry, partition, name, inquiry->hearing.asked, &names);
    job_unset(&member->trial.job, OPTION(OPT_PARTITION));
    member->scope.name_unknown = name_unknown;
    run_member(inquiry, member);
}

static bool all_refuse(const struct inquiry *inquiry)
{
    for (size_t i = 0; i < inquiry->member_count; i++)
        if (!inquiry->members[i]->refused)
            return false;
    return true;
}

/* The default could be any partition, so the job is refused only if every one refuses it. The
 * policy's own idea of the default goes first, and is the one that speaks. */
static void run_every_default(struct inquiry *inquiry)
{
    const struct site *const site = &inquiry->policy->site;
    const char *const likeliest = inquiry->policy->default_partition;

    run_unnamed(inquiry, likeliest ? site_partition(site, likeliest) : &site->defaults, likeliest,
                !likeliest);

    const size_t speakers = inquiry->member_count;
    for (size_t i = 0; all_refuse(inquiry); i++) {
        inquiry->member_count = speakers;
        if (i > site->partition_count)
            return;

        const struct partition *const partition =
            i < site->partition_count ? &site->partitions[i] : &site->defaults;
        inquiry->members_tried = 0;
        inquiry->hearing.steps_left = MAX_STEPS;
        run_unnamed(inquiry, partition, partition->name,
                    !partition->name || partition_is_glob(partition));
    }
}

void members_judge(struct inquiry *inquiry)
{
    const struct job *const job = inquiry->hearing.asked;
    const struct context *const context = inquiry->hearing.context;
    const struct site *const site = &inquiry->policy->site;

    if (job_has(job, OPT_PARTITION))
        run_list(inquiry, job, NULL, 0);
    if (inquiry->member_count > 0 || inquiry->members_tried > 0)
        return;
    /* A reservation may bring a partition of its own, which Slurm does not tell a plugin. */
    if (job_has(job, OPT_RESERVATION))
        run_unnamed(inquiry, &site->anywhere, NULL, false);
    else if (!(context->unknown & FACT_DEFAULT_PARTITION) || inquiry->at_client)
        run_unnamed(inquiry, site_partition(site, inquiry->default_partition),
                    inquiry->default_partition, false);
    else
        run_every_default(inquiry);
}

bool member_lives_with(struct inquiry *inquiry, const struct member *member, struct job *job)
{
    const option_set narrowing =
        NODE_OPTIONS | OPTION(OPT_USE_MIN_NODES) | OPTION(OPT_TASKS_PER_NODE) |
        OPTION(OPT_MIN_CPUS_PER_NODE) | OPTION(OPT_CONSTRAINT) | OPTION(OPT_GPUS) |
        OPTION(OPT_GPUS_PER_NODE) | OPTION(OPT_CPUS_PER_GPU) | OPTION(OPT_TIME);

    job_copy_options(job, &member->trial.job, OPTION(OPT_PARTITION));
    if (!job_differences(job, &member->trial.job))
        return true;

    struct member *const again = new_member(inquiry, member->trial.placement.partition,
                                            member->trial.name, job, &member->scope.partitions);
    again->first_rule = member->first_rule;
    again->trial.waived = member->first_rule > 0 ? member->trial.waived : 0;
    if (run_rules(inquiry, again) > 0 || job_differences(job, &again->trial.job))
        return false;
    if (!inquiry->at_client)
        run_tables(inquiry, again);
    if (findings_refuse(&again->outcome.findings) ||
        (job_differences(job, &again->trial.job) & ~narrowing))
        return false;
    *job = again->trial.job;
    return true;
}

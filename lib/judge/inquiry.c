/* From the members' results to one verdict. */
#include "judge/inquiry.h"

#include <string.h>

void inquiry_start(struct inquiry *inquiry, struct arena *arena, const struct policy *policy,
                   const struct job *job, const struct context *context)
{
    *inquiry = (struct inquiry){
        .hearing = {.docket = {.arena = arena,
                               .site = &policy->site,
                               .script_unknown = (context->unknown & FACT_SCRIPT) != 0,
                               .unknown = context->unknown_options,
                               .probes_left = context->no_advice ? 0 : MAX_PROBES},
                    .context = context,
                    .asked = job,
                    .tracing = context->trace || policy->mode == MODE_AUDIT,
                    .steps_left = MAX_STEPS},
        .policy = policy,
        .arena = arena,
        /* A client rule is advice, so the policy's word for the default is good enough. */
        .default_partition = context->unknown & FACT_DEFAULT_PARTITION ? policy->default_partition
                                                                       : context->default_partition,
    };
}

/* Slurm refuses these lengths too, but only after its plugins have seen them. */
void check_request(const struct inquiry *inquiry, struct findings *findings)
{
    const option_set parsed = OPTION(OPT_PARTITION) | OPTION(OPT_CONSTRAINT) |
                              OPTION(OPT_LICENSES) | OPTION(OPT_ARRAY) | GRES_OPTIONS |
                              OPTION(OPT_ACCOUNT) | OPTION(OPT_QOS);
    const struct job *const job = inquiry->hearing.asked;
    const struct policy *const policy = inquiry->policy;

    for (option_set left = job->present & parsed; left; left &= left - 1) {
        const struct option_info *const option = &option_table[option_first(left)];
        if ((int64_t)strnlen(job->values[option_first(left)].text, (size_t)option->max + 1) >
            option->max)
            add_request_finding(inquiry->arena, findings, CODE_TOO_LONG,
                                text_format(inquiry->arena, "The job's %s is longer than %d bytes.",
                                            option->name, (int)option->max));
    }
    if (job_gres_entries(job) > MAX_JOB_GRES)
        add_request_finding(
            inquiry->arena, findings, CODE_GRES,
            text_format(inquiry->arena,
                        "A job can ask for at most %d kinds of GPU and other generic resource.",
                        MAX_JOB_GRES));
    /* A stored job's options were checked when it was submitted. */
    for (size_t i = 0; job->named && !inquiry->hearing.docket.updating && i < policy->option_count;
         i++) {
        const char *const text = job_named(job, policy->options[i].name);
        struct value value;
        const char *const problem =
            text ? site_option_parse(inquiry->arena, &policy->options[i], text, &value) : NULL;
        if (problem)
            add_request_finding(inquiry->arena, findings, CODE_DENIED, problem);
    }
}

static void add_findings(struct arena *arena, struct findings *all, const struct findings *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const struct finding *const finding = &more->items[i];
        size_t j = 0;
        while (j < all->count && !(all->items[j].rule == finding->rule &&
                                   text_equal(all->items[j].message, finding->message)))
            j++;
        if (j == all->count && j < MAX_MEMBERS)
            *ARENA_PUSH(arena, all->items, all->count) = *finding;
    }
}

static void add_refusals(struct arena *arena, struct findings *all, const struct findings *more)
{
    for (size_t i = 0; i < more->count; i++)
        if (more->items[i].level == MODE_ENFORCE)
            add_findings(arena, all, &(struct findings){&more->items[i], 1});
}

static void add_member(struct arena *arena, struct verdict *verdict, const struct member *member)
{
    const struct outcome *const outcome = &member->outcome;

    add_findings(arena, &verdict->findings, &outcome->findings);
    for (size_t i = 0; i < outcome->reason_count; i++)
        *ARENA_PUSH(arena, verdict->reasons, verdict->reason_count) = outcome->reasons[i];
    for (size_t i = 0; i < outcome->unchecked.count; i++)
        list_add_new(arena, &verdict->unchecked, outcome->unchecked.items[i]);
    verdict->unsure |= member->scope.tainted != 0;
}

/* Where the members' defaults differ, the smallest serves them all. */
static void take_smaller_defaults(struct job *job, option_set *defaulted,
                                  const struct member *member)
{
    for (option_set left = member->outcome.defaulted & member->trial.job.present; left;
         left &= left - 1) {
        const enum job_option option = option_first(left);
        const bool missing =
            !(job->present & (OPTION(option) & MEMORY_OPTIONS ? MEMORY_OPTIONS : OPTION(option)));
        if (missing || ((*defaulted & OPTION(option)) && option >= OPT_TIME &&
                        job_number(&member->trial.job, option, 0) < job_number(job, option, 0))) {
            job_copy_options(job, &member->trial.job, OPTION(option));
            *defaulted |= OPTION(option);
        }
    }
}

/* Whether the nth member can join those kept before it, with *job changed to suit them all. */
static bool can_join(struct inquiry *inquiry, size_t n, struct job *job, option_set *defaulted)
{
    option_set now_defaulted = *defaulted;
    struct job shared = *job;

    take_smaller_defaults(&shared, &now_defaulted, inquiry->members[n]);
    if (!member_lives_with(inquiry, inquiry->members[n], &shared))
        return false;
    for (size_t i = 0; i < n && (job_differences(&shared, job) & ~OPTION(OPT_PARTITION)); i++) {
        struct job again = shared;
        if (!inquiry->members[i]->refused &&
            (!member_lives_with(inquiry, inquiry->members[i], &again) ||
             (job_differences(&again, &shared) & ~OPTION(OPT_PARTITION))))
            return false;
    }
    *job = shared;
    *defaulted = now_defaulted;
    return true;
}

static void accept(struct inquiry *inquiry, size_t first, struct verdict *verdict)
{
    struct arena *const arena = inquiry->arena;
    const struct job *const asked = inquiry->hearing.asked;
    option_set defaulted = inquiry->members[first]->outcome.defaulted;
    struct list kept = {0};

    verdict->job = inquiry->members[first]->trial.job;
    for (size_t i = 0; i < inquiry->member_count; i++) {
        struct member *const member = inquiry->members[i];
        if (!member->refused && i > first && !can_join(inquiry, i, &verdict->job, &defaulted)) {
            member->refused = true;
            add_request_finding(arena, &member->outcome.findings, CODE_PARTITION,
                                text_format(arena, "One request cannot serve both %s and %s.",
                                            trial_where(&inquiry->members[first]->trial),
                                            trial_where(&member->trial)));
            member->outcome.findings.items[member->outcome.findings.count - 1].partition =
                member->trial.name;
        }
        inquiry->list_changed |= member->refused;
        if (member->refused) {
            add_refusals(arena, &verdict->dropped, &member->outcome.findings);
            continue;
        }
        add_member(arena, verdict, member);
        if (member->trial.name)
            list_add_new(arena, &kept, member->trial.name);
    }
    verdict->unsure |= inquiry->member_count > 1 && verdict->unchecked.count > 0;
    job_copy_options(&verdict->job, asked, OPTION(OPT_PARTITION));
    if (inquiry->list_changed)
        job_set_text(&verdict->job, OPT_PARTITION, list_join(arena, &kept, ","));
    /* Slurm works the CPUs per task out of those per GPU, and srun dies if a job states both. */
    if (job_has(&verdict->job, OPT_CPUS_PER_GPU))
        job_unset(&verdict->job, job_differences(asked, &verdict->job) & OPTION(OPT_CPUS_PER_TASK));
    verdict->changed = job_differences(asked, &verdict->job);
}

static void weigh_members(struct inquiry *inquiry, struct verdict *verdict)
{
    const struct job *const job = inquiry->hearing.asked;
    size_t first = 0;

    members_judge(inquiry);
    if (inquiry->members_tried > MAX_MEMBERS) {
        add_request_finding(inquiry->arena, &verdict->findings, CODE_TOO_LONG,
                            text_format(inquiry->arena,
                                        "A job can be judged for at most %d partitions.",
                                        MAX_MEMBERS));
        return;
    }
    while (first < inquiry->member_count && inquiry->members[first]->refused)
        first++;
    if (first == inquiry->member_count) {
        for (size_t i = 0; i < inquiry->member_count; i++)
            add_member(inquiry->arena, verdict, inquiry->members[i]);
    } else if (!job_has(job, OPT_PARTITION) && !inquiry->at_client &&
               (inquiry->hearing.context->unknown & FACT_DEFAULT_PARTITION)) {
        verdict->unsure = true;
    } else {
        accept(inquiry, first, verdict);
    }
}

void inquiry_judge(struct inquiry *inquiry, struct verdict *verdict)
{
    const struct job *const job = inquiry->hearing.asked;
    const enum certainty exempt =
        exemption_covers(&inquiry->policy->rules->exempt, inquiry->hearing.context);

    *verdict = (struct verdict){.job = *job, .unsure = exempt == PERHAPS};
    if (exempt != SURELY_NOT)
        return;
    check_request(inquiry, &verdict->findings);
    if (verdict->findings.count == 0)
        weigh_members(inquiry, verdict);
    add_findings(inquiry->arena, &verdict->findings, &inquiry->hearing.frozen);
    for (size_t i = verdict->findings.count; i-- > 0;)
        if (verdict->findings.items[i].level == MODE_ENFORCE) {
            verdict->refused = true;
            verdict->code = verdict->findings.items[i].code;
            verdict->changed = 0;
        }
}

void apply_policy_mode(struct arena *arena, const struct policy *policy, const struct job *job,
                       struct verdict *verdict)
{
    struct findings *const findings = &verdict->findings;

    if (policy->mode == MODE_ENFORCE)
        return;
    if (policy->mode == MODE_AUDIT)
        add_findings(arena, findings, &verdict->dropped);
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].level < policy->mode)
            findings->items[i].level = policy->mode;
    for (size_t i = 0; policy->mode == MODE_AUDIT && i < verdict->reason_count; i++) {
        const struct reason *const reason = &verdict->reasons[i];
        const char *const changes =
            job_format_options(arena, &verdict->job, reason->changed & verdict->changed);
        struct finding finding = {
            .rule = reason->rule,
            .level = MODE_AUDIT,
            .partition = reason->partition,
            .check = check_named(reason->rule),
            .message = text_printable(arena, text_format(arena, "It would set %s.", changes),
                                      MAX_MESSAGE_BYTES)};
        if (*changes)
            add_findings(arena, findings, &(struct findings){&finding, 1});
    }
    if (policy->mode == MODE_AUDIT || verdict->refused) {
        verdict->job = *job;
        verdict->changed = 0;
        verdict->reason_count = verdict->dropped.count = 0;
    }
    verdict->refused = false;
    verdict->advice = NULL;
}

struct list asked_partitions(struct arena *arena, const struct job *job,
                             const struct context *context)
{
    struct list names = list_split(arena, job_text(job, OPT_PARTITION), ",");

    if (names.count == 0 && context->default_partition)
        list_add(arena, &names, context->default_partition);
    return names;
}

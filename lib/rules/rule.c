/* How one rule runs: whether it is in force, whether it fires, and what it then does. */
#include "rules/rule.h"

#include <string.h>

enum {
    /* The widest gap between two time zones. */
    ZONE_GAP_SECONDS = 26 * 3600
};

enum certainty exemption_covers(const struct exemption *exemption, const struct context *context)
{
    const bool names_users = exemption->users.list.count > 0;
    const bool names_groups = exemption->groups.list.count > 0;

    if (context->user && value_contains(&exemption->users, context->user, false))
        return SURELY;
    for (size_t i = 0; names_groups && i < context->groups.count; i++)
        if (value_contains(&exemption->groups, context->groups.items[i], false))
            return SURELY;
    if (names_users && (context->unknown & FACT_USER))
        return PERHAPS;
    if (names_groups && (context->unknown & FACT_GROUPS))
        return PERHAPS;
    return SURELY_NOT;
}

enum certainty in_season(int64_t from, int64_t until, const struct context *context)
{
    if (from == 0 && until == UNLIMITED)
        return SURELY;
    if (context->unknown & FACT_CLOCK)
        return PERHAPS;

    const int64_t doubt = context->unknown & FACT_TIME_ZONE ? ZONE_GAP_SECONDS : 0;
    const int64_t earliest = context->now - doubt;
    const int64_t latest = context->now + doubt;
    if (latest < from || earliest > until)
        return SURELY_NOT;
    if (earliest >= from && latest <= until)
        return SURELY;
    return PERHAPS;
}

/* Whether the run has worked out all that it read. */
static bool is_sound(const struct rule_run *run)
{
    return !run->unsure && !run->failure;
}

static const struct evidence *evidence_named(const struct finding *finding, const char *name)
{
    for (size_t i = 0; i < finding->evidence_count; i++)
        if (strcmp(finding->evidence[i].name, name) == 0)
            return &finding->evidence[i];
    return NULL;
}

/* Whether the update leaves each value that the rule read as it was, or smaller. */
static bool is_no_worse(const struct finding *old, const struct rule_run *run)
{
    for (size_t i = 0; i < run->evidence_count; i++) {
        const struct evidence *const now = &run->evidence[i];
        const struct evidence *const before = evidence_named(old, now->name);
        if (!before || (now->given & run->evaluation->changing))
            return false;

        const bool is_same = text_equal(before->value, now->value);
        const bool is_smaller = now->number <= before->number;
        if (!is_same && !is_smaller)
            return false;
    }
    return true;
}

/* Whether the stored job drew the same finding from this rule, and the update adds nothing to it.
 */
static bool is_excused(const struct rule *rule, enum mode level, const struct rule_run *run)
{
    const struct findings *const excuses = &run->evaluation->excuses;

    for (size_t i = 0; i < excuses->count; i++) {
        const struct finding *const old = &excuses->items[i];
        const bool is_same_finding =
            old->rule == rule->summary.name && old->level == milder_mode(level, rule->summary.mode);
        if (is_same_finding && is_no_worse(old, run))
            return true;
    }
    return false;
}

static struct finding *add_finding(const struct rule *rule, struct rule_run *run,
                                   struct findings *findings, enum mode level, const char *message)
{
    const struct finding finding = {
        .rule = rule->summary.name,
        .level = milder_mode(level, rule->summary.mode),
        .message = text_printable(run->arena, message, MAX_MESSAGE_BYTES),
        .partition = run->candidate->name,
        .check = CHECK_COUNT,
        .evidence = run->evidence,
        .evidence_count = run->evidence_count,
    };

    return findings_add(run->arena, findings, &finding);
}

/* Carries out `reject` or `warn`, whose message may be NULL. */
static void say(const struct rule *rule, const struct actions *actions, enum mode level,
                const struct expression *message, struct rule_run *run)
{
    if (!message || is_excused(rule, level, run))
        return;

    const struct value text = expression_evaluate(message, run);
    struct value advice = {0};
    if (actions->advice)
        advice = expression_evaluate(actions->advice, run);
    if (run->failure)
        return;

    struct finding *const finding =
        add_finding(rule, run, &run->candidate->findings, level, text.text);
    finding->code = actions->code;
    finding->advice = value_format(run->arena, &advice);
}

/* Only a submission can leave the mark that keeps a job held against its owner. So the job as it
 * was merely notes that the rule fires, and an update may add nothing to that. */
static void require_approval(const struct rule *rule, struct rule_run *run)
{
    struct findings *const findings = &run->candidate->findings;

    if (!run->evaluation->stored) {
        add_finding(rule, run, findings, MODE_AUDIT, "The job needs approval.");
    } else if (!is_excused(rule, MODE_AUDIT, run)) {
        const char *const message =
            text_format(run->arena,
                        "After this change the job would need an operator's approval, by the rule "
                        "%s. Please cancel the job and submit it again.",
                        rule->summary.name);
        add_finding(rule, run, findings, MODE_ENFORCE, message)->rule =
            own_refusals[REFUSAL_RESUBMIT];
    }
}

static void hold(const struct rule *rule, enum hold kind, struct rule_run *run)
{
    struct job *const job = &run->candidate->job;

    if (kind == HOLD_BY_ADMIN && run->evaluation->updating)
        require_approval(rule, run);
    else
        job_set_number(job, OPT_HOLD, larger(kind, job_number(job, OPT_HOLD, HOLD_NONE)));
}

static void act(const struct rule *rule, const struct actions *actions, struct rule_run *run)
{
    struct evaluation *const evaluation = run->evaluation;
    struct candidate *const candidate = run->candidate;

    say(rule, actions, MODE_ENFORCE, actions->reject, run);
    say(rule, actions, MODE_WARN, actions->warn, run);
    if (actions->frozen & evaluation->changing)
        add_finding(rule, run, &evaluation->frozen, MODE_ENFORCE,
                    text_format(run->arena, "This job's %s cannot be changed after submission.",
                                list_join(run->arena, &actions->frozen_names, ", ")));
    for (size_t i = 0; i < actions->edit_count; i++) {
        const struct edit *const edit = &actions->edits[i];
        if (edit_apply(edit, run))
            candidate->defaulted |= OPTION(edit->field->option);
    }
    if (actions->hold)
        hold(rule, actions->hold, run);
}

/* A rule in audit mode says what it would have changed, and changes nothing. */
static void audit(const struct rule *rule, struct rule_run *run, const struct candidate *before)
{
    struct candidate *const candidate = run->candidate;
    const option_set changed = job_differences(&before->job, &candidate->job);
    struct findings findings = candidate->findings;

    if (changed)
        add_finding(rule, run, &findings, MODE_AUDIT,
                    text_format(run->arena, "It would set %s.",
                                job_format_options(run->arena, &candidate->job, changed)));
    *candidate = *before;
    candidate->findings = findings;
}

static void write_log(const struct rule *rule, const char *message, const struct rule_run *run)
{
    const struct log_entry entry = {
        .rule = rule->summary.name,
        .partition = run->candidate->name,
        .message = text_printable(run->arena, message, MAX_MESSAGE_BYTES),
    };

    job_log_add(run->arena, &run->evaluation->log, &entry);
}

static void fire(const struct rule *rule, const struct actions *actions, struct rule_run *run)
{
    struct candidate *const candidate = run->candidate;
    const struct candidate before = *candidate;
    struct value logged = {0};

    if (actions->log)
        logged = expression_evaluate(actions->log, run);
    act(rule, actions, run);
    /* A rule acts whole or not at all. */
    if (!is_sound(run)) {
        *candidate = before;
        return;
    }
    if (logged.text)
        write_log(rule, logged.text, run);
    if (rule->summary.mode == MODE_AUDIT) {
        audit(rule, run, &before);
        return;
    }
    if (run->evaluation->tracing)
        *ARENA_PUSH(run->arena, candidate->reasons, candidate->reason_count) = (struct reason){
            .rule = rule->summary.name,
            .partition = candidate->name,
            .changed = job_differences(&before.job, &candidate->job),
            .evidence = run->evidence,
            .evidence_count = run->evidence_count,
        };
    if (actions->waived) {
        candidate->waived |= actions->waived;
        candidate_job_changed(candidate);
    }
    candidate->stopped = actions->stop;
}

static void might_have_done(const struct actions *actions, struct candidate *candidate)
{
    candidate->uncertain |= actions->writes;
    candidate->waived |= actions->waived;
    candidate->perhaps_stopped |= actions->stop;
}

/* What an unknown fact decides is not done, and whatever it might have changed becomes unknown. */
static void stand_aside(const struct rule *rule, struct candidate *candidate)
{
    list_add_new(candidate->evaluation->arena, &candidate->unchecked, rule->summary.name);
    if (rule->summary.mode == MODE_AUDIT)
        return;
    might_have_done(&rule->actions, candidate);
    if (rule->select.otherwise)
        might_have_done(rule->select.otherwise, candidate);
}

/* Does what a rule whose condition holds is to do, after its `select` if it has one. */
static void choose_and_fire(const struct rule *rule, struct rule_run *run)
{
    const struct actions *actions = &rule->actions;

    if (rule->select.table && !select_rows(&rule->select, run))
        actions = rule->select.otherwise;
    run->recording = false;
    if (actions && is_sound(run))
        fire(rule, actions, run);
}

static void run_rule(const struct rule *rule, struct rule_run *run)
{
    struct candidate *const candidate = run->candidate;
    const struct evaluation *const evaluation = candidate->evaluation;
    const enum certainty season =
        in_season(rule->summary.from, rule->summary.until, evaluation->context);
    const enum certainty exempt = exemption_covers(&rule->exempt, evaluation->context);

    if (season == SURELY_NOT || exempt == SURELY)
        return;

    run->exceptions = rule->exceptions;
    run->unsettled = rule->writes_from_here;
    run->recording = evaluation->tracing;
    if (evaluation->stored && rule->reads_update)
        run->given = evaluation->touched;

    const bool fires = condition_holds(rule->when, run);
    if (!fires && is_sound(run))
        return;

    const struct waiver waiver = exceptions_waiver(rule->exceptions, candidate, rule->summary.name);
    if (waiver.exception) {
        exception_log_use(waiver.exception, candidate, rule->summary.name);
        return;
    }
    if (season == PERHAPS || exempt == PERHAPS || waiver.is_unsure || candidate->perhaps_stopped)
        run->unsure = true;
    if (fires && !run->unsure)
        choose_and_fire(rule, run);

    if (run->unsure)
        stand_aside(rule, candidate);
    else if (run->failure && !is_excused(rule, MODE_ENFORCE, run))
        add_finding(rule, run, &candidate->findings, MODE_ENFORCE,
                    text_format(run->arena, "A site rule could not be evaluated for this job: %s.",
                                run->failure));
}

void rule_apply(const struct rule *rule, struct candidate *candidate)
{
    const check_set waived_before = candidate->waived;
    struct rule_run run = run_start(candidate);

    run_rule(rule, &run);

    /* A rule that has read one of several GPU types runs for each of the others too. It lets the
     * job off, by `waive` or `stop`, only if it does so for them all. */
    for (size_t type = 1; type < run.gpu_type_count; type++) {
        const check_set waived_so_far = candidate->waived;
        const bool stopped_so_far = candidate->stopped;
        struct rule_run next = run_start(candidate);

        candidate->waived = waived_before;
        candidate->stopped = false;
        next.gpu_type_index = type;
        run_rule(rule, &next);
        candidate->waived &= waived_so_far;
        candidate->stopped &= stopped_so_far;
        candidate_job_changed(candidate);
    }
}

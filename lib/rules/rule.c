#include "rules/rule.h"

#include <string.h>

enum {
    /* The widest gap between two time zones. */
    ZONE_GAP_SECONDS = 26 * 3600
};

enum certainty exemption_covers(const struct exemption *exemption, const struct context *context)
{
    if (context->user && value_contains(&exemption->users, context->user, false))
        return SURELY;
    for (size_t i = 0; exemption->groups.list.count > 0 && i < context->groups.count; i++)
        if (value_contains(&exemption->groups, context->groups.items[i], false))
            return SURELY;
    if ((exemption->users.list.count > 0 && (context->unknown & FACT_USER)) ||
        (exemption->groups.list.count > 0 && (context->unknown & FACT_GROUPS)))
        return PERHAPS;
    return SURELY_NOT;
}

static enum certainty in_season(const struct rule_summary *rule, const struct context *context)
{
    const int64_t doubt = context->unknown & FACT_TIME_ZONE ? ZONE_GAP_SECONDS : 0;

    if (rule->from == 0 && rule->until == UNLIMITED)
        return SURELY;
    if (context->unknown & FACT_CLOCK)
        return PERHAPS;
    if (context->now + doubt < rule->from || context->now - doubt > rule->until)
        return SURELY_NOT;
    return context->now - doubt >= rule->from && context->now + doubt <= rule->until ? SURELY
                                                                                     : PERHAPS;
}

static bool holds(const struct expression *condition, struct scope *scope)
{
    const struct value value = condition ? expression_evaluate(condition, scope) : bool_value(true);

    return value_is_true(&value) && !scope->failure;
}

/* Evidence is taken from the row that fits, or else from the last one tried. */
static bool select_rows(const struct selection *select, struct scope *scope)
{
    const bool recording = scope->recording;
    const size_t count = select->table->row_count;

    scope->recording = false;
    for (size_t i = 0; i < count && !scope->failure && (select->all || scope->row_count == 0);
         i++) {
        scope->row = select->rows[i];
        if (scope_spend(scope, 1) && holds(select->where, scope))
            *ARENA_PUSH(scope->arena, scope->rows, scope->row_count) = scope->row;
    }
    scope->recording = recording;
    scope->row = scope->row_count > 0 ? scope->rows[0] : scope->row;
    if (recording && count > 0 && !scope->failure)
        holds(select->where, scope);
    return scope->row_count > 0;
}

/* Whether the update leaves each value that the rule read as it was, or smaller. */
static bool is_no_worse(const struct finding *old, const struct scope *scope)
{
    for (size_t i = 0; i < scope->evidence_count; i++) {
        const struct evidence *const now = &scope->evidence[i];
        const struct evidence *before = NULL;
        for (size_t j = 0; j < old->evidence_count; j++)
            before = strcmp(old->evidence[j].name, now->name) == 0 ? &old->evidence[j] : before;
        if (!before || (now->given & scope->hearing->changing) ||
            !(text_equal(before->value, now->value) || now->number <= before->number))
            return false;
    }
    return true;
}

static bool is_excused(const struct rule *rule, enum mode level, const struct scope *scope)
{
    const struct findings *const excuses = &scope->hearing->docket.excuses;

    for (size_t i = 0; i < excuses->count; i++)
        if (excuses->items[i].rule == rule->summary.name && excuses->items[i].level == level &&
            is_no_worse(&excuses->items[i], scope))
            return true;
    return false;
}

static struct finding *add_finding(const struct rule *rule, struct scope *scope,
                                   struct findings *findings, enum mode level, const char *message)
{
    struct finding *const finding = ARENA_PUSH(scope->arena, findings->items, findings->count);

    *finding = (struct finding){
        .rule = rule->summary.name,
        .level = level > rule->summary.mode ? level : rule->summary.mode,
        .message = text_printable(scope->arena, message, MAX_MESSAGE_BYTES),
        .partition = scope->trial->name,
        .check = CHECK_COUNT,
        .evidence = scope->evidence,
        .evidence_count = scope->evidence_count,
    };
    return finding;
}

static void say(const struct rule *rule, const struct actions *actions, enum mode level,
                struct scope *scope, struct findings *findings)
{
    const struct expression *const message =
        level == MODE_ENFORCE ? actions->reject : actions->warn;

    if (!message ||
        is_excused(rule, level > rule->summary.mode ? level : rule->summary.mode, scope))
        return;

    const struct value text = expression_evaluate(message, scope);
    const struct value advice =
        actions->advice ? expression_evaluate(actions->advice, scope) : (struct value){0};
    if (scope->failure)
        return;

    struct finding *const finding = add_finding(rule, scope, findings, level, text.text);
    finding->code = actions->code;
    finding->advice = value_format(scope->arena, &advice);
}

/* What an unknown fact decides is not done, and whatever it might have changed becomes unknown. */
static void stand_aside(const struct rule *rule, struct scope *scope, struct outcome *outcome)
{
    const struct actions *const both[] = {&rule->actions, rule->select.otherwise};

    list_add_new(scope->arena, &outcome->unchecked, rule->summary.name);
    for (size_t i = 0; i < COUNT_OF(both) && both[i] && rule->summary.mode != MODE_AUDIT; i++) {
        scope->tainted |= both[i]->writes;
        scope->trial->waived |= both[i]->waived;
        scope->perhaps_stopped |= both[i]->stop;
    }
}

static void act(const struct rule *rule, const struct actions *actions, struct scope *scope,
                struct outcome *outcome)
{
    struct hearing *const hearing = scope->hearing;
    struct job *const job = &scope->trial->job;

    say(rule, actions, MODE_ENFORCE, scope, &outcome->findings);
    say(rule, actions, MODE_WARN, scope, &outcome->findings);
    if (actions->frozen & hearing->changing)
        add_finding(rule, scope, &hearing->frozen, MODE_ENFORCE,
                    text_format(scope->arena, "This job's %s cannot be changed after submission.",
                                list_join(scope->arena, &actions->frozen_names, ", ")));
    for (size_t i = 0; i < actions->edit_count; i++) {
        const struct edit *const edit = &actions->edits[i];
        if (edit_apply(edit, scope))
            outcome->defaulted |= OPTION(edit->field->option);
    }
    if (actions->hold)
        job_set_number(job, OPT_HOLD, 1);
}

static void fire(const struct rule *rule, const struct actions *actions, struct scope *scope,
                 struct outcome *outcome)
{
    struct job *const job = &scope->trial->job;
    const struct job before = *job;
    const struct outcome so_far = *outcome;
    const bool audit = rule->summary.mode == MODE_AUDIT;

    act(rule, actions, scope, outcome);

    const option_set changed = audit || scope->hearing->tracing ? job_differences(&before, job) : 0;
    if (scope->unsure || scope->failure) {
        outcome->findings.count = so_far.findings.count;
    } else if (audit && changed) {
        add_finding(rule, scope, &outcome->findings, MODE_AUDIT,
                    text_format(scope->arena, "It would set %s.",
                                job_format_options(scope->arena, job, changed)));
    }
    if (scope->unsure || scope->failure || audit) {
        *job = before;
        outcome->defaulted = so_far.defaulted;
        scope_job_changed(scope);
        return;
    }
    if (scope->hearing->tracing)
        *ARENA_PUSH(scope->arena, outcome->reasons, outcome->reason_count) =
            (struct reason){rule->summary.name, scope->trial->name,   NULL, changed,
                            scope->evidence,    scope->evidence_count};
    if (actions->waived) {
        scope->trial->waived |= actions->waived;
        scope_job_changed(scope);
    }
    outcome->stopped = actions->stop;
}

static void start_rule(const struct rule *rule, struct scope *scope)
{
    const struct hearing *const hearing = scope->hearing;

    scope->given =
        hearing->stored && rule->reads_update ? hearing->touched : hearing->asked->present;
    scope->row = NULL;
    scope->rows = NULL;
    scope->evidence = NULL;
    scope->failure = NULL;
    scope->row_count = scope->evidence_count = 0;
    scope->recording = hearing->tracing;
    scope->unsure = false;
    memset(scope->captures, 0, sizeof(scope->captures));
}

void rule_apply(const struct rule *rule, struct scope *scope, struct outcome *outcome)
{
    const enum certainty season = in_season(&rule->summary, scope->hearing->context);
    const enum certainty exempt = exemption_covers(&rule->exempt, scope->hearing->context);

    if (season == SURELY_NOT || exempt == SURELY)
        return;
    start_rule(rule, scope);

    const bool fires = holds(rule->when, scope);
    if (!fires && !scope->unsure && !scope->failure)
        return;
    scope->unsure |= season == PERHAPS || exempt == PERHAPS || scope->perhaps_stopped;
    if (fires && !scope->unsure) {
        const struct actions *const actions =
            !rule->select.table || select_rows(&rule->select, scope) ? &rule->actions
                                                                     : rule->select.otherwise;
        scope->recording = false;
        if (actions && !scope->unsure && !scope->failure)
            fire(rule, actions, scope, outcome);
    }
    if (scope->unsure)
        stand_aside(rule, scope, outcome);
    else if (scope->failure && !is_excused(rule, rule->summary.mode, scope))
        add_finding(
            rule, scope, &outcome->findings, MODE_ENFORCE,
            text_format(scope->arena, "A site rule cannot judge this job: %s.", scope->failure));
}

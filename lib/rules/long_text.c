#include "rules/long_text.h"

#include <string.h>

#include "base/units.h"
#include "rules/job_details.h"

enum {
    STEPS_TO_READ = 2, /* a byte, or a line */
    /* The user chooses how many candidates there are, so not all of them can be paid for. */
    MAX_PAID_CANDIDATES = 16
};

/* What an expression came to, for one script and environment. */
struct result {
    const struct expression *expression;
    const char *script;
    struct list environment;
    struct value value;
    const char *failure;
    const char *captures[MAX_CAPTURES]; /* all NULL if no pattern matched */
};

struct text_work {
    int64_t steps_left;
    bool is_paying;   /* the evaluation's allowance is this one for now */
    bool is_granting; /* the expression under way has its passes paid for */
    const struct candidate *last_candidate;
    size_t candidates_seen;
    const char *script; /* the text that `lines` were cut from */
    struct list lines;
    struct result *results;
    size_t result_count;
};

static struct text_work *work_of(const struct rule_run *run)
{
    struct text_work **const work = &evaluation_rule_memory(run->evaluation)->text_work;

    if (!*work) {
        *work = ARENA_NEW(run->arena, struct text_work, 1);
        (*work)->steps_left = MAX_LONG_TEXT_STEPS;
    }
    return *work;
}

/* Whether the value follows from the script and the environment alone. */
static bool reads_only_long_texts(const struct expression *expression)
{
    if (expression->operation == OP_FIELD)
        return expression->field->is_long;
    if (expression->function && expression->function->reads)
        return false;
    if (expression->operation != OP_CONSTANT && expression->operand_count == 0)
        return false;
    if (expression->operation == OP_OLD || expression->table)
        return false;
    for (size_t i = 0; i < expression->operand_count; i++)
        if (!reads_only_long_texts(expression->operands[i]))
            return false;
    return true;
}

static const struct result *earlier_result(const struct text_work *work,
                                           const struct expression *expression,
                                           const struct job *job)
{
    for (size_t i = 0; i < work->result_count; i++) {
        const struct result *const result = &work->results[i];
        if (result->expression == expression && result->script == job->script &&
            result->environment.items == job->environment.items &&
            result->environment.count == job->environment.count)
            return result;
    }
    return NULL;
}

static struct value apply_result(const struct result *result, struct rule_run *run)
{
    if (result->failure)
        run_fail(run, result->failure);
    if (result->captures[0])
        memcpy(run->captures, result->captures, sizeof(run->captures));
    return result->value;
}

typedef struct value evaluator(const struct expression *expression, struct rule_run *run);

static struct value evaluate_once(const struct expression *expression, struct rule_run *run,
                                  evaluator *evaluate)
{
    struct text_work *const work = work_of(run);
    const struct job *const job = &run->candidate->job;
    const struct result *const earlier = earlier_result(work, expression, job);

    if (earlier)
        return apply_result(earlier, run);

    /* In a run of its own, so that the result holds nothing of the rule that asked first. */
    struct rule_run alone = run_start(run->candidate);
    struct result result = {.expression = expression,
                            .script = job->script,
                            .environment = job->environment,
                            .value = evaluate(expression, &alone)};
    result.failure = alone.failure;
    memcpy(result.captures, alone.captures, sizeof(result.captures));
    if (alone.unsure)
        run->unsure = true;
    else
        *ARENA_PUSH(run->arena, work->results, work->result_count) = result;
    return apply_result(&result, run);
}

static void swap_allowances(struct evaluation *evaluation, struct text_work *work)
{
    const int64_t steps = evaluation->steps_left;

    evaluation->steps_left = work->steps_left;
    work->steps_left = steps;
    work->is_paying = !work->is_paying;
}

/* Whether to pay for an expression that each candidate has to work out for itself. */
static bool pays_for_candidate(struct text_work *work, const struct rule_run *run)
{
    if (run->evaluation->allowance_is_fixed)
        return false;
    if (run->candidate != work->last_candidate)
        work->candidates_seen++;
    work->last_candidate = run->candidate;
    return work->candidates_seen <= MAX_PAID_CANDIDATES;
}

struct value long_text_evaluate(const struct expression *expression, struct rule_run *run,
                                evaluator *evaluate)
{
    struct text_work *const work = work_of(run);

    if (work->is_paying)
        return evaluate(expression, run);

    const int64_t steps_before = work->steps_left;
    const bool is_done_once = reads_only_long_texts(expression);
    struct value value;

    work->is_granting = is_done_once || pays_for_candidate(work, run);
    swap_allowances(run->evaluation, work);
    if (is_done_once)
        value = evaluate_once(expression, run, evaluate);
    else
        value = evaluate(expression, run);
    swap_allowances(run->evaluation, work);
    work->is_granting = false;
    work->steps_left = smaller(work->steps_left, steps_before);
    return value;
}

void long_text_grant(struct rule_run *run, struct list texts, size_t steps_per_byte,
                     size_t steps_per_text)
{
    if (!work_of(run)->is_granting || run->evaluation->steps_left < 0)
        return;
    for (size_t i = 0; i < texts.count; i++)
        run->evaluation->steps_left +=
            (int64_t)(steps_per_text + steps_per_byte * strlen(texts.items[i]));
}

/* A client and a trace lack the script. An update has the stored job's, if that has one. */
static void need_script(struct rule_run *run)
{
    if (!run->evaluation->updating)
        run_need(run, FACT_SCRIPT);
}

static struct list split_lines(struct arena *arena, const char *script)
{
    char *const copy = text_clone(arena, script);
    struct list lines = {0};
    size_t most = 1;

    for (const char *c = copy; *c; c++)
        most += *c == '\n';
    lines.items = ARENA_NEW(arena, const char *, most);
    for (char *rest = copy; rest && *rest;)
        lines.items[lines.count++] = strsep(&rest, "\n");
    return lines;
}

struct value read_script_lines(struct rule_run *run, const struct field *field)
{
    struct text_work *const work = work_of(run);
    const char *const script = run->candidate->job.script;

    (void)field;
    if (!script) {
        need_script(run);
        return list_value((struct list){0});
    }
    if (script != work->script) {
        work->lines = split_lines(run->arena, script);
        work->script = script;
    }
    long_text_grant(run, work->lines, STEPS_TO_READ, STEPS_TO_READ);
    return list_value(work->lines);
}

struct value read_variable(struct rule_run *run, const char *name)
{
    const struct job *const job = &run->candidate->job;

    run_need(run, FACT_ENVIRONMENT);
    /* Whatever lacks a job's script lacks its variables too. */
    if (job->environment.count == 0)
        need_script(run);
    long_text_grant(run, job->environment, STEPS_TO_READ, STEPS_TO_READ);
    return text_value(variable_text(run, name));
}

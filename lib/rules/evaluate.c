/* Works out the value of a compiled expression. The compiler bounds the depth of the recursion. */
#include "rules/expression.h"

#include <math.h>
#include <string.h>

#include "rules/cells.h"
#include "rules/long_text.h"

enum {
    MAX_EVIDENCE = 48,
    MAX_TEXT_BYTES = 8192,
    SHOWN_BYTES = 200,
    BYTES_FOR_A_STEP = 8,
    GLOB_MOVES_FOR_A_STEP = 4,
    STEPS_TO_SEARCH_SET = 4
};

static const struct value no_value;

static struct value operand(const struct expression *expression, size_t index, struct rule_run *run)
{
    return expression_evaluate(expression->operands[index], run);
}

static void record(const struct expression *expression, const struct value *value,
                   struct rule_run *run)
{
    for (size_t i = 0; i < run->evidence_count; i++)
        if (strcmp(run->evidence[i].name, expression->name) == 0)
            return;
    if (run->evidence_count == MAX_EVIDENCE)
        return;

    const char *const text = value_format(run->arena, value);
    /* The clock moves by itself, which makes no violation new. */
    const bool measurable = type_is_amount(value->type) && value->type != TYPE_DATE;
    *ARENA_PUSH(run->arena, run->evidence, run->evidence_count) = (struct evidence){
        .name = expression->name,
        .value = text,
        .number = measurable ? value->number : NAN,
        .given = expression->operation == OP_GIVEN ? expression->field->given : 0,
    };
}

/* A user's text may be long, and whatever reads it pays for that. */
static struct value charged(struct value value, struct rule_run *run)
{
    const struct list texts = value_items(&value);
    const size_t bytes_for_item = value.type == TYPE_LIST ? BYTES_FOR_A_STEP : 0;
    size_t bytes = 0;

    for (size_t i = 0; i < texts.count; i++) {
        bytes += bytes_for_item + strlen(texts.items[i]);
        if ((int64_t)(bytes / BYTES_FOR_A_STEP) > run->evaluation->steps_left)
            break;
    }
    if (!run_spend(run, bytes / BYTES_FOR_A_STEP))
        return no_value;
    return value;
}

static struct value given(const struct field *field, struct rule_run *run)
{
    const bool is_given = (run->given & field->given) != 0;

    if (!is_given && evaluation_lacks(run->evaluation, field->given))
        run->unsure = true;
    return bool_value(is_given);
}

static struct value named_option(const struct expression *expression, struct rule_run *run)
{
    const char *const text = job_named(&run->candidate->job, expression->constant.text);
    struct value value = text_value(text);

    if (!text)
        run_need(run, FACT_COMMAND);
    if (expression->option && !text && expression->type == TYPE_BOOL)
        return bool_value(false);
    if (expression->option && text &&
        site_option_parse(run->arena, expression->option, text, &value))
        return no_value;
    return charged(value, run);
}

/* The stored job's partition that stands for the candidate's: the same one, or else its first. */
static const char *stored_partition(const struct list *stored, const char *name)
{
    if (name && list_has(stored, name))
        return name;
    return stored->count > 0 ? stored->items[0] : NULL;
}

/* The expression's value for the stored job. */
static struct value old(const struct expression *expression, struct rule_run *run)
{
    struct evaluation *const evaluation = run->evaluation;

    if (!evaluation->stored)
        return no_value;

    const struct list partitions =
        list_split(run->arena, job_text(evaluation->stored, OPT_PARTITION), ",");
    struct candidate stored = candidate_in(
        evaluation, stored_partition(&partitions, run->candidate->name), evaluation->stored);
    stored.partitions = partitions;

    struct rule_run before = *run;
    before.candidate = &stored;
    before.recording = false;
    run_spend(run, STEPS_PER_CANDIDATE);

    const struct value value = operand(expression, 0, &before);
    run->failure = before.failure;
    return value;
}

/* One side that settles the matter settles it whatever the other, unknown side is. */
static struct value connective(const struct expression *expression, struct rule_run *run)
{
    const bool settling = expression->operation == OP_OR;
    const bool unsure_before = run->unsure;
    bool unsure = false;

    for (size_t i = 0; i < expression->operand_count; i++) {
        run->unsure = false;
        const struct value value = operand(expression, i, run);
        if (!run->unsure && value_is_true(&value) == settling) {
            run->unsure = unsure_before;
            return bool_value(settling);
        }
        unsure |= run->unsure;
    }
    run->unsure = unsure_before || unsure;
    return bool_value(!settling);
}

static bool compare(const struct expression *expression, const struct value *a,
                    const struct value *b, size_t outcomes)
{
    if (a->type == TYPE_NONE || b->type == TYPE_NONE)
        return outcomes == (WHEN_LESS | WHEN_MORE);

    const int order = value_compare(a, b, expression->any_case);
    if (order < 0)
        return (outcomes & WHEN_LESS) != 0;
    if (order > 0)
        return (outcomes & WHEN_MORE) != 0;
    return (outcomes & WHEN_EQUAL) != 0;
}

static bool one_of(const struct expression *expression, struct rule_run *run)
{
    const struct value wanted = operand(expression, 0, run);

    for (size_t i = 1; i < expression->operand_count; i++) {
        const struct value other = operand(expression, i, run);
        if (compare(expression, &wanted, &other, WHEN_EQUAL))
            return true;
    }
    return false;
}

static bool in_list(const struct expression *expression, const struct value *item,
                    const struct value *list, struct rule_run *run)
{
    const size_t steps = list->sorted ? STEPS_TO_SEARCH_SET : list->list.count;

    return item->type == TYPE_TEXT && run_spend(run, steps) &&
           value_contains(list, item->text, expression->any_case);
}

static bool fits_glob(const char *subject, const char *glob, bool any_case, struct rule_run *run)
{
    const int64_t allowed = GLOB_MOVES_FOR_A_STEP * (run->evaluation->steps_left + 1);
    int64_t moves_left = allowed;

    if (any_case) {
        subject = text_lower(run->arena, subject);
        glob = text_lower(run->arena, glob);
        moves_left -= (int64_t)(strlen(subject) + strlen(glob));
    }

    const bool fits = text_glob_within(glob, subject, &moves_left);
    return run_spend(run, 1 + (size_t)(allowed - moves_left) / GLOB_MOVES_FOR_A_STEP) && fits;
}

static bool like(const struct expression *expression, const struct value *left,
                 const struct value *right, struct rule_run *run)
{
    const struct list subjects = value_items(left);
    const struct list globs = value_items(right);

    /* If the globs are the user's own lines, their number is no cost of the policy's. */
    if (expression->is_long && !expression->operands[1]->is_long)
        long_text_grant(run, subjects, globs.count, globs.count);
    for (size_t i = 0; i < subjects.count; i++)
        for (size_t j = 0; j < globs.count; j++) {
            if (fits_glob(subjects.items[i], globs.items[j], expression->any_case, run))
                return true;
            if (run->evaluation->steps_left < 0)
                return false;
        }
    return false;
}

static enum match match_one(const struct expression *expression, const char *subject,
                            struct rule_run *run)
{
    struct evaluation *const evaluation = run->evaluation;

    if (!evaluation->matcher)
        evaluation->matcher = matcher_create(run->arena);
    if (expression->is_long)
        return pattern_match_long(evaluation->matcher, expression->pattern, subject, run->captures,
                                  &evaluation->steps_left);
    return pattern_match(evaluation->matcher, expression->pattern, subject, run->captures,
                         &evaluation->steps_left);
}

static bool matches(const struct expression *expression, struct rule_run *run)
{
    const struct value value = operand(expression, 0, run);
    const struct list subjects = value_items(&value);
    enum match result = NO_MATCH;

    if (expression->is_long) {
        const size_t steps_per_byte = pattern_steps_per_byte(expression->pattern);
        long_text_grant(run, subjects, steps_per_byte, MATCH_START_STEPS + steps_per_byte);
    }
    for (size_t i = 0; i < subjects.count && result == NO_MATCH && run_spend(run, 1); i++)
        result = match_one(expression, subjects.items[i], run);
    if (result == MATCH_GAVE_UP && expression->is_long)
        run_fail(run, "its script or a variable takes too much work to match against a pattern");
    else if (result == MATCH_GAVE_UP)
        run_fail(run, "a text is over 1024 bytes, or too hard to match against its pattern");
    return result == MATCH;
}

static double calculate(char sign, double a, double b)
{
    switch (sign) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    default:
        return fmod(a, b);
    }
}

/* A date counts seconds, and a duration minutes. */
static double units_of(enum type type, bool beside_date)
{
    return beside_date && type == TYPE_DURATION ? 60 : 1;
}

static struct value arithmetic(const struct expression *expression, const struct value *a,
                               const struct value *b, struct rule_run *run)
{
    const char sign = (char)expression->index;
    const bool has_date = a->type == TYPE_DATE || b->type == TYPE_DATE;

    if (a->type == TYPE_NONE || b->type == TYPE_NONE)
        return no_value;
    if ((sign == '/' || sign == '%') && fpclassify(b->number) == FP_ZERO)
        return run_fail(run, "it divides by zero");

    const double result = calculate(sign, a->number * units_of(a->type, has_date),
                                    b->number * units_of(b->type, has_date)) /
                          units_of(expression->type, has_date);
    return number_value(expression->type,
                        fmax(fmin(result, (double)UNLIMITED), -(double)UNLIMITED));
}

static struct value binary(const struct expression *expression, struct rule_run *run)
{
    const struct value a = operand(expression, 0, run);
    const struct value b = operand(expression, 1, run);

    switch (expression->operation) {
    case OP_COMPARE:
        return bool_value(compare(expression, &a, &b, expression->index));
    case OP_IN_LIST:
        return bool_value(in_list(expression, &a, &b, run));
    case OP_LIKE:
        return bool_value(like(expression, &a, &b, run));
    default:
        return arithmetic(expression, &a, &b, run);
    }
}

static struct value call(const struct expression *expression, struct rule_run *run)
{
    const struct function *const function = expression->function;
    const option_set counted = function->reads & (GRES_OPTIONS | OPTION(OPT_LICENSES));
    struct value *const arguments = ARENA_NEW(run->arena, struct value, expression->operand_count);

    if ((function->reads & run->candidate->uncertain) || evaluation_lacks(run->evaluation, counted))
        run->unsure = true;
    for (size_t i = 0; i < expression->operand_count; i++) {
        arguments[i] = operand(expression, i, run);
        if (arguments[i].type == TYPE_NONE && !function->takes_no_value)
            return no_value;
    }
    return charged(function->call(run, arguments, expression->operand_count), run);
}

/* NULL for no value. */
static const char *operand_text(const struct expression *expression, size_t index,
                                struct rule_run *run)
{
    const struct value value = operand(expression, index, run);

    return value_format(run->arena, &value);
}

/* An item with no value is left out. */
static struct value list_of_operands(const struct expression *expression, struct rule_run *run)
{
    struct list items = {0};

    for (size_t i = 0; i < expression->operand_count; i++) {
        const char *const text = operand_text(expression, i, run);
        if (text)
            list_add(run->arena, &items, text);
    }
    return list_value(items);
}

/* In a message, which `as_text` marks, a missing value is named; elsewhere it spoils the whole. */
static struct value fill_template(const struct expression *expression, struct rule_run *run)
{
    struct list parts = {0};

    for (size_t i = 0; i < expression->operand_count; i++) {
        const bool is_shown =
            expression->as_text && expression->operands[i]->operation != OP_CONSTANT;
        const char *text = operand_text(expression, i, run);
        if (is_shown)
            text = text ? text_printable(run->arena, text, SHOWN_BYTES) : "none";
        if (!text)
            return no_value;
        list_add(run->arena, &parts, text);
    }

    const char *const whole = list_join(run->arena, &parts, "");
    if (strlen(whole) > MAX_TEXT_BYTES)
        return run_fail(run, "a text grows past 8192 bytes");
    return text_value(whole);
}

static struct value evaluate(const struct expression *expression, struct rule_run *run)
{
    struct value value;

    switch (expression->operation) {
    case OP_CONSTANT:
        return expression->constant;
    case OP_FIELD:
        return charged(field_get(run, expression->field), run);
    case OP_GIVEN:
        return given(expression->field, run);
    case OP_OPTION:
        return named_option(expression, run);
    case OP_OPTION_GIVEN:
        run_need(run, FACT_COMMAND);
        return bool_value(job_named(run->evaluation->asked, expression->constant.text) != NULL);
    case OP_OLD:
        return old(expression, run);
    case OP_CAPTURE:
        return text_value(run->captures[expression->index]);
    case OP_ROW:
    case OP_PARTITION_ROW:
    case OP_LOOKUP:
        return expression_cell(expression, run);
    case OP_ROWS:
        return expression_column(expression, run);
    case OP_IN_TABLE:
        return bool_value(expression_row(expression, run) != NULL);
    case OP_NOT:
        value = operand(expression, 0, run);
        return bool_value(!value_is_true(&value));
    case OP_IF:
        value = operand(expression, 0, run);
        return operand(expression, value_is_true(&value) ? 1 : 2, run);
    case OP_AND:
    case OP_OR:
        return connective(expression, run);
    case OP_ONE_OF:
        return bool_value(one_of(expression, run));
    case OP_MATCHES:
        return bool_value(matches(expression, run));
    case OP_CALL:
        return call(expression, run);
    case OP_LIST:
        return list_of_operands(expression, run);
    case OP_TEMPLATE:
        return fill_template(expression, run);
    default:
        return binary(expression, run);
    }
}

struct value expression_evaluate(const struct expression *expression, struct rule_run *run)
{
    if (--run->evaluation->steps_left < 0 && !run_spend(run, 0))
        return no_value;
    /* These are no evidence: no update changes them, and they may hold secrets. */
    if (expression->is_long)
        return long_text_evaluate(expression, run, evaluate);

    const struct value value = evaluate(expression, run);
    if (run->recording && expression->name)
        record(expression, &value, run);
    return value;
}

bool condition_holds(const struct expression *condition, struct rule_run *run)
{
    if (!condition)
        return !run->failure;

    const struct value value = expression_evaluate(condition, run);
    return value_is_true(&value) && !run->failure;
}

/* Works out the value of a compiled expression. The compiler bounds the depth of the recursion. */
#include "rules/expression.h"

#include <math.h>
#include <string.h>

enum {
    MAX_EVIDENCE = 48,
    MAX_TEXT_BYTES = 8192,
    SHOWN_BYTES = 200,
    BYTES_FOR_A_STEP = 8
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
    size_t bytes = value.type == TYPE_TEXT ? strlen(value.text) : 0;

    for (size_t i = 0;
         i < value.list.count && (int64_t)(bytes / BYTES_FOR_A_STEP) <= run->evaluation->steps_left;
         i++)
        bytes += BYTES_FOR_A_STEP + strlen(value.list.items[i]);
    return run_spend(run, bytes / BYTES_FOR_A_STEP) ? value : no_value;
}

static struct value cell(const struct expression *expression, const struct value *row)
{
    if (!row)
        return no_value;
    return expression->as_text ? text_value(row[expression->index].text) : row[expression->index];
}

static struct value column(const struct expression *expression, struct rule_run *run)
{
    struct list items = {0};

    for (size_t i = 0; i < run->row_count; i++) {
        const struct value *const value = &run->rows[i][expression->index];
        const struct list parts =
            value->type == TYPE_LIST ? value->list
            : value->type == TYPE_NONE
                ? (struct list){0}
                : (struct list){(const char *[]){value_format(run->arena, value)}, 1};
        for (size_t j = 0; j < parts.count && run_spend(run, 1 + items.count / 4); j++)
            list_add_new(run->arena, &items, parts.items[j]);
    }
    return list_value(items);
}

static struct value partition_cell(const struct expression *expression, struct rule_run *run)
{
    const struct partition *partition = run->candidate->partition;

    if (expression->operand_count > 0) {
        const struct value name = operand(expression, 0, run);
        if (name.type == TYPE_NONE)
            return no_value;
        partition = site_partition(run->evaluation->site, name.text);
    } else {
        run->unsure |= (run->candidate->uncertain & OPTION(OPT_PARTITION)) != 0;
    }
    return cell(expression, table_row(expression->table, partition->row));
}

/* The first row whose leading columns equal the keys. Only a single key has an index. */
static const struct value *search(const struct expression *expression, struct rule_run *run)
{
    const size_t count = expression->operand_count;
    struct value *const keys = ARENA_NEW(run->arena, struct value, count);

    for (size_t i = 0; i < count; i++)
        if ((keys[i] = operand(expression, i, run)).type == TYPE_NONE)
            return NULL;
    for (size_t r = 0; r < expression->table->row_count && run_spend(run, count); r++) {
        const struct value *const row = table_row(expression->table, r);
        size_t i = 0;
        while (i < count && row[i].type != TYPE_NONE &&
               value_compare(&row[i], &keys[i], expression->operands[i]->any_case) == 0)
            i++;
        if (i == count)
            return row;
    }
    return NULL;
}

static const struct value *look_up(const struct expression *expression, struct rule_run *run)
{
    if (expression->operand_count > 1)
        return search(expression, run);

    const struct value key = operand(expression, 0, run);

    return key.type == TYPE_NONE
               ? NULL
               : table_find(expression->table, &key, expression->operands[0]->any_case);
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
    return (outcomes & (order < 0 ? WHEN_LESS : order > 0 ? WHEN_MORE : WHEN_EQUAL)) != 0;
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

/* A text as a list of one. The result borrows from *value. */
static struct list items_of(struct value *value)
{
    return value->type == TYPE_TEXT ? (struct list){&value->text, 1} : value->list;
}

static bool like(const struct expression *expression, struct value *left, struct value *right,
                 struct rule_run *run)
{
    const struct list subjects = items_of(left);
    const struct list globs = items_of(right);

    for (size_t i = 0; i < subjects.count; i++)
        for (size_t j = 0; j < globs.count; j++) {
            const char *subject = subjects.items[i];
            const char *glob = globs.items[j];
            if (!run_spend(run, 1 + strlen(subject) * strlen(glob) / BYTES_FOR_A_STEP))
                return false;
            if (expression->any_case) {
                subject = text_lower(run->arena, subject);
                glob = text_lower(run->arena, glob);
            }
            if (text_glob(glob, subject))
                return true;
        }
    return false;
}

static bool matches(const struct expression *expression, struct rule_run *run)
{
    struct evaluation *const evaluation = run->evaluation;
    struct value value = operand(expression, 0, run);
    const struct list subjects = items_of(&value);
    enum match result = NO_MATCH;

    for (size_t i = 0; i < subjects.count && result == NO_MATCH && run_spend(run, 1); i++) {
        if (!evaluation->matcher)
            evaluation->matcher = matcher_create(run->arena);
        result = pattern_match(evaluation->matcher, expression->pattern, subjects.items[i],
                               run->captures, &evaluation->steps_left);
    }
    if (result == MATCH_GAVE_UP)
        run_fail(run, "a text is over 1024 bytes, or too hard to match against its pattern");
    return result == MATCH;
}

static struct value arithmetic(const struct expression *expression, const struct value *a,
                               const struct value *b, struct rule_run *run)
{
    /* A date counts seconds, and a duration minutes. */
    const bool dates = a->type == TYPE_DATE || b->type == TYPE_DATE;
    const double x = dates && a->type == TYPE_DURATION ? a->number * 60 : a->number;
    const double y = dates && b->type == TYPE_DURATION ? b->number * 60 : b->number;
    const char sign = (char)expression->index;

    if (a->type == TYPE_NONE || b->type == TYPE_NONE)
        return no_value;
    if ((sign == '/' || sign == '%') && fpclassify(y) == FP_ZERO)
        return run_fail(run, "it divides by zero");

    double result = sign == '+'   ? x + y
                    : sign == '-' ? x - y
                    : sign == '*' ? x * y
                    : sign == '/' ? x / y
                                  : fmod(x, y);
    if (dates && expression->type == TYPE_DURATION)
        result /= 60;
    return number_value(expression->type,
                        fmax(fmin(result, (double)UNLIMITED), -(double)UNLIMITED));
}

static struct value binary(const struct expression *expression, struct rule_run *run)
{
    struct value a = operand(expression, 0, run);
    struct value b = operand(expression, 1, run);

    switch (expression->operation) {
    case OP_COMPARE:
        return bool_value(compare(expression, &a, &b, expression->index));
    case OP_IN_LIST:
        return bool_value(a.type == TYPE_TEXT && run_spend(run, b.sorted ? 4 : b.list.count) &&
                          value_contains(&b, a.text, expression->any_case));
    case OP_LIKE:
        return bool_value(like(expression, &a, &b, run));
    default:
        return arithmetic(expression, &a, &b, run);
    }
}

static struct value call(const struct expression *expression, struct rule_run *run)
{
    const struct function *const function = expression->function;
    struct value *const arguments = ARENA_NEW(run->arena, struct value, expression->operand_count);

    run->unsure |= (function->reads & run->candidate->uncertain) ||
                   (function->reads & (GRES_OPTIONS | OPTION(OPT_LICENSES)) &
                    run->evaluation->context->unknown_options);
    for (size_t i = 0; i < expression->operand_count; i++) {
        arguments[i] = operand(expression, i, run);
        if (arguments[i].type == TYPE_NONE && !function->takes_no_value)
            return no_value;
    }
    return charged(function->call(run, arguments, expression->operand_count), run);
}

/* In a message, which `as_text` marks, a missing value is named; elsewhere it spoils the whole. */
static struct value gather(const struct expression *expression, struct rule_run *run)
{
    const bool message = expression->as_text;
    struct list parts = {0};

    for (size_t i = 0; i < expression->operand_count; i++) {
        const struct value value = operand(expression, i, run);
        const char *const text = value_format(run->arena, &value);
        if (message && expression->operands[i]->operation != OP_CONSTANT)
            list_add(run->arena, &parts,
                     text ? text_printable(run->arena, text, SHOWN_BYTES) : "none");
        else if (text)
            list_add(run->arena, &parts, text);
        else if (expression->operation == OP_TEMPLATE)
            return no_value;
    }
    if (expression->operation == OP_LIST)
        return list_value(parts);

    const char *const text = list_join(run->arena, &parts, "");
    return strlen(text) > MAX_TEXT_BYTES ? run_fail(run, "a text grows past 8192 bytes")
                                         : text_value(text);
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
        run->unsure |= (expression->field->given & run->evaluation->context->unknown_options) &&
                       !(expression->field->given & run->given);
        return bool_value((run->given & expression->field->given) != 0);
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
        return cell(expression, run->row);
    case OP_ROWS:
        return column(expression, run);
    case OP_PARTITION_ROW:
        return partition_cell(expression, run);
    case OP_LOOKUP:
        return cell(expression, look_up(expression, run));
    case OP_IN_TABLE:
        return bool_value(look_up(expression, run) != NULL);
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
    case OP_TEMPLATE:
        return gather(expression, run);
    default:
        return binary(expression, run);
    }
}

struct value expression_evaluate(const struct expression *expression, struct rule_run *run)
{
    if (--run->evaluation->steps_left < 0 && !run_spend(run, 0))
        return no_value;

    const struct value value = evaluate(expression, run);
    if (run->recording && expression->name)
        record(expression, &value, run);
    return value;
}

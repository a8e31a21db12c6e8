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

static struct value operand(const struct expression *expression, size_t index, struct scope *scope)
{
    return expression_evaluate(expression->operands[index], scope);
}

static void record(const struct expression *expression, const struct value *value,
                   struct scope *scope)
{
    for (size_t i = 0; i < scope->evidence_count; i++)
        if (strcmp(scope->evidence[i].name, expression->name) == 0)
            return;
    if (scope->evidence_count == MAX_EVIDENCE)
        return;

    const char *const text = value_format(scope->arena, value);
    /* The clock moves by itself, which makes no violation new. */
    const bool measurable = type_is_amount(value->type) && value->type != TYPE_DATE;
    *ARENA_PUSH(scope->arena, scope->evidence, scope->evidence_count) = (struct evidence){
        .name = expression->name,
        .value = text,
        .number = measurable ? value->number : NAN,
        .given = expression->operation == OP_GIVEN ? expression->field->given : 0,
    };
}

/* A user's text may be long, and whatever reads it pays for that. */
static struct value charged(struct value value, struct scope *scope)
{
    size_t bytes = value.type == TYPE_TEXT ? strlen(value.text) : 0;

    for (size_t i = 0;
         i < value.list.count && (int64_t)(bytes / BYTES_FOR_A_STEP) <= scope->hearing->steps_left;
         i++)
        bytes += BYTES_FOR_A_STEP + strlen(value.list.items[i]);
    return scope_spend(scope, bytes / BYTES_FOR_A_STEP) ? value : no_value;
}

static struct value cell(const struct expression *expression, const struct value *row)
{
    if (!row)
        return no_value;
    return expression->as_text ? text_value(row[expression->index].text) : row[expression->index];
}

static struct value column(const struct expression *expression, struct scope *scope)
{
    struct list items = {0};

    for (size_t i = 0; i < scope->row_count; i++) {
        const struct value *const value = &scope->rows[i][expression->index];
        const struct list parts =
            value->type == TYPE_LIST ? value->list
            : value->type == TYPE_NONE
                ? (struct list){0}
                : (struct list){(const char *[]){value_format(scope->arena, value)}, 1};
        for (size_t j = 0; j < parts.count && scope_spend(scope, 1 + items.count / 4); j++)
            list_add_new(scope->arena, &items, parts.items[j]);
    }
    return list_value(items);
}

static struct value partition_cell(const struct expression *expression, struct scope *scope)
{
    const struct partition *partition = scope->trial->placement.partition;

    if (expression->operand_count > 0) {
        const struct value name = operand(expression, 0, scope);
        if (name.type == TYPE_NONE)
            return no_value;
        partition = site_partition(scope->hearing->docket.site, name.text);
    } else {
        scope->unsure |= (scope->tainted & OPTION(OPT_PARTITION)) != 0;
    }
    return cell(expression, table_row(expression->table, partition->row));
}

/* The first row whose leading columns equal the keys. Only a single key has an index. */
static const struct value *search(const struct expression *expression, struct scope *scope)
{
    const size_t count = expression->operand_count;
    struct value *const keys = ARENA_NEW(scope->arena, struct value, count);

    for (size_t i = 0; i < count; i++)
        if ((keys[i] = operand(expression, i, scope)).type == TYPE_NONE)
            return NULL;
    for (size_t r = 0; r < expression->table->row_count && scope_spend(scope, count); r++) {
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

static const struct value *look_up(const struct expression *expression, struct scope *scope)
{
    if (expression->operand_count > 1)
        return search(expression, scope);

    const struct value key = operand(expression, 0, scope);

    return key.type == TYPE_NONE
               ? NULL
               : table_find(expression->table, &key, expression->operands[0]->any_case);
}

static struct value named_option(const struct expression *expression, struct scope *scope)
{
    const char *const text = job_named(&scope->trial->job, expression->constant.text);
    struct value value = text_value(text);

    if (!text)
        scope_need(scope, FACT_COMMAND);
    if (expression->option && !text && expression->type == TYPE_BOOL)
        return bool_value(false);
    if (expression->option && text &&
        site_option_parse(scope->arena, expression->option, text, &value))
        return no_value;
    return charged(value, scope);
}

/* The expression's value for the stored job, in its first partition. */
static struct value old(const struct expression *expression, struct scope *scope)
{
    struct hearing *const hearing = scope->hearing;

    if (!hearing->stored)
        return no_value;

    struct trial *const trial = ARENA_NEW(scope->arena, struct trial, 1);
    struct scope before = *scope;
    before.partitions = list_split(scope->arena, job_text(hearing->stored, OPT_PARTITION), ",");

    const char *const name =
        list_has(&before.partitions, scope->trial->name ? scope->trial->name : "")
            ? scope->trial->name
        : before.partitions.count > 0 ? before.partitions.items[0]
                                      : NULL;
    trial_start(trial, &hearing->docket, site_partition(hearing->docket.site, name), name,
                hearing->stored);
    before.trial = trial;
    before.effective = NULL;
    before.recording = false;
    scope_spend(scope, 64);

    const struct value value = operand(expression, 0, &before);
    scope->failure = before.failure;
    return value;
}

/* One side that settles the matter settles it whatever the other, unknown side is. */
static struct value connective(const struct expression *expression, struct scope *scope)
{
    const bool settling = expression->operation == OP_OR;
    const bool unsure_before = scope->unsure;
    bool unsure = false;

    for (size_t i = 0; i < expression->operand_count; i++) {
        scope->unsure = false;
        const struct value value = operand(expression, i, scope);
        if (!scope->unsure && value_is_true(&value) == settling) {
            scope->unsure = unsure_before;
            return bool_value(settling);
        }
        unsure |= scope->unsure;
    }
    scope->unsure = unsure_before || unsure;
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

static bool one_of(const struct expression *expression, struct scope *scope)
{
    const struct value wanted = operand(expression, 0, scope);

    for (size_t i = 1; i < expression->operand_count; i++) {
        const struct value other = operand(expression, i, scope);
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
                 struct scope *scope)
{
    const struct list subjects = items_of(left);
    const struct list globs = items_of(right);

    for (size_t i = 0; i < subjects.count; i++)
        for (size_t j = 0; j < globs.count; j++) {
            const char *subject = subjects.items[i];
            const char *glob = globs.items[j];
            if (!scope_spend(scope, 1 + strlen(subject) * strlen(glob) / BYTES_FOR_A_STEP))
                return false;
            if (expression->any_case) {
                subject = text_lower(scope->arena, subject);
                glob = text_lower(scope->arena, glob);
            }
            if (text_glob(glob, subject))
                return true;
        }
    return false;
}

static bool matches(const struct expression *expression, struct scope *scope)
{
    struct hearing *const hearing = scope->hearing;
    struct value value = operand(expression, 0, scope);
    const struct list subjects = items_of(&value);
    enum match result = NO_MATCH;

    for (size_t i = 0; i < subjects.count && result == NO_MATCH && scope_spend(scope, 1); i++) {
        if (!hearing->matcher)
            hearing->matcher = matcher_create(scope->arena);
        result = pattern_match(hearing->matcher, expression->pattern, subjects.items[i],
                               scope->captures, &hearing->steps_left);
    }
    if (result == MATCH_GAVE_UP)
        scope_fail(scope, "a text is over 1024 bytes, or too hard to match against its pattern");
    return result == MATCH;
}

static struct value arithmetic(const struct expression *expression, const struct value *a,
                               const struct value *b, struct scope *scope)
{
    /* A date counts seconds, and a duration minutes. */
    const bool dates = a->type == TYPE_DATE || b->type == TYPE_DATE;
    const double x = dates && a->type == TYPE_DURATION ? a->number * 60 : a->number;
    const double y = dates && b->type == TYPE_DURATION ? b->number * 60 : b->number;
    const char sign = (char)expression->index;

    if (a->type == TYPE_NONE || b->type == TYPE_NONE)
        return no_value;
    if ((sign == '/' || sign == '%') && fpclassify(y) == FP_ZERO)
        return scope_fail(scope, "it divides by zero");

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

static struct value binary(const struct expression *expression, struct scope *scope)
{
    struct value a = operand(expression, 0, scope);
    struct value b = operand(expression, 1, scope);

    switch (expression->operation) {
    case OP_COMPARE:
        return bool_value(compare(expression, &a, &b, expression->index));
    case OP_IN_LIST:
        return bool_value(a.type == TYPE_TEXT && scope_spend(scope, b.sorted ? 4 : b.list.count) &&
                          value_contains(&b, a.text, expression->any_case));
    case OP_LIKE:
        return bool_value(like(expression, &a, &b, scope));
    default:
        return arithmetic(expression, &a, &b, scope);
    }
}

static struct value call(const struct expression *expression, struct scope *scope)
{
    const struct function *const function = expression->function;
    struct value *const arguments =
        ARENA_NEW(scope->arena, struct value, expression->operand_count);

    scope->unsure |=
        (function->reads & scope->tainted) ||
        (function->reads & (GRES_OPTIONS | OPTION(OPT_LICENSES)) & scope->hearing->docket.unknown);
    for (size_t i = 0; i < expression->operand_count; i++) {
        arguments[i] = operand(expression, i, scope);
        if (arguments[i].type == TYPE_NONE && !function->takes_no_value)
            return no_value;
    }
    return charged(function->call(scope, arguments, expression->operand_count), scope);
}

/* In a message, which `as_text` marks, a missing value is named; elsewhere it spoils the whole. */
static struct value gather(const struct expression *expression, struct scope *scope)
{
    const bool message = expression->as_text;
    struct list parts = {0};

    for (size_t i = 0; i < expression->operand_count; i++) {
        const struct value value = operand(expression, i, scope);
        const char *const text = value_format(scope->arena, &value);
        if (message && expression->operands[i]->operation != OP_CONSTANT)
            list_add(scope->arena, &parts,
                     text ? text_printable(scope->arena, text, SHOWN_BYTES) : "none");
        else if (text)
            list_add(scope->arena, &parts, text);
        else if (expression->operation == OP_TEMPLATE)
            return no_value;
    }
    if (expression->operation == OP_LIST)
        return list_value(parts);

    const char *const text = list_join(scope->arena, &parts, "");
    return strlen(text) > MAX_TEXT_BYTES ? scope_fail(scope, "a text grows past 8192 bytes")
                                         : text_value(text);
}

static struct value evaluate(const struct expression *expression, struct scope *scope)
{
    struct value value;

    switch (expression->operation) {
    case OP_CONSTANT:
        return expression->constant;
    case OP_FIELD:
        return charged(field_get(scope, expression->field), scope);
    case OP_GIVEN:
        scope->unsure |= (expression->field->given & scope->hearing->docket.unknown) &&
                         !(expression->field->given & scope->given);
        return bool_value((scope->given & expression->field->given) != 0);
    case OP_OPTION:
        return named_option(expression, scope);
    case OP_OPTION_GIVEN:
        scope_need(scope, FACT_COMMAND);
        return bool_value(job_named(scope->hearing->asked, expression->constant.text) != NULL);
    case OP_OLD:
        return old(expression, scope);
    case OP_CAPTURE:
        return text_value(scope->captures[expression->index]);
    case OP_ROW:
        return cell(expression, scope->row);
    case OP_ROWS:
        return column(expression, scope);
    case OP_PARTITION_ROW:
        return partition_cell(expression, scope);
    case OP_LOOKUP:
        return cell(expression, look_up(expression, scope));
    case OP_IN_TABLE:
        return bool_value(look_up(expression, scope) != NULL);
    case OP_NOT:
        value = operand(expression, 0, scope);
        return bool_value(!value_is_true(&value));
    case OP_IF:
        value = operand(expression, 0, scope);
        return operand(expression, value_is_true(&value) ? 1 : 2, scope);
    case OP_AND:
    case OP_OR:
        return connective(expression, scope);
    case OP_ONE_OF:
        return bool_value(one_of(expression, scope));
    case OP_MATCHES:
        return bool_value(matches(expression, scope));
    case OP_CALL:
        return call(expression, scope);
    case OP_LIST:
    case OP_TEMPLATE:
        return gather(expression, scope);
    default:
        return binary(expression, scope);
    }
}

struct value expression_evaluate(const struct expression *expression, struct scope *scope)
{
    if (--scope->hearing->steps_left < 0 && !scope_spend(scope, 0))
        return no_value;

    const struct value value = evaluate(expression, scope);
    if (scope->recording && expression->name)
        record(expression, &value, scope);
    return value;
}

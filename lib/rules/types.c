/* Which types go together, and what to tell an author whose types do not. */
#include "rules/parser.h"

#include <math.h>

/* The column of an expression that is one cell of a table. Else NULL. */
static const struct column *column_of(const struct expression *expression)
{
    const enum operation operation = expression->operation;

    if (operation != OP_ROW && operation != OP_LOOKUP && operation != OP_PARTITION_ROW)
        return NULL;
    return &expression->table->columns[expression->index];
}

bool has_own_spelling(const struct expression *expression)
{
    const struct column *const column = column_of(expression);

    return column && column->written && expression->type != TYPE_LIST;
}

static bool needs_no_unit(const struct expression *expression)
{
    const double number = expression->constant.number;

    return expression_is_literal(expression, TYPE_NUMBER) &&
           (fpclassify(number) == FP_ZERO || number >= (double)UNLIMITED);
}

/* 0 and `unlimited` need no unit, a cell such as 1001 can be read as the name that it is, and a
 * column with no value at all fits anywhere, or takes any key. Returns whether the expression now
 * has the type. */
static bool convert(const struct parser *parser, struct expression *expression, enum type type)
{
    if (expression->type == type || type == TYPE_NONE)
        return true;
    if (type_is_amount(type) && needs_no_unit(expression))
        expression->constant.type = type;
    else if (type == TYPE_TEXT && has_own_spelling(expression) && !parser->compiler->bare_columns)
        expression->as_text = true;
    else if (expression->type != TYPE_NONE)
        return false;
    expression->type = type;
    return true;
}

static const char *why_column_is_text(struct arena *arena, const struct column *column,
                                      enum type wanted)
{
    const char *const problem = value_parse(arena, column->first_text, wanted, &(struct value){0});
    const char *const cause =
        text_format(arena, " Column %s is text because of \"%s\" at %s.", column->name,
                    column->first_text, place_format(arena, column->first_text_place));

    if (!problem)
        return cause;
    return text_join(arena, cause, ' ', problem);
}

const char *type_hint(const struct parser *parser, const struct expression *expression,
                      enum type wanted)
{
    const struct column *const column = column_of(expression);

    if (column && column->first_text && wanted != TYPE_LIST)
        return why_column_is_text(parser->arena, column, wanted);
    if (expression->type == TYPE_NUMBER && wanted == TYPE_SIZE)
        return " Give it a unit, such as 4G.";
    if (expression->type == TYPE_NUMBER && wanted == TYPE_DURATION)
        return " Give it a unit, such as 30min.";
    return "";
}

void parser_require(struct parser *parser, struct expression *expression, enum type type,
                    const char *what)
{
    if (!convert(parser, expression, type))
        PARSER_FAIL(parser, expression->offset, "%s must be %s, and this is %s.%s", what,
                    type_names[type], type_names[expression->type],
                    type_hint(parser, expression, type));
}

void parser_unify(struct parser *parser, struct expression *a, struct expression *b)
{
    /* A side with no type takes the other's. */
    if (a->type != TYPE_NONE && convert(parser, b, a->type))
        return;
    if (!convert(parser, a, b->type))
        PARSER_FAIL(parser, b->offset, "This is %s, and the other side is %s.%s%s",
                    type_names[b->type], type_names[a->type], type_hint(parser, b, a->type),
                    type_hint(parser, a, b->type));
}

static enum type date_arithmetic_type(char sign, enum type a, enum type b)
{
    const bool is_sum = sign == '+' && (a == TYPE_DURATION || b == TYPE_DURATION);

    if (is_sum || (sign == '-' && b == TYPE_DURATION))
        return TYPE_DATE;
    if (sign == '-' && a == b)
        return TYPE_DURATION;
    return TYPE_NONE;
}

enum type arithmetic_type(char sign, enum type a, enum type b)
{
    const bool scales = sign == '*' || sign == '/';

    if (sign == '+' && a == TYPE_TEXT && b == TYPE_TEXT)
        return TYPE_TEXT;
    if (!type_is_amount(a) || !type_is_amount(b))
        return TYPE_NONE;
    if (a == TYPE_DATE || b == TYPE_DATE)
        return date_arithmetic_type(sign, a, b);
    if (scales && b == TYPE_NUMBER)
        return a;
    if (sign == '*' && a == TYPE_NUMBER)
        return b;
    if (sign == '/' && a == b)
        return TYPE_NUMBER;
    if (!scales && a == b)
        return a;
    return TYPE_NONE;
}

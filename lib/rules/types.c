/* Which types go together, and what to tell an author whose types do not. */
#include "rules/parser.h"

#include <math.h>

static const struct column *column_of(const struct expression *expression)
{
    const enum operation operation = expression->operation;

    return operation == OP_ROW || operation == OP_LOOKUP || operation == OP_PARTITION_ROW
               ? &expression->table->columns[expression->index]
               : NULL;
}

/* 0 and `unlimited` need no unit, a cell such as 1001 can be read as the name that it is, and a
 * column with no value at all fits anywhere. */
static bool convert(const struct parser *parser, struct expression *expression, enum type type)
{
    const double number = expression->constant.number;

    if (expression->type == type)
        return true;
    if (expression->operation == OP_CONSTANT && expression->type == TYPE_NUMBER &&
        type_is_amount(type) && (fpclassify(number) == FP_ZERO || number >= (double)UNLIMITED))
        expression->constant.type = type;
    else if (type == TYPE_TEXT && column_of(expression) && expression->type != TYPE_LIST &&
             !parser->compiler->bare_columns && column_of(expression)->written)
        expression->as_text = true;
    else if (expression->type != TYPE_NONE)
        return false;
    expression->type = type;
    return true;
}

const char *type_hint(const struct parser *parser, const struct expression *expression,
                      enum type wanted)
{
    const struct column *const column = column_of(expression);

    if (column && column->first_text && wanted != TYPE_LIST) {
        const char *const problem =
            value_parse(parser->arena, column->first_text, wanted, &(struct value){0});
        return text_format(parser->arena, " Column %s is text because of \"%s\" at %s.%s%s",
                           column->name, column->first_text,
                           place_format(parser->arena, column->first_text_place),
                           problem ? " " : "", problem ? problem : "");
    }
    if (expression->type == TYPE_NUMBER && (wanted == TYPE_SIZE || wanted == TYPE_DURATION))
        return wanted == TYPE_SIZE ? " Give it a unit, such as 4G."
                                   : " Give it a unit, such as 30min.";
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
    if (a->type == TYPE_NONE ? !convert(parser, a, b->type)
                             : !convert(parser, b, a->type) && !convert(parser, a, b->type))
        PARSER_FAIL(parser, b->offset, "This is %s, and the other side is %s.%s%s",
                    type_names[b->type], type_names[a->type], type_hint(parser, b, a->type),
                    type_hint(parser, a, b->type));
}

enum type arithmetic_type(char sign, enum type a, enum type b)
{
    if (sign == '+' && a == TYPE_TEXT && b == TYPE_TEXT)
        return TYPE_TEXT;
    if (!type_is_amount(a) || !type_is_amount(b))
        return TYPE_NONE;
    if (a == TYPE_DATE)
        return sign == '-' && b == TYPE_DATE                        ? TYPE_DURATION
               : (sign == '+' || sign == '-') && b == TYPE_DURATION ? TYPE_DATE
                                                                    : TYPE_NONE;
    if (b == TYPE_DATE)
        return sign == '+' && a == TYPE_DURATION ? TYPE_DATE : TYPE_NONE;
    if (sign == '*')
        return a == TYPE_NUMBER ? b : b == TYPE_NUMBER ? a : TYPE_NONE;
    if (sign == '/')
        return b == TYPE_NUMBER ? a : a == b ? TYPE_NUMBER : TYPE_NONE;
    return a == b ? a : TYPE_NONE;
}

/* The grammar. From the loosest binding to the tightest:
 * or, and, not, comparisons, + and -, then *, / and %. */
#include "rules/parser.h"

#include <math.h>
#include <string.h>

enum {
    MAX_NESTING = 32,
    MAX_DEPTH = 64
};

struct parser parser_start(struct compiler *compiler, struct snippet snippet)
{
    return (struct parser){
        .compiler = compiler, .arena = compiler->reporter->arena, .snippet = snippet};
}

struct expression *parser_node(struct parser *parser, enum operation operation, enum type type,
                               size_t offset)
{
    if (parser->compiler->nodes_left-- == 0)
        PARSER_FAIL(parser, offset, "The policy's expressions have more than %d parts in all.",
                    MAX_EXPRESSION_NODES);

    struct expression *const node = ARENA_NEW(parser->arena, struct expression, 1);
    *node = (struct expression){.operation = operation, .type = type, .offset = offset};
    return node;
}

void parser_attach(struct parser *parser, struct expression *parent, struct expression *operand)
{
    *ARENA_PUSH(parser->arena, parent->operands, parent->operand_count) = operand;
    if (operand->is_long && operand->type != TYPE_BOOL)
        parent->is_long = true;
    if (operand->depth >= parent->depth)
        parent->depth = operand->depth + 1;
    if (parent->depth > MAX_DEPTH)
        PARSER_FAIL(parser, operand->offset, "This expression is more than %d levels deep.",
                    MAX_DEPTH);
}

static struct expression *pair(struct parser *parser, enum operation operation, enum type type,
                               struct expression *left, struct expression *right)
{
    struct expression *const node = parser_node(parser, operation, type, left->offset);

    parser_attach(parser, node, left);
    parser_attach(parser, node, right);
    return node;
}

struct expression *parser_constant(struct parser *parser, struct value value, size_t offset)
{
    struct expression *const node = parser_node(parser, OP_CONSTANT, value.type, offset);

    node->constant = value;
    return node;
}

struct expression *parser_show(struct parser *parser, struct expression *node)
{
    node->name = text_copy(parser->arena, parser->snippet.text + node->offset,
                           parser->last_end - node->offset);
    return node;
}

void parser_note_names(struct parser *parser, option_set subject, const struct expression *names)
{
    struct reporter *const reporter = parser->compiler->reporter;
    const size_t first_warning = reporter->warning_count;

    compile_note_names(parser->compiler, subject, names, parser->snippet.place);
    /* Finding the exact place reads through the text, so it is done only for a warning. */
    for (size_t i = first_warning; i < reporter->warning_count; i++)
        reporter->warnings[i].place = parser_place(parser, names->offset);
}

/* Leaves the items untyped: `in` takes any kind, and everything else text. */
static struct expression *parse_items(struct parser *parser)
{
    struct expression *const list = parser_node(parser, OP_LIST, TYPE_LIST, parser->token.offset);

    parser_expect(parser, "[");
    while (!parser_at(parser, "]")) {
        parser_attach(parser, list, parse_expression(parser));
        if (!parser_take(parser, ","))
            break;
    }
    parser_expect(parser, "]");
    return list;
}

static struct expression *text_list(struct parser *parser, struct expression *list)
{
    struct list constants = {0};

    for (size_t i = 0; i < list->operand_count; i++) {
        parser_require(parser, list->operands[i], TYPE_TEXT, "An item of this list");
        if (list->operands[i]->operation == OP_CONSTANT)
            list_add(parser->arena, &constants, list->operands[i]->constant.text);
    }
    if (constants.count < list->operand_count)
        return list;
    return parser_constant(parser, set_value(parser->arena, constants), list->offset);
}

static struct expression *parse_literal(struct parser *parser)
{
    const size_t offset = parser->token.offset;
    const bool is_negative = parser_take(parser, "-");
    struct value value = parser->token.value;

    if (parser->token.kind != TOKEN_LITERAL || (is_negative && !type_is_amount(value.type)))
        PARSER_FAIL(parser, parser->token.offset, "A value is missing here.");
    parser_advance(parser);
    if (is_negative)
        value.number = -value.number;
    return parser_constant(parser, value, offset);
}

static struct expression *parse_operand(struct parser *parser)
{
    if (parser->token.kind == TOKEN_NAME)
        return parse_name(parser);
    if (parser_at(parser, "["))
        return text_list(parser, parse_items(parser));
    if (!parser_take(parser, "("))
        return parse_literal(parser);

    struct expression *const inner = parse_expression(parser);
    parser_expect(parser, ")");
    return inner;
}

static struct expression *calculation(struct parser *parser, struct expression *left,
                                      const struct token *sign, struct expression *right)
{
    const enum type type = arithmetic_type(*sign->text, left->type, right->type);
    const bool divides = *sign->text == '/' || *sign->text == '%';

    /* A column with no value at all has no type, and nor has what is worked out from it. */
    if (type == TYPE_NONE && left->type != TYPE_NONE && right->type != TYPE_NONE)
        PARSER_FAIL(parser, sign->offset, "\"%s\" cannot combine %s and %s.%s%s", sign->text,
                    type_names[left->type], type_names[right->type],
                    type_hint(parser, right, left->type), type_hint(parser, left, right->type));
    if (divides && right->operation == OP_CONSTANT && fpclassify(right->constant.number) == FP_ZERO)
        PARSER_FAIL(parser, right->offset, "This divides by zero.");
    if (type == TYPE_TEXT)
        return pair(parser, OP_TEMPLATE, type, left, right);

    struct expression *const node = pair(parser, OP_ARITHMETIC, type, left, right);
    node->index = (size_t)*sign->text;
    return node;
}

/* Parts with any of the signs between them, worked out from the left. */
static struct expression *parse_chain(struct parser *parser, const char *signs,
                                      struct expression *(*parse_part)(struct parser *parser))
{
    struct expression *result = parse_part(parser);

    while (parser->token.kind == TOKEN_SIGN && strchr(signs, *parser->token.text)) {
        const struct token sign = parser->token;
        parser_advance(parser);
        result = calculation(parser, result, &sign, parse_part(parser));
    }
    return result;
}

static struct expression *parse_product(struct parser *parser)
{
    return parse_chain(parser, "*/%", parse_operand);
}

static struct expression *parse_sum(struct parser *parser)
{
    return parse_chain(parser, "+-", parse_product);
}

static struct expression *relation(struct parser *parser, enum operation operation,
                                   struct expression *left, struct expression *right)
{
    struct expression *const node = pair(parser, operation, TYPE_BOOL, left, right);

    node->any_case = left->any_case || right->any_case;
    /* A glob is no name. */
    if (operation == OP_LIKE)
        return node;
    if (left->operation == OP_FIELD)
        parser_note_names(parser, left->field->given, right);
    else if (right->operation == OP_FIELD)
        parser_note_names(parser, right->field->given, left);
    return node;
}

static struct expression *in_table(struct parser *parser, struct expression *key,
                                   const struct table *table)
{
    struct expression *const node = parser_node(parser, OP_IN_TABLE, TYPE_BOOL, key->offset);

    parser_require(parser, key, table->columns[0].type, "The key of this table");
    parser_attach(parser, node, key);
    node->table = table;
    return node;
}

static struct expression *parse_one_of(struct parser *parser, struct expression *wanted)
{
    const struct expression *const items = parse_items(parser);
    struct expression *const node = parser_node(parser, OP_ONE_OF, TYPE_BOOL, wanted->offset);

    parser_attach(parser, node, wanted);
    for (size_t i = 0; i < items->operand_count; i++) {
        parser_unify(parser, wanted, items->operands[i]);
        parser_attach(parser, node, items->operands[i]);
    }
    return node;
}

static struct expression *parse_in(struct parser *parser, struct expression *left)
{
    const struct table *const table = parse_table_name(parser);

    if (left->type == TYPE_LIST)
        PARSER_FAIL(
            parser, left->offset,
            "\"in\" needs a single value on its left. For a list, use common() or without().");
    if (table)
        return in_table(parser, left, table);
    if (left->type != TYPE_TEXT && parser_at(parser, "["))
        return parse_one_of(parser, left);

    struct expression *const right = parse_sum(parser);
    parser_require(parser, left, TYPE_TEXT, "The value before \"in\"");
    parser_require(parser, right, TYPE_LIST, "The value after \"in\"");
    return relation(parser, OP_IN_LIST, left, right);
}

static void require_texts(struct parser *parser, struct expression *expression, const char *what)
{
    if (expression->type != TYPE_LIST)
        parser_require(parser, expression, TYPE_TEXT, what);
}

static struct expression *parse_like(struct parser *parser, struct expression *left)
{
    struct expression *const right = parse_sum(parser);

    require_texts(parser, left, "The value before \"like\"");
    require_texts(parser, right, "The value after \"like\"");
    return relation(parser, OP_LIKE, left, right);
}

static struct expression *parse_matches(struct parser *parser, struct expression *left)
{
    struct expression *const node = parser_node(parser, OP_MATCHES, TYPE_BOOL, left->offset);
    const struct expression *const text = parse_operand(parser);
    const char *problem = NULL;
    size_t offset = 0;

    require_texts(parser, left, "The value before \"matches\"");
    if (!expression_is_literal(text, TYPE_TEXT))
        PARSER_FAIL(parser, text->offset, "A pattern in quotes must follow \"matches\".");
    node->pattern =
        pattern_compile(parser->arena, text->constant.text, left->any_case, &problem, &offset);
    if (!node->pattern)
        PARSER_FAIL(parser, text->offset + 1 + offset, "%s", problem);
    if (pattern_groups(node->pattern) > parser->compiler->groups)
        parser->compiler->groups = pattern_groups(node->pattern);
    parser_attach(parser, node, left);
    return node;
}

static struct expression *negation(struct parser *parser, struct expression *operand, size_t offset)
{
    struct expression *const node = parser_node(parser, OP_NOT, TYPE_BOOL, offset);

    parser_require(parser, operand, TYPE_BOOL, "The value after \"not\"");
    parser_attach(parser, node, operand);
    return node;
}

/* What follows `left` if it is "in", "like" or "matches". Else NULL. */
static struct expression *parse_word_relation(struct parser *parser, struct expression *left)
{
    if (parser_take(parser, "in"))
        return parse_in(parser, left);
    if (parser_take(parser, "like"))
        return parse_like(parser, left);
    if (parser_take(parser, "matches"))
        return parse_matches(parser, left);
    return NULL;
}

/* From the sign on. */
static struct expression *parse_sign_relation(struct parser *parser, struct expression *left,
                                              size_t outcomes)
{
    const struct token sign = parser->token;
    const bool needs_order = strpbrk(sign.text, "<>") != NULL;

    parser_advance(parser);

    struct expression *const right = parse_sum(parser);
    parser_unify(parser, left, right);
    if (needs_order && left->type != TYPE_NONE && !type_is_amount(left->type))
        PARSER_FAIL(parser, sign.offset, "\"%s\" compares amounts, and this is %s.%s", sign.text,
                    type_names[left->type], type_hint(parser, left, TYPE_TEXT));

    struct expression *const node = relation(parser, OP_COMPARE, left, right);
    node->index = outcomes;
    return node;
}

static struct expression *parse_comparison(struct parser *parser)
{
    static const struct {
        const char *sign;
        size_t outcomes;
    } comparisons[] = {
        {"==", WHEN_EQUAL}, {"!=", WHEN_LESS | WHEN_MORE},
        {"<", WHEN_LESS},   {"<=", WHEN_LESS | WHEN_EQUAL},
        {">", WHEN_MORE},   {">=", WHEN_MORE | WHEN_EQUAL},
    };
    struct expression *const left = parse_sum(parser);
    const bool is_negated = parser_take(parser, "not");
    struct expression *const by_word = parse_word_relation(parser, left);

    if (is_negated && !by_word)
        PARSER_FAIL(parser, parser->token.offset,
                    "\"in\", \"like\" or \"matches\" must follow this \"not\".");
    if (is_negated)
        return negation(parser, by_word, left->offset);
    if (by_word)
        return by_word;
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (parser_at(parser, comparisons[i].sign))
            return parse_sign_relation(parser, left, comparisons[i].outcomes);
    return left;
}

static void nest(struct parser *parser)
{
    if (++parser->nesting > MAX_NESTING)
        PARSER_FAIL(parser, parser->token.offset,
                    "This is nested more than %d deep. Does a definition use itself?", MAX_NESTING);
}

static struct expression *parse_not(struct parser *parser)
{
    const size_t offset = parser->token.offset;

    if (!parser_take(parser, "not"))
        return parse_comparison(parser);
    nest(parser);

    struct expression *const node = negation(parser, parse_not(parser), offset);
    parser->nesting--;
    return node;
}

/* Sides with the word between them. */
static struct expression *parse_connective(struct parser *parser, const char *word,
                                           enum operation operation,
                                           struct expression *(*parse_side)(struct parser *parser))
{
    struct expression *side = parse_side(parser);

    if (!parser_at(parser, word))
        return side;

    struct expression *const node = parser_node(parser, operation, TYPE_BOOL, side->offset);
    const char *const what = text_format(parser->arena, "Each side of \"%s\"", word);
    for (;;) {
        parser_require(parser, side, TYPE_BOOL, what);
        parser_attach(parser, node, side);
        if (!parser_take(parser, word))
            return node;
        side = parse_side(parser);
    }
}

static struct expression *parse_and(struct parser *parser)
{
    return parse_connective(parser, "and", OP_AND, parse_not);
}

struct expression *parse_expression(struct parser *parser)
{
    nest(parser);

    struct expression *const expression = parse_connective(parser, "or", OP_OR, parse_and);
    parser->nesting--;
    return expression;
}

struct expression *parse_snippet(const struct parser *outer, struct snippet snippet)
{
    struct parser parser = parser_start(outer->compiler, snippet);

    parser.nesting = outer->nesting;
    report_steps(outer->compiler->reporter, snippet.place, strlen(snippet.text));
    parser_advance(&parser);

    struct expression *const expression = parse_expression(&parser);
    if (parser.token.kind != TOKEN_END)
        PARSER_FAIL(&parser, parser.token.offset,
                    "\"%s\" cannot follow here. Is an operator, \"and\" or \"or\" missing, or is "
                    "there a space between a number and its unit?",
                    parser.token.text);
    return expression;
}

const struct expression *compile_expression(struct compiler *compiler, struct snippet snippet)
{
    const struct parser parser = parser_start(compiler, snippet);

    return parse_snippet(&parser, snippet);
}

const struct expression *compile_condition(struct compiler *compiler, struct snippet snippet)
{
    struct parser parser = parser_start(compiler, snippet);
    struct expression *const condition = parse_snippet(&parser, snippet);

    parser_require(&parser, condition, TYPE_BOOL, "A condition");
    return condition;
}

/* The grammar. From the loosest binding to the tightest:
 * or, and, not, comparisons, + and -, then *, / and %. */
#include "rules/parser.h"

#include <math.h>
#include <string.h>

enum {
    MAX_GUESSES = 100, /* each goes through all partitions */
    MAX_NESTING = 32,
    MAX_DEPTH = 64
};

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

static struct expression *constant(struct parser *parser, struct value value, size_t offset)
{
    struct expression *const node = parser_node(parser, OP_CONSTANT, value.type, offset);

    node->constant = value;
    return node;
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
    return constants.count < list->operand_count
               ? list
               : constant(parser, set_value(parser->arena, constants), list->offset);
}

static struct expression *parse_operand(struct parser *parser)
{
    const struct token token = parser->token;

    if (token.kind == TOKEN_NAME)
        return parse_name(parser);
    if (parser_at(parser, "["))
        return text_list(parser, parse_items(parser));
    if (parser_take(parser, "(")) {
        struct expression *const inner = parse_expression(parser);
        parser_expect(parser, ")");
        return inner;
    }

    const bool negative = parser_take(parser, "-");
    struct value value = parser->token.value;
    if (parser->token.kind != TOKEN_LITERAL || (negative && !type_is_amount(value.type)))
        PARSER_FAIL(parser, parser->token.offset, "A value is missing here.");
    parser_advance(parser);
    value.number = negative ? -value.number : value.number;
    return constant(parser, value, token.offset);
}

static struct expression *parse_arithmetic(struct parser *parser, bool sums)
{
    struct expression *left = sums ? parse_arithmetic(parser, false) : parse_operand(parser);

    while (parser->token.kind == TOKEN_SIGN && strchr(sums ? "+-" : "*/%", *parser->token.text)) {
        const struct token sign = parser->token;
        parser_advance(parser);

        struct expression *const right =
            sums ? parse_arithmetic(parser, false) : parse_operand(parser);
        const enum type type = arithmetic_type(*sign.text, left->type, right->type);
        if (type == TYPE_NONE)
            PARSER_FAIL(parser, sign.offset, "\"%s\" cannot join %s and %s.%s%s", sign.text,
                        type_names[left->type], type_names[right->type],
                        type_hint(parser, right, left->type), type_hint(parser, left, right->type));
        if (strchr("/%", *sign.text) && right->operation == OP_CONSTANT &&
            fpclassify(right->constant.number) == FP_ZERO)
            PARSER_FAIL(parser, right->offset, "This divides by zero.");
        left = pair(parser, type == TYPE_TEXT ? OP_TEMPLATE : OP_ARITHMETIC, type, left, right);
        left->index = (size_t)*sign.text;
    }
    return left;
}

void compile_check_partitions(struct compiler *compiler, const struct expression *names,
                              struct place place)
{
    const struct site *const site = compiler->vocabulary->site;
    struct arena *const arena = compiler->reporter->arena;

    if (!compiler->loading || names->operation != OP_CONSTANT || site->partition_count == 0)
        return;

    const struct list list = list_split(arena, value_format(arena, &names->constant), ",");
    for (size_t i = 0; i < list.count; i++) {
        struct guess guess = {.word = list.items[i]};
        report_steps(compiler->reporter, place, 1 + strlen(guess.word));
        if (compiler->reporter->warning_count >= MAX_GUESSES ||
            site_partition(site, guess.word) != &site->defaults)
            continue;
        for (size_t j = 0; j < site->partition_count; j++)
            guess_offer(&guess, site->partitions[j].name);
        report_warning(compiler->reporter, place, "No partition is called \"%s\".%s", guess.word,
                       guess_hint(arena, &guess));
    }
}

static bool names_partitions(const struct expression *expression)
{
    return expression->operation == OP_FIELD && expression->field->given == OPTION(OPT_PARTITION);
}

static struct expression *relation(struct parser *parser, enum operation operation,
                                   struct expression *left, struct expression *right)
{
    struct expression *const node = pair(parser, operation, TYPE_BOOL, left, right);
    const struct expression *const names = names_partitions(left)    ? right
                                           : names_partitions(right) ? left
                                                                     : NULL;
    const size_t warnings = parser->compiler->reporter->warning_count;

    node->any_case = left->any_case || right->any_case;
    if (names && operation != OP_LIKE)
        compile_check_partitions(parser->compiler, names, parser->snippet.place);
    /* Finding the exact place reads the file from its start, so it is done only for a warning. */
    for (size_t i = warnings; names && i < parser->compiler->reporter->warning_count; i++)
        parser->compiler->reporter->warnings[i].place = parser_place(parser, names->offset);
    return node;
}

static struct expression *parse_in(struct parser *parser, struct expression *left)
{
    const struct table *const table = parse_table_name(parser);

    if (left->type == TYPE_LIST)
        PARSER_FAIL(parser, left->offset,
                    "\"in\" looks for one value. For a list, use common() or without().");
    if (table) {
        struct expression *const node = parser_node(parser, OP_IN_TABLE, TYPE_BOOL, left->offset);
        parser_require(parser, left, table->columns[0].type, "The key of this table");
        parser_attach(parser, node, left);
        node->table = table;
        return node;
    }
    if (left->type != TYPE_TEXT && parser_at(parser, "[")) {
        const struct expression *const items = parse_items(parser);
        struct expression *const node = parser_node(parser, OP_ONE_OF, TYPE_BOOL, left->offset);
        parser_attach(parser, node, left);
        for (size_t i = 0; i < items->operand_count; i++) {
            parser_unify(parser, left, items->operands[i]);
            parser_attach(parser, node, items->operands[i]);
        }
        return node;
    }

    struct expression *const right = parse_arithmetic(parser, true);
    parser_require(parser, left, TYPE_TEXT, "What is looked for in a set");
    parser_require(parser, right, TYPE_LIST, "What follows \"in\"");
    return relation(parser, OP_IN_LIST, left, right);
}

static void require_texts(struct parser *parser, struct expression *expression, const char *what)
{
    if (expression->type != TYPE_LIST)
        parser_require(parser, expression, TYPE_TEXT, what);
}

static struct expression *parse_like(struct parser *parser, struct expression *left)
{
    struct expression *const right = parse_arithmetic(parser, true);

    require_texts(parser, left, "What \"like\" tests");
    require_texts(parser, right, "What follows \"like\"");
    return relation(parser, OP_LIKE, left, right);
}

static struct expression *parse_matches(struct parser *parser, struct expression *left)
{
    struct expression *const node = parser_node(parser, OP_MATCHES, TYPE_BOOL, left->offset);
    const struct expression *const text = parse_operand(parser);
    const char *problem = NULL;
    size_t offset = 0;

    require_texts(parser, left, "What \"matches\" tests");
    if (text->operation != OP_CONSTANT || text->type != TYPE_TEXT)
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

    parser_require(parser, operand, TYPE_BOOL, "What follows \"not\"");
    parser_attach(parser, node, operand);
    return node;
}

static struct expression *parse_comparison(struct parser *parser)
{
    /* In the order of their outcomes, from WHEN_LESS up. */
    static const char *const signs[] = {"<", "==", "<=", ">", "!=", ">="};
    static const struct {
        const char *word;
        struct expression *(*parse)(struct parser *parser, struct expression *left);
    } relations[] = {{"in", parse_in}, {"like", parse_like}, {"matches", parse_matches}};
    struct expression *const left = parse_arithmetic(parser, true);
    const bool negated = parser_take(parser, "not");

    for (size_t i = 0; i < COUNT_OF(relations); i++)
        if (parser_take(parser, relations[i].word)) {
            struct expression *const node = relations[i].parse(parser, left);
            return negated ? negation(parser, node, left->offset) : node;
        }
    if (negated)
        PARSER_FAIL(parser, parser->token.offset,
                    "\"in\", \"like\" or \"matches\" must follow this \"not\".");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const size_t offset = parser->token.offset;
        if (!parser_take(parser, signs[i]))
            continue;

        struct expression *const right = parse_arithmetic(parser, true);
        parser_unify(parser, left, right);
        if (strpbrk(signs[i], "<>") && !type_is_amount(left->type))
            PARSER_FAIL(parser, offset, "\"%s\" compares amounts, and this is %s.%s", signs[i],
                        type_names[left->type], type_hint(parser, left, TYPE_TEXT));

        struct expression *const node = relation(parser, OP_COMPARE, left, right);
        node->index = i + 1;
        return node;
    }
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

static struct expression *parse_connective(struct parser *parser, enum operation operation)
{
    const char *const word = operation == OP_OR ? "or" : "and";
    struct expression *node = NULL;

    do {
        struct expression *const side =
            operation == OP_OR ? parse_connective(parser, OP_AND) : parse_not(parser);
        if (!node && !parser_at(parser, word))
            return side;
        if (!node)
            node = parser_node(parser, operation, TYPE_BOOL, side->offset);
        parser_require(parser, side, TYPE_BOOL,
                       operation == OP_OR ? "Each side of \"or\"" : "Each side of \"and\"");
        parser_attach(parser, node, side);
    } while (parser_take(parser, word));
    return node;
}

struct expression *parse_expression(struct parser *parser)
{
    nest(parser);

    struct expression *const expression = parse_connective(parser, OP_OR);
    parser->nesting--;
    return expression;
}

struct expression *parse_snippet(const struct parser *outer, struct snippet snippet)
{
    struct parser parser = {outer->compiler, outer->arena, snippet, .nesting = outer->nesting};

    report_steps(outer->compiler->reporter, snippet.place, strlen(snippet.text));
    parser_advance(&parser);

    struct expression *const expression = parse_expression(&parser);
    if (parser.token.kind != TOKEN_END)
        PARSER_FAIL(
            &parser, parser.token.offset,
            "\"%s\" cannot follow here. Is an operator, \"and\" or \"or\" missing, or a blank "
            "between a number and its unit?",
            parser.token.text);
    return expression;
}

const struct expression *compile_expression(struct compiler *compiler, struct snippet snippet)
{
    return parse_snippet(&(struct parser){compiler, compiler->reporter->arena, .snippet = snippet},
                         snippet);
}

const struct expression *compile_condition(struct compiler *compiler, struct snippet snippet)
{
    struct parser parser = {compiler, compiler->reporter->arena, .snippet = snippet};
    struct expression *const condition = parse_snippet(&parser, snippet);

    parser_require(&parser, condition, TYPE_BOOL, "A condition");
    return condition;
}

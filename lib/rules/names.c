/* What a name in an expression stands for: a field, a set, a cell, a definition or a call. */
#include "rules/parser.h"

#include <stdlib.h>
#include <string.h>

#include "job/sbatch.h"

static const char *const keywords[] = {"and", "or",    "not",   "in",    "like",      "matches",
                                       "row", "match", "true",  "false", "unlimited", "node_types",
                                       "if",  "old",   "given", "option"};

static int compare_symbol(const void *name, const void *symbol)
{
    return strcmp(name, ((const struct symbol *)symbol)->name);
}

struct symbol *vocabulary_find(const struct vocabulary *vocabulary, const char *name)
{
    return vocabulary->symbols ? bsearch(name, vocabulary->symbols, vocabulary->symbol_count,
                                         sizeof(struct symbol), compare_symbol)
                               : NULL;
}

bool name_is_reserved(const char *name)
{
    return field_find(name) ||
           list_has(&(struct list){(const char **)keywords, COUNT_OF(keywords)}, name);
}

static struct symbol *use_symbol(const struct parser *parser, const char *name)
{
    struct symbol *const symbol = vocabulary_find(parser->compiler->vocabulary, name);

    if (symbol && parser->compiler->loading)
        symbol->used = true;
    return symbol;
}

static const struct table *find_table(const struct parser *parser, const char *name)
{
    const struct symbol *const symbol = use_symbol(parser, name);

    return strcmp(name, "node_types") == 0 ? parser->compiler->vocabulary->node_types
           : symbol                        ? symbol->table
                                           : NULL;
}

const struct table *parse_table_name(struct parser *parser)
{
    const char *const rest = parser->snippet.text + parser->next;
    const struct table *const table =
        parser->token.kind == TOKEN_NAME && rest[strspn(rest, " ")] != '['
            ? find_table(parser, parser->token.text)
            : NULL;

    if (table)
        parser_advance(parser);
    return table;
}

/* Names the expression by the text that it was just read from. */
static struct expression *shown(struct parser *parser, struct expression *node)
{
    node->name = text_copy(parser->arena, parser->snippet.text + node->offset,
                           parser->last_end - node->offset);
    return node;
}

static struct expression *parse_column(struct parser *parser, enum operation operation,
                                       const struct table *table, size_t offset)
{
    parser_expect(parser, ".");

    struct guess guess = {.word = parser->token.text};
    const size_t index = table_column(table, guess.word);
    if (index == table->column_count) {
        struct list names = {0};
        for (size_t i = 0; i < table->column_count; i++) {
            guess_offer(&guess, table->columns[i].name);
            list_add(parser->arena, &names, table->columns[i].name);
        }
        PARSER_FAIL(parser, parser->token.offset, "%s has no column \"%s\".%s", table->name,
                    guess.word,
                    guess.best ? guess_hint(parser->arena, &guess)
                               : text_format(parser->arena, " It has %s.",
                                             list_join(parser->arena, &names, ", ")));
    }
    parser_advance(parser);

    struct expression *const node = parser_node(
        parser, operation, operation == OP_ROWS ? TYPE_LIST : table->columns[index].type, offset);
    node->table = table;
    node->index = index;
    return shown(parser, node);
}

static struct expression *parse_lookup(struct parser *parser, const struct table *table,
                                       size_t offset)
{
    const bool by_name = table == parser->compiler->vocabulary->partitions;
    const size_t most = by_name ? 1 : table->column_count;
    struct expression **keys = NULL;
    size_t count = 0;

    parser_expect(parser, "[");
    do {
        struct expression *const key = parse_expression(parser);
        parser_require(parser, key, table->columns[count].type, "The key of this table");
        *ARENA_PUSH(parser->arena, keys, count) = key;
    } while (count < most && parser_take(parser, ","));
    parser_expect(parser, "]");

    struct expression *const node =
        parse_column(parser, by_name ? OP_PARTITION_ROW : OP_LOOKUP, table, offset);
    for (size_t i = 0; i < count; i++)
        parser_attach(parser, node, keys[i]);
    return node;
}

static struct expression *parse_row(struct parser *parser, size_t offset)
{
    const struct compiler *const compiler = parser->compiler;

    if (!compiler->row_table)
        PARSER_FAIL(parser, offset,
                    "There is a row only in a select's \"where\" and in its rule's actions.");
    return parse_column(parser, compiler->all_rows ? OP_ROWS : OP_ROW, compiler->row_table, offset);
}

static struct expression *parse_capture(struct parser *parser, size_t offset)
{
    struct expression *const node = parser_node(parser, OP_CAPTURE, TYPE_TEXT, offset);

    parser_expect(parser, "[");
    node->index = (size_t)(*parser->token.text - '0');
    if (parser->token.value.type != TYPE_NUMBER || parser->token.text[1] ||
        node->index > parser->compiler->groups)
        PARSER_FAIL(parser, parser->token.offset,
                    "No pattern before this, in this rule, has such a group.");
    parser_advance(parser);
    parser_expect(parser, "]");
    return node;
}

static struct expression *field_node(struct parser *parser, const struct field *field,
                                     size_t offset)
{
    struct expression *const node = parser_node(parser, OP_FIELD, field->type, offset);
    struct compiler *const compiler = parser->compiler;

    node->field = field;
    node->name = field->name;
    node->any_case = field->any_case;
    compiler->facts |= field->facts;
    compiler->options |= field->given | field->depends;
    compiler->reads_update |= strcmp(field->name, "update") == 0;
    return node;
}

static struct expression *call_given(struct parser *parser, struct expression *call)
{
    struct expression *const subject = call->operands[0];

    if (subject->operation != OP_OPTION &&
        (subject->operation != OP_FIELD || !subject->field->given))
        PARSER_FAIL(parser, subject->offset,
                    "given() takes a field that users ask for, or option(\"name\").");
    subject->operation = subject->operation == OP_FIELD ? OP_GIVEN : OP_OPTION_GIVEN;
    subject->type = TYPE_BOOL;
    subject->offset = call->offset;
    return shown(parser, subject);
}

static struct expression *call_option(struct parser *parser, struct expression *call)
{
    struct compiler *const compiler = parser->compiler;
    struct expression *const node = call->operands[0];

    if (node->operation != OP_CONSTANT || node->type != TYPE_TEXT)
        PARSER_FAIL(parser, node->offset, "option() takes a name in quotes.");

    struct guess guess = {.word = node->constant.text + strspn(node->constant.text, "-")};
    node->operation = OP_OPTION;
    node->constant.text = guess.word;
    for (size_t i = 0; i < compiler->vocabulary->option_count; i++) {
        guess_offer(&guess, compiler->vocabulary->options[i].name);
        if (strcmp(compiler->vocabulary->options[i].name, guess.word) == 0)
            node->option = &compiler->vocabulary->options[i];
    }
    if (node->option) {
        node->type = node->option->type;
    } else if (!sbatch_option_find(guess.word)) {
        for (size_t i = 0; i < sbatch_option_count; i++)
            guess_offer(&guess, sbatch_options[i].name);
        PARSER_FAIL(parser, node->offset, "There is no option --%s.%s", guess.word,
                    guess_hint(parser->arena, &guess));
    } else if (!compiler->at_client) {
        PARSER_FAIL(parser, node->offset,
                    "The controller sees fields, not Slurm's own options. Use a field, or mark the "
                    "rule \"at: client\".");
    } else {
        list_add_new(parser->arena, &compiler->client_options, guess.word);
    }
    node->offset = call->offset;
    return shown(parser, node);
}

static struct expression *call_old(struct parser *parser, struct expression *call)
{
    call->operation = OP_OLD;
    call->type = call->operands[0]->type;
    call->any_case = call->operands[0]->any_case;
    return shown(parser, call);
}

static struct expression *call_if(struct parser *parser, struct expression *call)
{
    parser_require(parser, call->operands[0], TYPE_BOOL, "The first argument of if()");
    parser_unify(parser, call->operands[1], call->operands[2]);
    call->operation = OP_IF;
    call->type = call->operands[1]->type;
    call->any_case = call->operands[1]->any_case || call->operands[2]->any_case;
    return call;
}

static struct expression *call_function(struct parser *parser, struct expression *call,
                                        const struct function *function)
{
    const size_t least = strcspn(function->takes, "+");
    const char *const what = text_format(parser->arena, "This argument of %s", function->synopsis);
    struct expression *const first = call->operand_count > 0 ? call->operands[0] : NULL;

    if (!first || call->operand_count < least ||
        call->operand_count > (function->takes[least] ? MAX_ARGUMENTS : least))
        PARSER_FAIL(parser, call->offset, "This function is called as %s.", function->synopsis);
    for (size_t i = 0; i < call->operand_count; i++) {
        struct expression *const argument = call->operands[i];
        const char kind = function->takes[i < least ? i : least - 1];
        if (kind == 'a' && type_is_amount(argument->type))
            parser_unify(parser, first, argument);
        else if (kind != 'x' && !(kind == 'c' && argument->type == TYPE_LIST))
            parser_require(parser, argument,
                           kind == 'l'   ? TYPE_LIST
                           : kind == 'a' ? TYPE_NUMBER
                                         : TYPE_TEXT,
                           what);
    }
    call->function = function;
    call->type = function->returns == TYPE_NONE ? first->type : function->returns;
    parser->compiler->options |= function->reads;
    return function->reads ? shown(parser, call) : call;
}

static struct expression *parse_call(struct parser *parser, const struct token *name)
{
    static const struct {
        const char *name;
        size_t arguments;
        struct expression *(*compile)(struct parser *parser, struct expression *call);
    } forms[] = {{"given", 1, call_given},
                 {"option", 1, call_option},
                 {"old", 1, call_old},
                 {"if", 3, call_if}};
    struct expression *const call = parser_node(parser, OP_CALL, TYPE_NONE, name->offset);
    struct guess guess = {.word = name->text};

    for (bool more = !parser_at(parser, ")"); more; more = parser_take(parser, ","))
        parser_attach(parser, call, parse_expression(parser));
    parser_expect(parser, ")");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        guess_offer(&guess, forms[i].name);
        if (strcmp(forms[i].name, name->text) != 0)
            continue;
        if (call->operand_count != forms[i].arguments)
            PARSER_FAIL(parser, name->offset, "%s() takes %zu argument%s.", name->text,
                        forms[i].arguments, plural((int64_t)forms[i].arguments));
        return forms[i].compile(parser, call);
    }
    for (size_t i = 0; i < function_count; i++) {
        guess_offer(&guess, functions[i].name);
        if (strcmp(functions[i].name, name->text) == 0)
            return call_function(parser, call, &functions[i]);
    }
    PARSER_FAIL(parser, name->offset, "There is no function \"%s\".%s", name->text,
                guess_hint(parser->arena, &guess));
}

static struct expression *parse_symbol(struct parser *parser, const struct token *name)
{
    const struct vocabulary *const vocabulary = parser->compiler->vocabulary;
    const struct symbol *const symbol = use_symbol(parser, name->text);
    struct guess guess = {.word = name->text};

    if (symbol && symbol->kind == SYMBOL_DEFINITION) {
        struct expression *const body = parse_snippet(parser, symbol->definition);
        body->offset = name->offset;
        return body;
    }
    if (symbol) {
        struct expression *const set = parser_node(parser, OP_CONSTANT, TYPE_LIST, name->offset);
        set->constant = symbol->set;
        return set;
    }
    for (size_t i = 0; i < field_count; i++)
        guess_offer(&guess, fields[i].name);
    for (size_t i = 0; i < vocabulary->symbol_count; i++)
        guess_offer(&guess, vocabulary->symbols[i].name);
    if (name_is_reserved(name->text))
        PARSER_FAIL(parser, name->offset, "A value is missing before \"%s\".", name->text);
    PARSER_FAIL(parser, name->offset, "\"%s\" is no field, set, table or definition.%s", name->text,
                guess.best ? guess_hint(parser->arena, &guess) : " Text goes in quotes.");
}

struct expression *parse_name(struct parser *parser)
{
    struct compiler *const compiler = parser->compiler;
    const struct token name = parser->token;
    const struct field *const field = field_find(name.text);
    const struct table *const table = find_table(parser, name.text);

    parser_advance(parser);
    if (!text_equal(name.text, "not") && parser_take(parser, "("))
        return parse_call(parser, &name);
    if (compiler->bare_columns &&
        table_column(compiler->row_table, name.text) < compiler->row_table->column_count) {
        struct expression *const node = parser_node(parser, OP_ROW, TYPE_NONE, name.offset);
        node->table = compiler->row_table;
        node->index = table_column(node->table, name.text);
        node->type = node->table->columns[node->index].type;
        node->any_case = node->table->columns[node->index].any_case;
        return node;
    }
    if (text_equal(name.text, "true") || text_equal(name.text, "false") ||
        text_equal(name.text, "unlimited")) {
        struct expression *const node = parser_node(parser, OP_CONSTANT, TYPE_NONE, name.offset);
        node->constant = value_infer(parser->arena, name.text);
        node->type = node->constant.type;
        return node;
    }
    if (text_equal(name.text, "row"))
        return parse_row(parser, name.offset);
    if (text_equal(name.text, "match"))
        return parse_capture(parser, name.offset);
    if (text_equal(name.text, "partition") && parser_at(parser, ".")) {
        compiler->options |= OPTION(OPT_PARTITION);
        return parse_column(parser, OP_PARTITION_ROW, compiler->vocabulary->partitions,
                            name.offset);
    }
    if (table || (text_equal(name.text, "partitions") && parser_at(parser, "[")))
        return parse_lookup(parser, table ? table : compiler->vocabulary->partitions, name.offset);
    return field ? field_node(parser, field, name.offset) : parse_symbol(parser, &name);
}

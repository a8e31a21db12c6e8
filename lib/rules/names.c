/* What a name in an expression stands for. The policy's own sets, tables and definitions come
 * before the built-in names, so that a release with a new field breaks no policy. */
#include "rules/parser.h"

#include <stdlib.h>
#include <string.h>

#include "rules/slurm_tables.h"

/* A policy cannot take these names for its own, so the list must never grow. */
static const char *const keywords[] = {"and", "or",    "not",   "in",    "like",      "matches",
                                       "row", "match", "true",  "false", "unlimited", "node_types",
                                       "if",  "old",   "given", "option"};

bool name_is_keyword(const char *name)
{
    return list_has(&(struct list){(const char **)keywords, COUNT_OF(keywords)}, name);
}

static int compare_symbol(const void *name, const void *symbol)
{
    return strcmp(name, ((const struct symbol *)symbol)->name);
}

struct symbol *vocabulary_find(const struct vocabulary *vocabulary, const char *name)
{
    if (vocabulary->symbol_count == 0)
        return NULL;
    return bsearch(name, vocabulary->symbols, vocabulary->symbol_count, sizeof(struct symbol),
                   compare_symbol);
}

/* NULL if the policy gives the name to nothing. */
static const struct symbol *use_symbol(const struct parser *parser, const char *name)
{
    struct symbol *const symbol = vocabulary_find(parser->compiler->vocabulary, name);

    if (symbol && parser->compiler->loading)
        symbol->used = true;
    return symbol;
}

/* A table whose rows are found by their keys, or NULL. */
static const struct table *find_table(const struct parser *parser, const char *name)
{
    const struct symbol *const symbol = use_symbol(parser, name);

    if (symbol)
        return symbol->table;
    if (strcmp(name, "node_types") == 0)
        return parser->compiler->vocabulary->node_types;

    const struct slurm_table *const slurms = slurm_table_named(name);
    if (!slurms)
        return NULL;
    parser->compiler->facts |= slurms->facts;
    return &slurms->table;
}

const struct table *parse_table_name(struct parser *parser)
{
    const char *const rest = parser->snippet.text + parser->next;
    const char next = rest[strspn(rest, " ")];
    const bool cell_follows = next == '[' || next == '.';

    if (parser->token.kind != TOKEN_NAME || cell_follows)
        return NULL;

    const struct table *const table = find_table(parser, parser->token.text);
    if (table)
        parser_advance(parser);
    return table;
}

static _Noreturn void fail_unknown_column(const struct parser *parser, const struct table *table)
{
    struct guess guess = {.word = parser->token.text};
    struct list names = {0};

    for (size_t i = 0; i < table->column_count; i++) {
        guess_offer(&guess, table->columns[i].name);
        list_add(parser->arena, &names, table->columns[i].name);
    }

    const char *hint = guess_hint(parser->arena, &guess);
    if (!guess.best)
        hint = text_format(parser->arena, " It has %s.", list_join(parser->arena, &names, ", "));
    PARSER_FAIL(parser, parser->token.offset, "%s has no column \"%s\".%s", table->name, guess.word,
                hint);
}

static struct expression *cell_node(struct parser *parser, enum operation operation,
                                    const struct table *table, size_t column, size_t offset)
{
    struct expression *const node =
        parser_node(parser, operation, table->columns[column].type, offset);

    node->table = table;
    node->index = column;
    node->any_case = table->columns[column].any_case;
    return node;
}

/* ".NAME", after whatever says which row is meant. */
static struct expression *parse_column(struct parser *parser, enum operation operation,
                                       const struct table *table, size_t offset)
{
    parser_expect(parser, ".");

    const size_t column = table_column(table, parser->token.text);
    if (column == table->column_count)
        fail_unknown_column(parser, table);
    parser_advance(parser);
    return parser_show(parser, cell_node(parser, operation, table, column, offset));
}

/* "[KEY, ...].NAME". The partitions and Slurm's tables take only one key. */
static struct expression *parse_lookup(struct parser *parser, enum operation operation,
                                       const struct table *table, size_t offset)
{
    const bool takes_one_key = operation == OP_PARTITION_ROW || table->from_slurm;
    const size_t most_keys = takes_one_key ? 1 : table->column_count;
    struct expression **keys = NULL;
    size_t count = 0;

    parser_expect(parser, "[");
    do {
        struct expression *const key = parse_expression(parser);
        parser_require(parser, key, table->columns[count].type, "The key of this table");
        *ARENA_PUSH(parser->arena, keys, count) = key;
    } while (count < most_keys && parser_take(parser, ","));
    parser_expect(parser, "]");

    struct expression *const node = parse_column(parser, operation, table, offset);
    for (size_t i = 0; i < count; i++)
        parser_attach(parser, node, keys[i]);
    return node;
}

static struct expression *parse_row(struct parser *parser, size_t offset)
{
    const struct compiler *const compiler = parser->compiler;

    if (!compiler->row_table)
        PARSER_FAIL(parser, offset,
                    "\"row\" can be used only in the \"where\" of a select, and in the actions of "
                    "the same rule.");
    if (!compiler->all_rows)
        return parse_column(parser, OP_ROW, compiler->row_table, offset);

    struct expression *const cells = parse_column(parser, OP_ROWS, compiler->row_table, offset);
    cells->type = TYPE_LIST;
    return cells;
}

static struct expression *parse_capture(struct parser *parser, size_t offset)
{
    struct expression *const node = parser_node(parser, OP_CAPTURE, TYPE_TEXT, offset);

    parser_expect(parser, "[");

    const struct token *const group = &parser->token;
    const bool is_one_digit = group->value.type == TYPE_NUMBER && !group->text[1];
    node->index = (size_t)(*group->text - '0');
    if (!is_one_digit || node->index > parser->compiler->groups)
        PARSER_FAIL(parser, group->offset,
                    "No earlier \"matches\" in this rule has a group with this number.");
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
    node->is_long = field->is_long;
    node->any_case = field->any_case;
    compiler->facts |= field->facts;
    compiler->options |= field->given | field->depends;
    compiler->reads_update |= strcmp(field->name, "update") == 0;
    return node;
}

const struct expression *compile_field(struct compiler *compiler, const struct field *field,
                                       struct snippet snippet)
{
    struct parser parser = parser_start(compiler, snippet);

    return field_node(&parser, field, 0);
}

/* ".NAME" of the job's own row, which one of its fields names. */
static struct expression *parse_own_cell(struct parser *parser, const struct slurm_table *slurms,
                                         size_t offset)
{
    struct expression *const cell = parse_column(parser, OP_LOOKUP, &slurms->table, offset);
    struct expression *const key = field_node(parser, field_find(slurms->key_field), offset);

    /* An update to another partition is no worse if the cell is the same there. */
    key->name = NULL;
    parser_attach(parser, cell, key);
    parser->compiler->facts |= slurms->facts;
    parser->compiler->options |= OPTION(OPT_PARTITION);
    return cell;
}

static struct expression *parse_symbol(struct parser *parser, const struct symbol *symbol,
                                       size_t offset)
{
    if (symbol->kind == SYMBOL_SET)
        return parser_constant(parser, symbol->set, offset);
    if (symbol->kind == SYMBOL_TABLE)
        return parse_lookup(parser, OP_LOOKUP, symbol->table, offset);

    struct expression *const body = parse_snippet(parser, symbol->definition);
    body->offset = offset;
    return body;
}

static _Noreturn void fail_unknown_name(const struct parser *parser, const struct token *name)
{
    const struct vocabulary *const vocabulary = parser->compiler->vocabulary;
    struct guess guess = {.word = name->text};

    if (name_is_keyword(name->text))
        PARSER_FAIL(parser, name->offset, "A value is missing before \"%s\".", name->text);
    for (size_t i = 0; i < field_count; i++)
        guess_offer(&guess, fields[i].name);
    for (size_t i = 0; i < SLURM_TABLE_COUNT; i++) {
        guess_offer(&guess, slurm_tables[i].row_name);
        guess_offer(&guess, slurm_tables[i].table.name);
    }
    for (size_t i = 0; i < vocabulary->symbol_count; i++)
        guess_offer(&guess, vocabulary->symbols[i].name);
    PARSER_FAIL(parser, name->offset, "\"%s\" is not a field, set, table or definition.%s",
                name->text,
                guess.best ? guess_hint(parser->arena, &guess) : " Text goes in quotes.");
}

static bool spells_constant(const char *name)
{
    return text_equal(name, "true") || text_equal(name, "false") || text_equal(name, "unlimited");
}

/* What follows a name that the policy has not taken for its own. */
static struct expression *parse_built_in(struct parser *parser, const struct token *name)
{
    struct compiler *const compiler = parser->compiler;
    const struct vocabulary *const vocabulary = compiler->vocabulary;
    const size_t offset = name->offset;

    if (spells_constant(name->text))
        return parser_constant(parser, value_infer(parser->arena, name->text), offset);
    if (text_equal(name->text, "row"))
        return parse_row(parser, offset);
    if (text_equal(name->text, "match"))
        return parse_capture(parser, offset);
    if (slurm_table_of_row(name->text) && !parser_at(parser, "["))
        return parse_own_cell(parser, slurm_table_of_row(name->text), offset);
    if (find_table(parser, name->text))
        return parse_lookup(parser, OP_LOOKUP, find_table(parser, name->text), offset);
    if (text_equal(name->text, "partitions") && parser_at(parser, "["))
        return parse_lookup(parser, OP_PARTITION_ROW, vocabulary->partitions, offset);
    if (text_equal(name->text, "partition") && parser_at(parser, ".")) {
        compiler->options |= OPTION(OPT_PARTITION);
        return parse_column(parser, OP_PARTITION_ROW, vocabulary->partitions, offset);
    }

    const struct field *const field = field_find(name->text);
    if (!field)
        fail_unknown_name(parser, name);
    return field_node(parser, field, offset);
}

struct expression *parse_name(struct parser *parser)
{
    const struct compiler *const compiler = parser->compiler;
    const struct token name = parser->token;

    parser_advance(parser);
    if (!text_equal(name.text, "not") && parser_take(parser, "("))
        return parse_call(parser, &name);
    if (compiler->bare_columns) {
        const size_t column = table_column(compiler->row_table, name.text);
        if (column < compiler->row_table->column_count)
            return cell_node(parser, OP_ROW, compiler->row_table, column, name.offset);
    }

    const struct symbol *const symbol = use_symbol(parser, name.text);
    if (symbol)
        return parse_symbol(parser, symbol, name.offset);
    return parse_built_in(parser, &name);
}

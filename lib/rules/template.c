/* Text with ${...} in it. "$${" stands for the two characters themselves. */
#include "rules/parser.h"

#include <string.h>

static void add_text(struct parser *parser, struct expression *template, size_t from, size_t to)
{
    if (from == to)
        return;

    struct expression *const part = parser_node(parser, OP_CONSTANT, TYPE_TEXT, from);
    part->constant = text_value(text_copy(parser->arena, parser->snippet.text + from, to - from));
    parser_attach(parser, template, part);
}

static struct expression *parse_template(struct parser *parser)
{
    struct expression *const template = parser_node(parser, OP_TEMPLATE, TYPE_TEXT, 0);
    const char *const text = parser->snippet.text;
    size_t done = 0;

    for (const char *open; (open = strstr(text + parser->next, "${"));) {
        const size_t at = (size_t)(open - text);
        const bool escaped = at > done && open[-1] == '$';
        add_text(parser, template, done, at - escaped);
        parser->next = at + strlen("${");
        done = at;
        if (escaped)
            continue;
        parser_advance(parser);
        parser_attach(parser, template, parse_expression(parser));
        if (!parser_at(parser, "}"))
            PARSER_FAIL(parser, parser->token.offset, "A \"}\" is missing here.");
        done = parser->next;
    }
    add_text(parser, template, done, strlen(text));
    return template;
}

const struct expression *compile_message(struct compiler *compiler, struct snippet snippet)
{
    struct parser parser = {compiler, compiler->reporter->arena, .snippet = snippet};
    struct expression *const message = parse_template(&parser);

    message->as_text = true;
    return message;
}

static struct expression *parse_value(struct parser *parser, enum type type)
{
    const char *const text = parser->snippet.text;

    if (!strstr(text, "${")) {
        struct expression *const literal = parser_node(parser, OP_CONSTANT, type, 0);
        const char *const problem = value_parse(parser->arena, text, type, &literal->constant);
        if (problem)
            PARSER_FAIL(parser, 0, "\"%s\" is not %s. %s An expression goes inside ${...}.", text,
                        type_names[type], problem);
        return literal;
    }

    struct expression *const template = parse_template(parser);
    struct expression *const only = template->operand_count == 1 ? template->operands[0] : template;
    if (type < TYPE_TEXT)
        parser_require(parser, only, type, "This value");
    /* A cell that is written to text keeps its own spelling. */
    else if (only->operation == OP_ROW || only->operation == OP_LOOKUP ||
             only->operation == OP_PARTITION_ROW)
        only->as_text = only->type != TYPE_LIST && only->table->columns[only->index].written;
    return only;
}

const struct expression *compile_value(struct compiler *compiler, struct snippet snippet,
                                       enum type type)
{
    return parse_value(&(struct parser){compiler, compiler->reporter->arena, .snippet = snippet},
                       type);
}

const struct expression *compile_list(struct compiler *compiler, const struct snippet *items,
                                      size_t count)
{
    struct parser parser = {compiler, compiler->reporter->arena, .snippet = items[0]};
    struct expression *const list = parser_node(&parser, OP_LIST, TYPE_LIST, 0);

    for (size_t i = 0; i < count; i++) {
        parser = (struct parser){compiler, parser.arena, .snippet = items[i]};
        parser_attach(&parser, list, parse_value(&parser, TYPE_TEXT));
    }
    return list;
}

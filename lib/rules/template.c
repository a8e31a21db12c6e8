/* Text with ${...} in it. "$${" stands for the two characters themselves. */
#include "rules/parser.h"

#include <string.h>

static void add_text(struct parser *parser, struct expression *template, size_t from, size_t to)
{
    if (from == to)
        return;

    const char *const text = text_copy(parser->arena, parser->snippet.text + from, to - from);
    parser_attach(parser, template, parser_constant(parser, text_value(text), from));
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
    struct parser parser = parser_start(compiler, snippet);
    struct expression *const message = parse_template(&parser);

    message->as_text = true;
    return message;
}

static struct expression *parse_plain_value(struct parser *parser, enum type type)
{
    const char *const text = parser->snippet.text;
    struct value value;
    const char *const problem = value_parse(parser->arena, text, type, &value);

    if (problem)
        PARSER_FAIL(parser, 0, "\"%s\" is not %s. %s An expression goes inside ${...}.", text,
                    type_names[type], problem);
    return parser_constant(parser, value, 0);
}

static struct expression *parse_value(struct compiler *compiler, struct snippet snippet,
                                      enum type type)
{
    struct parser parser = parser_start(compiler, snippet);

    if (!strstr(snippet.text, "${"))
        return parse_plain_value(&parser, type);

    struct expression *value = parse_template(&parser);
    if (value->operand_count == 1)
        value = value->operands[0];
    if (type < TYPE_TEXT)
        parser_require(&parser, value, type, "This value");
    else if (has_own_spelling(value))
        value->as_text = true;
    return value;
}

const struct expression *compile_value(struct compiler *compiler, struct snippet snippet,
                                       enum type type)
{
    return parse_value(compiler, snippet, type);
}

const struct expression *compile_list(struct compiler *compiler, const struct snippet *items,
                                      size_t count)
{
    struct parser parser = parser_start(compiler, items[0]);
    struct expression *const list = parser_node(&parser, OP_LIST, TYPE_LIST, 0);

    for (size_t i = 0; i < count; i++) {
        parser.snippet = items[i];
        parser_attach(&parser, list, parse_value(compiler, items[i], TYPE_TEXT));
    }
    return list;
}

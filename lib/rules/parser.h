/* What the parts of the compiler share: tokens in token.c, operators in compile.c, their types in
 * types.c, names in names.c and calls in calls.c. */
#ifndef SPOLICY_RULES_PARSER_H
#define SPOLICY_RULES_PARSER_H

#include "rules/compile.h"

struct token {
    enum {
        TOKEN_END,
        TOKEN_NAME,
        TOKEN_LITERAL,
        TOKEN_SIGN
    } kind;
    const char *text;
    size_t offset;
    struct value value;
};

/* The reading of one snippet. */
struct parser {
    struct compiler *compiler;
    struct arena *arena;
    struct snippet snippet;
    size_t next;     /* the offset after `token` */
    size_t last_end; /* the offset after the token before it */
    struct token token;
    int nesting;
};

/* A parser that has read no token yet. */
struct parser parser_start(struct compiler *compiler, struct snippet snippet);

/* Where an offset in the snippet stands in its file. */
struct place parser_place(const struct parser *parser, size_t offset);
/* Ends the compiling with an error at the offset. */
#define PARSER_FAIL(parser, offset, ...)                                                           \
    report_error((parser)->compiler->reporter, parser_place(parser, offset), __VA_ARGS__)

/* Reads the next token. */
void parser_advance(struct parser *parser);
/* Whether the token is this word or sign. */
bool parser_at(const struct parser *parser, const char *text);
/* Moves past the token if it is. */
bool parser_take(struct parser *parser, const char *text);
/* The same, but fails if it is not. */
void parser_expect(struct parser *parser, const char *text);

/* A new expression with no operands. It fails once the policy has too many. */
struct expression *parser_node(struct parser *parser, enum operation operation, enum type type,
                               size_t offset);
/* The same for a value that is known now. */
struct expression *parser_constant(struct parser *parser, struct value value, size_t offset);
/* Adds an operand. It fails if the expression gets too deep. */
void parser_attach(struct parser *parser, struct expression *parent, struct expression *operand);
/* Makes the node count as evidence, under the text that it was just read from. Returns it. */
struct expression *parser_show(struct parser *parser, struct expression *node);
/* compile_note_names(), for a part of the snippet. */
void parser_note_names(struct parser *parser, option_set subject, const struct expression *names);

/* Whether the expression is a constant of that type. */
static inline bool expression_is_literal(const struct expression *expression, enum type type)
{
    return expression->operation == OP_CONSTANT && expression->type == type;
}

/* Whether it is a cell that keeps the text that it was read from, such as 007. */
bool has_own_spelling(const struct expression *expression);
/* Makes the expression of that type, where it can be read as one, or fails. */
void parser_require(struct parser *parser, struct expression *expression, enum type type,
                    const char *what);
/* Brings two operands to one type, or fails. */
void parser_unify(struct parser *parser, struct expression *a, struct expression *b);
/* A sentence, after a blank, on why the expression is not of the wanted type; or "". */
const char *type_hint(const struct parser *parser, const struct expression *expression,
                      enum type wanted);
/* TYPE_NONE if the operator makes no sense for the two. */
enum type arithmetic_type(char sign, enum type a, enum type b);

/* Each of these starts at the token, and leaves the parser at the first one that it cannot use. */

/* Any expression. */
struct expression *parse_expression(struct parser *parser);
/* All of a snippet, as a part of what `outer` is reading. */
struct expression *parse_snippet(const struct parser *outer, struct snippet snippet);
/* What starts with a name. */
struct expression *parse_name(struct parser *parser);
/* The rest of a call, after its "(". */
struct expression *parse_call(struct parser *parser, const struct token *name);
/* The table that the next name is, if it stands alone, as on the right of `in`. Else NULL. */
const struct table *parse_table_name(struct parser *parser);

#endif

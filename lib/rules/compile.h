/* Turns the text of conditions and templates into typed expressions, or reports what is wrong. */
#ifndef SPOLICY_RULES_COMPILE_H
#define SPOLICY_RULES_COMPILE_H

#include "rules/expression.h"
#include "rules/mention.h"

/* A scalar's text, and where it starts in its file. */
struct snippet {
    const char *text;
    struct place place;
};

enum symbol_kind {
    SYMBOL_SET,
    SYMBOL_TABLE,
    SYMBOL_DEFINITION
};

/* A name that the policy gives to a set, a table or an expression. */
struct symbol {
    const char *name;
    struct place place;
    enum symbol_kind kind;
    struct value set;
    const struct table *table;
    struct snippet definition; /* compiled anew wherever it is used, so that it can read `row` */
    bool used;
};

/* All that a policy's expressions can name, beside the fields and functions. */
struct vocabulary {
    const struct site *site;
    struct symbol *symbols; /* sorted by name */
    size_t symbol_count;
    const struct table *partitions; /* with two more rows past its end: see partition.row */
    const struct table *node_types;
    const struct site_option *options;
    size_t option_count;
};

/* The policy's own set, table or definition of that name, or NULL. */
struct symbol *vocabulary_find(const struct vocabulary *vocabulary, const char *name);
/* Whether the name is a word of the grammar, which a policy cannot take for its own. */
bool name_is_keyword(const char *name);
/* Whether a condition could spell the name. */
bool is_identifier(const char *name);

/* The compiling of all of one policy's expressions. */
struct compiler {
    struct reporter *reporter;
    const struct vocabulary *vocabulary;
    bool loading; /* so symbols may be marked as used, and warnings are wanted */
    size_t nodes_left;

    /* Where the text stands. */
    bool at_client;
    const struct table *row_table;
    bool all_rows;
    bool bare_columns; /* the row's columns need no "row." */
    size_t groups;     /* the most that a pattern before it captures */

    /* What the texts so far have read. */
    unsigned facts;
    option_set options;
    struct list client_options;
    bool reads_update;
    struct mention *mentions;
    size_t mention_count;
};

enum {
    MAX_EXPRESSION_NODES = 200000 /* in one policy */
};

/* Each of these reports an error, and does not return, if the text is wrong. */

/* An expression that is true or false. */
const struct expression *compile_condition(struct compiler *compiler, struct snippet snippet);
/* An expression of any type. */
const struct expression *compile_expression(struct compiler *compiler, struct snippet snippet);
/* That field, whatever the policy has given its name to. */
const struct expression *compile_field(struct compiler *compiler, const struct field *field,
                                       struct snippet snippet);
/* Text with ${...} in it, for people. */
const struct expression *compile_message(struct compiler *compiler, struct snippet snippet);
/* A literal of that type, one ${...} of it, or for text and lists a mix of both. */
const struct expression *compile_value(struct compiler *compiler, struct snippet snippet,
                                       enum type type);
/* A list of one or more such texts. */
const struct expression *compile_list(struct compiler *compiler, const struct snippet *items,
                                      size_t count);

/* Takes note of a constant that a field is compared with or set to, where `subject` is the field's
 * option: it warns of partitions that the policy lacks, and keeps other names as mentions. */
void compile_note_names(struct compiler *compiler, option_set subject,
                        const struct expression *names, struct place place);

#endif

/* Turns the text of conditions and templates into typed expressions, or reports what is wrong. */
#ifndef SPOLICY_RULES_COMPILE_H
#define SPOLICY_RULES_COMPILE_H

#include "rules/expression.h"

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

struct vocabulary {
    const struct site *site;
    struct symbol *symbols; /* sorted by name */
    size_t symbol_count;
    const struct table *partitions; /* with two more rows past its end: see partition.row */
    const struct table *node_types;
    const struct site_option *options;
    size_t option_count;
};

/* NULL if there is none. */
struct symbol *vocabulary_find(const struct vocabulary *vocabulary, const char *name);
/* Whether the language has a use of its own for the name. */
bool name_is_reserved(const char *name);
/* Whether a condition could spell the name. */
bool is_identifier(const char *name);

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
};

enum {
    MAX_EXPRESSION_NODES = 200000 /* in one policy */
};

const struct expression *compile_condition(struct compiler *compiler, struct snippet snippet);
/* An expression of any type. */
const struct expression *compile_expression(struct compiler *compiler, struct snippet snippet);
/* Text with ${...} in it, for people. */
const struct expression *compile_message(struct compiler *compiler, struct snippet snippet);
/* A literal of that type, one ${...} of it, or for text and lists a mix of both. */
const struct expression *compile_value(struct compiler *compiler, struct snippet snippet,
                                       enum type type);
const struct expression *compile_list(struct compiler *compiler, const struct snippet *items,
                                      size_t count);

/* Warns of names in a constant that are no partition of the policy's. */
void compile_check_partitions(struct compiler *compiler, const struct expression *names,
                              struct place place);

#endif

/* The values that conditions work on, and the sets and tables that hold them. */
#ifndef SPOLICY_RULES_VALUE_H
#define SPOLICY_RULES_VALUE_H

#include "base/diagnostic.h"
#include "base/units.h"

enum type {
    TYPE_NONE, /* no value: equals nothing and is in nothing */
    TYPE_BOOL,
    TYPE_NUMBER,
    TYPE_SIZE,     /* MiB */
    TYPE_DURATION, /* minutes */
    TYPE_DATE,     /* see date_parse() */
    TYPE_TEXT,
    TYPE_LIST, /* of texts */
    TYPE_COUNT
};
/* With an article, for messages: "a size". */
extern const char *const type_names[TYPE_COUNT];

/* All zeros is no value. A value borrows its texts. */
struct value {
    enum type type;
    double number; /* also a bool's 0 or 1 */
    const char *text;
    struct list list;
    const char **sorted; /* a set's items without regard to case, for a quick look-up; or NULL */
};

/* A number, size, duration or date. */
static inline struct value number_value(enum type type, double number)
{
    return (struct value){.type = type, .number = number};
}

/* True or false. */
static inline struct value bool_value(bool truth)
{
    return number_value(TYPE_BOOL, truth);
}

/* No value for NULL. */
static inline struct value text_value(const char *text)
{
    return (struct value){.type = text ? TYPE_TEXT : TYPE_NONE, .text = text};
}

/* A list as it is; see also set_value(). */
static inline struct value list_value(struct list list)
{
    return (struct value){.type = TYPE_LIST, .list = list};
}

/* A list's items, or a text as the only one. The result borrows from *value. */
static inline struct list value_items(const struct value *value)
{
    if (value->type == TYPE_TEXT)
        return (struct list){(const char **)&value->text, 1};
    return value->list;
}

/* False for no value. */
static inline bool value_is_true(const struct value *value)
{
    return value->type == TYPE_BOOL && value->number > 0;
}

/* Whether values of the type can be added up and put in order. */
static inline bool type_is_amount(enum type type)
{
    return type >= TYPE_NUMBER && type <= TYPE_DATE;
}

/* A list that is quick to search. */
struct value set_value(struct arena *arena, struct list list);
/* Whether the list has the item. */
bool value_contains(const struct value *list, const char *item, bool any_case);

/* Orders two values of one type, as strcmp() does. */
int value_compare(const struct value *a, const struct value *b, bool any_case);

/* Reads text as a value of that type. Returns NULL, or a sentence that says what is wrong. */
const char *value_parse(struct arena *arena, const char *text, enum type type, struct value *value);

/* The type that text has by its looks; TYPE_TEXT if no other. */
struct value value_infer(struct arena *arena, const char *text);

/* As people write it, with a list's items between commas. NULL for no value. */
const char *value_format(struct arena *arena, const struct value *value);

struct column {
    const char *name;
    enum type type;
    bool any_case;
    bool written;           /* its cells keep the text that they were read from */
    const char *first_text; /* the cell that made it a column of text, for a message */
    struct place first_text_place;
};

/* A row is found by its first column. */
struct table {
    const char *name;
    struct place place;
    struct column *columns;
    size_t column_count;
    struct value *cells; /* row by row */
    size_t row_count;
    const struct value **by_key; /* the rows that have a key, sorted */
    size_t key_count;
    const struct slurm_table *from_slurm; /* if set, the rows come from the cluster view instead */
};

/* The row's cells, one for each column. */
static inline const struct value *table_row(const struct table *table, size_t row)
{
    return table->cells + row * table->column_count;
}

/* The column's position, or column_count. */
size_t table_column(const struct table *table, const char *name);

/* Some rows of one table. */
struct row_list {
    const struct value **items;
    size_t count;
};

/* Puts rows in the order of some columns, with empty cells last; ties keep their order. */
void rows_sort(struct arena *arena, const struct row_list *rows, const size_t *columns,
               size_t column_count);

/* All of the table's rows, in that order. */
const struct value **table_sort(struct arena *arena, const struct table *table,
                                const size_t *columns, size_t column_count);

/* Makes table_find() work, once the cells are filled. */
void table_index(struct arena *arena, struct table *table);

/* The first row with that key, or NULL. */
const struct value *table_find(const struct table *table, const struct value *key, bool any_case);

#endif

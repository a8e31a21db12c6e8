/* One line of JSON, written and read. A plugin cannot use json-c, whose names clash with jansson's,
 * and json-c alone would take most of the time that a report of a million lines may have.
 *
 * Any bytes survive the round trip, although the line is ASCII: a byte that is not UTF-8 is written
 * as \udc80 to \udcff, as Python does with file names. */
#ifndef SPOLICY_JOURNAL_JSONL_H
#define SPOLICY_JOURNAL_JSONL_H

#include <stdint.h>

#include "base/text.h"

/* Start it as {.arena = arena}. */
struct jsonl_writer {
    struct arena *arena;
    char *text; /* ends in a NUL, once anything is written */
    size_t length;
    size_t capacity;
    bool needs_comma;
};

/* Each of these adds one value. `key` is NULL for an item of an array, and for the whole. */

/* Starts an object with '{' or an array with '[', which jsonl_close() ends with '}' or ']'. */
void jsonl_open(struct jsonl_writer *writer, const char *key, char bracket);
void jsonl_close(struct jsonl_writer *writer, char bracket);
/* NULL is null. A text that is too long for the line is cut short, and the result is then false. */
bool jsonl_text(struct jsonl_writer *writer, const char *key, const char *text);
void jsonl_number(struct jsonl_writer *writer, const char *key, int64_t number);
void jsonl_bool(struct jsonl_writer *writer, const char *key, bool value);
void jsonl_list(struct jsonl_writer *writer, const char *key, const struct list *list);

/* Adds the members that another writer wrote outside any object. NULL or "" adds nothing. */
void jsonl_members(struct jsonl_writer *writer, const char *members);

struct jsonl_value {
    enum jsonl_kind {
        JSONL_NULL,
        JSONL_BOOL,
        JSONL_NUMBER, /* a whole one, within UNLIMITED of 0 */
        JSONL_OTHER_NUMBER,
        JSONL_TEXT,
        JSONL_ARRAY,
        JSONL_OBJECT
    } kind;
    const char *key;  /* of an object's member */
    const char *text; /* NULL unless it is a text */
    int64_t number;   /* 0 or 1 for a bool */
    const struct jsonl_value *first;
    const struct jsonl_value *next;
};

/* Reads the one value that the line holds, or returns NULL. Texts are decoded in place, so the
 * value borrows the line. It takes time and memory in proportion to the line's length. */
const struct jsonl_value *jsonl_parse(struct arena *arena, char *line);

/* The member with that key, or NULL. `object` may be NULL, or any other value. */
const struct jsonl_value *jsonl_get(const struct jsonl_value *object, const char *key);

/* Runs the statement that follows for each item of an array or an object, which may be NULL. */
#define FOR_EACH_JSONL(item, parent)                                                               \
    for (const struct jsonl_value *(item) = jsonl_first(parent); (item); (item) = (item)->next)

static inline const struct jsonl_value *jsonl_first(const struct jsonl_value *parent)
{
    return parent ? parent->first : NULL;
}

#endif

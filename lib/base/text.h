/* Strings and lists of strings, kept in an arena. */
#ifndef SPOLICY_BASE_TEXT_H
#define SPOLICY_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/arena.h"

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

char *text_copy(struct arena *arena, const char *text, size_t length);
/* NULL stays NULL. */
char *text_clone(struct arena *arena, const char *text);
char *text_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *text_vformat(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Both with the separator between them, or `second` itself if `first` is NULL. */
const char *text_join(struct arena *arena, const char *first, char separator, const char *second);

static inline char letter_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* A copy with ASCII letters in lower case. */
char *text_lower(struct arena *arena, const char *text);

/* A copy of the first `length` bytes, without blanks at either end. */
char *text_trim(struct arena *arena, const char *text, size_t length);

/* Makes a user's text safe to show: control characters and bytes that are not UTF-8 become \xNN,
 * and anything past `max_bytes` becomes "...". */
const char *text_printable(struct arena *arena, const char *text, size_t max_bytes);

/* Like strcmp() == 0, where NULL equals only NULL. */
bool text_equal(const char *a, const char *b);

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Whether all of `text` matches a pattern of `*`, `?` and `[a-z]`, in at most
 * length(pattern) x length(text) steps. `*` also matches a slash. */
bool text_glob(const char *pattern, const char *text);

/* Picks the candidate that `word` is most likely a misspelling of. Offer each with guess_offer(),
 * then read `best`, which is NULL if none is near. */
struct guess {
    const char *word;
    const char *best;
    size_t distance;
};
void guess_offer(struct guess *guess, const char *candidate);

/* Returns ` Did you mean "best"?`, or "". */
const char *guess_hint(struct arena *arena, const struct guess *guess);

/* All zeros is an empty list. */
struct list {
    const char **items;
    size_t count;
};

void list_add(struct arena *arena, struct list *list, const char *item);
/* Adds the item unless the list has it. */
void list_add_new(struct arena *arena, struct list *list, const char *item);
bool list_has(const struct list *list, const char *item);

/* In byte order. */
void list_sort(const struct list *list);

/* Splits at any of `separators`, trims each item and drops the empty ones. NULL is empty. */
struct list list_split(struct arena *arena, const char *text, const char *separators);
char *list_join(struct arena *arena, const struct list *list, const char *separator);

#endif

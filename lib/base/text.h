/* Strings and lists of strings, kept in an arena. */
#ifndef SPOLICY_BASE_TEXT_H
#define SPOLICY_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* A copy of the first `length` bytes, with a NUL after them. */
char *text_copy(struct arena *arena, const char *text, size_t length);
/* A copy of all of it. NULL stays NULL. */
char *text_clone(struct arena *arena, const char *text);
/* What printf() and vprintf() would print. */
char *text_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *text_vformat(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Both with the separator between them, or `second` itself if `first` is NULL. */
const char *text_join(struct arena *arena, const char *first, char separator, const char *second);

/* Like tolower(), but for ASCII alone, whatever locale the host program has set. */
static inline char letter_lower(char c)
{
    if (c < 'A' || c > 'Z')
        return c;
    return (char)(c - 'A' + 'a');
}

/* Whether the byte is a later one of a UTF-8 character, and so starts none. */
static inline bool byte_continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The number of UTF-8 characters. */
size_t text_character_count(const char *text);

/* A copy with ASCII letters in lower case. */
char *text_lower(struct arena *arena, const char *text);

/* A copy of the first `length` bytes, without blanks at either end. */
char *text_trim(struct arena *arena, const char *text, size_t length);

/* Makes a user's text safe to show. Bytes that are not UTF-8, control characters, and characters
 * that break a line, reorder it or cannot be seen become \xNN. Anything past `max_bytes` becomes
 * "...". */
const char *text_printable(struct arena *arena, const char *text, size_t max_bytes);

/* Whether the text is UTF-8 with no control character. */
bool text_is_plain(const char *text);

/* Like strcmp() == 0, where NULL equals only NULL. */
bool text_equal(const char *a, const char *b);

/* A number that other texts are unlikely to give. */
uint64_t text_hash(const char *text);

/* Every text starts with "". */
static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Whether all of `text` matches a pattern of `*`, `?` and `[a-z]`, in at most
 * length(pattern) x length(text) steps. `*` also matches a slash. */
bool text_glob(const char *pattern, const char *text);
/* The same, but it takes its steps off *steps_left, and gives up with false if that goes below 0.
 */
bool text_glob_within(const char *pattern, const char *text, int64_t *steps_left);

/* Picks the candidate that `word` is most likely a misspelling of. Offer each with guess_offer(),
 * then read `best`, which is NULL if none is near. */
struct guess {
    const char *word;
    const char *best;
    size_t distance;
};

/* Keeps the candidate, which it borrows, if it is the nearest so far. */
void guess_offer(struct guess *guess, const char *candidate);

/* Returns ` Did you mean "best"?`, or "". */
const char *guess_hint(struct arena *arena, const struct guess *guess);

/* All zeros is an empty list. */
struct list {
    const char **items;
    size_t count;
};

/* Appends the item, which the list borrows. */
void list_add(struct arena *arena, struct list *list, const char *item);
/* Adds the item unless the list has it. */
void list_add_new(struct arena *arena, struct list *list, const char *item);
/* Whether some item equals this one. It reads the whole list. */
bool list_has(const struct list *list, const char *item);

/* Puts the items in byte order. */
void list_sort(const struct list *list);

/* Splits at any of `separators`, trims each item and drops the empty ones. NULL is empty. */
struct list list_split(struct arena *arena, const char *text, const char *separators);
/* The items as one text, with the separator between them. */
char *list_join(struct arena *arena, const struct list *list, const char *separator);

#endif

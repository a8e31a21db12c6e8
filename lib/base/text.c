/* Copying, formatting and comparing strings. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    SHORT_TEXT_BYTES = 512 /* a longer text is formatted twice, the first time to measure it */
};

char *text_copy(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *text_clone(struct arena *arena, const char *text)
{
    if (!text)
        return NULL;
    return text_copy(arena, text, strlen(text));
}

char *text_vformat(struct arena *arena, const char *format, va_list arguments)
{
    char start[SHORT_TEXT_BYTES];
    va_list again;

    va_copy(again, arguments);
    const int length = vsnprintf(start, sizeof(start), format, again);
    va_end(again);
    if (length < 0)
        arena_escape(arena);
    if ((size_t)length < sizeof(start))
        return text_copy(arena, start, (size_t)length);

    char *const text = arena_alloc(arena, (size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *text_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *const text = text_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *text_join(struct arena *arena, const char *first, char separator, const char *second)
{
    if (!first)
        return second;
    return text_format(arena, "%s%c%s", first, separator, second);
}

size_t text_character_count(const char *text)
{
    size_t count = 0;

    for (const char *c = text; *c; c++)
        if (!byte_continues_character(*c))
            count++;
    return count;
}

char *text_lower(struct arena *arena, const char *text)
{
    char *const copy = text_copy(arena, text, strlen(text));

    for (char *c = copy; *c; c++)
        *c = letter_lower(*c);
    return copy;
}

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

char *text_trim(struct arena *arena, const char *text, size_t length)
{
    for (; length > 0 && is_blank(*text); length--)
        text++;
    while (length > 0 && is_blank(text[length - 1]))
        length--;
    return text_copy(arena, text, length);
}

bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* This is FNV-1a. */
uint64_t text_hash(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);

    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

/* Whether `c` is one of the characters and ranges from `item` up to `end`. */
static bool class_has(const char *item, const char *end, char c)
{
    while (item < end) {
        const bool is_range = item + 2 < end && item[1] == '-';
        const char *const last = is_range ? item + 2 : item;
        if (c >= *item && c <= *last)
            return true;
        item = last + 1;
    }
    return false;
}

/* Matches one character. Returns the rest of the pattern, or NULL. */
static const char *glob_step(const char *pattern, char c)
{
    const bool opens_class = pattern[0] == '[' && pattern[1] != '\0';
    const char *const close = opens_class ? strchr(pattern + 2, ']') : NULL;

    if (close) {
        const bool negated = pattern[1] == '!' || pattern[1] == '^';
        if (class_has(pattern + 1 + negated, close, c) == negated)
            return NULL;
        return close + 1;
    }
    if (*pattern == '?' || *pattern == c)
        return pattern + 1;
    return NULL;
}

/* Not fnmatch(): that reads the locale and the environment, and may allocate. */
bool text_glob_within(const char *pattern, const char *text, int64_t *steps_left)
{
    const char *after_star = NULL;
    const char *retry = NULL;

    while (*text) {
        if (--*steps_left < 0)
            return false;
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if ((pattern = glob_step(pattern, *text))) {
            text++;
        } else if (after_star) {
            /* The last star takes one more character. No earlier star need ever take more. */
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool text_glob(const char *pattern, const char *text)
{
    int64_t steps_left = INT64_MAX;

    return text_glob_within(pattern, text, &steps_left);
}

#include "base/text.h"

#include <stdio.h>
#include <string.h>

char *text_copy(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *text_clone(struct arena *arena, const char *text)
{
    return text ? text_copy(arena, text, strlen(text)) : NULL;
}

char *text_vformat(struct arena *arena, const char *format, va_list arguments)
{
    char small[256];
    va_list again;

    va_copy(again, arguments);
    const int length = vsnprintf(small, sizeof(small), format, again);
    va_end(again);
    if (length < 0)
        arena_escape(arena);
    if ((size_t)length < sizeof(small))
        return text_copy(arena, small, (size_t)length);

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

    const size_t length = strlen(first);
    const size_t more = strlen(second);
    char *const text = memcpy(arena_alloc(arena, length + more + 2, 1), first, length);
    text[length] = separator;
    memcpy(text + length + 1, second, more + 1);
    return text;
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

/* The length of the printable UTF-8 character at `c`, or 0. */
static size_t printable_length(const unsigned char *c)
{
    if (c[0] < 0x80)
        return c[0] >= 0x20 && c[0] != 0x7f;
    if (c[0] < 0xc2 || c[0] > 0xf4)
        return 0;

    /* The second byte's range rules out C1 controls, overlong forms and surrogates. */
    const unsigned least = c[0] == 0xc2 || c[0] == 0xe0 ? 0xa0 : c[0] == 0xf0 ? 0x90 : 0x80;
    const unsigned most = c[0] == 0xed ? 0x9f : c[0] == 0xf4 ? 0x8f : 0xbf;
    const size_t length = c[0] < 0xe0 ? 2 : c[0] < 0xf0 ? 3 : 4;
    if (c[1] < least || c[1] > most)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((c[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

const char *text_printable(struct arena *arena, const char *text, size_t max_bytes)
{
    static const char hex[] = "0123456789abcdef";
    const size_t length = strnlen(text, max_bytes);
    const unsigned char *in = (const unsigned char *)text;
    const unsigned char *const end = in + length;

    while (in < end && *in >= ' ' && *in <= '~')
        in++;

    /* Each byte of the rest may take four. */
    const size_t plain = length - (size_t)(end - in);
    char *const copy = arena_alloc(arena, plain + 4 * (length - plain) + sizeof("..."), 1);
    char *out = mempcpy(copy, text, plain);
    while (in < end) {
        const size_t bytes = printable_length(in);
        if (bytes > 0) {
            out = mempcpy(out, in, bytes);
            in += bytes;
        } else {
            out = mempcpy(out, (char[]){'\\', 'x', hex[*in >> 4], hex[*in & 15]}, 4);
            in++;
        }
    }
    if (*in)
        memcpy(out, "...", sizeof("..."));
    return copy;
}

bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Matches one character. Returns the rest of the pattern, or NULL. */
static const char *glob_step(const char *pattern, char c)
{
    const char *const close = pattern[0] == '[' && pattern[1] ? strchr(pattern + 2, ']') : NULL;

    if (!close)
        return *pattern == '?' || *pattern == c ? pattern + 1 : NULL;

    const bool negated = pattern[1] == '!' || pattern[1] == '^';
    bool found = false;
    for (const char *item = pattern + 1 + negated; item < close; item++) {
        const bool range = item + 2 < close && item[1] == '-';
        found |= c >= item[0] && c <= item[range ? 2 : 0];
        item += range ? 2 : 0;
    }
    return found != negated ? close + 1 : NULL;
}

/* Not fnmatch(): that reads the locale and the environment, and may allocate. */
bool text_glob(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;

    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if ((pattern = glob_step(pattern, *text))) {
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

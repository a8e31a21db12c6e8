/* Recording errors and warnings, and finding their places in a file. */
#include "base/diagnostic.h"

#include <string.h>

enum {
    MAX_STEPS = 64 * 1000 * 1000,
    MAX_MESSAGE_BYTES = 600,
    EXCERPT_BYTES_BEFORE = 100,
    EXCERPT_BYTES_AFTER = 100
};

/* A message quotes the file, which may hold anything. */
PRINTF_LIKE(3, 0)
static struct diagnostic diagnose(struct arena *arena, struct place place, const char *format,
                                  va_list arguments)
{
    const char *const message = text_vformat(arena, format, arguments);

    return (struct diagnostic){place, text_printable(arena, message, MAX_MESSAGE_BYTES)};
}

void report_error(struct reporter *reporter, struct place place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    reporter->error = diagnose(reporter->arena, place, format, arguments);
    va_end(arguments);
    arena_escape(reporter->arena);
}

void report_warning(struct reporter *reporter, struct place place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const struct diagnostic warning = diagnose(reporter->arena, place, format, arguments);
    va_end(arguments);
    *ARENA_PUSH(reporter->arena, reporter->warnings, reporter->warning_count) = warning;
}

void report_steps(struct reporter *reporter, struct place place, size_t steps)
{
    reporter->steps += steps;
    if (reporter->steps > MAX_STEPS)
        report_error(reporter, place,
                     "The policy takes too much work to load. Is a long list, file or definition "
                     "used many times over?");
}

void place_step(struct place *place, const char *c)
{
    const bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');

    place->at = NULL;
    if (ends_line) {
        place->line++;
        place->column = 1;
    } else if (!byte_continues_character(c[1])) {
        place->column++;
    }
}

struct place place_ahead(struct place from, const char *at)
{
    struct place place = from;

    for (const char *c = from.source->text + place_offset(from); c < at; c++)
        place_step(&place, c);
    place.at = at;
    return place;
}

struct place place_at(const struct source *source, size_t offset)
{
    const struct place start = {source, 1, 1, source->text};

    return place_ahead(start, source->text + strnlen(source->text, offset));
}

static bool comes_before(struct place a, struct place b)
{
    return a.line < b.line || (a.line == b.line && a.column < b.column);
}

size_t place_offset(struct place place)
{
    struct place here = {.source = place.source, .line = 1, .column = 1};
    size_t offset = 0;

    if (place.at)
        return (size_t)(place.at - place.source->text);
    while (offset < place.source->length && comes_before(here, place))
        place_step(&here, place.source->text + offset++);
    return offset;
}

const char *place_format(struct arena *arena, struct place place)
{
    const char *const path = text_printable(arena, place.source->path, MAX_MESSAGE_BYTES);

    if (place.line == 0)
        return path;
    return text_format(arena, "%s:%zu:%zu", path, place.line, place.column);
}

static bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

/* A tab becomes a blank, so that the caret's column can be counted. */
static const char *shown(struct arena *arena, const char *start, const char *end, size_t max_bytes)
{
    char *const copy = text_copy(arena, start, (size_t)(end - start));

    for (char *tab = copy; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return text_printable(arena, copy, max_bytes);
}

const char *place_excerpt(struct arena *arena, struct place place)
{
    /* A little more is read than shown, to end on a whole character and know that more follows. */
    const ptrdiff_t most_read_after = EXCERPT_BYTES_AFTER + 4;

    if (place.line == 0)
        return "";

    const char *const at = place.source->text + place_offset(place);
    const char *start = at;
    const char *end = at;
    while (start > place.source->text && !is_line_break(start[-1]) &&
           at - start < EXCERPT_BYTES_BEFORE)
        start--;
    while (*end && !is_line_break(*end) && end - at < most_read_after)
        end++;

    const char *const before = shown(arena, start, at, EXCERPT_BYTES_BEFORE);
    const char *const after = shown(arena, at, end, EXCERPT_BYTES_AFTER);
    return text_format(arena, "  %s%s\n  %*s^\n", before, after, (int)text_character_count(before),
                       "");
}

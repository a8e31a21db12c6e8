#include "base/diagnostic.h"

#include <string.h>

enum {
    MAX_STEPS = 64 * 1000 * 1000,
    MAX_MESSAGE_BYTES = 600,
    EXCERPT_BYTES_BEFORE = 100,
    EXCERPT_BYTES_AFTER = 100
};

void report_error(struct reporter *reporter, struct place place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *const message = text_vformat(reporter->arena, format, arguments);
    va_end(arguments);
    reporter->error =
        (struct diagnostic){place, text_printable(reporter->arena, message, MAX_MESSAGE_BYTES)};
    arena_escape(reporter->arena);
}

void report_warning(struct reporter *reporter, struct place place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *const raw = text_vformat(reporter->arena, format, arguments);
    va_end(arguments);

    const char *const message = text_printable(reporter->arena, raw, MAX_MESSAGE_BYTES);
    *ARENA_PUSH(reporter->arena, reporter->warnings, reporter->warning_count) =
        (struct diagnostic){place, message};
}

void report_steps(struct reporter *reporter, struct place place, size_t steps)
{
    reporter->steps += steps;
    if (reporter->steps > MAX_STEPS)
        report_error(reporter, place,
                     "The policy takes too much work to load. Is a long list, file or definition "
                     "used many times over?");
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

void place_step(struct place *place, const char *c)
{
    if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
        place->line++;
        place->column = 1;
    } else if (!continues_character(c[1])) {
        place->column++;
    }
}

struct place place_at(const struct source *source, size_t offset)
{
    struct place place = {source, 1, 1};

    for (size_t i = 0; i < offset && i < source->length; i++)
        place_step(&place, source->text + i);
    return place;
}

size_t place_offset(struct place place)
{
    struct place here = {place.source, 1, 1};
    size_t offset = 0;

    while (offset < place.source->length &&
           (here.line < place.line || (here.line == place.line && here.column < place.column)))
        place_step(&here, place.source->text + offset++);
    return offset;
}

const char *place_format(struct arena *arena, struct place place)
{
    const char *const path = text_printable(arena, place.source->path, MAX_MESSAGE_BYTES);

    return place.line ? text_format(arena, "%s:%zu:%zu", path, place.line, place.column) : path;
}

static const char *shown(struct arena *arena, const char *text, size_t length, size_t max_bytes)
{
    char *const copy = text_copy(arena, text, length);

    for (char *tab = copy; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return text_printable(arena, copy, max_bytes);
}

const char *place_excerpt(struct arena *arena, struct place place)
{
    if (place.line == 0)
        return "";

    const char *const at = place.source->text + place_offset(place);
    const char *start = at;
    while (start > place.source->text && start[-1] != '\n' && start[-1] != '\r' &&
           at - start < EXCERPT_BYTES_BEFORE)
        start--;

    const char *const before = shown(arena, start, (size_t)(at - start), EXCERPT_BYTES_BEFORE);
    int width = 0;
    for (const char *c = before; *c; c++)
        width += !continues_character(*c);
    return text_format(arena, "  %s%s\n  %*s^\n", before,
                       shown(arena, at, strcspn(at, "\r\n"), EXCERPT_BYTES_AFTER), width, "");
}

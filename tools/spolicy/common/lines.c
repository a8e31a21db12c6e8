#include "lines.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

enum {
    MAX_LINE_BYTES = 256 * 1024
};

struct line_reader {
    struct arena *arena;
    struct arena scratch;
    const struct line_input *input;
    gzFile file;
    struct input_line line;
    bool is_skipping; /* the rest of a line that is too long */
    bool stopped;
};

static void visit(void *data)
{
    struct line_reader *const reader = data;

    reader->stopped = !reader->input->visit(reader->input->data, &reader->scratch, &reader->line);
}

static void hand_over(struct line_reader *reader, char *text, const char *problem)
{
    reader->line.number++;
    reader->line.text = text;
    reader->line.problem = problem;

    const bool done = arena_try(&reader->scratch, visit, reader);
    arena_free(&reader->scratch);
    if (!done)
        arena_escape(reader->arena);
}

static void take_line(struct line_reader *reader, char *text, size_t length)
{
    static const char mark[] = "\xef\xbb\xbf";

    text[length] = '\0';
    if (reader->is_skipping)
        reader->is_skipping = false;
    else if (strlen(text) < length)
        hand_over(reader, NULL, "It holds a NUL byte.");
    else
        hand_over(reader, text + (text_starts_with(text, mark) ? strlen(mark) : 0), NULL);
}

static const char *read_error(struct line_reader *reader)
{
    int code;

    gzerror(reader->file, &code);
    if (code == Z_OK)
        return NULL;
    if (code == Z_ERRNO)
        return text_format(reader->arena, "%s.", strerror(errno));
    return "Its gzip data is damaged or cut short.";
}

static const char *read_lines(struct line_reader *reader)
{
    char *const buffer = arena_alloc(reader->arena, MAX_LINE_BYTES + 1, 1);
    const struct line_input *const input = reader->input;
    bool is_bytes = false;
    size_t held = 0;
    char line_end = '\0';

    for (int got; !reader->stopped && (got = gzread(reader->file, buffer + held,
                                                    (unsigned)(MAX_LINE_BYTES - held))) > 0;) {
        char *const end = buffer + held + got;
        char *line = buffer;

        *input->bytes_read = gzoffset(reader->file);
        if (!line_end && input->wants_bytes)
            is_bytes = input->wants_bytes(input->data, buffer, (size_t)got);
        if (!line_end)
            line_end = memchr(buffer, '\n', (size_t)got) ? '\n' : '\r';
        if (is_bytes) {
            reader->stopped = !input->visit_bytes(input->data, buffer, (size_t)got);
            continue;
        }
        for (char *cut; !reader->stopped && (cut = memchr(line, line_end, (size_t)(end - line)));
             line = cut + 1)
            take_line(reader, line, (size_t)(cut - line));

        const bool is_too_long = end - line == MAX_LINE_BYTES;
        if (is_too_long && !reader->is_skipping)
            hand_over(reader, NULL, "It is longer than 256 KiB.");
        reader->is_skipping |= is_too_long;
        held = is_too_long ? 0 : (size_t)(end - line);
        memmove(buffer, line, held);
    }

    const char *const error = reader->stopped ? NULL : read_error(reader);
    if (!reader->stopped && !error && held > 0)
        take_line(reader, buffer, held);
    return error;
}

static void close_file(void *data)
{
    const struct line_reader *const reader = data;

    if (reader->file)
        gzclose(reader->file);
}

const char *lines_read(struct arena *arena, const struct line_input *input)
{
    struct line_reader *const reader = ARENA_NEW(arena, struct line_reader, 1);

    reader->arena = arena;
    reader->input = input;
    arena_defer(arena, close_file, reader);
    reader->file = gzdopen(input->descriptor, "rb");
    if (!reader->file) {
        close(input->descriptor);
        arena_escape(arena);
    }
    return read_lines(reader);
}

/* Reads a file of any size, plain or gzipped, a line at a time. */
#ifndef SPOLICY_TOOL_LINES_H
#define SPOLICY_TOOL_LINES_H

#include <stdint.h>

#include "base/text.h"

/* It lasts until the next is read. */
struct input_line {
    size_t number;
    char *text;          /* without its end or a byte order mark; it may be cut up in place */
    const char *problem; /* why it is no line of text; `text` is then NULL */
};

struct line_input {
    int descriptor; /* closed by the reader */
    /* Called inside arena_try() on `scratch`, which lasts as long as the line. Returns false to
     * stop. */
    bool (*visit)(void *data, struct arena *scratch, const struct input_line *line);
    void *data;
    int64_t *bytes_read; /* kept up to date, of the file as it is stored */

    /* May be NULL. If it is true of the file's first bytes, the file has no lines to speak of, and
     * all of it goes to `visit_bytes`, a piece at a time. That too returns false to stop. */
    bool (*wants_bytes)(void *data, const char *bytes, size_t length);
    bool (*visit_bytes)(void *data, const char *bytes, size_t length);
};

/* Returns NULL, or why the file could not be read as far as `visit` wanted. It needs the same
 * memory for any file. */
const char *lines_read(struct arena *arena, const struct line_input *input);

#endif

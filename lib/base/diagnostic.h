/* A message about a place in a file, shown with the line and a caret. */
#ifndef SPOLICY_BASE_DIAGNOSTIC_H
#define SPOLICY_BASE_DIAGNOSTIC_H

#include "base/text.h"

/* A file's name and its text, which ends in a NUL. */
struct source {
    const char *path;
    const char *text;
    size_t length;
};

/* `line` and `column` count from 1, columns in characters. Line 0 is the file as a whole. */
struct place {
    const struct source *source;
    size_t line;
    size_t column;
    const char *at; /* in the source's text; if it is NULL, lines are counted to find it */
};

/* An error or a warning. The message is whole sentences, and safe to show. */
struct diagnostic {
    struct place place;
    const char *message;
};

/* What a reader of files reports to. Its first error ends the work. */
struct reporter {
    struct arena *arena;
    struct diagnostic error;
    struct diagnostic *warnings;
    size_t warning_count;
    size_t steps; /* see report_steps() */
};

/* Records the error and leaves the arena's innermost arena_try(). */
_Noreturn void report_error(struct reporter *reporter, struct place place, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Records the warning, and the work goes on. */
void report_warning(struct reporter *reporter, struct place place, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Counts work that a short text can multiply, as by naming one long list many times. A step is
 * about a byte read or two names compared. Too many are an error. */
void report_steps(struct reporter *reporter, struct place place, size_t steps);

/* Moves a place past the byte at `c`. */
void place_step(struct place *place, const char *c);
/* The place of a byte of the file. It reads the file from its start. */
struct place place_at(const struct source *source, size_t offset);
/* The place of a later byte of the same file. It reads only what lies between them. */
struct place place_ahead(struct place from, const char *at);
/* The byte offset of a place. */
size_t place_offset(struct place place);

/* "file:line:column", or just the file. */
const char *place_format(struct arena *arena, struct place place);

/* The line and a caret under the column, each ending in a newline; "" for a whole file. */
const char *place_excerpt(struct arena *arena, struct place place);

#endif

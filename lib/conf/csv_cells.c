#include "conf/csv_cells.h"

#include <string.h>

/* The lines that have the character outside quotes. */
static size_t lines_with(const char *text, char wanted)
{
    size_t lines = 0;
    bool quoted = false;
    bool counted = false;

    for (; *text; text++) {
        if (*text == '"')
            quoted = !quoted;
        if (quoted)
            continue;
        if (*text == '\n' || *text == '\r') {
            counted = false;
        } else if (*text == wanted && !counted) {
            counted = true;
            lines++;
        }
    }
    return lines;
}

char csv_find_separator(const char *text)
{
    char best = ',';
    size_t most_lines = 0;

    /* A tie goes to the one that is less usual inside a cell. */
    for (const char *candidate = "|\t;,"; *candidate; candidate++) {
        const size_t lines = lines_with(text, *candidate);
        if (lines > most_lines) {
            most_lines = lines;
            best = *candidate;
        }
    }
    return best;
}

static bool ends_cell(const struct csv_cursor *cursor, char c)
{
    const bool ends_row = !c || (!cursor->lone_row && (c == '\n' || c == '\r'));

    return ends_row || c == cursor->separator;
}

/* The quote that closes the one at `open`, or NULL. Between them, a quote is written twice. */
static const char *closing_quote(const char *open)
{
    const char *quote = strchr(open + 1, '"');

    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote;
}

static bool starts_quoted_cell(const struct csv_cursor *cursor, const char *start)
{
    if (*start != '"')
        return false;
    if (!cursor->lone_row)
        return true;

    const char *const close = closing_quote(start);
    return close && ends_cell(cursor, close[1 + strspn(close + 1, " \r")]);
}

static const char *unquote(struct arena *arena, const char *start, const char *end)
{
    char *const text = text_copy(arena, start, (size_t)(end - start));
    size_t length = 0;

    for (const char *in = start + 1; in < end; in++) {
        const bool doubled = in[0] == '"' && in[1] == '"';
        if (*in != '"' || doubled)
            text[length++] = *in;
        if (doubled)
            in++;
    }
    return text_trim(arena, text, length);
}

const char *csv_read_cell(struct arena *arena, struct csv_cursor *cursor)
{
    const char *const start = cursor->at + strspn(cursor->at, " ");
    const bool quoted = starts_quoted_cell(cursor, start);
    const char *end = start;

    for (; !ends_cell(cursor, *end); end++) {
        if (quoted && *end == '"')
            end = closing_quote(end);
        if (!end)
            return NULL;
    }
    cursor->at = end;
    if (quoted)
        return unquote(arena, start, end);
    return text_trim(arena, start, (size_t)(end - start));
}

bool csv_next_cell(struct csv_cursor *cursor)
{
    if (*cursor->at != cursor->separator)
        return false;
    cursor->at++;
    return true;
}

#include "sheet.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

void sheet_add(struct sheet *sheet, const char *const *cells, size_t count)
{
    sheet->columns = count;
    for (size_t i = 0; i < count; i++)
        list_add(sheet->arena, &sheet->cells, cells[i]);
}

bool sheet_is_empty(const struct sheet *sheet)
{
    return sheet->cells.count <= sheet->columns;
}

/* NULL is empty. */
static const char *one_line(struct arena *arena, const char *text)
{
    const struct list words = list_split(arena, text, "\r\n\t");

    return text_printable(arena, list_join(arena, &words, " "), SIZE_MAX);
}

const char *markdown_text(struct arena *arena, const char *text)
{
    const char *const line = one_line(arena, text);
    const char *const after_number = line + strspn(line, "0123456789");
    char *const escaped = arena_alloc(arena, 2 * strlen(line) + 1, 1);
    char *out = escaped;

    for (const char *c = line; *c; c++) {
        const bool starts_list = (c == line && strchr("-+=", *c)) ||
                                 (c == after_number && strchr(".)", *c) && c[1] == ' ');
        const bool inside_word =
            c > line && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);
        if (starts_list || strchr("\\`*[]<>|#&~${}", *c) || (*c == '_' && !inside_word))
            *out++ = '\\';
        *out++ = *c;
    }
    return escaped;
}

static int width_of(const char *text)
{
    return (int)text_character_count(text);
}

struct style {
    const char *(*quote)(struct arena *arena, const char *text);
    const char *start;
    const char *between;
    const char *end;
    bool ruled;
};

/* 0 for a column with nothing under its heading. */
static int column_width(const struct sheet *sheet, size_t column, const struct style *style)
{
    int64_t width = 0;
    bool used = false;

    for (size_t i = column; i < sheet->cells.count; i += sheet->columns) {
        used |= i != column && sheet->cells.items[i];
        width = larger(width, width_of(style->quote(sheet->arena, sheet->cells.items[i])));
    }
    return used ? (int)larger(width, 1) : 0;
}

/* With no cells, the rule under the headings. */
static char *row_format(const struct sheet *sheet, const char *const *cells, const int *widths,
                        const struct style *style)
{
    struct arena *const arena = sheet->arena;
    struct list padded = {0};

    for (size_t i = 0; i < sheet->columns; i++) {
        if (widths[i] == 0)
            continue;

        const char *const text = style->quote(arena, cells ? cells[i] : NULL);
        char *const cell = text_format(arena, "%s%*s", text, widths[i] - width_of(text), "");
        if (!cells)
            memset(cell, '-', (size_t)widths[i]);
        list_add(arena, &padded, cell);
    }

    char *const line = text_format(arena, "%s%s%s", style->start,
                                   list_join(arena, &padded, style->between), style->end);
    for (size_t length = strlen(line); length > 0 && line[length - 1] == ' ';)
        line[--length] = '\0';
    return line;
}

static void print_styled(const struct sheet *sheet, const struct style *style)
{
    int *const widths = ARENA_NEW(sheet->arena, int, sheet->columns);

    for (size_t i = 0; i < sheet->columns; i++)
        widths[i] = column_width(sheet, i, style);

    const char *const headings = row_format(sheet, sheet->cells.items, widths, style);
    if (style->ruled)
        printf("%s\n%s\n", headings, row_format(sheet, NULL, widths, style));
    else
        puts(paint(sheet->arena, stdout, BOLD, headings));
    for (size_t i = sheet->columns; i < sheet->cells.count; i += sheet->columns)
        puts(row_format(sheet, sheet->cells.items + i, widths, style));
}

void sheet_print(const struct sheet *sheet)
{
    print_styled(sheet, &(struct style){one_line, "", "  ", "", false});
}

void sheet_print_markdown(const struct sheet *sheet)
{
    print_styled(sheet, &(struct style){markdown_text, "| ", " | ", " |", true});
}

void sheet_print_record(const struct sheet *sheet)
{
    struct sheet turned = {.arena = sheet->arena};

    for (size_t i = 0; i < sheet->columns; i++)
        if (sheet->cells.items[sheet->columns + i])
            SHEET_ROW(&turned, sheet->cells.items[i], sheet->cells.items[sheet->columns + i]);
    sheet_print(&turned);
}

const char *count_format(struct arena *arena, int64_t count)
{
    if (count >= UNLIMITED)
        return NULL;

    const char *groups = "";
    for (; count >= 1000; count /= 1000)
        groups = text_format(arena, ",%03" PRId64 "%s", count % 1000, groups);
    return text_format(arena, "%" PRId64 "%s", count, groups);
}

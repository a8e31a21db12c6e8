#include "conf/csv.h"

#include <string.h>

#include "conf/csv_cells.h"

struct reader {
    struct reporter *reporter;
    struct csv_cursor cursor;
    const char *placed; /* the byte that `place` is at */
    struct place place;
    struct csv_row *rows; /* all that are not empty, with the titles and the header */
    size_t row_count;
};

static struct place cursor_place(struct reader *reader)
{
    while (reader->placed < reader->cursor.at)
        place_step(&reader->place, reader->placed++);
    return reader->place;
}

static struct raw_cell read_cell(struct reader *reader)
{
    reader->cursor.at += strspn(reader->cursor.at, " ");

    const struct place place = cursor_place(reader);
    const char *const text = csv_read_cell(reader->reporter->arena, &reader->cursor);
    if (!text)
        report_error(reader->reporter, place, "This quote is never closed.");
    return (struct raw_cell){.text = *text ? text : NULL, .place = place};
}

static struct csv_row read_row(struct reader *reader)
{
    struct csv_row row = {0};

    do {
        const struct raw_cell cell = read_cell(reader);
        if (row.count == MAX_COLUMNS)
            report_error(reader->reporter, cell.place, "A table has at most %d columns.",
                         MAX_COLUMNS);
        *ARENA_PUSH(reader->reporter->arena, row.cells, row.count) = cell;
    } while (csv_next_cell(&reader->cursor));
    while (row.count > 0 && !row.cells[row.count - 1].text)
        row.count--;
    return row;
}

static void read_rows(struct reader *reader)
{
    struct csv_cursor *const cursor = &reader->cursor;

    for (; *cursor->at; cursor->at += strspn(cursor->at, "\r\n")) {
        if (*cursor->at == '#') {
            cursor->at += strcspn(cursor->at, "\r\n");
            continue;
        }

        const struct csv_row row = read_row(reader);
        if (row.count > 0)
            *ARENA_PUSH(reader->reporter->arena, reader->rows, reader->row_count) = row;
    }
}

static const char *column_name(struct arena *arena, const char *text)
{
    if (!text)
        return "";

    const struct list words = list_split(arena, text_lower(arena, text), " -");
    return list_join(arena, &words, "_");
}

/* How many columns the row would name as a header; 0 if it cannot be one. */
static size_t names_in(struct arena *arena, const struct csv_row *row)
{
    size_t names = 0;

    for (size_t i = 0; i < row->count; i++) {
        if (!row->cells[i].text)
            continue;
        if (!is_identifier(column_name(arena, row->cells[i].text)))
            return 0;
        names++;
    }
    return names;
}

/* The first row of names that is as wide as the row under it. What stands above it is a title. */
static size_t find_header(const struct reader *reader)
{
    struct arena *const arena = reader->reporter->arena;
    size_t widest = 0;

    for (size_t i = 0; i < reader->row_count; i++)
        if (reader->rows[i].count > widest)
            widest = reader->rows[i].count;
    for (size_t i = 0; i < reader->row_count; i++) {
        const struct csv_row *const row = &reader->rows[i];
        const size_t names = names_in(arena, row);
        const bool has_enough_names = names >= 2 || (names == 1 && widest == 1);
        const bool next_is_wider = i + 1 < reader->row_count && row[1].count > row->count;
        const bool next_is_better = next_is_wider && names_in(arena, &row[1]) > names;
        if (has_enough_names && !next_is_better)
            return i;

        /* A full row is no title, so the header is missing or misspelt. */
        const bool is_full = row->count == widest && widest > 2 && row->cells[1].text;
        if (is_full)
            break;
    }
    report_error(
        reader->reporter, (struct place){.source = reader->place.source},
        "No row names the columns. Start with a header of plain names, such as: name,max_time");
}

static struct list read_header(struct reporter *reporter, const struct csv_row *header)
{
    struct list columns = {0};

    for (size_t i = 0; i < header->count; i++) {
        const char *const name = column_name(reporter->arena, header->cells[i].text);
        if (*name && list_has(&columns, name))
            report_error(reporter, header->cells[i].place, "There is already a column \"%s\".",
                         name);
        list_add(reporter->arena, &columns, name);
    }
    return columns;
}

/* Whether the text starts as "1.500" or "1,500" does. */
static bool may_have_thousands(const char *text)
{
    static const char digits[] = "0123456789";
    const char *const mark = text + strspn(text, digits);

    return mark > text && (*mark == '.' || *mark == ',') && strspn(mark + 1, digits) == 3;
}

static void check_row(const struct reader *reader, const struct list *columns,
                      const struct csv_row *row)
{
    const char separator = reader->cursor.separator;

    for (size_t i = 0; i < row->count; i++) {
        const struct raw_cell *const cell = &row->cells[i];
        const bool has_column = i < columns->count && *columns->items[i];
        if (!cell->text)
            continue;
        if (!has_column)
            report_error(reader->reporter, cell->place,
                         "The header has no name for this cell. Does a value hold a \"%c\"? "
                         "Then put it in quotes.",
                         separator);
        /* Spreadsheets use semicolons where the comma is the decimal mark. */
        if (separator == ';' && may_have_thousands(cell->text))
            report_error(reader->reporter, cell->place,
                         "\"%s\" could be thousands or a fraction. Write it with no separator.",
                         cell->text);
    }
}

struct csv csv_read(struct reporter *reporter, const struct source *source)
{
    struct reader reader = {
        .reporter = reporter,
        .cursor = {.at = source->text, .separator = csv_find_separator(source->text)},
        .placed = source->text,
        .place = {source, 1, 1},
    };

    read_rows(&reader);

    const size_t header = find_header(&reader);
    const struct csv csv = {
        .columns = read_header(reporter, &reader.rows[header]),
        .rows = &reader.rows[header + 1],
        .row_count = reader.row_count - header - 1,
    };
    for (size_t i = 0; i < csv.row_count; i++)
        check_row(&reader, &csv.columns, &csv.rows[i]);
    return csv;
}

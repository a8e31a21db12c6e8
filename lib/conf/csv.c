#include "conf/csv.h"

#include <string.h>

struct scanner {
    struct reporter *reporter;
    const char *at;
    struct place place;
    char separator;
};

static void step(struct scanner *scanner)
{
    place_step(&scanner->place, scanner->at++);
}

static bool at_cell_end(const struct scanner *scanner)
{
    return !*scanner->at || *scanner->at == scanner->separator || strchr("\r\n", *scanner->at);
}

static struct raw_cell read_cell(struct scanner *scanner)
{
    struct arena *const arena = scanner->reporter->arena;

    while (*scanner->at == ' ')
        step(scanner);

    struct raw_cell cell = {.place = scanner->place};
    const char *const start = scanner->at;
    /* A quote that is doubled leaves the quoting and enters it again. */
    for (bool quoted = false; quoted || !at_cell_end(scanner); step(scanner)) {
        if (!*scanner->at)
            report_error(scanner->reporter, cell.place, "This quote is never closed.");
        quoted ^= *start == '"' && *scanner->at == '"';
    }

    char *text = text_trim(arena, start, (size_t)(scanner->at - start));
    if (*start == '"') {
        char *out = text;
        for (const char *in = text + 1; *in; in++)
            if (*in != '"' || (in[1] == '"' && in++))
                *out++ = *in;
        text = text_trim(arena, text, (size_t)(out - text));
    }
    cell.text = *text ? text : NULL;
    return cell;
}

static struct csv_row read_row(struct scanner *scanner)
{
    struct csv_row row = {0};
    size_t filled = 0;

    if (*scanner->at == '#')
        while (*scanner->at && !strchr("\r\n", *scanner->at))
            step(scanner);
    for (bool more = true; more;
         more = *scanner->at == scanner->separator && (step(scanner), true)) {
        const struct raw_cell cell = read_cell(scanner);
        *ARENA_PUSH(scanner->reporter->arena, row.cells, row.count) = cell;
        filled = cell.text ? row.count : filled;
        if (row.count > MAX_COLUMNS)
            report_error(scanner->reporter, cell.place, "A table has at most %d columns.",
                         MAX_COLUMNS);
    }
    while (*scanner->at && strchr("\r\n", *scanner->at))
        step(scanner);
    row.count = filled;
    return row;
}

/* The one that stands, outside quotes, in the most lines. */
static char find_separator(const char *text)
{
    static const char candidates[] = "\t;|,";
    size_t lines[sizeof(candidates)] = {0};
    size_t best = strlen(candidates) - 1;
    unsigned seen = 0;
    bool quoted = false;

    for (; *text; text++) {
        const char *const found = strchr(candidates, *text);
        quoted = *text == '"' ? !quoted : quoted;
        seen = !quoted && strchr("\r\n", *text) ? 0 : seen;
        if (found && !quoted && !(seen & 1U << (found - candidates))) {
            seen |= 1U << (found - candidates);
            lines[found - candidates]++;
        }
    }
    for (size_t i = best; i-- > 0;)
        best = lines[i] > 0 && lines[i] >= lines[best] ? i : best;
    return candidates[best];
}

static const char *column_name(struct arena *arena, const char *text)
{
    const struct list words = list_split(arena, text_lower(arena, text ? text : ""), " -");

    return list_join(arena, &words, "_");
}

/* How many columns the row would name as a header; 0 if it cannot be one. */
static size_t names_in(struct arena *arena, const struct csv_row *row)
{
    size_t names = 0;

    for (size_t i = 0; i < row->count; i++) {
        if (row->cells[i].text && !is_identifier(column_name(arena, row->cells[i].text)))
            return 0;
        names += row->cells[i].text != NULL;
    }
    return names;
}

/* The first row of names that is as wide as the row under it. What stands above it is a title. */
static const struct csv_row *find_header(struct reporter *reporter, const struct source *source,
                                         const struct csv_row *rows, size_t count)
{
    size_t widest = 0;

    for (size_t i = 0; i < count; i++)
        widest = rows[i].count > widest ? rows[i].count : widest;
    for (size_t i = 0; i < count; i++) {
        const size_t names = names_in(reporter->arena, &rows[i]);
        const bool outdone = i + 1 < count && rows[i + 1].count > rows[i].count &&
                             names_in(reporter->arena, &rows[i + 1]) > names;
        if (names >= (widest > 1 ? 2 : 1) && !outdone)
            return &rows[i];
        /* A full row that is no header means that the header is missing or misspelt. */
        if (rows[i].count == widest && widest > 2 && rows[i].cells[1].text)
            break;
    }
    report_error(
        reporter, (struct place){source, 0, 0},
        "No row names the columns. Start with a header of plain names, such as: name,max_time");
}

struct csv csv_read(struct reporter *reporter, const struct source *source)
{
    struct scanner scanner = {reporter, source->text, {source, 1, 1}, find_separator(source->text)};
    struct csv_row *rows = NULL;
    size_t count = 0;
    struct csv csv = {0};

    while (*scanner.at) {
        const struct csv_row row = read_row(&scanner);
        if (row.count > 0)
            *ARENA_PUSH(reporter->arena, rows, count) = row;
    }

    const struct csv_row *const header = find_header(reporter, source, rows, count);
    for (size_t i = 0; i < header->count; i++) {
        const char *const name = column_name(reporter->arena, header->cells[i].text);
        if (*name && list_has(&csv.columns, name))
            report_error(reporter, header->cells[i].place, "There is already a column \"%s\".",
                         name);
        list_add(reporter->arena, &csv.columns, name);
    }
    csv.rows = header + 1;
    csv.row_count = count - (size_t)(csv.rows - rows);
    for (size_t r = 0; r < csv.row_count; r++)
        for (size_t i = 0; i < csv.rows[r].count; i++) {
            const struct raw_cell *const cell = &csv.rows[r].cells[i];
            if (cell->text && (i >= csv.columns.count || !*csv.columns.items[i]))
                report_error(reporter, cell->place,
                             "The header has no name for this cell. Does a value hold a \"%c\"? "
                             "Then put it in quotes.",
                             scanner.separator);
            if (cell->text && scanner.separator == ';' && strspn(cell->text, "0123456789") > 0 &&
                (text_glob("[.,][0-9][0-9][0-9]", cell->text + strspn(cell->text, "0123456789")) ||
                 text_glob("[.,][0-9][0-9][0-9][!0-9]*",
                           cell->text + strspn(cell->text, "0123456789"))))
                report_error(reporter, cell->place,
                             "\"%s\" could be thousands or a fraction. Write it with no separator.",
                             cell->text);
        }
    return csv;
}

/* sacct's output without -P. Each cell has its column's width and a blank after it. A longer text
 * is cut short and ends in "+", while a longer number pushes the rest of its line to the right. */
#include <strings.h>

#include "sacct.h"

bool sacct_is_lined_up_header(struct arena *scratch, const char *line)
{
    size_t known = 0;

    /* No header has a digit, and nearly every row has. */
    if (strpbrk(line, "0123456789|"))
        return false;

    const struct list words = list_split(scratch, line, " ");
    for (size_t i = 0; i < words.count; i++)
        known += sacct_column_named(words.items[i]) > SACCT_OTHER_TEXT;
    return known >= 2;
}

/* A name that fills its column may have been cut short, with no sign of it. */
static enum sacct_column column_under(const char *name, size_t width)
{
    enum sacct_column found = sacct_column_named(name);

    if (found != SACCT_OTHER || strlen(name) < width)
        return found;
    for (enum sacct_column column = SACCT_JOB_ID; column < SACCT_COLUMN_COUNT; column++) {
        if (strncasecmp(sacct_column_names[column], name, width) != 0)
            continue;
        if (found != SACCT_OTHER)
            return SACCT_OTHER;
        found = column;
    }
    return found;
}

bool sacct_read_ruler(struct arena *scratch, struct sacct *sacct, const char *header,
                      const char *ruler)
{
    const size_t header_length = strlen(header);
    struct sacct read = {.is_lined_up = true};

    if (*ruler != '-' || ruler[strspn(ruler, "- \r")])
        return false;
    for (size_t at = 0; ruler[at] == '-' && read.field_count < MAX_SACCT_FIELDS;) {
        const size_t width = strspn(ruler + at, "-");
        const char *const name = header + (at < header_length ? at : header_length);

        read.widths[read.field_count] = width;
        read.fields[read.field_count++] =
            column_under(text_trim(scratch, name, strnlen(name, width)), width);
        at += width + (ruler[at + width] == ' ');
    }
    *sacct = read;
    return true;
}

/* Keeps what can be known of a cell that ends in "+". */
static void read_cut_cell(struct arena *arena, struct sacct_row *row, enum sacct_column column)
{
    const char *const text = row->cells[column];
    const char *const last_comma = strrchr(text, ',');
    const bool is_list = column == SACCT_REQ_TRES || column == SACCT_ALLOC_TRES;
    const bool is_time_limit = column == SACCT_TIME_LIMIT || column == SACCT_TIME_LIMIT_RAW;

    if (is_time_limit && text_starts_with(text, "Part")) {
        row->cells[column] = "Partition_Limit";
    } else if (column == SACCT_STATE && text_starts_with(text, "CANCELLED")) {
        row->cells[column] = "CANCELLED";
    } else if (column == SACCT_NODE_LIST) {
        /* Only whether it has any is read. */
        row->cells[column] = text_starts_with(text, "None") ? "None assigned" : text;
    } else if (column > SACCT_OTHER_TEXT) {
        sacct_row_lose(arena, row, column, "was cut short. Run sacct with -P.");
        if (is_list && last_comma)
            row->cells[column] = text_copy(arena, text, (size_t)(last_comma - text));
        /* The start of an id still tells a step, or the job's number. */
        if (column == SACCT_JOB_ID || column == SACCT_JOB_ID_RAW)
            row->cells[column] = text;
    }
}

const char *sacct_cut(struct arena *scratch, const struct sacct *sacct, const char *line,
                      struct sacct_row *row)
{
    for (size_t i = 0; i < sacct->field_count; i++) {
        const size_t width = sacct->widths[i];
        size_t length = strnlen(line, width);

        length += strcspn(line + length, " \r");
        row->cells[sacct->fields[i]] = text_trim(scratch, line, length);
        if (length == width && line[width - 1] == '+')
            read_cut_cell(scratch, row, sacct->fields[i]);
        line += length + (line[length] != '\0');
    }
    if (line[strspn(line, " \r")])
        return "It is wider than the columns of the header.";
    return NULL;
}

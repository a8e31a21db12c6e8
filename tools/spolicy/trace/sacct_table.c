/* The header and the cells of `sacct -P` output, also as a spreadsheet saves it. */
#include <string.h>
#include <strings.h>

#include "conf/csv_cells.h"
#include "formats.h"

const char *const sacct_column_names[SACCT_COLUMN_COUNT] = {
    [SACCT_OTHER] = "",
    [SACCT_JOB_ID] = "JobID",
    [SACCT_JOB_ID_RAW] = "JobIDRaw",
    [SACCT_USER] = "User",
    [SACCT_UID] = "UID",
    [SACCT_GROUP] = "Group",
    [SACCT_CLUSTER] = "Cluster",
    [SACCT_STATE] = "State",
    [SACCT_SUBMIT] = "Submit",
    [SACCT_START] = "Start",
    [SACCT_ELAPSED] = "Elapsed",
    [SACCT_ELAPSED_RAW] = "ElapsedRaw",
    [SACCT_TIME_LIMIT] = "Timelimit",
    [SACCT_TIME_LIMIT_RAW] = "TimelimitRaw",
    [SACCT_REQ_CPUS] = "ReqCPUS",
    [SACCT_ALLOC_CPUS] = "AllocCPUS",
    [SACCT_NCPUS] = "NCPUS",
    [SACCT_REQ_NODES] = "ReqNodes",
    [SACCT_ALLOC_NODES] = "AllocNodes",
    [SACCT_NNODES] = "NNodes",
    [SACCT_NODE_LIST] = "NodeList",
    [SACCT_REQ_MEM] = "ReqMem",
    [SACCT_REQ_TRES] = "ReqTRES",
    [SACCT_ALLOC_TRES] = "AllocTRES",
    [SACCT_PARTITION] = "Partition",
    [SACCT_ACCOUNT] = "Account",
    [SACCT_QOS] = "QOS",
    [SACCT_RESERVATION] = "Reservation",
    [SACCT_WCKEY] = "WCKey",
    [SACCT_JOB_NAME] = "JobName",
    [SACCT_COMMENT] = "Comment",
    [SACCT_CONSTRAINTS] = "Constraints",
    [SACCT_WORK_DIR] = "WorkDir",
};

/* Letter case, blanks, underscores and sacct's "%width" make no difference. */
static bool names_column(const char *text, const char *name)
{
    for (; *text && *text != '%'; text++)
        if (!strchr(" _-", *text) && strncasecmp(text, name++, 1) != 0)
            return false;
    return !*name;
}

static void add_field(struct sacct *sacct, const char *name)
{
    enum sacct_column column = SACCT_COLUMN_COUNT - 1;

    while (column > SACCT_OTHER && !names_column(name, sacct_column_names[column]))
        column--;
    if (sacct->field_count < MAX_SACCT_FIELDS)
        sacct->fields[sacct->field_count++] = column;
}

static size_t position(const struct sacct *sacct, enum sacct_column column)
{
    size_t i = 0;

    while (i < sacct->field_count && sacct->fields[i] != column)
        i++;
    return i;
}

static bool has_column(const struct sacct *sacct, enum sacct_column column)
{
    return position(sacct, column) < sacct->field_count;
}

bool sacct_has_size(const struct sacct *sacct)
{
    return has_column(sacct, SACCT_REQ_TRES) || has_column(sacct, SACCT_REQ_CPUS) ||
           has_column(sacct, SACCT_NCPUS) || has_column(sacct, SACCT_ALLOC_CPUS) ||
           has_column(sacct, SACCT_ALLOC_TRES);
}

static struct list cells_of(struct arena *arena, const char *line, char delimiter)
{
    struct csv_cursor cursor = {.at = line, .separator = delimiter, .lone_row = true};
    struct list cells = {0};

    do
        list_add(arena, &cells, csv_read_cell(arena, &cursor));
    while (csv_next_cell(&cursor));
    return cells;
}

bool sacct_read_header(struct arena *scratch, struct sacct *sacct, const char *line)
{
    struct sacct header = {.delimiter = csv_find_separator(line)};
    size_t known = 0;
    size_t named = 0;

    const struct list names = cells_of(scratch, line, header.delimiter);
    for (size_t i = 0; i < names.count; i++) {
        const char *const name = names.items[i];
        add_field(&header, name);
        known += header.fields[header.field_count - 1] != SACCT_OTHER;
        named = *name ? header.field_count : named;
    }
    if (known < 2)
        return false;
    header.knows_padding = true;
    header.padding = header.field_count - named;
    header.field_count = named;
    *sacct = header;
    return true;
}

void sacct_read_format(struct arena *arena, struct sacct *sacct, const char *format)
{
    const struct list names = list_split(arena, format, ",| ");

    for (size_t i = 0; i < names.count; i++)
        add_field(sacct, names.items[i]);
}

const char *sacct_split(struct arena *scratch, struct sacct *sacct, const char *line,
                        const char *cells[SACCT_COLUMN_COUNT])
{
    const char delimiter = (char)(sacct->delimiter ? sacct->delimiter : csv_find_separator(line));
    const size_t name = position(sacct, SACCT_JOB_NAME);
    struct list found = cells_of(scratch, line, delimiter);

    /* sacct does not quote a "|" in a job's name. Beside other free text, it could be either's. */
    const bool name_may_be_cut = delimiter == '|' && name < sacct->field_count &&
                                 !has_column(sacct, SACCT_COMMENT) &&
                                 !has_column(sacct, SACCT_CONSTRAINTS);
    size_t padding = 0;
    for (; found.count > sacct->field_count && !*found.items[found.count - 1] &&
           !(name_may_be_cut && sacct->knows_padding && padding == sacct->padding);
         found.count--)
        padding++;
    if (!sacct->knows_padding && found.count == sacct->field_count) {
        sacct->knows_padding = true;
        sacct->padding = padding;
    }

    const bool name_is_cut = name_may_be_cut && found.count > sacct->field_count;
    if (found.count != sacct->field_count && !name_is_cut)
        return text_format(scratch, "It has %zu column%s, not %zu.", found.count,
                           plural((int64_t)found.count), sacct->field_count);

    const size_t extra = found.count - sacct->field_count;
    for (size_t i = 0; i < sacct->field_count; i++)
        cells[sacct->fields[i]] = found.items[i > name ? i + extra : i];
    if (name_is_cut)
        cells[SACCT_JOB_NAME] =
            list_join(scratch, &(struct list){found.items + name, extra + 1}, "|");
    return NULL;
}

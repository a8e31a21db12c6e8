/* The header and the cells of `sacct -P` output, also as a spreadsheet saves it. */
#include <string.h>
#include <strings.h>

#include "conf/csv_cells.h"
#include "sacct.h"

enum {
    MAX_EXTRA_CELLS = 2048 /* more delimiters than a name, a comment and a constraint can hold */
};

const char *const sacct_column_names[SACCT_COLUMN_COUNT] = {
    [SACCT_OTHER] = "",
    [SACCT_OTHER_TEXT] = "",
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
    [SACCT_REQ_GRES] = "ReqGRES",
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

enum sacct_column sacct_column_named(const char *name)
{
    static const char *const other_texts[] = {"AdminComment", "Container",  "Extra",
                                              "Licenses",     "StdErr",     "StdIn",
                                              "StdOut",       "SubmitLine", "SystemComment"};

    for (enum sacct_column column = SACCT_JOB_ID; column < SACCT_COLUMN_COUNT; column++)
        if (names_column(name, sacct_column_names[column]))
            return column;
    for (size_t i = 0; i < COUNT_OF(other_texts); i++)
        if (names_column(name, other_texts[i]))
            return SACCT_OTHER_TEXT;
    return SACCT_OTHER;
}

static void add_field(struct sacct *sacct, const char *name)
{
    if (sacct->field_count < MAX_SACCT_FIELDS)
        sacct->fields[sacct->field_count++] = sacct_column_named(name);
}

static bool has_column(const struct sacct *sacct, enum sacct_column column)
{
    for (size_t i = 0; i < sacct->field_count; i++)
        if (sacct->fields[i] == column)
            return true;
    return false;
}

bool sacct_has_size(const struct sacct *sacct)
{
    return has_column(sacct, SACCT_REQ_TRES) || has_column(sacct, SACCT_REQ_CPUS) ||
           has_column(sacct, SACCT_NCPUS) || has_column(sacct, SACCT_ALLOC_CPUS) ||
           has_column(sacct, SACCT_ALLOC_TRES);
}

/* With a delimiter of several characters, nothing is quoted. */
static struct list cells_between(struct arena *arena, const char *line, const char *delimiter)
{
    struct list cells = {0};

    for (const char *end; (end = strstr(line, delimiter)); line = end + strlen(delimiter))
        list_add(arena, &cells, text_trim(arena, line, (size_t)(end - line)));
    list_add(arena, &cells, text_trim(arena, line, strlen(line)));
    return cells;
}

static struct list cells_of(struct arena *arena, const char *line, const char *delimiter)
{
    struct csv_cursor cursor = {.at = line, .separator = *delimiter, .lone_row = true};
    struct list cells = {0};

    if (delimiter[1])
        return cells_between(arena, line, delimiter);
    do
        list_add(arena, &cells, csv_read_cell(arena, &cursor));
    while (csv_next_cell(&cursor));
    return cells;
}

/* `header` has its delimiter, and nothing else yet. */
static bool read_names(struct arena *scratch, struct sacct *header, const char *line)
{
    const struct list names = cells_of(scratch, line, header->delimiter);
    size_t known = 0;
    size_t named = 0;

    for (size_t i = 0; i < names.count; i++) {
        add_field(header, names.items[i]);
        known += header->fields[header->field_count - 1] > SACCT_OTHER_TEXT;
        if (*names.items[i])
            named = header->field_count;
    }
    header->knows_padding = true;
    header->padding = header->field_count - named;
    header->field_count = named;
    return known >= 2;
}

/* Takes what follows the first name for the value of sacct's --delimiter. */
static bool find_own_delimiter(struct sacct *header, const char *line)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const char *const start = line + strspn(line, letters);
    const size_t length = strcspn(start, letters);

    if (length > MAX_DELIMITER_BYTES || length <= strspn(start, " "))
        return false;
    memcpy(header->delimiter, start, length);
    return true;
}

bool sacct_read_header(struct arena *scratch, struct sacct *sacct, const char *line)
{
    struct sacct header = {.delimiter = {csv_find_separator(line)}};

    if (!read_names(scratch, &header, line)) {
        header = (struct sacct){0};
        if (!find_own_delimiter(&header, line) || !read_names(scratch, &header, line))
            return false;
    }
    *sacct = header;
    return true;
}

void sacct_read_format(struct arena *arena, struct sacct *sacct, const char *format)
{
    const struct list names = list_split(arena, format, ",| ");

    for (size_t i = 0; i < names.count; i++)
        add_field(sacct, names.items[i]);
}

static bool is_free_text(enum sacct_column column)
{
    return column == SACCT_OTHER_TEXT || column >= SACCT_JOB_NAME;
}

/* A line with more cells than there are columns, because its free text holds the delimiter. The
 * columns between two of free text form a stretch, whose cells have all moved right by the same
 * shift: the delimiters in the free text before it. */
struct crowded_line {
    struct arena *arena;
    const struct trace *trace;
    const struct sacct *sacct;
    struct list cells;
    size_t extra;
    struct stretch *stretches;
    size_t stretch_count;
};

struct stretch {
    size_t first; /* of its columns */
    size_t end;
    bool *may_shift_by; /* for each shift from 0 to `extra` */
    size_t least_shift; /* of those that it may have */
    size_t most_shift;
};

typedef bool shift_test(const struct crowded_line *line, const struct stretch *stretch,
                        size_t shift);

static bool can_be_read(const struct crowded_line *line, const struct stretch *stretch,
                        size_t shift)
{
    for (size_t i = stretch->first; i < stretch->end; i++)
        if (sacct_expectation(line->arena, line->trace, line->sacct->fields[i],
                              line->cells.items[i + shift]))
            return false;
    return true;
}

static bool has_named_partition(const struct crowded_line *line, const struct stretch *stretch,
                                size_t shift)
{
    const struct trace *const trace = line->trace;

    for (size_t i = stretch->first; trace->names_partition && i < stretch->end; i++) {
        if (line->sacct->fields[i] != SACCT_PARTITION)
            continue;

        const struct list names =
            trace_partitions(line->arena, trace, line->cells.items[i + shift]);
        for (size_t j = 0; j < names.count; j++)
            if (trace->names_partition(trace->data, names.items[j]))
                return true;
    }
    return false;
}

/* A stretch has moved at least as far as the one before it, and no farther than the one after. */
static void bound_shifts(struct crowded_line *line)
{
    size_t bound = 0;

    for (struct stretch *it = line->stretches; it < line->stretches + line->stretch_count; it++) {
        while (bound < it->most_shift && (bound < it->least_shift || !it->may_shift_by[bound]))
            bound++;
        it->least_shift = bound;
    }
    for (size_t i = line->stretch_count; i > 0; i--) {
        struct stretch *const it = &line->stretches[i - 1];
        while (bound > it->least_shift && (bound > it->most_shift || !it->may_shift_by[bound]))
            bound--;
        it->most_shift = bound;
    }
}

/* Rules out the shifts that fail the test, in each stretch where some other passes it. */
static void narrow_shifts(struct crowded_line *line, shift_test *passes)
{
    for (struct stretch *it = line->stretches; it < line->stretches + line->stretch_count; it++) {
        bool *const passing = ARENA_NEW(line->arena, bool, line->extra + 1);

        for (size_t shift = it->least_shift; shift <= it->most_shift; shift++)
            passing[shift] = it->may_shift_by[shift] && passes(line, it, shift);
        if (memchr(passing, true, line->extra + 1)) {
            it->may_shift_by = passing;
            bound_shifts(line);
        }
    }
}

static void find_stretches(struct crowded_line *line)
{
    const struct sacct *const sacct = line->sacct;
    bool *const any_shift = ARENA_NEW(line->arena, bool, line->extra + 1);
    size_t first = 0;

    memset(any_shift, true, line->extra + 1);
    for (size_t i = 0; i <= sacct->field_count; i++) {
        if (i < sacct->field_count && !is_free_text(sacct->fields[i]))
            continue;
        *ARENA_PUSH(line->arena, line->stretches, line->stretch_count) =
            (struct stretch){first, i, any_shift, .most_shift = line->extra};
        first = i + 1;
    }
    line->stretches[0].most_shift = 0;
    line->stretches[line->stretch_count - 1].least_shift = line->extra;
}

static bool is_settled(const struct stretch *stretch)
{
    return stretch->least_shift == stretch->most_shift;
}

static void lose_as_ambiguous(const struct crowded_line *line, struct sacct_row *row, size_t field)
{
    if (line->sacct->fields[field] > SACCT_OTHER_TEXT)
        sacct_row_lose(
            line->arena, row, line->sacct->fields[field],
            "cannot be told from its neighbours, because a cell contains the delimiter.");
}

static void fill_stretch(const struct crowded_line *line, const struct stretch *stretch,
                         struct sacct_row *row)
{
    for (size_t i = stretch->first; i < stretch->end; i++) {
        if (is_settled(stretch))
            row->cells[line->sacct->fields[i]] = line->cells.items[i + stretch->least_shift];
        else
            lose_as_ambiguous(line, row, i);
    }
}

/* Fills the column of free text that follows the stretch. */
static void fill_free_text(const struct crowded_line *line, const struct stretch *before,
                           const char *delimiter, struct sacct_row *row)
{
    const struct stretch *const after = before + 1;

    if (!is_settled(before) || !is_settled(after)) {
        lose_as_ambiguous(line, row, before->end);
        return;
    }

    const struct list parts = {line->cells.items + before->end + before->least_shift,
                               after->least_shift - before->least_shift + 1};
    row->cells[line->sacct->fields[before->end]] = list_join(line->arena, &parts, delimiter);
}

static void split_crowded(struct crowded_line *line, const char *delimiter, struct sacct_row *row)
{
    find_stretches(line);
    narrow_shifts(line, can_be_read);
    narrow_shifts(line, has_named_partition);
    for (size_t i = 0; i < line->stretch_count; i++) {
        fill_stretch(line, &line->stretches[i], row);
        if (i + 1 < line->stretch_count)
            fill_free_text(line, &line->stretches[i], delimiter, row);
    }
}

/* A spreadsheet quotes a cell that holds its separator, and sacct never does. */
static bool may_be_crowded(const struct sacct *sacct, const char *delimiter)
{
    for (size_t i = 0; !strchr(",;\t", *delimiter) && i < sacct->field_count; i++)
        if (is_free_text(sacct->fields[i]))
            return true;
    return false;
}

/* Takes off the empty cells past the last column. Where a line may be crowded, one of them could
 * be that column's own, so only as many go as every line has. */
static void drop_padding(struct sacct *sacct, struct list *cells, bool is_crowdable)
{
    const size_t most = is_crowdable && sacct->knows_padding ? sacct->padding : cells->count;
    size_t padding = 0;

    while (padding < most && cells->count > sacct->field_count &&
           !*cells->items[cells->count - 1]) {
        cells->count--;
        padding++;
    }
    if (!sacct->knows_padding && cells->count == sacct->field_count) {
        sacct->knows_padding = true;
        sacct->padding = padding;
    }
}

const char *sacct_split(struct arena *scratch, const struct trace *trace, struct sacct *sacct,
                        const char *line, struct sacct_row *row)
{
    const char guessed[] = {(char)(*sacct->delimiter ? '\0' : csv_find_separator(line)), '\0'};
    const char *const delimiter = *sacct->delimiter ? sacct->delimiter : guessed;
    const bool is_crowdable = may_be_crowded(sacct, delimiter);
    struct list cells = cells_of(scratch, line, delimiter);

    drop_padding(sacct, &cells, is_crowdable);
    if (cells.count == sacct->field_count) {
        for (size_t i = 0; i < cells.count; i++)
            row->cells[sacct->fields[i]] = cells.items[i];
        return NULL;
    }
    if (!is_crowdable || cells.count < sacct->field_count ||
        cells.count > sacct->field_count + MAX_EXTRA_CELLS)
        return text_format(scratch, "It has %zu column%s, not %zu.", cells.count,
                           plural((int64_t)cells.count), sacct->field_count);

    struct crowded_line crowded = {scratch, trace, sacct, cells,
                                   .extra = cells.count - sacct->field_count};
    split_crowded(&crowded, delimiter, row);
    return NULL;
}

/* sacct's output in each of its forms. All of them give rows of cells, from which sacct.c works a
 * request back out. */
#ifndef SPOLICY_TOOL_TRACE_SACCT_H
#define SPOLICY_TOOL_TRACE_SACCT_H

#include "job/gres.h"
#include "trace.h"

enum {
    MAX_SACCT_FIELDS = 256,
    MAX_DELIMITER_BYTES = 7
};

/* The columns that are read, after two kinds that are not. */
enum sacct_column {
    SACCT_OTHER,
    SACCT_OTHER_TEXT, /* which may hold anything, as SubmitLine does */
    SACCT_JOB_ID,
    SACCT_JOB_ID_RAW,
    SACCT_USER,
    SACCT_UID,
    SACCT_GROUP,
    SACCT_CLUSTER,
    SACCT_STATE,
    SACCT_SUBMIT,
    SACCT_START,
    SACCT_ELAPSED,
    SACCT_ELAPSED_RAW,
    SACCT_TIME_LIMIT,
    SACCT_TIME_LIMIT_RAW,
    SACCT_REQ_CPUS,
    SACCT_ALLOC_CPUS,
    SACCT_NCPUS,
    SACCT_REQ_NODES,
    SACCT_ALLOC_NODES,
    SACCT_NNODES,
    SACCT_NODE_LIST,
    SACCT_REQ_MEM,
    SACCT_REQ_GRES,
    SACCT_REQ_TRES,
    SACCT_ALLOC_TRES,
    SACCT_PARTITION,
    SACCT_ACCOUNT,
    SACCT_QOS,
    SACCT_RESERVATION,
    SACCT_WCKEY,
    /* Users write these, and sacct quotes nothing in them. */
    SACCT_JOB_NAME,
    SACCT_COMMENT,
    SACCT_CONSTRAINTS,
    SACCT_WORK_DIR,
    SACCT_COLUMN_COUNT
};
extern const char *const sacct_column_names[SACCT_COLUMN_COUNT];

struct sacct_row {
    const char *cells[SACCT_COLUMN_COUNT]; /* NULL where there is no such column, or it is lost */
    bool is_lost[SACCT_COLUMN_COUNT];      /* in whole or, for a list of TRES, in part */
    const char *first_loss;                /* a sentence about one of them, or NULL */
};

/* Takes a cell out of the row. `why` ends a sentence that starts with the column's name. */
void sacct_row_lose(struct arena *arena, struct sacct_row *row, enum sacct_column column,
                    const char *why);

/* The header, and what it has told of the rows. */
struct sacct {
    char delimiter[MAX_DELIMITER_BYTES + 1]; /* "" if there was no header to tell */
    enum sacct_column fields[MAX_SACCT_FIELDS];
    size_t field_count;
    bool knows_padding; /* from the header, or else the first row */
    size_t padding;     /* the empty cells that end each line: sacct -p has one */
    bool is_lined_up;   /* with blanks, in columns of these widths */
    size_t widths[MAX_SACCT_FIELDS];
};

/* sacct_table.c: columns between delimiters. */

/* The column that has this name, in any letter case and with any "%width"; else SACCT_OTHER. */
enum sacct_column sacct_column_named(const char *name);
/* Takes the columns from a header line. Returns false, and changes nothing, if it is not one. */
bool sacct_read_header(struct arena *scratch, struct sacct *sacct, const char *line);
/* The same for names between commas or blanks. */
void sacct_read_format(struct arena *arena, struct sacct *sacct, const char *format);
/* Whether some column tells a job's size. */
bool sacct_has_size(const struct sacct *sacct);
/* Fills the row from a line. Returns NULL, or why the line is no row. */
const char *sacct_split(struct arena *scratch, const struct trace *trace, struct sacct *sacct,
                        const char *line, struct sacct_row *row);

/* sacct_lined_up.c: columns of fixed widths, as sacct prints them without -P. */

/* Whether the line names columns between blanks. */
bool sacct_is_lined_up_header(struct arena *scratch, const char *line);
/* Takes the columns from such a header and the line of dashes under it. Returns false, and changes
 * nothing, if `ruler` is no such line. */
bool sacct_read_ruler(struct arena *scratch, struct sacct *sacct, const char *header,
                      const char *ruler);
/* Fills the row from a line. Returns NULL, or why the line is no row. */
const char *sacct_cut(struct arena *scratch, const struct sacct *sacct, const char *line,
                      struct sacct_row *row);

/* sacct_json.c: `sacct --json`, of any size. */

struct sacct_json;
/* Gets each job with the line that it starts on, or a NULL row for one that is not sound JSON. The
 * arena lasts as long as the row. Returns false to stop. */
typedef bool sacct_json_visitor(void *data, struct arena *scratch, size_t line,
                                struct sacct_row *row);

/* Whether a file that starts so is sacct's JSON, or its jobs as jq prints them. */
bool sacct_json_starts(const char *bytes, size_t length);
/* `steps` counts the job steps, which are passed over. */
struct sacct_json *sacct_json_new(struct arena *arena, sacct_json_visitor *visit, void *data,
                                  int64_t *steps);
/* Takes the next bytes of the file. Returns false once the visitor has. */
bool sacct_json_feed(struct sacct_json *json, const char *bytes, size_t length);
/* Whether the bytes so far end where a file may. */
bool sacct_json_is_whole(const struct sacct_json *json);

/* sacct_values.c: what a cell holds. Each returns false for a text that is no such value. */

/* What a list such as "cpu=8,mem=24000M,node=1,gres/gpu=1" holds; 0 for what it lacks. */
struct tres {
    int64_t cpus;
    int64_t nodes;
    int64_t memory_mib;
    int64_t gpus;
    struct gres_list typed_gpus;
};

bool sacct_count_parse(const char *text, int64_t *count);
/* [DAYS-]HH:MM:SS */
bool sacct_seconds_parse(const char *text, int64_t *seconds);
/* ReqMem. `scope` is the n, c or ? that ends it, in lower case, or 0. */
bool sacct_memory_parse(struct arena *arena, const char *text, int64_t *mib, char *scope);
bool sacct_tres_parse(struct arena *arena, const char *text, struct tres *tres);
/* ReqGRES, added to the lists of its scopes. */
bool sacct_gres_parse(struct arena *arena, const char *text, struct gres_list lists[SCOPE_COUNT]);
/* `time_format` is for strptime(), and may be NULL. The date is the wall clock's, as printed. */
bool sacct_date_parse(const char *text, const char *time_format, int64_t *date);

/* Whether the cell is empty, or has one of sacct's words for no value. */
bool sacct_is_blank(const char *text);
/* NULL if the column can hold the text. Else it says what was expected, as in "a job id". */
const char *sacct_expectation(struct arena *arena, const struct trace *trace,
                              enum sacct_column column, const char *text);

/* sacct.c */

/* Whether the row is of a job step. */
bool sacct_is_step(const struct sacct_row *row);
/* Loses the cells that cannot be read, and makes a job of the rest. */
void sacct_read_job(struct arena *scratch, const struct trace *trace, struct sacct_row *row,
                    struct trace_job *job);

#endif

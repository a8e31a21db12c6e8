/* The formats of a trace, one line at a time. A line is cut up in place. */
#ifndef SPOLICY_TOOL_TRACE_FORMATS_H
#define SPOLICY_TOOL_TRACE_FORMATS_H

#include "trace.h"

enum {
    MAX_SWF_PARTITIONS = 256,
    MAX_SACCT_FIELDS = 256,
    MAX_QUOTED_BYTES = 40
};

/* What the header has told so far. */
struct swf {
    bool dated;
    int64_t start_time;
    int64_t time_zone;
    struct {
        int64_t number;
        const char *name;
    } partitions[MAX_SWF_PARTITIONS];
    size_t partition_count;
};

/* With no `name`, it is the word after the number. The first name that a number is given holds. */
void swf_name_partition(struct arena *arena, struct swf *swf, const char *number, const char *name);
void swf_read_comment(struct arena *arena, struct swf *swf, const char *comment);
void swf_read_job(struct arena *scratch, const struct swf *swf, char *line, struct trace_job *job);

/* The columns of sacct's that are read. */
enum sacct_column {
    SACCT_OTHER,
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
    SACCT_REQ_TRES,
    SACCT_ALLOC_TRES,
    SACCT_PARTITION,
    SACCT_ACCOUNT,
    SACCT_QOS,
    SACCT_RESERVATION,
    SACCT_WCKEY,
    SACCT_JOB_NAME,
    SACCT_COMMENT,
    SACCT_CONSTRAINTS,
    SACCT_WORK_DIR,
    SACCT_COLUMN_COUNT
};
extern const char *const sacct_column_names[SACCT_COLUMN_COUNT];

struct sacct {
    char delimiter; /* 0 if there was no header to tell */
    enum sacct_column fields[MAX_SACCT_FIELDS];
    size_t field_count;
    bool knows_padding; /* from the header, or else the first row */
    size_t padding;     /* the empty cells that end each line: sacct -p has one */
};

/* Takes the columns from a header line. Returns false, and changes nothing, if it is not one. */
bool sacct_read_header(struct arena *scratch, struct sacct *sacct, const char *line);
/* The same for names between commas or blanks. */
void sacct_read_format(struct arena *arena, struct sacct *sacct, const char *format);
/* Whether some column tells a job's size. */
bool sacct_has_size(const struct sacct *sacct);

/* Sets cells[column] for each column that there is. Returns NULL, or what is wrong. */
const char *sacct_split(struct arena *scratch, struct sacct *sacct, const char *line,
                        const char *cells[SACCT_COLUMN_COUNT]);

bool sacct_is_step(const char *const *cells);
void sacct_read_job(struct arena *scratch, const struct trace *trace, const char *const *cells,
                    struct trace_job *job);

/* Returns false for a line that is sound, but no submission. */
bool journal_read_job(struct arena *scratch, struct trace *trace, char *line,
                      struct trace_job *job);

#endif

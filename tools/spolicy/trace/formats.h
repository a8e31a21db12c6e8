/* The formats of a trace but sacct's, one line at a time. A line is cut up in place. */
#ifndef SPOLICY_TOOL_TRACE_FORMATS_H
#define SPOLICY_TOOL_TRACE_FORMATS_H

#include "trace.h"

enum {
    MAX_SWF_PARTITIONS = 256,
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

/* Returns false for a line that is sound, but no submission. */
bool journal_read_job(struct arena *scratch, struct trace *trace, char *line,
                      struct trace_job *job);

#endif

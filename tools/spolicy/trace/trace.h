/* Reads a log of past jobs: the Standard Workload Format, sacct's output or our own journal, plain
 * or gzipped. */
#ifndef SPOLICY_TOOL_TRACE_TRACE_H
#define SPOLICY_TOOL_TRACE_TRACE_H

#include "policy.h"

enum {
    MAX_TRACE_COLUMNS = 8
};

/* One line's job. It lasts, with its texts, until the next is read. */
struct trace_job {
    size_t line;
    const char *problem;  /* why the line cannot be read; then nothing below is set */
    bool is_as_made;      /* the job and its context are what the controller saw, as in a journal */
    const char *loss;     /* why a cell of its row was not read, or NULL */
    bool lacks_resources; /* one of those told what it asked for, or where */
    bool lacks_partition; /* that was its partition, which need not be the default one */
    const char *id;
    int64_t number;   /* the digits that `id` starts with */
    const char *user; /* a name or a number; NULL if unknown */
    int64_t submit;   /* seconds: a date if the context knows the clock; -1 if unknown */
    double core_hours;
    struct job job; /* settled. It has no OPT_TASKS if the trace gives no size. */
    /* If not 0, the job may as well have asked for this much on each node as for what it states. */
    int64_t memory_per_node_instead;
    struct context context;      /* leaves out of `unknown` the facts that no trace has */
    const struct table *columns; /* what `row` holds, for policy_condition() */
    struct value row[MAX_TRACE_COLUMNS];
};

struct partition_alias {
    const char *in_trace;
    const char *name;
};

struct trace {
    int descriptor;          /* closed by the reader */
    const char *format;      /* the columns of sacct output that has no header, or NULL */
    const char *time_format; /* the SLURM_TIME_FORMAT that sacct may have run under, or NULL */
    const struct partition_alias *aliases;
    size_t alias_count;
    /* Called for each job and each bad line, with an arena that lasts as long as the job.
     * Returns false to stop. */
    bool (*visit)(void *data, struct arena *scratch, const struct trace_job *job);
    /* Whether the policy names a partition. It may be NULL. */
    bool (*names_partition)(void *data, const char *name);
    void *data;

    int64_t bytes_read; /* of the file as it is stored */
    int64_t steps;      /* rows of job steps, which are passed over */
    int64_t updates;    /* lines of a journal's updates, which are too */
};

/* The partitions of a list between commas, each under its alias if it has one. */
struct list trace_partitions(struct arena *arena, const struct trace *trace, const char *names);

/* Returns NULL, or why the trace could not be read to its end. */
const char *trace_read(struct arena *arena, struct trace *trace);

#endif

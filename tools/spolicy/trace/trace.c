#include <string.h>
#include <unistd.h>

#include "formats.h"
#include "sacct.h"
#include "tools/spolicy/common/lines.h"

enum {
    MAX_TITLE_LINES = 100,
    MAX_HEADER_BYTES = 16 * 1024
};

struct reader {
    struct arena *arena;
    struct arena *scratch;
    struct trace *trace;
    enum {
        UNDECIDED,
        SWF,
        SACCT,
        JOURNAL
    } format;
    struct swf swf;
    struct sacct sacct;
    char lined_up_header[MAX_HEADER_BYTES]; /* the last line, if a ruler should follow it */
    struct sacct_json *json;
    /* Lines ahead of the first that shows the format: a title above a header, or else bad. */
    size_t titles[MAX_TITLE_LINES];
    size_t title_count;
    const char *first_title;

    size_t line_number;
    bool stopped;
    const char *error;
};

static void visit(struct reader *reader, const struct trace_job *job)
{
    if (!reader->stopped)
        reader->stopped = !reader->trace->visit(reader->trace->data, reader->scratch, job);
}

static void stop(struct reader *reader, const char *error)
{
    reader->error = error;
    reader->stopped = true;
}

static const char *why_unknown(const char *line)
{
    if (strchr(line, '|'))
        return "It has no header that names sacct's columns. Name them with --format, as they "
               "were given to sacct.";
    if (strstr(line, "JobID"))
        return "Its columns are lined up with blanks, but no line of dashes tells their widths. "
               "Run sacct with -P.";
    if (strstr(line, "jobs:") || text_starts_with(line, "%YAML"))
        return "It is YAML. Run sacct with -P or --json.";
    return "It is neither the Standard Workload Format (18 numbers a line) nor sacct's output.";
}

static void add_title(struct reader *reader, const char *line)
{
    if (!reader->first_title || (strchr(line, '|') && !strchr(reader->first_title, '|')))
        reader->first_title = text_clone(reader->arena, line);
    if (reader->title_count == MAX_TITLE_LINES)
        stop(reader, why_unknown(reader->first_title));
    else
        reader->titles[reader->title_count++] = reader->line_number;
}

/* For a format that has no title. */
static void reject_titles(struct reader *reader, const char *problem)
{
    for (size_t i = 0; i < reader->title_count; i++)
        visit(reader, &(struct trace_job){.line = reader->titles[i], .problem = problem});
}

static void start_sacct(struct reader *reader)
{
    reader->format = SACCT;
    if (!sacct_has_size(&reader->sacct))
        stop(reader, "No column gives a job's size. Add ReqTRES, ReqCPUS or NCPUS.");
}

static bool read_header(struct reader *reader, const char *line)
{
    if (!sacct_read_header(reader->scratch, &reader->sacct, line))
        return false;
    start_sacct(reader);
    return true;
}

/* Returns whether the line is one of the two that head columns of fixed widths. */
static bool read_lined_up_header(struct reader *reader, const char *line)
{
    char *const header = reader->lined_up_header;
    const bool is_ruler =
        *header && sacct_read_ruler(reader->scratch, &reader->sacct, header, line);

    *header = '\0';
    if (is_ruler) {
        start_sacct(reader);
        return true;
    }
    if (strlen(line) >= MAX_HEADER_BYTES || !sacct_is_lined_up_header(reader->scratch, line))
        return false;
    stpcpy(header, line);
    if (reader->format == UNDECIDED)
        reader->first_title = "JobID";
    return true;
}

static void read_first_lines(struct reader *reader, const char *line, struct trace_job *job)
{
    if (read_header(reader, line) || read_lined_up_header(reader, line))
        return;
    swf_read_job(reader->scratch, &reader->swf, text_clone(reader->scratch, line), job);
    if (job->problem) {
        add_title(reader, line);
        return;
    }
    reader->format = SWF;
    reject_titles(reader, "It is neither 18 numbers nor a comment.");
    visit(reader, job);
}

static void start_journal(struct reader *reader)
{
    reader->format = JOURNAL;
    reject_titles(reader, "It is cut short, or is not one line of JSON.");
}

/* Returns false for a job step. */
static bool read_row(struct reader *reader, struct sacct_row *row, struct trace_job *job)
{
    if (sacct_is_step(row)) {
        reader->trace->steps++;
        return false;
    }
    sacct_read_job(reader->scratch, reader->trace, row, job);
    return true;
}

static void read_sacct_line(struct reader *reader, const char *line, struct trace_job *job)
{
    struct sacct_row row = {0};

    if (*reader->lined_up_header && read_lined_up_header(reader, line))
        return;
    if (reader->sacct.is_lined_up)
        job->problem = sacct_cut(reader->scratch, &reader->sacct, line, &row);
    else
        job->problem = sacct_split(reader->scratch, reader->trace, &reader->sacct, line, &row);
    if (!job->problem && !read_row(reader, &row, job))
        return;

    /* Files that were joined have a header each. */
    const bool is_doubtful = job->problem || job->loss;
    if (!is_doubtful || !(read_header(reader, line) || read_lined_up_header(reader, line)))
        visit(reader, job);
}

static bool take_json_job(void *data, struct arena *scratch, size_t line, struct sacct_row *row)
{
    struct reader *const reader = data;
    struct trace_job job = {.line = line};

    reader->scratch = scratch;
    if (row)
        sacct_read_job(scratch, reader->trace, row, &job);
    else
        job.problem = "The job that starts here is not valid JSON, or is longer than 1 MiB.";
    visit(reader, &job);
    return !reader->stopped;
}

static bool is_json(void *data, const char *bytes, size_t length)
{
    struct reader *const reader = data;

    if (sacct_json_starts(bytes, length)) {
        reader->format = SACCT;
        reader->json = sacct_json_new(reader->arena, take_json_job, reader, &reader->trace->steps);
    }
    return reader->json != NULL;
}

static bool take_json(void *data, const char *bytes, size_t length)
{
    const struct reader *const reader = data;

    return sacct_json_feed(reader->json, bytes, length);
}

struct list trace_partitions(struct arena *arena, const struct trace *trace, const char *names)
{
    struct list partitions = list_split(arena, names, ",");

    for (size_t i = 0; i < partitions.count; i++)
        for (size_t j = 0; j < trace->alias_count; j++)
            if (strcmp(partitions.items[i], trace->aliases[j].in_trace) == 0) {
                partitions.items[i] = trace->aliases[j].name;
                break;
            }
    return partitions;
}

static void read_line(struct reader *reader, char *line)
{
    struct trace_job job = {.line = reader->line_number};

    if (!line[strspn(line, " \t\r|,;\"\x1a")])
        return;

    const char *const start = line + strspn(line, " \t");
    if (reader->format == UNDECIDED && text_starts_with(start, "{\""))
        start_journal(reader);
    if (reader->format == JOURNAL) {
        if (journal_read_job(reader->scratch, reader->trace, line, &job))
            visit(reader, &job);
    } else if (reader->format == SACCT) {
        read_sacct_line(reader, line, &job);
    } else if (*start == ';' || *start == '#') {
        swf_read_comment(reader->arena, &reader->swf, start + 1);
    } else if (reader->format == SWF) {
        swf_read_job(reader->scratch, &reader->swf, line, &job);
        visit(reader, &job);
    } else {
        read_first_lines(reader, line, &job);
    }
}

static bool take_line(void *data, struct arena *scratch, const struct input_line *line)
{
    struct reader *const reader = data;

    reader->scratch = scratch;
    reader->line_number = line->number;
    if (!line->problem)
        read_line(reader, line->text);
    else if (reader->format == UNDECIDED)
        stop(reader, "It is not UTF-8 text, plain or gzipped, in lines of up to 256 KiB.");
    else
        visit(reader, &(struct trace_job){.line = line->number, .problem = line->problem});
    return !reader->stopped;
}

const char *trace_read(struct arena *arena, struct trace *trace)
{
    struct reader *const reader = ARENA_NEW(arena, struct reader, 1);

    reader->arena = arena;
    reader->trace = trace;
    for (size_t i = 0; i < trace->alias_count; i++)
        swf_name_partition(arena, &reader->swf, trace->aliases[i].in_trace, trace->aliases[i].name);
    if (trace->format) {
        sacct_read_format(arena, &reader->sacct, trace->format);
        reader->format = SACCT;
        if (!sacct_has_size(&reader->sacct)) {
            close(trace->descriptor);
            return "--format names no column with a job's size: ReqTRES, ReqCPUS or NCPUS.";
        }
    }

    const char *const error =
        lines_read(arena, &(struct line_input){trace->descriptor, take_line, reader,
                                               &trace->bytes_read, is_json, take_json});
    if (error)
        return error;
    if (!reader->stopped && reader->json && !sacct_json_is_whole(reader->json))
        return "Its JSON is cut short.";
    if (!reader->stopped && reader->format == UNDECIDED)
        return reader->first_title ? why_unknown(reader->first_title) : "It holds no jobs.";
    return reader->error;
}

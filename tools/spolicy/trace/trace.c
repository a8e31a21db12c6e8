#include <string.h>
#include <unistd.h>

#include "formats.h"
#include "tools/spolicy/common/lines.h"

enum {
    MAX_TITLE_LINES = 100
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
        return "Its columns are lined up with blanks. Run sacct with -P.";
    return "It is neither the Standard Workload Format (18 numbers a line) nor \"sacct -P\" "
           "output.";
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

static bool read_header(struct reader *reader, const char *line)
{
    if (!sacct_read_header(reader->scratch, &reader->sacct, line))
        return false;
    reader->format = SACCT;
    if (!sacct_has_size(&reader->sacct))
        stop(reader, "No column gives a job's size. Add ReqTRES, ReqCPUS or NCPUS.");
    return true;
}

static void read_first_lines(struct reader *reader, const char *line, struct trace_job *job)
{
    if (read_header(reader, line))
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

static void read_sacct_line(struct reader *reader, const char *line, struct trace_job *job)
{
    const char *cells[SACCT_COLUMN_COUNT] = {0};

    job->problem = sacct_split(reader->scratch, &reader->sacct, line, cells);
    if (!job->problem && sacct_is_step(cells)) {
        reader->trace->steps++;
        return;
    }
    if (!job->problem)
        sacct_read_job(reader->scratch, reader->trace, cells, job);
    /* Files that were joined have a header each. */
    if (!job->problem || !read_header(reader, line))
        visit(reader, job);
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

    const char *const error = lines_read(
        arena, &(struct line_input){trace->descriptor, take_line, reader, &trace->bytes_read});
    if (error)
        return error;
    if (!reader->stopped && reader->format == UNDECIDED)
        return reader->first_title ? why_unknown(reader->first_title) : "It holds no jobs.";
    return reader->error;
}

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "formats.h"

enum {
    MAX_LINE_BYTES = 256 * 1024,
    MAX_TITLE_LINES = 100
};

struct reader {
    struct arena *arena;
    struct arena scratch;
    struct trace *trace;
    gzFile file;
    enum {
        UNDECIDED,
        SWF,
        SACCT
    } format;
    struct swf swf;
    struct sacct sacct;
    /* Lines ahead of the first that shows the format: a title above a header, or else bad. */
    size_t titles[MAX_TITLE_LINES];
    size_t title_count;
    const char *first_title;

    size_t line_number;
    char *line; /* NULL if it is too long */
    size_t line_length;
    bool stopped;
    const char *error;
};

static void visit(struct reader *reader, const struct trace_job *job)
{
    if (!reader->stopped)
        reader->stopped = !reader->trace->visit(reader->trace->data, &reader->scratch, job);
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

static bool read_header(struct reader *reader, const char *line)
{
    if (!sacct_read_header(&reader->scratch, &reader->sacct, line))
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
    swf_read_job(&reader->scratch, &reader->swf, text_clone(&reader->scratch, line), job);
    if (job->problem) {
        add_title(reader, line);
        return;
    }
    reader->format = SWF;
    for (size_t i = 0; i < reader->title_count; i++)
        visit(reader, &(struct trace_job){.line = reader->titles[i],
                                          .problem = "It is neither 18 numbers nor a comment."});
    visit(reader, job);
}

static void read_sacct_line(struct reader *reader, const char *line, struct trace_job *job)
{
    const char *cells[SACCT_COLUMN_COUNT] = {0};

    job->problem = sacct_split(&reader->scratch, &reader->sacct, line, cells);
    if (!job->problem && sacct_is_step(cells)) {
        reader->trace->steps++;
        return;
    }
    if (!job->problem)
        sacct_read_job(&reader->scratch, reader->trace, cells, job);
    /* Files that were joined have a header each. */
    if (!job->problem || !read_header(reader, line))
        visit(reader, job);
}

static void read_line(void *data)
{
    static const char mark[] = "\xef\xbb\xbf";
    struct reader *const reader = data;
    struct trace_job job = {.line = reader->line_number};
    char *line = reader->line;

    if (!line || strlen(line) < reader->line_length) {
        job.problem = line ? "It holds a NUL byte." : "It is longer than 256 KiB.";
        if (reader->format == UNDECIDED)
            stop(reader, "It is not UTF-8 text, plain or gzipped, in lines of up to 256 KiB.");
        visit(reader, &job);
        return;
    }
    line += strncmp(line, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    if (!line[strspn(line, " \t\r|,;\"\x1a")])
        return;

    const char *const start = line + strspn(line, " \t");
    if (reader->format == SACCT) {
        read_sacct_line(reader, line, &job);
    } else if (*start == ';' || *start == '#') {
        swf_read_comment(reader->arena, &reader->swf, start + 1);
    } else if (reader->format == SWF) {
        swf_read_job(&reader->scratch, &reader->swf, line, &job);
        visit(reader, &job);
    } else {
        read_first_lines(reader, line, &job);
    }
}

static void take_line(struct reader *reader, char *line, size_t length)
{
    if (line)
        line[length] = '\0';
    reader->line_number++;
    reader->line = line;
    reader->line_length = length;

    const bool done = arena_try(&reader->scratch, read_line, reader);
    arena_free(&reader->scratch);
    if (!done)
        arena_escape(reader->arena);
}

static const char *read_error(gzFile file)
{
    int code;

    gzerror(file, &code);
    if (code == Z_OK)
        return NULL;
    return code == Z_ERRNO ? strerror(errno) : "Its gzip data is damaged or cut short.";
}

static void read_lines(struct reader *reader)
{
    char *const buffer = arena_alloc(reader->arena, MAX_LINE_BYTES + 1, 1);
    size_t held = 0;
    bool too_long = false;
    char line_end = '\0';

    for (int got; !reader->stopped && (got = gzread(reader->file, buffer + held,
                                                    (unsigned)(MAX_LINE_BYTES - held))) > 0;) {
        char *const end = buffer + held + got;
        char *line = buffer;

        reader->trace->bytes_read = gzoffset(reader->file);
        if (!line_end)
            line_end = memchr(buffer, '\n', (size_t)got) ? '\n' : '\r';
        for (char *cut; !reader->stopped && (cut = memchr(line, line_end, (size_t)(end - line)));
             line = cut + 1, too_long = false)
            take_line(reader, too_long ? NULL : line, (size_t)(cut - line));
        held = (size_t)(end - line) % MAX_LINE_BYTES;
        too_long |= end - line == MAX_LINE_BYTES;
        memmove(buffer, line, held);
        if (too_long && reader->format == UNDECIDED)
            take_line(reader, NULL, 0);
    }
    if (!reader->stopped && read_error(reader->file))
        stop(reader, text_clone(reader->arena, read_error(reader->file)));
    if (!reader->stopped && (held > 0 || too_long))
        take_line(reader, too_long ? NULL : buffer, held);
}

static void close_file(void *data)
{
    const struct reader *const reader = data;

    if (reader->file)
        gzclose(reader->file);
}

const char *trace_read(struct arena *arena, struct trace *trace)
{
    struct reader *const reader = ARENA_NEW(arena, struct reader, 1);

    reader->arena = arena;
    reader->trace = trace;
    arena_defer(arena, close_file, reader);
    reader->file = gzdopen(trace->descriptor, "rb");
    if (!reader->file) {
        close(trace->descriptor);
        arena_escape(arena);
    }
    for (size_t i = 0; i < trace->alias_count; i++)
        swf_name_partition(arena, &reader->swf, trace->aliases[i].in_trace, trace->aliases[i].name);
    if (trace->format) {
        sacct_read_format(arena, &reader->sacct, trace->format);
        reader->format = SACCT;
        if (!sacct_has_size(&reader->sacct))
            return "--format names no column with a job's size: ReqTRES, ReqCPUS or NCPUS.";
    }
    read_lines(reader);
    if (!reader->stopped && reader->format == UNDECIDED)
        return reader->first_title ? why_unknown(reader->first_title) : "It holds no jobs.";
    return reader->error;
}

#include "plugins/job_submit/log_line.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_VALUE_BYTES = 1024
};

const char *log_quote(struct arena *arena, const char *text)
{
    const size_t length = text ? strnlen(text, MAX_VALUE_BYTES + 1) : 0;
    char *const escaped = ARENA_NEW(arena, char, 2 * length + 1);

    for (size_t from = 0, to = 0; from < length; from++) {
        if (text[from] == '"' || text[from] == '\\')
            escaped[to++] = '\\';
        escaped[to++] = text[from];
    }
    return text_format(arena, "\"%s\"", text_printable(arena, escaped, MAX_VALUE_BYTES));
}

/* A name as it is, if it is a plain one. */
static const char *word(struct arena *arena, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,";
    const size_t length = text ? strspn(text, plain) : 0;

    return length > 0 && length < MAX_VALUE_BYTES && !text[length] ? text : log_quote(arena, text);
}

const char *log_finding(struct arena *arena, const char *event, const struct finding *finding,
                        int64_t uid, const struct job *job)
{
    return text_format(
        arena,
        "spolicy: event=%s level=%s rule=%s uid=%" PRId64 " partition=%s job_name=%s message=%s",
        event, level_names[finding->level], word(arena, finding->rule), uid,
        word(arena, finding->partition ? finding->partition : job_text(job, OPT_PARTITION)),
        log_quote(arena, job_text(job, OPT_JOB_NAME)), log_quote(arena, finding->message));
}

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

    if (length > 0 && length < MAX_VALUE_BYTES && !text[length])
        return text;
    return log_quote(arena, text);
}

/* The keys that say which job a line is about. */
static const char *job_keys(struct arena *arena, int64_t uid, const char *partition,
                            const struct job *job)
{
    if (!partition)
        partition = job_text(job, OPT_PARTITION);
    return text_format(arena, "uid=%" PRId64 " partition=%s job_name=%s", uid,
                       word(arena, partition), log_quote(arena, job_text(job, OPT_JOB_NAME)));
}

const char *log_finding(struct arena *arena, const char *event, const struct finding *finding,
                        int64_t uid, const struct job *job)
{
    return text_format(arena, "spolicy: event=%s level=%s rule=%s %s message=%s", event,
                       level_names[finding->level], word(arena, finding->rule),
                       job_keys(arena, uid, finding->partition, job),
                       log_quote(arena, finding->message));
}

const char *log_entry(struct arena *arena, const struct log_entry *entry, int64_t uid,
                      const struct job *job)
{
    const char *const keys = job_keys(arena, uid, entry->partition, job);
    const char *const message = log_quote(arena, entry->message);

    if (entry->exception)
        return text_format(arena, "spolicy: event=exception exception=%s rule=%s %s reason=%s",
                           entry->exception, entry->rule, keys, message);
    return text_format(arena, "spolicy: event=log rule=%s %s message=%s", entry->rule, keys,
                       message);
}

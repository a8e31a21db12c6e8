#include "site/job_log.h"

enum {
    MAX_ENTRIES = 256
};

static bool say_the_same(const struct log_entry *a, const struct log_entry *b)
{
    return text_equal(a->rule, b->rule) && text_equal(a->exception, b->exception) &&
           text_equal(a->message, b->message);
}

void job_log_add(struct arena *arena, struct job_log *log, const struct log_entry *entry)
{
    if (log->count == MAX_ENTRIES)
        return;
    for (size_t i = 0; i < log->count; i++)
        if (say_the_same(&log->items[i], entry))
            return;
    *ARENA_PUSH(arena, log->items, log->count) = *entry;
}

struct job_log job_log_without_exceptions(struct arena *arena, const struct job_log *log)
{
    struct job_log rest = {0};

    for (size_t i = 0; i < log->count; i++)
        if (!log->items[i].exception)
            *ARENA_PUSH(arena, rest.items, rest.count) = log->items[i];
    return rest;
}

struct list job_log_exceptions(struct arena *arena, const struct job_log *log)
{
    struct list names = {0};

    for (size_t i = 0; i < log->count; i++)
        if (log->items[i].exception)
            list_add_new(arena, &names, log->items[i].exception);
    return names;
}

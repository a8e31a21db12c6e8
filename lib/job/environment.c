#include "job/environment.h"

#include <strings.h>

/* Of two with one name the last counts, as each is put into the job's environment in turn. */
static const char *value_in(const struct list *variables, const char *name)
{
    const size_t length = strlen(name);

    for (size_t i = variables->count; i-- > 0;) {
        const char *const entry = variables->items[i];
        if (entry && strncmp(entry, name, length) == 0 && entry[length] == '=')
            return entry + length + 1;
    }
    return NULL;
}

/* Whether a line of OPT_VARIABLES is about the variable. */
static bool is_about(const char *line, const char *name)
{
    return text_starts_with(line, name) && strchr("=\n", line[strlen(name)]);
}

struct list job_variable_changes(struct arena *arena, const struct job *job)
{
    char *rest = text_clone(arena, job_text(job, OPT_VARIABLES));
    struct list lines = {0};

    while (rest)
        list_add(arena, &lines, strsep(&rest, "\n"));
    return lines;
}

const char *job_variable(struct arena *arena, const struct job *job, const char *name)
{
    const struct list changes = job_variable_changes(arena, job);

    for (size_t i = 0; i < changes.count; i++)
        if (is_about(changes.items[i], name))
            return value_in(&changes, name);
    return value_in(&job->environment, name);
}

bool job_set_variable(struct arena *arena, struct job *job, const char *name, const char *value)
{
    const struct list changes = job_variable_changes(arena, job);
    const char *lines = NULL;

    if (value && strchr(value, '\n'))
        return false;
    for (size_t i = 0; i < changes.count; i++)
        if (!is_about(changes.items[i], name))
            lines = text_join(arena, lines, '\n', changes.items[i]);
    lines = text_join(arena, lines, '\n', value ? text_join(arena, name, '=', value) : name);
    if ((int64_t)strlen(lines) > option_table[OPT_VARIABLES].max)
        return false;
    job_set_text(job, OPT_VARIABLES, lines);
    return true;
}

static bool exports_all(const struct list *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (strcasecmp(wanted->items[i], "ALL") == 0)
            return true;
    return wanted->count == 0;
}

void job_export(struct arena *arena, struct job *job, char *const *outer)
{
    const struct list wanted = list_split(arena, job_named(job, "export"), ",");
    const bool takes_all = exports_all(&wanted);
    struct list all = {.items = (const char **)outer};
    struct list sent = {0};

    if (job->origin != ORIGIN_BATCH)
        return;
    for (; outer[all.count]; all.count++)
        if (takes_all || text_starts_with(outer[all.count], "SLURM_"))
            list_add(arena, &sent, outer[all.count]);
    for (size_t i = 0; i < wanted.count; i++) {
        const char *const item = wanted.items[i];
        if (strchr(item, '='))
            list_add(arena, &sent, item);
        else if (value_in(&all, item))
            list_add(arena, &sent, text_join(arena, item, '=', value_in(&all, item)));
    }
    job->environment = sent;
}

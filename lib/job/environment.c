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

const char *job_variable(const struct job *job, const char *name)
{
    return value_in(&job->environment, name);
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

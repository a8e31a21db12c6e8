#include "job/licenses.h"

#include "job/gres.h"
#include "job/numbers.h"

static struct list entries_of(struct arena *arena, const struct job *job, enum job_option option)
{
    return list_split(arena, job_text(job, option), ",;|");
}

/* A hierarchical resource may name its nodes before its count: "name(n[1-4]):2". */
static const char *name_of(struct arena *arena, const char *entry)
{
    return text_copy(arena, entry, strcspn(entry, ":=*("));
}

/* Slurm takes a colon with nothing after it for a count of 0. */
static int64_t count_of(const char *entry)
{
    const char *const colon = strpbrk(entry, ":=*");
    int64_t count = 0;

    if (!colon)
        return 1;
    if (colon[1] && !integer_parse(colon + 1, &count))
        return INT32_MAX;
    if (count < 0 || count > INT32_MAX)
        return INT32_MAX;
    return count;
}

/* A count for each task is written as those of GRES are, perhaps with a k. */
static int64_t count_per_task(const char *entry)
{
    const char *const colon = strpbrk(entry, ":=");
    int64_t count = 1;

    if (colon && !gres_count_parse(colon + 1, &count))
        return INT32_MAX;
    return count;
}

static void add(struct arena *arena, struct licenses *licenses, const char *entry, int64_t count)
{
    if (count > 0)
        *ARENA_PUSH(arena, licenses->items, licenses->count) =
            (struct license){name_of(arena, entry), count};
}

struct licenses job_licenses(struct arena *arena, const struct job *job)
{
    const struct list for_job = entries_of(arena, job, OPT_LICENSES);
    const struct list per_task = entries_of(arena, job, OPT_LICENSES_PER_TASK);
    const int64_t nodes = job_number(job, OPT_MIN_NODES, 1);
    const int64_t tasks =
        job_number(job, OPT_TASKS, times(nodes, job_number(job, OPT_TASKS_PER_NODE, 1)));
    struct licenses licenses = {0};

    for (size_t i = 0; i < for_job.count; i++)
        add(arena, &licenses, for_job.items[i], count_of(for_job.items[i]));
    for (size_t i = 0; i < per_task.count; i++)
        add(arena, &licenses, per_task.items[i],
            times(larger(tasks, 1), count_per_task(per_task.items[i])));
    return licenses;
}

static int64_t total_of(const struct licenses *licenses, const char *name)
{
    int64_t total = 0;

    for (size_t i = 0; i < licenses->count; i++)
        if (strcmp(licenses->items[i].name, name) == 0)
            total = plus(total, licenses->items[i].count);
    return total;
}

int64_t job_license_count(struct arena *arena, const struct job *job, const char *name)
{
    const struct licenses licenses = job_licenses(arena, job);

    return total_of(&licenses, name);
}

static bool offers_choice(const struct job *job, enum job_option option)
{
    return job_has(job, option) && strchr(job_text(job, option), '|');
}

bool job_add_licenses(struct arena *arena, struct job *job, const struct list *entries)
{
    const struct licenses before = job_licenses(arena, job);

    if (offers_choice(job, OPT_LICENSES))
        return false;
    for (size_t i = 0; i < entries->count; i++)
        if (total_of(&before, name_of(arena, entries->items[i])) == 0)
            job_set_text(job, OPT_LICENSES,
                         text_join(arena, job_text(job, OPT_LICENSES), ',', entries->items[i]));
    return true;
}

void job_remove_licenses(struct arena *arena, struct job *job, const struct list *entries)
{
    struct list names = {0};

    for (size_t i = 0; i < entries->count; i++)
        list_add(arena, &names, name_of(arena, entries->items[i]));
    FOR_EACH_OPTION (option, LICENSE_OPTIONS) {
        const struct list old = entries_of(arena, job, option);
        struct list kept = {0};

        for (size_t i = 0; i < old.count; i++)
            if (!list_has(&names, name_of(arena, old.items[i])))
                list_add(arena, &kept, old.items[i]);
        if (kept.count < old.count)
            job_set_text(job, option,
                         list_join(arena, &kept, offers_choice(job, option) ? "|" : ","));
    }
}

const char *licenses_in_tres(struct arena *arena, const char *tres)
{
    static const char word[] = "license";
    struct list entries = {0};

    /* Slurm looks for the word anywhere, and needs no slash after it. */
    for (const char *at = tres; (at = strstr(at, word));) {
        at += strlen(word);
        if (!character_take(&at, '/'))
            character_take(&at, ':');

        const size_t length = strcspn(at, ",");
        list_add(arena, &entries, text_copy(arena, at, length));
        at += length;
    }
    return list_join(arena, &entries, ",");
}

#include "job/gres.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const char gpu[] = "gpu";

static enum job_option gpu_option(enum gres_scope scope)
{
    return (enum job_option)(OPT_GPUS + (int)scope);
}

static enum job_option other_option(enum gres_scope scope)
{
    return (enum job_option)(OPT_GRES_PER_JOB + (int)scope);
}

bool gres_is_gpu(const struct gres *gres)
{
    return strcmp(gres->name, gpu) == 0;
}

/* 0 for a word that is no unit. */
static int64_t unit_size(const char *unit)
{
    static const char letters[] = "kmgtp";
    const char *const letter = strchr(letters, letter_lower(*unit));
    const bool is_decimal = strcasecmp(unit + 1, "b") == 0;
    const bool is_binary = !unit[1] || strcasecmp(unit + 1, "ib") == 0;
    int64_t size = 1;

    if (!letter || !(is_decimal || is_binary))
        return 0;
    for (const char *power = letters; power <= letter; power++)
        size = times(size, is_decimal ? 1000 : 1024);
    return size;
}

bool gres_count_parse(const char *text, int64_t *count)
{
    int64_t number;

    if (!digits_read(&text, &number))
        return false;

    const int64_t unit = *text ? unit_size(text) : 1;
    if (unit > 0)
        *count = times(number, unit);
    return unit > 0;
}

/* Whether a name or a type, once written first in an entry, would be read as Slurm's prefix. */
static bool is_prefix(const char *word)
{
    return word && text_starts_with(word, "gres") && (!word[4] || word[4] == '/');
}

/* Reads the entry at *text, which it cuts up in place, and moves past it and its comma. */
static bool entry_parse(char **text, const char *name, struct gres *gres)
{
    const char *parts[3] = {name};
    size_t count = name != NULL;
    char *at = *text;

    if (text_starts_with(at, "gres") && (at[4] == ':' || at[4] == '/')) {
        at += strlen("gres:");
        count = 0;
    }
    for (char end = ':'; end == ':' || end == '='; at += end != '\0') {
        const size_t length = strcspn(at, ":=,");
        if (length == 0 || count == COUNT_OF(parts))
            return false;
        parts[count++] = at;
        at += length;
        end = *at;
        *at = '\0';
    }
    *text = at;

    *gres = (struct gres){parts[0], NULL, 1};
    if (count > 1 && gres_count_parse(parts[count - 1], &gres->count))
        count--;
    if (count > 1)
        gres->type = parts[1];
    return count <= 2 && !is_prefix(gres->name) && !is_prefix(gres->type);
}

/* Puts the entry in place of one with its name and type, or else at the end if there is room. */
static bool list_put(struct arena *arena, struct gres_list *list, const struct gres *gres)
{
    for (struct gres *old = list->items; old && old < list->items + list->count; old++)
        if (text_equal(old->name, gres->name) && text_equal(old->type, gres->type)) {
            *old = *gres;
            return true;
        }
    if (list->count >= MAX_GRES_ITEMS)
        return false;
    *ARENA_PUSH(arena, list->items, list->count) = *gres;
    return true;
}

bool gres_parse(struct arena *arena, const char *text, const char *name, struct gres_list *list)
{
    char *at = text_clone(arena, text ? text : "");

    for (at += strspn(at, ","); *at; at += strspn(at, ",")) {
        struct gres gres;
        if (!entry_parse(&at, name, &gres))
            return false;
        if (gres.count > 0 && !list_put(arena, list, &gres))
            return false;
    }
    return true;
}

int64_t gres_total(const struct gres_list *list, const char *name)
{
    int64_t total = 0;

    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            total = plus(total, list->items[i].count);
    return total;
}

static const char *amount_format(struct arena *arena, const struct gres *gres)
{
    const int64_t mebi = INT64_C(1024) * 1024;
    const char *const count = gres->count % mebi == 0 ? size_format(arena, gres->count / mebi)
                                                      : text_format(arena, "%" PRId64, gres->count);

    return gres->type ? text_join(arena, gres->type, ':', count) : count;
}

const char *gres_format(struct arena *arena, const struct gres *gres)
{
    return text_join(arena, gres->name, ':', amount_format(arena, gres));
}

struct gres_list job_gres(struct arena *arena, const struct job *job, enum gres_scope scope)
{
    struct gres_list list = {0};

    if (job_has(job, gpu_option(scope)))
        gres_parse(arena, job_text(job, gpu_option(scope)), gpu, &list);
    if (job_has(job, other_option(scope)))
        gres_parse(arena, job_text(job, other_option(scope)), NULL, &list);
    return list;
}

size_t job_gres_entries(const struct job *job)
{
    size_t count = 0;

    FOR_EACH_OPTION (option, job->present & GRES_OPTIONS)
        for (const char *at = job_text(job, option); at; at = strchr(at + 1, ','))
            count++;
    return count;
}

void job_set_gres(struct arena *arena, struct job *job, enum gres_scope scope,
                  const struct gres_list *list)
{
    const char *gpus = NULL;
    const char *others = NULL;

    for (size_t i = 0; i < list->count; i++) {
        const struct gres *const gres = &list->items[i];
        if (gres->count > 0 && gres_is_gpu(gres))
            gpus = text_join(arena, gpus, ',', amount_format(arena, gres));
        else if (gres->count > 0)
            others = text_join(arena, others, ',', gres_format(arena, gres));
    }
    job_set_text(job, gpu_option(scope), gpus);
    job_set_text(job, other_option(scope), others);
}

const char *job_gpu_type(struct arena *arena, const struct job *job)
{
    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct gres_list list = job_gres(arena, job, scope);
        for (size_t i = 0; i < list.count; i++)
            if (gres_is_gpu(&list.items[i]) && list.items[i].type)
                return list.items[i].type;
    }
    return NULL;
}

int64_t job_gpus(struct arena *arena, const struct job *job, enum gres_scope scope)
{
    if (!job_has(job, gpu_option(scope)))
        return 0;

    const struct gres_list list = job_gres(arena, job, scope);
    return gres_total(&list, gpu);
}

void job_set_gpus(struct arena *arena, struct job *job, enum gres_scope scope, int64_t count)
{
    const struct gres gres = {gpu, job_gpu_type(arena, job), count};

    job_set_text(job, gpu_option(scope), count > 0 ? amount_format(arena, &gres) : NULL);
}

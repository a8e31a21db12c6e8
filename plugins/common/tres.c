#include "plugins/common/tres.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "plugins/common/host.h"

#define GPU_BINDING GRES_PREFIX "gpu:per_task:"

/* Slurm searches the whole string for its prefix, so it may find one anywhere. */
static bool may_be_gres(const char *entry)
{
    return strstr(entry, "gres") != NULL;
}

/* Some releases read "+2" or " 2" as a count, and a lone suffix such as "k" as a count of 0. */
static bool is_plain_word(const char *word)
{
    if (*word >= '0' && *word <= '9')
        return true;

    const bool suffix = *word && strchr("kmgtp", tolower((unsigned char)*word)) &&
                        (!word[1] || !strcasecmp(word + 1, "b") || !strcasecmp(word + 1, "ib"));

    return isalpha((unsigned char)*word) && !suffix;
}

static bool entry_read(struct arena *arena, const char *entry, struct gres_list *list)
{
    if (!text_starts_with(entry, GRES_PREFIX))
        return false;

    const char *const name = entry + strlen(GRES_PREFIX);
    const char *const equals = strchr(name, '=');
    const char *const last = equals ? equals : strrchr(name, ':');
    /* What scontrol sends for "Gres=". */
    if (!*name)
        return true;
    if (equals && (!TRES_TAKES_EQUALS || strpbrk(equals + 1, ":=")))
        return false;
    return (!last || is_plain_word(last + 1)) && gres_parse(arena, entry, NULL, list);
}

bool tres_read(struct arena *arena, const char *text, struct gres_list *list)
{
    const size_t limit = (size_t)option_table[OPT_GRES].max;
    const size_t length = strnlen(text, limit + 1);
    char *rest = text_copy(arena, text, length);

    if (length > limit)
        return false;
    for (const char *entry; (entry = strsep(&rest, ","));)
        if (may_be_gres(entry) && !entry_read(arena, entry, list))
            return false;
    /* Slurm's counts wrap around. */
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].count >= UNLIMITED)
            return false;
    return true;
}

bool tres_read_per_gpu(struct arena *arena, const char *text, int64_t *amount)
{
    struct gres_list list = {0};

    *amount = may_be_gres(text) ? 0 : -1;
    if (!tres_read(arena, text, &list))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        if (!gres_is_gpu(&list.items[i]))
            return false;
        *amount = larger(*amount, list.items[i].count);
    }
    return true;
}

static struct list entries_but(struct arena *arena, const char *text, const char *prefix)
{
    const struct list entries = list_split(arena, text, ",");
    struct list kept = {0};

    for (size_t i = 0; i < entries.count; i++)
        if (!text_starts_with(entries.items[i], prefix))
            list_add(arena, &kept, entries.items[i]);
    return kept;
}

const char *tres_with_gres(struct arena *arena, const char *text, const struct gres_list *list,
                           enum gres_scope scope)
{
    struct list entries = entries_but(arena, text, GRES_PREFIX);

    for (size_t i = 0; i < list->count; i++) {
        char *const entry =
            text_format(arena, GRES_PREFIX "%s", gres_format(arena, &list->items[i]));
        if (scope == PER_TASK)
            *strrchr(entry, ':') = TRES_PER_TASK_SEPARATOR;
        list_add(arena, &entries, entry);
    }
    return list_join(arena, &entries, ",");
}

const char *tres_with_cpus(struct arena *arena, const char *text, int64_t cpus)
{
    struct list entries = entries_but(arena, text, "cpu");

    if (TRES_PER_TASK_HAS_CPUS && cpus > 0)
        list_add(arena, &entries,
                 text_format(arena, "cpu%c%" PRId64, TRES_PER_TASK_SEPARATOR, cpus));
    return list_join(arena, &entries, ",");
}

const char *tres_rebind(struct arena *arena, const char *binding, int64_t gpus_per_task)
{
    const struct list entries = list_split(arena, binding, "+");
    struct list kept = {0};

    for (size_t i = 0; i < entries.count; i++)
        if (!text_starts_with(entries.items[i], GPU_BINDING))
            list_add(arena, &kept, entries.items[i]);
        else if (gpus_per_task > 0)
            list_add(arena, &kept, text_format(arena, GPU_BINDING "%" PRId64, gpus_per_task));
    return list_join(arena, &kept, "+");
}

const char *tres_per_gpu(struct arena *arena, int64_t amount)
{
    return text_format(arena, GRES_PREFIX "gpu:%" PRId64, amount);
}

/* Slurm's host lists are held as void *, since their type differs between releases. */
#include "plugins/common/hosts.h"

#include <stdlib.h>

#include "plugins/common/host.h"

enum {
    MAX_HOSTS = 200000,
    /* Slurm ends the program on a list of too many ranges. */
    MAX_HOST_LIST_BYTES = 64 * 1024,
    MAX_INNER_RANGES = 8
};

/* What must be freed if the arena runs out. */
struct held {
    void *hosts;
    char *name;
};

static void release(void *data)
{
    const struct held *const held = data;

    free(held->name);
    if (held->hosts)
        slurm_hostlist_destroy(held->hosts);
}

static struct held *hold(struct arena *arena, const char *hosts)
{
    struct held *const held = ARENA_NEW(arena, struct held, 1);

    arena_defer(arena, release, held);
    held->hosts = slurm_hostlist_create(hosts);
    return held;
}

/* Slurm writes out each number of a range that does not end its name, as in rack[1-4]n[1-8], before
 * anything can be counted. */
static size_t count_inner_ranges(const char *hosts)
{
    size_t count = 0;

    for (const char *end = strchr(hosts, ']'); end; end = strchr(end + 1, ']'))
        if (end[1] != '\0' && end[1] != ',')
            count++;
    return count;
}

bool hosts_expand(struct arena *arena, const char *hosts, struct list *names)
{
    if (strlen(hosts) > MAX_HOST_LIST_BYTES || count_inner_ranges(hosts) > MAX_INNER_RANGES)
        return false;

    struct held *const held = hold(arena, hosts);
    if (!held->hosts || (unsigned)slurm_hostlist_count(held->hosts) > MAX_HOSTS)
        return false;
    while ((held->name = slurm_hostlist_shift(held->hosts))) {
        list_add(arena, names, text_clone(arena, held->name));
        free(held->name);
    }
    return true;
}

const char *hosts_format(struct arena *arena, const struct list *names)
{
    const struct held *const held = hold(arena, NULL);

    for (size_t i = 0; i < names->count; i++)
        slurm_hostlist_push_host(held->hosts, names->items[i]);
    slurm_hostlist_uniq(held->hosts);
    return host_text_take(arena, slurm_hostlist_ranged_string_xmalloc(held->hosts));
}

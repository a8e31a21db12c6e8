/* Slurm's host lists are held as void *, since their type differs between releases. */
#include "plugins/common/hosts.h"

#include "plugins/common/host.h"

static void release(void *data)
{
    void *const *const hosts = data;

    if (*hosts)
        slurm_hostlist_destroy(*hosts);
}

const char *hosts_format(struct arena *arena, const struct list *names)
{
    void **const hosts = ARENA_NEW(arena, void *, 1);

    arena_defer(arena, release, hosts);
    *hosts = slurm_hostlist_create(NULL);
    for (size_t i = 0; i < names->count; i++)
        slurm_hostlist_push_host(*hosts, names->items[i]);
    slurm_hostlist_uniq(*hosts);
    return host_text_take(arena, slurm_hostlist_ranged_string_xmalloc(*hosts));
}

#include "typed_hosts.h"

#include <slurm/slurm.h>
#include <stdlib.h>

#include "base/text.h"

static const char *hosts_in_file(struct arena *arena, const char *path)
{
    char *const hosts = slurm_read_hostfile(path, (int)NO_VAL);

    arena_defer(arena, free, hosts);
    return hosts;
}

static const char *in_ranges(struct arena *arena, const char *hosts, enum host_form form)
{
    /* Room for the list, should sorting take all its ranges apart. */
    const size_t size = (size_t)1024 * 1024 + 2 * strlen(hosts);
    char *const text = arena_alloc(arena, size, 1);
    void *const hostlist = slurm_hostlist_create(hosts); /* its type differs between releases */

    if (!hostlist)
        return NULL;
    if (form == HOSTS_ONCE)
        slurm_hostlist_uniq(hostlist);

    const bool fits = slurm_hostlist_ranged_string(hostlist, size, text) >= 0;
    slurm_hostlist_destroy(hostlist);
    return fits ? text : NULL;
}

const char *typed_hosts_resolve(struct arena *arena, const char *hosts, enum host_form form)
{
    if (strchr(hosts, '/'))
        hosts = hosts_in_file(arena, hosts);
    return hosts && form != HOSTS_AS_TYPED ? in_ranges(arena, hosts, form) : hosts;
}

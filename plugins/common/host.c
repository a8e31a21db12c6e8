#include "plugins/common/host.h"

#include <string.h>
#include <time.h>

void host_text_set(char **field, const char *text)
{
    char *const copy = text ? slurm_xstrdup(text) : NULL;

    slurm_xfree((void **)field);
    *field = copy;
}

const char *host_text_take(struct arena *arena, char *text)
{
    const char *const copy = text_clone(arena, text);

    slurm_xfree((void **)&text);
    return copy;
}

const char *host_policy_path(struct arena *arena)
{
    return host_text_take(arena, slurm_get_extra_conf_path("policy.yaml"));
}

const char *host_running_partition(struct arena *arena, const char *partitions)
{
    return partitions ? text_copy(arena, partitions, strcspn(partitions, ",")) : NULL;
}

int64_t host_date(time_t instant)
{
    struct tm local;

    return localtime_r(&instant, &local) ? instant + local.tm_gmtoff : instant;
}

int64_t host_now(void)
{
    return host_date(time(NULL));
}

time_t host_instant(int64_t date)
{
    const time_t seconds = date;
    struct tm wall;

    if (!gmtime_r(&seconds, &wall))
        return seconds;
    wall.tm_isdst = -1;
    return mktime(&wall);
}

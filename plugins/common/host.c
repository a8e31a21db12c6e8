#include "plugins/common/host.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

struct zone {
    uint32_t minute; /* since 1970 */
    int32_t offset;
};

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
    /* Each submission needs this, and localtime_r() is slow. Clocks change on a whole minute. */
    static _Atomic struct zone latest;
    const time_t now = time(NULL);
    struct zone zone = latest;

    if (zone.minute != now / 60)
        latest = zone = (struct zone){(uint32_t)(now / 60), (int32_t)(host_date(now) - now)};
    return now + zone.offset;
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

#include "site/site.h"

#include <stdlib.h>
#include <string.h>

const char *const mode_names[] = {"enforce", "warn", "audit"};
const char *const reserve_for_names[] = {"gpu_jobs", "idle_gpus"};
const char *const hardware_source_names[] = {"policy", "slurm"};
const char *const whole_nodes_names[] = {"off", "force", "require"};

bool partition_is_glob(const struct partition *partition)
{
    return partition->name && strpbrk(partition->name, "*?[");
}

static int compare_name(const void *name, const void *entry)
{
    return strcmp(name, (*(const struct partition *const *)entry)->name);
}

const struct partition *site_partition(const struct site *site, const char *name)
{
    if (!name)
        return &site->anywhere;

    const struct partition *const *const found = bsearch(
        name, site->by_name, site->partition_count, sizeof(const struct partition *), compare_name);
    if (found)
        return *found;
    for (size_t i = 0; i < site->partition_count; i++)
        if (text_glob(site->partitions[i].name, name))
            return &site->partitions[i];
    return &site->defaults;
}

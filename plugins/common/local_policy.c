#include "plugins/common/local_policy.h"

#include <string.h>

#include "plugins/common/host.h"

/* Without a slurm.conf of its own, a node works from a copy in one of these places. Slurm ships no
 * other file there. */
static bool is_configless(const char *path)
{
    return strstr(path, "/conf-cache/") || text_starts_with(path, "/run/slurm/conf/") ||
           text_starts_with(path, "/proc/");
}

const struct policy *local_policy_load(struct arena *arena)
{
    const char *const path = host_policy_path(arena);
    const struct load_options options = {
        .path = is_configless(path) ? SLURM_CONFDIR "/policy.yaml" : path,
        .check_owners = true,
        .trusted_uid = slurm_conf.slurm_user_id,
    };
    const struct policy *const policy = policy_load_into(arena, &options);

    return policy->error.message ? NULL : policy;
}

#include "plugins/common/local_policy.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugins/common/host.h"

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* Whether this machine gets slurm.conf from the controller. `path` is where Slurm would have the
 * policy. */
static bool is_configless(struct arena *arena, const char *path)
{
    const int folder_length = (int)(strlen(path) - strlen("policy.yaml"));
    const bool is_slurmds_copy = strstr(path, "/conf-cache/") != NULL;
    const bool is_sackds_copy = text_glob("/run/*/conf/*", path);
    const bool is_in_memory = text_starts_with(path, "/proc/");

    if (is_slurmds_copy || is_sackds_copy || is_in_memory)
        return true;
    /* A client that fetched the file by itself names the folder that Slurm was built with. */
    return !getenv("SLURM_CONF") &&
           !exists(text_format(arena, "%.*sslurm.conf", folder_length, path));
}

static const char *local_path(struct arena *arena)
{
    const char *const path = host_policy_path(arena);

    if (!exists(path) && is_configless(arena, path))
        return SLURM_CONFDIR "/policy.yaml";
    return path;
}

const struct policy *local_policy_load(struct arena *arena)
{
    const struct load_options options = {
        .path = local_path(arena),
        .check_owners = true,
        .trusted_uid = slurm_conf.slurm_user_id,
    };
    const struct policy *const policy = policy_load_into(arena, &options);

    return policy->error.message ? NULL : policy;
}

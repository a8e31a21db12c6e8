/* What the spolicy command must know of Slurm's releases. */
#ifndef SPOLICY_PLUGINS_RELEASE_H
#define SPOLICY_PLUGINS_RELEASE_H

#include <slurm/slurm.h>
#include <stdbool.h>

/* Its name until some release after 24.11. */
#if !HAVE_DECL_SLURM_FREE_CONF
#define slurm_free_conf slurm_free_ctl_conf
#endif

#define RESTRICTED_CORES_RELEASE SLURM_VERSION_NUM(24, 5, 0)

/* The release YEAR.MONTH, as Slurm numbers it. */
static inline long release_number(long year, long month)
{
    return SLURM_VERSION_NUM(year, month, 0);
}

/* Whether slurm.conf takes RestrictedCoresPerGPU. */
static inline bool release_restricts_cores(long release)
{
    return release >= RESTRICTED_CORES_RELEASE;
}

static inline int node_restricted_cores(const node_info_t *node)
{
#if SLURM_VERSION_NUMBER >= RESTRICTED_CORES_RELEASE
    return node->res_cores_per_gpu;
#else
    (void)node;
    return 0;
#endif
}

#endif

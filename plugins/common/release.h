/* What the reader of the cluster view and the spolicy command must know of Slurm's releases. */
#ifndef SPOLICY_PLUGINS_RELEASE_H
#define SPOLICY_PLUGINS_RELEASE_H

#include <slurm/slurm.h>
#include <stdbool.h>

/* Its name until some release after 24.11. */
#if !HAVE_DECL_SLURM_FREE_CONF
#define slurm_free_conf slurm_free_ctl_conf
#endif

/* The bits of SelectTypeParameters were renamed in 25.11. */
#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(25, 11, 0)
#define SELECT_SOCKET CR_SOCKET
#define SELECT_CORE CR_CORE
#define SELECT_MEMORY CR_MEMORY
#define SELECT_ONE_TASK_PER_CORE CR_ONE_TASK_PER_CORE
#endif

/* The bit of slurm_conf_t's accounting_storage_enforce, which no public header names. */
#define ENFORCES_LIMITS 0x2

/* Whether slurmctld hides a powered-down cloud node even from root, as it does by default. */
#define CAN_HIDE_CLOUD_NODES (SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 2, 0))

/* Whether a partition's AllowAccounts and DenyAccounts cover the accounts below those named. */
#define ACCESS_COVERS_SUB_ACCOUNTS (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0))

/* Every release exports this, and no public header declares it. */
char *slurm_reservation_flags_string(reserve_info_t *reservation);

#define RESTRICTED_CORES_RELEASE SLURM_VERSION_NUM(24, 5, 0)

/* Reads "24.11" or "24.11.5" as Slurm numbers 24.11.0. Returns false if it is no release. */
bool release_parse(const char *text, long *release);

/* The same. For NULL, or a text that is no release, it is the one that this was built for. */
long release_of(const char *text);

/* Whether slurm.conf takes RestrictedCoresPerGPU. */
static inline bool release_restricts_cores(long release)
{
    return release >= RESTRICTED_CORES_RELEASE;
}

/* The node's RestrictedCoresPerGPU, or 0. */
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

/* Keeps the last good policy in force: loads it, reloads it when its files change, and saves a copy
 * for the next start. It tries again after a failure that may pass. It knows nothing of Slurm. */
#ifndef SPOLICY_PLUGINS_KEEPER_H
#define SPOLICY_PLUGINS_KEEPER_H

#include "policy.h"

struct keeper_options {
    const char *path;      /* of policy.yaml */
    const char *copy_path; /* of the last-good copy */
    uid_t trusted_uid;
    int64_t poll_ms;
    int64_t quiet_ms; /* how long the files must stay as they are before they are loaded */
    void (*log)(bool is_error, const char *line);
    /* Told of each load that is acted on: a good policy just before it is put in force, or a broken
     * one, with its error. The policy lasts only for the call. It may be NULL. */
    void (*loaded)(const struct policy *policy, bool from_copy);
};

/* A policy that stays valid until it is returned, whatever is loaded meanwhile. */
struct lease {
    struct policy *policy;
    _Atomic size_t holders;
};

/* Returns once the first load is over, or NULL if the system is out of memory or threads. The
 * strings in `options` must outlive the keeper. */
struct keeper *keeper_start(const struct keeper_options *options);

/* Takes NULL. Leases stay valid. */
void keeper_stop(struct keeper *keeper);

/* NULL if there has never been a good policy. Any thread may call it. */
struct lease *keeper_lease(struct keeper *keeper);

/* Takes NULL. */
void lease_return(struct lease *lease);

#endif

/* A cache of user and group names. A directory server can take seconds to answer, while a request
 * holds slurmctld's locks, so only the cache's own threads ask it. It knows nothing of Slurm. */
#ifndef SPOLICY_PLUGINS_NAMES_H
#define SPOLICY_PLUGINS_NAMES_H

#include "plugins/job_submit/directory.h"
#include "policy.h"

/* Starts a cache of the system's directory. A name is looked up again when it is `fresh_ms` old,
 * and kept if that fails. Returns NULL if the system is out of memory or threads. */
struct names *names_start(int64_t fresh_ms);

/* The same for any directory. A request waits at most `patience_ms` for it. */
struct names *names_start_with(directory_function *ask, int64_t fresh_ms, int64_t patience_ms);

/* Waits for the look-ups that are under way. Takes NULL. */
void names_stop(struct names *names);

/* Fills in the context's user and, `with_groups`, its group and groups. A user that the directory
 * has never known has no name. Returns false if there is no answer yet, after at most 250 ms; a
 * later call may find one. Any thread may call it. */
bool names_get(struct names *names, struct arena *arena, uid_t uid, gid_t gid, bool with_groups,
               struct context *context);

#endif

/* A cache of user and group names. A directory server can take seconds to answer, so only a user's
 * first job waits for it; a thread keeps the names fresh from then on. It knows nothing of Slurm.
 */
#ifndef SPOLICY_PLUGINS_NAMES_H
#define SPOLICY_PLUGINS_NAMES_H

#include "policy.h"

/* A name is looked up again when it is `fresh_ms` old. Returns NULL if the system is out of memory
 * or threads. */
struct names *names_start(int64_t fresh_ms);

/* Takes NULL. */
void names_stop(struct names *names);

/* Fills in the context's user and, `with_groups`, its group and groups. A user that the system does
 * not know has no name. Returns false if the system could not say. Any thread may call it. */
bool names_get(struct names *names, struct arena *arena, uid_t uid, gid_t gid, bool with_groups,
               struct context *context);

#endif

/* Tells a person at a terminal what the policy changes in their job. */
#ifndef SPOLICY_PLUGINS_NOTES_H
#define SPOLICY_PLUGINS_NOTES_H

#include "policy.h"

/* Lines such as "memory: 4027M per core, the nextgen default". The verdict must be traced. */
struct list notes_of(struct arena *arena, const struct policy *policy, const struct job *before,
                     const struct verdict *verdict);

#endif

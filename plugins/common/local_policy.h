/* The policy as a login or compute node has it. */
#ifndef SPOLICY_PLUGINS_LOCAL_POLICY_H
#define SPOLICY_PLUGINS_LOCAL_POLICY_H

#include "policy.h"

/* Returns NULL, and says nothing, if it is missing or the controller would call it broken. The
 * policy lives as long as the arena. */
const struct policy *local_policy_load(struct arena *arena);

#endif

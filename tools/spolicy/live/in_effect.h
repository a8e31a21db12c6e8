/* A policy's tables with what it leaves to Slurm filled in, for the subcommands that print them. */
#ifndef SPOLICY_TOOL_LIVE_IN_EFFECT_H
#define SPOLICY_TOOL_LIVE_IN_EFFECT_H

#include "tools/spolicy/common/command.h"

/* Under `hardware: slurm` these return a copy with a row for each of the cluster's partitions, and
 * Slurm's nodes. It is for printing, not for judging. Otherwise, or if the cluster is NULL, they
 * return the policy itself. */

/* The limits and defaults are the policy's own. */
const struct policy *policy_with_nodes(struct arena *arena, const struct policy *policy,
                                       const struct cluster *cluster);

/* They are what a job meets: the stricter of two limits, and Slurm's default where the policy has
 * none. */
const struct policy *policy_in_effect(struct arena *arena, const struct policy *policy,
                                      const struct cluster *cluster);

#endif

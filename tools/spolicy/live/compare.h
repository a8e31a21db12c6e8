/* A comparison of a policy with the running Slurm, while it is under way. */
#ifndef SPOLICY_TOOL_LIVE_COMPARE_H
#define SPOLICY_TOOL_LIVE_COMPARE_H

#include "cluster.h"

struct comparison {
    struct arena *arena;
    const struct policy *policy;
    const struct live_cluster *cluster;
    struct list *differences;
};

void differ(const struct comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);

/* A policy names no hosts, so each node is paired with a node type that describes it. */
void compare_nodes(const struct comparison *comparison, const struct partition *row,
                   const struct live_partition *live);

#endif

/* The cluster view in a policy's terms. A policy's node type has the same features on all of its
 * nodes, so one of the view's types can be several groups. */
#ifndef SPOLICY_TOOL_LIVE_GROUPS_H
#define SPOLICY_TOOL_LIVE_GROUPS_H

#include "site/cluster.h"

struct node_group {
    struct node_type type; /* with this group's count and features */
    const struct slurm_node **nodes;
};

/* In the order of their first nodes' names. */
struct node_groups {
    const struct cluster *cluster;
    struct node_group *items;
    size_t count;
};

/* Unless `by_features`, nodes that differ only in their features are alike, and have none. */
struct node_groups node_groups_of(struct arena *arena, const struct cluster *cluster,
                                  bool by_features);

/* How many of the group's nodes the partition has. */
int64_t group_count_in(const struct node_groups *groups, const struct node_group *group,
                       const struct slurm_partition *partition);

/* Their names; with no partition, those of all its nodes. */
struct list group_names_in(struct arena *arena, const struct node_groups *groups,
                           const struct node_group *group, const struct slurm_partition *partition);

/* "node[1-4,7]", cut short if it is long. */
const char *hosts_in_brief(struct arena *arena, const struct list *names);

/* Slurm's default time, or UNLIMITED if it sets none. */
int64_t slurm_default_time(const struct slurm_partition *partition);

/* DefMemPerCPU for a core. It is UNLIMITED if Slurm sets none, or if the nodes differ in their
 * threads, since it then has no one value. */
int64_t slurm_default_memory_per_core(const struct slurm_partition *partition);

/* The least RestrictedCoresPerGPU of the partition's GPU nodes; 0 if it has none. */
int64_t slurm_restricted_cores(const struct slurm_partition *partition);

#endif

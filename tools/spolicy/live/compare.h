/* Compares a policy with what Slurm knows, for `spolicy check --live`. */
#ifndef SPOLICY_TOOL_LIVE_COMPARE_H
#define SPOLICY_TOOL_LIVE_COMPARE_H

#include "groups.h"
#include "tools/spolicy/common/command.h"

struct comparison {
    struct arena *arena;
    const struct policy *policy;
    const struct cluster *cluster;
    const char *slurm_conf; /* this machine's, if it is that cluster's; else NULL */

    /* What is found, as sentences. */
    struct list differences; /* where the two disagree */
    struct list notes;       /* advice */
    bool nodes_differ;
};

/* Fills in what is found. */
void compare(struct comparison *comparison);

/* The rest is for the parts of the comparison. */

/* These add a sentence, and make it safe to show. */
void differ(struct comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);
void advise(struct comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);

/* A policy names no hosts, so each node is paired with a node type that describes it. */
void compare_nodes(struct comparison *comparison, const struct node_groups *groups,
                   const struct partition *row, const struct slurm_partition *partition);

/* Each partition's presence, nodes, limits and defaults. */
void compare_partitions(struct comparison *comparison);

/* Whether Slurm can hold the partition's reserve of cores, and does. */
void compare_reserve(struct comparison *comparison, const struct partition *row,
                     const struct slurm_partition *partition);

/* Whether Slurm loads the plugins that the policy needs, and none that can undo it. */
void compare_plugins(struct comparison *comparison);

#endif

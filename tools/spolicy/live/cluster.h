/* The running Slurm, read through libslurm and put in a policy's terms. */
#ifndef SPOLICY_TOOL_LIVE_CLUSTER_H
#define SPOLICY_TOOL_LIVE_CLUSTER_H

#include "tools/spolicy/common/command.h"

/* Nodes that are alike. Cores and memory are those left for jobs. */
struct node_group {
    struct node_type type; /* has no name; `arch` is NULL until one of the nodes has been up */
    int64_t cores_reserved_per_gpu;
    struct list hosts;
};

/* What Slurm does not set is UNLIMITED. */
struct live_partition {
    const char *name;
    struct list *hosts; /* one list for each node group */
    int64_t default_time_min;
    int64_t max_time_min;
    int64_t max_nodes;
    int64_t default_memory_per_core_mib;
    bool exclusive;
};

/* A QOS's totals. Their `cores` are Slurm's CPUs. */
struct live_qos {
    const char *name;
    struct totals user;
    struct totals account;
};

struct live_cluster {
    const char *name;
    const char *default_partition; /* this and the next three may be NULL */
    const char *job_submit_plugins;
    const char *cli_filter_plugins;
    const char *plugstack;
    bool has_slurmdbd;
    struct node_group *groups;
    size_t group_count;
    struct live_partition *partitions;
    size_t partition_count;
};

/* This machine's slurm.conf, or NULL. */
const char *slurm_conf_path(void);

/* Whether this machine has a slurm.conf, or is told where to fetch one. libslurm ends the program
 * without one, and may take a minute to. */
bool slurm_is_configured(void);

/* Returns NULL, having said why, if Slurm cannot be asked. Unless `by_features`, nodes that differ
 * only in their features are alike. */
const struct live_cluster *cluster_read(struct arena *arena, bool by_features);

/* After cluster_read(). Returns the number of QOS; 0 if slurmdbd does not answer. */
size_t cluster_read_qos(struct arena *arena, const struct live_cluster *cluster,
                        struct live_qos **qos);

/* "node[1-4,7]", cut short if it is long. */
const char *hosts_format(struct arena *arena, const struct list *hosts);

#endif

/* The cluster view: what Slurm itself knows, as a second input beside the policy. A view never
 * changes, so threads share it with no lock. A limit that Slurm does not set is UNLIMITED, and a
 * default that it does not set is 0. */
#ifndef SPOLICY_SITE_CLUSTER_H
#define SPOLICY_SITE_CLUSTER_H

#include "site/hardware.h"

/* The least that Slurm gives a job, by SelectType and SelectTypeParameters. */
enum allocation_unit {
    ALLOCATES_CORES,
    ALLOCATES_CPUS,    /* CR_CPU */
    ALLOCATES_SOCKETS, /* CR_Socket */
    ALLOCATES_NODES    /* select/linear */
};

/* DefMemPerCPU or DefMemPerNode, and the same for MaxMem. At most one is not 0. */
struct memory_setting {
    int64_t per_cpu_mib;
    int64_t per_node_mib;
};

struct slurm_node {
    const char *name;
    const struct node_type *type;
    struct list features; /* all that it can have */
};

/* Where the partition leaves a setting to the cluster, this holds the cluster's. */
struct slurm_partition {
    const char *name;
    struct hardware hardware;
    const char *why_unseen; /* a sentence, if the view lacks some of its nodes; it then has none */
    const uint64_t *node_bits; /* see slurm_partition_has() */
    const char *host_list;     /* its nodes as Slurm writes them; may be NULL */

    int64_t default_time_min;
    struct memory_setting default_memory;
    int64_t default_memory_per_gpu_mib;
    int64_t default_cpus_per_gpu;

    int64_t max_time_min;
    int64_t min_nodes; /* 0 if not set */
    int64_t max_nodes;
    int64_t max_cpus_per_node;
    struct memory_setting max_memory;

    enum allocation_unit unit;
    bool counts_memory; /* memory is a consumable resource, as with CR_Core_Memory */
    bool exclusive;     /* OverSubscribe=EXCLUSIVE */
    int64_t priority_tier;
    bool takes_jobs;       /* it is up or down, not drained or inactive */
    const char *alternate; /* where its jobs go if it takes none; may be NULL */
    const char *qos;       /* the partition's own; may be NULL */

    /* An empty list of those allowed allows all. Accounts and QOS are in lower case. */
    struct list allow_accounts;
    struct list deny_accounts;
    struct list allow_qos;
    struct list deny_qos;
    struct list allow_groups;
    bool root_only;
    bool needs_reservation;
};

struct slurm_reservation {
    const char *name;
    const char *partition; /* may be NULL */
    int64_t start;         /* dates: see date_parse() */
    int64_t end;
    int64_t node_count;
    const char *nodes; /* a host list; this and the next two may be NULL */
    const char *features;
    const char *licenses;
    struct list users;
    struct list accounts;
    struct list flags;
};

/* What a QOS allows all the jobs of one user or account together. */
struct slurm_totals {
    int64_t cpus;
    int64_t gpus;
    int64_t running_jobs;
    int64_t submitted_jobs;
};

struct slurm_qos {
    const char *name;         /* in lower case */
    int64_t max_time_min;     /* MaxWall */
    bool lifts_time_limit;    /* Flags=PartitionTimeLimit */
    bool lifts_max_nodes;     /* Flags=PartitionMaxNodes */
    bool overrides_partition; /* Flags=OverPartQOS */
    struct slurm_totals per_user;
    struct slurm_totals per_account;
};

/* For the things of which one job can name hundreds. */
struct name_index {
    struct numbering names;
    const void **items; /* by the numbers of their names */
};

/* Each array is sorted by name, but for the node types. */
struct cluster {
    const char *name;
    const char *release;            /* of its Slurm, as `sinfo --version` gives it */
    const char *default_partition;  /* may be NULL */
    bool one_task_per_core;         /* CR_ONE_TASK_PER_CORE */
    bool enforces_limits;           /* AccountingStorageEnforce has limits */
    bool has_accounting;            /* through slurmdbd */
    struct list job_submit_plugins; /* in the order in which they run */
    struct list cli_filter_plugins;
    const char *plugstack; /* PlugStackConfig; may be NULL */

    /* Only the spolicy command asks for these two. They are empty in the controller's view. */
    struct list accounts;
    struct list licenses;

    const struct node_type *node_types;
    size_t node_type_count;
    struct list gres_names; /* what some node has */
    const struct slurm_node *nodes;
    size_t node_count;
    const struct slurm_partition *partitions;
    size_t partition_count;
    const struct slurm_reservation *reservations;
    size_t reservation_count;
    const struct slurm_qos *qos;
    size_t qos_count;

    struct name_index node_index;
    struct name_index partition_index;
};

/* Lets the cluster's nodes and partitions be found by name. They must not move afterwards. */
void cluster_index_nodes(struct arena *arena, struct cluster *cluster);
void cluster_index_partitions(struct arena *arena, struct cluster *cluster);

/* These take NULL for the cluster and for the name, and return NULL if there is no such thing. */
const struct slurm_node *cluster_node(const struct cluster *cluster, const char *name);
const struct slurm_partition *cluster_partition(const struct cluster *cluster, const char *name);
const struct slurm_reservation *cluster_reservation(const struct cluster *cluster,
                                                    const char *name);
const struct slurm_qos *cluster_qos(const struct cluster *cluster, const char *name);

/* Whether the partition has that node, which must be one of the cluster's. */
bool slurm_partition_has(const struct cluster *cluster, const struct slurm_partition *partition,
                         const struct slurm_node *node);

#endif

/* A site's tables: its node types, partitions and limits. A limit left out is UNLIMITED. */
#ifndef SPOLICY_SITE_SITE_H
#define SPOLICY_SITE_SITE_H

#include "script/module_policy.h"
#include "site/hardware.h"

/* From the strictest to the mildest. */
enum mode {
    MODE_ENFORCE,
    MODE_WARN,
    MODE_AUDIT
};
extern const char *const mode_names[MODE_AUDIT + 1];

/* Where two settings bear on one finding, the milder counts. */
static inline enum mode milder_mode(enum mode a, enum mode b)
{
    return a > b ? a : b;
}

/* In the order in which they run, and in which a user is told of them. */
enum check_id {
    CHECK_REQUIRE_GPU,
    CHECK_WHOLE_NODES,
    CHECK_MAX_TIME,
    CHECK_NODE_FIT,
    CHECK_GPU_RESERVE,
    CHECK_MEMORY,
    CHECK_MAX_NODES,
    CHECK_MAX_SIZE,
    CHECK_LIMITS,
    CHECK_MODULE_VERSION,
    CHECK_COUNT
};

/* A set of enum check_id. */
typedef unsigned check_set;
#define CHECK(id) (1U << (id))
/* Those that ask only whether the nodes can hold a job. */
#define HARDWARE_CHECKS (CHECK(CHECK_NODE_FIT) | CHECK(CHECK_MEMORY))

struct variable {
    const char *name;
    const char *value;
};

enum reserve_for {
    RESERVE_FOR_GPU_JOBS,
    RESERVE_FOR_IDLE_GPUS
};
extern const char *const reserve_for_names[RESERVE_FOR_IDLE_GPUS + 1];

enum whole_nodes {
    WHOLE_NODES_OFF,
    WHOLE_NODES_FORCE,
    WHOLE_NODES_REQUIRE
};
extern const char *const whole_nodes_names[WHOLE_NODES_REQUIRE + 1];

struct partition {
    const char *name; /* may be a glob; NULL in the rows of site.defaults and site.anywhere */
    struct place place;
    const char *description;
    struct hardware hardware;
    int64_t default_time_min;
    int64_t max_time_min;
    int64_t max_nodes;
    int64_t max_cpus;
    int64_t max_gpus;
    int64_t max_memory_mib;
    int64_t default_memory_per_core_mib;
    int64_t cores_reserved_per_gpu;
    enum reserve_for reserve_for;
    const char *cpu_only_partition; /* where its CPU-only jobs are sent; may be NULL */
    enum whole_nodes whole_nodes;
    bool require_gpu;
    bool narrow;
    struct module_policy modules;
    bool modules_warn; /* require_version: warn */
    bool modules_at_runtime;
    const struct variable *env;
    size_t env_count;
    size_t row; /* its place in the rules' table of partitions */
};

struct totals {
    int64_t cores;
    int64_t gpus;
    int64_t running_jobs;
    int64_t submitted_jobs;
};

/* Whose word counts on what nodes there are. */
enum hardware_source {
    HARDWARE_FROM_POLICY,
    HARDWARE_FROM_SLURM
};
extern const char *const hardware_source_names[HARDWARE_FROM_SLURM + 1];

struct site {
    enum hardware_source hardware_source;
    const struct node_type *node_types;
    size_t node_type_count;
    const struct partition *partitions; /* in the policy's order */
    size_t partition_count;
    const struct partition **by_name; /* the same, sorted */
    struct partition defaults;        /* for a partition that the policy does not list */
    struct partition anywhere;        /* the defaults on all node types, for an unknown partition */
    struct list gres_names;           /* what some node type has, so the others lack */
    struct totals user_limits;
    struct totals account_limits;
    enum mode check_modes[CHECK_COUNT];
};

/* The row of that name, else the first glob that matches, else the defaults. With no name, the
 * row for a partition that cannot be known. */
const struct partition *site_partition(const struct site *site, const char *name);

/* Whether the row's name is a pattern, which may stand for several partitions. */
bool partition_is_glob(const struct partition *partition);

/* The time that a job gets if it asks for none, or UNLIMITED. */
static inline int64_t partition_default_time(const struct partition *partition)
{
    return smaller(partition->default_time_min, partition->max_time_min);
}

#endif

/* The columns of the built-in tables of node types and partitions, the policy's and Slurm's. */
#ifndef SPOLICY_RULES_SITE_COLUMNS_H
#define SPOLICY_RULES_SITE_COLUMNS_H

#include "rules/value.h"
#include "site/hardware.h"

enum site_column {
    COLUMN_NAME,
    COLUMN_COUNT,
    COLUMN_CORES,
    COLUMN_CPUS,
    COLUMN_THREADS_PER_CORE,
    COLUMN_MEMORY,
    COLUMN_GPUS,
    COLUMN_GPU_MEMORY,
    COLUMN_TMP,
    COLUMN_ARCH,
    COLUMN_FEATURES,
    COLUMN_GPU_TYPES,
    HARDWARE_COLUMNS,

    COLUMN_DEFAULT_TIME = HARDWARE_COLUMNS,
    COLUMN_DEFAULT_MEMORY_PER_CORE,
    COLUMN_MAX_TIME,
    COLUMN_MAX_NODES,
    COLUMN_MAX_CPUS,
    COLUMN_MAX_GPUS,
    COLUMN_MAX_MEMORY,
    COLUMN_REQUIRE_GPU,
    PARTITION_COLUMNS,

    /* Settings that only Slurm has. */
    COLUMN_IS_DEFAULT = PARTITION_COLUMNS,
    COLUMN_TAKES_JOBS,
    COLUMN_EXCLUSIVE,
    COLUMN_TOTAL_CPUS,
    COLUMN_MIN_NODES,
    COLUMN_MAX_CPUS_PER_NODE,
    COLUMN_DEFAULT_CPUS_PER_GPU,
    COLUMN_DEFAULT_MEMORY_PER_CPU,
    COLUMN_DEFAULT_MEMORY_PER_NODE,
    COLUMN_DEFAULT_MEMORY_PER_GPU,
    COLUMN_MAX_MEMORY_PER_CPU,
    COLUMN_MAX_MEMORY_PER_NODE,
    COLUMN_PRIORITY_TIER,
    COLUMN_NODES,
    COLUMN_QOS,
    COLUMN_ALTERNATE,
    COLUMN_ALLOW_ACCOUNTS,
    COLUMN_DENY_ACCOUNTS,
    COLUMN_ALLOW_QOS,
    COLUMN_DENY_QOS,
    COLUMN_ALLOW_GROUPS,
    SLURM_PARTITION_COLUMNS
};
extern const struct column site_columns[SLURM_PARTITION_COLUMNS];

/* Gives a cell an amount, which may be UNLIMITED. */
void cell_set(struct value *row, enum site_column column, int64_t amount);

/* Raises a cell to an amount. UNLIMITED stands for one that is not known, and does nothing. */
void cell_raise(struct value *row, enum site_column column, int64_t amount);

/* Fills the HARDWARE_COLUMNS, but for the name and features, with the most that any node has. */
void row_fill_nodes(struct arena *arena, struct value *row, const struct node_share *shares,
                    size_t count);

/* The names of all features that some node has. */
struct value features_value(struct arena *arena, const struct hardware *hardware);

#endif

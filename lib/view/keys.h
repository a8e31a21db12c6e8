/* The keys of a snapshot, which its reader and its writer share. */
#ifndef SPOLICY_VIEW_KEYS_H
#define SPOLICY_VIEW_KEYS_H

#include "site/cluster.h"

#define FORMAT_KEY "spolicy_snapshot"

/* A table of these ends in one with no name. A key that holds its default is not written. */
struct snapshot_key {
    const char *name;
    enum snapshot_kind {
        HOLDS_NAME, /* a text that cannot be left out */
        HOLDS_TEXT,
        HOLDS_LIST,
        HOLDS_NUMBER,
        HOLDS_POSITIVE,
        HOLDS_FLAG,
        HOLDS_DATE,
        HOLDS_UNIT,
        HOLDS_GRES,
        HOLDS_OWN /* read and written by code of its own */
    } kind;
    size_t offset;
    int64_t fallback; /* of a number, flag or date that is left out */
};

/* One entry of "nodes". */
struct node_entry {
    struct list names;
    struct node_type type; /* with all the features that these nodes have */
    struct list partitions;
};

extern const struct snapshot_key cluster_keys[];
extern const struct snapshot_key node_entry_keys[];
extern const struct snapshot_key slurm_partition_keys[];
extern const struct snapshot_key slurm_reservation_keys[];
extern const struct snapshot_key slurm_qos_keys[];

extern const char *const allocation_unit_names[ALLOCATES_NODES + 1];

#endif

/* The nodes of a partition, as so many of each type. A policy and a live cluster both have them. */
#ifndef SPOLICY_SITE_HARDWARE_H
#define SPOLICY_SITE_HARDWARE_H

#include "base/diagnostic.h"
#include "base/numbering.h"
#include "job/gres.h"

enum {
    MAX_TYPES_PER_PARTITION = 256
};

/* Nodes that are alike. Cores and memory are those left for jobs, and UNLIMITED if not known. */
struct node_type {
    const char *name;
    struct place place;
    int64_t count;
    int64_t cores;
    int64_t threads_per_core;
    int64_t sockets;
    int64_t memory_mib;
    int64_t tmp_mib;
    struct gres_list gres; /* GPUs included */
    int64_t gpus;
    int64_t gpu_memory_mib;
    const char *arch;
    bool has_features;    /* without a list, any constraint matches */
    struct list features; /* those that every one of the nodes has */

    /* Only Slurm tells these. */
    int64_t restricted_cores_per_gpu; /* RestrictedCoresPerGPU, or 0 */
    int64_t hardware_threads;         /* of a core whose threads Slurm counts as one CPU, or 0 */
};

/* The nodes of one type that a partition has. */
struct node_share {
    const struct node_type *type;
    int64_t count;
    struct list local_features; /* beyond the type's: some of these nodes have them, as a rack's */
};

/* Some of a partition's node types, by their position in it. */
struct type_set {
    uint64_t words[MAX_TYPES_PER_PARTITION / 64];
};

/* Whether the set has the type at this position. */
static inline bool type_set_has(const struct type_set *set, size_t index)
{
    return set->words[index / 64] >> index % 64 & 1;
}

/* Adds the type at this position. */
static inline void type_set_add(struct type_set *set, size_t index)
{
    set->words[index / 64] |= UINT64_C(1) << index % 64;
}

/* Adds the types of `other` to the set. */
static inline void type_set_join(struct type_set *set, const struct type_set *other)
{
    for (size_t i = 0; i < COUNT_OF(set->words); i++)
        set->words[i] |= other->words[i];
}

/* Keeps only the types that `other` has too. */
static inline void type_set_intersect(struct type_set *set, const struct type_set *other)
{
    for (size_t i = 0; i < COUNT_OF(set->words); i++)
        set->words[i] &= other->words[i];
}

/* Whether the two have just the same types. */
static inline bool type_sets_are_equal(const struct type_set *a, const struct type_set *b)
{
    return memcmp(a->words, b->words, sizeof(a->words)) == 0;
}

struct feature {
    struct type_set types; /* those of which at least one node has it */
    bool is_local;         /* no type has it on all of its nodes */
};

/* All zeros is hardware that is not known, on which nothing is checked. */
struct hardware {
    const struct node_share *shares;
    size_t share_count;
    struct numbering feature_names;
    struct feature *features;   /* by the numbers of their names */
    struct type_set unlabelled; /* the types with no list of features */
};

extern const struct hardware unknown_hardware;

/* The hardware of at most MAX_TYPES_PER_PARTITION shares, which it borrows. */
struct hardware hardware_of(struct arena *arena, const struct node_share *shares, size_t count);

/* NULL if no node has the feature. */
const struct feature *hardware_feature(const struct hardware *hardware, const char *name);

/* The type of that resource which Slurm would give a job that names `type`: usually that one. */
const char *hardware_gres_type(const struct hardware *hardware, const char *name, const char *type);

/* The most threads that a core has on any of the nodes, and at least 1. */
int64_t hardware_most_threads(const struct hardware *hardware);

/* Whether the two have a type in common. */
bool type_sets_overlap(const struct type_set *a, const struct type_set *b);

#endif

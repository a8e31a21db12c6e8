/* How much of a job one node can take.
 *
 * Where the arithmetic is not exact it errs towards "fits": Slurm still refuses what cannot run. */
#ifndef SPOLICY_SITE_CAPACITY_H
#define SPOLICY_SITE_CAPACITY_H

#include "site/constraint.h"
#include "site/layout.h"

/* What holds beyond a node's cores, GPUs, disk and features. */
enum fit_flag {
    FIT_COUNTS = 1 << 0, /* how many nodes there are */
    FIT_MEMORY = 1 << 1,
    FIT_RESERVE = 1 << 2,
    FIT_ALL = (1 << 3) - 1,
    FIT_FEWEST_GPUS = 1 << 3 /* for the reserve, a node gets as few of --gpus as Slurm might give */
};

/* In the order in which a node is tested, so a later one is a nearer miss. */
enum misfit {
    MISFIT_FEATURES,
    MISFIT_GRES,
    MISFIT_TMP,
    MISFIT_SIZE, /* cores, or what the flags add */
    MISFIT_SOCKETS,
    MISFIT_TOTAL, /* nodes will do, but too few exist or are allowed */
    FITS
};

/* A job's demand beside the nodes of one partition. */
struct placement {
    const struct partition *partition;
    const struct hardware *hardware;
    const struct list *gres_names; /* of the resources that some node is known to have */
    const struct scheduler_quirks *quirks;
    struct demand demand;
    struct constraint constraint;
    bool ignores_memory; /* FIT_MEMORY asks nothing */
};

/* The partition's nth node type. */
static inline const struct node_type *placement_type(const struct placement *placement,
                                                     size_t index)
{
    return placement->hardware->shares[index].type;
}

/* Whether the constraint lets the job use that type at all. */
bool placement_allows(const struct placement *placement, size_t index);

/* Whether that type also has room for a part of the job. */
bool placement_can_use(const struct placement *placement, size_t index);

/* The most that one node can take of the job; nothing, unless it FITS. */
struct capacity {
    enum misfit misfit;
    int64_t tasks;
    int64_t gpus; /* of --gpus */
};

/* That of a node of this type, under these of enum fit_flag, whatever its features. */
struct capacity node_capacity(const struct placement *placement, const struct node_type *type,
                              unsigned flags);

/* That of the partition's nth type, which is nothing if the constraint rules it out. */
struct capacity placement_capacity(const struct placement *placement, size_t index, unsigned flags);

/* The fewest GPUs that Slurm might give the job on one of its nodes. */
int64_t fewest_gpus_on_a_node(const struct placement *placement);

/* The cores that a job with `gpus` GPUs on the node must leave free. */
int64_t node_reserve(const struct placement *placement, const struct node_type *type, int64_t gpus);

/* How much of a resource one node has; UNLIMITED if no node is known to have any. */
int64_t node_gres(const struct placement *placement, const struct node_type *type,
                  const struct gres_need *need);

#endif

/* Whether some mix of a partition's nodes can hold a job, and how few of them.
 *
 * Where the arithmetic is not exact it errs towards "fits": Slurm still refuses what cannot run. */
#ifndef SPOLICY_SITE_FIT_H
#define SPOLICY_SITE_FIT_H

#include "site/constraint.h"
#include "site/demand.h"

/* What holds beyond a node's cores, GPUs, disk and features. */
enum fit_flag {
    FIT_COUNTS = 1 << 0, /* how many nodes there are */
    FIT_MEMORY = 1 << 1,
    FIT_RESERVE = 1 << 2,
    FIT_ALL = (1 << 3) - 1,
    FIT_FEWEST_GPUS = 1 << 3 /* for the reserve, a node gets as few of --gpus as Slurm might give */
};

/* In the order in which a node is tested. */
enum misfit {
    MISFIT_FEATURES,
    MISFIT_GRES,
    MISFIT_TMP,
    MISFIT_SIZE, /* cores, or what the flags add */
    MISFIT_SOCKETS,
    MISFIT_TOTAL, /* nodes will do, but too few exist or are allowed */
    FITS
};

struct placement {
    const struct site *site;
    const struct partition *partition;
    struct demand demand;
    struct constraint constraint;
};

/* The most that one node of a type can take of the job. */
struct capacity {
    enum misfit misfit;
    int64_t tasks;
    int64_t gpus;
};

struct capacity node_capacity(const struct placement *placement, const struct node_type *type,
                              unsigned flags);

/* The cores that a job with `gpus` GPUs on the node must leave free. */
int64_t node_reserve(const struct placement *placement, const struct node_type *type, int64_t gpus);

/* How much of a resource one node has; UNLIMITED if the policy does not say. */
int64_t node_gres(const struct site *site, const struct node_type *type,
                  const struct gres_need *need);

/* The tasks that Slurm wants room for on a node before it uses it. */
int64_t entry_tasks(const struct demand *demand);

/* Whether the constraint lets the job use the partition's nth node type at all. */
bool placement_allows(const struct placement *placement, size_t index);

/* Whether that type also has room for a part of the job. */
bool placement_can_use(const struct placement *placement, size_t index);

struct fit {
    enum misfit misfit;               /* of the node type that came nearest */
    int64_t nodes;                    /* the fewest that hold the job; UNLIMITED if none do */
    int64_t available;                /* the nodes that could take part */
    const struct node_type *smallest; /* by cores, of those that came nearest; may be NULL */
    const struct node_type *largest;
};

struct fit fit_find(const struct placement *placement, unsigned flags);

#endif

/* What a job takes of nodes of one type. A type of NULL is a node of unknown size. */
#ifndef SPOLICY_SITE_LAYOUT_H
#define SPOLICY_SITE_LAYOUT_H

#include "site/demand.h"

/* One node's part of a job, or several nodes' together. */
struct share {
    int64_t tasks;
    int64_t gpus;
    int64_t cpus;
    int64_t cores;
    int64_t memory_mib;
    /* Slurm gives whole cores, and memory for each of their threads that the job may use. */
    int64_t allocated_cpus;
    int64_t allocated_memory_mib;
};

/* How many threads of a core the job can use. */
int64_t demand_threads(const struct demand *demand, const struct node_type *type);

/* What that many tasks and at least that many GPUs take of a node. `cores` is what they need, even
 * where the job is given the whole node. */
struct share demand_share(const struct demand *demand, const struct node_type *type, int64_t tasks,
                          int64_t gpus);

/* A job spread evenly over some nodes. */
struct layout {
    int64_t nodes;
    struct share busiest; /* of those nodes */
    struct share total;
    int64_t allocated_gpus; /* a whole node comes with all of its GPUs */
};

/* The job on so many nodes, and on one if that is 0. */
struct layout demand_layout(const struct demand *demand, const struct node_type *type,
                            int64_t nodes);

/* The layout if Slurm gave it that many cores in all, where that is more than it needs. */
struct layout layout_with_cores(const struct demand *demand, const struct node_type *type,
                                const struct layout *layout, int64_t cores);

#endif

/* What a job needs of its nodes, whichever options it used to say so. */
#ifndef SPOLICY_SITE_DEMAND_H
#define SPOLICY_SITE_DEMAND_H

#include "site/site.h"

struct gres_need {
    const char *name;
    const char *type;
    bool gpu;
    int64_t per_job;
    int64_t per_node;       /* per socket included */
    int64_t least_per_node; /* 22.05 makes do with a node that has enough for one socket */
    int64_t per_task;
};

/* 0 is "not asked for", unless a comment says otherwise. */
struct demand {
    int64_t min_nodes; /* at least 1 */
    int64_t max_nodes; /* UNLIMITED if open */
    int64_t tasks;     /* 0: tasks_per_node, or one, on each node */
    int64_t tasks_per_node;
    int64_t tasks_per_socket;
    int64_t tasks_per_core;
    int64_t tasks_per_gpu;
    int64_t cpus_per_task; /* at least 1 */
    int64_t cpus_per_gpu;
    int64_t min_cpus_per_node;
    int64_t sockets_per_node;
    int64_t cores_per_socket;
    int64_t threads_per_core;
    struct gres_need *gres;
    size_t gres_count;
    int64_t gpus_per_job;
    int64_t gpus_per_node;
    int64_t least_gpus_per_node;
    int64_t gpus_per_task;
    int64_t memory_per_node_mib;
    int64_t memory_per_cpu_mib;
    int64_t memory_per_gpu_mib;
    int64_t tmp_mib;
    bool all_memory;
    bool overcommit;
    bool whole_nodes;
};

void demand_read(struct arena *arena, const struct job *job, struct demand *demand);

static inline bool demand_has_gpus(const struct demand *demand)
{
    return demand->gpus_per_job > 0 || demand->gpus_per_node > 0 || demand->gpus_per_task > 0;
}

/* The fewest nodes that the job's own options call for, whatever the hardware. */
int64_t demand_narrowest(const struct demand *demand);

/* The most nodes that Slurm could give the job. */
int64_t demand_widest(const struct demand *demand);

/* One node's part of a job. */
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

/* What that many tasks and at least that many GPUs take of a node, which may be NULL for one of
 * unknown size. `cores` is what they need, even where the job is given the whole node. */
struct share demand_share(const struct demand *demand, const struct node_type *type, int64_t tasks,
                          int64_t gpus);

/* A job spread evenly over some nodes. */
struct layout {
    int64_t nodes;
    struct share busiest; /* of those nodes */
    struct share total;
    int64_t allocated_gpus; /* a whole node comes with all of its GPUs */
};

struct layout demand_layout(const struct demand *demand, const struct node_type *type,
                            int64_t nodes);

#endif

/* What a job needs of its nodes, whichever options it used to say so. */
#ifndef SPOLICY_SITE_DEMAND_H
#define SPOLICY_SITE_DEMAND_H

#include "job/quirks.h"
#include "site/site.h"

/* All that the job asks for of one generic resource and type. */
struct gres_need {
    const char *name;
    const char *type; /* NULL for any */
    bool gpu;
    int64_t per_job;
    int64_t per_node;       /* per socket included */
    int64_t least_per_node; /* Slurm takes a node that has those of one socket */
    int64_t per_task;
};

/* 0 is "not asked for", unless a comment says otherwise. */
struct demand {
    int64_t min_nodes;   /* at least 1 */
    int64_t max_nodes;   /* UNLIMITED if open */
    int64_t stray_nodes; /* see surplus.h */
    int64_t tasks;       /* 0: tasks_per_node, or one, on each node */
    int64_t tasks_per_node;
    int64_t tasks_per_socket;
    int64_t tasks_per_core;
    int64_t tasks_per_gpu;
    int64_t tasks_of_missing_gpu; /* an --ntasks-per-gpu that is too high to bring a GPU */
    int64_t cpus_per_task;        /* at least 1 */
    int64_t cpus_per_gpu;
    int64_t min_cpus_per_node;
    int64_t sockets_per_node;
    int64_t cores_per_socket;
    int64_t threads_per_core;
    struct gres_need *gres;
    size_t gres_count;
    int64_t gpus_per_job; /* these four are over all types of GPU */
    int64_t gpus_per_node;
    int64_t least_gpus_per_node;
    int64_t gpus_per_task;
    int64_t memory_per_node_mib;
    int64_t memory_per_cpu_mib;
    int64_t memory_per_gpu_mib;
    int64_t tmp_mib;
    bool aims_for_most_nodes;    /* of a range */
    bool has_new_node_count;     /* from the update that is being judged */
    bool has_new_tasks_or_gres;  /* likewise */
    bool pools_ragged_cpus;      /* by that update: see job_pooled_min_cpus() */
    bool exceeds_tasks_per_node; /* as the job states them, so `tasks_per_node` is higher */
    bool all_memory;
    bool overcommit;
    bool whole_nodes;
    bool whole_sockets; /* Slurm allocates no less */
    bool shares_a_gpu;  /* by shards or MPS, which are no whole GPUs */
};

/* What a settled job demands under a Slurm with these quirks. */
struct demand demand_of(struct arena *arena, const struct job *job,
                        const struct scheduler_quirks *quirks);

/* Whether it asks for a GPU, in any way. */
static inline bool demand_has_gpus(const struct demand *demand)
{
    return demand->gpus_per_job > 0 || demand->gpus_per_node > 0 || demand->gpus_per_task > 0;
}

/* Whether it asks for a GPU, or for a share of one. */
static inline bool demand_uses_gpus(const struct demand *demand)
{
    return demand_has_gpus(demand) || demand->shares_a_gpu;
}

/* The fewest nodes that the job's own options call for, whatever the hardware. */
int64_t demand_narrowest(const struct demand *demand);

/* The most nodes that Slurm could give the job. */
int64_t demand_widest(const struct demand *demand);

/* The fewest tasks that one of its nodes can get. */
int64_t demand_least_tasks(const struct demand *demand);

/* The same on so many nodes, where each other node has at most --ntasks-per-node. */
int64_t demand_least_tasks_on(const struct demand *demand, int64_t nodes);

/* The tasks that Slurm wants room for on a node before it uses it. */
int64_t demand_entry_tasks(const struct demand *demand);

/* The GPUs of as many tasks as --mincpus would hold. */
int64_t demand_gpus_of_min_cpus(const struct demand *demand);

#endif

/* How sbatch reads the value of each kind of option. Each is the `store` of an sbatch_option. */
#ifndef SPOLICY_JOB_VALUES_H
#define SPOLICY_JOB_VALUES_H

#include "job/sbatch.h"

/* A value that is written as its kind of option usually is. A flag takes none, and is turned on. */
option_store store_by_kind;
/* Turns a flag off. */
option_store store_off;

/* --ntasks, where scontrol also takes a k or an m. */
option_store store_tasks;
/* "4", "2-8", "-8", or the sizes "1,2,4" and "2-8:2", of which the least and the most count. */
option_store store_nodes;
/* --nodefile, as the --nodelist that names the same file. */
option_store store_node_file;
/* "sockets[:cores[:threads]]", where * leaves one open. */
option_store store_topology;

/* The four options that name GPUs alone. */
option_store store_gpus;
option_store store_gres;
/* CPUs and GRES, as in "cpu=4,gres/gpu=1". */
option_store store_tres_per_task;

/* --exclusive, with or without a kind of sharing, and --oversubscribe. */
option_store store_sharing;
option_store store_nice;
/* --requeue, which may be "expedite". */
option_store store_requeue;
/* --licenses, and --resources, which adds to them. */
option_store store_licenses;
/* An option that is one of OPT_JOB_FLAGS, and has its name. */
option_store store_job_flag;

/* A time, where 0 is no wait. */
option_store store_wait;
/* "count[@wait]" */
option_store store_switches;
option_store store_priority;
option_store store_immediate;
option_store store_gpu_bind;
option_store store_gpu_freq;
/* "governor", "frequency[:governor]" or "lowest-highest[:governor]". */
option_store store_cpu_freq;

#endif

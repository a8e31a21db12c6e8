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
option_store store_mail_type;
/* --requeue, which may be "expedite". */
option_store store_requeue;

#endif

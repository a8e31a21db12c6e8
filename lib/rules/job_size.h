/* How rules read a job's size, which is that of its layout on the fewest nodes that hold it. Each
 * is the getter of one or more rows of the table in fields.c, which says what they mean. */
#ifndef SPOLICY_RULES_JOB_SIZE_H
#define SPOLICY_RULES_JOB_SIZE_H

#include "rules/fields.h"

field_getter get_nodes;
field_getter get_tasks;
field_getter get_tasks_per_node;
field_getter get_cpus;
field_getter get_cores;
field_getter get_cpus_per_node;
field_getter get_gpus;
field_getter get_max_nodes;
field_getter get_cpus_per_task;
field_getter get_cpus_per_gpu;
field_getter get_gpus_per_task;
field_getter get_gpus_per_socket;
field_getter get_threads_per_core;
field_getter get_memory;

#endif

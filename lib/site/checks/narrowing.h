/* Rewrites that several checks need, in the shapes that Slurm handles well. */
#ifndef SPOLICY_SITE_CHECKS_NARROWING_H
#define SPOLICY_SITE_CHECKS_NARROWING_H

#include "site/trial.h"

/* Holds the job to at most so many nodes, or refuses it if it could then never start. */
void narrow_nodes(struct trial *trial, int64_t nodes, const char *reason);

/* Whether `job`, unlike the trial's own, would have tasks that 24.11 never starts. */
bool would_strand_tasks(const struct trial *trial, const struct job *job);

/* Takes --cpus-per-gpu from a job whose tasks need more CPUs than that brings on so many nodes.
 * Slurm would give it further GPUs and nodes for their CPUs, and never start it without them. */
void narrow_cpus_per_gpu(struct trial *trial, int64_t nodes);

/* Restates --gpus-per-socket as GPUs per node, or refuses the job if no node has so many. Slurm
 * gives them for each socket that the job touches, and on a node that has not yet booted 22.05
 * gives them for each core, or none at all if that is too many. */
void narrow_socket_gpus(struct trial *trial);

/* Whether 22.05 would find `job` too few CPUs on some of the trial's nodes. With memory per CPU it
 * rounds a node's CPUs down to whole tasks, and with GPUs it then takes whole cores off that count.
 * What is left can be a thread short of the node's tasks. */
bool loses_a_thread(const struct trial *trial, const struct job *job);

/* Two forms of such a job that 22.05 takes: with room for one more task on each node, or with the
 * same memory stated per node. The second is the worse, as each of its steps takes all of it. */
struct job with_spare_task(const struct job *job);
struct job with_memory_per_node(const struct job *job);

#endif

/* The parts of the table of rewrites in narrowing.c. None of them changes a candidate.
 *
 * A needs_...() says whether the job, as it stands, leaves Slurm room to break a limit.
 * A rewrite edits *job, a copy of the candidate's, and returns false if it knows no safe form.
 * A refuse_...() says why the job cannot run without the rewrite. */
#ifndef SPOLICY_SITE_REWRITES_H
#define SPOLICY_SITE_REWRITES_H

#include "site/candidate.h"

/* gpu_options.c: options under which Slurm gives other GPUs than were asked for. */
bool needs_gpus_per_node_to_get_any(const struct candidate *candidate);
bool needs_gpus_per_node_for_reserve(const struct candidate *candidate);
bool needs_gpus_per_node_for_size(const struct candidate *candidate);
bool state_gpus_per_node(const struct candidate *candidate, struct job *job);
void refuse_gpus_per_socket(const struct candidate *candidate, struct findings *findings);
bool needs_no_cpus_per_gpu_for_reserve(const struct candidate *candidate);
bool needs_no_cpus_per_gpu_for_size(const struct candidate *candidate);
bool drop_cpus_per_gpu(const struct candidate *candidate, struct job *job);
bool needs_no_min_cpus_to_get_gpus(const struct candidate *candidate);
bool drop_min_cpus(const struct candidate *candidate, struct job *job);

/* Whether the job's tasks need more CPUs than --cpus-per-gpu brings on so many nodes. Slurm would
 * give it further GPUs and nodes for their CPUs, and never start it without them. */
bool tasks_outgrow_cpus_per_gpu(const struct candidate *candidate, int64_t nodes);

/* keep_reserve.c */
bool needs_holding_to_reserve(const struct candidate *candidate);
bool spread_evenly_for_reserve(const struct candidate *candidate, struct job *job);
bool avoid_small_nodes(const struct candidate *candidate, struct job *job);
void refuse_for_reserve(const struct candidate *candidate, struct findings *findings);

/* keep_size.c */
bool needs_a_gpu_for_each_node_for_size(const struct candidate *candidate);
bool needs_fewer_tasks_per_node(const struct candidate *candidate);
bool balance_tasks(const struct candidate *candidate, struct job *job);
bool needs_even_spread_for_size(const struct candidate *candidate);
bool spread_evenly_for_size(const struct candidate *candidate, struct job *job);
bool needs_smaller_nodes(const struct candidate *candidate);
bool avoid_large_nodes(const struct candidate *candidate, struct job *job);
bool needs_node_cap_for_size(const struct candidate *candidate);
bool cap_nodes_for_size(const struct candidate *candidate, struct job *job);
void refuse_for_size(const struct candidate *candidate, struct findings *findings);

/* node_cap.c */
bool needs_a_gpu_for_each_node(const struct candidate *candidate);
bool give_each_node_a_gpu(const struct candidate *candidate, struct job *job);
bool needs_node_cap(const struct candidate *candidate);
bool cap_nodes_at_limit(const struct candidate *candidate, struct job *job);
void refuse_node_cap_at_limit(const struct candidate *candidate, struct findings *findings);

/* Whether a cap, lowered to --gpus, would leave the job fewer nodes than it needs. */
bool is_short_of_gpus_for_a_cap(const struct candidate *candidate);

/* The same rewrite and refusal, for any highest count of nodes. */
bool cap_nodes(const struct candidate *candidate, int64_t most, struct job *job);
void refuse_node_cap(const struct candidate *candidate, int64_t most, struct findings *findings);

/* Whether `job`, unlike the candidate's own, is one that this Slurm would queue for ever: see
 * strands_overcommitted_tasks in quirks.h. */
bool would_strand_tasks(const struct candidate *candidate, const struct job *job);

#endif

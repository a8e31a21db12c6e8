/* A partition's limits on time and nodes, where the policy's meet Slurm's own.
 *
 * Under `hardware: slurm`, a limit that only repeats Slurm's is Slurm's to keep. The policy still
 * refuses a job that breaks it, with advice, but changes no job for it, and yields where Slurm
 * would. */
#ifndef SPOLICY_SITE_LIMITS_H
#define SPOLICY_SITE_LIMITS_H

#include "site/candidate.h"

struct limit {
    int64_t most; /* UNLIMITED if there is none for this job */
    bool repeats_slurm;
};

/* max_time, in minutes. */
struct limit candidate_time_limit(const struct candidate *candidate);

/* max_nodes. */
struct limit candidate_node_limit(const struct candidate *candidate);

/* The minutes that the job's QOS or association allows, or UNLIMITED. */
int64_t candidate_max_wall(const struct candidate *candidate);

/* The minutes that Slurm lets the job run in its partition, or UNLIMITED. */
int64_t candidate_slurm_max_time(const struct candidate *candidate);

/* The minutes from the job's earliest start to its --deadline, or UNLIMITED. */
int64_t candidate_time_to_deadline(const struct candidate *candidate);

#endif

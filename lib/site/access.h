/* Who a job runs as in Slurm's accounts, and whether a partition lets it in. */
#ifndef SPOLICY_SITE_ACCESS_H
#define SPOLICY_SITE_ACCESS_H

#include "site/candidate.h"

/* The job's account, or its owner's default one. NULL if there is none, or it is not known. */
const char *candidate_account(const struct candidate *candidate);

/* The job's QOS, or its association's default one, likewise. */
const char *candidate_qos(const struct candidate *candidate);

/* Whether Slurm would let the candidate's job into that partition, as far as is known. */
bool partition_admits(const struct slurm_partition *partition, const struct candidate *candidate);

/* The same for the candidate's own partition. True with no view, and false if the view has no such
 * partition. */
bool candidate_has_access(const struct candidate *candidate);

/* Whether it has access, and that does not hang on groups of the owner's that are not known. */
bool candidate_surely_has_access(const struct candidate *candidate);

#endif

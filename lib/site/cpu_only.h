/* cpu_only_partition: a second partition on the same nodes, whose MaxCPUsPerNode keeps the reserve
 * from all CPU-only jobs together. To the policy the two are one partition, the first. */
#ifndef SPOLICY_SITE_CPU_ONLY_H
#define SPOLICY_SITE_CPU_ONLY_H

#include "site/candidate.h"

/* The name of the row that sends its CPU-only jobs to this partition, or NULL. */
const char *partition_sending_to(const struct site *site, const char *name);

/* The name of the partition in which Slurm is to run the candidate; NULL if it cannot be known. */
const char *candidate_destination(const struct candidate *candidate);

/* Whether any partition has a cpu_only_partition. */
bool some_partition_sends_on(const struct site *site);

#endif

/* Slurm's requests for tests of the adapter, written as "partition=gpu min_cpus=4". Their strings
 * come from libslurm's own allocator, as they do in slurmctld. */
#ifndef SPOLICY_TEST_DESCRIPTORS_H
#define SPOLICY_TEST_DESCRIPTORS_H

#include "plugins/common/host.h"

/* A request with these members, which is freed with the arena. Each "env=NAME=VALUE" or
 * "spank=NAME=VALUE" adds a variable to that list. A word that names no member is passed over. */
job_desc_msg_t *descriptor_of(struct arena *arena, const char *words);

/* The words for the members that are set, in a fixed order. */
const char *descriptor_words(struct arena *arena, const job_desc_msg_t *descriptor);

#endif

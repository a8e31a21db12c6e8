/* Which nodes a candidate is judged on: the policy's, or Slurm's. */
#ifndef SPOLICY_SITE_NODES_H
#define SPOLICY_SITE_NODES_H

#include "site/candidate.h"

/* Whether the nodes are those of the cluster view. */
bool judges_by_slurms_nodes(const struct evaluation *evaluation);

/* All of the nodes of the candidate's partition; none if they are not known. */
const struct hardware *partition_hardware(const struct candidate *candidate);

/* Those of them that --nodelist and --exclude leave the job, where their names are known. */
const struct hardware *usable_hardware(const struct candidate *candidate);

/* The same kinds of node, with no end to their number. */
const struct hardware *endless_hardware(struct arena *arena, const struct hardware *hardware);

#endif

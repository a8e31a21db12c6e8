/* The partitions of a list mostly ask the same of the same node types, and an update asks it again
 * in each of its judgements. This keeps the latest answers for one request. */
#ifndef SPOLICY_SITE_SHARED_WORK_H
#define SPOLICY_SITE_SHARED_WORK_H

#include "site/capacity.h"

/* The functions below take NULL for it, and then keep nothing. */
struct shared_work *shared_work_new(struct arena *arena);

/* demand_of(). Other placements may share its resources, so copy those before changing one. */
struct demand shared_work_demand(struct arena *arena, struct shared_work *work,
                                 const struct job *job, const struct scheduler_quirks *quirks);

/* A number for the placement's need: those with the same number find the same capacity in a node.
 */
size_t shared_work_need(struct shared_work *work, const struct placement *placement);

/* placement_capacity(), for a placement with that need. */
struct capacity shared_work_capacity(struct shared_work *work, size_t need,
                                     const struct placement *placement, size_t index,
                                     unsigned flags);

#endif

/* Whether some mix of a partition's nodes can hold a job, and how few of them. */
#ifndef SPOLICY_SITE_FIT_H
#define SPOLICY_SITE_FIT_H

#include "site/capacity.h"

struct fit {
    enum misfit misfit;               /* of the node type that came nearest */
    int64_t nodes;                    /* the fewest that hold the job; UNLIMITED if none do */
    int64_t available;                /* the nodes that could take part */
    const struct node_type *smallest; /* by cores, of those that came nearest; may be NULL */
    const struct node_type *largest;
};

/* The best fit under these of enum fit_flag, given the placement_capacity() of each node type. On
 * hardware that is not known, every job FITS. */
struct fit fit_find(const struct placement *placement, const struct capacity *capacities,
                    unsigned flags);

#endif

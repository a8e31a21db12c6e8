/* max-nodes: the most nodes for one job, in whatever unit it asks. */
#include <inttypes.h>

#include "site/check.h"

static bool applies(const struct candidate *candidate)
{
    return candidate->partition->max_nodes < UNLIMITED;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    const int64_t limit = candidate->partition->max_nodes;
    const int64_t nodes = candidate_smallest_layout(candidate).nodes;
    const bool asked_in_nodes = nodes == candidate_demand(candidate)->min_nodes;

    if (nodes > limit)
        check_report(candidate, findings, CODE_NODES, nodes,
                     "A job in %s can use %" PRId64 " node%s. %s %" PRId64 ".",
                     candidate_where(candidate), limit, plural(limit),
                     asked_in_nodes ? "You asked for" : "What you asked for needs", nodes);
}

const struct check max_nodes_check = {
    .name = "max-nodes",
    .reads = LAYOUT_OPTIONS,
    .applies = applies,
    .test = test,
};

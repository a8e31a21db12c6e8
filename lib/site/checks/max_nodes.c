/* max-nodes: the most nodes for one job, in whatever unit it asks. */
#include <inttypes.h>

#include "site/check.h"
#include "site/limits.h"

static bool applies(const struct candidate *candidate)
{
    return candidate->partition->max_nodes < UNLIMITED;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    const struct limit limit = candidate_node_limit(candidate);
    const int64_t nodes = candidate_smallest_layout(candidate).nodes;
    const bool asked_in_nodes = nodes == candidate_demand(candidate)->min_nodes;

    if (nodes <= limit.most)
        return;

    struct finding *const refusal =
        check_report(candidate, findings, CODE_NODES, nodes,
                     "A job in %s can use %" PRId64 " node%s. %s %" PRId64 ".",
                     candidate_where(candidate), limit.most, plural(limit.most),
                     asked_in_nodes ? "You asked for" : "What you asked for needs", nodes);
    refusal->repeats_slurm = limit.repeats_slurm;
}

const struct check max_nodes_check = {
    .name = "max-nodes",
    .reads = LAYOUT_OPTIONS,
    .yields_to_slurm = true,
    .applies = applies,
    .test = test,
};

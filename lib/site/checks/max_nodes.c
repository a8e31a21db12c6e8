/* max-nodes: the most nodes for one job, in whatever unit it asks. */
#include <inttypes.h>

#include "site/checks/narrowing.h"

static void test(struct trial *trial)
{
    const int64_t limit = trial->placement.partition->max_nodes;

    if (limit == UNLIMITED)
        return;

    const struct layout layout = trial_smallest_layout(trial);
    if (layout.nodes > limit)
        trial_report(trial, CODE_NODES, layout.nodes,
                     "A job in %s can use %" PRId64 " node%s. %s %" PRId64 ".", trial_where(trial),
                     limit, plural(limit),
                     layout.nodes == trial->placement.demand.min_nodes ? "You asked for"
                                                                       : "What you asked for needs",
                     layout.nodes);
}

static void narrow(struct trial *trial)
{
    const int64_t limit = trial->placement.partition->max_nodes;

    if (limit < UNLIMITED && demand_widest(&trial_placement(trial)->demand) > limit)
        narrow_nodes(trial, limit, "so that it is not spread over more nodes than the limit");
}

const struct check max_nodes_check = {
    .name = "max-nodes",
    .reads = LAYOUT_OPTIONS,
    .test = test,
    .narrow = narrow,
    .knobs = {KNOB_NODES, KNOB_TASKS, KNOB_GPUS},
};

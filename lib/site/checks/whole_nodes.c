/* whole-nodes: a partition whose nodes are never shared. */
#include "site/check.h"
#include "site/prediction.h"

static bool applies(const struct candidate *candidate)
{
    return candidate->partition->whole_nodes != WHOLE_NODES_OFF;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    const bool gets_them_anyway = slurm_allocates_whole_nodes(candidate_slurm_partition(candidate));

    if (!job_is_exclusive(&candidate->job) && !gets_them_anyway)
        check_report(candidate, findings, CODE_NODE_CONFIG, 0,
                     "A job in %s must take whole nodes. You did not ask for --exclusive.",
                     candidate_where(candidate));
}

const struct check whole_nodes_check = {
    .name = "whole-nodes",
    .reads = OPTION(OPT_SHARING),
    .yields_to_slurm = true,
    .applies = applies,
    .needs = OPTION(OPT_SHARING),
    .one_will_do = true,
    .test = test,
};

/* whole-nodes: a partition whose nodes are never shared. */
#include "site/trial.h"

static bool is_exclusive(const struct job *job)
{
    return job_number(job, OPT_SHARING, SHARING_COUNT) == SHARING_EXCLUSIVE;
}

static void prepare(struct trial *trial)
{
    if (trial->placement.partition->whole_nodes != WHOLE_NODES_FORCE || is_exclusive(&trial->job) ||
        (trial->waived & CHECK(CHECK_WHOLE_NODES)))
        return;
    job_set_number(&trial->job, OPT_SHARING, SHARING_EXCLUSIVE);
    trial_note(trial, OPTION(OPT_SHARING), "its nodes are allocated whole");
}

static void test(struct trial *trial)
{
    if (trial->placement.partition->whole_nodes != WHOLE_NODES_OFF && !is_exclusive(&trial->job) &&
        !trial_lacks(trial, OPTION(OPT_SHARING)))
        trial_report(trial, CODE_NODE_CONFIG, 0,
                     "A job in %s must take whole nodes. You did not ask for --exclusive.",
                     trial_where(trial));
}

const struct check whole_nodes_check = {
    .name = "whole-nodes",
    .reads = OPTION(OPT_SHARING),
    .prepare = prepare,
    .test = test,
    .knobs = {KNOB_EXCLUSIVE},
};

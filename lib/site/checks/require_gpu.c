/* require-gpu: a partition that takes no CPU-only job. */
#include "site/check.h"

static bool applies(const struct candidate *candidate)
{
    return candidate->partition->require_gpu;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    if (!demand_uses_gpus(candidate_demand(candidate)))
        check_report(candidate, findings, CODE_GRES, 0,
                     "A job in %s needs at least one GPU. You asked for none.",
                     candidate_where(candidate));
}

const struct check require_gpu_check = {
    .name = "require-gpu",
    .reads = GPU_OPTIONS | GRES_OPTIONS,
    .applies = applies,
    .needs = GPU_OPTIONS,
    .one_will_do = true,
    .test = test,
};

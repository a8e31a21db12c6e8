/* gpu-reserve: a job that cannot run without the cores that are kept for a node's GPUs. */
#include "site/check.h"
#include "site/reserve.h"

static bool applies(const struct candidate *candidate)
{
    return candidate->partition->cores_reserved_per_gpu > 0;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    if (candidate_fits(candidate, FIT_ALL))
        return;

    /* The reserve is to blame only if the job would fit without it. */
    unsigned base = candidate_base_flags(candidate);
    if (candidate_enforces(candidate, CHECK_MEMORY) && candidate_fits(candidate, base | FIT_MEMORY))
        base |= FIT_MEMORY;
    if (!candidate_fits(candidate, base) || candidate_fits(candidate, base | FIT_RESERVE))
        return;

    const struct fit *const fit = candidate_fit(candidate, base);
    const int64_t nodes = smaller(demand_widest(candidate_demand(candidate)), fit->available);
    reserve_report(candidate, findings, fit, nodes);
}

const struct check gpu_reserve_check = {
    .name = "gpu-reserve",
    .reads = LAYOUT_OPTIONS,
    .applies = applies,
    .needs = GPU_OPTIONS,
    .test = test,
};

/* max-size: the most CPUs, GPUs and memory for one job. */
#include "site/check.h"
#include "site/size.h"

static bool applies(const struct candidate *candidate)
{
    const struct partition *const partition = candidate->partition;

    return partition->max_cpus < UNLIMITED || partition->max_gpus < UNLIMITED ||
           partition->max_memory_mib < UNLIMITED;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    if (!size_is_always_over(candidate))
        return;

    const struct layout layout = candidate_smallest_layout(candidate);
    size_report(candidate, findings, &layout);
}

const struct check max_size_check = {
    .name = "max-size",
    .reads = LAYOUT_OPTIONS,
    .applies = applies,
    .test = test,
};

/* require-gpu: a partition that takes no CPU-only job. */
#include "site/trial.h"

static void test(struct trial *trial)
{
    if (trial->placement.partition->require_gpu && !(trial->job.present & GPU_OPTIONS) &&
        !trial_lacks(trial, GPU_OPTIONS))
        trial_report(trial, CODE_GRES, 0, "A job in %s needs at least one GPU. You asked for none.",
                     trial_where(trial));
}

const struct check require_gpu_check = {
    .name = "require-gpu",
    .reads = GPU_OPTIONS,
    .test = test,
    .knobs = {KNOB_ADD_GPU},
};

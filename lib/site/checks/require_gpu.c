/* require-gpu: a partition that takes no CPU-only job. */
#include "site/checks/narrowing.h"

static void test(struct trial *trial)
{
    if (trial->placement.partition->require_gpu && !(trial->job.present & GPU_OPTIONS) &&
        !trial_lacks(trial, GPU_OPTIONS))
        trial_report(trial, CODE_GRES, 0, "A job in %s needs at least one GPU. You asked for none.",
                     trial_where(trial));
}

static void narrow(struct trial *trial)
{
    if (job_has(&trial->job, OPT_GPUS_PER_SOCKET) && trial->placement.partition->require_gpu)
        narrow_socket_gpus(trial);
}

const struct check require_gpu_check = {
    .name = "require-gpu",
    .reads = GPU_OPTIONS,
    .test = test,
    .narrow = narrow,
    .knobs = {KNOB_ADD_GPU},
};

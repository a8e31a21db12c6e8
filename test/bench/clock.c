/* job_submit/clock times the plugins that stand between its two places in JobSubmitPlugins, and
 * adds the nanoseconds to /tmp/timings. It refuses a job named "heap" with slurmctld's bytes in
 * use, and one named "trim" once malloc has given back its free pages. */
#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "plugins/common/host.h"

EXPORTED const char plugin_name[] = "Clock";
EXPORTED const char plugin_type[] = "job_submit/clock";
EXPORTED const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* No job has this delay, so it marks one whose clock is running. */
#define STARTED (NO_VAL - 1)

static int report_heap(char **message)
{
    const struct mallinfo2 heap = mallinfo2();
    char text[64];

    snprintf(text, sizeof(text), "heap %zu", heap.uordblks + heap.hblkhd);
    *message = slurm_xstrdup(text);
    return ESLURM_ACCESS_DENIED;
}

EXPORTED int job_submit(job_desc_msg_t *job, uint32_t sender, char **message)
{
    static _Thread_local struct timespec start;
    static int file = -1;
    struct timespec now;

    (void)sender;
    if (job->delay_boot != STARTED) {
        if (job->name && strcmp(job->name, "heap") == 0)
            return report_heap(message);
        if (job->name && strcmp(job->name, "trim") == 0) {
            malloc_trim(0);
            return ESLURM_ACCESS_DENIED;
        }
        job->delay_boot = STARTED;
        clock_gettime(CLOCK_MONOTONIC, &start);
        return SLURM_SUCCESS;
    }
    clock_gettime(CLOCK_MONOTONIC, &now);
    job->delay_boot = NO_VAL;
    if (file < 0)
        file = open("/tmp/timings", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    dprintf(file, "%" PRId64 "\n",
            (int64_t)(now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec);
    return SLURM_SUCCESS;
}

EXPORTED int job_modify(void)
{
    return SLURM_SUCCESS;
}

/* job_submit/stopwatch stands in for job_submit/policy, and times each call to it. Unlike
 * job_submit/clock it also times a refusal, after which Slurm calls no further plugin. Each call
 * adds its nanoseconds, and those of them on a processor, to /tmp/timings. */
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "plugins/common/host.h"

EXPORTED const char plugin_name[] = "Stopwatch";
EXPORTED const char plugin_type[] = "job_submit/stopwatch";
EXPORTED const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static struct {
    int (*init)(void);
    void (*fini)(void);
    int (*submit)(job_desc_msg_t *job, uint32_t sender, char **message);
    int (*modify)(job_desc_msg_t *change, void *record, uint32_t sender, char **message);
} timed;

static int timings = -1;

struct reading {
    int64_t wall_ns;
    int64_t processor_ns;
};

static int64_t nanoseconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static struct reading read_clocks(void)
{
    return (struct reading){nanoseconds(CLOCK_MONOTONIC), nanoseconds(CLOCK_THREAD_CPUTIME_ID)};
}

static void note_time_since(struct reading start)
{
    const struct reading end = read_clocks();

    dprintf(timings, "%" PRId64 " %" PRId64 "\n", end.wall_ns - start.wall_ns,
            end.processor_ns - start.processor_ns);
}

EXPORTED int init(void)
{
    void *const plugin = dlopen("/opt/spolicy/lib/slurm/job_submit_policy.so", RTLD_LAZY);

    timings = open("/tmp/timings", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    if (!plugin || timings < 0)
        return SLURM_ERROR;
    *(void **)&timed.init = dlsym(plugin, "init");
    *(void **)&timed.fini = dlsym(plugin, "fini");
    *(void **)&timed.submit = dlsym(plugin, "job_submit");
    *(void **)&timed.modify = dlsym(plugin, "job_modify");
    return timed.init();
}

EXPORTED void fini(void)
{
    timed.fini();
}

EXPORTED int job_submit(job_desc_msg_t *job, uint32_t sender, char **message)
{
    const struct reading start = read_clocks();
    const int result = timed.submit(job, sender, message);

    note_time_since(start);
    return result;
}

EXPORTED int job_modify(job_desc_msg_t *change, void *record,
                        uint32_t sender MODIFY_MESSAGE_PARAMETER)
{
    const struct reading start = read_clocks();
    const int result = timed.modify(change, record, sender, MODIFY_MESSAGE);

    note_time_since(start);
    return result;
}

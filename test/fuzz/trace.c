/* libFuzzer entry: reads the input as a trace, with a header and with named columns. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/spolicy/trace/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool visit(void *data, struct arena *scratch, const struct trace_job *job)
{
    (void)data;
    if (job->problem)
        return true;
    if (!*job->id || !(job->core_hours >= 0) || job_number(&job->job, OPT_TASKS, 1) < 1)
        abort();
    for (enum job_option option = 0; option < OPTION_COUNT; option++)
        job_format(scratch, &job->job, option);
    return true;
}

static void read_trace(void *data)
{
    struct trace *const trace = data;

    trace_read(trace->data, trace);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct partition_alias alias = {"1", "batch"};
    static const char *const formats[] = {
        NULL, "JobID,JobName,Partition,Submit,Elapsed,Timelimit,ReqMem,ReqTRES,AllocTRES"};

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct arena arena = {0};
        struct trace trace = {
            memfd_create("trace", 0), formats[i], .aliases = &alias, 1, visit, .data = &arena};
        if (pwrite(trace.descriptor, data, size, 0) != (ssize_t)size)
            abort();
        arena_try(&arena, read_trace, &trace);
        arena_free(&arena);
    }
    return 0;
}

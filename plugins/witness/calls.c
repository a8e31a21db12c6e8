/* The side of the witness that is part of job_submit/policy. */
#include "plugins/witness/calls.h"

#include "plugins/common/submission.h"
#include "plugins/watch/watch.h"

struct sighting {
    struct arena arena;
    const job_desc_msg_t *descriptor;
    const char *part;
};

static void describe(void *data)
{
    struct sighting *const sighting = data;
    struct reading reading;

    submission_read(&sighting->arena, sighting->descriptor, NULL, &reading);
    sighting->part = journal_write_witness(&sighting->arena, &reading.job);
}

static void saw(const job_desc_msg_t *descriptor)
{
    struct sighting sighting = {.descriptor = descriptor};

    if (!watch_awaits_witness())
        return;
    arena_try(&sighting.arena, describe, &sighting);
    watch_witnessed(sighting.part);
    arena_free(&sighting.arena);
}

const struct witness_calls spolicy_witness_calls_1 = {watch_set_witness, saw};

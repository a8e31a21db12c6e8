/* Other partitions for a job that fits no node of its own. */
#include "advice/search.h"

enum {
    MAX_NAMED_PARTITIONS = 6
};

static bool would_hold(const struct candidate *there)
{
    const struct partition *const partition = there->partition;
    const struct fit *const fit = candidate_fit(there, FIT_ALL);
    const bool lacks_a_gpu = partition->require_gpu && !(there->job.present & GPU_OPTIONS);

    return fit->misfit == FITS && fit->nodes <= partition->max_nodes && !lacks_a_gpu;
}

struct list partitions_that_fit(const struct candidate *candidate, int64_t *tries_left)
{
    struct evaluation *const evaluation = candidate->evaluation;
    const struct site *const site = evaluation->site;
    struct list names = {0};

    for (size_t i = 0; i < site->partition_count && names.count < MAX_NAMED_PARTITIONS; i++) {
        const struct partition *const row = &site->partitions[i];

        if (row->hardware.share_count == 0 || *tries_left <= 0)
            continue;
        --*tries_left;

        const struct candidate there = candidate_new(evaluation, row->name, row, candidate->ruled);
        if (would_hold(&there))
            list_add(evaluation->arena, &names, row->name);
    }
    return names;
}

/* Other partitions for a job that fits no node of its own. */
#include "advice/search.h"
#include "site/access.h"
#include "site/limits.h"
#include "site/nodes.h"

enum {
    MAX_NAMED_PARTITIONS = 6,
    MAX_PARTITIONS_TRIED = 128 /* so that tries are left for changing the job where it is */
};

static bool would_hold(const struct candidate *there)
{
    const struct fit *const fit = candidate_fit(there, FIT_ALL);
    const bool lacks_a_gpu =
        there->partition->require_gpu && !demand_uses_gpus(candidate_demand(there));

    return fit->misfit == FITS && fit->nodes <= candidate_node_limit(there).most && !lacks_a_gpu;
}

/* The job in the nth of the partitions whose nodes are known: Slurm's, or else the policy's. */
static struct candidate in_nth_partition(const struct candidate *candidate, size_t n)
{
    struct evaluation *const evaluation = candidate->evaluation;

    if (judges_by_slurms_nodes(evaluation))
        return candidate_in(evaluation, evaluation->context->cluster->partitions[n].name,
                            candidate->ruled);

    const struct partition *const row = &evaluation->site->partitions[n];
    return candidate_new(evaluation, row->name, row, candidate->ruled);
}

struct list partitions_that_fit(const struct candidate *candidate, int64_t *tries_left)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    size_t count = evaluation->site->partition_count;
    struct list names = {0};

    if (judges_by_slurms_nodes(evaluation))
        count = evaluation->context->cluster->partition_count;
    count = (size_t)smaller((int64_t)count, MAX_PARTITIONS_TRIED);
    for (size_t i = 0; i < count && names.count < MAX_NAMED_PARTITIONS && 0 < *tries_left; i++) {
        const struct candidate there = in_nth_partition(candidate, i);
        const bool is_a_pattern =
            there.name == there.partition->name && partition_is_glob(there.partition);

        if (partition_hardware(&there)->share_count == 0)
            continue;
        --*tries_left;
        if ((is_a_pattern || candidate_surely_has_access(&there)) && would_hold(&there))
            list_add_new(evaluation->arena, &names, there.name);
    }
    return names;
}

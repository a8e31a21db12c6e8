#include "site/nodes.h"

bool judges_by_slurms_nodes(const struct evaluation *evaluation)
{
    return evaluation->site->hardware_source == HARDWARE_FROM_SLURM && evaluation->context->cluster;
}

const struct hardware *partition_hardware(const struct candidate *candidate)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const bool lacks_the_view = (evaluation->context->unknown & FACT_CLUSTER) != 0;

    if (judges_by_slurms_nodes(evaluation)) {
        const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
        return slurm ? &slurm->hardware : &unknown_hardware;
    }
    if (evaluation->site->hardware_source == HARDWARE_FROM_SLURM && lacks_the_view &&
        !evaluation->at_client)
        return &unknown_hardware;
    return &candidate->partition->hardware;
}

/* For each of the partition's node types, how many of its nodes are among these. */
static int64_t *count_by_type(const struct evaluation *evaluation,
                              const struct slurm_partition *slurm, const struct named_nodes *named)
{
    const struct hardware *const hardware = &slurm->hardware;
    int64_t *const counts = ARENA_NEW(evaluation->arena, int64_t, hardware->share_count);

    for (size_t n = 0; n < named->count; n++) {
        if (!slurm_partition_has(evaluation->context->cluster, slurm, named->nodes[n]))
            continue;
        for (size_t i = 0; i < hardware->share_count; i++)
            if (hardware->shares[i].type == named->nodes[n]->type)
                counts[i]++;
    }
    return counts;
}

/* The partition's hardware with only the named nodes, or else without them. */
static struct hardware hardware_left(const struct evaluation *evaluation,
                                     const struct slurm_partition *slurm,
                                     const struct named_nodes *named, bool keeps_them)
{
    const int64_t *const counts = count_by_type(evaluation, slurm, named);
    struct node_share *shares = NULL;
    size_t share_count = 0;

    for (size_t i = 0; i < slurm->hardware.share_count; i++) {
        struct node_share share = slurm->hardware.shares[i];

        share.count = keeps_them ? counts[i] : share.count - counts[i];
        if (share.count > 0)
            *ARENA_PUSH(evaluation->arena, shares, share_count) = share;
    }
    return hardware_of(evaluation->arena, shares, share_count);
}

/* The job must have the nodes that it names, and has no others if those are enough for it. */
static bool runs_only_on(const struct candidate *candidate, const struct named_nodes *required)
{
    const struct evaluation *const evaluation = candidate->evaluation;

    if (required->count == 0)
        return false;

    const struct demand demand =
        demand_of(evaluation->arena, &candidate->job, &evaluation->context->quirks);
    return demand_widest(&demand) <= (int64_t)required->count;
}

const struct hardware *usable_hardware(const struct candidate *candidate)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const struct hardware *const all = partition_hardware(candidate);

    if (!judges_by_slurms_nodes(evaluation) || all->share_count == 0)
        return all;

    struct named_nodes *named = evaluation_nodes(evaluation, &candidate->job, OPT_NODELIST);
    const bool is_confined = runs_only_on(candidate, named);
    if (!is_confined)
        named = evaluation_nodes(evaluation, &candidate->job, OPT_EXCLUDE);
    if (named->count == 0)
        return all;

    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
    if (named->partition != slurm) {
        named->partition = slurm;
        named->usable = ARENA_NEW(evaluation->arena, struct hardware, 1);
        *named->usable = hardware_left(evaluation, slurm, named, is_confined);
    }
    return named->usable;
}

const struct hardware *endless_hardware(struct arena *arena, const struct hardware *hardware)
{
    struct hardware *const endless = ARENA_NEW(arena, struct hardware, 1);
    struct node_share *const shares = ARENA_NEW(arena, struct node_share, hardware->share_count);

    for (size_t i = 0; i < hardware->share_count; i++) {
        shares[i] = hardware->shares[i];
        shares[i].count = UNLIMITED;
    }
    *endless = *hardware;
    endless->shares = shares;
    return endless;
}

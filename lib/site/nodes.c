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

/* For each of the cluster's node types, how many of the partition's nodes are among these. */
static int64_t *count_by_type(const struct evaluation *evaluation,
                              const struct slurm_partition *slurm, const struct named_nodes *named)
{
    const struct cluster *const cluster = evaluation->context->cluster;
    int64_t *const counts = ARENA_NEW(evaluation->arena, int64_t, cluster->node_type_count);

    for (size_t word = 0; slurm->node_bits && word * 64 < cluster->node_count; word++)
        for (uint64_t both = slurm->node_bits[word] & named->node_bits[word]; both;
             both &= both - 1) {
            const size_t index = word * 64 + (size_t)__builtin_ctzll(both);
            counts[cluster->nodes[index].type - cluster->node_types]++;
        }
    return counts;
}

/* The partition's hardware with only the named nodes, or else without them. */
static const struct hardware *hardware_left(const struct evaluation *evaluation,
                                            const struct slurm_partition *slurm,
                                            const struct named_nodes *named)
{
    const struct hardware *const all = &slurm->hardware;
    const int64_t *const counts = count_by_type(evaluation, slurm, named);
    struct hardware *const left = ARENA_NEW(evaluation->arena, struct hardware, 1);
    struct node_share *const shares =
        ARENA_NEW(evaluation->arena, struct node_share, all->share_count);
    size_t share_count = 0;

    for (size_t i = 0; i < all->share_count; i++) {
        struct node_share share = all->shares[i];
        const int64_t count = counts[share.type - evaluation->context->cluster->node_types];

        share.count = named->option == OPT_NODELIST ? count : share.count - count;
        if (share.count > 0)
            shares[share_count++] = share;
    }
    /* With all of its types, it has the features that it had. */
    *left = share_count == all->share_count ? *all
                                            : hardware_of(evaluation->arena, shares, share_count);
    left->shares = shares;
    return left;
}

/* The job must have the nodes that it names, and has no others if those are enough for it. */
static bool runs_only_on(const struct candidate *candidate, const struct named_nodes *required)
{
    if (required->count == 0)
        return false;

    const struct demand demand = evaluation_demand(candidate->evaluation, &candidate->job);
    return demand_widest(&demand) <= (int64_t)required->count;
}

const struct hardware *usable_hardware(const struct candidate *candidate)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const struct hardware *const all = partition_hardware(candidate);

    if (!judges_by_slurms_nodes(evaluation) || all->share_count == 0)
        return all;

    const struct named_nodes *named = evaluation_nodes(evaluation, &candidate->job, OPT_NODELIST);
    if (!runs_only_on(candidate, named))
        named = evaluation_nodes(evaluation, &candidate->job, OPT_EXCLUDE);
    if (named->count == 0)
        return all;

    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
    const struct hardware **const usable =
        &named->usable[slurm - evaluation->context->cluster->partitions];
    if (!*usable)
        *usable = hardware_left(evaluation, slurm, named);
    return *usable;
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

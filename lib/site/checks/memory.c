/* memory: no more than a node has. */
#include "site/check.h"

/* The node type with the most memory; if `suitable`, of those that could otherwise take the job. */
static const struct node_type *roomiest(const struct placement *placement, bool suitable)
{
    const struct node_type *best = NULL;

    for (size_t i = 0; i < placement->hardware->share_count; i++) {
        const struct node_type *const type = placement_type(placement, i);
        if (suitable && placement_capacity(placement, i, 0).misfit != FITS)
            continue;
        if (!best || type->memory_mib > best->memory_mib)
            best = type;
    }
    return best;
}

/* " (4 CPUs x 2G)" where the user gave no total, else "". */
static const char *how_asked(struct arena *arena, const struct demand *demand,
                             const struct share *share)
{
    const char *unit = "CPUs";
    int64_t each_mib = demand->memory_per_cpu_mib;
    int64_t count = share->allocated_memory_mib / larger(each_mib, 1);

    if (demand->memory_per_gpu_mib > 0) {
        unit = "GPUs";
        each_mib = demand->memory_per_gpu_mib;
        count = share->gpus;
    }
    if (demand->memory_per_node_mib > 0 || count == 1)
        return "";
    return text_format(arena, " (%s %s x %s)", number_format(arena, (double)count), unit,
                       size_format(arena, each_mib));
}

static void report(const struct candidate *candidate, struct findings *findings,
                   const struct node_type *type, int64_t nodes)
{
    struct arena *const arena = candidate->evaluation->arena;
    const struct demand *const demand = candidate_demand(candidate);
    const struct share share = demand_layout(demand, type, nodes).busiest;
    const int64_t asked_mib = share.allocated_memory_mib;

    if (asked_mib > type->memory_mib)
        check_report(candidate, findings, CODE_MEMORY, asked_mib,
                     "A node in %s has at most %s of memory. You asked for %s%s.",
                     candidate_where(candidate), size_format(arena, type->memory_mib),
                     size_format(arena, asked_mib), how_asked(arena, demand, &share));
    else
        check_report(
            candidate, findings, CODE_MEMORY, asked_mib,
            "Too few nodes in %s both suit the job and have the memory. You asked for %s%s a node.",
            candidate_where(candidate), size_format(arena, asked_mib),
            how_asked(arena, demand, &share));
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    if (candidate_fits(candidate, FIT_ALL))
        return;

    const unsigned base = candidate_base_flags(candidate);
    if (candidate_fits(candidate, base | FIT_MEMORY))
        return;

    const struct placement *const placement = candidate_placement(candidate);
    const struct fit *const without_memory = candidate_fit(candidate, base);
    if (without_memory->misfit == FITS) {
        const int64_t nodes = smaller(demand_widest(&placement->demand), without_memory->available);
        report(candidate, findings, roomiest(placement, true), nodes);
        return;
    }

    /* A job that no node holds anyway is told only of memory that no node has. */
    const struct node_type *const type = roomiest(placement, false);
    if (placement->demand.memory_per_node_mib > type->memory_mib)
        report(candidate, findings, type, 1);
}

const struct check memory_check = {
    .name = "memory",
    .reads = LAYOUT_OPTIONS,
    .needs = MEMORY_OPTIONS,
    .test = test,
};

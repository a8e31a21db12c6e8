/* memory: the default per core, and no more than a node has. */
#include "site/trial.h"

/* One figure must serve every node that the job might get, so the most threads count. */
static int64_t threads_sharing_a_core(const struct trial *trial)
{
    const int64_t threads = hardware_most_threads(&trial->placement.partition->hardware);

    return smaller(threads, larger(job_number(&trial->job, OPT_THREADS_PER_CORE, threads), 1));
}

static void prepare(struct trial *trial)
{
    const int64_t per_core = trial->placement.partition->default_memory_per_core_mib;

    if (per_core == UNLIMITED || ((trial->job.present | trial->docket->unknown) & MEMORY_OPTIONS))
        return;
    job_set_number(&trial->job, OPT_MEMORY_PER_CPU,
                   larger(per_core / threads_sharing_a_core(trial), 1));
    trial_note(trial, OPTION(OPT_MEMORY_PER_CPU), NULL);
}

/* The node with the most memory, among those that suit the job otherwise if there are any. */
static const struct node_type *roomiest(const struct placement *placement, bool suitable)
{
    const struct node_type *best = NULL;

    for (size_t i = 0; i < placement->partition->hardware.share_count; i++) {
        const struct node_type *const type = placement->partition->hardware.shares[i].type;
        if ((!best || type->memory_mib > best->memory_mib) &&
            (!suitable ||
             (placement_allows(placement, i) && node_capacity(placement, type, 0).misfit == FITS)))
            best = type;
    }
    return best;
}

static const char *how_asked(struct arena *arena, const struct demand *demand,
                             const struct share *share)
{
    const bool per_gpu = demand->memory_per_gpu_mib > 0;
    const int64_t count =
        per_gpu ? share->gpus : share->allocated_memory_mib / larger(demand->memory_per_cpu_mib, 1);

    if (demand->memory_per_node_mib > 0 || count == 1)
        return "";
    return text_format(
        arena, " (%s %s x %s)", number_format(arena, (double)count), per_gpu ? "GPUs" : "CPUs",
        size_format(arena, per_gpu ? demand->memory_per_gpu_mib : demand->memory_per_cpu_mib));
}

static void test(struct trial *trial)
{
    struct arena *const arena = trial->docket->arena;

    if (trial_lacks(trial, MEMORY_OPTIONS) || trial_fits(trial, FIT_ALL))
        return;

    const unsigned base = trial_base_flags(trial);
    const bool holds = trial_fits(trial, base);
    if (trial_fits(trial, base | FIT_MEMORY))
        return;

    const struct demand *const demand = &trial->placement.demand;
    const struct node_type *const type = roomiest(&trial->placement, holds);
    /* A job that no node holds anyway is told only of memory that no node has. */
    if (!holds && demand->memory_per_node_mib <= type->memory_mib)
        return;

    const int64_t nodes =
        holds ? smaller(demand_widest(demand), trial_fit(trial, base)->available) : 1;
    const struct share share = demand_layout(demand, type, nodes).busiest;
    if (share.allocated_memory_mib > type->memory_mib)
        trial_report(trial, CODE_MEMORY, share.allocated_memory_mib,
                     "A %s node has at most %s of memory. You asked for %s%s.", trial_where(trial),
                     size_format(arena, type->memory_mib),
                     size_format(arena, share.allocated_memory_mib),
                     how_asked(arena, demand, &share));
    else
        trial_report(
            trial, CODE_MEMORY, share.allocated_memory_mib,
            "Too few %s nodes that suit the job have the memory. You asked for %s%s a node.",
            trial_where(trial), size_format(arena, share.allocated_memory_mib),
            how_asked(arena, demand, &share));
}

const struct check memory_check = {
    .name = "memory",
    .reads = LAYOUT_OPTIONS,
    .prepare = prepare,
    .test = test,
    .knobs = {KNOB_MEMORY},
};

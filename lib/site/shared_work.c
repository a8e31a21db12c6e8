#include "site/shared_work.h"

enum {
    KEPT_DEMANDS = 4,
    KEPT_NEEDS = 64, /* narrowing tries about so many counts of nodes in each partition */
    KEPT_TYPES = 64,
    FLAG_SETS = 2 * FIT_FEWEST_GPUS
};

struct known_demand {
    struct job job;
    struct demand demand;
};

/* All that node_capacity() reads of a placement, but for what holds for the whole request. */
struct need {
    struct demand demand;
    const struct partition *partition; /* for its reserve */
    bool ignores_memory;
};

struct known_capacity {
    size_t need;
    const struct node_type *type;
    struct capacity capacity;
};

/* A new entry takes the place of an old one. The nth demand or need is at n, modulo the room. */
struct shared_work {
    struct arena *arena;
    size_t demands_made;
    struct known_demand demands[KEPT_DEMANDS];
    size_t needs_made;
    struct need needs[KEPT_NEEDS];
    struct known_capacity *capacities[KEPT_NEEDS][FLAG_SETS]; /* NULL, or KEPT_TYPES of them */
};

struct shared_work *shared_work_new(struct arena *arena)
{
    struct shared_work *const work = ARENA_NEW(arena, struct shared_work, 1);

    work->arena = arena;
    return work;
}

static bool demand_alike(const struct job *a, const struct job *b)
{
    const option_set choose_nodes = OPTION(OPT_PARTITION) | OPTION(OPT_CONSTRAINT);

    return a->present == b->present && a->named == b->named &&
           !(job_differences(a, b) & ~choose_nodes);
}

struct demand shared_work_demand(struct arena *arena, struct shared_work *work,
                                 const struct job *job, const struct scheduler_quirks *quirks)
{
    /* Only resources take longer to read than to compare. */
    if (!work || !(job->present & (GRES_OPTIONS | GPU_OPTIONS)))
        return demand_of(arena, job, quirks);
    for (size_t n = work->demands_made; n > 0 && n + KEPT_DEMANDS > work->demands_made; n--)
        if (demand_alike(&work->demands[n % KEPT_DEMANDS].job, job))
            return work->demands[n % KEPT_DEMANDS].demand;

    const struct demand demand = demand_of(arena, job, quirks);
    work->demands[++work->demands_made % KEPT_DEMANDS] = (struct known_demand){*job, demand};
    return demand;
}

static bool is_the_need_of(const struct need *need, const struct placement *placement)
{
    const struct partition *const row = placement->partition;
    /* Comparing bytes covers any field that a demand gains. At worst, equal ones look different.
     * NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
    const bool same_demand = memcmp(&need->demand, &placement->demand, sizeof(need->demand)) == 0;

    return same_demand && need->ignores_memory == placement->ignores_memory &&
           need->partition->cores_reserved_per_gpu == row->cores_reserved_per_gpu &&
           need->partition->reserve_for == row->reserve_for;
}

size_t shared_work_need(struct shared_work *work, const struct placement *placement)
{
    if (!work)
        return 0;
    for (size_t n = work->needs_made; n > 0 && n + KEPT_NEEDS > work->needs_made; n--)
        if (is_the_need_of(&work->needs[n % KEPT_NEEDS], placement))
            return n;
    work->needs[++work->needs_made % KEPT_NEEDS] =
        (struct need){placement->demand, placement->partition, placement->ignores_memory};
    return work->needs_made;
}

struct capacity shared_work_capacity(struct shared_work *work, size_t need,
                                     const struct placement *placement, size_t index,
                                     unsigned flags)
{
    const struct node_type *const type = placement_type(placement, index);
    const bool reads_other_types = (flags & FIT_FEWEST_GPUS) && placement->demand.gpus_per_job > 0;

    if (!placement_allows(placement, index))
        return (struct capacity){.misfit = MISFIT_FEATURES};
    if (!work || need == 0 || reads_other_types)
        return node_capacity(placement, type, flags);

    /* How many nodes there are makes no difference to one of them. */
    struct known_capacity **const row =
        &work->capacities[need % KEPT_NEEDS][flags & ~(unsigned)FIT_COUNTS];
    if (!*row)
        *row = ARENA_NEW(work->arena, struct known_capacity, KEPT_TYPES);

    /* A cluster's types lie side by side, so the first so many get a place each. */
    struct known_capacity *const known = &(*row)[(uintptr_t)type / sizeof(*type) % KEPT_TYPES];
    if (known->need != need || known->type != type)
        *known = (struct known_capacity){need, type, node_capacity(placement, type, flags)};
    return known->capacity;
}

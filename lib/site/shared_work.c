#include "site/shared_work.h"

enum {
    KEPT_NEEDS = 6,
    KEPT_CAPACITIES = 509
};

/* All that node_capacity() reads of a placement, but for what holds for the whole request. */
struct need {
    size_t number;
    struct job job;
    struct demand demand;
    const struct partition *partition; /* for its reserve */
    bool ignores_memory;
};

struct known_capacity {
    size_t need;
    const struct node_type *type;
    unsigned flags;
    struct capacity capacity;
};

/* A new entry takes the place of an old one. */
struct shared_work {
    size_t needs_made;
    struct need needs[KEPT_NEEDS];
    struct known_capacity capacities[KEPT_CAPACITIES];
};

struct shared_work *shared_work_new(struct arena *arena)
{
    return ARENA_NEW(arena, struct shared_work, 1);
}

static bool is_the_need_of(const struct need *need, const struct job *job, bool whole_sockets,
                           const struct placement *placement)
{
    const option_set choose_nodes = OPTION(OPT_PARTITION) | OPTION(OPT_CONSTRAINT);
    const struct partition *const row = placement->partition;

    return need->demand.whole_sockets == whole_sockets &&
           need->ignores_memory == placement->ignores_memory &&
           need->partition->cores_reserved_per_gpu == row->cores_reserved_per_gpu &&
           need->partition->reserve_for == row->reserve_for &&
           !(job_differences(&need->job, job) & ~choose_nodes);
}

size_t shared_work_demand(struct arena *arena, struct shared_work *work, const struct job *job,
                          bool whole_sockets, struct placement *placement)
{
    for (size_t age = 0; work && age < KEPT_NEEDS && age < work->needs_made; age++) {
        const struct need *const need = &work->needs[(work->needs_made - age) % KEPT_NEEDS];

        if (is_the_need_of(need, job, whole_sockets, placement)) {
            placement->demand = need->demand;
            return need->number;
        }
    }
    placement->demand = demand_of(arena, job, placement->quirks);
    placement->demand.whole_sockets = whole_sockets;
    if (!work)
        return 0;

    const size_t number = ++work->needs_made;
    work->needs[number % KEPT_NEEDS] = (struct need){
        number, *job, placement->demand, placement->partition, placement->ignores_memory,
    };
    return number;
}

struct capacity shared_work_capacity(struct shared_work *work, size_t need,
                                     const struct placement *placement, size_t index,
                                     unsigned flags)
{
    if (!work || need == 0 || !placement_allows(placement, index))
        return placement_capacity(placement, index, flags);

    /* How many nodes there are makes no difference to one of them. */
    flags &= ~(unsigned)FIT_COUNTS;

    const struct node_type *const type = placement_type(placement, index);
    /* A cluster's types lie side by side, so those of one question get slots of their own. */
    const size_t question = need * (FIT_ALL + 1) + flags;
    const size_t slot = (uintptr_t)type / sizeof(*type) + question * (KEPT_CAPACITIES / 16);
    struct known_capacity *const known = &work->capacities[slot % KEPT_CAPACITIES];

    if (known->need != need || known->type != type || known->flags != flags)
        *known = (struct known_capacity){need, type, flags, node_capacity(placement, type, flags)};
    return known->capacity;
}

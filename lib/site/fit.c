#include "site/fit.h"

/* What one of the partition's node types can give the job. */
struct offer {
    struct capacity capacity; /* of one node */
    int64_t nodes;            /* how many may take part */
    int64_t each;             /* what one holds of the thing that is being counted */
};

/* The fewest nodes that hold `wanted`, taking the roomiest first; UNLIMITED if all are too few. */
static int64_t nodes_for(const struct offer *offers, size_t count, int64_t wanted)
{
    int64_t nodes = 0;
    int64_t last_each = UNLIMITED + 1;

    while (wanted > 0) {
        int64_t each = 0;
        int64_t supply = 0;
        for (size_t i = 0; i < count; i++)
            if (offers[i].nodes > 0 && offers[i].each < last_each)
                each = larger(each, offers[i].each);
        if (each == 0)
            return UNLIMITED;
        for (size_t i = 0; i < count; i++)
            if (offers[i].each == each)
                supply = plus(supply, offers[i].nodes);

        const int64_t taken = smaller(supply, divide_up(wanted, each));
        nodes = plus(nodes, taken);
        wanted -= times(taken, each);
        last_each = each;
    }
    return nodes;
}

/* The fewest nodes that hold the tasks, and each resource that is counted for the whole job. */
static int64_t fewest_nodes(const struct placement *placement, struct offer *offers)
{
    const struct demand *const demand = &placement->demand;
    const size_t count = placement->hardware->share_count;
    int64_t nodes = larger(demand->min_nodes, placement->constraint.least_nodes);

    for (size_t i = 0; i < count; i++)
        offers[i].each = offers[i].capacity.tasks;
    nodes = larger(nodes, nodes_for(offers, count, demand->tasks));
    for (size_t n = 0; n < demand->gres_count; n++) {
        const struct gres_need *const need = &demand->gres[n];
        for (size_t i = 0; need->per_job > 0 && i < count; i++) {
            offers[i].each = node_gres(placement, placement_type(placement, i), need);
            if (need->gpu)
                offers[i].each = smaller(offers[i].each, offers[i].capacity.gpus);
        }
        nodes = larger(nodes, nodes_for(offers, count, need->per_job));
    }
    return nodes;
}

/* Returns false, with the reason in *fit, if too few nodes of the quota's types are on offer. */
static bool meets_quota(const struct quota *quota, const struct offer *offers, size_t count,
                        struct fit *fit)
{
    enum misfit nearest = MISFIT_FEATURES;
    int64_t nodes = 0;

    for (size_t i = 0; i < count; i++) {
        if (!type_set_has(&quota->types, i))
            continue;
        nodes = plus(nodes, offers[i].nodes);
        if (offers[i].capacity.misfit > nearest)
            nearest = offers[i].capacity.misfit;
    }
    if (nodes >= quota->nodes)
        return true;
    if (nodes > 0)
        fit->misfit = MISFIT_TOTAL;
    else if (nearest == FITS)
        fit->misfit = MISFIT_FEATURES; /* they would do, but the choice leaves them out */
    else
        fit->misfit = nearest;
    fit->nodes = quota->nodes;
    fit->available = nodes;
    return false;
}

/* Keeps the smallest and the largest of the types that have come nearest to fitting. */
static void note_type(struct fit *fit, const struct node_type *type, enum misfit misfit)
{
    if (misfit < fit->misfit)
        return;
    if (misfit > fit->misfit || !fit->smallest)
        fit->smallest = fit->largest = type;
    if (type->cores < fit->smallest->cores)
        fit->smallest = type;
    if (type->cores > fit->largest->cores)
        fit->largest = type;
    fit->misfit = misfit;
}

/* The fit on the types of one of the constraint's choices. */
static struct fit fit_within(const struct placement *placement, const struct type_set *choice,
                             struct offer *offers, unsigned flags)
{
    const struct hardware *const hardware = placement->hardware;
    struct fit fit = {.misfit = MISFIT_FEATURES, .nodes = UNLIMITED};

    for (size_t i = 0; i < hardware->share_count; i++) {
        const enum misfit misfit =
            type_set_has(choice, i) ? offers[i].capacity.misfit : MISFIT_FEATURES;
        offers[i].nodes = 0;
        if (misfit == FITS)
            offers[i].nodes = flags & FIT_COUNTS ? hardware->shares[i].count : UNLIMITED;
        fit.available = plus(fit.available, offers[i].nodes);
        note_type(&fit, hardware->shares[i].type, misfit);
    }
    if (fit.misfit != FITS)
        return fit;

    fit.nodes = fewest_nodes(placement, offers);
    if (fit.nodes == UNLIMITED || fit.nodes > smaller(fit.available, placement->demand.max_nodes))
        fit.misfit = MISFIT_TOTAL;
    for (size_t i = 0; i < placement->constraint.quota_count; i++)
        if (!meets_quota(&placement->constraint.quotas[i], offers, hardware->share_count, &fit))
            break;
    return fit;
}

static bool is_better(const struct fit *a, const struct fit *b)
{
    if (a->misfit != b->misfit)
        return a->misfit > b->misfit;
    return a->nodes < b->nodes;
}

struct fit fit_find(const struct placement *placement, const struct capacity *capacities,
                    unsigned flags)
{
    const struct constraint *const constraint = &placement->constraint;
    const size_t type_count = placement->hardware->share_count;

    /* With no hardware to go by, only the job's own options call for more nodes. */
    if (type_count == 0)
        return (struct fit){
            .misfit = FITS,
            .nodes = demand_narrowest(&placement->demand),
            .available = UNLIMITED,
        };

    /* There are at most MAX_TYPES_PER_PARTITION. */
    struct offer offers[type_count];
    for (size_t i = 0; i < type_count; i++)
        offers[i].capacity = capacities[i];

    struct fit best = fit_within(placement, &constraint->choices[0], offers, flags);
    for (size_t i = 1; i < constraint->choice_count; i++) {
        const struct fit fit = fit_within(placement, &constraint->choices[i], offers, flags);
        if (is_better(&fit, &best))
            best = fit;
    }
    return best;
}

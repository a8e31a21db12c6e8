/* node-fit: a job that no mix of the partition's nodes can hold. */
#include <inttypes.h>

#include "site/check.h"

enum {
    SHOWN_BYTES = 120
};

/* What the sentences below are made from. */
struct shortfall {
    struct arena *arena;
    const struct candidate *candidate;
    const struct placement *placement;
    const struct fit *fit;
    const char *constraint; /* safe to show; "" if there is none */
    const char *node;       /* "node in gpu", or "node in gpu that matches a100" */
    int64_t amount;         /* set to how much the job asked of what is lacking */
};

/* "1 core", or "2 cores". */
static const char *counted(const struct shortfall *lack, int64_t count, const char *noun)
{
    return text_format(lack->arena, "%" PRId64 " %s%s", count, noun, plural(count));
}

static int64_t most_gres(const struct placement *placement, const struct gres_need *need)
{
    int64_t most = 0;

    for (size_t i = 0; i < placement->hardware->share_count; i++)
        if (placement_allows(placement, i))
            most = larger(most, node_gres(placement, placement_type(placement, i), need));
    return most;
}

/* "a100 GPUs", or "nic". */
static const char *gres_name(struct arena *arena, const struct gres_need *need, int64_t count)
{
    const char *name = need->name;

    if (need->gpu)
        name = text_format(arena, "GPU%s", plural(count));
    if (need->type)
        name = text_format(arena, "%s %s", need->type, name);
    return text_printable(arena, name, SHOWN_BYTES);
}

static const char *explain_features(struct shortfall *lack)
{
    return text_format(lack->arena, "No node in %s matches --constraint=%s.",
                       candidate_where(lack->candidate), lack->constraint);
}

static const char *explain_gres(struct shortfall *lack)
{
    struct arena *const arena = lack->arena;
    const struct demand *const demand = &lack->placement->demand;

    for (size_t i = 0; i < demand->gres_count; i++) {
        const struct gres_need *const need = &demand->gres[i];
        const int64_t most = most_gres(lack->placement, need);
        const int64_t for_tasks = times(demand_entry_tasks(demand), need->per_task);
        lack->amount = larger(larger(need->per_node, 1), for_tasks);
        if (most == 0)
            return text_format(arena, "No %s has %s. You asked for %" PRId64 ".", lack->node,
                               gres_name(arena, need, 0), larger(lack->amount, need->per_job));
        if (lack->amount > most)
            return text_format(arena, "A %s has at most %" PRId64 " %s. You asked for %" PRId64 ".",
                               lack->node, most, gres_name(arena, need, most), lack->amount);
    }
    return text_format(arena, "No %s has all of the GPUs and other resources that you asked for.",
                       lack->node);
}

static const char *explain_tmp(struct shortfall *lack)
{
    const struct placement *const placement = lack->placement;
    int64_t most_mib = 0;

    for (size_t i = 0; i < placement->hardware->share_count; i++) {
        const struct node_type *const type = placement_type(placement, i);
        if (node_capacity(placement, type, 0).misfit == MISFIT_TMP)
            most_mib = larger(most_mib, type->tmp_mib);
    }
    lack->amount = placement->demand.tmp_mib;
    return text_format(lack->arena, "A %s has %s of local disk. You asked for %s.", lack->node,
                       size_format(lack->arena, most_mib), size_format(lack->arena, lack->amount));
}

static const char *too_few_cores(const struct shortfall *lack)
{
    return text_format(lack->arena, "A %s has at most %s. You asked for %" PRId64 ".", lack->node,
                       counted(lack, lack->fit->largest->cores, "core"), lack->amount);
}

static const char *explain_cores(struct shortfall *lack)
{
    const struct demand *const demand = &lack->placement->demand;
    const struct node_type *const largest = lack->fit->largest;

    lack->amount = demand_share(demand, largest, demand_entry_tasks(demand), 0).cores;
    if (lack->amount > largest->cores)
        return too_few_cores(lack);
    return text_format(lack->arena, "No %s has the %s that you asked for.", lack->node,
                       counted(lack, lack->amount, "core"));
}

static const char *explain_sockets(struct shortfall *lack)
{
    const struct node_type *const largest = lack->fit->largest;

    return text_format(lack->arena, "A %s has %s of %s, which does not suit your socket options.",
                       lack->node, counted(lack, largest->sockets, "socket"),
                       counted(lack, largest->cores / larger(largest->sockets, 1), "core"));
}

/* The job is too large for the most nodes that it allows itself. */
static const char *explain_too_few_nodes_allowed(struct shortfall *lack, int64_t nodes)
{
    const struct layout layout = demand_layout(&lack->placement->demand, lack->fit->largest, nodes);
    const int64_t gpus = most_gres(lack->placement, &(struct gres_need){.name = "gpu"});

    lack->amount = layout.busiest.cores;
    if (layout.busiest.cores > lack->fit->largest->cores)
        return too_few_cores(lack);
    if (layout.busiest.gpus > gpus)
        return text_format(lack->arena,
                           "A %s has at most %" PRId64 " GPU%s. You asked for %" PRId64 ".",
                           lack->node, gpus, plural(gpus), layout.busiest.gpus);
    return text_format(
        lack->arena, "With the other options that you gave, %s in %s cannot hold %s on %s.",
        counted(lack, nodes, "node"), candidate_where(lack->candidate),
        counted(lack, layout.total.tasks, "task"), counted(lack, layout.total.cores, "core"));
}

static const char *explain_total(struct shortfall *lack)
{
    const struct fit *const fit = lack->fit;
    const struct fit *const with_endless_nodes = candidate_fit(lack->candidate, 0);

    lack->amount = fit->nodes < UNLIMITED ? fit->nodes : with_endless_nodes->nodes;
    if (with_endless_nodes->misfit == FITS && lack->amount > fit->available)
        return text_format(lack->arena, "The job needs %s, and %s has %" PRId64 " that %s it.",
                           counted(lack, lack->amount, "node"), candidate_where(lack->candidate),
                           fit->available, fit->available == 1 ? "suits" : "suit");

    const int64_t nodes = smaller(lack->placement->demand.max_nodes, fit->available);
    const int64_t for_constraint = lack->placement->constraint.least_nodes;
    if (for_constraint > nodes)
        return text_format(lack->arena,
                           "The counts in --constraint take %" PRId64
                           " nodes. The job can use %" PRId64 ".",
                           for_constraint, nodes);
    return explain_too_few_nodes_allowed(lack, nodes);
}

static const struct {
    enum refusal_code code;
    const char *(*explain)(struct shortfall *lack);
} misfits[FITS] = {
    [MISFIT_FEATURES] = {CODE_FEATURE, explain_features},
    [MISFIT_GRES] = {CODE_GRES, explain_gres},
    [MISFIT_TMP] = {CODE_NODE_CONFIG, explain_tmp},
    [MISFIT_SIZE] = {CODE_CPUS, explain_cores},
    [MISFIT_SOCKETS] = {CODE_NODE_CONFIG, explain_sockets},
    [MISFIT_TOTAL] = {CODE_NODE_CONFIG, explain_total},
};

static void test(const struct candidate *candidate, struct findings *findings)
{
    /* Memory and the reserve have checks of their own. */
    if (candidate_fits(candidate, FIT_ALL) || candidate_fits(candidate, FIT_COUNTS))
        return;

    struct arena *const arena = candidate->evaluation->arena;
    const char *const constraint = job_text(&candidate->job, OPT_CONSTRAINT);
    struct shortfall lack = {
        .arena = arena,
        .candidate = candidate,
        .placement = candidate_placement(candidate),
        .fit = candidate_fit(candidate, FIT_COUNTS),
        .constraint = "",
        .node = text_format(arena, "node in %s", candidate_where(candidate)),
    };
    if (constraint) {
        lack.constraint = text_printable(arena, constraint, SHOWN_BYTES);
        lack.node = text_format(arena, "%s that matches %s", lack.node, lack.constraint);
    }

    const char *const message = misfits[lack.fit->misfit].explain(&lack);
    check_report(candidate, findings, misfits[lack.fit->misfit].code, lack.amount, "%s", message);
}

const struct check node_fit_check = {
    .name = "node-fit",
    .reads = LAYOUT_OPTIONS & ~MEMORY_OPTIONS,
    .test = test,
};

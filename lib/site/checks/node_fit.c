/* node-fit: a job that no mix of the partition's nodes can hold. */
#include <inttypes.h>

#include "site/trial.h"

enum {
    SHOWN_BYTES = 120,
    MAX_NAMED_PARTITIONS = 6
};

/* " It would fit in a or b.", or "". */
static const char *elsewhere(struct trial *trial)
{
    struct docket *const docket = trial->docket;
    struct list names = {0};

    for (size_t i = 0; i < docket->site->partition_count && names.count < MAX_NAMED_PARTITIONS;
         i++) {
        const struct partition *const partition = &docket->site->partitions[i];
        struct trial probe;
        if (partition->hardware.share_count == 0 || docket->probes_left <= 0)
            continue;
        docket->probes_left--;
        trial_start(&probe, docket, partition, partition->name, &trial->job);
        for (size_t n = 0; n < trial->note_count; n++)
            job_unset(&probe.job, trial->notes[n].changed);
        if (trial_fits(&probe, FIT_ALL) &&
            trial_fit(&probe, FIT_ALL)->nodes <= partition->max_nodes &&
            (!partition->require_gpu || (trial->job.present & GPU_OPTIONS)))
            list_add(docket->arena, &names, partition->name);
    }
    trial->elsewhere = names;
    if (names.count == 0)
        return "";
    return text_format(docket->arena, " It would fit in %s.",
                       list_join(docket->arena, &names, " or "));
}

static int64_t most_gres(const struct placement *placement, const struct gres_need *need)
{
    int64_t most = 0;

    for (size_t i = 0; i < placement->partition->hardware.share_count; i++)
        if (placement_allows(placement, i))
            most = larger(most, node_gres(placement->site,
                                          placement->partition->hardware.shares[i].type, need));
    return most;
}

static const char *gres_name(struct arena *arena, const struct gres_need *need, int64_t count)
{
    const char *const name = !need->gpu ? need->name : count == 1 ? "GPU" : "GPUs";

    return text_printable(arena, need->type ? text_format(arena, "%s %s", need->type, name) : name,
                          SHOWN_BYTES);
}

static const char *explain_gres(struct arena *arena, const struct placement *placement,
                                const char *node, int64_t *amount)
{
    const struct demand *const demand = &placement->demand;

    for (size_t i = 0; i < demand->gres_count; i++) {
        const struct gres_need *const need = &demand->gres[i];
        const int64_t most = most_gres(placement, need);
        *amount = larger(larger(need->per_node, 1), times(entry_tasks(demand), need->per_task));
        if (most == 0)
            return text_format(arena, "No %s has %s. You asked for %" PRId64 ".", node,
                               gres_name(arena, need, 0), larger(*amount, need->per_job));
        if (*amount > most)
            return text_format(arena, "A %s has at most %" PRId64 " %s. You asked for %" PRId64 ".",
                               node, most, gres_name(arena, need, most), *amount);
    }
    return text_format(arena, "No %s has all of the GPUs and other resources that you asked for.",
                       node);
}

static const char *explain_tmp(struct arena *arena, const struct placement *placement,
                               const char *node)
{
    int64_t most = 0;

    for (size_t i = 0; i < placement->partition->hardware.share_count; i++)
        if (node_capacity(placement, placement->partition->hardware.shares[i].type, 0).misfit ==
            MISFIT_TMP)
            most = larger(most, placement->partition->hardware.shares[i].type->tmp_mib);
    return text_format(arena, "A %s has %s of local disk. You asked for %s.", node,
                       size_format(arena, most), size_format(arena, placement->demand.tmp_mib));
}

static const char *explain_cores(struct arena *arena, const struct node_type *type, int64_t cores,
                                 const char *node)
{
    return text_format(arena, "A %s has at most %" PRId64 " cores. You asked for %" PRId64 ".",
                       node, type->cores, cores);
}

static const char *explain_total(struct trial *trial, const struct fit *fit, const char *node,
                                 int64_t *amount)
{
    struct arena *const arena = trial->docket->arena;
    const struct demand *const demand = &trial->placement.demand;
    const struct fit *const boundless = trial_fit(trial, 0);

    *amount = fit->nodes < UNLIMITED ? fit->nodes : boundless->nodes;
    if (boundless->misfit == FITS && *amount > fit->available)
        return text_format(arena,
                           "The job needs %" PRId64 " nodes, and %s has %" PRId64 " that suit it.",
                           *amount, trial_where(trial), fit->available);

    const int64_t nodes = smaller(demand->max_nodes, fit->available);
    if (trial->placement.constraint.least_nodes > nodes)
        return text_format(arena,
                           "The counts in --constraint take %" PRId64
                           " nodes. The job can use %" PRId64 ".",
                           trial->placement.constraint.least_nodes, nodes);

    const struct layout layout = demand_layout(demand, fit->largest, nodes);
    const int64_t gpus = most_gres(&trial->placement, &(struct gres_need){.name = "gpu"});
    *amount = layout.busiest.cores;
    if (layout.busiest.cores > fit->largest->cores)
        return explain_cores(arena, fit->largest, layout.busiest.cores, node);
    if (layout.busiest.gpus > gpus)
        return text_format(arena, "A %s has at most %" PRId64 " GPU%s. You asked for %" PRId64 ".",
                           node, gpus, plural(gpus), layout.busiest.gpus);
    return text_format(arena,
                       "No %" PRId64 " node%s of %s can hold %" PRId64 " task%s on %" PRId64
                       " cores with the other options that you gave.",
                       nodes, plural(nodes), trial_where(trial), layout.total.tasks,
                       plural(layout.total.tasks), layout.total.cores);
}

static const char *explain(struct trial *trial, const struct fit *fit, int64_t *amount)
{
    struct arena *const arena = trial->docket->arena;
    const struct placement *const placement = &trial->placement;
    const struct demand *const demand = &placement->demand;
    const char *const constraint = job_text(&trial->job, OPT_CONSTRAINT);
    const char *const shown = text_printable(arena, constraint ? constraint : "", SHOWN_BYTES);
    const char *const node = text_format(arena, "%s node%s%s", trial_where(trial),
                                         constraint ? " that matches " : "", shown);

    switch (fit->misfit) {
    case MISFIT_FEATURES:
        return text_format(arena, "No %s node matches --constraint=%s.", trial_where(trial), shown);
    case MISFIT_GRES:
        return explain_gres(arena, placement, node, amount);
    case MISFIT_TMP:
        *amount = demand->tmp_mib;
        return explain_tmp(arena, placement, node);
    case MISFIT_SOCKETS:
        return text_format(arena,
                           "A %s has %" PRId64 " socket%s of %" PRId64
                           " cores, which does not suit your socket options.",
                           node, fit->largest->sockets, plural(fit->largest->sockets),
                           fit->largest->cores / fit->largest->sockets);
    case MISFIT_SIZE:
        *amount = demand_share(demand, fit->largest, entry_tasks(demand), 0).cores;
        if (*amount > fit->largest->cores)
            return explain_cores(arena, fit->largest, *amount, node);
        return text_format(arena, "No %s has the %" PRId64 " cores that you asked for.", node,
                           *amount);
    default:
        return explain_total(trial, fit, node, amount);
    }
}

static void test(struct trial *trial)
{
    static const enum refusal_code codes[FITS] = {CODE_FEATURE, CODE_GRES,        CODE_NODE_CONFIG,
                                                  CODE_CPUS,    CODE_NODE_CONFIG, CODE_NODE_CONFIG};
    int64_t amount = 0;

    if (trial_fits(trial, FIT_ALL) || trial_fits(trial, FIT_COUNTS))
        return;

    const struct fit *const fit = trial_fit(trial, FIT_COUNTS);
    const char *const why = trial->findings ? explain(trial, fit, &amount) : "";
    trial_report(trial, codes[fit->misfit], amount, "%s%s", why,
                 trial->findings ? elsewhere(trial) : "");
}

const struct check node_fit_check = {
    .name = "node-fit",
    .reads = LAYOUT_OPTIONS & ~MEMORY_OPTIONS,
    .test = test,
    .knobs = {KNOB_NODES, KNOB_TASKS_PER_NODE, KNOB_TASKS, KNOB_CPUS_PER_TASK, KNOB_CPUS_PER_GPU,
              KNOB_MIN_CPUS, KNOB_GPUS},
};

#include "site/candidate.h"

#include <string.h>

#include "job/derive.h"
#include "site/check.h"
#include "site/cpu_only.h"
#include "site/nodes.h"
#include "site/prediction.h"
#include "site/surplus.h"

enum {
    SHOWN_NAME_BYTES = 64
};

/* Every check and many fields start from the same placement and fits, so each is worked out once
 * for a job, when it is first asked for. */
struct workings {
    bool has_slurm_partition;
    const struct slurm_partition *slurm_partition;
    const struct placement *placement; /* NULL until then, like each fit */
    size_t need;                       /* see shared_work_need() */
    const struct fit *fits[FIT_ALL + 1];
};

struct candidate candidate_new(struct evaluation *evaluation, const char *name,
                               const struct partition *partition, const struct job *job)
{
    return (struct candidate){
        .evaluation = evaluation,
        .name = name,
        .partition = partition,
        .job = *job,
        .workings = ARENA_NEW(evaluation->scratch, struct workings, 1),
    };
}

/* Slurm passes a job on from a partition that takes none. One that is queued there stays. */
static const char *after_alternates(const struct evaluation *evaluation, const char *name)
{
    const struct cluster *const cluster = evaluation->context->cluster;
    const struct slurm_partition *partition = cluster_partition(cluster, name);

    if (evaluation->updating && !(evaluation->touched & OPTION(OPT_PARTITION)))
        return name;
    /* The alternates can go round in a circle. */
    for (size_t hops = 0; partition && hops < cluster->partition_count; hops++) {
        if (partition->takes_jobs)
            return partition->name;
        partition = cluster_partition(cluster, partition->alternate);
    }
    return name;
}

struct candidate candidate_in(struct evaluation *evaluation, const char *name,
                              const struct job *job)
{
    const char *const taker = after_alternates(evaluation, name);
    const char *const sender = partition_sending_to(evaluation->site, taker);
    const char *const judged_as = sender ? sender : taker;
    struct candidate candidate =
        candidate_new(evaluation, judged_as, site_partition(evaluation->site, judged_as), job);

    candidate.names_cpu_only = sender != NULL;
    return candidate;
}

struct candidate candidate_with_job(const struct candidate *model, const struct job *job)
{
    struct candidate variant = {
        .evaluation = model->evaluation,
        .name = model->name,
        .partition = model->partition,
        .job = *job,
        .waived = model->waived,
        .names_cpu_only = model->names_cpu_only,
        .hardware = model->hardware,
        .partitions = model->partitions,
    };

    candidate_job_changed(&variant);
    return variant;
}

void candidate_job_changed(struct candidate *candidate)
{
    candidate->workings = ARENA_NEW(candidate->evaluation->scratch, struct workings, 1);
    candidate->with_defaults = NULL;
}

void candidate_rewrite(struct candidate *candidate, const struct job *job, enum check_id check,
                       const char *note)
{
    const struct evaluation *const evaluation = candidate->evaluation;

    if (evaluation->tracing)
        *ARENA_PUSH(evaluation->arena, candidate->reasons, candidate->reason_count) =
            (struct reason){
                .rule = checks[check]->name,
                .partition = candidate->name,
                .note = note,
                .changed = job_differences(&candidate->job, job),
            };
    candidate->job = *job;
    candidate_job_changed(candidate);
}

bool candidate_is_refused(const struct candidate *candidate)
{
    return findings_refuse(&candidate->findings);
}

bool candidate_enforces(const struct candidate *candidate, enum check_id check)
{
    return candidate->evaluation->site->check_modes[check] == MODE_ENFORCE &&
           !(candidate->waived & CHECK(check));
}

const char *candidate_where(const struct candidate *candidate)
{
    if (!candidate->name)
        return "this cluster";
    return text_printable(candidate->evaluation->arena, candidate->name, SHOWN_NAME_BYTES);
}

size_t candidate_cost(const struct candidate *candidate)
{
    const char *const constraint = job_text(&candidate->job, OPT_CONSTRAINT);
    const size_t constraint_bytes = constraint ? strlen(constraint) : 0;
    const size_t gres = job_gres_entries(&candidate->job);
    const size_t reading = 2 * constraint_bytes + 8 * gres * gres;
    size_t for_each_type = STEPS_PER_NODE_TYPE;

    /* Only choices and counts make a constraint's terms meet each node type. */
    if (constraint && strpbrk(constraint, "[*"))
        for_each_type += constraint_bytes / 2;
    for_each_type = for_each_type * (2 + gres) / 2;
    return STEPS_PER_CANDIDATE + reading +
           for_each_type * partition_hardware(candidate)->share_count;
}

const struct slurm_partition *candidate_slurm_partition(const struct candidate *candidate)
{
    const struct cluster *const cluster = candidate->evaluation->context->cluster;
    struct workings *const workings = candidate->workings;

    if (cluster && !workings->has_slurm_partition)
        workings->slurm_partition = cluster_partition(cluster, candidate_destination(candidate));
    workings->has_slurm_partition = true;
    return workings->slurm_partition;
}

/* Gives each resource the type that Slurm would take it for. */
static void retype_gres(struct arena *arena, const struct hardware *hardware, struct demand *demand)
{
    struct gres_need *const stated = demand->gres;

    for (size_t i = 0; i < demand->gres_count; i++) {
        const char *type = stated[i].type;

        if (type)
            type = hardware_gres_type(hardware, stated[i].name, type);
        if (type == stated[i].type)
            continue;
        /* Other partitions may share the stated ones. */
        if (demand->gres == stated)
            demand->gres = memcpy(ARENA_NEW(arena, struct gres_need, demand->gres_count), stated,
                                  demand->gres_count * sizeof(*stated));
        demand->gres[i].type = type;
    }
}

/* The job's demand as Slurm will see it. */
static struct demand predicted_demand(const struct candidate *candidate,
                                      const struct hardware *hardware,
                                      const struct constraint *constraint)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
    const struct job job = predicted_resources(candidate, hardware);
    struct demand demand = evaluation_demand(evaluation, &job);

    demand.stray_nodes = stray_nodes(&demand, constraint, &job, evaluation->updating);
    demand.has_new_node_count = (evaluation->touched & NODE_OPTIONS) != 0;
    demand.has_new_tasks_or_gres = (evaluation->touched & (OPTION(OPT_TASKS) | GRES_OPTIONS)) != 0;
    demand.pools_ragged_cpus = (evaluation->touched & LAYOUT_OPTIONS) && job_pooled_min_cpus(&job);
    demand.whole_sockets = slurm && slurm->unit == ALLOCATES_SOCKETS;
    if (slurm)
        retype_gres(evaluation->arena, &slurm->hardware, &demand);
    return demand;
}

/* Where memory is no consumable resource, Slurm does not add up what a node's CPUs would take. The
 * policy's own nodes still hold a job to the memory that it states. */
static bool memory_goes_uncounted(const struct candidate *candidate)
{
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
    const option_set counted = judges_by_slurms_nodes(candidate->evaluation)
                                   ? OPTION(OPT_MEMORY_PER_NODE)
                                   : MEMORY_OPTIONS;

    return slurm && !slurm->counts_memory && !(candidate->job.present & counted);
}

const struct placement *candidate_placement(const struct candidate *candidate)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    struct workings *const workings = candidate->workings;

    if (workings->placement)
        return workings->placement;

    struct placement *const placement = ARENA_NEW(evaluation->scratch, struct placement, 1);
    const struct hardware *const hardware =
        candidate->hardware ? candidate->hardware : usable_hardware(candidate);
    placement->constraint = evaluation_constraint(evaluation, &candidate->job, hardware);
    placement->partition = candidate->partition;
    placement->hardware = hardware;
    placement->gres_names = &evaluation->site->gres_names;
    if (judges_by_slurms_nodes(evaluation))
        placement->gres_names = &evaluation->context->cluster->gres_names;
    placement->quirks = &evaluation->context->quirks;
    placement->demand = predicted_demand(candidate, hardware, &placement->constraint);
    placement->ignores_memory = memory_goes_uncounted(candidate);
    workings->need = shared_work_need(evaluation_shared_work(evaluation), placement);
    workings->placement = placement;
    return placement;
}

const struct demand *candidate_demand(const struct candidate *candidate)
{
    return &candidate_placement(candidate)->demand;
}

const struct fit *candidate_fit(const struct candidate *candidate, unsigned flags)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    struct workings *const workings = candidate->workings;

    if (workings->fits[flags])
        return workings->fits[flags];

    const struct placement *const placement = candidate_placement(candidate);
    struct fit *const fit = ARENA_NEW(evaluation->scratch, struct fit, 1);
    struct shared_work *const shared = evaluation_shared_work(evaluation);
    struct capacity capacities[MAX_TYPES_PER_PARTITION];

    for (size_t i = 0; i < placement->hardware->share_count; i++)
        capacities[i] = shared_work_capacity(shared, workings->need, placement, i, flags);
    *fit = fit_find(placement, capacities, flags);
    workings->fits[flags] = fit;
    return fit;
}

bool candidate_fits(const struct candidate *candidate, unsigned flags)
{
    return candidate_fit(candidate, flags)->misfit == FITS;
}

unsigned candidate_base_flags(const struct candidate *candidate)
{
    return candidate_fits(candidate, FIT_COUNTS) ? FIT_COUNTS : 0;
}

const struct fit *candidate_best_fit(const struct candidate *candidate)
{
    const bool knows_gpus = !evaluation_lacks(candidate->evaluation, GPU_OPTIONS);
    unsigned wanted = FIT_COUNTS;

    if (candidate_enforces(candidate, CHECK_MEMORY))
        wanted |= FIT_MEMORY;
    if (candidate_enforces(candidate, CHECK_GPU_RESERVE) && knows_gpus)
        wanted |= FIT_RESERVE;
    /* Each subset of the flags, so that the counts are given up first and the reserve last. */
    for (unsigned flags = wanted; flags > 0; flags = (flags - 1) & wanted)
        if (candidate_fits(candidate, flags))
            return candidate_fit(candidate, flags);
    return candidate_fit(candidate, 0);
}

struct layout candidate_smallest_layout(const struct candidate *candidate)
{
    const struct fit *const fit = candidate_best_fit(candidate);
    const struct demand *const demand = candidate_demand(candidate);

    if (fit->misfit == FITS)
        return demand_layout(demand, fit->smallest, fit->nodes);
    return demand_layout(demand, NULL, demand_narrowest(demand));
}

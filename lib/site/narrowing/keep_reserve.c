/* Rewrites that keep Slurm, which fills the first node first, out of the GPUs' cores. */
#include "site/narrowing/even_spread.h"
#include "site/narrowing/rewrites.h"
#include "site/reserve.h"

bool needs_holding_to_reserve(const struct candidate *candidate)
{
    return reserve_is_at_risk(candidate_placement(candidate)) &&
           candidate_best_fit(candidate)->misfit == FITS;
}

static bool keeps_the_reserve(const struct candidate *variant)
{
    return !reserve_is_at_risk(candidate_placement(variant));
}

bool spread_evenly_for_reserve(const struct candidate *candidate, struct job *job)
{
    return spread_evenly(candidate, keeps_the_reserve, job);
}

/* Keeps the job off the node types at risk: by a feature that they lack, or else by asking for one
 * CPU more than they have, which is at most their reserve more than the job asked for. */
bool avoid_small_nodes(const struct candidate *candidate, struct job *job)
{
    struct job even = even_on(candidate, candidate_best_fit(candidate)->nodes);

    if (would_strand_tasks(candidate, &even))
        even = candidate->job;

    const struct candidate variant = candidate_with_job(candidate, &even);
    const struct placement *const placement = candidate_placement(&variant);
    struct type_set at_risk = {{0}};
    int64_t their_most_cpus = 0;
    for (size_t i = 0; i < placement->hardware->share_count; i++)
        if (reserve_is_at_risk_on(placement, i)) {
            const struct node_type *const type = placement_type(placement, i);
            type_set_add(&at_risk, i);
            their_most_cpus = larger(their_most_cpus, times(type->cores, type->threads_per_core));
        }
    if (their_most_cpus == 0)
        return false;

    struct job by_feature = even;
    if (job_avoid_types(candidate->evaluation->arena, &by_feature, placement->hardware, &at_risk) &&
        take_if_safe(candidate, keeps_the_reserve, &by_feature, job))
        return true;

    struct job by_size = even;
    job_set_number(&by_size, OPT_MIN_CPUS_PER_NODE, their_most_cpus + 1);
    return their_most_cpus < option_table[OPT_MIN_CPUS_PER_NODE].max &&
           take_if_safe(candidate, keeps_the_reserve, &by_size, job);
}

void refuse_for_reserve(const struct candidate *candidate, struct findings *findings)
{
    const struct fit *const fit = candidate_best_fit(candidate);
    struct finding *const refusal = reserve_report(candidate, findings, fit, fit->nodes);

    refusal->message =
        text_format(candidate->evaluation->arena,
                    "%s With your options, Slurm could give the job the cores that are kept.",
                    refusal->message);
}

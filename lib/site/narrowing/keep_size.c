/* Rewrites that keep a job within max_cpus, max_gpus and max_memory on any nodes that it gets. */
#include "base/halving.h"
#include "job/derive.h"
#include "site/limits.h"
#include "site/narrowing/even_spread.h"
#include "site/narrowing/lost_thread.h"
#include "site/narrowing/rewrites.h"
#include "site/reserve.h"
#include "site/size.h"

static bool fits_some_nodes(const struct candidate *candidate)
{
    return candidate_best_fit(candidate)->misfit == FITS;
}

static int64_t fewest_nodes(const struct candidate *candidate)
{
    return candidate_best_fit(candidate)->nodes;
}

/* Whether, even on its fewest nodes, Slurm could take it over a limit. */
static bool is_over_on_fewest_nodes(const struct candidate *candidate)
{
    return size_survey_most(candidate, fewest_nodes(candidate)).any_over;
}

/* The survey of what it needs on those nodes. */
static struct size_survey survey_need(const struct candidate *candidate)
{
    return size_survey(candidate, candidate_demand(candidate), fewest_nodes(candidate));
}

bool needs_a_gpu_for_each_node_for_size(const struct candidate *candidate)
{
    return is_short_of_gpus_for_a_cap(candidate) && fits_some_nodes(candidate) &&
           is_over_on_fewest_nodes(candidate);
}

bool needs_fewer_tasks_per_node(const struct candidate *candidate)
{
    const struct demand *const demand = candidate_demand(candidate);

    if (demand->tasks == 0 || !fits_some_nodes(candidate))
        return false;

    const int64_t nodes = fewest_nodes(candidate);
    const bool has_spare_room = divide_up(demand->tasks, nodes) < demand->tasks_per_node;
    return has_spare_room && is_over_on_fewest_nodes(candidate);
}

bool balance_tasks(const struct candidate *candidate, struct job *job)
{
    const int64_t nodes = fewest_nodes(candidate);

    job_set_number(job, OPT_TASKS_PER_NODE, divide_up(candidate_demand(candidate)->tasks, nodes));
    if (job_starves_min_cpus(job) || job_contradiction(candidate->evaluation->arena, job))
        return false;
    if (!loses_a_thread(candidate, job))
        return true;

    /* This rounds each node's memory up, which must not get the job refused. */
    *job = with_memory_per_node(job);
    const struct candidate restated = candidate_with_job(candidate, job);
    return !size_survey(&restated, candidate_demand(&restated), nodes).any_over;
}

bool needs_even_spread_for_size(const struct candidate *candidate)
{
    return fits_some_nodes(candidate) && is_over_on_fewest_nodes(candidate) &&
           !survey_need(candidate).any_over;
}

static bool is_within_size(const struct candidate *variant)
{
    const bool keeps_the_reserve = !candidate_enforces(variant, CHECK_GPU_RESERVE) ||
                                   slurm_holds_the_reserve(variant) ||
                                   !reserve_is_at_risk(candidate_placement(variant));

    return keeps_the_reserve && !is_over_on_fewest_nodes(variant);
}

bool spread_evenly_for_size(const struct candidate *candidate, struct job *job)
{
    return spread_evenly(candidate, is_within_size, job);
}

bool needs_smaller_nodes(const struct candidate *candidate)
{
    if (!fits_some_nodes(candidate))
        return false;

    const struct size_survey survey = size_survey_most(candidate, fewest_nodes(candidate));
    return survey.any_over && survey.any_within;
}

bool avoid_large_nodes(const struct candidate *candidate, struct job *job)
{
    const struct size_survey survey = size_survey_most(candidate, fewest_nodes(candidate));

    if (!job_avoid_types(candidate->evaluation->arena, job,
                         candidate_placement(candidate)->hardware, &survey.over))
        return false;

    const struct candidate on_small_nodes = candidate_with_job(candidate, job);
    const struct fit *const fit = candidate_fit(&on_small_nodes, FIT_ALL);
    return fit->misfit == FITS && fit->nodes <= candidate_node_limit(candidate).most;
}

/* What is asked per node grows with the nodes. This is the most that keep the job within. */
static int64_t most_nodes_within(const struct candidate *candidate)
{
    const int64_t widest = demand_widest(candidate_demand(candidate));
    /* Most jobs are within on all of their nodes, so the first guess is the top. */
    struct halving nodes = {.best = fewest_nodes(candidate), .most = widest, .guess = widest};

    while (halving_is_open(&nodes))
        halving_step(&nodes, !size_survey_most(candidate, nodes.guess).any_over);
    return nodes.best;
}

bool needs_node_cap_for_size(const struct candidate *candidate)
{
    if (!fits_some_nodes(candidate))
        return false;
    return is_over_on_fewest_nodes(candidate) ||
           most_nodes_within(candidate) < demand_widest(candidate_demand(candidate));
}

bool cap_nodes_for_size(const struct candidate *candidate, struct job *job)
{
    return !is_over_on_fewest_nodes(candidate) &&
           cap_nodes(candidate, most_nodes_within(candidate), job);
}

void refuse_for_size(const struct candidate *candidate, struct findings *findings)
{
    const struct size_survey need = survey_need(candidate);
    const struct size_survey most = size_survey_most(candidate, fewest_nodes(candidate));

    if (need.any_over)
        size_report(candidate, findings, &need.example);
    else if (most.any_over)
        size_report_surplus(candidate, findings, &most.example);
    else
        refuse_node_cap(candidate, most_nodes_within(candidate), findings);
}

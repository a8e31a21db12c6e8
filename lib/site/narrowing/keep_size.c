/* Rewrites that keep a job within max_cpus, max_gpus and max_memory on any nodes that it gets. */
#include "job/derive.h"
#include "site/limits.h"
#include "site/narrowing/lost_thread.h"
#include "site/narrowing/rewrites.h"
#include "site/size.h"

static bool fits_some_nodes(const struct candidate *candidate)
{
    return candidate_best_fit(candidate)->misfit == FITS;
}

static int64_t fewest_nodes(const struct candidate *candidate)
{
    return candidate_best_fit(candidate)->nodes;
}

/* Surveys the most that this Slurm might give the job on so many nodes. */
static struct size_survey survey_most(const struct candidate *candidate, int64_t nodes)
{
    struct demand demand = *candidate_demand(candidate);
    const bool fills_each_node = candidate->evaluation->context->quirks.fills_tasks_per_node &&
                                 demand.tasks_per_node > 0 && demand.gpus_per_task == 0;

    if (fills_each_node)
        demand.tasks = 0;
    return size_survey(candidate, &demand, nodes);
}

bool needs_fewer_tasks_per_node(const struct candidate *candidate)
{
    const struct demand *const demand = candidate_demand(candidate);

    if (demand->tasks == 0 || !fits_some_nodes(candidate))
        return false;

    const int64_t nodes = fewest_nodes(candidate);
    const bool has_spare_room = divide_up(demand->tasks, nodes) < demand->tasks_per_node;
    return has_spare_room && survey_most(candidate, nodes).any_over;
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

bool needs_smaller_nodes(const struct candidate *candidate)
{
    if (!fits_some_nodes(candidate))
        return false;

    const struct size_survey survey = survey_most(candidate, fewest_nodes(candidate));
    return survey.any_over && survey.any_within;
}

bool avoid_large_nodes(const struct candidate *candidate, struct job *job)
{
    const struct size_survey survey = survey_most(candidate, fewest_nodes(candidate));

    if (!job_avoid_types(candidate->evaluation->arena, job,
                         candidate_placement(candidate)->hardware, &survey.over))
        return false;

    const struct candidate on_small_nodes = candidate_with_job(candidate, job);
    const struct fit *const fit = candidate_fit(&on_small_nodes, FIT_ALL);
    return fit->misfit == FITS && fit->nodes <= candidate_node_limit(candidate).most;
}

/* Whether its tasks per node are not the user's, but were given for another partition's sake. */
static bool has_anothers_tasks_per_node(const struct candidate *candidate)
{
    return candidate->partitions.count > 1 && candidate->ruled &&
           job_has(candidate->ruled, OPT_TASKS_PER_NODE) &&
           !job_has(candidate->evaluation->asked, OPT_TASKS_PER_NODE);
}

/* Whether, even on its fewest nodes, it is over on a type that nothing keeps it from. Being over
 * only by the room that a quirk adds to the user's own request is no ground for a refusal. */
static bool is_over_on_fewest_nodes(const struct candidate *candidate)
{
    const int64_t nodes = fewest_nodes(candidate);

    return survey_most(candidate, nodes).any_over &&
           (has_anothers_tasks_per_node(candidate) ||
            size_survey(candidate, candidate_demand(candidate), nodes).any_over);
}

/* What is asked per node grows with the nodes. This is the most that keep the job within. */
static int64_t most_nodes_within(const struct candidate *candidate)
{
    int64_t low = fewest_nodes(candidate);
    int64_t high = demand_widest(candidate_demand(candidate));

    /* Most jobs are within on all of their nodes, so the first guess is the top. */
    for (int64_t guess = high; low < high; guess = low + (high - low + 1) / 2)
        if (survey_most(candidate, guess).any_over)
            high = guess - 1;
        else
            low = guess;
    return low;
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
    if (is_over_on_fewest_nodes(candidate)) {
        const struct size_survey survey = survey_most(candidate, fewest_nodes(candidate));
        size_report(candidate, findings, &survey.example);
    } else {
        refuse_node_cap(candidate, most_nodes_within(candidate), findings);
    }
}

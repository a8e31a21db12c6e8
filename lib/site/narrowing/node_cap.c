/* The rewrite that gives a job a highest count of nodes, in a form that Slurm can still start. */
#include <inttypes.h>

#include "job/derive.h"
#include "site/check.h"
#include "site/limits.h"
#include "site/narrowing/rewrites.h"

bool would_strand_tasks(const struct candidate *candidate, const struct job *job)
{
    return candidate->evaluation->context->quirks.strands_overcommitted_tasks &&
           job_strands_tasks(job) && !job_strands_tasks(&candidate->job);
}

/* An update that has taken even the lowest count of nodes past --gpus is one that Slurm leaves
 * alone. Otherwise it lowers a highest count to --gpus. */
static bool gpus_bound_the_nodes(const struct candidate *candidate)
{
    const struct job *const job = &candidate->job;

    return job_has(job, OPT_GPUS) &&
           candidate_demand(candidate)->gpus_per_job >= job_number(job, OPT_MIN_NODES, 1);
}

bool is_short_of_gpus_for_a_cap(const struct candidate *candidate)
{
    return gpus_bound_the_nodes(candidate) && !job_has(&candidate->job, OPT_TASKS_PER_GPU) &&
           candidate_demand(candidate)->gpus_per_job < candidate_best_fit(candidate)->nodes;
}

bool needs_a_gpu_for_each_node(const struct candidate *candidate)
{
    return needs_node_cap(candidate) && is_short_of_gpus_for_a_cap(candidate);
}

bool give_each_node_a_gpu(const struct candidate *candidate, struct job *job)
{
    job_set_gpus(candidate->evaluation->arena, job, PER_JOB, candidate_best_fit(candidate)->nodes);
    return true;
}

static struct job capped(const struct candidate *candidate, int64_t most)
{
    struct job job = candidate->job;
    const bool makes_a_range = !job_has(&job, OPT_MAX_NODES) && !job_has(&job, OPT_USE_MIN_NODES);

    if (is_short_of_gpus_for_a_cap(candidate))
        give_each_node_a_gpu(candidate, &job);
    if (gpus_bound_the_nodes(candidate))
        most = smaller(most, larger(candidate_demand(candidate)->gpus_per_job,
                                    candidate_best_fit(candidate)->nodes));
    /* Given a range, Slurm aims for its top unless told not to, and an update cannot tell it. */
    if (makes_a_range && candidate->evaluation->updating)
        most = smaller(most, candidate_best_fit(candidate)->nodes);
    else if (makes_a_range)
        job_set_number(&job, OPT_USE_MIN_NODES, 1);
    job_set_number(&job, OPT_MAX_NODES, most);

    const struct candidate variant = candidate_with_job(candidate, &job);
    if (tasks_outgrow_cpus_per_gpu(&variant, most))
        job_unset(&job, OPTION(OPT_CPUS_PER_GPU));
    return job;
}

/* The CPUs that each of a capped job's nodes needs, for its tasks not to share any. */
static int64_t cpus_for_all_tasks(const struct job *job)
{
    const int64_t tasks_per_node =
        divide_up(job_number(job, OPT_TASKS, 1), job_number(job, OPT_MAX_NODES, 1));

    return times(tasks_per_node, job_number(job, OPT_CPUS_PER_TASK, 1));
}

bool cap_nodes(const struct candidate *candidate, int64_t most, struct job *job)
{
    *job = capped(candidate, most);
    if (!would_strand_tasks(candidate, job))
        return true;

    /* On all of its nodes the job would have had CPUs for each task, so this is no more. */
    const int64_t cpus = cpus_for_all_tasks(job);
    job_set_number(job, OPT_MIN_NODES, job_number(job, OPT_MAX_NODES, 1));
    job_set_number(job, OPT_MIN_CPUS_PER_NODE, cpus);
    return cpus <= option_table[OPT_MIN_CPUS_PER_NODE].max && !job_starves_min_cpus(job);
}

void refuse_node_cap(const struct candidate *candidate, int64_t most, struct findings *findings)
{
    const struct job job = capped(candidate, most);
    const int64_t nodes = job_number(&job, OPT_MAX_NODES, 1);

    if (!would_strand_tasks(candidate, &job)) {
        *findings = checks_try(candidate, &job).findings;
        return;
    }

    const int64_t cpus =
        times(job_number(&job, OPT_TASKS, 1), job_number(&job, OPT_CPUS_PER_TASK, 1));
    check_report(candidate, findings, CODE_CPUS, cpus,
                 "With --cpus-per-task, Slurm may never start an overcommitted job unless each "
                 "task has its CPUs. In %s this job can have %" PRId64
                 " node%s, and cannot have %" PRId64 " CPUs on a node.",
                 candidate_where(candidate), nodes, plural(nodes), cpus_for_all_tasks(&job));
}

bool needs_node_cap(const struct candidate *candidate)
{
    const struct limit limit = candidate_node_limit(candidate);

    return !limit.repeats_slurm && demand_widest(candidate_demand(candidate)) > limit.most;
}

bool cap_nodes_at_limit(const struct candidate *candidate, struct job *job)
{
    return cap_nodes(candidate, candidate_node_limit(candidate).most, job);
}

void refuse_node_cap_at_limit(const struct candidate *candidate, struct findings *findings)
{
    refuse_node_cap(candidate, candidate_node_limit(candidate).most, findings);
}

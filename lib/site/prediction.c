#include "site/prediction.h"

#include "site/limits.h"

/* Slurm takes the DefaultTime of one member of a list for all of them, and which one depends on its
 * release and on their priorities. This is the longest; 0 if the candidate might get none. */
static int64_t longest_default_time(const struct candidate *candidate)
{
    const struct cluster *const cluster = candidate->evaluation->context->cluster;
    int64_t longest = candidate_slurm_partition(candidate)->default_time_min;

    if (longest == 0 || candidate->partitions.count == 1)
        return longest;
    for (size_t i = 0; i < candidate->partitions.count; i++) {
        const struct slurm_partition *const member =
            cluster_partition(cluster, candidate->partitions.items[i]);
        if (member)
            longest = larger(longest, member->default_time_min);
    }
    return longest;
}

int64_t predicted_default_time(const struct candidate *candidate)
{
    const int64_t to_deadline = candidate_time_to_deadline(candidate);

    if (!candidate_slurm_partition(candidate))
        return to_deadline;

    int64_t minutes = longest_default_time(candidate);
    if (minutes == 0)
        minutes = candidate_max_wall(candidate);
    return smaller(smaller(minutes, candidate_slurm_max_time(candidate)), to_deadline);
}

bool slurm_allocates_whole_nodes(const struct slurm_partition *slurm)
{
    return slurm && (slurm->exclusive || slurm->unit == ALLOCATES_NODES);
}

bool slurm_gives_memory_per_gpu(const struct candidate *candidate)
{
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);

    return slurm && slurm->default_memory_per_gpu_mib > 0 && (candidate->job.present & GPU_OPTIONS);
}

static void give_default_memory(const struct candidate *candidate, struct job *job)
{
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
    /* With no default at all, a job takes all of its nodes' memory. Only max_memory counts that:
     * to a rule about large requests, this job has made none. */
    const bool all_of_it_counts =
        slurm->counts_memory && candidate->partition->max_memory_mib < UNLIMITED;

    if (slurm_gives_memory_per_gpu(candidate))
        job_set_number(job, OPT_MEMORY_PER_GPU, slurm->default_memory_per_gpu_mib);
    else if (slurm->default_memory.per_cpu_mib > 0)
        job_set_number(job, OPT_MEMORY_PER_CPU, slurm->default_memory.per_cpu_mib);
    else if (slurm->default_memory.per_node_mib > 0 || all_of_it_counts)
        job_set_number(job, OPT_MEMORY_PER_NODE, slurm->default_memory.per_node_mib);
}

static void give_default_cpus(const struct slurm_partition *slurm, struct job *job)
{
    const bool states_its_cpus = job_has(job, OPT_CPUS_PER_GPU) || job_has(job, OPT_CPUS_PER_TASK);

    if (slurm->default_cpus_per_gpu > 0 && (job->present & GPU_OPTIONS) && !states_its_cpus)
        job_set_number(job, OPT_CPUS_PER_GPU, slurm->default_cpus_per_gpu);
}

/* Too much memory for a CPU brings each task more CPUs, with less for each. */
static void add_cpus_for_memory_per_cpu(int64_t most_mib, struct job *job)
{
    const int64_t asked_mib = job_number(job, OPT_MEMORY_PER_CPU, 0);
    const int64_t factor = divide_up(asked_mib, most_mib);

    if (factor <= 1)
        return;
    job_set_number(job, OPT_CPUS_PER_TASK, times(job_number(job, OPT_CPUS_PER_TASK, 1), factor));
    job_set_number(job, OPT_MEMORY_PER_CPU, divide_up(asked_mib, factor));
}

/* Memory for a node brings the CPUs that it takes, and Slurm deals those out to the tasks. */
static void add_cpus_for_memory_per_node(int64_t cpus, struct job *job)
{
    const int64_t per_node = job_number(job, OPT_TASKS_PER_NODE, 0);
    const int64_t tasks = job_number(job, OPT_TASKS, 0);
    const int64_t of_tasks = times(larger(per_node, 1), job_number(job, OPT_CPUS_PER_TASK, 1));

    if (cpus <= larger(of_tasks, job_number(job, OPT_MIN_CPUS_PER_NODE, 0)))
        return;
    job_set_number(job, OPT_MIN_CPUS_PER_NODE, cpus);
    if (per_node > 0)
        job_set_number(job, OPT_CPUS_PER_TASK, divide_up(cpus, per_node));
    else if (tasks > 0)
        job_set_number(job, OPT_CPUS_PER_TASK,
                       divide_up(times(cpus, larger(job_number(job, OPT_MIN_NODES, 1), 1)), tasks));
}

/* A request for all of a node's memory is taken to be for that of the smallest. */
static int64_t memory_per_node(const struct job *job, const struct hardware *hardware)
{
    int64_t least_mib = UNLIMITED;

    if (job_number(job, OPT_MEMORY_PER_NODE, 0) > 0)
        return job_number(job, OPT_MEMORY_PER_NODE, 0);
    for (size_t i = 0; i < hardware->share_count; i++)
        least_mib = smaller(least_mib, hardware->shares[i].type->memory_mib);
    return least_mib < UNLIMITED ? least_mib : 0;
}

static void keep_max_memory_per_cpu(const struct slurm_partition *slurm,
                                    const struct hardware *hardware, struct job *job)
{
    const int64_t most_mib = slurm->max_memory.per_cpu_mib;

    if (most_mib == 0)
        return;
    if (job_has(job, OPT_MEMORY_PER_CPU))
        add_cpus_for_memory_per_cpu(most_mib, job);
    else if (job_has(job, OPT_MEMORY_PER_NODE))
        add_cpus_for_memory_per_node(divide_up(memory_per_node(job, hardware), most_mib), job);
}

static void apply_select_settings(const struct cluster *cluster,
                                  const struct slurm_partition *slurm, struct job *job)
{
    if (slurm_allocates_whole_nodes(slurm))
        job_set_number(job, OPT_SHARING, SHARING_EXCLUSIVE);
    /* select/linear counts a node's CPUs, and knows nothing of its cores. */
    if (slurm->unit == ALLOCATES_NODES)
        job_unset(job, OPTION(OPT_THREADS_PER_CORE) | OPTION(OPT_TASKS_PER_CORE));
    else if (cluster->one_task_per_core && !job_has(job, OPT_TASKS_PER_CORE))
        job_set_number(job, OPT_TASKS_PER_CORE, 1);
}

static void raise_to_min_nodes(const struct slurm_partition *slurm, struct job *job)
{
    const bool is_below = job_number(job, OPT_MIN_NODES, 1) < slurm->min_nodes;

    if (is_below && job_number(job, OPT_MAX_NODES, UNLIMITED) >= slurm->min_nodes)
        job_set_number(job, OPT_MIN_NODES, slurm->min_nodes);
}

struct job predicted_resources(const struct candidate *candidate, const struct hardware *hardware)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
    struct job job = candidate->job;

    if (!slurm)
        return job;
    raise_to_min_nodes(slurm, &job);
    apply_select_settings(evaluation->context->cluster, slurm, &job);
    give_default_cpus(slurm, &job);
    keep_max_memory_per_cpu(slurm, hardware, &job);
    if (!(job.present & MEMORY_OPTIONS) && !evaluation_lacks(evaluation, MEMORY_OPTIONS))
        give_default_memory(candidate, &job);
    return job;
}

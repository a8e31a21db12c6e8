#include "site/defaults.h"

#include "site/limits.h"
#include "site/nodes.h"
#include "site/prediction.h"

static bool may_write(const struct candidate *candidate, enum check_id check)
{
    return candidate->evaluation->site->check_modes[check] != MODE_AUDIT;
}

static bool may_leave_to_slurm(const struct candidate *candidate, option_set options)
{
    return !(candidate->evaluation->must_write & options);
}

static void write_number(struct candidate *candidate, enum check_id check, enum job_option option,
                         int64_t number, const char *note)
{
    struct job job = candidate->job;

    job_set_number(&job, option, number);
    candidate_rewrite(candidate, &job, check, note);
}

static void write_default(struct candidate *candidate, enum check_id check, enum job_option option,
                          int64_t number)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const char *note = NULL;

    if (evaluation->tracing && !candidate->name)
        note = "the cluster default";
    else if (evaluation->tracing)
        note = text_format(evaluation->arena, "the %s default", candidate_where(candidate));
    write_number(candidate, check, option, number, note);
    candidate->defaulted |= OPTION(option);
}

bool whole_nodes_are_forced(const struct candidate *candidate)
{
    return candidate->partition->whole_nodes == WHOLE_NODES_FORCE &&
           may_write(candidate, CHECK_WHOLE_NODES) &&
           !(candidate->waived & CHECK(CHECK_WHOLE_NODES));
}

static void force_whole_nodes(struct candidate *candidate)
{
    if (!whole_nodes_are_forced(candidate) || job_is_exclusive(&candidate->job))
        return;
    if (slurm_allocates_whole_nodes(candidate_slurm_partition(candidate)) &&
        may_leave_to_slurm(candidate, OPTION(OPT_SHARING)))
        return;
    write_number(candidate, CHECK_WHOLE_NODES, OPT_SHARING, SHARING_EXCLUSIVE,
                 "its nodes are allocated whole");
}

/* The DefaultTime of Slurm's partition, or else its MaxTime, or else UNLIMITED. */
static int64_t slurms_default_time(const struct candidate *candidate)
{
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);

    if (!slurm)
        return UNLIMITED;
    return slurm->default_time_min > 0 ? slurm->default_time_min : slurm->max_time_min;
}

static void give_default_time(struct candidate *candidate)
{
    const struct partition *const row = candidate->partition;

    if (job_has(&candidate->job, OPT_TIME) || partition_default_time(row) == UNLIMITED)
        return;

    const int64_t slurms = slurms_default_time(candidate);
    int64_t minutes = partition_default_time(row);
    if (row->default_time_min == UNLIMITED)
        minutes = smaller(minutes, slurms);

    const bool is_slurms = minutes == slurms && may_leave_to_slurm(candidate, OPTION(OPT_TIME));
    if (is_slurms && predicted_default_time(candidate) <= candidate_time_limit(candidate).most)
        return;
    minutes = smaller(minutes, candidate_max_wall(candidate));
    /* A job with no time gets what is left before its deadline, whenever it starts. Any time that
     * we wrote would be too long after a wait, and Slurm would cancel the job. */
    if (candidate_time_to_deadline(candidate) <= minutes &&
        may_leave_to_slurm(candidate, OPTION(OPT_TIME)))
        return;
    write_default(candidate, CHECK_MAX_TIME, OPT_TIME,
                  larger(minutes, job_number(&candidate->job, OPT_TIME_MIN, 0)));
}

/* With --time-min, the user has said that less time will do. */
static void cut_time_to_limit(struct candidate *candidate)
{
    const struct limit limit = candidate_time_limit(candidate);
    const bool is_over = job_number(&candidate->job, OPT_TIME, 0) > limit.most;
    const bool limit_will_do = job_number(&candidate->job, OPT_TIME_MIN, UNLIMITED) <= limit.most;

    if (is_over && limit_will_do && !limit.repeats_slurm &&
        candidate_enforces(candidate, CHECK_MAX_TIME))
        write_number(candidate, CHECK_MAX_TIME, OPT_TIME, limit.most,
                     "cut to the limit, which --time-min allows");
}

/* One figure must serve every node that the job might get, so the most threads count. */
static int64_t threads_of_a_core(const struct candidate *candidate)
{
    const struct hardware *const hardware = partition_hardware(candidate);

    /* Where Slurm's nodes cannot be seen, the policy may still describe them. */
    if (hardware->share_count == 0)
        return hardware_most_threads(&candidate->partition->hardware);
    return hardware_most_threads(hardware);
}

static bool slurm_gives_the_memory(const struct candidate *candidate)
{
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);
    const int64_t per_cpu_mib =
        candidate->partition->default_memory_per_core_mib / threads_of_a_core(candidate);
    const bool may_have_it_per_gpu = (candidate->evaluation->context->unknown & FACT_CLUSTER) &&
                                     (candidate->job.present & GPU_OPTIONS);

    if (slurm_gives_memory_per_gpu(candidate) || may_have_it_per_gpu)
        return true;
    return slurm && slurm->default_memory.per_cpu_mib == per_cpu_mib &&
           may_leave_to_slurm(candidate, MEMORY_OPTIONS);
}

static void give_default_memory(struct candidate *candidate)
{
    const int64_t per_core_mib = candidate->partition->default_memory_per_core_mib;
    const bool may_be_stated = (candidate->job.present & MEMORY_OPTIONS) ||
                               evaluation_lacks(candidate->evaluation, MEMORY_OPTIONS);

    if (per_core_mib == UNLIMITED || may_be_stated || slurm_gives_the_memory(candidate))
        return;

    const int64_t of_nodes = threads_of_a_core(candidate);
    const int64_t of_job = larger(job_number(&candidate->job, OPT_THREADS_PER_CORE, of_nodes), 1);
    write_default(candidate, CHECK_MEMORY, OPT_MEMORY_PER_CPU,
                  larger(per_core_mib / smaller(of_nodes, of_job), 1));
}

void defaults_apply(struct candidate *candidate)
{
    force_whole_nodes(candidate);
    if (may_write(candidate, CHECK_MAX_TIME)) {
        give_default_time(candidate);
        cut_time_to_limit(candidate);
    }
    if (may_write(candidate, CHECK_MEMORY))
        give_default_memory(candidate);
}

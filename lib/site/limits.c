#include "site/limits.h"

#include "site/access.h"

/* Stands in for a QOS that the job or the partition does not have. */
static const struct slurm_qos no_qos = {.max_time_min = UNLIMITED};

static const struct slurm_qos *qos_named(const struct candidate *candidate, const char *name)
{
    const struct slurm_qos *const qos = cluster_qos(candidate->evaluation->context->cluster, name);

    return qos ? qos : &no_qos;
}

static const struct slurm_qos *job_qos(const struct candidate *candidate)
{
    const struct cluster *const cluster = candidate->evaluation->context->cluster;

    if (!cluster || cluster->qos_count == 0)
        return &no_qos;
    return qos_named(candidate, candidate_qos(candidate));
}

/* The partition whose limits the policy's could merely repeat, or NULL. */
static const struct slurm_partition *repeatable(const struct candidate *candidate, int64_t most)
{
    const bool trusts_slurm = candidate->evaluation->site->hardware_source == HARDWARE_FROM_SLURM;

    if (!trusts_slurm || most == UNLIMITED)
        return NULL;
    return candidate_slurm_partition(candidate);
}

struct limit candidate_time_limit(const struct candidate *candidate)
{
    struct limit limit = {.most = candidate->partition->max_time_min};
    const struct slurm_partition *const slurm = repeatable(candidate, limit.most);

    limit.repeats_slurm = slurm && slurm->max_time_min == limit.most;
    if (limit.repeats_slurm && job_qos(candidate)->lifts_time_limit)
        limit.most = UNLIMITED;
    return limit;
}

struct limit candidate_node_limit(const struct candidate *candidate)
{
    struct limit limit = {.most = candidate->partition->max_nodes};
    const struct slurm_partition *const slurm = repeatable(candidate, limit.most);

    limit.repeats_slurm = slurm && slurm->max_nodes == limit.most;
    if (limit.repeats_slurm && job_qos(candidate)->lifts_max_nodes)
        limit.most = UNLIMITED;
    return limit;
}

int64_t candidate_max_wall(const struct candidate *candidate)
{
    const struct context *const context = candidate->evaluation->context;
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);

    if (!slurm || !context->cluster->enforces_limits)
        return UNLIMITED;

    /* Slurm goes by the first that sets a MaxWall: the partition's QOS, the job's, the association.
     */
    const struct slurm_qos *const of_job = job_qos(candidate);
    const int64_t of_partition = qos_named(candidate, slurm->qos)->max_time_min;
    const bool job_comes_first = of_job->overrides_partition || of_partition == UNLIMITED;

    if (job_comes_first && of_job->max_time_min < UNLIMITED)
        return of_job->max_time_min;
    if (of_partition < UNLIMITED || !context->association_max_time)
        return of_partition;
    return context->association_max_time(context->data, candidate_account(candidate), slurm->name);
}

int64_t candidate_slurm_max_time(const struct candidate *candidate)
{
    const struct slurm_partition *const slurm = candidate_slurm_partition(candidate);

    if (!slurm || slurm->max_time_min == UNLIMITED || job_qos(candidate)->lifts_time_limit)
        return UNLIMITED;
    return slurm->max_time_min;
}

int64_t candidate_time_to_deadline(const struct candidate *candidate)
{
    const struct context *const context = candidate->evaluation->context;

    if (!job_has(&candidate->job, OPT_DEADLINE) || (context->unknown & FACT_CLOCK))
        return UNLIMITED;

    const int64_t start = larger(context->now, job_number(&candidate->job, OPT_BEGIN, 0));
    return larger((job_number(&candidate->job, OPT_DEADLINE, 0) - start) / 60, 1);
}

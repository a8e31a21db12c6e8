#include "site/access.h"

const char *candidate_account(const struct candidate *candidate)
{
    if (job_has(&candidate->job, OPT_ACCOUNT))
        return job_text(&candidate->job, OPT_ACCOUNT);
    return candidate->evaluation->context->default_account;
}

const char *candidate_qos(const struct candidate *candidate)
{
    const struct context *const context = candidate->evaluation->context;

    if (job_has(&candidate->job, OPT_QOS))
        return job_text(&candidate->job, OPT_QOS);
    if (!context->default_qos)
        return NULL;
    return context->default_qos(context->data, candidate_account(candidate), candidate->name);
}

static bool lists_overlap(const struct list *a, const struct list *b)
{
    for (size_t i = 0; i < a->count; i++)
        if (list_has(b, a->items[i]))
            return true;
    return false;
}

/* Slurm ignores a list of those denied beside a list of those allowed. */
static bool is_let_in(const struct list *names, const struct list *allowed,
                      const struct list *denied)
{
    if (names->count == 0)
        return true;
    if (allowed->count > 0)
        return lists_overlap(names, allowed);
    return !lists_overlap(names, denied);
}

static bool admits_account(const struct slurm_partition *partition,
                           const struct candidate *candidate)
{
    struct arena *const arena = candidate->evaluation->arena;
    const struct context *const context = candidate->evaluation->context;
    const char *const account = candidate_account(candidate);
    struct list names = {0};

    if (!account || partition->allow_accounts.count + partition->deny_accounts.count == 0)
        return true;
    if (context->accounts_above)
        names = context->accounts_above(arena, context->data, account);
    list_add(arena, &names, account);
    return is_let_in(&names, &partition->allow_accounts, &partition->deny_accounts);
}

static bool admits_qos(const struct slurm_partition *partition, const struct candidate *candidate)
{
    if (partition->allow_qos.count + partition->deny_qos.count == 0)
        return true;

    const struct list names =
        list_split(candidate->evaluation->arena, candidate_qos(candidate), ",");
    return is_let_in(&names, &partition->allow_qos, &partition->deny_qos);
}

static bool admits_user(const struct slurm_partition *partition, const struct context *context)
{
    const struct list nobody = {0};
    const bool is_root = context->uid == 0;
    const bool is_known_user = context->uid > 0;

    if (partition->root_only && is_known_user)
        return false;
    return is_root || is_let_in(&context->groups, &partition->allow_groups, &nobody);
}

bool partition_admits(const struct slurm_partition *partition, const struct candidate *candidate)
{
    const bool lacks_reservation =
        partition->needs_reservation && !job_has(&candidate->job, OPT_RESERVATION);
    const bool is_closed = !partition->takes_jobs && !partition->alternate;

    return !is_closed && !lacks_reservation &&
           admits_user(partition, candidate->evaluation->context) &&
           admits_account(partition, candidate) && admits_qos(partition, candidate);
}

bool candidate_has_access(const struct candidate *candidate)
{
    const struct cluster *const cluster = candidate->evaluation->context->cluster;
    const struct slurm_partition *const partition = cluster_partition(cluster, candidate->name);

    if (!cluster)
        return true;
    return partition && partition_admits(partition, candidate);
}

bool candidate_surely_has_access(const struct candidate *candidate)
{
    const struct context *const context = candidate->evaluation->context;
    const struct slurm_partition *const partition =
        cluster_partition(context->cluster, candidate->name);
    const bool hangs_on_groups =
        partition && partition->allow_groups.count > 0 && context->groups.count == 0;

    return !hangs_on_groups && candidate_has_access(candidate);
}

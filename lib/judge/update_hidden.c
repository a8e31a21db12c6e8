/* After some updates Slurm gives a job something other than what it shows. Later updates would be
 * judged by what is shown, so these are refused wherever the policy has something to say of it. */
#include "judge/update_review.h"

#include "job/derive.h"
#include "job/gres.h"
#include "judge/pipeline.h"

static bool has_kind(const struct gres_list *list, const struct gres *gres)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].name, gres->name) &&
            text_equal(list->items[i].type, gres->type))
            return true;
    return false;
}

/* Slurm keeps all that the job had if the update leaves it no generic resource at all. */
static bool loses_all_gres(const struct review *review, const struct job *job)
{
    return (review->stored.present & GRES_OPTIONS) && !(job->present & GRES_OPTIONS);
}

/* A generic resource that the new job lacks and Slurm would still give it, or NULL. */
static const char *find_hidden_gres(const struct review *review, const struct job *job)
{
    if (!review->context.quirks.update_merges_gres && !loses_all_gres(review, job))
        return NULL;
    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct gres_list before = job_gres(review->arena, &review->stored, scope);
        const struct gres_list after = job_gres(review->arena, job, scope);

        for (size_t i = 0; i < before.count; i++)
            if (!has_kind(&after, &before.items[i]))
                return gres_format(review->arena, &before.items[i]);
    }
    return NULL;
}

/* The options whose GPUs the update may cost the job, though Slurm would still show them. */
static option_set find_endangered_gpus(const struct review *review, const struct job *job)
{
    const bool clears_gres = (review->touched & GRES_OPTIONS) && !(job->present & GRES_OPTIONS);
    const bool widens_tasks =
        (review->changing & OPTION(OPT_MIN_CPUS_PER_NODE)) &&
        job_number(job, OPT_MIN_CPUS_PER_NODE, 0) > job_number(job, OPT_CPUS_PER_TASK, 1);

    if (clears_gres)
        return job->present & OPTION(OPT_TASKS_PER_GPU);
    if (widens_tasks && review->context.quirks.loses_task_gpus && job_has(job, OPT_GPUS_PER_TASK))
        return job->present & (OPTION(OPT_GPUS_PER_TASK) | OPTION(OPT_GPUS));
    return 0;
}

/* Whether the policy would refuse the job, or change more of it, if the update also had these
 * options as in `change`. */
static bool would_fare_worse(struct review *review, const struct baseline *baseline,
                             const struct verdict *verdict, const struct job *change,
                             option_set options)
{
    const struct verdict other =
        review_new_job(review, baseline, change, review->touched | options);

    return other.refused || (other.changed & ~verdict->changed);
}

/* Whether the policy would refuse or change the job if it lost those GPUs. */
static bool risks_its_gpus(struct review *review, const struct baseline *baseline,
                           const struct verdict *verdict)
{
    const option_set endangered = find_endangered_gpus(review, &verdict->job);
    struct job change = review->update->change;

    job_unset(&change, endangered);
    return endangered && would_fare_worse(review, baseline, verdict, &change, endangered);
}

/* Whether the job could start in a partition that a reservation of its list brings, where the
 * policy would refuse or change it. An update cannot make Slurm keep it to the one that is shown.
 */
static bool risks_another_partition(struct review *review, const struct baseline *baseline,
                                    const struct verdict *verdict)
{
    const option_set partition = OPTION(OPT_PARTITION);
    const bool was_named = (review->update->record.stated | review->changing) & partition;
    const struct list names = partitions_with_reservations(
        review->arena, review->context.cluster, job_text(&verdict->job, OPT_PARTITION),
        job_text(&verdict->job, OPT_RESERVATION));
    struct job change = review->update->change;

    if (was_named || names.count == 0 || review->update->started)
        return false;
    job_set_text(&change, OPT_PARTITION, list_join(review->arena, &names, ","));
    return would_fare_worse(review, baseline, verdict, &change, partition);
}

static bool adds_spare_cpus(const struct review *review, const struct job *job)
{
    return (review->changing & OPTION(OPT_CPUS)) &&
           job_number(job, OPT_CPUS, 0) > job_least_cpus(job);
}

/* Tasks per node do not hold CPUs that no task uses. This is whether the policy counts on them. */
static bool escapes_its_tasks_per_node(struct review *review, const struct baseline *baseline,
                                       const struct verdict *verdict)
{
    const option_set per_node = verdict->job.present & OPTION(OPT_TASKS_PER_NODE);
    struct job change = review->update->change;

    job_unset(&change, per_node);
    return per_node && adds_spare_cpus(review, &verdict->job) &&
           would_fare_worse(review, baseline, verdict, &change, per_node);
}

/* For CPUs that the tasks of a job with GRES do not use, Slurm adds nodes. Where the policy holds
 * the job to its nodes, it would wait for ever. */
static bool strands_spare_cpus(const struct review *review, const struct baseline *baseline,
                               const struct verdict *verdict)
{
    const struct job *const job = &verdict->job;
    const option_set by_policy = (verdict->changed | baseline->derived) & job->present;

    return adds_spare_cpus(review, job) && (job->present & (GRES_OPTIONS | GPU_OPTIONS)) &&
           (by_policy & OPTION(OPT_MAX_NODES));
}

/* Whether a job could gain by having generic resources that the policy does not see. */
static bool bounds_gres(const struct policy *policy)
{
    const struct site *const site = &policy->site;
    const bool bounds_totals =
        site->user_limits.gpus < UNLIMITED || site->account_limits.gpus < UNLIMITED;

    for (size_t i = 0; i < site->partition_count; i++)
        if (site->partitions[i].max_gpus < UNLIMITED)
            return true;
    return bounds_totals || site->defaults.max_gpus < UNLIMITED ||
           (policy->options_in_rules & GRES_OPTIONS);
}

/* Whether the job gets a list of QOS that its record does not cover. */
static bool has_unrecorded_qos(const struct review *review, const struct job *job)
{
    const struct list members = list_split(review->arena, job_text(job, OPT_QOS), ",");
    const struct list recorded = list_split(review->arena, review->update->record.qos_list, ",");

    if (members.count < 2)
        return false;
    for (size_t i = 0; i < members.count; i++)
        if (!list_has(&recorded, members.items[i]))
            return true;
    return false;
}

/* What the owner is told if the update cannot be let through, or else NULL. */
static const char *find_objection(struct review *review, const struct baseline *baseline,
                                  const struct verdict *verdict)
{
    const char *const hidden_gres = find_hidden_gres(review, &verdict->job);
    const bool reads_qos = (review->policy->options_in_rules & OPTION(OPT_QOS)) != 0;

    if (hidden_gres && bounds_gres(review->policy))
        return text_format(review->arena,
                           "Slurm would ignore the change and still give this job %s. "
                           "Please cancel the job and submit it again.",
                           text_printable(review->arena, hidden_gres, SIZE_MAX));
    if (reads_qos && has_unrecorded_qos(review, &verdict->job))
        return "An update cannot give a job a new list of QOS. Name one QOS, or cancel the job and "
               "submit it again.";
    if (risks_its_gpus(review, baseline, verdict))
        return "After this update Slurm may start the job with no GPU. Please cancel the job and "
               "submit it again.";
    if (risks_another_partition(review, baseline, verdict))
        return "A reservation in this job's list could take it to a partition where it would break "
               "the policy. Name one reservation, or cancel the job and submit it again.";
    if (strands_spare_cpus(review, baseline, verdict))
        return "Slurm would need more nodes for CPUs that the job's tasks do not use. Change "
               "NumTasks or CPUsPerTask, or cancel the job and submit it again.";
    if (escapes_its_tasks_per_node(review, baseline, verdict))
        return "Slurm would not spread CPUs that the job's tasks do not use as the site policy "
               "needs. Change NumTasks or CPUsPerTask, or cancel the job and submit it again.";
    return NULL;
}

void refuse_hidden_requests(struct review *review, const struct baseline *baseline,
                            struct verdict *verdict)
{
    const char *const objection = find_objection(review, baseline, verdict);

    if (objection) {
        review_refuse(review, verdict, own_refusals[REFUSAL_RESUBMIT], objection);
    } else if (loses_all_gres(review, &verdict->job)) {
        const struct verdict with_gres = review_new_job(review, baseline, &review->update->change,
                                                        review->touched & ~GRES_OPTIONS);
        if (with_gres.refused)
            *verdict = with_gres;
    }
}

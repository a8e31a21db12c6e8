#include "plugins/job_submit/request.h"

#include "job/derive.h"
#include "plugins/common/quirks.h"
#include "plugins/common/submission.h"
#include "plugins/common/update.h"
#include "plugins/common/variables.h"
#include "plugins/job_submit/log_line.h"
#include "site/trial.h"

enum {
    MAX_QUOTED_BYTES = 80
};

struct owner {
    struct arena *arena;
    uid_t uid;
};

/* Other plugins may have written to the message. */
static void say(struct request *request, const char *line)
{
    if (request->message && *request->message)
        line = text_format(&request->arena, "%s\n%s", *request->message, line);
    if (request->message)
        host_text_set(request->message, line);
}

static void log_findings(struct request *request, const struct findings *findings,
                         const struct job *job)
{
    for (size_t i = 0; i < findings->count; i++)
        slurm_info("%s", log_finding(&request->arena, request->record ? "update" : "submit",
                                     &findings->items[i], request->descriptor->user_id, job));
}

/* A refusal for a reason of the plugin's own. Like any other, it follows the policy's mode. */
static void refuse(struct request *request, const struct job *job, const char *name, int result,
                   const char *message)
{
    const enum mode mode = request->policy ? request->policy->mode : MODE_ENFORCE;
    struct finding finding = {.rule = name, .level = mode, .message = message};

    log_findings(request, &(struct findings){&finding, 1}, job);
    if (mode != MODE_AUDIT)
        say(request, text_format(&request->arena, "%s [%s]", message, name));
    if (mode == MODE_ENFORCE)
        request->result = result;
}

static void refuse_for_no_policy(struct request *request, const struct job *job)
{
    refuse(request, job, own_refusals[REFUSAL_NO_POLICY], ESLURM_ACCESS_DENIED,
           "The site policy did not load, so only operators can submit or change jobs. "
           "Please tell the cluster's administrators.");
}

static void refuse_for_sizes(struct request *request, const struct job *job)
{
    refuse(request, job, checks[CHECK_MAX_NODES]->name, ESLURM_INVALID_NODE_COUNT,
           "The site policy allows this job none of the node counts that it lists.");
}

static bool is_readable(struct request *request, const struct reading *reading)
{
    if (reading->unreadable)
        refuse(request, &reading->job, own_refusals[REFUSAL_GRES_SYNTAX], ESLURM_INVALID_GRES,
               text_format(&request->arena,
                           "Cannot read the resources \"%s\". Write each as " GRES_PREFIX
                           "NAME[:TYPE]:COUNT.",
                           text_printable(&request->arena, reading->unreadable, MAX_QUOTED_BYTES)));
    return !reading->unreadable;
}

static const char *default_qos(void *data, const char *account, const char *partition)
{
    const struct owner *const owner = data;

    return controller_default_qos(owner->arena, owner->uid, account, partition);
}

/* Looks up only what the policy reads. Returns false if the job cannot be judged. */
static bool context_fill(struct request *request, const job_desc_msg_t *descriptor,
                         const struct job *job, struct context *context)
{
    struct arena *const arena = &request->arena;
    const unsigned facts = request->policy->facts_used;
    const uid_t uid = descriptor->user_id;
    struct owner *const owner = ARENA_NEW(arena, struct owner, 1);

    *owner = (struct owner){arena, uid};
    *context = (struct context){
        .now = host_now(),
        .uid = uid,
        .default_qos = default_qos,
        .data = owner,
        .cluster = request->cluster,
        .quirks = quirks_of_this_release(),
    };
    /* A reservation's own partition comes before the default one, and is out of our reach. */
    if (job_has(job, OPT_PARTITION) || !job_has(job, OPT_RESERVATION))
        context->default_partition = controller_default_partition();
    if (facts & (FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS))
        context->default_account = controller_default_account(arena, uid);
    if (!(facts & (FACT_USER | FACT_GROUPS)) ||
        names_get(request->names, arena, uid, descriptor->group_id, facts & FACT_GROUPS, context))
        return true;
    refuse(request, job, own_refusals[REFUSAL_NO_IDENTITY], ESLURM_USER_ID_MISSING,
           "Your user and group names could not be looked up. Please try again later.");
    return false;
}

/* Returns whether the job was accepted. */
static bool announce(struct request *request, const struct verdict *verdict, const struct job *job)
{
    if (verdict->findings.count > 0) {
        const struct list lines = verdict_lines(&request->arena, request->policy, verdict);
        log_findings(request, &verdict->findings, job);
        if (lines.count > 0)
            say(request, list_join(&request->arena, &lines, "\n"));
    }
    if (verdict->refused)
        request->result = controller_error_code(verdict->code);
    return !verdict->refused;
}

void request_submit(void *data)
{
    struct request *const request = data;
    struct arena *const arena = &request->arena;
    struct reading reading;
    struct context context;
    struct verdict verdict;

    if (!request->policy) {
        descriptor_read(arena, request->descriptor, &reading);
        if (!controller_is_operator(request->descriptor->user_id))
            refuse_for_no_policy(request, &reading.job);
        return;
    }
    variables_apply_wrap(arena, request->descriptor);
    submission_read(arena, request->descriptor, request->policy, &reading);
    if (!is_readable(request, &reading) ||
        !context_fill(request, request->descriptor, &reading.job, &context))
        return;
    policy_judge(arena, request->policy, &reading.job, &context, &verdict);
    if (announce(request, &verdict, &reading.job) &&
        !submission_write(arena, request->descriptor, &verdict.job, verdict.changed))
        refuse_for_sizes(request, &(struct job){0});
}

/* Where the policy would derive a value that Slurm lets no update change, the job is judged again
 * as if the update had asked for the stored one. Returns what still cannot be changed. */
static option_set judge_update(struct request *request, const struct update *update,
                               const struct context *context, struct verdict *verdict)
{
    struct job change = update->change.job;
    option_set touched = update->change.stated;

    for (;;) {
        policy_judge_update(&request->arena, request->policy, &update->stored, &change, touched,
                            context, verdict);

        const option_set impossible = update_impossible(update, &verdict->job, verdict->changed);
        option_set kept = impossible & ~touched;
        /* The tasks per node that had to stay can leave too few CPUs for a new MinCPUsNode. */
        if (!kept && (touched & ~update->change.stated & OPTION(OPT_TASKS_PER_NODE)) &&
            job_starves_min_cpus(&verdict->job) && !job_starves_min_cpus(&update->stored))
            return impossible | OPTION(OPT_TASKS_PER_NODE);
        if (!kept)
            return impossible;
        if (kept & OPTION(OPT_TASKS_PER_NODE))
            kept |= OPTION(OPT_TASKS) & update->stored.present & ~touched;
        job_copy_options(&change, &update->stored, kept);
        touched |= kept;
    }
}

/* Some releases accept an update that takes away all of a job's GRES, and still give it them. */
static void judge_with_gres_kept(struct request *request, struct update update,
                                 const struct context *context, struct verdict *verdict)
{
    struct verdict kept;

    update.change.stated &= ~GRES_OPTIONS;
    judge_update(request, &update, context, &kept);
    if (kept.refused)
        *verdict = kept;
}

static void update_job(struct request *request, struct update *update, const job_desc_msg_t *copy)
{
    struct arena *const arena = &request->arena;
    const struct job *const stored = &update->stored;
    const bool pending = controller_job_is_pending(copy);
    struct context context;
    struct verdict verdict;

    update_read_stored(arena, copy, pending, request->policy, update);
    if (!update->change.stated || !context_fill(request, copy, stored, &context))
        return;
    context.unknown = FACT_SCRIPT;
    context.no_advice = true;

    const option_set impossible = judge_update(request, update, &context, &verdict);
    if (!verdict.refused && (stored->present & GRES_OPTIONS) &&
        !(verdict.job.present & GRES_OPTIONS))
        judge_with_gres_kept(request, *update, &context, &verdict);
    if (!announce(request, &verdict, stored) || request->policy->mode == MODE_AUDIT)
        return;
    if (!pending) {
        verdict.changed &= update->change.stated;
    } else if (impossible) {
        refuse(request, stored, own_refusals[REFUSAL_RESUBMIT], ESLURM_NOT_SUPPORTED,
               text_format(arena,
                           "Under the site policy this would also change the job's %s, which an "
                           "update cannot do. Please cancel the job and submit it again.",
                           option_names(arena, impossible)));
        return;
    }
    if (!update_write(arena, request->descriptor, update, &verdict.job, verdict.changed))
        refuse_for_sizes(request, &(struct job){0});
}

static bool needs_judging(struct request *request, const struct reading *change)
{
    if (!request->policy) {
        if (change->stated & ~(OPTION(OPT_JOB_NAME) | OPTION(OPT_COMMENT)))
            refuse_for_no_policy(request, &change->job);
        return false;
    }
    if (!(change->stated & request->policy->options_used) || !is_readable(request, change))
        return false;
    if (!(change->stated & OPERATOR_OPTIONS))
        return true;
    refuse(request, &change->job, own_refusals[REFUSAL_OPERATOR_ONLY], ESLURM_ACCESS_DENIED,
           text_format(&request->arena, "Only an operator can change a job's %s.",
                       option_names(&request->arena, change->stated & OPERATOR_OPTIONS)));
    return false;
}

void request_update(void *data)
{
    struct request *const request = data;
    struct arena *const arena = &request->arena;
    const job_desc_msg_t *copy = NULL;
    struct update update;

    update_begin(request->descriptor);
    update_read_change(arena, request->descriptor, &update);
    if (!controller_is_operator(request->sender) && needs_judging(request, &update.change)) {
        copy = controller_copy_job(arena, request->record);
        update_job(request, &update, copy);
    }
    /* Narrowing gives jobs the tasks per node that lead Slurm astray. */
    if (request->result == SLURM_SUCCESS && request->policy &&
        request->policy->mode != MODE_AUDIT && update_endangers_tasks(request->descriptor))
        update_protect_tasks(arena, request->descriptor,
                             copy ? copy : controller_copy_job(arena, request->record));
}

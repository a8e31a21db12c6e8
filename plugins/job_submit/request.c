/* Reads a request, has the library judge it, and hands the verdict to Slurm and the log. */
#include "plugins/job_submit/request.h"

#include <errno.h>

#include "plugins/common/quirks.h"
#include "plugins/common/submission.h"
#include "plugins/common/update.h"
#include "plugins/common/variables.h"
#include "plugins/job_submit/log_line.h"
#include "plugins/watch/decision.h"
#include "site/check.h"

enum {
    MAX_QUOTED_BYTES = 80,
    /* Each line is a write, and a job can fail one check in hundreds of partitions. */
    MAX_LOG_LINES_PER_RULE = 20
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
    const struct findings logged =
        findings_first_of_each_rule(&request->arena, findings, MAX_LOG_LINES_PER_RULE);

    for (size_t i = 0; i < logged.count; i++)
        slurm_info("%s", log_finding(&request->arena, request->record ? "update" : "submit",
                                     &logged.items[i], request->descriptor->user_id, job));
}

/* A refusal for a reason of the plugin's own. Like any other, it follows the policy's mode. */
static void refuse(struct request *request, const struct job *job, const char *name, int result,
                   const char *message)
{
    const enum mode mode = request->policy ? request->policy->mode : MODE_ENFORCE;
    struct finding finding = {.rule = name, .level = mode, .message = message};

    log_findings(request, &(struct findings){&finding, 1}, job);
    decision_note_finding(request->decision, job, &finding);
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

static void refuse_as_unreadable(struct request *request, const struct job *job, const char *tres)
{
    refuse(request, job, own_refusals[REFUSAL_GRES_SYNTAX], ESLURM_INVALID_GRES,
           text_format(&request->arena,
                       "Cannot read the resources \"%s\". Write each as " GRES_PREFIX
                       "NAME[:TYPE]:COUNT.",
                       text_printable(&request->arena, tres, MAX_QUOTED_BYTES)));
}

static const char *default_qos(void *data, const char *account, const char *partition)
{
    const struct owner *const owner = data;

    return controller_default_qos(owner->arena, owner->uid, account, partition);
}

static int64_t association_max_time(void *data, const char *account, const char *partition)
{
    const struct owner *const owner = data;

    return controller_association_max_time(owner->uid, account, partition);
}

static struct list accounts_above(struct arena *arena, __attribute__((unused)) void *data,
                                  const char *account)
{
    return controller_accounts_above(arena, account);
}

/* Looks up names only if the policy reads them. Returns false if the job cannot be judged. */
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
        .default_partition = controller_default_partition(),
        .default_qos = default_qos,
        .association_max_time = association_max_time,
        .accounts_above = accounts_above,
        .data = owner,
        .cluster = request->cluster,
        .knows_hosts = true,
        .quirks = quirks_of_this_release(),
        .trace = request->decision != NULL,
    };
    if (request->cluster || (facts & (FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS)))
        context->default_account = controller_default_account(arena, uid);
    if (!(facts & (FACT_USER | FACT_GROUPS)) ||
        names_get(request->names, arena, uid, descriptor->group_id, facts & FACT_GROUPS, context))
        return true;
    /* Slurm's clients try again on this code. */
    refuse(request, job, own_refusals[REFUSAL_NO_IDENTITY], EAGAIN,
           "Your user and group names could not be looked up. Please try again later.");
    return false;
}

static int result_of(const struct verdict *verdict)
{
    if (!verdict->refused)
        return SLURM_SUCCESS;
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict->findings.items[i].rule == own_refusals[REFUSAL_RESUBMIT])
            return ESLURM_NOT_SUPPORTED;
    return controller_error_code(verdict->code);
}

/* Tells the user, the log and Slurm. An accepted job may have lines for the user too. */
static void announce(struct request *request, const struct verdict *verdict, const struct job *job)
{
    const struct list lines = verdict_lines(&request->arena, request->policy, verdict);

    log_findings(request, &verdict->findings, job);
    for (size_t i = 0; i < verdict->log.count; i++)
        slurm_info("%s", log_entry(&request->arena, &verdict->log.items[i],
                                   request->descriptor->user_id, job));
    if (lines.count > 0)
        say(request, list_join(&request->arena, &lines, "\n"));
    request->result = result_of(verdict);
}

/* A job that cannot be judged, and is not refused for that, comes out as it was asked for. */
static struct verdict judge_submission(struct request *request, const struct reading *reading)
{
    const struct job *const job = &reading->job;
    struct verdict verdict = {.job = *job};
    struct context context;

    if (!request->policy) {
        if (!controller_is_operator(request->descriptor->user_id))
            refuse_for_no_policy(request, job);
    } else if (reading->unreadable) {
        refuse_as_unreadable(request, job, reading->unreadable);
    } else if (context_fill(request, request->descriptor, job, &context)) {
        policy_judge(&request->arena, request->policy, job, &context, &verdict);
        decision_note_verdict(request->decision, job, &context, &verdict);
        announce(request, &verdict, job);
    }
    return verdict;
}

static void remember(struct request *request, const struct job *asked, const struct job *accepted)
{
    struct arena *const arena = &request->arena;
    const struct submit_record record = submit_record_make(arena, asked, accepted);

    /* A federation sends a requeued job on with all that the policy gave it, and with its record.
     */
    if (controller_is_slurm_user(request->sender) &&
        variables_read_record(arena, request->descriptor).exists)
        return;
    variables_remember(arena, request->descriptor, accepted, &record);
}

void request_submit(void *data)
{
    struct request *const request = data;
    struct arena *const arena = &request->arena;
    struct reading reading;

    request->decision = decision_begin(arena, request->policy, request->descriptor, false);
    variables_apply_wrap(arena, request->descriptor);
    submission_read(arena, request->descriptor, request->policy, &reading);

    const struct verdict verdict = judge_submission(request, &reading);
    if (request->result == SLURM_SUCCESS) {
        remember(request, &reading.job, &verdict.job);
        if (!submission_write(arena, request->descriptor, &verdict.job, verdict.changed))
            refuse_for_sizes(request, &(struct job){0});
    }
    decision_end(request->decision, request->result);
}

/* Copying a job reads its files, so it is done once, and only if it is needed. */
static const job_desc_msg_t *stored_copy(struct request *request)
{
    if (!request->copy)
        request->copy = controller_copy_job(&request->arena, request->record);
    return request->copy;
}

static void read_stored_job(struct request *request, struct job_update *update)
{
    update->started = !controller_job_is_pending(request->record);
    update_read_stored(&request->arena, request->descriptor, stored_copy(request), request->policy,
                       update);
}

static void judge_update(struct request *request, struct job_update *update)
{
    struct arena *const arena = &request->arena;
    const bool concerns_rules = job_update_concerns_rules(update, request->policy);
    struct context context = {0};
    struct verdict verdict;

    read_stored_job(request, update);
    decision_note_update(request->decision, JOB_ID_OF(request->copy), update);
    /* A hold or a release must work while the directory is down. */
    if (concerns_rules && !context_fill(request, request->copy, &update->stored, &context))
        return;
    policy_judge_update(arena, request->policy, update, &context, &verdict);
    decision_note_verdict(request->decision, &update->stored, &context, &verdict);
    announce(request, &verdict, &update->stored);
    if (!concerns_rules || verdict.refused || verdict.is_exempt ||
        request->policy->mode == MODE_AUDIT)
        return;
    if (!update_write(arena, request->descriptor, request->copy, update, &verdict))
        refuse_for_sizes(request, &(struct job){0});
    else if (policy_bounds_time(request->policy))
        update_protect_time(arena, request->descriptor, request->copy);
}

/* An owner can still rename, hold and release a job, unless it waits for approval. */
static bool passes_with_no_policy(struct request *request, struct job_update *update)
{
    const option_set labels = OPTION(OPT_JOB_NAME) | OPTION(OPT_COMMENT);

    if (update->touched & ~labels)
        return false;
    if (!job_update_concerns_priority(update, NULL))
        return true;
    read_stored_job(request, update);
    return !job_update_evades_approval(update, update->touched);
}

static void serve_owner(struct request *request)
{
    const struct policy *const policy = request->policy;
    struct job_update update;
    const char *const unreadable =
        update_read_change(&request->arena, request->descriptor, &update);

    if (!policy) {
        if (!passes_with_no_policy(request, &update))
            refuse_for_no_policy(request, &update.change);
        return;
    }

    const bool concerns_rules = job_update_concerns_rules(&update, policy);
    if (concerns_rules && unreadable)
        refuse_as_unreadable(request, &update.change, unreadable);
    else if (concerns_rules || job_update_concerns_priority(&update, policy))
        judge_update(request, &update);
}

void request_update(void *data)
{
    struct request *const request = data;
    const bool may_narrow = request->policy && request->policy->mode != MODE_AUDIT;

    request->decision = decision_begin(&request->arena, request->policy, request->descriptor, true);
    update_begin(request->descriptor);
    if (!controller_is_operator(request->sender))
        serve_owner(request);
    /* Narrowing gives jobs the tasks per node, and the fixed nodes, that lead Slurm astray. */
    if (request->result == SLURM_SUCCESS && may_narrow &&
        update_endangers_tasks(request->descriptor))
        update_protect_tasks(&request->arena, request->descriptor, stored_copy(request));
    decision_end(request->decision, request->result);
}

#include "plugins/watch/decision.h"

#include "plugins/common/controller.h"
#include "plugins/watch/watch.h"

struct decision {
    struct arena *arena;
    const struct policy *policy;
    int64_t began_ns;
    bool is_made;
    bool is_handed_on;
    struct journal_entry entry;
};

static int64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Memory can run out at any step. */
static void count_if_lost(void *data)
{
    const struct decision *const decision = data;

    if (!decision->is_handed_on && decision->policy->journal)
        watch_lost_decision();
}

struct decision *decision_begin(struct arena *arena, const struct policy *policy,
                                const job_desc_msg_t *descriptor, bool is_update)
{
    watch_next_request();
    if (!policy || (!policy->journal && !policy->metrics))
        return NULL;

    struct decision *const decision = ARENA_NEW(arena, struct decision, 1);
    decision->arena = arena;
    decision->policy = policy;
    decision->began_ns = now_ns();
    decision->entry.event = is_update ? JOURNAL_UPDATE : JOURNAL_SUBMIT;
    decision->entry.mode = policy->mode;
    decision->entry.uid = descriptor->user_id;
    arena_defer(arena, count_if_lost, decision);
    return decision;
}

static void clone_texts(struct arena *arena, struct job *job, option_set options)
{
    FOR_EACH_OPTION (option, options & job->present)
        if (option_table[option].kind == KIND_TEXT)
            job_set_text(job, option, text_clone(arena, job_text(job, option)));
}

static void note_request(struct decision *decision, const struct job *job)
{
    struct arena *const arena = decision->arena;
    struct job *const request = &decision->entry.request;

    decision->is_made = true;
    *request = *job;
    clone_texts(arena, request, ALL_OPTIONS);
    request->named = NULL;
    for (const struct named_option *option = job->named; option; option = option->older)
        if (option->value && job_named(job, option->name) == option->value)
            job_set_named(arena, request, option->name, text_clone(arena, option->value));
}

void decision_note_update(struct decision *decision, uint32_t job_id,
                          const struct job_update *update)
{
    if (!decision)
        return;
    decision->entry.job_id = job_id;
    decision->entry.update = update->change;
    decision->entry.touched = update->touched;
    clone_texts(decision->arena, &decision->entry.update, update->touched);
}

static void note_partition_defaults(struct job *defaults, const struct slurm_partition *partition)
{
    if (partition->default_time_min > 0)
        job_set_number(defaults, OPT_TIME, partition->default_time_min);
    if (partition->default_memory.per_cpu_mib > 0)
        job_set_number(defaults, OPT_MEMORY_PER_CPU, partition->default_memory.per_cpu_mib);
    if (partition->default_memory.per_node_mib > 0)
        job_set_number(defaults, OPT_MEMORY_PER_NODE, partition->default_memory.per_node_mib);
}

/* The context has only what this policy reads, and the one that a replay tries may read more. */
static void note_context(struct decision *decision, const struct job *job,
                         const struct context *context)
{
    struct arena *const arena = decision->arena;
    struct job *const defaults = &decision->entry.context;
    const uid_t uid = (uid_t)decision->entry.uid;
    const char *const own_account = context->default_account
                                        ? context->default_account
                                        : controller_default_account(arena, uid);
    const char *const account =
        job_has(job, OPT_ACCOUNT) ? job_text(job, OPT_ACCOUNT) : own_account;
    const struct list partitions = list_split(arena, job_text(job, OPT_PARTITION), ",");
    const char *const partition =
        partitions.count > 0 ? partitions.items[0] : context->default_partition;
    const struct slurm_partition *const known = cluster_partition(context->cluster, partition);

    job_set_text(defaults, OPT_PARTITION, context->default_partition);
    job_set_text(defaults, OPT_ACCOUNT, own_account);
    job_set_text(defaults, OPT_QOS, controller_default_qos(arena, uid, account, partition));
    decision->entry.max_wall_min = controller_association_max_time(uid, account, partition);
    if (known)
        note_partition_defaults(defaults, known);
}

void decision_note_verdict(struct decision *decision, const struct job *job,
                           const struct context *context, const struct verdict *verdict)
{
    if (!decision)
        return;

    struct journal_entry *const entry = &decision->entry;
    note_request(decision, job);
    entry->verdict = *verdict;
    entry->exceptions = job_log_exceptions(decision->arena, &verdict->log);
    clone_texts(decision->arena, &entry->verdict.job, verdict->changed);
    if (verdict->if_enforced) {
        struct verdict *const enforced = ARENA_NEW(decision->arena, struct verdict, 1);
        *enforced = *verdict->if_enforced;
        clone_texts(decision->arena, &enforced->job, enforced->changed);
        entry->if_enforced = enforced;
    }
    if (decision->policy->journal)
        note_context(decision, job, context);
}

void decision_note_finding(struct decision *decision, const struct job *job,
                           const struct finding *finding)
{
    if (!decision)
        return;

    struct arena *const arena = decision->arena;
    struct journal_entry *const entry = &decision->entry;
    struct findings *const findings = &entry->verdict.findings;
    struct finding *const items = ARENA_NEW(arena, struct finding, findings->count + 1);
    if (!decision->is_made)
        note_request(decision, job);
    for (size_t i = 0; i < findings->count; i++)
        items[i] = findings->items[i];
    items[findings->count] = *finding;
    *findings = (struct findings){items, findings->count + 1};
    if (entry->mode == MODE_AUDIT) {
        struct verdict *const enforced = ARENA_NEW(arena, struct verdict, 1);
        *enforced = (struct verdict){.refused = true};
        *ARENA_PUSH(arena, enforced->findings.items, enforced->findings.count) = *finding;
        enforced->findings.items->level = MODE_ENFORCE;
        entry->if_enforced = enforced;
    }
}

static void hand_on(void *data)
{
    struct decision *const decision = data;

    if (decision->is_made)
        watch_decision(decision->arena, decision->policy, &decision->entry,
                       now_ns() - decision->began_ns);
}

void decision_end(struct decision *decision, int result)
{
    if (!decision)
        return;
    decision->entry.verdict.refused = result != SLURM_SUCCESS;
    if (decision->entry.verdict.refused)
        decision->entry.verdict.changed = 0;
    decision->is_handed_on = arena_try(decision->arena, hand_on, decision);
}

#include "outcome.h"

#include <search.h>
#include <string.h>

enum {
    MAX_MEMO_BYTES = 2 * 1024 * 1024,
    MAX_KEY_BYTES = 512
};

const char *const effect_names[EFFECT_KIND_COUNT] = {"reject", "warn",   "audit",
                                                     "drop",   "change", "unchecked"};

struct judge {
    const struct policy *policy;
    struct arena memo; /* holds the outcomes, and is emptied when it is full */
    void *tree;        /* of struct key */
};

/* All that the policy can see of a job. */
struct key {
    size_t length; /* past MAX_KEY_BYTES, the job is not remembered */
    char *bytes;
    const struct outcome *outcome;
};

static void leave_alone(void *key)
{
    (void)key;
}

static void forget(void *data)
{
    struct judge *const judge = data;

    tdestroy(judge->tree, leave_alone);
    judge->tree = NULL;
    arena_free(&judge->memo);
}

struct judge *judge_new(struct arena *arena, const struct policy *policy)
{
    struct judge *const judge = ARENA_NEW(arena, struct judge, 1);

    judge->policy = policy;
    judge->memo.escape = arena->escape;
    arena_defer(arena, forget, judge);
    return judge;
}

static void key_add(struct key *key, const void *bytes, size_t length)
{
    if (key->length + length <= MAX_KEY_BYTES)
        memcpy(key->bytes + key->length, bytes, length);
    key->length += length;
}

static void key_add_number(struct key *key, int64_t number)
{
    key_add(key, &number, sizeof(number));
}

static void key_add_text(struct key *key, const char *text)
{
    key_add(key, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* The same for any two moments at which the same rules are in force. */
static int64_t dates_passed(const struct policy *policy, int64_t now)
{
    int64_t passed = 0;

    for (size_t i = 0; i < policy_rule_count(policy); i++)
        passed += (now >= policy_rule(policy, i)->from) + (now > policy_rule(policy, i)->until);
    return passed;
}

static void key_fill(struct key *key, const struct policy *policy, const struct trace_job *traced)
{
    const struct job *const job = &traced->job;
    const struct context *const context = &traced->context;
    const unsigned facts = policy->facts_used & ~context->unknown;

    key_add(key, &job->present, sizeof(job->present));
    for (option_set left = job->present; left; left &= left - 1) {
        const int option = option_first(left);
        if (option_table[option].kind == KIND_TEXT)
            key_add_text(key, job->values[option].text);
        else
            key_add_number(key, job->values[option].number);
    }
    key_add(key, &job->heterogeneous, sizeof(job->heterogeneous));
    key_add(key, &context->unknown, sizeof(context->unknown));
    key_add(key, &context->unknown_options, sizeof(context->unknown_options));
    key_add_number(key, traced->memory_per_node_instead);
    key_add_number(key, context->uid);
    key_add_number(key, facts & FACT_CLOCK ? context->now : dates_passed(policy, context->now));
    if (facts & FACT_USER)
        key_add_text(key, context->user);
}

static int key_compare(const void *left, const void *right)
{
    const struct key *const a = left;
    const struct key *const b = right;

    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->bytes, b->bytes, a->length);
}

const struct effect *outcome_find(const struct outcome *outcome, const char *rule,
                                  enum effect_kind kind)
{
    for (size_t i = 0; i < outcome->effect_count; i++)
        if (outcome->effects[i].kind == kind && strcmp(outcome->effects[i].rule, rule) == 0)
            return &outcome->effects[i];
    return NULL;
}

static const char *keep(struct arena *arena, const char *text)
{
    return *text ? text_clone(arena, text) : "";
}

static void add_effect(struct arena *arena, struct outcome *outcome, const char *rule,
                       enum effect_kind kind, const char *detail)
{
    if (!outcome_find(outcome, rule, kind))
        outcome->effects[outcome->effect_count++] =
            (struct effect){keep(arena, rule), kind, keep(arena, detail)};
}

static const struct outcome *outcome_new(struct arena *arena, struct arena *scratch,
                                         const struct verdict *verdict)
{
    struct outcome *const outcome = ARENA_NEW(arena, struct outcome, 1);

    outcome->refused = verdict->refused;
    outcome->unsure = !verdict->refused && (verdict->unsure || verdict->unchecked.count > 0);
    outcome->changes = keep(arena, job_format_options(scratch, &verdict->job, verdict->changed));
    outcome->effects = ARENA_NEW(arena, struct effect,
                                 verdict->findings.count + verdict->dropped.count +
                                     verdict->reason_count + verdict->unchecked.count);
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const struct finding *const finding = &verdict->findings.items[i];
        add_effect(arena, outcome, finding->rule, (enum effect_kind)finding->level,
                   finding->message);
    }
    for (size_t i = 0; i < verdict->dropped.count; i++)
        add_effect(arena, outcome, verdict->dropped.items[i].rule, EFFECT_DROP,
                   verdict->dropped.items[i].message);
    for (size_t i = 0; i < verdict->reason_count; i++) {
        const option_set changed = verdict->reasons[i].changed & verdict->changed;
        if (changed)
            add_effect(arena, outcome, verdict->reasons[i].rule, EFFECT_CHANGE,
                       job_format_options(scratch, &verdict->job, changed));
    }
    for (size_t i = 0; i < verdict->unchecked.count; i++)
        if (!outcome_find(outcome, verdict->unchecked.items[i], EFFECT_REJECT))
            add_effect(arena, outcome, verdict->unchecked.items[i], EFFECT_UNCHECKED, "");
    return outcome;
}

void judge_prepare(const struct policy *policy, const struct trace_job *traced, struct job *job,
                   struct context *context)
{
    *job = traced->job;
    *context = traced->context;
    if (!job_has(job, OPT_PARTITION))
        job_set_text(job, OPT_PARTITION, policy->default_partition);
    context->default_partition = policy->default_partition;
    context->unknown |=
        FACT_SCRIPT | FACT_COMMAND | FACT_GROUPS | FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS;
    context->unknown |= policy->default_partition ? 0U : FACT_DEFAULT_PARTITION;
    context->unknown_options &= ~OPTION(OPT_PARTITION);
    context->no_advice = true;
    context->trace = true;
}

static bool is_all_of_a_node(const struct site *site, int64_t memory_mib)
{
    for (size_t i = 0; i < site->node_type_count; i++)
        if (site->node_types[i].memory_mib == memory_mib)
            return true;
    return false;
}

/* Turns the job into the other request that sacct would record alike, if there is one. A job that
 * asks for no memory, where Slurm has no default, is recorded with all of a node's. */
static bool reread_memory(const struct site *site, const struct trace_job *traced, struct job *job,
                          struct context *context)
{
    const int64_t per_node = job_number(job, OPT_MEMORY_PER_NODE, traced->memory_per_node_instead);

    if (per_node > 0 && is_all_of_a_node(site, per_node)) {
        job_unset(job, MEMORY_OPTIONS);
        context->unknown_options |= MEMORY_OPTIONS;
        return true;
    }
    if (traced->memory_per_node_instead > 0)
        job_set_number(job, OPT_MEMORY_PER_NODE, per_node);
    return traced->memory_per_node_instead > 0;
}

static const struct outcome *judge_afresh(struct judge *judge, struct arena *scratch,
                                          const struct trace_job *traced)
{
    struct job job;
    struct context context;
    struct verdict verdict;
    struct verdict second;

    judge_prepare(judge->policy, traced, &job, &context);
    policy_judge(scratch, judge->policy, &job, &context, &verdict);
    if (!verdict.refused || !reread_memory(&judge->policy->site, traced, &job, &context))
        return outcome_new(&judge->memo, scratch, &verdict);
    policy_judge(scratch, judge->policy, &job, &context, &second);
    return outcome_new(&judge->memo, scratch, second.refused ? &verdict : &second);
}

const struct outcome *judge_job(struct judge *judge, struct arena *scratch,
                                const struct trace_job *traced)
{
    char bytes[MAX_KEY_BYTES];
    struct key key = {.bytes = bytes};

    key_fill(&key, judge->policy, traced);

    const bool memorable = key.length <= MAX_KEY_BYTES;
    const struct key *const *const found =
        memorable ? tfind(&key, &judge->tree, key_compare) : NULL;
    if (found)
        return (*found)->outcome;
    if (judge->memo.total_bytes > MAX_MEMO_BYTES)
        forget(judge);

    const struct outcome *const outcome = judge_afresh(judge, scratch, traced);
    if (memorable) {
        struct key *const kept = ARENA_NEW(&judge->memo, struct key, 1);
        *kept = (struct key){key.length, text_copy(&judge->memo, bytes, key.length), outcome};
        if (!tsearch(kept, &judge->tree, key_compare))
            arena_escape(scratch);
    }
    return outcome;
}

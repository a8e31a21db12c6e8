#include "summary.h"

#include "job/derive.h"
#include "job/sbatch.h"
#include "journal/digest.h"

enum {
    MAX_EXAMPLE_BYTES = 160
};

/* One decision, while it is counted. */
struct arrival {
    struct summary *summary;
    struct arena *scratch;
    const struct journal_entry *entry;
    struct user_tally *user;
};

static void mark_fired(struct summary *summary, const char *rule)
{
    index_get(summary->arena, &summary->fired, rule, sizeof(const char *));
}

static void count_effect(const struct arrival *arrival, const struct effect *effect)
{
    struct summary *const summary = arrival->summary;
    struct user_tally *const user = arrival->user;
    /* A rule's own `mode: audit` is no different under the policy's. */
    const bool is_hypothetical = arrival->entry->if_enforced && effect->kind != EFFECT_AUDIT;
    const char *const key = text_join(arrival->scratch, effect->rule, is_hypothetical ? '?' : ' ',
                                      effect_names[effect->kind]);
    struct rule_effect *const tally =
        index_get(summary->arena, &summary->effects, key, sizeof(*tally));

    if (!tally->rule) {
        const char *const detail =
            effect_detail(arrival->scratch, effect, &intended_verdict(arrival->entry)->job);
        tally->rule = text_printable(summary->arena, effect->rule, MAX_EXAMPLE_BYTES);
        tally->kind = effect->kind;
        tally->is_hypothetical = is_hypothetical;
        tally->example = text_printable(summary->arena, detail, MAX_EXAMPLE_BYTES);
        mark_fired(summary, effect->rule);
    }

    const int64_t of_this_user = reach_add(summary->arena, &tally->reach, user->name);
    if (effect->kind == EFFECT_REJECT && of_this_user > user->top_rule_refusals) {
        user->top_rule = tally->rule;
        user->top_rule_refusals = of_this_user;
    }
}

static void count_rules(const struct arrival *arrival)
{
    struct summary *const summary = arrival->summary;
    const struct journal_entry *const entry = arrival->entry;
    const struct verdict *const verdict = intended_verdict(entry);
    const struct effects effects = verdict_effects(arrival->scratch, verdict);
    bool warns = false;

    for (size_t i = 0; i < effects.count; i++) {
        count_effect(arrival, &effects.items[i]);
        warns |= effects.items[i].kind == EFFECT_WARN;
    }
    if (warns && !entry->if_enforced)
        reach_add(summary->arena, &summary->warned, arrival->user->name);
    for (size_t i = 0; i < verdict->reason_count; i++)
        mark_fired(summary, verdict->reasons[i].rule);
    for (size_t i = 0; i < entry->exceptions.count; i++) {
        struct exception_use *const use = index_get(summary->arena, &summary->exceptions,
                                                    entry->exceptions.items[i], sizeof(*use));
        reach_add(summary->arena, &use->reach, arrival->user->name);
    }
}

static void count_fate(const struct arrival *arrival)
{
    struct summary *const summary = arrival->summary;
    const struct journal_entry *const entry = arrival->entry;
    const struct verdict *const verdict = intended_verdict(entry);
    struct user_tally *const user = arrival->user;
    enum fate fate = FATE_UNTOUCHED;

    if (verdict->refused) {
        fate = FATE_REFUSED;
        reach_add(summary->arena, entry->if_enforced ? &summary->would_refuse : &summary->refused,
                  user->name);
        user->refusals++;
        user->last_refused = larger(user->last_refused, entry->time.date);
    } else if (verdict->changed) {
        fate = FATE_CHANGED;
        reach_add(summary->arena, entry->if_enforced ? &summary->would_change : &summary->changed,
                  user->name);
    }
    timeline_add(&summary->timeline, entry->time.date, fate);
}

static uint64_t hash_values(struct arena *scratch, const struct job *job, option_set options)
{
    return text_hash(job_format_options(scratch, job, options));
}

/* Sees whether this submission is what the user's last one was told to be. */
static void count_answer(const struct arrival *arrival)
{
    const struct journal_entry *const entry = arrival->entry;
    struct advice_tally *const advice = &arrival->summary->advice;
    struct user_tally *const user = arrival->user;
    const option_set advised = user->advised_options;
    const int64_t waited = entry->time.date - user->advised_at;

    user->advised_options = 0;
    if (!advised || waited < 0 || waited > ADVICE_PATIENCE_S)
        return;
    if (hash_values(arrival->scratch, &entry->request, advised) != user->advised_values) {
        advice->did_otherwise++;
        return;
    }
    advice->followed++;
    advice->followed_and_accepted += !entry->verdict.refused;
}

/* A rule's own `try` need not be options; nobody can then be seen to follow it. */
static void note_advice(const struct arrival *arrival)
{
    const struct journal_entry *const entry = arrival->entry;
    struct sbatch_reader reader = {.arena = arrival->scratch, .now = entry->time.date};
    struct user_tally *const user = arrival->user;
    struct job advised = entry->request;
    struct list words = {0};
    size_t next = 0;

    if (!sbatch_split(&reader, entry->verdict.advice, &words) ||
        !sbatch_read_options(&reader, &words, &next, &advised))
        return;
    job_settle(arrival->scratch, &advised);
    user->advised_options = job_differences(&entry->request, &advised);
    user->advised_values = hash_values(arrival->scratch, &advised, user->advised_options);
    user->advised_at = entry->time.date;
    arrival->summary->advice.given += user->advised_options != 0;
}

static void add_decision(struct summary *summary, struct arena *scratch,
                         const struct journal_entry *entry)
{
    struct user_tally *const user =
        index_get(summary->arena, &summary->users, journal_user(scratch, entry), sizeof(*user));
    const struct arrival arrival = {summary, scratch, entry, user};

    if (summary->all.jobs == 0 || entry->time.date < summary->first_date)
        summary->first_date = entry->time.date;
    summary->last_date = larger(summary->last_date, entry->time.date);
    reach_add(summary->arena, &summary->all, user->name);
    summary->audited += entry->if_enforced != NULL;
    user->decisions++;
    count_fate(&arrival);
    count_rules(&arrival);
    if (entry->event == JOURNAL_UPDATE) {
        summary->updates++;
        summary->refused_updates += entry->verdict.refused;
        return;
    }
    count_answer(&arrival);
    if (entry->verdict.advice)
        note_advice(&arrival);
    if (entry->witnessed && entry->if_enforced)
        differences_add(summary->arena, &summary->differences, scratch, entry);
}

static struct list clone_list(struct arena *arena, const struct list *list)
{
    struct list copy = {0};

    for (size_t i = 0; i < list->count; i++)
        list_add(arena, &copy, text_clone(arena, list->items[i]));
    return copy;
}

static void add_policy(struct summary *summary, const struct journal_entry *entry)
{
    struct arena *const arena = summary->arena;
    struct known_policy *const policy =
        index_get(arena, &summary->policies, entry->digest, sizeof(*policy));

    if (policy->last_named == 0) {
        policy->mode = entry->mode;
        policy->rules = clone_list(arena, &entry->rules);
        policy->exceptions = clone_list(arena, &entry->exceptions);
    }
    policy->last_named = larger(policy->last_named, entry->time.date);
    if (!summary->policy || policy->last_named >= summary->policy->last_named)
        summary->policy = policy;
}

void summary_add(struct summary *summary, struct arena *scratch, const struct journal_entry *entry)
{
    switch (entry->event) {
    case JOURNAL_SUBMIT:
    case JOURNAL_UPDATE:
        add_decision(summary, scratch, entry);
        break;
    case JOURNAL_POLICY:
        add_policy(summary, entry);
        break;
    case JOURNAL_DROPPED:
        summary->dropped_lines = plus(summary->dropped_lines, entry->count);
        break;
    case JOURNAL_LATE:
        summary->late_jobs = plus(summary->late_jobs, entry->count);
        break;
    case JOURNAL_UNKNOWN:
        break;
    }
}

static int compare_effects(const void *left, const void *right)
{
    const struct rule_effect *const a = *(void *const *)left;
    const struct rule_effect *const b = *(void *const *)right;

    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return order_by_count(a->reach.jobs, a->name, b->reach.jobs, b->name);
}

static int compare_exceptions(const void *left, const void *right)
{
    const struct exception_use *const a = *(void *const *)left;
    const struct exception_use *const b = *(void *const *)right;

    return order_by_count(a->reach.jobs, a->name, b->reach.jobs, b->name);
}

static int compare_users(const void *left, const void *right)
{
    const struct user_tally *const a = *(void *const *)left;
    const struct user_tally *const b = *(void *const *)right;

    return order_by_count(a->refusals, a->name, b->refusals, b->name);
}

void summary_finish(struct summary *summary)
{
    index_sort(&summary->effects, compare_effects);
    index_sort(&summary->exceptions, compare_exceptions);
    index_sort(&summary->users, compare_users);
    differences_sort(&summary->differences);
}

static struct list names_not_in(const struct summary *summary, const struct list *names,
                                const struct index *used)
{
    struct list idle = {0};

    for (size_t i = 0; i < names->count && summary->all.jobs > 0 && !summary->is_narrowed; i++)
        if (!index_find(used, names->items[i]))
            list_add(summary->arena, &idle,
                     text_printable(summary->arena, names->items[i], MAX_EXAMPLE_BYTES));
    return idle;
}

struct list summary_idle_rules(const struct summary *summary)
{
    if (!summary->policy)
        return (struct list){0};
    return names_not_in(summary, &summary->policy->rules, &summary->fired);
}

struct list summary_idle_exceptions(const struct summary *summary)
{
    if (!summary->policy)
        return (struct list){0};
    return names_not_in(summary, &summary->policy->exceptions, &summary->exceptions);
}

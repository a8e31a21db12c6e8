#include "plugins/watch/metrics.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

#include "journal/effects.h"

enum {
    /* Rules that a later policy lacks stay, so this bounds the memory over any number of loads. */
    MAX_COUNTED_RULES = 10000,
    NS_PER_SECOND = 1000000000
};

/* Its name and its place in the list never change, so they are read without the lock. */
struct rule_counts {
    const char *name; /* first, so that the tree can be searched with the address of a name */
    struct rule_counts *older;
    _Atomic int64_t by_kind[EFFECT_KIND_COUNT];
    char text[];
};

static const struct {
    int64_t most_ns;
    const char *label;
} time_buckets[TIME_BUCKET_COUNT] = {
    {10000, "1e-05"},   {25000, "2.5e-05"},  {50000, "5e-05"},
    {100000, "0.0001"}, {250000, "0.00025"}, {1000000, "0.001"},
    {10000000, "0.01"}, {100000000, "0.1"},  {NS_PER_SECOND, "1"},
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* NULL if the rule is new and there is no room for it. */
static struct rule_counts *counts_of_locked(struct metrics *metrics, const char *name)
{
    struct rule_counts **const found = tfind(&name, &metrics->rule_tree, compare_names);

    if (found)
        return *found;
    if (metrics->rule_count == MAX_COUNTED_RULES)
        return NULL;

    const size_t name_bytes = strlen(name) + 1;
    struct rule_counts *const rule = calloc(1, sizeof(*rule) + name_bytes);
    if (!rule)
        return NULL;
    rule->name = memcpy(rule->text, name, name_bytes);
    if (!tsearch(rule, &metrics->rule_tree, compare_names)) {
        free(rule);
        return NULL;
    }
    rule->older = metrics->rules;
    metrics->rules = rule;
    metrics->rule_count++;
    return rule;
}

void metrics_count(struct arena *arena, struct metrics *metrics, const struct journal_entry *entry,
                   int64_t elapsed_ns)
{
    const struct effects effects = verdict_effects(arena, &entry->verdict);
    struct decision_counts *const counts = &metrics->counts;
    size_t bucket = 0;

    while (bucket < TIME_BUCKET_COUNT && elapsed_ns > time_buckets[bucket].most_ns)
        bucket++;
    pthread_mutex_lock(&metrics->mutex);
    counts->verdicts[entry->event][entry->verdict.refused]++;
    counts->would_reject += entry->if_enforced && entry->if_enforced->refused;
    counts->exceptions_used += (int64_t)entry->exceptions.count;
    counts->by_time[bucket]++;
    counts->total_ns += elapsed_ns;
    for (size_t i = 0; i < effects.count; i++) {
        struct rule_counts *const rule = counts_of_locked(metrics, effects.items[i].rule);
        if (rule)
            rule->by_kind[effects.items[i].kind]++;
    }
    pthread_mutex_unlock(&metrics->mutex);
}

struct page {
    struct arena *arena;
    struct list lines;
    const char *metric; /* the one that is being written */
};

static void begin_metric(struct page *page, const char *name, const char *type, const char *help)
{
    page->metric = name;
    list_add(page->arena, &page->lines,
             text_format(page->arena, "# HELP spolicy_%s %s\n# TYPE spolicy_%s %s\n", name, help,
                         name, type));
}

/* `rest` is what follows the metric's name: a suffix, labels, or nothing. */
static void add_sample(struct page *page, const char *rest, int64_t value)
{
    list_add(page->arena, &page->lines,
             text_format(page->arena, "spolicy_%s%s %" PRId64 "\n", page->metric, rest, value));
}

static void add_counter(struct page *page, const char *name, const char *help, int64_t value)
{
    begin_metric(page, name, "counter", help);
    add_sample(page, "", value);
}

static void add_gauge(struct page *page, const char *name, const char *help, int64_t value)
{
    begin_metric(page, name, "gauge", help);
    add_sample(page, "", value);
}

static void add_decisions(struct page *page, const struct decision_counts *counts)
{
    begin_metric(page, "decisions_total", "counter", "Submissions and updates that were judged.");
    for (enum journal_event event = JOURNAL_SUBMIT; event <= JOURNAL_UPDATE; event++)
        for (int refused = 0; refused < 2; refused++)
            add_sample(page,
                       text_format(page->arena, "{verdict=\"%s\",event=\"%s\"}",
                                   refused ? "reject" : "accept", journal_event_names[event]),
                       counts->verdicts[event][refused]);
    add_counter(page, "would_reject_total",
                "Requests that were accepted only because of audit mode.", counts->would_reject);
    add_counter(page, "exception_uses_total", "Uses of exceptions.", counts->exceptions_used);
}

/* The loader lets no quote or backslash into a rule's name. */
static void add_rules(struct page *page, const struct rule_counts *rules)
{
    begin_metric(page, "rule_effects_total", "counter", "Decisions in which a rule had an effect.");
    for (const struct rule_counts *rule = rules; rule; rule = rule->older)
        for (enum effect_kind kind = 0; kind < EFFECT_KIND_COUNT; kind++)
            if (rule->by_kind[kind] > 0)
                add_sample(page,
                           text_format(page->arena, "{rule=\"%s\",effect=\"%s\"}", rule->name,
                                       effect_names[kind]),
                           rule->by_kind[kind]);
}

static void add_times(struct page *page, const struct decision_counts *counts)
{
    int64_t so_far = 0;

    begin_metric(page, "decision_seconds", "histogram", "The time that a decision took.");
    for (size_t i = 0; i <= TIME_BUCKET_COUNT; i++) {
        const char *const label = i < TIME_BUCKET_COUNT ? time_buckets[i].label : "+Inf";
        so_far += counts->by_time[i];
        add_sample(page, text_format(page->arena, "_bucket{le=\"%s\"}", label), so_far);
    }
    list_add(page->arena, &page->lines,
             text_format(page->arena, "spolicy_%s_sum %" PRId64 ".%09" PRId64 "\n", page->metric,
                         counts->total_ns / NS_PER_SECOND, counts->total_ns % NS_PER_SECOND));
    add_sample(page, "_count", so_far);
}

static void add_state(struct page *page, const struct watch_state *state)
{
    begin_metric(page, "policy_info", "gauge", "The policy that is in force.");
    add_sample(page,
               text_format(page->arena, "{digest=\"%s\",mode=\"%s\"}", state->policy.digest,
                           mode_names[state->policy.mode]),
               1);
    add_gauge(page, "policy_timestamp_seconds", "When the policy in force was loaded.",
              state->policy.loaded_at);
    add_counter(page, "loads_total", "Policies that were put in force.", state->loads);
    add_counter(page, "load_failures_total", "Loads that failed.", state->load_failures);
    add_gauge(page, "last_load_successful", "Whether the policy's files loaded when last tried.",
              state->load_error == NULL);
    add_gauge(page, "view_timestamp_seconds", "When the cluster was last read; 0 if it never was.",
              state->view_read_at);
    add_counter(page, "journal_lines_total", "Decisions that were written to the journal.",
                state->lines_written);
    add_counter(page, "journal_dropped_lines_total", "Decisions that the journal lacks.",
                state->lines_dropped);
    add_gauge(page, "journal_failing", "Whether the journal cannot be written.",
              state->journal_problem != NULL);
    add_gauge(page, "metrics_timestamp_seconds", "When this file was written.", state->now);
}

const char *metrics_format(struct arena *arena, struct metrics *metrics,
                           const struct watch_state *state)
{
    struct page page = {.arena = arena};

    pthread_mutex_lock(&metrics->mutex);
    const struct decision_counts counts = metrics->counts;
    const struct rule_counts *const rules = metrics->rules;
    pthread_mutex_unlock(&metrics->mutex);

    add_decisions(&page, &counts);
    add_rules(&page, rules);
    add_times(&page, &counts);
    add_state(&page, state);
    return list_join(arena, &page.lines, "");
}

#include "plugins/watch/watch.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "journal/digest.h"
#include "plugins/job_submit/log_line.h"
#include "plugins/watch/journal.h"
#include "plugins/watch/metrics.h"
#include "plugins/watch/status_file.h"
#include "rules/rule.h"

enum {
    MAX_QUEUED_BYTES = 32 * 1024 * 1024,
    MAX_LISTED_NAMES = 1000, /* in a policy's line */
    WITNESS_PATIENCE_MS = 4000,
    EXIT_PATIENCE_MS = 1000,
    STATUS_TICK_MS = 200,
    METRICS_TICK_MS = 1000,
    COMPLAINT_INTERVAL_S = 60
};

static struct {
    atomic_bool is_running;
    pid_t process;
    void (*log)(bool is_error, const char *line);
    atomic_bool has_witness;
    struct journal journal;
    struct metrics metrics;
    struct output_health metrics_health;
    struct ticker metrics_ticker;
    struct ticker status_ticker;

    pthread_mutex_t mutex;        /* for the rest; never held while a file is touched */
    time_t (*view_read_at)(void); /* NULL while the plugin is stopped */
    char status_path[PATH_MAX];
    struct arena policy_arena;
    struct policy_summary policy;
    char load_error[PATH_MAX];
    int64_t loads;
    int64_t load_failures;
} watch = {.metrics = {.mutex = PTHREAD_MUTEX_INITIALIZER},
           .metrics_health = {.mutex = PTHREAD_MUTEX_INITIALIZER},
           .mutex = PTHREAD_MUTEX_INITIALIZER};

/* What the status thread has already told. The texts are kept as their hashes. */
static struct {
    uint64_t news;
    time_t written_at;
    uint64_t journal_problem;
    uint64_t metrics_problem;
    uint64_t status_problem;
    int64_t lines_dropped;
    time_t dropped_at;
} told;

/* One look at how things stand. */
struct look {
    struct arena arena;
    struct watch_state state;
    const char *status_path; /* NULL while the plugin is stopped */
    void (*act)(struct look *look);
};

static void copy_under_lock(void *data)
{
    struct look *const look = data;
    struct watch_state *const state = &look->state;

    if (!watch.view_read_at)
        return;
    state->view_read_at = watch.view_read_at();
    state->policy = policy_summary_clone(&look->arena, watch.policy);
    state->load_error = *watch.load_error ? text_clone(&look->arena, watch.load_error) : NULL;
    state->loads = watch.loads;
    state->load_failures = watch.load_failures;
    look->status_path = text_clone(&look->arena, watch.status_path);
}

static void complete_and_act(void *data)
{
    struct look *const look = data;
    struct watch_state *const state = &look->state;

    state->now = time(NULL);
    state->has_witness = watch.has_witness;
    state->lines_written = watch.journal.written;
    state->lines_waiting = watch.journal.queue.decisions;
    state->lines_dropped = watch.journal.queue.dropped;
    if (state->policy.journal)
        state->journal_problem = output_problem(&look->arena, &watch.journal.health);
    if (state->policy.metrics)
        state->metrics_problem = output_problem(&look->arena, &watch.metrics_health);
    look->act(look);
}

static void look_and_act(void (*act)(struct look *look))
{
    struct look look = {.act = act};

    pthread_mutex_lock(&watch.mutex);
    arena_try(&look.arena, copy_under_lock, &look);
    pthread_mutex_unlock(&watch.mutex);
    if (look.status_path)
        arena_try(&look.arena, complete_and_act, &look);
    arena_free(&look.arena);
}

static void write_metrics(struct look *look)
{
    const char *const path = look->state.policy.metrics;
    const char *problem = NULL;

    if (path) {
        const char *const text = metrics_format(&look->arena, &watch.metrics, &look->state);
        output_begin(&watch.metrics_health);
        problem = output_replace(&look->arena, path, text);
    }
    output_end(&watch.metrics_health, problem);
}

/* Logs a problem when it starts or changes, and when it ends. */
static void log_problem(struct arena *arena, const char *file, const char *path,
                        const char *problem, uint64_t *last)
{
    const uint64_t hash = problem ? text_hash(text_join(arena, path, ' ', problem)) : 0;

    if (hash == *last)
        return;
    *last = hash;
    if (problem)
        watch.log(true, text_format(arena, "spolicy: event=%s-failed path=%s error=%s", file,
                                    log_quote(arena, path), log_quote(arena, problem)));
    else if (path)
        watch.log(false, text_format(arena, "spolicy: event=%s-recovered path=%s", file,
                                     log_quote(arena, path)));
}

static void log_dropped(struct arena *arena, const struct watch_state *state)
{
    if (state->lines_dropped == told.lines_dropped ||
        imaxabs(state->now - told.dropped_at) < COMPLAINT_INTERVAL_S)
        return;
    told.lines_dropped = state->lines_dropped;
    told.dropped_at = state->now;
    watch.log(true, text_format(arena, "spolicy: event=journal-dropped total=%" PRId64,
                                state->lines_dropped));
}

/* The state but for what changes all the time. */
static uint64_t hash_news(struct arena *arena, struct watch_state state)
{
    state.now = state.view_read_at = state.view_read_at > 0;
    state.lines_written = state.lines_waiting = 0;
    state.policy.files = NULL;
    return text_hash(state_format(arena, &state));
}

static void write_status(struct look *look)
{
    struct arena *const arena = &look->arena;
    const struct watch_state *const state = &look->state;
    const uint64_t news = hash_news(arena, *state);

    log_problem(arena, "journal", state->policy.journal, state->journal_problem,
                &told.journal_problem);
    log_problem(arena, "metrics", state->policy.metrics, state->metrics_problem,
                &told.metrics_problem);
    log_dropped(arena, state);
    if (news == told.news && imaxabs(state->now - told.written_at) < STATUS_FILE_INTERVAL_S)
        return;
    told.news = news;
    told.written_at = state->now;
    log_problem(arena, "status", look->status_path,
                output_replace(arena, look->status_path, state_format(arena, state)),
                &told.status_problem);
}

static void tick_metrics(__attribute__((unused)) void *data)
{
    look_and_act(write_metrics);
}

static void tick_status(__attribute__((unused)) void *data)
{
    look_and_act(write_status);
}

/* slurmctld ends without a word to its plugins. A child that it has forked has no writer. */
static void flush_at_exit(void)
{
    char line[80];

    if (getpid() != watch.process)
        return;

    const int64_t unwritten = journal_flush(&watch.journal, EXIT_PATIENCE_MS);
    if (unwritten == 0)
        return;
    snprintf(line, sizeof(line), "spolicy: event=journal-dropped total=%" PRId64,
             watch.journal.queue.dropped + unwritten);
    watch.log(true, line);
}

static bool start_threads(void)
{
    const struct journal_options options = {.max_queued_bytes = MAX_QUEUED_BYTES,
                                            .witness_patience_ms = WITNESS_PATIENCE_MS,
                                            .ask = directory_ask};

    if (!journal_start(&watch.journal, &options))
        return false;
    watch.process = getpid();
    if (ticker_start(&watch.metrics_ticker, METRICS_TICK_MS, tick_metrics, NULL) &&
        ticker_start(&watch.status_ticker, STATUS_TICK_MS, tick_status, NULL) &&
        atexit(flush_at_exit) == 0)
        return true;
    ticker_stop(&watch.status_ticker);
    ticker_stop(&watch.metrics_ticker);
    journal_stop(&watch.journal);
    return false;
}

void watch_start(const struct watch_options *options)
{
    char host[HOST_NAME_MAX + 1] = "";

    if (!watch.is_running) {
        watch.log = options->log;
        watch.is_running = start_threads();
    }
    if (!watch.is_running)
        options->log(true, "spolicy: event=status-failed error=\"out of memory or threads\"");
    gethostname(host, sizeof(host) - 1);
    pthread_mutex_lock(&watch.mutex);
    watch.view_read_at = options->view_read_at;
    snprintf(watch.status_path, sizeof(watch.status_path), "%s/" STATUS_FILE_PREFIX "%s",
             options->state_folder, host);
    pthread_mutex_unlock(&watch.mutex);
}

void watch_stop(void)
{
    pthread_mutex_lock(&watch.mutex);
    watch.view_read_at = NULL;
    watch.policy = (struct policy_summary){0};
    arena_free(&watch.policy_arena);
    pthread_mutex_unlock(&watch.mutex);
    if (watch.is_running)
        queue_add_policy(&watch.journal.queue, NULL, "");
}

struct load {
    struct arena arena;
    const struct policy *policy;
    bool from_copy;
};

static void note_failure(void *data)
{
    struct load *const load = data;
    const struct diagnostic *const error = &load->policy->error;
    const char *const place = place_format(&load->arena, error->place);

    pthread_mutex_lock(&watch.mutex);
    watch.load_failures++;
    snprintf(watch.load_error, sizeof(watch.load_error), "%s: %s", place, error->message);
    pthread_mutex_unlock(&watch.mutex);
}

static const char *policy_line(struct arena *arena, const struct policy *policy, const char *digest)
{
    const struct exceptions *const exceptions = &policy->rules->exceptions;
    struct journal_entry entry = {.event = JOURNAL_POLICY, .mode = policy->mode, .digest = digest};

    for (size_t i = 0; i < policy_rule_count(policy) && entry.rules.count < MAX_LISTED_NAMES; i++)
        if (!policy_rule(policy, i)->at_client)
            list_add(arena, &entry.rules, policy_rule(policy, i)->name);
    for (size_t i = 0; i < exceptions->count && i < MAX_LISTED_NAMES; i++)
        list_add(arena, &entry.exceptions, exceptions->items[i].name);
    return journal_write_entry(arena, &entry);
}

static void note_policy(void *data)
{
    struct load *const load = data;
    struct arena *const arena = &load->arena;
    const struct policy_summary summary =
        policy_summary_clone(arena, policy_summarize(arena, load->policy, load->from_copy));

    queue_add_policy(&watch.journal.queue, summary.journal,
                     policy_line(arena, load->policy, summary.digest));

    /* The arenas change places, so that the caller frees the old summary. */
    const struct arena filled = *arena;
    pthread_mutex_lock(&watch.mutex);
    *arena = watch.policy_arena;
    watch.policy_arena = filled;
    watch.policy = summary;
    watch.loads++;
    if (!load->from_copy)
        *watch.load_error = '\0';
    pthread_mutex_unlock(&watch.mutex);
}

void watch_policy(const struct policy *policy, bool from_copy)
{
    struct load load = {.policy = policy, .from_copy = from_copy};

    if (watch.is_running)
        arena_try(&load.arena, policy->error.message ? note_failure : note_policy, &load);
    arena_free(&load.arena);
}

void watch_next_request(void)
{
    if (watch.is_running)
        queue_release(&watch.journal.queue, NULL);
}

void watch_decision(struct arena *arena, const struct policy *policy,
                    const struct journal_entry *entry, int64_t elapsed_ns)
{
    if (!watch.is_running)
        return;
    if (policy->metrics)
        metrics_count(arena, &watch.metrics, entry, elapsed_ns);
    if (!policy->journal)
        return;

    const char *const part = journal_write_entry(arena, entry);
    if (watch.has_witness && entry->event == JOURNAL_SUBMIT && entry->if_enforced)
        queue_hold(&watch.journal.queue, (uid_t)entry->uid, part);
    else
        queue_add(&watch.journal.queue, (uid_t)entry->uid, part);
}

void watch_lost_decision(void)
{
    watch.journal.queue.dropped++;
}

void watch_set_witness(bool is_present)
{
    watch.has_witness = is_present;
}

bool watch_awaits_witness(void)
{
    return watch.is_running && queue_is_holding(&watch.journal.queue);
}

void watch_witnessed(const char *witness_part)
{
    queue_release(&watch.journal.queue, witness_part ? witness_part : "");
}

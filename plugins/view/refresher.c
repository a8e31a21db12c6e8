#include "plugins/view/refresher.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/units.h"
#include "plugins/job_submit/log_line.h"
#include "plugins/job_submit/replace_file.h"
#include "plugins/job_submit/ticker.h"
#include "view/snapshot.h"

enum {
    /* Short, because jobs may be waiting for the first view. */
    TICK_MS = 50,
    FIRST_RETRY_MS = 250
};

struct refresher {
    struct refresher_options options;
    struct ticker ticker;
    pthread_mutex_t mutex; /* held only to read or swap `current` */
    struct view_lease *current;
    _Atomic int64_t first_wanted_ms; /* when a request first found no view; 0 if none has */
    atomic_bool has_given_up;

    /* The rest belongs to the one thread that reads. */
    struct arena scratch;
    struct view_lease *nodes; /* the last that Slurm gave, with no reservation or QOS */
    int64_t nodes_due_ms;
    int64_t refresh_due_ms;
    char *saved;         /* the text of the copy, as this thread last wrote it */
    const char *problem; /* why the last read failed */
    bool reading_fails;  /* these two have been logged */
    bool saving_fails;
};

static struct view_lease *lease_new(void)
{
    struct view_lease *const lease = calloc(1, sizeof(*lease));

    if (lease)
        lease->holders = 1;
    return lease;
}

static struct view_lease *lease_share(struct view_lease *lease)
{
    if (lease)
        lease->holders++;
    return lease;
}

void view_lease_return(struct view_lease *lease)
{
    while (lease && --lease->holders == 0) {
        struct view_lease *const borrowed = lease->nodes;

        arena_free(&lease->arena);
        free(lease);
        lease = borrowed;
    }
}

struct view_lease *refresher_lease(struct refresher *refresher)
{
    pthread_mutex_lock(&refresher->mutex);
    struct view_lease *const lease = lease_share(refresher->current);
    pthread_mutex_unlock(&refresher->mutex);
    return lease;
}

/* Takes over the caller's hold on the lease. */
static void put_in_force(struct refresher *refresher, struct view_lease *lease)
{
    pthread_mutex_lock(&refresher->mutex);
    struct view_lease *const old = refresher->current;
    refresher->current = lease;
    pthread_mutex_unlock(&refresher->mutex);
    view_lease_return(old);
}

static void log_view(struct refresher *refresher, const char *source)
{
    const struct cluster *const cluster = refresher->current->cluster;

    refresher->options.log(
        false, text_format(&refresher->scratch,
                           "spolicy: event=view-read source=%s nodes=%zu types=%zu partitions=%zu",
                           log_quote(&refresher->scratch, source), cluster->node_count,
                           cluster->node_type_count, cluster->partition_count));
}

static void log_error(struct refresher *refresher, const char *event, const char *message)
{
    refresher->options.log(true, text_format(&refresher->scratch, "spolicy: event=%s error=%s",
                                             event, log_quote(&refresher->scratch, message)));
}

static void log_copy_error(struct refresher *refresher, const char *message)
{
    log_error(refresher, "view-copy-failed",
              text_format(&refresher->scratch, "%s: %s", refresher->options.copy_path, message));
}

static void with_scratch(struct refresher *refresher, void (*work)(void *data))
{
    arena_try(&refresher->scratch, work, refresher);
    arena_free(&refresher->scratch);
}

/* One view in the making. Its lease has no cluster until the work has gone well. */
struct attempt {
    struct refresher *refresher;
    struct view_lease *lease;
    const char *problem;
};

static void return_later(void *data)
{
    const struct attempt *const attempt = data;

    view_lease_return(attempt->lease);
}

/* Returns what `fill` made, or NULL with refresher->problem set. The lease is held until the
 * scratch arena is freed, as the problem's text is in it. */
static struct view_lease *make_view(struct refresher *refresher, void (*fill)(void *data))
{
    struct attempt *const attempt = ARENA_NEW(&refresher->scratch, struct attempt, 1);

    arena_defer(&refresher->scratch, return_later, attempt);
    *attempt = (struct attempt){refresher, lease_new(), "out of memory"};
    if (attempt->lease && arena_try(&attempt->lease->arena, fill, attempt) &&
        attempt->lease->cluster)
        return lease_share(attempt->lease);
    refresher->problem = attempt->problem;
    return NULL;
}

static void fill_with_nodes(void *data)
{
    struct attempt *const attempt = data;
    struct view_lease *const lease = attempt->lease;

    lease->read_at = time(NULL);
    lease->cluster = attempt->refresher->options.read_nodes(&lease->arena, &attempt->problem);
}

static void fill_with_whole_view(void *data)
{
    struct attempt *const attempt = data;
    struct view_lease *const lease = attempt->lease;

    lease->nodes = lease_share(attempt->refresher->nodes);
    lease->read_at = lease->nodes->read_at;
    lease->cluster = attempt->refresher->options.complete(&lease->arena, lease->nodes->cluster,
                                                          &attempt->problem);
}

static void fill_with_copy(void *data)
{
    struct attempt *const attempt = data;
    struct view_lease *const lease = attempt->lease;
    struct diagnostic error = {0};

    lease->is_saved_copy = true;
    lease->cluster = snapshot_load(&lease->arena, attempt->refresher->options.copy_path, &error);
    attempt->problem = error.message;
}

static void start_from_copy(void *data)
{
    struct refresher *const refresher = data;
    struct stat file;

    if (stat(refresher->options.copy_path, &file) != 0)
        return;

    struct view_lease *const lease = make_view(refresher, fill_with_copy);
    if (!lease) {
        log_copy_error(refresher, refresher->problem);
        return;
    }
    lease->read_at = file.st_mtime;
    put_in_force(refresher, lease);
    log_view(refresher, refresher->options.copy_path);
}

/* The disk is written only when the view has changed. */
static void save_copy(struct refresher *refresher)
{
    const char *const text = snapshot_write(&refresher->scratch, refresher->current->cluster);
    char reason[128];

    if (text_equal(text, refresher->saved))
        return;

    const int number =
        replace_file(&refresher->scratch, refresher->options.copy_path, text, strlen(text));
    if (number == 0) {
        free(refresher->saved);
        refresher->saved = strdup(text);
    } else if (!refresher->saving_fails) {
        log_copy_error(refresher, strerror_r(number, reason, sizeof(reason)));
    }
    refresher->saving_fails = number != 0;
}

/* Processor time, unlike the wall clock, does not count a wait for slurmctld's locks. */
static int64_t thread_time_us(void)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

/* When work that took so long may be done again. */
static int64_t due_after(const struct refresher_options *options, int64_t cost_us)
{
    const int64_t pause_ms = times(cost_us, options->pause_per_cost) / 1000;

    return ticker_now_ms() +
           smaller(larger(pause_ms, options->shortest_pause_ms), options->longest_pause_ms);
}

/* Slurm's own date for its nodes moves with each job, so they are read by the clock. Partitions
 * name their nodes by index, so the two are read together. */
static bool nodes_are_due(const struct refresher *refresher)
{
    return !refresher->nodes || ticker_now_ms() >= refresher->nodes_due_ms ||
           refresher->options.settings_changed_at() >= refresher->nodes->read_at;
}

static bool read_nodes(struct refresher *refresher)
{
    struct view_lease *const nodes = make_view(refresher, fill_with_nodes);

    if (!nodes)
        return false;
    view_lease_return(refresher->nodes);
    refresher->nodes = nodes;
    return true;
}

/* The last view stays in force, and a run of failures is logged once. */
static void note_failure(struct refresher *refresher)
{
    if (!refresher->current)
        refresher->refresh_due_ms =
            ticker_now_ms() + smaller(FIRST_RETRY_MS, refresher->options.shortest_pause_ms);
    if (!refresher->reading_fails && refresher->ticker.running)
        log_error(refresher, "view-failed", refresher->problem);
    refresher->reading_fails = true;
}

static void refresh(void *data)
{
    struct refresher *const refresher = data;
    const bool is_news =
        !refresher->current || refresher->current->is_saved_copy || refresher->reading_fails;
    const bool reads_nodes = nodes_are_due(refresher);
    const int64_t start_us = thread_time_us();

    /* What holds if this ends early. */
    refresher->refresh_due_ms = due_after(&refresher->options, 0);
    if (reads_nodes && !read_nodes(refresher)) {
        note_failure(refresher);
        return;
    }
    if (!refresher->ticker.running)
        return;

    const int64_t rest_start_us = thread_time_us();
    struct view_lease *const view = make_view(refresher, fill_with_whole_view);
    const int64_t rest_cost_us = thread_time_us() - rest_start_us;
    if (!view) {
        note_failure(refresher);
        return;
    }
    put_in_force(refresher, view);
    refresher->reading_fails = false;
    if (reads_nodes) {
        save_copy(refresher);
        refresher->nodes_due_ms = due_after(&refresher->options, thread_time_us() - start_us);
    }
    refresher->refresh_due_ms = due_after(&refresher->options, rest_cost_us);
    if (is_news)
        log_view(refresher, "slurmctld");
}

static void tick(void *data)
{
    struct refresher *const refresher = data;
    const bool slurm_can_answer = refresher->options.settings_changed_at() != 0;

    if (slurm_can_answer && ticker_now_ms() >= refresher->refresh_due_ms)
        with_scratch(refresher, refresh);
}

bool refresher_asks_to_wait(struct refresher *refresher)
{
    const int64_t now_ms = ticker_now_ms();
    int64_t first_ms = 0;

    if (atomic_compare_exchange_strong(&refresher->first_wanted_ms, &first_ms, now_ms))
        first_ms = now_ms;
    if (now_ms - first_ms < refresher->options.patience_ms)
        return true;
    if (!atomic_exchange(&refresher->has_given_up, true))
        refresher->options.log(true, "spolicy: event=no-view error=\"slurmctld has not described "
                                     "the cluster yet, so the policy alone judges until it does\"");
    return false;
}

static void *finish(void *data)
{
    struct refresher *const refresher = data;

    ticker_stop(&refresher->ticker);
    view_lease_return(refresher->current);
    view_lease_return(refresher->nodes);
    pthread_mutex_destroy(&refresher->mutex);
    free((char *)refresher->options.copy_path);
    free(refresher->saved);
    free(refresher);
    return NULL;
}

struct refresher *refresher_start(const struct refresher_options *options)
{
    struct refresher *const refresher = calloc(1, sizeof(*refresher));

    if (!refresher)
        return NULL;
    refresher->options = *options;
    refresher->options.copy_path = strdup(options->copy_path);
    pthread_mutex_init(&refresher->mutex, NULL);
    if (!refresher->options.copy_path)
        return finish(refresher);
    with_scratch(refresher, start_from_copy);
    if (!ticker_start(&refresher->ticker, smaller(TICK_MS, options->shortest_pause_ms), tick,
                      refresher))
        return finish(refresher);
    pthread_setname_np(refresher->ticker.thread, "spolicy-view");
    return refresher;
}

void refresher_stop(struct refresher *refresher)
{
    pthread_t finisher;

    if (!refresher)
        return;
    if (pthread_create(&finisher, NULL, finish, refresher) == 0)
        pthread_detach(finisher);
    else
        finish(refresher);
}

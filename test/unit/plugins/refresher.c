/* The refresher, against a stand-in for Slurm. Build with --enable-sanitizers=thread for races. */
#include "plugins/view/refresher.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "plugins/job_submit/ticker.h"
#include "test/unit/unit.h"

enum {
    PATIENCE_MS = 20000,
    NEVER_MS = 3600 * 1000
};

/* The stand-in. Its cluster's name, and that of its one QOS, tell which read they are from. */
static atomic_int node_reads;
static atomic_int other_reads;
static atomic_bool is_down;
static atomic_bool is_stuck;
static _Atomic time_t changed_at;
static atomic_int node_read_cost_ms;

static atomic_int infos;
static atomic_int errors;

static void count_line(bool is_error, const char *line)
{
    (void)line;
    ++*(is_error ? &errors : &infos);
}

static void use_processor(int64_t milliseconds)
{
    const clock_t end = clock() + milliseconds * CLOCKS_PER_SEC / 1000;

    while (clock() < end)
        continue;
}

static const struct cluster *read_nodes(struct arena *arena, const char **problem)
{
    struct cluster *const cluster = ARENA_NEW(arena, struct cluster, 1);

    cluster->name = text_format(arena, "read-%d", ++node_reads);
    use_processor(node_read_cost_ms);
    while (is_stuck)
        usleep(1000);
    *problem = "It is down";
    return is_down ? NULL : cluster;
}

static const struct cluster *complete(struct arena *arena, const struct cluster *nodes,
                                      const char **problem)
{
    struct cluster *const cluster = ARENA_NEW(arena, struct cluster, 1);
    struct slurm_qos *const qos = ARENA_NEW(arena, struct slurm_qos, 1);

    qos->name = text_format(arena, "read-%d", ++other_reads);
    *cluster = *nodes;
    cluster->qos = qos;
    cluster->qos_count = 1;
    *problem = "It is down";
    return is_down ? NULL : cluster;
}

static time_t settings_changed_at(void)
{
    return changed_at;
}

#define AWAIT(condition)                                                                           \
    for (int64_t due_ms = ticker_now_ms() + PATIENCE_MS; !(condition); usleep(1000))               \
    assert_true(ticker_now_ms() < due_ms)

static long count_threads(void)
{
    FILE *const status = fopen("/proc/self/status", "re");
    char line[256] = "";

    while (fgets(line, sizeof(line), status) && !text_starts_with(line, "Threads:"))
        continue;
    fclose(status);
    return strtol(line + strlen("Threads:"), NULL, 10);
}

/* A stopped refresher ends in its own time, and the next test must not count its reads. */
static void stop_and_wait(struct refresher *refresher)
{
    const long threads = count_threads();

    refresher_stop(refresher);
    is_stuck = false;
    AWAIT(count_threads() < threads);
}

static void remove_folder(void *data)
{
    char *const copy_path = data;

    unlink(copy_path);
    *strrchr(copy_path, '/') = '\0';
    rmdir(copy_path);
}

static struct refresher_options quick_options(struct arena *arena)
{
    char *const folder = mkdtemp(text_format(arena, "/tmp/spolicy-refresher-XXXXXX"));
    char *const copy_path = text_format(arena, "%s/view", folder);

    assert_non_null(folder);
    arena_defer(arena, remove_folder, copy_path);
    node_read_cost_ms = node_reads = other_reads = infos = errors = 0;
    is_down = is_stuck = false;
    changed_at = 1;
    return (struct refresher_options){
        .copy_path = copy_path,
        .read_nodes = read_nodes,
        .complete = complete,
        .settings_changed_at = settings_changed_at,
        .shortest_pause_ms = 1,
        .longest_pause_ms = 1,
        .patience_ms = NEVER_MS,
        .log = count_line,
    };
}

/* NULL if there is no view. */
static const char *name_in_force(struct arena *arena, struct refresher *refresher)
{
    struct view_lease *const lease = refresher_lease(refresher);
    const char *const name = lease ? text_clone(arena, lease->cluster->name) : NULL;

    view_lease_return(lease);
    return name;
}

TEST(a_view_outlives_later_ones_and_the_refresher)
{
    const struct refresher_options options = quick_options(arena);
    struct refresher *const refresher = refresher_start(&options);

    AWAIT(infos == 1);

    struct view_lease *const lease = refresher_lease(refresher);
    const char *const name = text_clone(arena, lease->cluster->name);
    AWAIT(!text_equal(name_in_force(arena, refresher), name));
    stop_and_wait(refresher);
    assert_string_equal(lease->cluster->name, name);
    assert_int_equal(infos, 1);
    view_lease_return(lease);
}

TEST(a_failing_refresh_keeps_the_last_view_and_logs_once)
{
    const struct refresher_options options = quick_options(arena);
    struct refresher *const refresher = refresher_start(&options);

    AWAIT(infos == 1);
    is_down = true;
    AWAIT(errors == 1);

    const char *const last = name_in_force(arena, refresher);
    const int reads = node_reads;
    AWAIT(node_reads > reads + 5);
    assert_string_equal(name_in_force(arena, refresher), last);
    assert_int_equal(errors, 1);

    is_down = false;
    AWAIT(infos == 2);
    assert_string_not_equal(name_in_force(arena, refresher), last);
    stop_and_wait(refresher);
}

TEST(a_controller_with_no_state_is_not_asked_and_starts_from_the_copy)
{
    const struct refresher_options options = quick_options(arena);
    struct refresher *refresher = refresher_start(&options);

    AWAIT(infos == 1);

    const char *const first = name_in_force(arena, refresher);
    stop_and_wait(refresher);
    changed_at = 0;
    node_reads = 0;
    refresher = refresher_start(&options);

    struct view_lease *const lease = refresher_lease(refresher);
    assert_true(lease->is_saved_copy);
    assert_true(strverscmp(lease->cluster->name, first) >= 0);
    view_lease_return(lease);
    usleep(20 * 1000);
    stop_and_wait(refresher);
    assert_int_equal(node_reads, 0);
}

TEST(with_no_view_requests_wait_for_a_while_and_that_is_logged_once)
{
    struct refresher_options options = quick_options(arena);

    changed_at = 0;
    options.patience_ms = 30;

    struct refresher *const refresher = refresher_start(&options);
    /* The time runs from the first request, since a controller can take minutes to start. */
    usleep(40 * 1000);
    assert_null(refresher_lease(refresher));
    assert_true(refresher_asks_to_wait(refresher));
    AWAIT(!refresher_asks_to_wait(refresher));
    assert_false(refresher_asks_to_wait(refresher));
    assert_int_equal(errors, 1);
    stop_and_wait(refresher);
}

TEST(costly_nodes_are_read_seldom_unless_a_setting_changes)
{
    struct refresher_options options = quick_options(arena);

    node_read_cost_ms = 100;
    options.pause_per_cost = 200;
    options.longest_pause_ms = NEVER_MS;

    struct refresher *const refresher = refresher_start(&options);
    AWAIT(other_reads > 5);
    assert_int_equal(node_reads, 1);
    changed_at = time(NULL);
    AWAIT(node_reads > 1 || other_reads > 20);
    assert_true(node_reads > 1);
    stop_and_wait(refresher);
}

TEST(stopping_does_not_wait_for_an_answer)
{
    const struct refresher_options options = quick_options(arena);

    is_stuck = true;

    struct refresher *const refresher = refresher_start(&options);
    AWAIT(node_reads == 1);
    stop_and_wait(refresher);
    assert_int_equal(errors, 0);
}

TEST(a_copy_that_cannot_be_saved_is_logged_once_and_costs_no_view)
{
    struct refresher_options options = quick_options(arena);

    options.copy_path = text_format(arena, "%s/no/folder", options.copy_path);

    struct refresher *const refresher = refresher_start(&options);
    AWAIT(node_reads > 5);
    assert_non_null(name_in_force(arena, refresher));
    stop_and_wait(refresher);
    assert_int_equal(errors, 1);
}

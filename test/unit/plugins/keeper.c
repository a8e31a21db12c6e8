/* Build with --enable-sanitizers=thread to have races found. */
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/job_submit/keeper.h"
#include "test/unit/unit.h"

enum {
    PATIENCE_MS = 20000,
    READERS = 4
};

static atomic_int loads;
static atomic_int failures;

static void count_line(bool is_error, const char *line)
{
    (void)line;
    ++*(is_error ? &failures : &loads);
}

static void remove_site(void *data)
{
    const struct keeper_options *const options = data;

    unlink(options->path);
    unlink(options->copy_path);
    *strrchr(options->path, '/') = '\0';
    rmdir(options->path);
}

static struct keeper_options *site_make(struct arena *arena, int64_t quiet_ms)
{
    char *const directory = mkdtemp(text_format(arena, "/tmp/spolicy-keeper-XXXXXX"));
    struct keeper_options *const options = ARENA_NEW(arena, struct keeper_options, 1);

    assert_non_null(directory);
    *options = (struct keeper_options){.path = text_format(arena, "%s/policy.yaml", directory),
                                       .copy_path = text_format(arena, "%s/copy", directory),
                                       .trusted_uid = geteuid(),
                                       .poll_ms = 1,
                                       .quiet_ms = quiet_ms,
                                       .log = count_line};
    arena_defer(arena, remove_site, options);
    loads = failures = 0;
    return options;
}

static void file_write(const char *path, int flags, const char *text)
{
    const int file = open(path, O_WRONLY | O_CREAT | flags, 0644);

    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    close(file);
}

static void policy_put(struct arena *arena, const struct keeper_options *options, const char *text)
{
    const char *const temporary = text_format(arena, "%s.new", options->path);

    file_write(temporary, O_TRUNC, text);
    assert_int_equal(rename(temporary, options->path), 0);
}

static void await(const atomic_int *counter, int count)
{
    for (int waited_ms = 0; *counter < count && waited_ms < PATIENCE_MS; waited_ms++)
        usleep(1000);
    assert_int_equal(*counter, count);
}

static void assert_help(struct keeper *keeper, const char *help)
{
    struct lease *const lease = keeper_lease(keeper);

    assert_non_null(lease);
    assert_string_equal(lease->policy->help, help);
    lease_return(lease);
}

TEST(a_lease_outlives_a_reload_and_the_keeper)
{
    const struct keeper_options *const options = site_make(arena, 1);

    policy_put(arena, options, "version: 1\nhelp: old\n");
    struct keeper *const keeper = keeper_start(options);
    struct lease *const lease = keeper_lease(keeper);
    policy_put(arena, options, "version: 1\nhelp: newer\n");
    await(&loads, 2);
    assert_help(keeper, "newer");
    keeper_stop(keeper);
    assert_string_equal(lease->policy->help, "old");
    lease_return(lease);
}

TEST(a_broken_edit_is_logged_once_and_the_last_good_policy_survives_a_restart)
{
    const struct keeper_options *const options = site_make(arena, 1);

    policy_put(arena, options, "version: 1\nhelp: good\n");
    struct keeper *keeper = keeper_start(options);
    policy_put(arena, options, "version: [");
    await(&failures, 1);
    usleep(50 * 1000);
    assert_int_equal(failures, 1);
    assert_help(keeper, "good");
    keeper_stop(keeper);

    keeper = keeper_start(options);
    assert_help(keeper, "good");
    keeper_stop(keeper);
}

TEST(with_no_file_and_a_damaged_copy_there_is_no_policy_until_one_appears)
{
    const struct keeper_options *const options = site_make(arena, 1);

    file_write(options->copy_path, O_TRUNC, "rubbish");
    struct keeper *const keeper = keeper_start(options);
    assert_null(keeper_lease(keeper));
    assert_int_equal(failures, 2);
    policy_put(arena, options, "version: 1\nhelp: late\n");
    await(&loads, 1);
    assert_help(keeper, "late");
    keeper_stop(keeper);
}

TEST(a_load_that_ran_out_of_descriptors_is_logged_once_and_tried_again)
{
    const struct keeper_options *const options = site_make(arena, 1);
    const char *const next = text_format(arena, "%s.next", options->path);
    struct rlimit usual;

    policy_put(arena, options, "version: 1\nhelp: old\n");
    file_write(next, O_TRUNC, "version: 1\nhelp: newer\n");
    struct keeper *const keeper = keeper_start(options);
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}), 0);
    assert_int_equal(rename(next, options->path), 0);
    await(&failures, 1);
    usleep(100 * 1000);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
    await(&loads, 2);
    assert_help(keeper, "newer");
    assert_int_equal(failures, 1);
    keeper_stop(keeper);
}

TEST(a_copy_that_could_not_be_written_is_written_once_it_can_be)
{
    const struct keeper_options *const options = site_make(arena, 1);

    policy_put(arena, options, "version: 1\n");
    assert_int_equal(mkdir(options->copy_path, 0700), 0);
    struct keeper *const keeper = keeper_start(options);
    await(&loads, 1);
    assert_int_equal(rmdir(options->copy_path), 0);
    for (int ms = 0; access(options->copy_path, F_OK) != 0 && ms < PATIENCE_MS; ms++)
        usleep(1000);
    keeper_stop(keeper);
    assert_int_equal(access(options->copy_path, F_OK), 0);
    assert_int_equal(failures, 1);
}

TEST(a_file_that_is_still_being_written_is_not_loaded)
{
    const struct keeper_options *const options = site_make(arena, 1000);
    struct keeper *const keeper = keeper_start(options);

    file_write(options->path, O_TRUNC, "version: 1\n");
    for (int i = 0; i < 30; i++) {
        usleep(50 * 1000);
        file_write(options->path, O_APPEND, "# more\n");
    }
    file_write(options->path, O_APPEND, "help: whole\n");
    await(&loads, 1);
    assert_help(keeper, "whole");
    keeper_stop(keeper);
}

struct reader {
    struct keeper *keeper;
    atomic_bool *stop;
    struct arena arena;
    const struct policy *policy;
    pthread_t thread;
    size_t judged;
    size_t wrong;
};

static void judge_one(void *data)
{
    struct reader *const reader = data;
    struct verdict verdict;

    policy_judge(&reader->arena, reader->policy, &(struct job){0}, &(struct context){0}, &verdict);
    reader->judged++;
    reader->wrong += !text_equal(job_text(&verdict.job, OPT_COMMENT), reader->policy->help);
}

static void *judge_until_stopped(void *data)
{
    struct reader *const reader = data;

    do {
        struct lease *const lease = keeper_lease(reader->keeper);
        reader->policy = lease->policy;
        arena_try(&reader->arena, judge_one, reader);
        arena_free(&reader->arena);
        lease_return(lease);
    } while (!*reader->stop);
    return NULL;
}

static const char *numbered_policy(struct arena *arena, int number)
{
    return text_format(arena, "version: 1\nhelp: v%d\nrules: [{name: r, set: {comment: v%d}}]\n",
                       number, number);
}

TEST(threads_judge_by_one_whole_policy_while_it_is_swapped)
{
    const struct keeper_options *const options = site_make(arena, 1);
    struct reader readers[READERS];
    atomic_bool stop = false;

    policy_put(arena, options, numbered_policy(arena, 1));
    struct keeper *const keeper = keeper_start(options);
    for (struct reader *reader = readers; reader < readers + READERS; reader++) {
        *reader = (struct reader){.keeper = keeper, .stop = &stop};
        assert_int_equal(pthread_create(&reader->thread, NULL, judge_until_stopped, reader), 0);
    }
    for (int number = 2; number <= 30; number++) {
        policy_put(arena, options, numbered_policy(arena, number));
        await(&loads, number);
    }
    stop = true;
    for (struct reader *reader = readers; reader < readers + READERS; reader++) {
        pthread_join(reader->thread, NULL);
        assert_true(reader->judged > 0);
        assert_int_equal(reader->wrong, 0);
    }
    keeper_stop(keeper);
}

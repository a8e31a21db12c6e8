/* Makes each allocation fail in turn, libyaml's and the C library's included. Under ASan the arena
 * calls malloc for every item, and LeakSanitizer sees what a failure leaves behind. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "test/stress/harness.h"
#include "test/unit/unit.h"

/* Allocations to go until one fails. It fails as this reaches 0. */
static long countdown = -1;

/* The sanitizer calls these before it is ready to check them. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined", "thread")))
#define REPLACEMENT UNCHECKED __attribute__((visibility("default")))

/* NOLINTBEGIN(bugprone-reserved-identifier): the allocators' own names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__interceptor_malloc(size_t size) __attribute__((weak));
void *__interceptor_calloc(size_t count, size_t size) __attribute__((weak));
void *__interceptor_realloc(void *old, size_t size) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

UNCHECKED static bool fails(void)
{
    if (countdown < 0 || --countdown != 0)
        return false;
    errno = ENOMEM;
    return true;
}

REPLACEMENT void *malloc(size_t size)
{
    return fails() ? NULL : REAL(malloc)(size);
}

REPLACEMENT void *calloc(size_t count, size_t size)
{
    return fails() ? NULL : REAL(calloc)(count, size);
}

REPLACEMENT void *realloc(void *old, size_t size)
{
    return fails() ? NULL : REAL(realloc)(old, size);
}

/* Returns how many runs were cut short. `work` must check the result of one that is not. */
static long fail_each(void (*work)(struct arena *arena, const void *data), const void *data)
{
    long cut_short = 0;

    for (long turn = 1;; turn++) {
        countdown = turn;
        const bool done = harness_run(work, data);
        const bool failed = countdown <= 0;
        countdown = -1;
        cut_short += !done;
        if (!failed) {
            assert_true(done);
            return cut_short;
        }
    }
}

/* Every example is slow to do this way, so the short form takes a policy with a little of each. */
static const char sampler[] =
    "version: 1\n"
    "node_types: {a: {count: 4, cores: 8, memory: 8G, gpus: 'x:2', features: [f, g]}}\n"
    "partitions: {p: {nodes: [a], cores_reserved_per_gpu: 1, max_time: 1d, env: {A: b},\n"
    "  modules: {require_version: reject, catalog: modules, versions: {gcc: '>=2'}}}}\n"
    "sets: {s: {file: s}}\n"
    "tables: {t: {file: t}}\n"
    "options: {size: {type: size}}\n"
    "tests: [{submit: -pp -n9, accept: {nodes: 2}}]\n"
    "@@ s\nalice\n"
    "@@ t\nname,time\nshort,1h\nlong,1d\n"
    "@@ modules\ngcc/1\ngcc/2\n"
    "@@ policy.d/a.yaml\n"
    "rules:\n"
    "  - {name: a, when: 'user in s and job_name matches \"(a+)b\"', warn: 'Hello ${user}.'}\n"
    "  - {name: b, select: {first: t, where: time <= row.time}, default: {qos: '${row.name}'}}\n";

static void load_sampler(struct arena *arena, const void *data)
{
    const struct policy *const policy = harness_load(arena, sampler);

    (void)data;
    assert_string_equal(policy->error.message ? policy->error.message : "", "");
    assert_int_equal(policy_rule_count(policy), 2);
}

TEST(a_load_that_runs_out_of_memory_says_so_and_blames_no_file)
{
    assert_true(fail_each(load_sampler, NULL) > 100);
}

static void load_broken(struct arena *arena, const void *text)
{
    assert_non_null(harness_load(arena, text)->error.message);
}

TEST(a_broken_policy_stays_broken_when_memory_runs_out)
{
    assert_true(fail_each(load_broken, "version: 1\npartitions: {a: [}\n") > 0);
    assert_true(fail_each(load_broken, "version: 1\nrules: [{name: a, when: tim > 1}]\n") > 0);
}

static void load_from_disk(struct arena *arena, const void *data)
{
    const struct policy *const model = data;
    struct policy *const policy =
        policy_load(&(struct load_options){.path = model->sources[0]->path});

    if (!policy)
        arena_escape(arena);
    assert_string_equal(policy->error.message ? policy->error.message : "", "");
    assert_int_equal(policy->test_count, model->test_count);
    policy_free(policy);
}

static bool in_full(void)
{
    return getenv("SPOLICY_FULL") != NULL;
}

TEST(the_examples_load_from_disk_whole_or_not_at_all)
{
    for (size_t i = 0; i < (in_full() ? example_count() : 1); i++)
        print_message("%ld failures\n",
                      fail_each(load_from_disk, in_full() ? example(i) : example_named("curie")));
}

struct attempt {
    const struct policy *policy;
    struct request request;
    bool accepted;
};

static void submit(struct arena *arena, const void *data)
{
    const struct attempt *const attempt = data;

    assert_int_equal(harness_submit(arena, attempt->policy, &attempt->request), attempt->accepted);
}

static long fail_each_for(struct arena *arena, const struct policy *policy, struct request request)
{
    const struct attempt attempt = {policy, request, harness_submit(arena, policy, &request)};

    return fail_each(submit, &attempt);
}

TEST(a_job_or_an_update_gets_its_verdict_or_none_when_memory_runs_out)
{
    long count = fail_each_for(arena, harness_load(arena, sampler),
                               (struct request){"-pp -N1 -n8 -Jaab -C f -a1,3", "TimeLimit=2-0",
                                                "#!/bin/sh\nmodule load gcc gcc/1\n", 0});

    for (size_t i = 0; i < example_count(); i++)
        for (size_t j = 0; j < example(i)->test_count; j += in_full() ? 1 : 20) {
            const struct policy_test *const test = &example(i)->tests[j];
            count += fail_each_for(arena, example(i),
                                   (struct request){test->submit,
                                                    test->update ? test->update : "NumNodes=2",
                                                    test->script, 0});
        }
    print_message("%ld failures\n", count);
    assert_true(count > 0);
}

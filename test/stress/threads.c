/* Threads judge by the keeper's policy while its file is replaced, by good and broken ones. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/job_submit/keeper.h"
#include "plugins/job_submit/names.h"
#include "test/stress/harness.h"

enum {
    THREADS = 16
};

static struct keeper *keeper;
static struct names *names;
static atomic_long loads;
static atomic_long judgements;
static atomic_bool stopping;

static void count_load(bool is_error, const char *line)
{
    REQUIRE(strstr(line, is_error ? "event=load-failed" : "event=loaded"));
    loads++;
}

/* Each policy gives its own number in two places, so a mix of two would show. */
static void replace_policy(long number, bool broken)
{
    FILE *const file = fopen("next", "w");

    REQUIRE(file);
    fprintf(file,
            "version: 1\ncluster: c%ld\nnode_types: {a: {cores: 8, gpus: 2, features: [f]}}\n"
            "partitions: {p: {nodes: [a], cores_reserved_per_gpu: 1}}\n"
            "rules: [{name: a, when: 'job_name matches \"a+b\"', set: {comment: c%ld}}]\n%s",
            number, number, broken ? "[" : "");
    REQUIRE(fclose(file) == 0 && rename("next", "policy.yaml") == 0);
}

static void judge(struct arena *arena, const void *data)
{
    const struct policy *const policy = data;
    const long turn = judgements++;
    const struct policy *const other = example((size_t)turn);
    struct context context = {0};
    struct submission submission;

    REQUIRE(names_get(names, arena, (uid_t)(turn % 4), 0, true, &context) && context.group);
    REQUIRE(harness_read(arena, policy, &(struct request){.submit = "-pp -n20 -Jaab -Cf"},
                         &submission));

    const struct verdict verdict = harness_judge(arena, policy, submission.components, 0);
    REQUIRE(!verdict.refused && text_equal(job_text(&verdict.job, OPT_COMMENT), policy->cluster));
    if (other->test_count > 0) {
        const struct policy_test *const test = &other->tests[(size_t)turn / 16 % other->test_count];
        harness_submit(arena, other,
                       &(struct request){test->submit, test->update, test->script, 0});
    }
}

static void *keep_judging(void *data)
{
    while (!stopping) {
        struct lease *const lease = keeper_lease(keeper);
        REQUIRE(lease && harness_run(judge, lease->policy));
        sched_yield();
        lease_return(lease);
    }
    return data;
}

static void swap_policies(long swaps)
{
    for (long i = 1; i <= swaps; i++) {
        const long before = loads;
        const bool broken = i % 5 == 0;
        char name[32];
        replace_policy(i, broken);
        while (loads == before)
            usleep(500);

        struct lease *const lease = keeper_lease(keeper);
        snprintf(name, sizeof(name), "c%ld", i - broken);
        REQUIRE(text_equal(lease->policy->cluster, name));
        lease_return(lease);
    }
}

int main(void)
{
    const long swaps = getenv("SPOLICY_FULL") ? 1000 : 30;
    char folder[] = "/tmp/spolicy-threads.XXXXXX";
    pthread_t threads[THREADS];

    alarm(900);
    umask(022);
    REQUIRE(example_count() > 0 && mkdtemp(folder) && chdir(folder) == 0);
    replace_policy(0, false);
    names = names_start_with(directory_ask, 10, 20000);
    keeper = keeper_start(&(struct keeper_options){"policy.yaml", "copy", getuid(), .poll_ms = 1,
                                                   .quiet_ms = 1, .log = count_load});
    REQUIRE(names && keeper);
    for (size_t i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, keep_judging, NULL) == 0);
    swap_policies(swaps);
    stopping = true;
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    keeper_stop(keeper);
    names_stop(names);
    REQUIRE(unlink("policy.yaml") == 0 && unlink("copy") == 0 && rmdir(folder) == 0);
    printf("%d threads judged %ld jobs during %ld edits\n", THREADS, (long)judgements, swaps);
    return 0;
}

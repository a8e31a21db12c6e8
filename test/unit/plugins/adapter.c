/* From Slurm's request to the library's job, and back. */
#include <stdlib.h>

#include "job/ranges.h"
#include "plugins/common/submission.h"
#include "plugins/common/update.h"
#include "plugins/common/variables.h"
#include "test/stress/descriptors.h"
#include "test/unit/fixture.h"

#define GPU GRES_PREFIX "gpu"

static struct reading read_words(struct arena *arena, const char *words)
{
    struct reading reading;

    submission_read(arena, descriptor_of(arena, words), NULL, &reading);
    return reading;
}

/* The request once the policy has accepted it. */
static job_desc_msg_t *submit(struct arena *arena, const struct policy *policy, const char *words)
{
    job_desc_msg_t *const descriptor = descriptor_of(arena, words);
    const struct context context = alice(arena, policy);
    struct reading reading;
    struct verdict verdict;

    submission_read(arena, descriptor, policy, &reading);
    policy_judge(arena, policy, &reading.job, &context, &verdict);
    assert_false(verdict.refused);
    assert_true(submission_write(arena, descriptor, &verdict.job, verdict.changed));
    return descriptor;
}

/* Has the policy accept the delta for that stored job, and write into it. */
static void update(struct arena *arena, const struct policy *policy, job_desc_msg_t *delta,
                   const char *stored)
{
    const job_desc_msg_t *const copy = descriptor_of(arena, stored);
    const struct context context = alice(arena, policy);
    struct job_update change;
    struct verdict verdict;

    update_begin(delta);
    assert_null(update_read_change(arena, delta, &change));
    update_read_stored(arena, delta, copy, policy, &change);
    policy_judge_update(arena, policy, &change, &context, &verdict);
    assert_false(verdict.refused);
    assert_true(update_write(arena, delta, copy, &change, &verdict));
}

TEST(slurms_sentinels_and_zeros_are_read_as_slurm_reads_them)
{
    static const struct example examples[] = {
        {"", ""},
        {"time_limit=-1", "time=UNLIMITED"},
        {"time_limit=0", "time=UNLIMITED"},
        {"pn_min_memory=0", "memory_per_node=0M"},
        {"pn_min_memory=0x8000000000000000", "memory_per_node=0M"},
        {"pn_min_memory=0x8000000000000400", "memory_per_cpu=1G"},
        {"pn_min_memory=1024 mem_per_tres=" GPU ":8", "memory_per_node=1G"},
        {"num_tasks=0 cpus_per_task=0 max_nodes=0", ""},
        {"ntasks_per_core=-1 threads_per_core=-1", ""},
        {"num_tasks=4 cpus_per_task=2 min_cpus=8 pn_min_cpus=2", "tasks=4 cpus_per_task=2"},
        {"num_tasks=4 min_cpus=64", "tasks=4 cpus=64"},
        {"shared=0", "sharing=exclusive"},
        {"shared=99", ""},
        {"nice=0x80000005 priority=0", "nice=5 held=true"},
        {"tres_per_node=" GPU ":a100:2", "gpus_per_node=a100:2"},
        {"tres_per_node=" GPU ":1k", "gpus_per_node=1024"},
        {"tres_per_node=gpu:2", ""},
    };

    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const struct job job = read_words(arena, examples[i].request).job;
        assert_string_equal(job_format_options(arena, &job, job.present), examples[i].verdict);
    }
}

TEST(resources_that_slurm_might_read_otherwise_are_unreadable)
{
    static const char *const requests[] = {
        "tres_per_node=x" GPU ":2",
        "tres_per_job=" GPU ":+2",
        "tres_per_task=" GPU ":18446744073709551617",
        "cpus_per_tres=" GPU ":70000",
        "mem_per_tres=" GRES_PREFIX "nic:1",
    };

    for (size_t i = 0; i < COUNT_OF(requests); i++)
        assert_non_null(read_words(arena, requests[i]).unreadable);
}

TEST(a_request_that_the_policy_leaves_alone_is_not_written_to)
{
    const char *const words = "account=LAB min_cpus=3 name=a num_tasks=0 time_limit=0 "
                              "tres_per_node=" GPU ":1k env=SLURM_NTASKS=3";
    const struct policy *const policy = load(arena, "rules: [{name: r, when: gpus == 1, warn: x}]");

    assert_string_equal(descriptor_words(arena, submit(arena, policy, words)), words);
}

TEST(a_new_task_count_brings_the_cpus_and_the_environment_with_it)
{
    const struct policy *const policy = load(arena, "rules: [{name: r, set: {tasks: 3}}]");
    const job_desc_msg_t *const descriptor =
        submit(arena, policy, "num_tasks=8 cpus_per_task=2 min_cpus=16 env=SLURM_NTASKS=8 env=A=b");

    assert_int_equal(descriptor->num_tasks, 3);
    assert_int_equal(descriptor->min_cpus, 6);
    assert_int_equal(descriptor->env_size, 2);
    assert_string_equal(descriptor->environment[0], "A=b");
    assert_string_equal(descriptor->environment[1], "SLURM_NTASKS=3");
    assert_null(descriptor->environment[2]);
}

TEST(forged_notes_are_replaced_in_either_spelling)
{
    job_desc_msg_t *const descriptor = descriptor_of(
        arena, "spank=SPOLICY_RECORD=stated=qos spank=A=b spank=SPANK_SPOLICY_RECORD=stated= "
               "spank=SPANK_SPOLICY_HETEROGENEOUS=1 spank=SPOLICY_ARRAY=1");
    const struct submit_record record = {.exists = true, .stated = OPTION(OPT_TIME)};

    variables_remember(arena, descriptor, &(struct job){0}, &record);
    assert_string_equal(descriptor_words(arena, descriptor),
                        "spank=A=b spank=SPANK_SPOLICY_RECORD=stated=time");
}

TEST(what_is_written_for_one_task_of_an_array_does_not_reach_the_next)
{
    const struct policy *const policy =
        load(arena, "rules: [{name: r, when: time > 1h and account == 'a', set: {qos: long}}]");
    job_desc_msg_t *const delta = descriptor_of(arena, "time_limit=90");

    update(arena, policy, delta, "partition=p account=a time_limit=10");
    assert_string_equal(delta->qos, "long");
    update(arena, policy, delta, "partition=p account=b time_limit=10");
    assert_string_equal(descriptor_words(arena, delta), "time_limit=90");
    update_finish();
}

TEST(an_update_clears_a_text_with_an_empty_one)
{
    const struct policy *const policy =
        load(arena, "rules: [{name: r, when: time < 1h, default: {constraint: old}}]");
    job_desc_msg_t *const delta = descriptor_of(arena, "time_limit=90");

    update(arena, policy, delta,
           "partition=p time_limit=10 features=old spank=SPANK_SPOLICY_RECORD=stated=time");
    assert_string_equal(delta->features, "");
    update_finish();
}

struct visited {
    struct arena *arena;
    struct list names;
};

static bool note_host(void *data, const char *name)
{
    struct visited *const visited = data;

    list_add(visited->arena, &visited->names, text_clone(visited->arena, name));
    return true;
}

/* The list's names with blanks between them, or "malformed". */
static const char *our_hosts(struct arena *arena, const char *list)
{
    struct visited visited = {.arena = arena};

    if (!hostlist_visit(arena, list, note_host, &visited))
        return "malformed";
    return list_join(arena, &visited.names, " ");
}

static const char *slurms_hosts(struct arena *arena, const char *list)
{
    void *const hosts = slurm_hostlist_create(list);
    struct list names = {0};

    assert_non_null(hosts);
    for (char *name; (name = slurm_hostlist_shift(hosts)); free(name))
        list_add(arena, &names, text_clone(arena, name));
    slurm_hostlist_destroy(hosts);
    return list_join(arena, &names, " ");
}

TEST(a_host_list_has_the_names_that_slurm_finds_in_it)
{
    static const char *const lists[] = {
        "",
        "a",
        "n007,n7,n7",
        "n[8-11]",
        "n[08-11,098-101,5]",
        "n[0-1],,m[2] k\tj",
        "r[1-2]n[01-03]",
        "a[1]b[3,5]c[7-8],d",
        "[1-3]",
        "n[1-]",
        "n[1, 2]",
        "n[+1-2]",
    };
    static const char *const malformed[] = {"n[",    "n[]",     "n[1,]", "n[2-1]",
                                            "n[-1]", "n[1--2]", "n[1x]"};

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_string_equal(our_hosts(arena, lists[i]), slurms_hosts(arena, lists[i]));
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_string_equal(our_hosts(arena, malformed[i]), "malformed");
    /* Not every release takes text after the last bracket. */
    assert_string_equal(our_hosts(arena, "n[1-2]-ib"), "n1-ib n2-ib");
}

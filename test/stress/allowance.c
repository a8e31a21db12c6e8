/* The allowance of work stops a hostile request, and never an ordinary one on a large site. */
#include <string.h>

#include "job/ranges.h"
#include "test/stress/harness.h"
#include "test/unit/unit.h"

/* A hundred partitions of twenty node types each, a table of 10,000 rows, and eight patterns. */
static const struct policy *large_site(struct arena *arena)
{
    const char *const partition =
        text_format(arena, "  p@: {nodes: [%s], default_memory_per_core: 2G, max_time: 7d}\n",
                    "t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, t12, t13, t14, t15, t16, "
                    "t17, t18, t19");
    const struct policy *const policy = harness_load(
        arena,
        text_format(
            arena,
            "version: 1\ndefault_partition: p0\nnode_types:\n%s"
            "partition_defaults: {cores_reserved_per_gpu: 1, max_nodes: 64, default_time: 1h,\n"
            "  modules: {require_version: reject}}\n"
            "partitions:\n%stables: {projects: {file: projects.csv}}\nrules:\n%s"
            "  - {name: look-up, when: 'time > projects[account].time', reject: Too long.}\n"
            "  - name: scan\n"
            "    select: {first: projects, where: row.name == account and time <= row.time}\n"
            "    default: {qos: '${row.qos}'}\n"
            "@@ projects.csv\nname,time,qos\n%sphysics,7d,normal\n",
            harness_repeat(arena,
                           "  t@: {count: 50, cores: 64, memory: 256G, gpus: 'a100:4', "
                           "features: [ib, f@]}\n",
                           20),
            harness_repeat(arena, partition, 100),
            harness_repeat(arena,
                           "  - {name: r@, when: 'job_name matches \".*(miner|xmrig)[-_]@.*\"', "
                           "reject: No.}\n",
                           8),
            harness_repeat(arena, "project@,1d,low\n", 10000)));

    assert_string_equal(policy->error.message ? policy->error.message : "", "");
    return policy;
}

static struct verdict judge(struct arena *arena, const struct policy *policy, const char *options,
                            const char *script)
{
    struct submission submission;

    assert_true(
        harness_read(arena, policy, &(struct request){options, .script = script}, &submission));
    return harness_judge(arena, policy, submission.components, 0);
}

static void assert_accepted(const struct verdict *verdict)
{
    assert_string_equal(verdict->findings.count ? verdict->findings.items[0].message : "", "");
    assert_string_equal(verdict->dropped.count ? verdict->dropped.items[0].message : "", "");
    assert_string_equal(job_text(&verdict->job, OPT_QOS), "normal");
}

static const char *long_name(struct arena *arena)
{
    return harness_repeat(arena, "sample_@.mx-", 75);
}

TEST(a_job_with_a_long_name_may_list_every_partition_of_a_large_site)
{
    const struct verdict verdict =
        judge(arena, large_site(arena),
              text_format(arena, "-n200 -C ib -J %s -p %s", long_name(arena),
                          harness_repeat(arena, "p@,", 100)),
              text_format(arena, "#!/bin/sh\n%s", harness_repeat(arena, "ml a@/1\n", 100)));

    assert_accepted(&verdict);
}

TEST(such_a_job_may_be_updated)
{
    const struct policy *const policy = large_site(arena);
    const struct context context = harness_context(policy);
    const struct verdict stored = judge(
        arena, policy,
        text_format(arena, "-n200 -J %s -p %s", long_name(arena), harness_repeat(arena, "p@,", 20)),
        NULL);
    struct job_update update = {.stored = stored.job, .touched = OPTION(OPT_TIME)};
    struct verdict verdict;

    assert_accepted(&stored);
    job_set_number(&update.change, OPT_TIME, 120);
    policy_judge_update(arena, policy, &update, &context, &verdict);
    assert_accepted(&verdict);
}

TEST(a_name_that_is_too_hard_to_match_is_refused_by_the_rule)
{
    const struct policy *const policy = harness_load(
        arena, "version: 1\nrules: [{name: a, when: 'job_name matches \"(a|aa)+\"', warn: A.}]");
    const struct verdict verdict =
        judge(arena, policy, text_format(arena, "-J %sb", harness_repeat(arena, "a", 900)), NULL);

    assert_true(verdict.refused);
    assert_non_null(strstr(verdict.findings.items[0].message, "too hard to match"));
}

TEST(a_job_with_too_many_kinds_of_gres_is_refused_before_it_is_judged)
{
    const struct policy *const policy = harness_load(arena, "version: 1\n");
    const char *const most = text_format(arena, "--gres=%s", harness_repeat(arena, "g@:1,", 16));

    assert_false(judge(arena, policy, most, NULL).refused);
    assert_true(judge(arena, policy, text_format(arena, "%s --gpus=1", most), NULL).refused);
}

TEST(a_policy_that_reads_one_long_file_many_times_over_is_refused)
{
    const struct policy *const policy =
        harness_load(arena, text_format(arena, "version: 1\nsets:\n%s@@ s\n#%s",
                                        harness_repeat(arena, "  s@: {file: s}\n", 100),
                                        harness_repeat(arena, "0123456789", 100000)));

    assert_non_null(strstr(policy->error.message, "too much work to load"));
}

TEST(a_node_list_too_long_to_read_counts_as_more_than_any_cluster)
{
    const char *const numbers = harness_repeat(arena, "@,", 100000);

    assert_true(hostlist_size(numbers) > 65536);
    assert_true(hostlist_size(text_format(arena, "n[%s1]", numbers)) > 65536);
}

TEST(a_user_in_a_thousand_groups_is_not_refused_for_it)
{
    const struct policy *const policy = harness_load(
        arena, text_format(arena, "version: 1\npartitions: {a: {}, b: {}, c: {}}\nrules:\n%s",
                           harness_repeat(
                               arena, "- {name: r@, when: '\"x\" in groups', reject: No.}\n", 50)));
    struct context context = harness_context(policy);
    struct job job = {0};
    struct verdict verdict;

    context.groups = list_split(arena, harness_repeat(arena, "project-@,", 1000), ",");
    job_set_text(&job, OPT_PARTITION, "a,b,c");
    policy_judge(arena, policy, &job, &context, &verdict);
    assert_int_equal(verdict.findings.count + verdict.dropped.count, 0);
}

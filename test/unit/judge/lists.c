#include "test/unit/fixture.h"

#define SITE                                                                                       \
    "default_partition: a\n"                                                                       \
    "partitions: {a: {max_time: 1h}, b: {max_time: 2h, max_nodes: 2}, w: {whole_nodes: force}}\n"

TEST(members_that_refuse_are_dropped_and_the_smallest_default_serves_the_rest)
{
    EXPECT_VERDICTS(SITE, {"-pb,a", "accept time=01:00:00"}, {"-pa,b -t90", "accept partition=b"},
                    {"-pa,,a,b -t1 -n9", "accept max_nodes=2 use_min_nodes=true"},
                    {"-pa,b -t200", "reject max-time Try: --time=01:00:00"});
}

TEST(a_member_that_needs_other_changes_than_the_first_is_dropped)
{
    EXPECT_VERDICTS(SITE "rules:\n- {name: q, when: gpus > 0, set: {qos: '${partition}'}}\n"
                         "- {name: shared, when: partition == 'b' and exclusive, reject: x}",
                    {"-pa,w -t1", "accept partition=a"},
                    {"-pw,a,b -t1", "accept partition=w,a sharing=exclusive"},
                    {"-pb,a -G1 -t1", "accept partition=b qos=b"});
}

TEST(a_job_that_a_rule_sends_elsewhere_meets_the_remaining_rules_there)
{
    EXPECT_VERDICTS(SITE
                    "rules:\n- {name: early, when: job_name == 'x', reject: x}\n"
                    "- {name: route, when: gpus > 0, set: {partition: [w, b]}}\n"
                    "- {name: late, when: partition == 'w' and account == 'physics', reject: x}\n"
                    "- {name: out, when: job_name == 'y', remove: {partition: a}}",
                    {"-G1 -t90", "accept partition=b"}, {"-G1 -Jx", "reject early late"},
                    {"-G1 -t200", "reject late max-time Try: --time=02:00:00"},
                    {"-pa,b -Jy -t1", "accept partition=b"}, {"-Jy", "reject out"});
}

TEST(a_list_past_the_limit_is_refused_at_once)
{
    const struct policy *const policy = load(arena, SITE);
    const struct context context = alice(arena, policy);
    const struct job job = request(arena, policy, text_format(arena, "-p%01025d", 0));
    struct verdict verdict;

    policy_judge(arena, policy, &job, &context, &verdict);
    assert_string_equal(brief(arena, &verdict), "reject request");
}

TEST(a_list_of_more_than_64_partitions_gets_no_try_line)
{
    const struct policy *const policy = load(arena, "partition_defaults: {max_time: 1h}");
    const struct context context = alice(arena, policy);
    struct list names = {0};

    for (int count = 1; count <= 65; count++) {
        list_add(arena, &names, text_format(arena, "p%d", count));

        const struct job job =
            request(arena, policy, text_format(arena, "-t61 -p%s", list_join(arena, &names, ",")));
        struct verdict verdict;
        policy_judge(arena, policy, &job, &context, &verdict);
        assert_true(verdict.refused);
        assert_int_equal(verdict.advice != NULL, count <= 64);
    }
}

static const char *what_to_change(struct arena *arena, const char *options)
{
    const struct policy *const policy =
        load(arena,
             "default_partition: a\n"
             "node_types: {n: {count: 2, cores: 8, gpus: 2, tmp: 1G, features: [x]},\n"
             "  m: {count: 1, cores: 1, features: [x]}}\n"
             "partitions: {a: {nodes: [n]}, g: {nodes: [n], require_gpu: true}, c: {nodes: [m]}}\n"
             "rules: [{name: r, when: job_name == 'r', reject: x}]");
    const struct context context = alice(arena, policy);
    const struct job job = request(arena, policy, options);
    struct verdict verdict;

    policy_judge(arena, policy, &job, &context, &verdict);
    assert_true(verdict.refused);
    return verdict.advice ? verdict.advice : verdict.what_to_change;
}

TEST(where_no_option_can_be_added_a_sentence_names_those_in_the_way)
{
    assert_string_equal(what_to_change(arena, "-n2 --tmp=2G"), "--tmp=1G");
    assert_string_equal(what_to_change(arena, "-n2 --gres=gpu:3"), "--gres=none --gpus-per-node=2");
    assert_string_equal(what_to_change(arena, "-pc -G9"), "To run in c, change the GPUs.");
    assert_string_equal(what_to_change(arena, "-pc -Cy -G9 --mem=1"),
                        "To run in c, change the GPUs and --constraint.");
    assert_null(what_to_change(arena, "-Jr"));
}

/* Two tasks on each of two nodes keep b's reserve, but some releases allocate CPUs for all four. */
TEST(narrowing_for_one_partition_never_takes_a_job_past_the_limit_of_another)
{
    EXPECT_VERDICTS(
        "node_types: {plain: {cores: 40}, gpu: {cores: 40, gpus: 2}}\n"
        "partitions:\n"
        "  a: {nodes: [plain], max_cpus: 40}\n"
        "  b: {nodes: [gpu], cores_reserved_per_gpu: 1}",
        {"-pb -n3 -c13", "accept min_nodes=2 max_nodes=2 tasks_per_node=2"},
        {"-pa,b -n3 -c13", "accept partition=a"},
        {"-pb,a -n3 -c13", "accept partition=b min_nodes=2 max_nodes=2 tasks_per_node=2"});
}

#include "test/unit/fixture.h"

#define TYPES                                                                                      \
    "default_partition: p\n"                                                                       \
    "node_types:\n"                                                                                \
    "  big: {count: 4, cores: 32, memory: 64G, gpus: 'a100:2', features: [amd, r1], tmp: 1T}\n"    \
    "  small: {count: 2, cores: 16, memory: 128G, gpus: 'v100:4', features: [intel, r2], tmp: "    \
    "0M}\n"                                                                                        \
    "  smt: {count: 2, cores: 8, threads_per_core: 2, memory: 32G, gres: {nic: 2}}\n"

TEST(what_the_policy_leaves_out_is_not_checked)
{
    EXPECT_VERDICTS("", {"-N9999 -t0 --mem=9T --gpus=a:9999 -C x", "accept"});
    EXPECT_VERDICTS("node_types: {n: {cores: 4}}\npartitions: {p: {nodes: [n]}}",
                    {"-pp -N999 --mem=9T --gres=gpu:9,nic:1 -C x --tmp=1T", "accept"},
                    {"-pp -c5", "reject node-fit Try: --cpus-per-task=4"}, {"-pq -c5", "accept"});
}

TEST(a_job_must_fit_some_mix_of_node_types)
{
    EXPECT_VERDICTS(TYPES "partitions: {p: {nodes: [big, small]}}", {"-n160", "accept"},
                    {"-n161", "reject node-fit Try: --ntasks=160"}, {"-N5 -n144", "accept"},
                    {"-N5 -n145", "reject node-fit Try: --ntasks=144"}, {"--gpus=16", "accept"},
                    {"--gpus=v100:9", "reject node-fit Try: --gpus=v100:8"},
                    {"--gres=gpu:3 -c17", "reject node-fit Try: --cpus-per-task=16"},
                    {"--gres=gpu:3 --tmp=1G", "reject node-fit Try: --gres=none --gpus-per-node=2"},
                    {"--gres=nic:1", "reject node-fit"},
                    {"-c17 --mem=65G", "reject memory Try: --mem=64G"});
}

TEST(a_constraint_is_read_from_left_to_right)
{
    EXPECT_VERDICTS(
        TYPES "partitions: {p: {nodes: [big, small]}}",
        {"-c32 -C 'amd|intel&r2'", "reject node-fit Try: --cpus-per-task=16"},
        {"-c32 -C 'amd|(intel&r2)'", "accept"},
        {"-C 'amd&intel'", "reject node-fit Try: --constraint="}, {"-N5 -C 'r1|r2'", "accept"},
        {"-N5 -C '[r1|r2]'", "reject node-fit Try: --nodes=4"},
        {"-N6 -C '[amd*4&intel*2]'", "accept"},
        {"-N6 -C 'intel*3'", "reject node-fit Try: --constraint="}, {"-C '((amd'", "accept"});
}

TEST(a_cpu_is_a_thread_and_the_default_memory_is_per_core)
{
    EXPECT_VERDICTS(TYPES "partitions: {p: {nodes: [smt], default_memory_per_core: 4G}}",
                    {"-c16", "accept memory_per_cpu=2G"},
                    {"-c8 --threads-per-core=1", "accept memory_per_cpu=4G"},
                    {"-c9 --threads-per-core=1", "reject node-fit Try: --cpus-per-task=8"});
}

TEST(an_open_layout_is_narrowed_only_if_it_could_take_reserved_cores)
{
    EXPECT_VERDICTS(
        TYPES "partitions: {p: {nodes: [big], cores_reserved_per_gpu: 2}}", {"-n28", "accept"},
        {"-N2 -n29", "accept"}, {"-N2 -n30", "accept tasks_per_node=15"},
        {"-n29", "accept min_nodes=2 max_nodes=2 tasks_per_node=15"}, {"-n32 --gpus=1", "accept"},
        {"-N2 -n57", "reject gpu-reserve Try: --ntasks=56"});
    EXPECT_VERDICTS(
        TYPES
        "narrow: off\npartitions: {p: {nodes: [big], cores_reserved_per_gpu: 2, max_nodes: 2}}",
        {"-n40", "accept"});
}

TEST(a_job_is_kept_off_the_nodes_where_it_would_take_reserved_cores)
{
    EXPECT_VERDICTS(TYPES "partitions: {p: {nodes: [big, small], cores_reserved_per_gpu: 1}}",
                    {"-N1 -n14", "accept constraint=amd|r1"}, {"-N1 -n17", "accept"});
}

TEST(idle_gpus_keep_their_cores_if_the_site_says_so)
{
    EXPECT_VERDICTS(
        TYPES "partitions: {p: {nodes: [big], cores_reserved_per_gpu: 4, reserve_for: idle_gpus}}",
        {"-N1 -n29 --gres=gpu:1", "reject gpu-reserve Try: --ntasks=28"},
        {"-N1 -n32 --gpus=2", "accept"});
}

TEST(a_node_is_not_left_to_be_filled_with_the_cpus_that_no_task_fits)
{
    EXPECT_VERDICTS(TYPES "partitions: {p: {nodes: [big], cores_reserved_per_gpu: 1}}",
                    {"-N2 -n7 -c7 --mem=1G", "accept tasks_per_node=4"},
                    {"-N2 -n5 -c7 --mem=1G", "accept"}, {"-N2 -n7 -c7 --mem-per-cpu=1G", "accept"});
}

TEST(an_even_spread_is_not_rounded_up_past_a_size_limit)
{
    EXPECT_VERDICTS(TYPES
                    "partitions: {p: {nodes: [big], cores_reserved_per_gpu: 1, max_cpus: 64}}",
                    {"-n64", "accept min_nodes=4 max_nodes=4 tasks_per_node=16"},
                    {"-n62", "accept min_nodes=3 max_nodes=3 tasks_per_node=21"});
}

TEST(an_overcommitted_job_on_fewer_nodes_keeps_its_cpus_or_is_refused)
{
    EXPECT_VERDICTS(TYPES "partitions: {p: {nodes: [big], max_nodes: 2}}",
                    {"-N1-4 -n4 -c4 -O", "accept min_nodes=2 max_nodes=2 min_cpus_per_node=8"},
                    {"-N1-4 -n4 -c20 -O", "reject max-nodes Try: --ntasks=2"},
                    {"-N1-4 -n4 -O", "accept max_nodes=2"},
                    {"-N1-4 -n400 -c4 -O", "accept max_nodes=2"});
}

TEST(a_narrowed_job_loses_cpus_per_gpu_that_are_too_few_for_its_tasks)
{
    EXPECT_VERDICTS(
        TYPES "partitions: {p: {nodes: [big], max_nodes: 2}, free: {nodes: [big]}, few: {nodes: "
              "[big], max_gpus: 3}}",
        {"-n17 --gres=gpu:2 --cpus-per-gpu=4",
         "accept max_nodes=2 use_min_nodes=true cpus_per_gpu="},
        {"-n16 --gres=gpu:2 --cpus-per-gpu=4", "accept max_nodes=2 use_min_nodes=true"},
        {"-n9 --gpus=2 --cpus-per-gpu=4", "accept max_nodes=2 use_min_nodes=true cpus_per_gpu="},
        {"-n3 --gpus=2 --cpus-per-gpu=1 -pfew",
         "accept max_nodes=2 use_min_nodes=true cpus_per_gpu="},
        {"-n9 --gpus=2 --cpus-per-gpu=4 -pfree", "accept"});
}

TEST(more_tasks_than_the_nodes_may_hold_are_cut_to_that_unless_slurm_runs_them)
{
    EXPECT_VERDICTS(TYPES "partitions: {p: {nodes: [big]}}",
                    {"-N1 -n16 --ntasks-per-node=8", "reject node-fit Try: --ntasks=8"},
                    {"-N1 -n16 --ntasks-per-node=8 --gpus=2 --cpus-per-gpu=8", "accept"});
}

TEST(named_nodes_are_no_more_than_the_tasks)
{
    EXPECT_VERDICTS(TYPES "partitions: {p: {nodes: [big], max_nodes: 2}}",
                    {"-n1 -wn[1-4]", "accept"}, {"-n3 -wn[1-4]", "reject max-nodes"});
}

TEST(tasks_per_gpu_are_spread_over_nodes_that_divide_the_gpus)
{
    EXPECT_VERDICTS(
        TYPES "partitions: {p: {nodes: [big], cores_reserved_per_gpu: 4, reserve_for: idle_gpus}}",
        {"-n6 --ntasks-per-gpu=2 -c8", "accept min_nodes=3 max_nodes=3 tasks_per_node=2"},
        {"-n10 --ntasks-per-gpu=2 -c7", "accept min_nodes=3 max_nodes=3 tasks_per_node=4"});
}

TEST(gpus_per_socket_become_gpus_per_node_where_a_miscount_would_break_the_policy)
{
    EXPECT_VERDICTS(
        TYPES "partitions: {p: {nodes: [big], require_gpu: true}, free: {nodes: [big]}, kept: "
              "{nodes: [big], cores_reserved_per_gpu: 1}, few: {nodes: [big], max_gpus: 1}}",
        {"--gpus-per-socket=a100:1 --sockets-per-node=2 -c8", "accept gpus_per_node=a100:2"},
        {"--gpus-per-socket=2 --sockets-per-node=2 -c8 -pfree", "accept"},
        {"--gpus-per-socket=2 --sockets-per-node=2 -c8",
         "reject require-gpu Try: --nodes=1 --ntasks=1 --cpus-per-task=1"},
        {"--gpus-per-socket=1 --sockets-per-node=1", "accept"},
        {"--gpus-per-socket=1 --sockets-per-node=1 -c8 -pkept", "accept"},
        {"--gpus-per-socket=1 --sockets-per-node=1 -c32 -pkept", "accept gpus_per_node=1"},
        {"--gpus-per-socket=1 --sockets-per-node=1 -c8 -pfew", "accept gpus_per_node=1"},
        {"--gpus-per-socket=1 --sockets-per-node=1 -N1 -n8 --cpus-per-gpu=2 -pfew",
         "accept gpus_per_node=1 cpus_per_gpu="});
}

TEST(narrowing_avoids_the_tasks_per_node_for_which_slurm_counts_a_thread_too_few)
{
    EXPECT_VERDICTS("default_partition: p\n"
                    "node_types: {n: {cores: 20, threads_per_core: 2, gpus: 2}}\n"
                    "partition_defaults: {nodes: [n], reserve_for: idle_gpus}\n"
                    "partitions: {p: {cores_reserved_per_gpu: 2}, q: {cores_reserved_per_gpu: 4}}",
                    {"-N2 -n8 -c7 --gres=gpu:1 --mem-per-cpu=1G -pq",
                     "accept tasks_per_node=4 memory_per_node=28G memory_per_cpu="},
                    {"-N2 -n20 -c3 --gres=gpu:1 --mem-per-cpu=1G", "accept tasks_per_node=11"},
                    {"-N2 -n18 -c3 --gres=gpu:1 --mem-per-cpu=1G", "accept tasks_per_node=9"},
                    {"-N2 -n20 -c3 --gres=gpu:1 --mem=1G", "accept tasks_per_node=10"});
}

TEST(advice_steers_clear_of_what_slurm_might_refuse)
{
    EXPECT_VERDICTS(
        TYPES
        "partitions: {p: {nodes: [big], require_gpu: true, max_time: 1h}, q: {nodes: [small]}}",
        {"-N2 -n4 --ntasks-per-node=30", "reject require-gpu Try: --gpus=2 --ntasks-per-node=2"},
        {"-n2 --mincpus=5", "reject require-gpu Try: --gpus=1 --nodes=1 --ntasks=2 --mincpus=2"},
        {"-n2 --mincpus=5 -G1 -t90", "reject max-time Try: --time=01:00:00"},
        {"-n40 -G1 --cpus-per-gpu=1 -N1", "reject node-fit Try: --nodes=1 --ntasks=1"},
        {"-n4 -O", "reject require-gpu Try: --gpus=4 --nodes=4 --ntasks=4"},
        {"-n1 --ntasks-per-gpu=17",
         "reject require-gpu Try: --gpus=1 --nodes=1 --ntasks=1 --ntasks-per-gpu=1"},
        {"-N5 -n1 -G7 --ntasks-per-gpu=4", "reject node-fit Try: --gpus=2 --nodes=1 --ntasks=8"},
        {"--gres=gpu:3", "reject node-fit Try: --partition=q"},
        {"--gres=gpu:3 -wbig1", "reject node-fit Try: --gres=none --gpus-per-node=2"});
}

TEST(time_gets_its_default_and_is_cut_only_if_time_min_allows)
{
    EXPECT_VERDICTS(
        "partition_defaults: {max_time: 2h}", {"", "accept time=02:00:00"},
        {"-t 500 --time-min=60", "accept time=02:00:00"},
        {"-t 500 --time-min=121", "reject max-time Try: --time=02:00:00 --time-min=02:00:00"});
    EXPECT_VERDICTS("partition_defaults: {default_time: 1h}",
                    {"--time-min=90", "accept time=01:30:00"});
}

TEST(every_violation_is_given_at_once_with_one_cure)
{
    EXPECT_VERDICTS(
        TYPES
        "partitions: {p: {nodes: [big], cores_reserved_per_gpu: 1, max_time: 1h, max_nodes: 2}}",
        {"-N3 --ntasks-per-node=32 --mem=1T -t90",
         "reject max-time gpu-reserve memory max-nodes Try: --time=01:00:00 --nodes=2 --ntasks=60 "
         "--ntasks-per-node=30 --mem=64G"});
}

TEST(whole_nodes_count_whole_against_size_limits)
{
    EXPECT_VERDICTS(TYPES "partitions: {p: {nodes: [big], whole_nodes: force, max_gpus: 2}, q: "
                          "{whole_nodes: require, require_gpu: true}}",
                    {"-N1", "accept sharing=exclusive"}, {"-N2", "reject max-size Try: --nodes=1"},
                    {"-pq -N2", "reject require-gpu whole-nodes Try: --gpus=2 --exclusive"});
}

TEST(one_job_over_a_total_is_refused)
{
    EXPECT_VERDICTS("limits: {user: {cores: 10, submitted_jobs: 5}, account: {gpus: 2}}",
                    {"-n10 -a1-5", "accept"}, {"-n11", "reject limits Try: --ntasks=10"},
                    {"-G3", "reject limits Try: --gpus=2"}, {"-a0-5", "reject limits"});
}

TEST(a_check_in_a_milder_mode_refuses_nothing)
{
    EXPECT_VERDICTS("checks: {max-time: {mode: warn}, max-nodes: {mode: "
                    "audit}}\npartition_defaults: {max_time: 1h, max_nodes: 1}",
                    {"-t90 -N2", "accept ?max-time !max-nodes"}, {"-n9", "accept time=01:00:00"});
}

TEST(a_node_type_with_no_nodes_holds_no_job)
{
    EXPECT_VERDICTS("default_partition: p\n"
                    "node_types: {old: {count: 0, cores: 16, memory: 64G, gpus: 2}}\n"
                    "partitions: {p: {nodes: [old], cores_reserved_per_gpu: 1}}",
                    {"-N1 --gpus=8", "reject node-fit"}, {"-n1", "reject node-fit"},
                    {"-N1 -n16 --mem=1T", "reject node-fit gpu-reserve memory"});
}

TEST(a_job_with_several_faults_is_rebuilt_with_as_much_as_will_pass)
{
    EXPECT_VERDICTS(
        "default_partition: p\n"
        "node_types: {n: {count: 4, cores: 8, gpus: 'v100:2', gres: {nic: 1}, features: [x]}}\n"
        "partitions: {p: {nodes: [n], max_nodes: 2}}",
        {"-N2 -n8 -c4 --gpus=a100:6 -Cx", "reject node-fit Try: --gpus=4 --nodes=2 --ntasks=4"},
        {"--gres=gpu:3,nic:1", "reject node-fit Try: --gres=nic:1 --gpus-per-node=2"});
}

TEST(min_cpus_beside_gpus_per_task_counts_the_gpus_of_further_tasks)
{
    EXPECT_VERDICTS("default_partition: p\n"
                    "node_types: {n: {count: 2, cores: 32, gpus: 4}}\n"
                    "partitions: {p: {nodes: [n], max_gpus: 2}}",
                    {"-n1 --gpus-per-task=1 -c7 --mincpus=20", "accept"},
                    {"-n1 --gpus-per-task=1 --mincpus=3", "accept"},
                    {"-n2 --gpus-per-task=1 --mincpus=3",
                     "reject max-size Try: --nodes=1 --ntasks=2 --mincpus=2"},
                    {"-n1 --gpus-per-task=1 -c7 --mincpus=22",
                     "reject max-size Try: --nodes=1 --ntasks=1 --mincpus=7"});
}

TEST(one_rules_many_findings_crowd_out_no_other)
{
    const struct finding warning = {.rule = "a", .level = MODE_WARN};
    const struct finding refusal = {.rule = warning.rule, .level = MODE_ENFORCE};
    const struct finding other = {.rule = "b", .level = MODE_WARN};
    struct finding items[] = {warning, warning, warning, refusal, other};
    const struct findings kept =
        findings_first_of_each_rule(arena, &(struct findings){items, COUNT_OF(items)}, 2);

    assert_int_equal(kept.count, 4);
    assert_int_equal(kept.items[2].level, MODE_ENFORCE);
    assert_string_equal(kept.items[3].rule, "b");
}

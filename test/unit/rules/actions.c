#include "test/unit/fixture.h"

TEST(a_default_gives_way_to_any_option_of_its_kind)
{
    EXPECT_VERDICTS("rules: [{name: r, default: {memory_per_node: 2G, qos: a, gpus: 1}}]",
                    {"", "accept qos=a gpus=1 memory_per_node=2G"},
                    {"--mem-per-cpu=1 -qb --gres=gpu", "accept"});
}

TEST(set_replaces_the_other_spellings_and_keeps_the_gpu_type)
{
    EXPECT_VERDICTS("rules: [{name: r, set: {gpus_per_node: 2, cpus_per_gpu: '${gpus * 2}', "
                    "memory_per_gpu: 1G, comment: null}}]",
                    {"-G a100:1 -c3 --mem=5 --comment=x",
                     "accept comment= gpus= gpus_per_node=a100:2 cpus_per_task= cpus_per_gpu=4 "
                     "memory_per_node= memory_per_gpu=1G"});
    EXPECT_VERDICTS("rules: [{name: r, set: {nodes: 1}}]",
                    {"-N2 --ntasks-per-node=3", "accept min_nodes=1 max_nodes=1 tasks=3"});
    EXPECT_VERDICTS("rules: [{name: r, set: {tasks: '${gpus}'}}]", {"", "reject r"});
}

TEST(clamp_reads_the_default_and_bounds_a_missing_time)
{
    EXPECT_VERDICTS("partitions: {p: {default_time: 2h}}\nrules: [{name: r, clamp: {time: {min: "
                    "5min, max: 4h}}}]",
                    {"", "accept time=04:00:00"}, {"-pp", "accept time=02:00:00"},
                    {"-t1", "accept time=00:05:00"},
                    {"-t0 --time-min=300", "accept time=04:00:00 time_min=04:00:00"});
}

TEST(list_edits_keep_what_the_user_gave)
{
    EXPECT_VERDICTS(
        "rules: [{name: r, add: {licenses: 'fs:1', constraint: ib}, remove: {gres: nic}}]",
        {"", "accept constraint=ib licenses=fs:1"},
        {"-L m:2 -C 'a|b' --gres=nic:1,gpu:1", "accept constraint=a|b&ib licenses=m:2,fs:1 gres="},
        {"-L fs:3 -C 'ib&a'", "accept"}, {"-L fs -C 'ib|a'", "accept constraint=ib|a&ib"},
        {"-L fs -C '[a|b]'", "accept constraint=ib&[a|b]"}, {"-N2 -C 'a*1'", "reject r"});
}

TEST(the_tables_come_last_unless_a_rule_waives_them)
{
    EXPECT_VERDICTS("partition_defaults: {max_time: 1h}\n"
                    "rules:\n- {name: a, when: qos == 'long', waive: max-time, stop: true}\n- "
                    "{name: b, when: gpus > 0, set: {time: 2h}, hold: true}",
                    {"-G1", "reject max-time"}, {"-G1 -q LONG -t500", "accept"});
}

TEST(select_takes_rows_in_order_or_does_otherwise)
{
    EXPECT_VERDICTS("tables: {t: [{name: l, n: 9}, {name: s, n: 2}]}\n"
                    "rules:\n- name: r\n  select: {first: t, order_by: n, where: tasks <= row.n, "
                    "otherwise: {reject: no, try: -n9}}\n"
                    "  set: {qos: '${row.name}'}\n- {name: s, select: {all: t, where: tasks <= "
                    "row.n}, set: {comment: '${row.name}'}}",
                    {"-n2", "accept qos=s comment=l,s"}, {"-n3", "accept qos=l comment=l"},
                    {"-n10", "reject r Try: -n9"});
}

TEST(dates_modes_and_exemptions_decide_whether_a_rule_counts)
{
    EXPECT_VERDICTS(
        "rules:\n- {name: past, until: 2025-03-09, reject: x}\n- {name: today, from: 2025-03-10, "
        "until: 2025-03-10, mode: warn, reject: x}\n"
        "- {name: hers, exempt: [alice], reject: x}\n- {name: ours, exempt: {groups: [p42]}, "
        "reject: x}\n"
        "- {name: trial, mode: audit, set: {qos: x}, stop: true}\n- {name: last, set: {nice: -5}}",
        {"", "accept ?today !trial nice=-5"});
    EXPECT_VERDICTS("exempt: [alice]\npartition_defaults: {max_time: 1h}", {"-t90", "accept"});
    EXPECT_VERDICTS("mode: audit\npartition_defaults: {max_time: 1h}", {"-t90", "accept !max-time"},
                    {"", "accept !max-time"});
    EXPECT_VERDICTS("mode: warn\npartition_defaults: {max_time: 1h}\nrules: [{name: r, reject: x}]",
                    {"", "accept ?r time=01:00:00"});
}

TEST(a_site_option_is_checked_again_by_the_controller)
{
    EXPECT_VERDICTS("options: {size: {type: size}, fast: {type: flag}}\nrules: [{name: r, when: "
                    "option('fast') or option('size') > 1G, hold: true}]",
                    {"--size=2G", "accept held=true"}, {"--fast", "accept held=true"},
                    {"--size=1G", "accept"}, {"--size=big", "reject request"});
}

TEST(cpus_per_gpu_is_never_written_together_with_cpus_per_task)
{
    EXPECT_VERDICTS("rules: [{name: r, set: {cpus_per_gpu: 8}}]",
                    {"-n2 --gpus-per-task=1", "accept cpus_per_gpu=8"},
                    {"-n2 --gpus-per-task=1 -c4", "accept cpus_per_task= cpus_per_gpu=8"});
}

TEST(a_name_of_the_policys_own_wins_over_a_field)
{
    EXPECT_VERDICTS("sets: {comment: [a, b]}\ntables: {partition: [{name: a, most: 2}]}\n"
                    "define: {nodes: tasks * 2}\nrules: [{name: r, when: 'qos in comment and "
                    "nodes > partition[qos].most', set: {comment: x}}]\n"
                    "tests: [{submit: -pa, accept: {partition: a}}]",
                    {"-qa -n2", "accept comment=x"}, {"-qa", "accept"}, {"-qc -n2", "accept"});
}

TEST(what_rules_name_of_slurms_is_kept_once_for_each_name)
{
    const struct policy *const policy =
        load(arena, "sets: {s: [Long, debug]}\nrules:\n"
                    "- {name: a, when: 'qos in s or \"ib\" in features or account like \"x*\"', "
                    "set: {qos: long, licenses: 'fs:2', constraint: 'a|b'}}\n"
                    "- {name: b, when: 'license_count(\"m\") > 1', set: {reservation: '${user}'}}");
    struct list names = {0};

    for (size_t i = 0; i < policy->mention_count; i++) {
        const struct mention *const mention = &policy->mentions[i];
        list_add(arena, &names, text_join(arena, mention_nouns[mention->kind], ':', mention->name));
    }
    assert_string_equal(list_join(arena, &names, " "),
                        "QOS:debug QOS:long feature:a feature:b feature:ib licence:fs licence:m");
    assert_string_equal(place_format(arena, policy->mentions[1].place), "policy.yaml:4:19");
}

TEST(output_and_error_are_read_written_and_judged_on_update)
{
    EXPECT_VERDICTS(
        "rules: [{name: home, when: 'output like \"/home/*\"', reject: No.},\n"
        "        {name: split, when: given(output), default: {error: '${output}.err'}}]",
        {"-D /home/alice -o log", "reject home"}, {"-o /tmp/log", "accept error=/tmp/log.err"},
        {"-o /tmp/log -e none => StdOut=/home/log", "reject home"});
    EXPECT_VERDICTS("sets: {output: [a]}\nrules: [{name: r, when: qos in output, reject: No.}]",
                    {"-qa", "reject r"}, {"-o a", "accept"});
}

TEST(within_tidies_a_path_and_compares_whole_names)
{
    EXPECT_VERDICTS(
        "rules: [{name: r, when: 'within(comment, [\"/home/\", \"/a/./b\"])', reject: x}]",
        {"--comment=/home", "reject r"}, {"--comment=/tmp/../home//alice", "reject r"},
        {"--comment=/../../home/.", "reject r"}, {"--comment=/a/b/c", "reject r"},
        {"--comment=/homework", "accept"}, {"--comment=/home/../tmp", "accept"},
        {"--comment=/a", "accept"}, {"--comment=home", "accept"}, {"", "accept"});
}

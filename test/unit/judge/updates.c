#include <string.h>

#include "test/unit/fixture.h"

#define SITE                                                                                       \
    "default_partition: a\n"                                                                       \
    "node_types: {n: {cores: 10, gpus: 1}}\n"                                                      \
    "partition_defaults: {nodes: [n], cores_reserved_per_gpu: 2, max_time: 1d}\n"                  \
    "partitions: {a: {default_memory_per_core: 1G}, b: {default_memory_per_core: 2G, max_time: "   \
    "1h}}\n"

TEST(only_what_an_update_makes_worse_is_refused)
{
    EXPECT_VERDICTS(SITE "rules: [{name: r, when: cpus > 50, reject: x}]",
                    {"-t90 => Partition=b", "reject max-time"}, {"-t2-0 => JobName=x", "accept"},
                    {"-t3-0 => TimeLimit=2-0", "accept"},
                    {"-t2-0 => TimeLimit=3-0", "reject max-time"},
                    {"-N60 => TimeLimit=5", "accept"}, {"-N60 => NumNodes=61", "reject r"},
                    {"-N1 -n10 --gres=gpu => Gres=gpu:0", "reject gpu-reserve"});
}

TEST(derived_values_are_derived_again_and_the_users_own_are_kept)
{
    EXPECT_VERDICTS(
        SITE "rules: [{name: r, when: not given(qos), set: {qos: '${if(time > 2h, \"long\", "
             "\"short\")}'}}]",
        {"-t60 => TimeLimit=200", "accept qos=long"}, {"-t60 -qmine => TimeLimit=200", "accept"},
        {"-t60 => TimeLimit=200 QOS=mine", "accept"},
        {"-t60 => Partition=b", "accept memory_per_cpu=2G"},
        {"-t60 --mem-per-cpu=3G => Partition=b", "accept"});
}

TEST(a_typed_value_is_kept_though_it_equals_the_default)
{
    EXPECT_VERDICTS(SITE, {"-t60 --mem-per-cpu=1G => Partition=b", "accept"},
                    {"-t1-0 --mem=1 => Partition=b", "reject max-time"},
                    {"--mem=1 => Partition=b", "accept time=01:00:00"});
}

TEST(an_update_cannot_change_the_tasks_per_node)
{
    EXPECT_VERDICTS(SITE, {"-t60 -n4 => NumTasks=10", "reject resubmit"},
                    {"-t60 -n10 => NumTasks=20", "accept min_nodes= max_nodes="},
                    {"-t60 -n10 => TasksPerNode=2", "reject operator-only"});
}

TEST(a_frozen_field_cannot_be_freed_by_the_same_update)
{
    EXPECT_VERDICTS(SITE "rules: [{name: r, when: partition == 'a', freeze: [time]}]",
                    {"-t5 => TimeLimit=6", "reject r"}, {"-t5 => TimeLimit=5", "accept"},
                    {"-t5 --mem=1 => TimeLimit=6 Partition=b", "reject r"},
                    {"-pb -t5 => TimeLimit=6", "accept"});
}

TEST(a_rule_about_updates_sees_the_old_value_and_what_the_update_sets)
{
    EXPECT_VERDICTS("rules:\n- {name: longer, when: time > old(time), reject: x}\n- {name: moved, "
                    "when: update and given(qos), reject: x}",
                    {"-t5 -qa => TimeLimit=6", "reject longer"},
                    {"-t5 -qa => TimeLimit=4", "accept"}, {"-qa => QOS=a", "reject moved"});
}

TEST(an_update_that_a_rule_lets_pass_keeps_what_was_derived)
{
    EXPECT_VERDICTS("rules: [{name: pass, when: update, stop: true}, {name: r, default: {qos: a}}]",
                    {"-t5 => TimeLimit=6", "accept"}, {"-t5 => QOS=b", "accept"});
    EXPECT_VERDICTS("rules: [{name: r, when: time < 6min, default: {qos: a}}]",
                    {"-t5 => TimeLimit=6", "accept qos="});
}

TEST(a_warning_about_a_derived_value_is_not_given_again)
{
    EXPECT_VERDICTS(
        "rules: [{name: r, when: not given(time) or time > 1h, warn: x, set: {time: 1h}}]",
        {"-Ja => JobName=b", "accept"}, {"-Ja => TimeLimit=90", "accept ?r time=01:00:00"});
}

#define GPU_ONLY                                                                                   \
    "default_partition: cpu\n"                                                                     \
    "partitions: {cpu: {}, gpu: {require_gpu: true}}\n"

/* The verdict on an update that goes to a real Slurm, which may reject its fields. */
static const char *verdict_online(struct arena *arena, const struct policy *policy,
                                  struct job_update update)
{
    const struct context context = alice(arena, policy);
    struct verdict verdict;

    update.offline = false;
    policy_judge_update(arena, policy, &update, &context, &verdict);
    return brief(arena, &verdict);
}

TEST(an_update_is_refused_if_slurm_could_stop_it_in_breach)
{
    static const struct example examples[] = {
        {"Partition=gpu Gres=gpu:1", "accept"},
        {"Partition=gpu Gres=gpu:1 Features=typo", "reject split-update"},
        {"Partition=cpu,gpu Gres=gpu:1 Features=typo", "reject split-update"},
        {"Partition=gpu Gres=gpu:1 Prefer=typo", "reject split-update"},
        {"Partition=gpu Gres=gpu:1 Nice=-1", "reject split-update"},
        {"Partition=gpu Gres=gpu:1 TimeMin=20", "reject split-update"},
        {"Partition=gpu Gres=gpu:1 TimeLimit=5 Nice=1", "accept"},
        /* Slurm tests the first before it stores anything, and the second after the GPU. */
        {"Partition=gpu Gres=gpu:1 Licenses=none:1", "accept"},
        {"Partition=gpu Gres=gpu:1 Dependency=after:1", "accept"},
        {"NumTasks=4 Features=typo Gres=gpu:1", "accept"},
    };
    const struct policy *const policy = load(arena, GPU_ONLY);

    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const struct job_update update = update_of(arena, policy, "-t10", examples[i].request);
        assert_string_equal(verdict_online(arena, policy, update), examples[i].verdict);
    }
}

TEST(an_owner_cannot_shed_the_policys_nice_by_giving_a_priority)
{
    const struct policy *const nicing = load(arena, "rules: [{name: r, set: {nice: 50}}]");
    const struct policy *const silent = load(arena, GPU_ONLY);
    struct job_update update = update_of(arena, nicing, "-t10", "");

    update.priority = PRIORITY_NUMBER;
    assert_string_equal(verdict_online(arena, nicing, update), "reject operator-only");
    assert_string_equal(verdict_online(arena, silent, update), "accept");
}

TEST(an_end_time_cannot_change_a_frozen_time)
{
    const struct policy *const frozen = load(arena, "rules: [{name: r, freeze: [time]}]");
    const struct policy *const limited = load(arena, SITE);
    struct job_update update = update_of(arena, frozen, "-t10", "");

    update.started = update.ends_sooner = true;
    assert_string_equal(verdict_online(arena, frozen, update), "reject r");
    assert_string_equal(verdict_online(arena, limited, update), "accept");
}

TEST(a_job_with_no_record_has_a_value_that_equals_the_default_derived_again)
{
    const struct policy *const policy = load(arena, SITE);
    struct job_update update = update_of(arena, policy, "-t60 --mem-per-cpu=1G", "Partition=b");

    update.record = submit_record_parse(arena, NULL);
    assert_string_equal(verdict_online(arena, policy, update), "accept memory_per_cpu=2G");
}

TEST(a_record_reads_back_and_passes_over_what_a_later_release_adds)
{
    const char *const text = "stated=qos,time;hold=admin;qos=normal,urgent";
    const struct submit_record record =
        submit_record_parse(arena, "new=1;stated=time,novel,qos;hold=admin;qos=normal,urgent");

    assert_true(record.exists && record.held_for_approval);
    assert_string_equal(submit_record_format(arena, &record), text);
}

#define APPROVAL                                                                                   \
    "rules:\n"                                                                                     \
    "- {name: big, when: tasks > 16, hold: admin}\n"                                               \
    "- {name: odd, when: tasks == 33, hold: true}\n"                                               \
    "- {name: slow, when: time > 1d, set: {nice: 9}}\n"

TEST(an_update_cannot_bring_or_enlarge_a_need_for_approval)
{
    EXPECT_VERDICTS(APPROVAL, {"-t5 -n32", "accept held=admin"}, {"-t5 -n33", "accept held=admin"},
                    {"-t5 -n32 --hold", "accept held=admin"}, {"-t5 -n8 => NumTasks=16", "accept"},
                    {"-t5 -n8 => NumTasks=17", "reject resubmit"},
                    {"-t5 -n32 => NumTasks=34", "reject resubmit"},
                    {"-t5 -n32 => NumTasks=20", "accept"}, {"-t5 -n32 => TimeLimit=9", "accept"});
}

TEST(an_owner_cannot_release_a_job_that_waits_for_approval)
{
    static const struct {
        const char *options;
        const char *change;
        enum priority_request priority;
        bool nice_releases;
        const char *verdict;
    } examples[] = {
        {"-t5 -n32", "", PRIORITY_RELEASE, false, "reject operator-only"},
        {"-t5 -n32", "NumTasks=2", PRIORITY_RELEASE, false, "reject operator-only"},
        {"-t5 -n32", "", PRIORITY_NUMBER, false, "reject operator-only"},
        {"-t5 -n32", "", PRIORITY_HOLD, false, "accept"},
        {"-t5 -n32", "Nice=5", PRIORITY_UNCHANGED, false, "accept"},
        {"-t5 -n32", "Nice=5", PRIORITY_UNCHANGED, true, "reject operator-only"},
        {"-t5 -n32", "TimeLimit=2-0", PRIORITY_UNCHANGED, true, "reject operator-only"},
        {"-t5 -n8 --hold", "", PRIORITY_RELEASE, true, "accept"},
    };
    const struct policy *const policy = load(arena, APPROVAL);

    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct job_update update =
            update_of(arena, policy, examples[i].options, examples[i].change);

        update.priority = examples[i].priority;
        update.nice_releases = examples[i].nice_releases;
        assert_string_equal(verdict_online(arena, policy, update), examples[i].verdict);
    }
}

TEST(an_approved_job_is_not_held_again_and_its_owner_is_warned_of_a_hold)
{
    const struct policy *const policy = load(arena, APPROVAL);
    struct job_update update = update_of(arena, policy, "-t5 -n32", "NumTasks=20");

    job_unset(&update.stored, OPTION(OPT_HOLD));
    assert_string_equal(verdict_online(arena, policy, update), "accept");
    update.priority = PRIORITY_HOLD;
    assert_string_equal(verdict_online(arena, policy, update), "accept ?operator-only");
}

TEST(only_the_controller_holds_a_job_for_an_operator)
{
    const struct policy *const policy =
        load_files(arena, "rules: [{name: r, at: client, hold: admin}]", NULL);

    assert_non_null(strstr(policy->error.message, "Only the controller"));
}

TEST(a_gpu_that_slurm_would_hide_matters_only_to_a_policy_that_bounds_gpus)
{
    EXPECT_VERDICTS("partition_defaults: {max_gpus: 4}",
                    {"-N1 --gres=gpu:4 => Gres=gpu:0", "reject resubmit"},
                    {"-N1 --gres=gpu:4 => Gres=gpu:1", "accept"});
    EXPECT_VERDICTS("rules: [{name: r, when: gpus > 4, reject: x}]",
                    {"-N1 --gres=gpu:4 => Gres=gpu:0", "reject resubmit"});
    EXPECT_VERDICTS("partition_defaults: {max_time: 1h}",
                    {"-N1 -t5 --gres=gpu:4 => Gres=gpu:0", "accept"});
}

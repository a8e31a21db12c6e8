/* What rules read of the cluster view. */
#include "test/unit/fixture.h"
#include "view/snapshot.h"

static const char snapshot[] =
    "{spolicy_snapshot: 1, default_partition: cpu, partitions: ["
    " {name: cpu, max_time_min: 600, default_memory_per_cpu_mib: 1000, deny_accounts: [physics]},"
    " {name: big, max_time_min: 60, default_time_min: 10}, {name: small, max_time_min: 120}],"
    "nodes: ["
    " {names: [c1, c2], cores: 8, threads_per_core: 2, memory_mib: 9000, partitions: [cpu]},"
    " {names: [b1], cores: 8, memory_mib: 500000, gres: [\"gpu:a100:2\"], partitions: [big]},"
    " {names: [s1], cores: 8, memory_mib: 250000, gres: [\"gpu:a100:2\"], partitions: [small]}],"
    "qos: [{name: brief, max_time_min: 30}],"
    "reservations: [{name: class, partition: small, start: \"2025-03-11\", users: [alice]}]}";

static const char tables[] = "hardware: slurm\npartitions: {cpu: {max_nodes: 1}}\nnode_types:\n"
                             "  a80: {gpus: 'a100:2', memory: 480G, gpu_memory: 80G}\n"
                             "  a40: {gpus: 'a100:2', memory: 240G, gpu_memory: 40G}\n"
                             "  arm: {cores: 8, arch: aarch64}\n";

static struct verdict judge(struct arena *arena, const char *rule, const char *options,
                            bool has_view)
{
    static const struct source source = {"cluster.json", snapshot, sizeof(snapshot) - 1};
    const struct policy *const policy =
        load(arena, text_format(arena, "%srules: [{name: r, %s}]", tables, rule));
    const struct job job = request(arena, policy, options);
    struct context context = alice(arena, policy);
    struct diagnostic error = {0};
    struct verdict verdict;

    if (has_view)
        context.cluster = snapshot_read(arena, &source, &error);
    else
        context.unknown = FACT_CLUSTER;
    assert_null(error.message);
    policy_judge(arena, policy, &job, &context, &verdict);
    return verdict;
}

static const char *says(struct arena *arena, const char *message, const char *options)
{
    const struct verdict verdict =
        judge(arena, text_format(arena, "log: '%s'", message), options, true);

    assert_int_equal(verdict.log.count, 1);
    return verdict.log.items[0].message;
}

TEST(slurms_values_stand_beside_the_policys_own)
{
    static const char *const cases[][2] = {
        {"${slurm_partition.max_time} ${partition.max_time}", "10:00:00 UNLIMITED"},
        {"${slurm_partition.count} ${slurm_partition.cpus} ${partition.cpus}", "2 16 none"},
        {"${slurm_partition.default_memory_per_core} ${slurm_partition.total_cpus}", "2000M 32"},
        {"${slurm_partition.default_time} ${slurm_partitions[\"big\"].default_time}",
         "10:00:00 00:10:00"},
        {"${slurm_partition.is_default} ${account in slurm_partition.deny_accounts}", "true true"},
        {"${\"big\" in slurm_partitions} ${slurm_partitions[\"x\"].cores}", "true none"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(says(arena, cases[i][0], "-pcpu"), cases[i][1]);
}

TEST(the_nearest_node_type_lends_gpu_memory_and_arch)
{
    const char *const message = "${slurm_partition.gpu_memory} ${slurm_partition.arch}";

    assert_string_equal(says(arena, message, "-pbig"), "80G none");
    assert_string_equal(says(arena, message, "-psmall"), "40G none");
    assert_string_equal(says(arena, message, "-pcpu"), "none aarch64");
}

TEST(a_rule_reads_the_jobs_qos_and_reservation)
{
    const char *const message = "${slurm_qos.max_time} ${slurm_reservation.start} "
                                "${user in slurm_reservation.users}";

    assert_string_equal(says(arena, message, "-psmall -qBrief --reservation=class"),
                        "00:30:00 2025-03-11 true");
    assert_string_equal(says(arena, message, "-psmall"), "none none false");
}

static const char routing[] = "select: {first: slurm_partitions, order_by: max_time, "
                              "where: time <= row.max_time, otherwise: {reject: x}}, "
                              "set: {partition: '${row.name}'}";

static const char *routed(struct arena *arena, const char *options)
{
    const struct verdict verdict = judge(arena, routing, options, true);

    return verdict.refused ? "refused" : job_text(&verdict.job, OPT_PARTITION);
}

TEST(select_goes_through_slurms_partitions_in_order)
{
    assert_string_equal(routed(arena, "-t30"), "big");
    assert_string_equal(routed(arena, "-t90"), "small");
    assert_string_equal(routed(arena, "-t300 -A other"), "cpu");
    assert_string_equal(routed(arena, "-t900"), "refused");
}

static const char *partition_given(struct arena *arena, const char *rule, const char *options)
{
    const struct verdict verdict = judge(arena, rule, options, true);

    return job_text(&verdict.job, OPT_PARTITION);
}

TEST(neither_select_nor_fits_picks_a_partition_that_the_job_cannot_use)
{
    const char *const all = "select: {all: slurm_partitions}, set: {partition: '${row.name}'}";
    const char *const fits = "when: 'fits(\"cpu\")', set: {partition: cpu}";

    assert_string_equal(routed(arena, "-t300"), "refused");
    assert_string_equal(partition_given(arena, all, "-t1"), "big,small");
    assert_string_equal(partition_given(arena, all, "-t1 -Ax"), "big,cpu,small");
    assert_string_equal(partition_given(arena, fits, "-pbig"), "big");
    assert_string_equal(partition_given(arena, fits, "-pbig -Ax"), "cpu");
}

TEST(access_is_not_judged_by_an_account_that_the_rule_replaces)
{
    const char *const rule = "when: 'fits(\"cpu\")', set: {partition: cpu, account: x}";

    assert_string_equal(partition_given(arena, rule, "-pbig"), "cpu");
}

TEST(without_the_view_a_rule_that_reads_it_is_left_to_the_controller)
{
    const char *const rules[] = {routing, "when: not exists(slurm_partition.cores), reject: x"};

    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const struct verdict verdict = judge(arena, rules[i], "-pcpu -t30", false);
        assert_false(verdict.refused);
        assert_true(list_has(&verdict.unchecked, "r"));
    }
}

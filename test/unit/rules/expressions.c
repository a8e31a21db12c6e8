#include "test/unit/fixture.h"

#define SITE                                                                                       \
    "default_partition: p\n"                                                                       \
    "node_types: {n: {cores: 10, memory: 40G, gpus: 4}}\n"                                         \
    "partitions: {p: {nodes: [n], default_memory_per_core: 2G, max_time: 1d, columns: {tier: "     \
    "2}}, 'g*': {max_time: 1h}}\n"                                                                 \
    "sets: {labs: [Physics, bio], mine: [$labs, p42]}\n"                                           \
    "tables: {t: [{name: a, cap: 4G, id: 007}, {name: 4h, cap: unlimited}]}\n"                     \
    "define: {wide: nodes > 1}\n"

/* The expression as a message shows it. */
static const char *shown(struct arena *arena, const char *options, const char *expression)
{
    const struct policy *const policy = load(
        arena, text_format(arena, SITE "rules:\n- name: r\n  warn: |-\n    ${%s}", expression));
    const struct context context = alice(arena, policy);
    const struct job job = request(arena, policy, options);
    struct verdict verdict;

    policy_judge(arena, policy, &job, &context, &verdict);
    return verdict.findings.count > 0 ? verdict.findings.items[0].message : "nothing";
}

static void expect_values(struct arena *arena, const char *const (*cases)[3], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!text_equal(shown(arena, cases[i][0], cases[i][1]), cases[i][2]))
            fail_msg("%s: %s is %s, not %s", cases[i][0], cases[i][1],
                     shown(arena, cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(operators_bind_and_type_as_the_manual_says)
{
    static const char *const cases[][3] = {
        {"", "1 + 2 * 3 - 8 / 4 % 3", "5"},
        {"", "true or false and false", "true"},
        {"", "not 1 > 2", "true"},
        {"", "3G / 2 + 512M", "2G"},
        {"", "1-00:00:00 / 90min", "16"},
        {"", "2025-03-12 - now", "1-12:00:00"},
        {"", "now + 1d", "2025-03-11 12:00"},
        {"-n4", "tasks in [1, 2, 4] and tasks-1 == 3", "true"},
        {"", "if(wide, \"a\", 'b')", "b"},
        {"", "min(time_min, 2h, time)", "02:00:00"},
    };

    expect_values(arena, cases, COUNT_OF(cases));
}

TEST(fields_hold_what_will_take_effect_however_it_was_asked_for)
{
    static const char *const cases[][3] = {
        {"-n25", "nodes", "3"},
        {"-n25", "memory", "50G"},
        {"-n2 --gpus-per-task=3", "gpus * 10 + gpus_per_node", "63"},
        {"-n8 --ntasks-per-gpu=2", "gpus", "4"},
        {"--gres=gpu:2 --cpus-per-gpu=3 --mem-per-gpu=6G", "memory_per_cpu", "2G"},
        {"--exclusive", "cpus", "10"},
        {"--mem=0", "memory_per_node", "40G"},
        {"-G a100:1", "gpu_type", "a100"},
        {"", "time == 1d and not given(time) and partition == \"p\" and not given(partition)",
         "true"},
        {"-L a:2,b@db", "license_count(\"a\") + len(licenses)", "4"},
        {"--gres=tmp:3G", "gres_size(\"tmp\")", "3G"},
        {"-t90", "fits(\"gx\")", "false"},
    };

    expect_values(arena, cases, COUNT_OF(cases));
}

TEST(what_has_no_value_equals_nothing_and_is_in_nothing)
{
    static const char *const cases[][3] = {
        {"", "qos == \"x\" or qos in labs or qos like \"*\" or tmp < 1G or tmp >= 1G", "false"},
        {"", "qos != \"x\" and qos not in labs and not exists(old(time))", "true"},
        {"", "tmp * 2", "none"},
    };

    expect_values(arena, cases, COUNT_OF(cases));
}

TEST(no_text_of_a_users_can_end_a_json_string)
{
    static const char *const cases[][3] = {
        {"-n4", "json(tasks)", "\"4\""},
        {"", "json('a\", \"b\\c')", "\"a\\\", \\\"b\\\\c\""},
        {"--comment='a\tb'", "json(comment)", "\"a\\\\x09b\""},
        {"", "json(without(labs, labs))", "\"\""},
        {"", "json(comment)", "none"},
    };

    expect_values(arena, cases, COUNT_OF(cases));
}

TEST(sets_tables_and_patterns_are_looked_up)
{
    static const char *const cases[][3] = {
        {"", "account in labs", "true"},
        {"-J physics", "job_name in labs", "false"},
        {"", "first(common(groups, mine))", "p42"},
        {"", "t[\"a\"].cap", "4G"},
        {"-J 4h", "job_name in t and t[job_name].cap > 99T", "true"},
        {"-J 007", "job_name == t[\"a\"].id", "true"},
        {"", "t[\"a\", 2G * 2].id", "7"},
        {"", "exists(t[\"a\", 2G].id) or exists(t[\"a\", tmp].id)", "false"},
        {"", "\"p\" + \"42\" in groups and not exists(\"p\" + qos)", "true"},
        {"", "partition.tier * partition.cores", "20"},
        {"", "partitions[\"gx\"].max_time", "01:00:00"},
        {"", "if(groups matches \"p(\\d+)\", number(match[1]), 0)", "42"},
        {"-J ab", "job_name matches \"a\" or job_name not like [\"x\", \"a?\"]", "false"},
    };

    expect_values(arena, cases, COUNT_OF(cases));
}

TEST(a_users_text_stays_on_one_line)
{
    assert_string_equal(shown(arena, "-J 'a\n%s${user}'", "job_name"), "a\\x0a%s${user}");
}

TEST(a_condition_that_cannot_be_worked_out_refuses_the_job)
{
    EXPECT_VERDICTS("rules: [{name: r, when: 1 / gpus > 1, hold: true}]", {"", "reject r"},
                    {"-G1", "accept"});
    EXPECT_VERDICTS("rules: [{name: r, when: job_name matches '(a|aa)+\\d', hold: true}]",
                    {"-J aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaax", "reject r"},
                    {"-J aax", "accept"});
    EXPECT_VERDICTS("rules: [{name: r, mode: audit, when: 1 / gpus > 1, hold: true}]",
                    {"", "accept !r"});
}

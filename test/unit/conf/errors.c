#include "test/unit/fixture.h"

static void expect_errors(struct arena *arena, const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_contains(diagnosis(arena, &load_files(arena, cases[i][0], NULL)->error),
                        cases[i][1]);
}

TEST(a_mistake_in_the_tables_has_its_place_and_its_likely_cure)
{
    static const char *const cases[][2] = {
        {"partitions:\n  a: {max_tiem: 1h}",
         "policy.yaml:3:7: \"max_tiem\" is not a key of a partition. Did you mean \"max_time\"?"},
        {"partitions: {a: {max_time: 3600}}",
         ":2:28: \"3600\" is not a duration. A duration needs a unit"},
        {"help: a\nhelp: b", ":3:1: \"help\" is already set at policy.yaml:2:1."},
        {"journal: log", ":2:10: Give a file's full path"},
        {"journal: /a\nmetrics: /a", ":3:10: The metrics would replace"},
        {"help: &a b", ":2:7: YAML's anchors and aliases"},
        {"partitions: {a: {like: b}, b: {like: a}}", "goes in a circle"},
        {"partitions: {a: {nodes: [x]}}", ":2:26: There is no node type \"x\"."},
        {"node_types: {a: {gpus: a100}}", ":2:24: \"a100\" is not a count"},
        {"node_types: {a: {cores: 5.632}}", "with no decimal point"},
        {"partitions:\n\ta: {}", "Indent with spaces"},
        {"help: 'never closed\n", ":2:7: This is not YAML"},
        {"help:\xc2\xa0x\nmode: warn", "no-break space"},
        {"help: \xe9", "not UTF-8"},
        {"---\nhelp: a", "a second YAML document"},
        {"checks: {max_time: {mode: warn}}", "Did you mean \"max-time\"?"},
        {"sets: {a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested at most 32 deep"},
    };

    expect_errors(arena, cases, COUNT_OF(cases));
}

/* RHEL 8's libyaml by itself refuses most of these. */
TEST(a_colon_or_question_mark_in_a_word_is_text_also_between_braces)
{
    static const char *const values[][2] = {
        {"{X: a100:4}", "a100:4"},
        {"{X: -t 1:00:00 a::b}", "-t 1:00:00 a::b"},
        {"{X: Lost?? See help:jobs?q=1}", "Lost?? See help:jobs?q=1"},
        {"{X: 'a:b? \xc3\xa9:c'}", "a:b? \xc3\xa9:c"},
        {"{\"X\":a:b}", "a:b"},
    };
    static const char *const mistakes[][2] = {
        {"partitions: {a:b:c: {max_tiem: 1h}}", ":2:22: \"max_tiem\" is not a key"},
        {"help: a:b:c \x01", ":2:13: This is not UTF-8"},
    };

    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const struct policy *const policy =
            load(arena, text_format(arena, "partitions: {a: {env: %s}}", values[i][0]));

        assert_string_equal(site_partition(&policy->site, "a")->env[0].value, values[i][1]);
    }
    expect_errors(arena, mistakes, COUNT_OF(mistakes));
}

TEST(a_cpu_only_partition_serves_one_partition_and_sends_no_job_on)
{
    static const char *const cases[][2] = {
        {"partitions: {a: {cpu_only_partition: a}}", ":2:38: a cannot be its own"},
        {"partitions: {a: {cpu_only_partition: b}, b: {cpu_only_partition: c}}", "only once"},
        {"partitions: {a: {cpu_only_partition: c}, b: {cpu_only_partition: c}}", "jobs of a."},
        {"partitions: {a: {cpu_only_partition: 'b,c'}}", "the name of one partition"},
        {"partitions: {a*: {cpu_only_partition: b}}", "not under a glob"},
        {"partition_defaults: {cpu_only_partition: b}", "not in partition_defaults"},
    };
    const struct site *const site =
        &load(arena, "partitions: {a: {cpu_only_partition: b}, b: {like: a}}")->site;

    expect_errors(arena, cases, COUNT_OF(cases));
    assert_string_equal(site_partition(site, "a")->cpu_only_partition, "b");
    assert_null(site_partition(site, "b")->cpu_only_partition);
}

TEST(slurm_knows_the_hardware_unless_the_policy_describes_it)
{
    const struct policy *const brief =
        load(arena, "partitions: {gpu: {cores_reserved_per_gpu: 2}}");

    assert_int_equal(brief->site.hardware_source, HARDWARE_FROM_SLURM);
    assert_int_equal(brief->warning_count, 0);
    assert_int_equal(load(arena, "node_types: {a: {}}")->site.hardware_source,
                     HARDWARE_FROM_POLICY);
    assert_int_equal(load(arena, "hardware: slurm\nnode_types: {a: {}}")->site.hardware_source,
                     HARDWARE_FROM_SLURM);
    assert_int_equal(load(arena, "hardware: policy")->site.hardware_source, HARDWARE_FROM_POLICY);
}

#define RULE "rules:\n- name: r\n  hold: true\n  "

TEST(a_mistake_in_a_rule_is_found_at_load_down_to_its_column)
{
    static const char *const cases[][2] = {
        {RULE "when: tiem > 1h",
         ":5:9: \"tiem\" is not a field, set, table or definition. Did you mean \"time\"?"},
        {RULE "when: time > 4G", ":5:16: This is a size, and the other side is a duration."},
        {RULE "when: 'time > 60'",
         ":5:17: This is a number, and the other side is a duration. Give it a unit"},
        {RULE "when: >\n    gpus > 0 and\n    qos = \"a\"",
         ":7:9: Conditions do not use \"=\". Write ==."},
        {RULE "when: !interactive", ":5:9: YAML reads \"!\" as a tag"},
        {RULE "when: time > 30m", "could be a time or a size"},
        {RULE "when: gpus", "A condition must be true or false"},
        {RULE "when: qos matches \"a(\"", "The pattern is wrong"},
        {RULE "when: row.a > 1", "can be used only in the"},
        {RULE "when: given(user)", "given() takes a field that users ask for"},
        {RULE "when: option(\"wrap\") == \"\"", "at: client"},
        {RULE "warn: Hello ${usr}.", ":5:17: \"usr\" is not a field"},
        {RULE "warn: ${match[1]}", "has a group with this number"},
        {RULE "set: {qos: ${user}}", "put a value with ${...} in quotes"},
        {RULE "set: {user: x}", "Rules can read user, but not write it."},
        {RULE "set: {tasks: 0}", ":5:16: This cannot be done: tasks cannot be 0."},
        {RULE "set: {time: '${gpus}'}", "must be a duration"},
        {RULE "add: {gres: 'a:b:c:d'}", "This cannot be done"},
        {RULE "clamp: {time: {min: 2h, max: 1h}}", "The max is below the min."},
        {RULE "reject: x\n  try: use a GPU", "holds only options"},
        {RULE "from: 03/04/2025", "either way round"},
        {"rules: [{name: r, when: interactive}]", "does nothing"},
        {"define: {a: not a}\n" RULE "when: a", "Does a definition use itself?"},
        {"tests: [{reject: max-tim}]", "Did you mean \"max-time\"?"},
    };

    expect_errors(arena, cases, COUNT_OF(cases));
}

TEST(the_caret_stands_under_the_character_whatever_comes_before_it)
{
    const struct policy *const policy =
        load_files(arena, "partitions: {\xc3\xa9: {x: 1}}\r\n", NULL);

    assert_string_equal(place_excerpt(arena, policy->error.place),
                        "  partitions: {\xc3\xa9: {x: 1}}\n                   ^\n");
}

TEST(what_is_legal_but_surely_wrong_is_warned_of)
{
    static const char *const cases[][2] = {
        {"partitions: {quad: {}}\n" RULE "when: partition in [\"qaud\"]",
         ":6:22: No partition is called \"qaud\". Did you mean \"quad\"?"},
        {"hardware: policy\npartitions: {a: {}}\n" RULE "set: {partition: b}",
         "No partition is called \"b\"."},
        {"sets: {none: []}", "The set none is empty."},
        {"sets: {idle: [a]}", ":2:8: The set idle is never used."},
        {"partitions: {a: {default_time: 2h, max_time: 1h}}",
         "default_time of a is over its max_time"},
        {"rules: [{name: a, stop: true}, {name: b, hold: true}]", "Rule b never runs"},
        {RULE "warn: See ticket #12.", "put it in quotes"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct policy *const policy = load(arena, cases[i][0]);
        assert_int_equal(policy->warning_count, 1);
        assert_contains(diagnosis(arena, policy->warnings), cases[i][1]);
    }
}

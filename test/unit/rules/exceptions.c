/* Exceptions, and the log that they share with the action `log`. */
#include "test/unit/fixture.h"

#define LIMITS                                                                                     \
    "partition_defaults: {max_time: 1d}\nrules: [{name: narrow, when: nodes > 2, reject: x}]\n"

TEST(an_exception_waives_what_it_names_while_its_condition_holds)
{
    EXPECT_VERDICTS(LIMITS "exceptions: [{name: e, users: [alice], waive: [max-time, narrow], "
                           "when: time <= 10d}]",
                    {"-t5-0 -N4", "accept"}, {"-t20-0", "reject max-time Try: --time=1-00:00:00"},
                    {"-N4", "accept time=1-00:00:00"}, {"-t5-0 => NumNodes=4", "accept"},
                    {"-t60 => TimeLimit=9-0", "accept"},
                    {"-t5-0 => TimeLimit=11-0", "reject max-time"},
                    {"-t5-0 -N4 => TimeLimit=11-0", "reject narrow max-time"});
}

TEST(an_exception_is_for_its_users_groups_or_accounts_between_its_dates)
{
    static const char *const cases[][2] = {
        {"users: [bob]", "reject narrow"},
        {"users: [bob], groups: [p42]", "accept"},
        {"groups: [p4]", "reject narrow"},
        {"accounts: [Physics]", "accept"},
        {"users: []", "reject narrow"},
        {"users: alice, from: 2025-03-10, until: 2025-03-10", "accept"},
        {"users: alice, until: 2025-03-09", "reject narrow"},
        {"users: alice, from: 2025-03-11", "reject narrow"},
        {"users: alice, when: 1 / gpus > 0", "reject narrow"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_VERDICTS(
            text_format(arena, LIMITS "exceptions: [{name: e, waive: narrow, %s}]", cases[i][0]),
            {"-N4 -t1", cases[i][1]});
    EXPECT_VERDICTS(LIMITS "exceptions: [{name: e, waive: narrow, accounts: [physics]}]",
                    {"-N4 -t1 -A other", "reject narrow"},
                    {"-N4 -t1 => Account=other", "reject narrow"});
}

TEST(fits_counts_an_exception_and_an_exception_can_call_fits)
{
    EXPECT_VERDICTS("partitions: {a: {max_time: 1h}, b: {max_time: 9h}}\n"
                    "rules: [{name: r, when: 'fits(\"a\")', set: {comment: fits}}]\n"
                    "exceptions: [{name: e, users: alice, waive: max-time, when: 'fits(\"b\")'}]",
                    {"-pb -t300", "accept comment=fits"});
}

static const char *logged(struct arena *arena, const char *yaml, const char *options)
{
    const struct policy *const policy = load(arena, yaml);
    const struct context context = alice(arena, policy);
    const struct job job = request(arena, policy, options);
    struct list entries = {0};
    struct verdict verdict;

    policy_judge(arena, policy, &job, &context, &verdict);
    for (size_t i = 0; i < verdict.log.count; i++) {
        const struct log_entry *const entry = &verdict.log.items[i];
        list_add(arena, &entries,
                 text_join(arena, entry->rule, ':',
                           entry->exception ? entry->exception : entry->message));
    }
    return list_join(arena, &entries, " ");
}

TEST(an_exception_is_logged_once_and_only_where_it_made_a_difference)
{
    const char *const yaml = "partition_defaults: {max_time: 1d, max_nodes: 8}\n"
                             "rules: [{name: narrow, when: nodes > 2, reject: x}]\n"
                             "exceptions: [{name: e, users: alice, groups: staff, "
                             "waive: [max-time, narrow]}]";

    assert_string_equal(logged(arena, yaml, "-N1 -t60"), "");
    assert_string_equal(logged(arena, yaml, "-N1 -t5-0 -pa,b"), "max-time:e");
    assert_string_equal(logged(arena, yaml, "-N4 -t5-0"), "narrow:e max-time:e");
    assert_string_equal(logged(arena, yaml, "-N9 -t5-0"), "");
}

TEST(log_tells_the_user_nothing_and_says_each_thing_once)
{
    const char *const yaml = "rules: [{name: r, when: nodes > 1, log: '${user} ${nodes}'}, "
                             "{name: s, when: nodes > 2, reject: x}]";

    EXPECT_VERDICTS(yaml, {"-N2", "accept"});
    assert_string_equal(logged(arena, yaml, "-N1"), "");
    assert_string_equal(logged(arena, yaml, "-N2 -pa,b"), "r:alice 2");
    assert_string_equal(logged(arena, yaml, "-N3"), "r:alice 3");
}

TEST(where_the_groups_are_unknown_nothing_that_they_might_waive_is_refused)
{
    const struct policy *const policy =
        load(arena, LIMITS "exceptions: [{name: e, groups: [g], waive: [max-time, narrow]}]");
    const struct job job = request(arena, policy, "-N4 -t5-0");
    const struct context context = {.unknown = FACT_GROUPS};
    struct verdict verdict;

    policy_judge(arena, policy, &job, &context, &verdict);
    assert_false(verdict.refused);
    assert_string_equal(list_join(arena, &verdict.unchecked, " "), "narrow max-time");
}

TEST(an_exception_that_could_not_work_does_not_load)
{
    static const char *const cases[][2] = {
        {"{name: e, users: a, waive: narow}", "no rule or check \"narow\". Did you mean"},
        {"{name: e, users: a, waive: request}", "no rule or check \"request\""},
        {"{name: e, users: a, waive: []}", "e waives nothing."},
        {"{name: e, waive: narrow}", "Say whom e is for"},
        {"{users: a, waive: narrow}", "needs a name"},
        {"{name: e, users: a, waive: narrow}, {name: e, users: b, waive: narrow}",
         "already an exception \"e\""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const yaml = text_format(arena, LIMITS "exceptions: [%s]", cases[i][0]);
        assert_contains(load_files(arena, yaml, NULL)->error.message, cases[i][1]);
    }
}

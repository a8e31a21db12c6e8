/* script_lines and env(). */
#include "job/environment.h"
#include "test/unit/fixture.h"

enum {
    LARGEST_SCRIPT_BYTES = 4 * 1024 * 1024
};

static const char policy_text[] =
    "rules:\n"
    "- {name: sudo, when: 'script_lines matches \"\\s*sudo\\s+(\\w+).*\"', reject: '${match[1]}'}\n"
    "- {name: miner, when: 'script_lines like \"*xmrig*\"', reject: x}\n"
    "- {name: portal, when: 'env(\"PORTAL\") matches \"y.*\" and nodes > 1', reject: x}\n";

static struct verdict judge_by(struct arena *arena, const char *text, const char *options,
                               const char *script, const char *variable)
{
    const struct policy *const policy = load(arena, text);
    const struct context context = alice(arena, policy);
    struct job job = request(arena, policy, options);
    struct verdict verdict;

    job.script = script;
    if (variable)
        list_add(arena, &job.environment, variable);
    policy_judge(arena, policy, &job, &context, &verdict);
    return verdict;
}

static struct verdict judge(struct arena *arena, const char *options, const char *script,
                            const char *variable)
{
    return judge_by(arena, policy_text, options, script, variable);
}

static const char *outcome(struct arena *arena, const char *options, const char *script,
                           const char *variable)
{
    const struct verdict verdict = judge(arena, options, script, variable);

    return brief(arena, &verdict);
}

/* `start`, then `piece` until the text is as long as Slurm allows a script to be, then `end`. */
static const char *huge(struct arena *arena, const char *start, const char *piece, const char *end)
{
    char *const text =
        ARENA_NEW(arena, char, LARGEST_SCRIPT_BYTES + strlen(piece) + strlen(end) + 1);
    char *at = stpcpy(text, start);

    while (at - text < LARGEST_SCRIPT_BYTES)
        at = stpcpy(at, piece);
    stpcpy(at, end);
    return text;
}

TEST(each_line_of_a_script_is_matched_by_itself)
{
    const struct verdict verdict = judge(arena, "-pa,b", "#!/bin/sh\n\n  sudo rm x", NULL);

    assert_string_equal(verdict.findings.items[0].message, "rm");
    assert_string_equal(outcome(arena, "", "#!/bin/sh\necho sudo rm\nsudo\nrm\n", NULL), "accept");
    assert_string_equal(outcome(arena, "", NULL, NULL), "accept");
}

TEST(the_largest_script_is_read_to_its_end_and_is_no_ground_for_refusal)
{
    static const char *const pieces[] = {"echo step 123456\n", "x"};

    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        const char *const many = "-pa,b,c,d,e,f,g,h";
        assert_string_equal(outcome(arena, many, huge(arena, "", pieces[i], "\n"), NULL), "accept");
        assert_string_equal(outcome(arena, many, huge(arena, "", pieces[i], "\nsudo su"), NULL),
                            "reject sudo");
    }
}

/* A policy that has `count` rules with this condition. */
static const char *rules_with(struct arena *arena, size_t count, const char *condition)
{
    const char *text = "sets: {banned: ['*a1*', '*a2*', '*a3*', '*a4*', '*a5*', '*a6*']}\nrules:\n";

    for (size_t i = 0; i < count; i++)
        text = text_format(arena, "%s- {name: r%zu, when: '%s', reject: x}\n", text, i, condition);
    return text;
}

TEST(millions_of_empty_lines_are_no_ground_for_refusal)
{
    assert_string_equal(outcome(arena, "", huge(arena, "", "\n", "true"), NULL), "accept");
    assert_string_equal(outcome(arena, "", huge(arena, "", "\n", "sudo su"), NULL), "reject sudo");
}

TEST(each_plain_pass_over_a_long_text_is_paid_for)
{
    static const struct {
        size_t rule_count;
        const char *condition;
        const char *options;
        const char *piece;
    } cases[] = {
        {3, "script_lines matches \".*sudo\\s.*\"", "", "echo step 123456\n"},
        {1, "script_lines matches \".*(sudo|su|doas|ssh)\\s.*\"", "", "x"},
        {3, "env(\"LONG\") matches \".*sudo\\s.*\"", "", "x"},
        {3, "script_lines like banned", "", "echo step 123456\n"},
        {3, "\"sudo\" in script_lines", "", "\n"},
        {2, "script_lines like \"*/\" + partition + \"/*\"", "-pa,b,c,d,e,f", "x"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const text = huge(arena, "LONG=", cases[i].piece, "");
        const char *const rules = rules_with(arena, cases[i].rule_count, cases[i].condition);
        const struct verdict verdict = judge_by(arena, rules, cases[i].options, text, text);
        assert_string_equal(brief(arena, &verdict), "accept");
    }
}

TEST(a_list_of_partitions_cannot_multiply_the_work_without_end)
{
    const char *const rules = rules_with(arena, 1, "script_lines like \"*/\" + partition");
    const char *options = "-pa";

    for (int i = 0; i < 100; i++)
        options = text_format(arena, "%s,p%d", options, i);

    const struct verdict verdict = judge_by(arena, rules, options, huge(arena, "", "x", ""), NULL);
    const char *const kept = job_text(&verdict.job, OPT_PARTITION);
    assert_contains(kept, "p15,");
    assert_null(strstr(kept, "p99"));
}

TEST(a_script_on_which_a_pattern_backtracks_badly_is_refused_and_not_passed_unread)
{
    const char *const rules = rules_with(arena, 1, "script_lines matches \".*x.*x.*[yz]\"");
    const struct verdict verdict = judge_by(arena, rules, "", huge(arena, "", "x", ""), NULL);

    assert_true(verdict.refused);
    assert_contains(verdict.findings.items[0].message, "too much work");
}

TEST(a_variable_of_any_length_is_matched)
{
    assert_string_equal(outcome(arena, "-N2", NULL, "PORTAL=yes"), "reject portal");
    assert_string_equal(outcome(arena, "-N2", NULL, "PORTALS=yes"), "accept");
    assert_string_equal(outcome(arena, "-N2", NULL, huge(arena, "PORTAL=", "n", "")), "accept");
    assert_string_equal(outcome(arena, "-N1", NULL, huge(arena, "PORTAL=", "y", "")), "accept");
}

TEST(export_decides_which_variables_a_job_has)
{
    static const char *const cases[][2] = {
        {NULL, "1"}, {"ALL,B=2", "1"}, {"ALL,A=2", "2"}, {"A", "1"}, {"B=2", NULL}, {"NONE", NULL},
    };
    char *const outer[] = {"A=1", NULL};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct job job = {0};
        job_set_named(arena, &job, "export", cases[i][0]);
        job_export(arena, &job, outer);
        assert_true(text_equal(job_variable(arena, &job, "A"), cases[i][1]));
    }
}

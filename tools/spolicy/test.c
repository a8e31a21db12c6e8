/* spolicy test: runs the policy's own `tests:`. */
#include <string.h>
#include <strings.h>

#include "tools/spolicy/common/submit.h"

struct attempt {
    struct arena *arena;
    const struct policy *policy;
    const struct cluster *snapshot; /* may be NULL */
    const struct policy_test *test;
    struct context context;
    struct verdict verdict;
    struct list problems;
};

#define PROBLEM(attempt, ...)                                                                      \
    list_add((attempt)->arena, &(attempt)->problems, text_format((attempt)->arena, __VA_ARGS__))

static void start_context(struct attempt *attempt)
{
    const struct policy_test *const test = attempt->test;

    attempt->context = (struct context){
        .now = test->date ? test->date : date_now(),
        .uid = text_equal(test->user, "root") ? 0 : 1000,
        .user = test->user ? test->user : "alice",
        .group = test->groups.count > 0 ? test->groups.items[0] : NULL,
        .groups = test->groups,
        .default_account =
            test->default_account ? text_lower(attempt->arena, test->default_account) : NULL,
    };
    context_set_cluster(&attempt->context, attempt->policy, attempt->snapshot);
    if (test->default_qos)
        context_set_default_qos(attempt->arena, &attempt->context, test->default_qos);
}

/* A job that is left for Slurm to refuse fares no better than one that the policy refuses. */
static bool is_turned_down(const struct verdict *verdict)
{
    return verdict->refused || verdict->slurm_should_refuse;
}

/* Updates the job that was accepted for the request `typed`. Fields that cannot be read leave
 * an error in the reader. */
static void update(struct attempt *attempt, struct sbatch_reader *reader, const struct job *typed)
{
    struct list words = {0};
    struct verdict sent;

    /* To the controller, what a client rule has set is the user's own. */
    policy_judge_at_client(attempt->arena, attempt->policy, typed, &attempt->context, &sent);

    struct job_update update =
        job_update_offline(attempt->arena, &sent.job, &attempt->verdict.job, &attempt->context);
    if (sbatch_split(reader, attempt->test->update, &words) &&
        scontrol_read(reader, &words, &update.change, &update.touched))
        policy_judge_update(attempt->arena, attempt->policy, &update, &attempt->context,
                            &attempt->verdict);
}

/* Leaves the verdict of the first component that is refused, or else of the last. */
static bool submit(struct attempt *attempt)
{
    const struct policy_test *const test = attempt->test;
    struct sbatch_reader reader = submit_reader(attempt->arena, attempt->policy, &attempt->context);
    struct submission submission = {0};
    struct list words = {0};

    reader.host = test->alloc_node;
    if (sbatch_split(&reader, test->submit, &words) &&
        sbatch_read(&reader, &words, test->environment, test->script,
                    command_origins[test->command], &submission))
        for (size_t i = 0; i < submission.count && !is_turned_down(&attempt->verdict); i++)
            submit_judge(attempt->arena, attempt->policy, &submission.components[i],
                         &attempt->context, &attempt->verdict);
    if (test->update && is_turned_down(&attempt->verdict))
        PROBLEM(attempt, "The job was refused before it could be updated.");
    else if (test->update && !reader.error)
        update(attempt, &reader, &submission.components[submission.count - 1]);
    if (reader.error)
        PROBLEM(attempt, "%s", reader.error);
    for (size_t i = 0; i < reader.warnings.count; i++)
        PROBLEM(attempt, "%s", reader.warnings.items[i]);
    return attempt->problems.count == 0;
}

static struct list rules_at(const struct attempt *attempt, enum mode level)
{
    struct list names = {0};

    for (size_t i = 0; i < attempt->verdict.findings.count; i++) {
        const struct finding *const finding = &attempt->verdict.findings.items[i];
        const enum mode effect = finding->left_to_slurm ? MODE_ENFORCE : finding->level;

        if (effect == level)
            list_add_new(attempt->arena, &names, finding->rule);
    }
    return names;
}

static void expect_all(struct attempt *attempt, const struct list *wanted, const struct list *among,
                       const char *complaint)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (!list_has(among, wanted->items[i]))
            PROBLEM(attempt, "[%s] %s.", wanted->items[i], complaint);
}

static void expect_value(struct attempt *attempt, const struct expectation *expectation)
{
    const struct value actual =
        policy_evaluate(attempt->arena, attempt->policy, expectation->actual, &attempt->verdict.job,
                        &attempt->context);
    const char *const wanted = value_format(attempt->arena, &expectation->value);
    const char *const found = value_format(attempt->arena, &actual);

    if (!text_equal(wanted, found))
        PROBLEM(attempt, "%s is %s, not %s.", expectation->name, found ? found : "unset",
                wanted ? wanted : "unset");
}

static void compare(struct attempt *attempt)
{
    const struct policy_test *const test = attempt->test;
    const struct verdict *const verdict = &attempt->verdict;
    const struct list refusing = rules_at(attempt, MODE_ENFORCE);
    const struct list warning = rules_at(attempt, MODE_WARN);
    bool said = !test->message;

    if (is_turned_down(verdict) == test->accepts) {
        PROBLEM(attempt, "It was %s.", test->accepts ? "refused" : "accepted");
        return;
    }
    expect_all(attempt, &test->rejects, &refusing, "did not refuse it");
    expect_all(attempt, &test->warnings, &warning, "did not warn");
    if (test->checks_warnings)
        expect_all(attempt, &warning, &test->warnings, "warned");
    for (size_t i = 0; i < test->expectation_count; i++)
        expect_value(attempt, &test->expectations[i]);
    if (test->advice && !text_equal(test->advice, verdict->advice))
        PROBLEM(attempt, "The Try: line is not \"%s\".", test->advice);
    for (size_t i = 0; !said && i < verdict->findings.count; i++)
        said = strstr(verdict->findings.items[i].message, test->message) != NULL;
    if (!said)
        PROBLEM(attempt, "No message says \"%s\".", test->message);
}

static void run_test(struct attempt *attempt)
{
    start_context(attempt);
    if (submit(attempt))
        compare(attempt);

    const struct list lines = verdict_lines(attempt->arena, attempt->policy, &attempt->verdict);
    for (size_t i = 0; attempt->problems.count > 0 && i < lines.count; i++)
        PROBLEM(attempt, "> %s", lines.items[i]);
    for (size_t i = 0; i < attempt->problems.count; i++)
        attempt->problems.items[i] =
            text_printable(attempt->arena, attempt->problems.items[i], SIZE_MAX);
}

static const char *title(struct arena *arena, const struct policy_test *test)
{
    const char *const request = *test->submit ? test->submit : "(no options)";

    return text_printable(arena,
                          test->name     ? test->name
                          : test->update ? text_format(arena, "%s, then %s", request, test->update)
                                         : request,
                          SIZE_MAX);
}

static void print_tap(const struct attempt *attempt, size_t number)
{
    printf("%sok %zu - ", attempt->problems.count > 0 ? "not " : "", number);
    /* A # would start a directive, such as SKIP. */
    for (const char *c = title(attempt->arena, attempt->test); *c; c++)
        printf("%s%c", *c == '#' ? "\\" : "", *c);
    putchar('\n');
    for (size_t i = 0; i < attempt->problems.count; i++)
        printf("# %s\n", attempt->problems.items[i]);
}

static void print_plain(const struct attempt *attempt)
{
    if (attempt->problems.count > 0)
        printf("%s: %s %s\n", place_format(attempt->arena, attempt->test->place),
               paint(attempt->arena, stdout, RED, "failed:"), title(attempt->arena, attempt->test));
    for (size_t i = 0; i < attempt->problems.count; i++)
        printf("    %s\n", attempt->problems.items[i]);
}

static json_object *options_json(struct arena *arena, const struct job *job, option_set options)
{
    json_object *const object = json_object_new_object();

    for (enum job_option option = 0; option < OPTION_COUNT; option++)
        if (options & OPTION(option))
            json_object_object_add(object, option_table[option].name,
                                   json_text(job_format(arena, job, option)));
    return object;
}

/* Enough to submit the same request to a real cluster, and to compare what it says. */
static json_object *attempt_json(const struct attempt *attempt)
{
    const struct policy_test *const test = attempt->test;
    const struct verdict *const verdict = &attempt->verdict;
    struct arena *const arena = attempt->arena;
    const struct list refusing = rules_at(attempt, MODE_ENFORCE);
    const struct list warning = rules_at(attempt, MODE_WARN);
    const char *const texts[][2] = {
        {"name", title(arena, test)},
        {"command", command_names[test->command]},
        {"submit", test->submit},
        {"script", test->script},
        {"update", test->update},
        {"user", attempt->context.user},
        {"default_account", test->default_account},
        {"default_qos", test->default_qos},
        {"date", test->date ? date_format(arena, test->date) : NULL},
        {"verdict", is_turned_down(verdict) ? "reject" : "accept"},
        {"try", verdict->advice},
    };
    json_object *const object = json_object_new_object();

    json_object_object_add(object, "ok", json_object_new_boolean(attempt->problems.count == 0));
    json_add_place(object, test->place);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        json_object_object_add(object, texts[i][0], json_text(texts[i][1]));
    json_object_object_add(object, "groups", json_list(&test->groups));
    json_object_object_add(object, "rejected_by", json_list(&refusing));
    json_object_object_add(object, "warned_by", json_list(&warning));
    json_object_object_add(object, "changes", options_json(arena, &verdict->job, verdict->changed));
    json_object_object_add(object, "options",
                           options_json(arena, &verdict->job, verdict->job.present));
    json_object_object_add(object, "problems", json_list(&attempt->problems));
    return object;
}

static enum exit_status run_all(const struct invocation *invocation, const struct policy *policy,
                                int format)
{
    struct arena *const arena = invocation->arena;
    json_object *const report = json_object_new_object();
    json_object *const tests = json_object_new_array();
    size_t failed = 0;

    if (format == 't')
        printf("1..%zu\n", policy->test_count);
    for (size_t i = 0; i < policy->test_count; i++) {
        struct attempt attempt = {arena, policy, invocation->snapshot, .test = &policy->tests[i]};
        run_test(&attempt);
        failed += attempt.problems.count > 0;
        if (format == 'j')
            json_object_array_add(tests, attempt_json(&attempt));
        else if (format == 't')
            print_tap(&attempt, i + 1);
        else
            print_plain(&attempt);
    }
    json_object_object_add(report, "passed", json_amount((int64_t)(policy->test_count - failed)));
    json_object_object_add(report, "failed", json_amount((int64_t)failed));
    json_object_object_add(report, "tests", tests);
    if (format == 'j')
        json_print(report);
    else
        json_object_put(report);
    if (!format)
        printf("%zu passed, %zu failed\n", policy->test_count - failed, failed);
    return failed > 0 ? EXIT_FINDINGS : EXIT_GOOD;
}

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'}, {"tap", no_argument, NULL, 't'}, {0}};
    int format = 0;

    for (int option;
         (option = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;
         format = option)
        if (option == '?')
            return fail_usage(invocation);
    if (invocation->argc - optind > 1)
        return fail("test takes one policy.");

    const struct policy *const policy =
        load_usable_policy(invocation->arena, optind < invocation->argc ? invocation->argv[optind]
                                                                        : invocation->policy_path);
    return policy ? run_all(invocation, policy, format) : EXIT_USAGE;
}

const struct command test_command = {
    "test",
    "run the policy's own tests",
    "Usage: spolicy test [--tap | --json] [POLICY]\n"
    "Run the requests under the policy's `tests:`, with no cluster. Exit 1 if one fails.\n\n"
    "  --tap   print the Test Anything Protocol\n"
    "  --json  print JSON\n\n"
    "Examples:\n"
    "  spolicy test\n"
    "  spolicy test --tap new.yaml\n",
    run,
};

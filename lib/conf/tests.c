/* tests: requests, and what the policy must make of them. */
#include "conf/loader.h"

#include <string.h>

#include "site/check.h"

static void read_command(struct loader *loader, const struct node *node, void *target)
{
    *(size_t *)target = node_choice(loader, node, command_names, COMMAND_COUNT);
}

/* No options at all is a request too. */
static void read_options_text(struct loader *loader, const struct node *node, void *target)
{
    *(const char **)target = node->kind == NODE_NULL ? "" : node_snippet(loader, node).text;
}

static void read_script(struct loader *loader, const struct node *node, void *target)
{
    const char *text =
        node->kind == NODE_MAP ? node_file(loader, node)->text : node_text(loader, node);

    report_steps(&loader->reporter, node->place, strlen(text));
    /* sbatch refuses a script without one. */
    if (!text_starts_with(text, "#!"))
        text = text_format(loader->arena, "#!/bin/bash\n%s", text);
    *(const char **)target = text;
}

static void read_environment(struct loader *loader, const struct node *node, void *target)
{
    char **const variables = ARENA_NEW(loader->arena, char *, node->count + 1);

    expect_map(loader, node, "env");
    for (size_t i = 0; i < node->count; i++)
        variables[i] = text_format(loader->arena, "%s=%s", node->items[i]->key->text,
                                   node_text(loader, node->items[i]));
    *(char *const **)target = variables;
}

static void read_rule_names(struct loader *loader, const struct node *node, void *target)
{
    struct list *const names = target;

    read_names(loader, node, names);
    for (size_t i = 0; i < names->count; i++)
        if (!text_equal(names->items[i], own_refusals[REFUSAL_REQUEST]) &&
            !is_update_refusal(names->items[i]))
            expect_rule_or_check(loader, node, names->items[i]);
}

static bool is_true(const struct node *node)
{
    return node && !node->quoted && text_equal(node->text, "true");
}

/* `true` stands for a refusal by any rule. */
static void read_reject(struct loader *loader, const struct node *node, void *target)
{
    if (!is_true(node))
        read_rule_names(loader, node, target);
}

/* What a key of `accept` stands for: an option, or any expression. */
static const struct expression *compile_subject(struct loader *loader, const struct node *key)
{
    /* A copy, since what a test reads is nothing that the plugins must look up. */
    struct compiler compiler = loader->compiler;
    struct snippet snippet = {key->text, key->place};
    const struct expression *subject;

    compiler.at_client = true;
    compiler.client_options = (struct list){0};
    compiler.mentions = NULL;
    compiler.mention_count = 0;
    if (text_starts_with(key->text, "--"))
        snippet.text = text_format(loader->arena, "option(\"%s\")", key->text);
    /* The job is looked at as a whole, so its partition is the whole list. */
    if (text_equal(key->text, "partition"))
        subject = compile_field(&compiler, field_find("partitions"), snippet);
    else
        subject = compile_expression(&compiler, snippet);
    loader->compiler.nodes_left = compiler.nodes_left;
    return subject;
}

static struct expectation read_expectation(struct loader *loader, const struct node *node)
{
    struct expectation expectation = {.name = node->key->text,
                                      .actual = compile_subject(loader, node->key)};

    if (expectation.actual->type == TYPE_LIST) {
        expectation.value.type = TYPE_LIST;
        read_names(loader, node, &expectation.value.list);
    } else if (node->kind != NODE_NULL) {
        expectation.value = node_value(loader, node, expectation.actual->type);
    }
    return expectation;
}

static void read_accept(struct loader *loader, const struct node *node, void *target)
{
    struct policy_test *const test = target;

    test->accepts = true;
    if (node->kind == NODE_SCALAR && node_value(loader, node, TYPE_BOOL).number > 0)
        return;
    expect_map(loader, node, "accept, unless it is true,");

    struct expectation *const expectations =
        ARENA_NEW(loader->arena, struct expectation, node->count);
    for (size_t i = 0; i < node->count; i++)
        expectations[i] = read_expectation(loader, node->items[i]);
    test->expectations = expectations;
    test->expectation_count = node->count;
}

#define AT(member) offsetof(struct policy_test, member)
const struct section test_section = {
    "test",
    "a test",
    (const struct key[]){
        {"name", read_text, AT(name)},
        {"submit", read_options_text, AT(submit)},
        {"command", read_command, AT(command)},
        {"script", read_script, AT(script)},
        {"env", read_environment, AT(environment)},
        {"update", read_text, AT(update)},
        {"user", read_text, AT(user)},
        {"groups", read_names, AT(groups)},
        {"default_account", read_text, AT(default_account)},
        {"default_qos", read_text, AT(default_qos)},
        {"alloc_node", read_text, AT(alloc_node)},
        {"date", read_date, AT(date)},
        {"accept", read_accept, 0},
        {"reject", read_reject, AT(rejects)},
        {"warn", read_rule_names, AT(warnings)},
        {"try", read_text, AT(advice)},
        {"message", read_text, AT(message)},
        {0},
    },
};

void read_tests(struct loader *loader, const struct node *node)
{
    static char *const no_variables[] = {NULL};

    expect_list(loader, node, "tests");

    struct policy_test *const tests = ARENA_NEW(loader->arena, struct policy_test, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const struct node *const item = node->items[i];
        struct policy_test *const test = &tests[i];
        *test = (struct policy_test){.place = item->place,
                                     .submit = "",
                                     .environment = no_variables,
                                     .checks_warnings = node_get(item, "warn") != NULL};
        read_keys(loader, item, &test_section, test);

        const bool rejects = test->rejects.count > 0 || is_true(node_get(item, "reject"));
        /* A `warn` alone is about a job that is accepted. */
        if (test->checks_warnings && !rejects)
            test->accepts = true;
        if (test->accepts == rejects)
            LOAD_FAIL(loader, item, "A test expects either \"accept\" or \"reject: RULE\".");
    }
    loader->policy->tests = tests;
    loader->policy->test_count = node->count;
}

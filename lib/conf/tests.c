/* tests: requests, and what the policy must make of them. */
#include "conf/loader.h"

#include <string.h>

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
    const char *const text =
        node->kind == NODE_MAP ? node_file(loader, node)->text : node_text(loader, node);

    report_steps(&loader->reporter, node->place, strlen(text));
    *(const char **)target =
        text_starts_with(text, "#!") ? text : text_format(loader->arena, "#!/bin/bash\n%s", text);
}

static void read_rule_names(struct loader *loader, const struct node *node, void *target)
{
    const struct rulebook *const rulebook = loader->rulebook;
    struct list *const names = target;

    read_names(loader, node, names);
    for (size_t i = 0; i < names->count; i++) {
        struct guess guess = {.word = names->items[i]};
        bool known = check_named(guess.word) < CHECK_COUNT ||
                     strcmp(guess.word, own_refusals[REFUSAL_REQUEST]) == 0;
        for (size_t j = 0; j < rulebook->rule_count && !known; j++)
            known = strcmp(rulebook->rules[j].summary.name, guess.word) == 0;
        report_steps(&loader->reporter, node->place, rulebook->rule_count);
        if (known)
            continue;
        for (size_t j = 0; j < CHECK_COUNT + rulebook->rule_count; j++)
            guess_offer(&guess, j < CHECK_COUNT ? checks[j]->name
                                                : rulebook->rules[j - CHECK_COUNT].summary.name);
        LOAD_FAIL(loader, node, "There is no rule or check \"%s\".%s", guess.word,
                  guess_hint(loader->arena, &guess));
    }
}

static struct expectation read_expectation(struct loader *loader, const struct node *node)
{
    const char *const name = node->key->text;
    struct expectation expectation = {.name = name};

    /* The job is looked at as a whole, so its partition is the whole list. */
    const char *const text = text_starts_with(name, "--")
                                 ? text_format(loader->arena, "option(\"%s\")", name)
                             : strcmp(name, "partition") == 0 ? "partitions"
                                                              : name;
    struct compiler compiler = loader->compiler;
    compiler.at_client = true;
    compiler.client_options = (struct list){0};
    expectation.actual = compile_expression(&compiler, (struct snippet){text, node->key->place});
    loader->compiler.nodes_left = compiler.nodes_left;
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
        {"update", read_text, AT(update)},
        {"user", read_text, AT(user)},
        {"groups", read_names, AT(groups)},
        {"default_account", read_text, AT(default_account)},
        {"default_qos", read_text, AT(default_qos)},
        {"date", read_date, AT(date)},
        {"accept", read_accept, 0},
        {"reject", read_rule_names, AT(rejects)},
        {"warn", read_rule_names, AT(warnings)},
        {"try", read_text, AT(advice)},
        {"message", read_text, AT(message)},
        {0},
    },
};

void read_tests(struct loader *loader, const struct node *node)
{
    expect_list(loader, node, "tests");

    struct policy_test *const tests = ARENA_NEW(loader->arena, struct policy_test, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const struct node *const item = node->items[i];
        struct policy_test *const test = &tests[i];
        *test = (struct policy_test){
            .place = item->place, .submit = "", .checks_warnings = node_get(item, "warn") != NULL};
        read_keys(loader, item, &test_section, test);
        test->accepts |= test->checks_warnings && test->rejects.count == 0;
        if (test->accepts == (test->rejects.count > 0))
            LOAD_FAIL(loader, item, "A test expects either \"accept\" or \"reject: RULE\".");
    }
    loader->policy->tests = tests;
    loader->policy->test_count = node->count;
}

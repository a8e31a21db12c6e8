/* exceptions: who is let off which rules and checks. */
#include "conf/loader.h"

#include <stdlib.h>
#include <string.h>

#include "site/check.h"

static void read_accounts(struct loader *loader, const struct node *node, void *target)
{
    struct list *const names = target;

    read_names(loader, node, names);
    for (size_t i = 0; i < names->count; i++)
        names->items[i] = text_lower(loader->arena, names->items[i]);
    compile_note_names(
        &loader->compiler, OPTION(OPT_ACCOUNT),
        &(struct expression){.operation = OP_CONSTANT, .constant = list_value(*names)},
        node->place);
}

static void read_waived(struct loader *loader, const struct node *node, void *target)
{
    struct list *const names = target;

    read_names(loader, node, names);
    for (size_t i = 0; i < names->count; i++)
        expect_rule_or_check(loader, node_of_name(node, i), names->items[i]);
}

#define AT(member) offsetof(struct exception, member)
const struct section exception_section = {
    "exception",
    "an exception",
    (const struct key[]){
        {"name", read_text, AT(name)},
        {"users", read_names, AT(holders[HOLDER_USER])},
        {"groups", read_names, AT(holders[HOLDER_GROUP])},
        {"accounts", read_accounts, AT(holders[HOLDER_ACCOUNT])},
        {"waive", read_waived, AT(waived)},
        {"when", read_text, AT(condition)},
        {"from", read_date, AT(from)},
        {"until", read_until, AT(until)},
        {"reason", read_text, AT(reason)},
        {0},
    },
};

static void check_exception(struct loader *loader, const struct node *node,
                            const struct exception *exception)
{
    const bool says_who =
        node_get(node, "users") || node_get(node, "groups") || node_get(node, "accounts");

    if (!exception->name)
        LOAD_FAIL(loader, node, "An exception needs a name, which its log lines carry.");
    check_name(loader, node_get(node, "name"));
    if (!says_who)
        LOAD_FAIL(loader, node, "Say whom %s is for, with \"users\", \"groups\" or \"accounts\".",
                  exception->name);
    if (exception->waived.count == 0)
        LOAD_FAIL(loader, node, "%s waives nothing. Name its rules or checks in \"waive\".",
                  exception->name);
    if (exception->until < exception->from)
        LOAD_FAIL(loader, node_get(node, "until"), "\"until\" is before \"from\".");
}

/* The plugins look up, and judge an update for, only what the policy reads. */
static void note_needs(struct compiler *compiler, const struct exception *exception)
{
    if (exception->holders[HOLDER_USER].count > 0)
        compiler->facts |= FACT_USER;
    if (exception->holders[HOLDER_GROUP].count > 0)
        compiler->facts |= FACT_GROUPS;
    if (exception->holders[HOLDER_ACCOUNT].count > 0) {
        compiler->facts |= FACT_DEFAULT_ACCOUNT;
        compiler->options |= OPTION(OPT_ACCOUNT);
    }
}

static void read_exception(struct loader *loader, const struct node *node,
                           struct exception *exception)
{
    struct compiler *const compiler = &loader->compiler;

    *exception = (struct exception){.place = node->place, .until = UNLIMITED};
    read_keys(loader, node, &exception_section, exception);
    check_exception(loader, node, exception);
    note_needs(compiler, exception);
    compiler->groups = 0;
    if (exception->condition)
        exception->when = compile_condition(compiler, node_snippet(loader, node_get(node, "when")));
}

static int compare_names(const void *left, const void *right)
{
    const struct exception *const a = *(const struct exception *const *)left;
    const struct exception *const b = *(const struct exception *const *)right;
    const int order = strcmp(a->name, b->name);

    if (order != 0)
        return order;
    return (a > b) - (a < b);
}

static void refuse_namesakes(struct loader *loader, const struct exceptions *exceptions)
{
    const struct exception **const sorted =
        ARENA_NEW(loader->arena, const struct exception *, exceptions->count);

    for (size_t i = 0; i < exceptions->count; i++)
        sorted[i] = &exceptions->items[i];
    qsort(sorted, exceptions->count, sizeof(const struct exception *), compare_names);
    for (size_t i = 1; i < exceptions->count; i++)
        if (strcmp(sorted[i - 1]->name, sorted[i]->name) == 0)
            report_error(&loader->reporter, sorted[i]->place,
                         "There is already an exception \"%s\", at %s.", sorted[i]->name,
                         place_format(loader->arena, sorted[i - 1]->place));
}

void read_exceptions(struct loader *loader, const struct node *node)
{
    struct exceptions *const exceptions = &loader->rulebook->exceptions;
    const size_t nodes_before = loader->compiler.nodes_left;

    expect_list(loader, node, "exceptions");
    if (node->count == 0)
        return;

    struct exception *const items = ARENA_NEW(loader->arena, struct exception, node->count);
    for (size_t i = 0; i < node->count; i++)
        read_exception(loader, node->items[i], &items[i]);
    exceptions->items = items;
    exceptions->count = node->count;
    refuse_namesakes(loader, exceptions);
    exceptions_index(loader->arena, exceptions);
    loader->rulebook->steps += (int64_t)(nodes_before - loader->compiler.nodes_left);
}

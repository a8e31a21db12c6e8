/* rules and exempt. */
#include "conf/loader.h"

#include <string.h>

#include "site/check.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

enum {
    MAX_RULES = 4096,
    MAX_NAME_BYTES = 64
};

void check_name(struct loader *loader, const struct node *node)
{
    const char *const name = node_text(loader, node);
    const bool is_word = *name && *name != '-' && !name[strspn(name, NAME_CHARACTERS)];

    if (!is_word || strlen(name) > MAX_NAME_BYTES)
        LOAD_FAIL(loader, node, "A name is up to %d letters, digits, hyphens, dots and _.",
                  MAX_NAME_BYTES);
}

static void read_set(struct loader *loader, const struct node *node, void *target)
{
    struct list names;

    read_names(loader, node, &names);
    *(struct value *)target = set_value(loader->arena, names);
}

const struct section exempt_section = {
    "exempt",
    "exempt",
    (const struct key[]){
        {"users", read_set, offsetof(struct exemption, users)},
        {"groups", read_set, offsetof(struct exemption, groups)},
        {0},
    },
};

void read_exemption(struct loader *loader, const struct node *node, struct exemption *exemption)
{
    if (!node)
        return;
    if (node->kind == NODE_MAP)
        read_keys(loader, node, &exempt_section, exemption);
    else
        read_set(loader, node, &exemption->users);
    if (exemption->users.list.count > 0)
        loader->compiler.facts |= FACT_USER;
    if (exemption->groups.list.count > 0)
        loader->compiler.facts |= FACT_GROUPS;
}

void read_until(struct loader *loader, const struct node *node, void *target)
{
    bool whole_day = false;

    read_date(loader, node, target);
    if (!date_parse(node->text, target, &whole_day) && whole_day)
        *(int64_t *)target += SECONDS_PER_DAY - 1;
}

static void read_at(struct loader *loader, const struct node *node, void *target)
{
    static const char *const words[] = {"controller", "client"};

    *(bool *)target = node_choice(loader, node, words, COUNT_OF(words)) == 1;
}

#define AT(member) offsetof(struct rule, member)
const struct section rule_section = {
    "rule",
    "a rule",
    (const struct key[]){
        {"name", read_text, AT(summary.name)},
        {"description", read_text, AT(summary.description)},
        {"when", read_text, AT(summary.condition)},
        {"select", NULL, 0},
        {"mode", read_mode, AT(summary.mode)},
        {"from", read_date, AT(summary.from)},
        {"until", read_until, AT(summary.until)},
        {"exempt", NULL, 0},
        {"at", read_at, AT(summary.at_client)},
        {"steps", read_bool, AT(for_steps)},
        {0},
    },
};

static bool is_built_in(const char *name)
{
    const struct list refusals = {(const char **)own_refusals, OWN_REFUSAL_COUNT};

    return check_named(name) < CHECK_COUNT || list_has(&refusals, name);
}

/* All but what the rule tests and does. */
static void read_heading(struct loader *loader, const struct node *node, struct rule *rule)
{
    rule->summary.until = UNLIMITED;
    if (node_get(node, "otherwise"))
        LOAD_FAIL(loader, node_get(node, "otherwise")->key,
                  "\"otherwise\" goes inside \"select\".");
    check_keys(loader, node, &rule_section, &actions_section);
    read_known_keys(loader, node, &rule_section, rule);
    if (!rule->summary.name)
        LOAD_FAIL(loader, node, "A rule needs a name, which its refusals and log lines carry.");
    check_name(loader, node_get(node, "name"));
    if (is_built_in(rule->summary.name))
        LOAD_FAIL(loader, node_get(node, "name"),
                  "\"%s\" is the name of a built-in check or refusal.", rule->summary.name);
    if (rule->summary.until < rule->summary.from)
        LOAD_FAIL(loader, node_get(node, "until"), "\"until\" is before \"from\".");
    if (rule->for_steps && !rule->summary.at_client)
        LOAD_FAIL(loader, node_get(node, "steps")->key,
                  "Job steps never reach the controller. Add \"at: client\".");
    if (loader->policy->mode == MODE_WARN && rule->summary.mode == MODE_ENFORCE)
        rule->summary.mode = MODE_WARN;
}

static void read_rule(struct loader *loader, const struct node *node, struct rule *rule)
{
    struct compiler *const compiler = &loader->compiler;

    rule->exceptions = &loader->rulebook->exceptions;
    read_heading(loader, node, rule);
    read_exemption(loader, node_get(node, "exempt"), &rule->exempt);
    compiler->at_client = rule->summary.at_client;
    compiler->reads_update = false;
    compiler->groups = 0;
    if (rule->summary.condition)
        rule->when = compile_condition(compiler, node_snippet(loader, node_get(node, "when")));
    if (node_get(node, "select"))
        read_select(loader, node_get(node, "select"), &rule->select);
    if (!read_actions(loader, node, &rule->actions) && !rule->select.otherwise)
        LOAD_FAIL(loader, node, "Rule %s does nothing. Give it an action, such as reject or set.",
                  rule->summary.name);
    find_destination(loader, rule);
    if (rule->actions.reject)
        read_text(loader, node_get(node, "reject"), &rule->summary.refusal);
    if (rule->actions.warn)
        read_text(loader, node_get(node, "warn"), &rule->summary.warning);
    rule->reads_update = compiler->reads_update;
    /* Such a rule may be about any update at all. */
    if (rule->reads_update)
        compiler->options = ALL_OPTIONS;
    loader->policy->has_client_rules |= rule->summary.at_client;
    loader->policy->has_step_rules |= rule->for_steps;
    compiler->row_table = NULL;
    compiler->all_rows = compiler->at_client = false;
}

/* The position of the rule among those that have been read, or else their count. */
static size_t rule_position(const struct rulebook *rulebook, const char *name)
{
    size_t position = 0;

    while (position < rulebook->rule_count &&
           strcmp(rulebook->rules[position].summary.name, name) != 0)
        position++;
    return position;
}

void expect_rule_or_check(struct loader *loader, const struct node *node, const char *name)
{
    const struct rulebook *const rulebook = loader->rulebook;
    struct guess guess = {.word = name};

    report_steps(&loader->reporter, node->place, rulebook->rule_count);
    if (check_named(name) < CHECK_COUNT || rule_position(rulebook, name) < rulebook->rule_count)
        return;
    for (size_t i = 0; i < CHECK_COUNT; i++)
        guess_offer(&guess, checks[i]->name);
    for (size_t i = 0; i < rulebook->rule_count; i++)
        guess_offer(&guess, rulebook->rules[i].summary.name);
    LOAD_FAIL(loader, node, "There is no rule or check \"%s\".%s", name,
              guess_hint(loader->arena, &guess));
}

static void note_later_writes(struct rule *rules, size_t count)
{
    option_set writes = 0;

    for (size_t i = count; i-- > 0;) {
        writes |= rules[i].actions.writes;
        if (rules[i].select.otherwise)
            writes |= rules[i].select.otherwise->writes;
        rules[i].writes_from_here = writes;
    }
}

void read_rules(struct loader *loader, const struct node *node)
{
    struct rulebook *const rulebook = loader->rulebook;

    expect_list(loader, node, "rules");
    if (node->count > MAX_RULES)
        LOAD_FAIL(loader, node, "A policy has at most %d rules.", MAX_RULES);

    struct rule *const rules = ARENA_NEW(loader->arena, struct rule, node->count);
    rulebook->rules = rules;
    for (size_t i = 0; i < node->count; i++) {
        struct rule *const rule = &rules[i];
        read_rule(loader, node->items[i], rule);
        rule->place = node->items[i]->place;

        const size_t namesake = rule_position(rulebook, rule->summary.name);
        if (namesake < i)
            LOAD_FAIL(loader, node_get(node->items[i], "name"),
                      "There is already a rule \"%s\", at %s.", rule->summary.name,
                      place_format(loader->arena, rules[namesake].place));
        rulebook->rule_count++;
    }
    note_later_writes(rules, node->count);
    rulebook->steps += (int64_t)(MAX_EXPRESSION_NODES - loader->compiler.nodes_left);
}

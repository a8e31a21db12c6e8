/* rules, options and exempt. */
#include "conf/loader.h"

#include <string.h>

#include "site/check.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

enum {
    MAX_RULES = 4096,
    MAX_OPTIONS = 64,
    MAX_NAME_BYTES = 64
};

static void check_name(struct loader *loader, const struct node *node)
{
    const char *const name = node_text(loader, node);

    if (!*name || *name == '-' || name[strspn(name, NAME_CHARACTERS)] ||
        strlen(name) > MAX_NAME_BYTES)
        LOAD_FAIL(loader, node, "A name is up to %d letters, digits, hyphens, points and _.",
                  MAX_NAME_BYTES);
}

static void read_option_type(struct loader *loader, const struct node *node, void *target)
{
    static const char *const words[] = {"flag", "number", "size", "duration",
                                        "date", "text",   "list"};

    *(enum type *)target =
        (enum type)(TYPE_BOOL + node_choice(loader, node, words, COUNT_OF(words)));
}

const struct section option_section = {
    "option",
    "an option",
    (const struct key[]){
        {"type", read_option_type, offsetof(struct site_option, type)},
        {"help", read_text, offsetof(struct site_option, help)},
        {"choices", read_names, offsetof(struct site_option, choices)},
        {0},
    },
};

void read_options(struct loader *loader, const struct node *node, void *target)
{
    struct policy *const policy = target;

    expect_map(loader, node, "options");
    if (node->count > MAX_OPTIONS)
        LOAD_FAIL(loader, node, "A policy has at most %d options.", MAX_OPTIONS);

    struct site_option *const options = ARENA_NEW(loader->arena, struct site_option, node->count);
    struct sbatch_option *const syntax =
        ARENA_NEW(loader->arena, struct sbatch_option, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const struct node *const key = node->items[i]->key;
        check_name(loader, key);
        /* SPANK passes options in variables, where these would all become _. */
        if (strpbrk(key->text, "_."))
            LOAD_FAIL(loader, key, "Join the words of an option's name with hyphens.");
        if (sbatch_option_find(key->text))
            LOAD_FAIL(loader, key, "Slurm has an option --%s of its own.", key->text);
        options[i] = (struct site_option){.name = key->text, .type = TYPE_TEXT, .help = ""};
        read_keys(loader, node->items[i], &option_section, &options[i]);
        syntax[i] = (struct sbatch_option){
            .name = key->text, .argument = options[i].type == TYPE_BOOL ? NO_ARGUMENT : ARGUMENT};
    }
    policy->options = loader->rulebook->vocabulary.options = options;
    policy->option_count = loader->rulebook->vocabulary.option_count = node->count;
    policy->option_syntax = syntax;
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
    loader->compiler.facts |= (exemption->users.list.count > 0 ? FACT_USER : 0U) |
                              (exemption->groups.list.count > 0 ? FACT_GROUPS : 0U);
}

const struct section select_section = {
    "select",
    "a select",
    (const struct key[]){{"first", NULL, 0},
                         {"all", NULL, 0},
                         {"where", NULL, 0},
                         {"order_by", NULL, 0},
                         {"otherwise", NULL, 0},
                         {0}},
};

static const struct table *selected_table(struct loader *loader, const struct node *node)
{
    const struct vocabulary *const vocabulary = &loader->rulebook->vocabulary;
    struct guess guess = {.word = node_text(loader, node)};
    struct symbol *const symbol = vocabulary_find(vocabulary, guess.word);
    const struct table *const built_in[] = {vocabulary->partitions, vocabulary->node_types};

    if (symbol && symbol->table) {
        symbol->used = true;
        return symbol->table;
    }
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (strcmp(guess.word, built_in[i]->name) == 0)
            return built_in[i];
        guess_offer(&guess, built_in[i]->name);
    }
    for (size_t i = 0; i < vocabulary->symbol_count; i++)
        if (vocabulary->symbols[i].table)
            guess_offer(&guess, vocabulary->symbols[i].name);
    LOAD_FAIL(loader, node, "There is no table \"%s\".%s", guess.word,
              guess_hint(loader->arena, &guess));
}

static const struct value **ordered_rows(struct loader *loader, const struct node *node,
                                         const struct table *table)
{
    struct list names = {0};

    if (node)
        read_names(loader, node, &names);
    loader->cells += table->row_count;
    report_steps(&loader->reporter, table->place, STEPS_TO_SORT * table->row_count * names.count);

    size_t *const columns = ARENA_NEW(loader->arena, size_t, names.count);
    for (size_t i = 0; node && i < names.count; i++)
        if ((columns[i] = table_column(table, names.items[i])) == table->column_count)
            LOAD_FAIL(loader, node, "%s has no column \"%s\".", table->name, names.items[i]);
    return table_sort(loader->arena, table, columns, names.count);
}

/* Leaves the compiler able to read the selected rows. */
static void read_select(struct loader *loader, const struct node *node, struct selection *select)
{
    const struct node *const first = node_get(node, "first");
    const struct node *const all = node_get(node, "all");
    const struct node *const where = node_get(node, "where");
    const struct node *const otherwise = node_get(node, "otherwise");

    read_keys(loader, node, &select_section, NULL);
    if (!first == !all)
        LOAD_FAIL(loader, node->key, "A select takes either \"first: TABLE\" or \"all: TABLE\".");
    select->table = selected_table(loader, all ? all : first);
    select->all = all != NULL;
    select->rows = ordered_rows(loader, node_get(node, "order_by"), select->table);
    if (loader->cells > MAX_CELLS)
        LOAD_FAIL(loader, node->key,
                  "Tables, and the rows that selects go through, can have %d cells in all.",
                  MAX_CELLS);
    if (otherwise) {
        select->otherwise = ARENA_NEW(loader->arena, struct actions, 1);
        check_keys(loader, otherwise, &actions_section, NULL);
        if (!read_actions(loader, otherwise, select->otherwise))
            LOAD_FAIL(loader, otherwise->key,
                      "This does nothing. Give it an action, such as reject.");
    }
    loader->compiler.row_table = select->table;
    const size_t nodes_left = loader->compiler.nodes_left;
    if (where)
        select->where = compile_condition(&loader->compiler, node_snippet(loader, where));
    loader->rulebook->steps +=
        (int64_t)(2 * select->table->row_count * (1 + nodes_left - loader->compiler.nodes_left));
    loader->compiler.all_rows = select->all;
}

static void read_until(struct loader *loader, const struct node *node, void *target)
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
    if (check_named(rule->summary.name) < CHECK_COUNT ||
        list_has(&(struct list){(const char **)own_refusals, OWN_REFUSAL_COUNT},
                 rule->summary.name))
        LOAD_FAIL(loader, node_get(node, "name"),
                  "\"%s\" is the name of a built-in check or refusal.", rule->summary.name);
    if (rule->summary.until < rule->summary.from)
        LOAD_FAIL(loader, node_get(node, "until"), "\"until\" is before \"from\".");
    if (rule->for_steps && !rule->summary.at_client)
        LOAD_FAIL(loader, node_get(node, "steps")->key,
                  "Steps never reach the controller. Add \"at: client\".");
    if (loader->policy->mode == MODE_WARN && rule->summary.mode == MODE_ENFORCE)
        rule->summary.mode = MODE_WARN;
}

static void read_rule(struct loader *loader, const struct node *node, struct rule *rule)
{
    struct compiler *const compiler = &loader->compiler;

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
    rule->summary.refusal =
        rule->actions.reject ? node_snippet(loader, node_get(node, "reject")).text : NULL;
    rule->summary.warning =
        rule->actions.warn ? node_snippet(loader, node_get(node, "warn")).text : NULL;
    rule->reads_update = compiler->reads_update;
    /* Such a rule may be about any update at all. */
    if (rule->reads_update)
        compiler->options = ALL_OPTIONS;
    loader->policy->has_client_rules |= rule->summary.at_client;
    loader->policy->has_step_rules |= rule->for_steps;
    compiler->row_table = NULL;
    compiler->all_rows = compiler->at_client = false;
}

void read_rules(struct loader *loader, const struct node *node)
{
    expect_list(loader, node, "rules");
    if (node->count > MAX_RULES)
        LOAD_FAIL(loader, node, "A policy has at most %d rules.", MAX_RULES);

    struct rule *const rules = ARENA_NEW(loader->arena, struct rule, node->count);
    for (size_t i = 0; i < node->count; i++) {
        read_rule(loader, node->items[i], &rules[i]);
        rules[i].place = node->items[i]->place;
        for (size_t j = 0; j < i; j++)
            if (strcmp(rules[j].summary.name, rules[i].summary.name) == 0)
                LOAD_FAIL(loader, node_get(node->items[i], "name"),
                          "There is already a rule \"%s\", at %s.", rules[i].summary.name,
                          place_format(loader->arena, rules[j].place));
    }
    loader->rulebook->steps += (int64_t)(MAX_EXPRESSION_NODES - loader->compiler.nodes_left);
    loader->rulebook->rules = rules;
    loader->rulebook->rule_count = node->count;
}

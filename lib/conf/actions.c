/* What a rule does: the keys that a rule and an `otherwise` have in common. */
#include "conf/loader.h"

#include <string.h>
#include <strings.h>

static void read_message(struct loader *loader, const struct node *node, void *target)
{
    const struct snippet snippet = node_snippet(loader, node);
    const struct list lines = list_split(loader->arena, snippet.text, "\n");

    if (lines.count == 0)
        LOAD_FAIL(loader, node, "The message is empty.");
    if (!node->quoted && node->cut_by_comment)
        report_warning(
            &loader->reporter, node->place,
            "YAML ends this message at \" #\". If that is part of it, put it in quotes.");
    *(const struct expression **)target = compile_message(
        &loader->compiler, (struct snippet){list_join(loader->arena, &lines, " "), node->place});
}

static void read_log(struct loader *loader, const struct node *node, void *target)
{
    if (loader->compiler.at_client)
        LOAD_FAIL(loader, node->key, "A client rule cannot write to the controller's log.");
    read_message(loader, node, target);
}

static void read_advice(struct loader *loader, const struct node *node, void *target)
{
    const struct snippet snippet = node_snippet(loader, node);
    struct sbatch_reader reader = {
        .arena = loader->arena, loader->policy->option_syntax, loader->policy->option_count};
    struct list words = {0};
    struct job job = {0};
    size_t next = 0;

    if (*snippet.text != '-')
        LOAD_FAIL(loader, node,
                  "\"try\" holds only options to add, such as --partition=gpu. Other advice goes "
                  "in the message.");
    if (!strstr(snippet.text, "${")) {
        if (!sbatch_split(&reader, snippet.text, &words) ||
            !sbatch_read_options(&reader, &words, &next, &job))
            LOAD_FAIL(loader, node, "%s", reader.error);
        if (next < words.count)
            LOAD_FAIL(loader, node, "\"%s\" is not an option.", words.items[next]);
    }
    *(const struct expression **)target = compile_value(&loader->compiler, snippet, TYPE_TEXT);
}

static void read_code(struct loader *loader, const struct node *node, void *target)
{
    *(enum refusal_code *)target =
        (enum refusal_code)node_choice(loader, node, refusal_code_names, CODE_COUNT);
}

static const struct field *node_field(struct loader *loader, const struct node *node,
                                      const char *name)
{
    struct guess guess = {.word = name};

    if (field_find(name))
        return field_find(name);
    for (size_t i = 0; i < field_count; i++)
        guess_offer(&guess, fields[i].name);
    LOAD_FAIL(loader, node, "There is no field \"%s\".%s", name, guess_hint(loader->arena, &guess));
}

static void name_option(struct loader *loader, const struct node *key, struct edit *edit,
                        struct actions *actions)
{
    const char *const name = key->text + strlen("--");
    const struct sbatch_option *const option = sbatch_option_find(name);

    if (!loader->compiler.at_client)
        LOAD_FAIL(loader, key,
                  "Only a rule marked \"at: client\" writes options. Name a field here.");
    if (!option)
        LOAD_FAIL(loader, key, "sbatch, salloc and srun have no option %s of their own.",
                  key->text);
    if (verb_clamps(edit->verb))
        LOAD_FAIL(loader, key, "\"clamp\" takes a field, not an option.");
    edit->option = name;
    list_add_new(loader->arena, &loader->compiler.client_options, name);
    if (option->store)
        actions->writes |= OPTION(option->target) | LAYOUT_OPTIONS;
}

static void name_variable(struct loader *loader, const struct node *key, struct edit *edit,
                          struct actions *actions)
{
    const char *const name = key->text + strlen("env.");

    if (!*name || strpbrk(name, "= \t\n"))
        LOAD_FAIL(loader, key, "\"%s\" is not a valid name for a variable.", name);
    if (edit->verb != VERB_SET && edit->verb != VERB_DEFAULT)
        LOAD_FAIL(loader, key, "A variable takes \"set\" or \"default\".");
    if (loader->compiler.at_client)
        LOAD_FAIL(loader, key, "Only the controller can write a variable.");
    edit->variable = name;
    actions->writes |= OPTION(OPT_VARIABLES);
}

static void name_field(struct loader *loader, const struct node *key, struct edit *edit,
                       struct actions *actions)
{
    const struct field *const field = node_field(loader, key, key->text);

    if (!field->set)
        LOAD_FAIL(loader, key, "Rules can read %s, but not write it.", field->name);
    if (verb_edits_list(edit->verb) && !field->is_list)
        LOAD_FAIL(loader, key, "%s is not a list, so nothing can be added or removed. Use \"set\".",
                  field->name);
    if (verb_clamps(edit->verb) && !type_is_amount(field->type))
        LOAD_FAIL(loader, key, "%s is not an amount, so it cannot be clamped.", field->name);
    const option_set beyond_clients =
        CONTROLLER_OPTIONS | OPTION(OPT_ADMIN_COMMENT) | OPTION(OPT_CPUS);
    if (loader->compiler.at_client && (OPTION(field->option) & beyond_clients))
        LOAD_FAIL(loader, key, "Only the controller can write %s.", field->name);
    edit->field = field;
    actions->writes |= field_writes(field);
    loader->compiler.options |= field_writes(field) | field->depends;
    loader->compiler.facts |= field->facts & FACT_CLOCK;
}

/* NULL for a `null`, which takes the request away. */
static const struct expression *read_edit_value(struct loader *loader, const struct node *node,
                                                const struct edit *edit)
{
    const bool spells_null = node->kind == NODE_NULL && *node->text;
    const bool is_partition = edit->field && edit->field->option == OPT_PARTITION;
    enum type type = TYPE_TEXT;

    if (spells_null && edit->verb == VERB_SET && !is_partition)
        return NULL;
    if (edit->field && edit->field->type != TYPE_LIST)
        type = edit->field->type;
    if (node->kind != NODE_LIST || type != TYPE_TEXT || node->count == 0)
        return compile_value(&loader->compiler, node_snippet(loader, node), type);

    struct snippet *const items = ARENA_NEW(loader->arena, struct snippet, node->count);
    for (size_t i = 0; i < node->count; i++)
        items[i] = node_snippet(loader, node->items[i]);
    return compile_list(&loader->compiler, items, node->count);
}

/* A literal that could never be written is found now, on an empty job, and not by a user. */
static void try_out(struct loader *loader, const struct node *node, const struct edit *edit)
{
    const struct job empty = {0};
    const struct context no_facts = {0};
    struct evaluation evaluation = {
        .arena = loader->arena,
        .scratch = loader->arena,
        .site = &loader->policy->site,
        .context = &no_facts,
        .asked = &empty,
        .steps_left = INT64_MAX,
    };
    struct candidate candidate =
        candidate_new(&evaluation, NULL, &evaluation.site->defaults, &empty);
    struct rule_run run = run_start(&candidate);
    struct edit forced = *edit;

    forced.verb = verb_edits_list(edit->verb) ? VERB_ADD : VERB_SET;
    edit_apply(&forced, &run);
    if (run.failure)
        LOAD_FAIL(loader, node, "This cannot be done: %s.", run.failure);
}

static void note_names(struct loader *loader, const struct node *node, const struct edit *edit)
{
    struct compiler *const compiler = &loader->compiler;

    if (node->kind != NODE_LIST)
        compile_note_names(compiler, edit->field->given, edit->value, node->place);
    for (size_t i = 0; i < node->count; i++)
        compile_note_names(compiler, edit->field->given, edit->value->operands[i],
                           node->items[i]->place);
}

static void add_edit(struct loader *loader, const struct node *key, const struct node *node,
                     enum verb verb, struct actions *actions)
{
    struct edit edit = {.verb = verb};

    if (text_starts_with(key->text, "--"))
        name_option(loader, key, &edit, actions);
    else if (text_starts_with(key->text, "env."))
        name_variable(loader, key, &edit, actions);
    else
        name_field(loader, key, &edit, actions);
    edit.value = read_edit_value(loader, node, &edit);
    if (edit.value && edit.value->operation == OP_CONSTANT)
        try_out(loader, node, &edit);
    if (edit.value && edit.field)
        note_names(loader, node, &edit);
    *ARENA_PUSH(loader->arena, actions->edits, actions->edit_count) = edit;
}

static void read_edits(struct loader *loader, const struct node *node, void *target)
{
    static const char *const verbs[] = {[VERB_DEFAULT] = "default",
                                        [VERB_SET] = "set",
                                        [VERB_ADD] = "add",
                                        [VERB_REMOVE] = "remove"};
    enum verb verb = 0;

    while (!text_equal(verbs[verb], node->key->text))
        verb++;
    expect_map(loader, node, verbs[verb]);
    for (size_t i = 0; i < node->count; i++)
        add_edit(loader, node->items[i]->key, node->items[i], verb, target);
}

const struct section bounds_section = {
    "bounds", "a clamp", (const struct key[]){{"min", NULL, 0}, {"max", NULL, 0}, {0}}};

static void read_bounds(struct loader *loader, const struct node *bounds, struct actions *actions)
{
    const struct node *const min = node_get(bounds, "min");
    const struct node *const max = node_get(bounds, "max");

    read_keys(loader, bounds, &bounds_section, NULL);
    if (!min && !max)
        LOAD_FAIL(loader, bounds->key, "A clamp needs a min, a max or both.");
    if (min)
        add_edit(loader, bounds->key, min, VERB_AT_LEAST, actions);
    if (max)
        add_edit(loader, bounds->key, max, VERB_AT_MOST, actions);
    if (!min || !max)
        return;

    const struct expression *const least = actions->edits[actions->edit_count - 2].value;
    const struct expression *const most = actions->edits[actions->edit_count - 1].value;
    const bool both_are_known = least->operation == OP_CONSTANT && most->operation == OP_CONSTANT;
    if (both_are_known && least->constant.number > most->constant.number)
        LOAD_FAIL(loader, max, "The max is below the min.");
}

static void read_clamp(struct loader *loader, const struct node *node, void *target)
{
    expect_map(loader, node, "clamp");
    for (size_t i = 0; i < node->count; i++)
        read_bounds(loader, node->items[i], target);
}

/* The options by which an update could change the field. */
static option_set options_behind(const struct field *field)
{
    const option_set options = field->given ? field->given : field->depends;

    if (options & MEMORY_OPTIONS)
        return MEMORY_OPTIONS;
    return options;
}

static void read_hold(struct loader *loader, const struct node *node, void *target)
{
    enum hold *const hold = target;
    const char *const word = node_text(loader, node);
    struct value truth;

    if (strcasecmp(word, "admin") == 0)
        *hold = HOLD_BY_ADMIN;
    else if (value_parse(loader->arena, word, TYPE_BOOL, &truth))
        LOAD_FAIL(loader, node, "\"%s\" is not true, false or admin.", word);
    else if (truth.number > 0)
        *hold = HOLD_BY_OWNER;

    if (*hold != HOLD_BY_ADMIN)
        return;
    if (loader->compiler.at_client)
        LOAD_FAIL(loader, node, "Only the controller can keep a job held against its owner.");
    loader->compiler.options |= OPTION(OPT_HOLD);
}

static void read_freeze(struct loader *loader, const struct node *node, void *target)
{
    struct actions *const actions = target;

    read_names(loader, node, &actions->frozen_names);
    for (size_t i = 0; i < actions->frozen_names.count; i++) {
        const struct node *const item = node_of_name(node, i);
        const struct field *const field = node_field(loader, item, actions->frozen_names.items[i]);
        if (!options_behind(field))
            LOAD_FAIL(loader, item, "An update cannot change %s, so there is nothing to freeze.",
                      field->name);
        if (loader->compiler.at_client)
            LOAD_FAIL(loader, item, "A client rule never sees an update, so it cannot freeze %s.",
                      field->name);
        actions->frozen |= options_behind(field);
    }
    loader->compiler.options |= actions->frozen;
}

static void read_waive(struct loader *loader, const struct node *node, void *target)
{
    struct list names;

    if (loader->compiler.at_client)
        LOAD_FAIL(
            loader, node->key,
            "A client rule cannot waive a check, because the controller runs the check anyway.");
    read_names(loader, node, &names);
    for (size_t i = 0; i < names.count; i++)
        *(check_set *)target |= CHECK(node_check(loader, node_of_name(node, i), names.items[i]));
}

#define AT(member) offsetof(struct actions, member)
const struct section actions_section = {
    "actions",
    "\"otherwise\"",
    (const struct key[]){
        {"reject", read_message, AT(reject)},
        {"warn", read_message, AT(warn)},
        {"log", read_log, AT(log)},
        {"try", read_advice, AT(advice)},
        {"code", read_code, AT(code)},
        {"default", read_edits, 0},
        {"set", read_edits, 0},
        {"clamp", read_clamp, 0},
        {"add", read_edits, 0},
        {"remove", read_edits, 0},
        {"hold", read_hold, AT(hold)},
        {"freeze", read_freeze, 0},
        {"waive", read_waive, AT(waived)},
        {"stop", read_bool, AT(stop)},
        {0},
    },
};

static void expect_reject_beside(struct loader *loader, const struct node *map, const char *key)
{
    if (node_get(map, key) && !node_get(map, "reject"))
        LOAD_FAIL(loader, node_get(map, key)->key, "This key needs a \"reject\" in the same rule.");
}

bool read_actions(struct loader *loader, const struct node *map, struct actions *actions)
{
    read_known_keys(loader, map, &actions_section, actions);
    if (actions->hold)
        actions->writes |= OPTION(OPT_HOLD);
    expect_reject_beside(loader, map, "try");
    expect_reject_beside(loader, map, "code");
    if (!loader->compiler.at_client)
        loader->rulebook->writes |= actions->writes;
    return actions->reject || actions->warn || actions->log || actions->edit_count > 0 ||
           actions->hold || actions->frozen || actions->waived || actions->stop;
}

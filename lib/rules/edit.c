/* default, set, clamp, add and remove. */
#include "rules/rule.h"

#include "job/derive.h"
#include "job/sbatch.h"
#include "rules/job_details.h"

static struct list items_of(struct arena *arena, const struct value *value)
{
    return list_split(arena, value_format(arena, value), ",");
}

/* An option's list after `add` or `remove`. NULL if nothing is left. */
static const char *edited_items(struct arena *arena, enum verb verb, const char *old,
                                const struct value *value)
{
    const struct list named = items_of(arena, value);
    const struct list before = list_split(arena, old, ",");
    struct list after = {0};

    for (size_t i = 0; i < before.count; i++)
        if (verb == VERB_ADD || !list_has(&named, before.items[i]))
            list_add(arena, &after, before.items[i]);
    for (size_t i = 0; verb == VERB_ADD && i < named.count; i++)
        list_add_new(arena, &after, named.items[i]);
    if (after.count == 0)
        return NULL;
    return list_join(arena, &after, ",");
}

/* An option that needs no argument is given by `true` and taken away by `false`. */
static const char *option_text(struct arena *arena, const struct sbatch_option *option,
                               const struct value *value)
{
    const char *const text = value_format(arena, value);
    const bool is_flag = option->argument != ARGUMENT;

    if (is_flag && text_equal(text, "true"))
        return "";
    if (is_flag && text_equal(text, "false"))
        return NULL;
    return text;
}

/* Whether the job has the option, or another of its kind. */
static bool states_option(const struct job *job, const struct sbatch_option *option,
                          const char *name)
{
    if (job_named(job, name))
        return true;
    /* Several options give these. */
    if (!option->store || option->target == OPT_JOB_FLAGS || option->target == OPT_TRES_BIND)
        return false;
    if (OPTION(option->target) & MEMORY_OPTIONS)
        return (job->present & MEMORY_OPTIONS) != 0;
    return job_has(job, option->target);
}

static void edit_option(struct rule_run *run, const struct edit *edit, const struct value *value)
{
    struct job *const job = &run->candidate->job;
    const struct sbatch_option *const option = sbatch_option_find(edit->option);
    const char *text;

    if (edit->verb == VERB_DEFAULT && states_option(job, option, edit->option))
        return;
    if (verb_edits_list(edit->verb))
        text = edited_items(run->arena, edit->verb, job_named(job, edit->option), value);
    else
        text = option_text(run->arena, option, value);
    if (!sbatch_option_apply(run->arena, job, edit->option, text))
        run_fail(run, text_format(run->arena, "it gives --%s a value that Slurm does not accept",
                                  edit->option));
}

static void edit_variable(struct rule_run *run, const struct edit *edit, const struct value *value)
{
    const struct job *const job = &run->candidate->job;

    if (job->origin != ORIGIN_BATCH && job->origin != ORIGIN_CRON)
        return;
    if (edit->verb != VERB_DEFAULT || !variable_text(run, edit->variable))
        write_variable(run, edit->variable, value);
}

static bool is_beyond(struct rule_run *run, const struct edit *edit, const struct value *bound)
{
    const struct value now = field_get(run, edit->field);
    const bool is_floor = edit->verb == VERB_AT_LEAST;

    /* No time limit is more than any bound. Any other missing amount is less. */
    if (now.type == TYPE_NONE && edit->field->option == OPT_TIME)
        return !is_floor;
    if (now.type == TYPE_NONE)
        return is_floor;
    if (is_floor)
        return now.number < bound->number;
    return now.number > bound->number;
}

/* A text or a list can be written from a value of any type. No value stays none. */
static struct value as_type(struct arena *arena, const struct value *value, enum type type)
{
    if (value->type != TYPE_NONE && type == TYPE_LIST)
        return list_value(items_of(arena, value));
    if (value->type != TYPE_NONE && type == TYPE_TEXT)
        return text_value(value_format(arena, value));
    return *value;
}

/* Returns whether it wrote. */
static bool edit_field(struct rule_run *run, const struct edit *edit, const struct value *value)
{
    const struct field *const field = edit->field;

    if (verb_clamps(edit->verb) && !is_beyond(run, edit, value))
        return false;
    if (verb_edits_list(edit->verb)) {
        const struct list items = items_of(run->arena, value);
        field_edit_list(run, field, &items, edit->verb == VERB_ADD);
    } else {
        const struct value written = as_type(run->arena, value, field->type);
        field->set(run, field, &written);
    }
    return true;
}

/* Whether a `default` has anything to fill. */
static bool is_open(struct rule_run *run, const struct field *field)
{
    const option_set options = field_writes(field);

    if ((options & run->candidate->uncertain) || evaluation_lacks(run->evaluation, options))
        run->unsure = true;
    return !field_is_stated(field, &run->candidate->job);
}

bool edit_apply(const struct edit *edit, struct rule_run *run)
{
    const bool gives_default = edit->verb == VERB_DEFAULT && edit->field;
    struct value value = {0};

    if (gives_default && !is_open(run, edit->field))
        return false;
    if (edit->value)
        value = expression_evaluate(edit->value, run);

    /* Only a written `null` takes a request away. */
    const bool lacks_value = edit->value && value.type == TYPE_NONE;
    if (run->failure || lacks_value)
        return false;
    if (edit->variable)
        edit_variable(run, edit, &value);
    else if (!edit->field)
        edit_option(run, edit, &value);
    else if (!edit_field(run, edit, &value))
        return false;
    job_settle(run->arena, &run->candidate->job);
    candidate_job_changed(run->candidate);
    return gives_default;
}

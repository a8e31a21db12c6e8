/* default, set, clamp, add and remove. */
#include "rules/rule.h"

#include "job/derive.h"
#include "job/sbatch.h"

static struct list items_of(struct arena *arena, const struct value *value)
{
    return list_split(arena, value_format(arena, value), ",");
}

/* An option that takes no argument is given by `true` and taken away by `false`. */
static const char *option_text(struct rule_run *run, const struct edit *edit, const char *old,
                               const struct value *value)
{
    const struct sbatch_option *const known = sbatch_option_find(edit->option);
    const char *const text = value_format(run->arena, value);

    if (edit->verb == VERB_ADD || edit->verb == VERB_REMOVE) {
        const struct list named = items_of(run->arena, value);
        const struct list before = list_split(run->arena, old, ",");
        struct list after = {0};
        for (size_t i = 0; i < before.count; i++)
            if (edit->verb == VERB_ADD || !list_has(&named, before.items[i]))
                list_add(run->arena, &after, before.items[i]);
        for (size_t i = 0; edit->verb == VERB_ADD && i < named.count; i++)
            list_add_new(run->arena, &after, named.items[i]);
        return after.count > 0 ? list_join(run->arena, &after, ",") : NULL;
    }
    if (known && known->argument != ARGUMENT &&
        (text_equal(text, "true") || text_equal(text, "false")))
        return text_equal(text, "true") ? "" : NULL;
    return text;
}

static void edit_option(struct rule_run *run, const struct edit *edit, const struct value *value)
{
    struct job *const job = &run->candidate->job;
    const struct sbatch_option *const known = sbatch_option_find(edit->option);
    const char *const old = job_named(job, edit->option);
    const option_set target = known && known->store ? OPTION(known->target) : 0;

    if (edit->verb == VERB_DEFAULT &&
        (old || (job->present & (target & MEMORY_OPTIONS ? MEMORY_OPTIONS : target))))
        return;

    const char *const text = option_text(run, edit, old, value);
    if (!sbatch_option_apply(run->arena, job, edit->option, text))
        run_fail(run, text_format(run->arena, "it gives --%s a value that Slurm does not take",
                                  edit->option));
}

/* No value is less than any bound, but no time limit is more. */
static bool is_beyond(struct rule_run *run, const struct edit *edit, const struct value *bound)
{
    const struct value now = field_get(run, edit->field);

    if (now.type == TYPE_NONE)
        return (edit->verb == VERB_AT_MOST) == (edit->field->option == OPT_TIME);
    return edit->verb == VERB_AT_LEAST ? now.number < bound->number : now.number > bound->number;
}

/* Returns whether it wrote. */
static bool edit_field(struct rule_run *run, const struct edit *edit, struct value value)
{
    const struct field *const field = edit->field;
    const bool listing = edit->verb == VERB_ADD || edit->verb == VERB_REMOVE;

    if ((edit->verb == VERB_AT_LEAST || edit->verb == VERB_AT_MOST) &&
        !is_beyond(run, edit, &value))
        return false;
    if (edit->value && (listing || field->type == TYPE_LIST))
        value = list_value(items_of(run->arena, &value));
    else if (edit->value && field->type == TYPE_TEXT)
        value = text_value(value_format(run->arena, &value));
    if (listing)
        field_edit_list(run, field, &value.list, edit->verb == VERB_ADD);
    else
        field->set(run, field, &value);
    return true;
}

bool edit_apply(const struct edit *edit, struct rule_run *run)
{
    struct job *const job = &run->candidate->job;

    if (edit->verb == VERB_DEFAULT && edit->field) {
        run->unsure |=
            (field_writes(edit->field) &
             (run->candidate->uncertain | run->evaluation->context->unknown_options)) != 0;
        if (field_is_stated(edit->field, job))
            return false;
    }

    const struct value value =
        edit->value ? expression_evaluate(edit->value, run) : (struct value){0};
    if (run->failure || (edit->value && value.type == TYPE_NONE))
        return false;
    if (!edit->field)
        edit_option(run, edit, &value);
    else if (!edit_field(run, edit, value))
        return false;
    job_settle(run->arena, job);
    candidate_job_changed(run->candidate);
    return edit->verb == VERB_DEFAULT && edit->field;
}

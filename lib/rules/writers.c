/* How a value that a rule gives to a field becomes the job's options. */
#include "rules/fields.h"

#include <math.h>
#include <string.h>

#include "job/derive.h"
#include "job/ranges.h"
#include "job/words.h"
#include "rules/job_details.h"

#define CPU_RIVALS (OPTION(OPT_CPUS_PER_TASK) | OPTION(OPT_CPUS_PER_GPU))

/* The options that Slurm does not take together with the field's own. */
static option_set rivals(const struct field *field)
{
    if (field->given & MEMORY_OPTIONS)
        return MEMORY_OPTIONS;
    if (field->set == write_gpus)
        return GPU_OPTIONS;
    if (field->set == write_spec)
        return SPEC_OPTIONS | OPTION(OPT_CORE_SPEC);
    if (field->given & CPU_RIVALS)
        return CPU_RIVALS;
    return field->given;
}

option_set field_writes(const struct field *field)
{
    if (field->set == write_nodes)
        return NODE_OPTIONS | OPTION(OPT_TASKS) | OPTION(OPT_USE_MIN_NODES);
    if (field->option == OPT_TASKS_PER_NODE)
        return field->given | OPTION(OPT_TASKS);
    if (field->option == OPT_TIME)
        return OPTIONS_BETWEEN(OPT_TIME, OPT_TIME_MIN);
    if (field->set == write_gpu_type)
        return GPU_OPTIONS;
    return rivals(field);
}

bool field_is_stated(const struct field *field, const struct job *job)
{
    if (field->set == write_array_throttle)
        return !job_has(job, OPT_ARRAY) || array_throttle(job_text(job, OPT_ARRAY)) > 0;
    if (field->set != write_gpu_type)
        return (job->present & rivals(field)) != 0;
    for (enum job_option option = OPT_GPUS; option <= OPT_GPUS_PER_TASK; option++)
        if (job_has(job, option) && strchr(job_text(job, option), ':'))
            return true;
    return false;
}

static void refuse_value(struct rule_run *run, const struct field *field, const struct value *value)
{
    enum {
        SHOWN_BYTES = 60
    };

    run_fail(run,
             text_format(run->arena, "%s cannot be %s", field->name,
                         text_printable(run->arena, value_format(run->arena, value), SHOWN_BYTES)));
}

/* Times round up and other amounts down, but for the error of a division. */
static double rounded(const struct value *value)
{
    const double slack = 1e-9;

    if (value->type == TYPE_DURATION)
        return ceil(value->number - slack);
    return floor(value->number + slack);
}

/* Fails the rule, and returns false, for an amount that Slurm could not store. */
static bool whole_amount(struct rule_run *run, const struct field *field, const struct value *value,
                         int64_t least, int64_t *amount)
{
    const double number = rounded(value);

    if (value->type == TYPE_DURATION && number >= (double)UNLIMITED) {
        *amount = UNLIMITED;
        return true;
    }
    if (number < (double)least || number > (double)option_table[field->option].max) {
        refuse_value(run, field, value);
        return false;
    }
    *amount = (int64_t)number;
    return true;
}

static int64_t least_amount(const struct field *field)
{
    if (field->option == OPT_NICE || field->option == OPT_SITE_FACTOR)
        return -option_table[field->option].max;
    if (field->given & (SPEC_OPTIONS | OPTION(OPT_DELAY_BOOT)))
        return 0;
    if (field->type == TYPE_NUMBER || field->type == TYPE_DURATION)
        return 1;
    return 0;
}

/* Tasks that only follow from nodes x tasks per node are counted again when either changes. */
static void forget_derived_tasks(struct job *job)
{
    const int64_t product = times(job_fixed_nodes(job), job_number(job, OPT_TASKS_PER_NODE, 0));

    if (job_number(job, OPT_TASKS, -1) == product)
        job_unset(job, OPTION(OPT_TASKS));
}

static void write_text(struct rule_run *run, const struct field *field, const struct value *value)
{
    const char *const text =
        option_spelling(run->arena, field->option, value_format(run->arena, value));

    /* The value may be a text of the request's, which is freed if a rule replaces that too. */
    if (text && (int64_t)strlen(text) <= option_table[field->option].max)
        job_set_text(&run->candidate->job, field->option, text_clone(run->arena, text));
    else
        refuse_value(run, field, value);
}

void write_option(struct rule_run *run, const struct field *field, const struct value *value)
{
    struct job *const job = &run->candidate->job;
    const enum job_option option = field->option;
    int64_t amount;

    if (value->type == TYPE_NONE) {
        job_unset(job, OPTION(option));
    } else if (option_table[option].kind == KIND_TEXT) {
        write_text(run, field, value);
    } else if (whole_amount(run, field, value, least_amount(field), &amount)) {
        if (option == OPT_TASKS_PER_NODE)
            forget_derived_tasks(job);
        if (option == OPT_TIME && job_number(job, OPT_TIME_MIN, 0) > amount)
            job_set_number(job, OPT_TIME_MIN, amount);
        job_unset(job, rivals(field));
        job_set_number(job, option, amount);
    }
}

void write_nodes(struct rule_run *run, const struct field *field, const struct value *value)
{
    struct job *const job = &run->candidate->job;
    int64_t nodes;

    forget_derived_tasks(job);
    if (value->type == TYPE_NONE) {
        job_unset(job, field->given);
    } else if (whole_amount(run, field, value, 1, &nodes)) {
        /* A ceiling must not become the size that Slurm aims for. */
        if (field->option == OPT_MAX_NODES && !job_has(job, OPT_MAX_NODES))
            job_set_number(job, OPT_USE_MIN_NODES, 1);
        if (field->option == OPT_MIN_NODES || nodes < job_number(job, OPT_MIN_NODES, 0))
            job_set_number(job, OPT_MIN_NODES, nodes);
        job_set_number(job, OPT_MAX_NODES, nodes);
    }
}

void write_exclusive(struct rule_run *run, const struct field *field, const struct value *value)
{
    struct job *const job = &run->candidate->job;

    if (value_is_true(value))
        job_set_number(job, field->option, SHARING_EXCLUSIVE);
    else if (job_number(job, field->option, SHARING_COUNT) == SHARING_EXCLUSIVE)
        job_unset(job, field->given);
}

void write_gpus(struct rule_run *run, const struct field *field, const struct value *value)
{
    struct job *const job = &run->candidate->job;
    int64_t count = 0;

    if (value->type != TYPE_NONE && !whole_amount(run, field, value, 0, &count))
        return;
    job_set_gpus(run->arena, job, (enum gres_scope)(field->option - OPT_GPUS), count);
    job_unset(job, GPU_OPTIONS & ~OPTION(field->option));
}

void write_gpu_type(struct rule_run *run, const struct field *field, const struct value *value)
{
    struct job *const job = &run->candidate->job;

    if (value->text && (!*value->text || strpbrk(value->text, ":,= "))) {
        refuse_value(run, field, value);
        return;
    }
    for (enum gres_scope per = 0; per < SCOPE_COUNT; per++) {
        const struct gres gpus = {"gpu", value->text, job_gpus(run->arena, job, per)};
        if (gpus.count > 0)
            job_set_text(job, (enum job_option)(OPT_GPUS + per),
                         gres_format(run->arena, &gpus) + strlen("gpu:"));
    }
}

/* New entries replace the job's own of the same name. */
static void edit_gres(struct rule_run *run, const struct field *field, const struct list *items,
                      bool adding)
{
    struct job *const job = &run->candidate->job;
    struct gres_list named = {0};

    if (!gres_parse(run->arena, list_join(run->arena, items, ","), NULL, &named)) {
        refuse_value(run, field, &(struct value){.type = TYPE_LIST, .list = *items});
        return;
    }
    for (enum gres_scope per = 0; per < SCOPE_COUNT; per++) {
        struct gres_list list = job_gres(run->arena, job, per);
        for (size_t i = 0; i < list.count; i++)
            if (gres_total(&named, list.items[i].name) > 0)
                list.items[i].count = 0;
        for (size_t i = 0; adding && per == PER_NODE && i < named.count; i++)
            *ARENA_PUSH(run->arena, list.items, list.count) = named.items[i];
        job_set_gres(run->arena, job, per, &list);
    }
}

void write_gres(struct rule_run *run, const struct field *field, const struct value *value)
{
    job_unset(&run->candidate->job, GRES_OPTIONS);
    edit_gres(run, field, &value->list, true);
}

static bool has_item(const struct field *field, const struct list *list, const char *item)
{
    return value_contains(&(struct value){.list = *list}, item, field->any_case);
}

/* Only terms of a plain "a&b" or "a|b" can be taken out. */
static const char *constraint_without(struct rule_run *run, const struct field *field,
                                      const char *constraint, const struct list *items)
{
    const struct list terms = constraint_features(run->arena, constraint);
    struct list kept = {0};

    for (size_t i = 0; i < terms.count; i++)
        if (!has_item(field, items, terms.items[i]))
            list_add(run->arena, &kept, terms.items[i]);
    if (kept.count == terms.count)
        return constraint;

    const bool has_or = strchr(constraint, '|') != NULL;
    const bool has_and = strpbrk(constraint, "&,") != NULL;
    const bool has_groups_or_counts = strpbrk(constraint, "([*") != NULL;
    if (has_groups_or_counts || (has_or && has_and))
        run_fail(run, "a feature cannot be taken out of this constraint");
    return list_join(run->arena, &kept, has_or ? "|" : "&");
}

static const char *constraint_with(struct rule_run *run, const char *constraint,
                                   const struct list *items)
{
    for (size_t i = 0; i < items->count; i++) {
        if (!run_spend(run, constraint ? strlen(constraint) : 1))
            break;
        constraint = constraint_and(run->arena, constraint, items->items[i]);
        if (!constraint) {
            run_fail(run, "it must add a feature, which Slurm would ignore in a --constraint that "
                          "counts nodes with *");
            break;
        }
    }
    return constraint;
}

/* A list between commas, after `add` or `remove`. What the user wrote stays as it is if it can. */
static const char *edited(struct rule_run *run, const struct field *field, const char *text,
                          const struct list *items, bool adding)
{
    const struct list old = list_split(run->arena, text, ",");
    struct list kept = {0};

    if (!run_spend(run, (old.count + 1) * items->count))
        return text;
    if (adding) {
        for (size_t i = 0; i < items->count; i++)
            if (!has_item(field, &old, items->items[i]))
                text = text_join(run->arena, text, ',', items->items[i]);
        return text;
    }
    for (size_t i = 0; i < old.count; i++)
        if (!has_item(field, items, old.items[i]))
            list_add(run->arena, &kept, old.items[i]);
    if (kept.count == old.count)
        return text;
    return list_join(run->arena, &kept, ",");
}

static const char *edited_partitions(struct rule_run *run, const struct field *field,
                                     const struct list *items, bool adding)
{
    const char *const names = edited(run, field, run->candidate->name, items, adding);

    /* A list with no member left, as against no list, which means the default partition. */
    if (text_equal(names, ""))
        return ",";
    return names;
}

void field_edit_list(struct rule_run *run, const struct field *field, const struct list *items,
                     bool adding)
{
    const char *text = job_text(&run->candidate->job, field->option);

    if (field->option == OPT_GRES) {
        edit_gres(run, field, items, adding);
        return;
    }
    if (field->option == OPT_LICENSES) {
        edit_licenses(run, items, adding);
        return;
    }
    if (field->option == OPT_PARTITION)
        text = edited_partitions(run, field, items, adding);
    else if (field->option == OPT_CONSTRAINT && adding)
        text = constraint_with(run, text, items);
    else if (field->option == OPT_CONSTRAINT)
        text = constraint_without(run, field, text, items);
    else
        text = edited(run, field, text, items, adding);
    if (text)
        write_text(run, field, &(struct value){.type = TYPE_TEXT, .text = text});
}

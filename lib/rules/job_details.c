#include "rules/job_details.h"

#include "job/derive.h"
#include "job/environment.h"
#include "job/licenses.h"
#include "job/ranges.h"

enum {
    HOST_NAME_BYTES_PER_STEP = 64
};

static struct job *job_of(const struct rule_run *run)
{
    return &run->candidate->job;
}

static struct value count_value(int64_t count)
{
    return number_value(TYPE_NUMBER, (double)count);
}

/* Charges for splitting the text of some options, each of whose items has at least two bytes. */
static bool spend_on(struct rule_run *run, option_set options, size_t times_over)
{
    size_t bytes = 0;

    FOR_EACH_OPTION (option, options & job_of(run)->present)
        bytes += strlen(job_text(job_of(run), option));
    return run_spend(run, STEPS_PER_ITEM_SPLIT * (bytes / 2) * times_over);
}

GETTER(get_default_account)
{
    run_need(run, FACT_DEFAULT_ACCOUNT);
    return text_value(run->evaluation->context->default_account);
}

GETTER(get_default_qos)
{
    const struct context *const context = run->evaluation->context;
    const char *account = job_text(job_of(run), OPT_ACCOUNT);

    run_need(run, FACT_DEFAULT_QOS);
    if (!context->default_qos)
        return (struct value){0};
    if (!account)
        account = get_default_account(run, field).text;
    return text_value(context->default_qos(context->data, account, run->candidate->name));
}

GETTER(get_component)
{
    /* Like `heterogeneous`, it is beyond a client, which has no script. */
    run_need(run, FACT_SCRIPT);
    if (!job_of(run)->heterogeneous)
        return (struct value){0};
    return count_value(job_of(run)->component);
}

GETTER(get_spank_env)
{
    run_need(run, FACT_SCRIPT);
    return list_value(job_of(run)->spank_env);
}

GETTER(get_script_path)
{
    run_need(run, FACT_SCRIPT);
    return text_value(job_of(run)->script_path);
}

GETTER(get_path)
{
    const char *const name = job_text(job_of(run), field->option);
    const char *const work_dir = job_text(job_of(run), OPT_WORK_DIR);

    if (!name || *name == '/' || !work_dir)
        return text_value(name);
    run_spend(run, strlen(work_dir) + strlen(name));
    return text_value(text_join(run->arena, work_dir, '/', name));
}

struct host_names {
    struct rule_run *run;
    struct list names;
    bool is_unaffordable;
};

static bool add_host(void *data, const char *name)
{
    struct host_names *const hosts = data;
    const size_t for_a_long_name = strlen(name) / HOST_NAME_BYTES_PER_STEP;

    hosts->is_unaffordable = !run_spend(hosts->run, STEPS_PER_ITEM_SPLIT + for_a_long_name);
    list_add(hosts->run->arena, &hosts->names, text_clone(hosts->run->arena, name));
    return !hosts->is_unaffordable;
}

GETTER(get_hosts)
{
    const char *const text = job_text(job_of(run), field->option);
    struct host_names hosts = {.run = run};

    if (text && !run->evaluation->context->knows_hosts)
        run->unsure = true;
    else if (text && run_spend(run, strlen(text)) &&
             !hostlist_visit(run->arena, text, add_host, &hosts) && !hosts.is_unaffordable)
        return run_fail(run, "the job's list of hosts cannot be read");
    return list_value(hosts.names);
}

GETTER(get_licenses)
{
    struct list names = {0};

    if (!spend_on(run, LICENSE_OPTIONS, 1))
        return list_value(names);

    const struct licenses licenses = job_licenses(run->arena, job_of(run));
    for (size_t i = 0; i < licenses.count; i++)
        list_add(run->arena, &names, licenses.items[i].name);
    return list_value(names);
}

struct value licenses_counted(struct rule_run *run, const char *name)
{
    if (!spend_on(run, LICENSE_OPTIONS, 1))
        return (struct value){0};
    return count_value(job_license_count(run->arena, job_of(run), name));
}

const char *variable_text(struct rule_run *run, const char *name)
{
    if (!run_spend(run, job_of(run)->environment.count) || !spend_on(run, OPTION(OPT_VARIABLES), 1))
        return NULL;
    return job_variable(run->arena, job_of(run), name);
}

GETTER(get_array_size)
{
    const char *const indexes = job_text(job_of(run), OPT_ARRAY);

    if (indexes == job_text(run->evaluation->asked, OPT_ARRAY))
        return count_value(evaluation_array_size(run->evaluation));
    if (!indexes ||
        !run_spend(run, (size_t)evaluation_array_size(run->evaluation) + strlen(indexes)))
        return count_value(1);
    return count_value(larger(array_size(run->arena, indexes), 1));
}

GETTER(get_array_throttle)
{
    const char *const indexes = job_text(job_of(run), OPT_ARRAY);

    if (!indexes || !run_spend(run, strlen(indexes)))
        return (struct value){0};
    if (array_throttle(indexes) == 0)
        return get_array_size(run, field);
    return count_value(array_throttle(indexes));
}

GETTER(get_least_cpus)
{
    const struct job *const job = job_of(run);
    const int64_t stated = job_number(job, field->option, 0);

    if (field->option == OPT_CPUS)
        return count_value(larger(stated, job_least_cpus(job)));
    return count_value(larger(stated, job_number(job, OPT_CPUS_PER_TASK, 1)));
}

void write_licenses(struct rule_run *run, const struct field *field, const struct value *value)
{
    job_unset(job_of(run), LICENSE_OPTIONS);
    write_option(run, field, value);
}

void edit_licenses(struct rule_run *run, const struct list *items, bool adding)
{
    struct job *const job = job_of(run);

    if (!spend_on(run, LICENSE_OPTIONS, items->count))
        return;
    if (!adding)
        job_remove_licenses(run->arena, job, items);
    else if (!job_add_licenses(run->arena, job, items))
        run_fail(run, "a licence cannot be added to a choice of licences");
    else if (job_has(job, OPT_LICENSES) &&
             (int64_t)strlen(job_text(job, OPT_LICENSES)) > option_table[OPT_LICENSES].max)
        run_fail(run, "the list of licences would be too long");
}

void write_array_throttle(struct rule_run *run, const struct field *field,
                          const struct value *value)
{
    const char *const indexes = job_text(job_of(run), OPT_ARRAY);
    const bool lifts = value->type == TYPE_NONE;

    if (!lifts && !(value->number >= 1 && value->number <= INT32_MAX)) {
        run_fail(run, "array_throttle must be at least 1");
    } else if (indexes && spend_on(run, OPTION(OPT_ARRAY), 1)) {
        const struct value throttled = text_value(
            array_with_throttle(run->arena, indexes, lifts ? 0 : (int64_t)value->number));
        write_option(run, field, &throttled);
    }
}

void write_spec(struct rule_run *run, const struct field *field, const struct value *value)
{
    if (job_has(job_of(run), field->option))
        job_unset(job_of(run), OPTION(OPT_CORE_SPEC));
    write_option(run, field, value);
}

void write_sharing(struct rule_run *run, const struct field *field, const struct value *value)
{
    job_unset(job_of(run), OPTION(field->option));
    if (value->type == TYPE_NONE)
        return;
    for (int64_t i = 0; i < SHARING_COUNT; i++)
        if (text_equal(value->text, sharing_names[i]))
            job_set_number(job_of(run), field->option, i);
    if (!job_has(job_of(run), field->option))
        run_fail(run, "sharing is one of exclusive, oversubscribe, user, mcs and topo");
}

void write_variable(struct rule_run *run, const char *name, const struct value *value)
{
    const char *const text = value_format(run->arena, value);

    if (!spend_on(run, OPTION(OPT_VARIABLES), 1))
        return;
    if (!job_set_variable(run->arena, job_of(run), name, text))
        run_fail(run, text_format(run->arena, "%s would be too long, or have two lines", name));
}

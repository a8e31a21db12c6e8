#include "rules/fields.h"

#include <string.h>

#include "job/derive.h"
#include "job/licenses.h"
#include "rules/job_details.h"
#include "rules/job_size.h"
#include "rules/long_text.h"
#include "site/access.h"

static const struct job *job_of(const struct rule_run *run)
{
    return &run->candidate->job;
}

static struct value amount(enum type type, int64_t number)
{
    return number_value(type, (double)number);
}

static struct value option_value(struct rule_run *run, const struct job *job,
                                 const struct field *field)
{
    if (field->type == TYPE_TEXT)
        return text_value(job_text(job, field->option));
    if (field->type == TYPE_LIST)
        return list_value(list_split(run->arena, job_text(job, field->option), ","));
    if (!job_has(job, field->option) && field->type != TYPE_BOOL)
        return (struct value){0};
    return amount(field->type, job_number(job, field->option, 0));
}

static GETTER(with_defaults)
{
    const bool stands_as_stated =
        job_has(job_of(run), OPT_TIME) && !job_has(job_of(run), OPT_TIME_MIN);

    if (stands_as_stated)
        return option_value(run, job_of(run), field);
    return option_value(run, &run_with_defaults(run)->job, field);
}

static GETTER(user)
{
    run_need(run, FACT_USER);
    return text_value(run->evaluation->context->user);
}

static GETTER(uid)
{
    const int64_t id = run->evaluation->context->uid;

    /* Every job has an owner, but a trace need not record the id. */
    run->unsure |= id < 0 && run->evaluation->context->unknown_options;
    return id < 0 ? (struct value){0} : amount(TYPE_NUMBER, id);
}

static GETTER(group)
{
    run_need(run, FACT_GROUPS);
    return text_value(run->evaluation->context->group);
}

static GETTER(groups)
{
    run_need(run, FACT_GROUPS);
    return list_value(run->evaluation->context->groups);
}

static GETTER(account)
{
    if (!job_has(job_of(run), OPT_ACCOUNT))
        run_need(run, FACT_DEFAULT_ACCOUNT);
    return text_value(candidate_account(run->candidate));
}

static GETTER(qos)
{
    if (!job_has(job_of(run), OPT_QOS)) {
        run_need(run, FACT_DEFAULT_QOS);
        /* A default QOS is that of the job's account. */
        if (run->evaluation->context->default_qos && !job_has(job_of(run), OPT_ACCOUNT))
            run_need(run, FACT_DEFAULT_ACCOUNT);
    }
    return text_value(candidate_qos(run->candidate));
}

static GETTER(partition)
{
    run->unsure |= run->candidate->name_is_unknown;
    return text_value(run->candidate->name);
}

static GETTER(partitions)
{
    run->unsure |= run->candidate->name_is_unknown;
    return list_value(run->candidate->partitions);
}

static GETTER(interactive)
{
    run_need(run, FACT_COMMAND);
    return bool_value(job_of(run)->origin == ORIGIN_INTERACTIVE ||
                      job_of(run)->origin == ORIGIN_STEP);
}

static GETTER(step)
{
    return bool_value(job_of(run)->origin == ORIGIN_STEP);
}

static GETTER(cron)
{
    run_need(run, FACT_COMMAND);
    return bool_value(job_of(run)->origin == ORIGIN_CRON);
}

static GETTER(heterogeneous)
{
    /* A client learns of later components only after it has shown us the first. */
    if (!job_of(run)->heterogeneous)
        run_need(run, FACT_SCRIPT);
    return bool_value(job_of(run)->heterogeneous);
}

static GETTER(update)
{
    return bool_value(run->evaluation->stored != NULL);
}

static GETTER(now)
{
    run_need(run, FACT_CLOCK);
    run_need(run, FACT_TIME_ZONE);
    return amount(TYPE_DATE, run->evaluation->context->now);
}

static GETTER(begin)
{
    return amount(TYPE_DATE,
                  larger((int64_t)now(run, field).number, job_number(job_of(run), OPT_BEGIN, 0)));
}

static GETTER(arguments)
{
    run_need(run, FACT_SCRIPT);
    return list_value(job_of(run)->arguments);
}

static GETTER(modules)
{
    const struct module_loads *const loads = evaluation_modules(run->evaluation);
    struct list words = {0};

    run_need(run, FACT_SCRIPT);
    for (size_t i = 0; i < loads->count; i++)
        list_add(run->arena, &words, loads->items[i].word);
    return list_value(words);
}

static GETTER(all_memory)
{
    return bool_value(job_number(job_of(run), OPT_MEMORY_PER_NODE, 1) == 0);
}

static GETTER(exclusive)
{
    const struct job *const job = &run_with_defaults(run)->job;

    /* A partition's OverSubscribe=EXCLUSIVE is no doing of the user's, so it is not counted. */
    return bool_value(job_is_exclusive(job) || job_has(job, OPT_CORE_SPEC));
}

static GETTER(sharing)
{
    return text_value(job_format(run->arena, &run_with_defaults(run)->job, OPT_SHARING));
}

static GETTER(requeue)
{
    return job_has(job_of(run), OPT_REQUEUE) ? option_value(run, job_of(run), field)
                                             : (struct value){0};
}

static GETTER(gpu_type)
{
    return text_value(run_gpu_type(run));
}

static GETTER(gres)
{
    const struct demand *const demand = &candidate_placement(run->candidate)->demand;
    struct list names = {0};

    for (size_t i = 0; i < demand->gres_count; i++)
        list_add_new(run->arena, &names, demand->gres[i].name);
    return list_value(names);
}

static GETTER(features)
{
    const struct list names =
        constraint_features(run->arena, job_text(job_of(run), OPT_CONSTRAINT));

    run_spend(run, STEPS_PER_ITEM_SPLIT * names.count);
    return list_value(names);
}

#define CPU_OPTIONS                                                                                \
    (OPTIONS_BETWEEN(OPT_TASKS, OPT_TASKS_PER_NODE) |                                              \
     OPTIONS_BETWEEN(OPT_TASKS_PER_GPU, OPT_MIN_CPUS_PER_NODE))
/* A field that is one option, which rules may write. */
#define OWN(which) .option = (which), .given = OPTION(which), .set = write_option
#define BY_LAYOUT .depends = LAYOUT_OPTIONS

/* For the rows that come from the table of options. */
#define TYPE_OF_KIND_TEXT TYPE_TEXT
#define TYPE_OF_KIND_COUNT TYPE_NUMBER
#define TYPE_OF_KIND_SIZE TYPE_SIZE
#define TYPE_OF_KIND_TIME TYPE_DURATION
#define TYPE_OF_KIND_DATE TYPE_DATE
#define TYPE_OF_KIND_FLAG TYPE_BOOL
#define CAN_READ .set = NULL
#define CAN_SET .set = write_option
#define CAN_LIST .set = write_option, .is_list = true

const struct field fields[] = {
    {"user", TYPE_TEXT, "The job's owner.", .get = user, .facts = FACT_USER},
    {"uid", TYPE_NUMBER, "The owner's id.", .get = uid},
    {"group", TYPE_TEXT, "The Unix group that the job runs as.", .get = group,
     .facts = FACT_GROUPS},
    {"groups", TYPE_LIST, "All of the owner's Unix groups.", .get = groups, .facts = FACT_GROUPS},
    {"account", TYPE_TEXT, "The account, or the owner's default one. Case is ignored.",
     .get = account, OWN(OPT_ACCOUNT), .facts = FACT_DEFAULT_ACCOUNT, .any_case = true},
    {"qos", TYPE_TEXT, "The QOS, or the association's default one. Case is ignored.", .get = qos,
     OWN(OPT_QOS), .depends = OPTION(OPT_ACCOUNT) | OPTION(OPT_PARTITION),
     .facts = FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS, .any_case = true},
    {"default_account", TYPE_TEXT, "The owner's default account, whichever the job names.",
     .get = get_default_account, .facts = FACT_DEFAULT_ACCOUNT, .any_case = true},
    {"default_qos", TYPE_TEXT, "The association's default QOS, whichever the job names.",
     .get = get_default_qos, .depends = OPTION(OPT_ACCOUNT) | OPTION(OPT_PARTITION),
     .facts = FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_QOS, .any_case = true},
    {"wckey", TYPE_TEXT, "`--wckey`. Case is ignored.", OWN(OPT_WCKEY), .any_case = true},
    {"partition", TYPE_TEXT, "The member of the partition list that is being judged.",
     .get = partition, OWN(OPT_PARTITION), .is_list = true},
    {"partitions", TYPE_LIST, "The whole partition list.", .get = partitions,
     .given = OPTION(OPT_PARTITION)},

    {"interactive", TYPE_BOOL, "Whether the job comes from srun or salloc.", .get = interactive},
    {"step", TYPE_BOOL, "Whether it is an srun inside an allocation.", .get = step},
    {"cron", TYPE_BOOL, "Whether the job comes from scrontab.", .get = cron},
    {"heterogeneous", TYPE_BOOL, "Whether it is a component of a heterogeneous job.",
     .get = heterogeneous},
    {"component", TYPE_NUMBER, "The number of that component, counted from 0.",
     .get = get_component},
    {"update", TYPE_BOOL, "Whether the request is an update of an existing job.", .get = update},
    {"array_size", TYPE_NUMBER, "The number of tasks in `--array`, or 1 for any other job.",
     .get = get_array_size, .given = OPTION(OPT_ARRAY)},
    {"array_throttle", TYPE_NUMBER, "How many tasks of an array may run at once: its `%`, or all.",
     .get = get_array_throttle, .set = write_array_throttle, .option = OPT_ARRAY,
     .given = OPTION(OPT_ARRAY)},

    {"time", TYPE_DURATION, "The time limit, or the partition's default.", .get = with_defaults,
     OWN(OPT_TIME), .depends = OPTION(OPT_PARTITION) | OPTION(OPT_TIME_MIN)},
    {"now", TYPE_DATE, "The controller's clock.", .get = now, .facts = FACT_CLOCK},
    {"begin", TYPE_DATE, "The earliest start: `--begin`, or now.", .get = begin,
     .set = write_option, .option = OPT_BEGIN, .given = OPTION(OPT_BEGIN), .facts = FACT_CLOCK},

    {"nodes", TYPE_NUMBER, "The fewest nodes that hold the job. Writing it fixes the count.",
     .get = get_nodes, .set = write_nodes, .option = OPT_MIN_NODES, .given = NODE_OPTIONS,
     BY_LAYOUT},
    {"max_nodes", TYPE_NUMBER,
     "The top of a range such as `-N2-4`. With no range, it equals `nodes`.", .get = get_max_nodes,
     .set = write_nodes, .option = OPT_MAX_NODES, .given = OPTION(OPT_MAX_NODES), BY_LAYOUT},
    {"use_min_nodes", TYPE_BOOL, "`--use-min-nodes`.", OWN(OPT_USE_MIN_NODES)},
    {"tasks", TYPE_NUMBER, "The total number of tasks.", .get = get_tasks, OWN(OPT_TASKS),
     BY_LAYOUT},
    {"tasks_per_node", TYPE_NUMBER, "Tasks on the busiest node.", .get = get_tasks_per_node,
     OWN(OPT_TASKS_PER_NODE), BY_LAYOUT},
    {"cpus", TYPE_NUMBER,
     "The total number of CPUs. An exclusive job has all the CPUs of its nodes.", .get = get_cpus,
     .given = CPU_OPTIONS, BY_LAYOUT},
    {"cores", TYPE_NUMBER,
     "`cpus` counted in cores, which differs where a core has several threads.", .get = get_cores,
     .given = CPU_OPTIONS, BY_LAYOUT},
    {"cpus_per_node", TYPE_NUMBER, "CPUs on the busiest node.", .get = get_cpus_per_node,
     .given = CPU_OPTIONS, BY_LAYOUT},
    {"min_cpus", TYPE_NUMBER, "The fewest CPUs that the request names, whatever its nodes.",
     .get = get_least_cpus, OWN(OPT_CPUS), BY_LAYOUT},
    {"min_cpus_per_node", TYPE_NUMBER, "`--mincpus`, or the CPUs of one task.",
     .get = get_least_cpus, OWN(OPT_MIN_CPUS_PER_NODE), .depends = OPTION(OPT_CPUS_PER_TASK)},
    {"cpus_per_task", TYPE_NUMBER, "`--cpus-per-task`, or 1.", .get = get_cpus_per_task,
     OWN(OPT_CPUS_PER_TASK)},
    {"cpus_per_gpu", TYPE_NUMBER, "`cpus` / `gpus`.", .get = get_cpus_per_gpu,
     OWN(OPT_CPUS_PER_GPU), BY_LAYOUT},
    {"threads_per_core", TYPE_NUMBER,
     "`--threads-per-core` or `--hint`, or else the node's threads per core.",
     .get = get_threads_per_core, OWN(OPT_THREADS_PER_CORE), BY_LAYOUT},
    {"exclusive", TYPE_BOOL,
     "Whether the job takes whole nodes. `--exclusive=user` does not count.", .get = exclusive,
     .set = write_exclusive, .option = OPT_SHARING, .given = OPTION(OPT_SHARING),
     .depends = OPTION(OPT_PARTITION) | OPTION(OPT_CORE_SPEC)},
    {"sharing", TYPE_TEXT, "How the job shares nodes: exclusive, oversubscribe, user, mcs or topo.",
     .get = sharing, .set = write_sharing, .option = OPT_SHARING, .given = OPTION(OPT_SHARING),
     .depends = OPTION(OPT_PARTITION)},
    {"core_spec", TYPE_NUMBER, "`--core-spec`.", .set = write_spec, .option = OPT_SPEC_CORES,
     .given = OPTION(OPT_SPEC_CORES)},
    {"thread_spec", TYPE_NUMBER, "`--thread-spec`.", .set = write_spec, .option = OPT_SPEC_THREADS,
     .given = OPTION(OPT_SPEC_THREADS)},
    {"overcommit", TYPE_BOOL, "`--overcommit`.", .option = OPT_OVERCOMMIT,
     .given = OPTION(OPT_OVERCOMMIT)},

    {"gpus", TYPE_NUMBER, "The total number of GPUs, from any option. It is 0 for a CPU-only job.",
     .get = get_gpus, .set = write_gpus, .option = OPT_GPUS, .given = GPU_OPTIONS, BY_LAYOUT},
    {"gpus_per_node", TYPE_NUMBER, "GPUs on the busiest node.", .get = get_gpus, .set = write_gpus,
     .option = OPT_GPUS_PER_NODE, .given = OPTION(OPT_GPUS_PER_NODE), BY_LAYOUT},
    {"gpus_per_task", TYPE_NUMBER, "`gpus` / `tasks`.", .get = get_gpus_per_task, .set = write_gpus,
     .option = OPT_GPUS_PER_TASK, .given = OPTION(OPT_GPUS_PER_TASK), BY_LAYOUT},
    {"gpus_per_socket", TYPE_NUMBER, "`--gpus-per-socket`, or 0.", .get = get_gpus_per_socket,
     .set = write_gpus, .option = OPT_GPUS_PER_SOCKET, .given = OPTION(OPT_GPUS_PER_SOCKET)},
    {"gpu_type", TYPE_TEXT,
     "The GPU type that the job names. With several, the rule runs for each.", .get = gpu_type,
     .set = write_gpu_type, .option = OPT_GPUS, .depends = GPU_OPTIONS},
    {"gres", TYPE_LIST,
     "The names of its generic resources, `gpu` included. Write `name:count`, per node.",
     .get = gres, .set = write_gres, .option = OPT_GRES, .given = GRES_OPTIONS,
     .depends = GPU_OPTIONS, .is_list = true},
    {"gres_flags", TYPE_LIST, "`--gres-flags`.", OWN(OPT_GRES_FLAGS), .any_case = true,
     .is_list = true},

    {"memory", TYPE_SIZE, "The total memory, from any option or from the partition's default.",
     .get = get_memory, .given = MEMORY_OPTIONS, BY_LAYOUT},
    {"memory_per_node", TYPE_SIZE, "Memory on the busiest node.", .get = get_memory,
     OWN(OPT_MEMORY_PER_NODE), BY_LAYOUT},
    {"memory_per_cpu", TYPE_SIZE, "`memory` / `cpus`.", .get = get_memory, OWN(OPT_MEMORY_PER_CPU),
     BY_LAYOUT},
    {"memory_per_gpu", TYPE_SIZE, "`memory` / `gpus`.", .get = get_memory, OWN(OPT_MEMORY_PER_GPU),
     BY_LAYOUT},
    {"all_memory", TYPE_BOOL, "Whether the job asks for all of a node's memory, as with `--mem=0`.",
     .get = all_memory, .depends = MEMORY_OPTIONS},

    {"features", TYPE_LIST, "The features that the constraint names.", .get = features,
     .given = OPTION(OPT_CONSTRAINT)},
    {"licenses", TYPE_LIST, "The names of its licences. Write `name:count`.", .get = get_licenses,
     .set = write_licenses, .option = OPT_LICENSES, .given = LICENSE_OPTIONS, .is_list = true},
    {"required_nodes", TYPE_LIST, "Each host in `--nodelist`.", .get = get_hosts,
     .option = OPT_NODELIST, .given = OPTION(OPT_NODELIST)},
    {"excluded_nodes", TYPE_LIST, "Each host in `--exclude`.", .get = get_hosts,
     .option = OPT_EXCLUDE, .given = OPTION(OPT_EXCLUDE)},
    {"job_flags", TYPE_LIST,
     "Which of these flags the job has: kill-on-invalid-dep, no-kill-on-invalid-dep, spread-job, "
     "spread-segments, consolidate-segments, stepmgr and expedite.",
     OWN(OPT_JOB_FLAGS), .any_case = true, .is_list = true},

    {"admin_comment", TYPE_TEXT, "A comment that users cannot write.", OWN(OPT_ADMIN_COMMENT),
     .is_list = true},
    {"work_dir", TYPE_TEXT, "The working directory.", OWN(OPT_WORK_DIR)},
    {"spank_env", TYPE_LIST,
     "NAME=VALUE for each variable that SPANK plugins and their options gave it.",
     .get = get_spank_env},
    {"script_path", TYPE_TEXT,
     "The batch script's file, as the client tells it; none for `--wrap`.", .get = get_script_path},
    {"arguments", TYPE_LIST, "The batch script's arguments.", .get = arguments},
    {"script_lines", TYPE_LIST, "The lines of the batch script.", .get = read_script_lines,
     .facts = FACT_SCRIPT, .is_long = true},
    {"modules", TYPE_LIST, "The modules that the batch script loads.", .get = modules},
    {"mail_type", TYPE_LIST, "`--mail-type`, with ALL spelt out.", OWN(OPT_MAIL_TYPE),
     .any_case = true, .is_list = true},
    {"nice", TYPE_NUMBER, "`--nice`.", OWN(OPT_NICE)},
    {"requeue", TYPE_BOOL, "`--requeue` or `--no-requeue`.", .get = requeue, OWN(OPT_REQUEUE)},
    {"held", TYPE_BOOL, "Whether the job is submitted with `--hold`.", .option = OPT_HOLD,
     .given = OPTION(OPT_HOLD)},

#define PLAIN(id, name, kind, most, flag, letter, variable, scontrol, access, meaning)             \
    {name, TYPE_OF_##kind, meaning, .option = OPT_##id, .given = OPTION(OPT_##id), CAN_##access},
#define BATCH_FILE(id, name, flag, letter, variable, scontrol, meaning)                            \
    {name, TYPE_TEXT, meaning, .get = get_path, OWN(OPT_##id), .depends = OPTION(OPT_WORK_DIR)},
#define COMPUTED(...)
#define IRREGULAR(...)
#include "job/option_rows.def"
};
const size_t field_count = COUNT_OF(fields);

const struct field *field_find(const char *name)
{
    for (size_t i = 0; i < field_count; i++)
        if (strcmp(fields[i].name, name) == 0)
            return &fields[i];
    return NULL;
}

/* The options that a trace must record for the field to be known. */
static option_set options_behind(const struct field *field)
{
    if (field->given & GPU_OPTIONS & GRES_OPTIONS)
        return GPU_OPTIONS | field->given;
    if (field->given & MEMORY_OPTIONS)
        return MEMORY_OPTIONS;
    /* GPUs that a trace does not record leave the CPUs known. */
    if (field->given)
        return field->given & ~GPU_OPTIONS;
    return field->depends;
}

static bool is_unknown(const struct rule_run *run, const struct field *field)
{
    option_set options = options_behind(field);

    if (!(options & run->evaluation->context->unknown_options))
        return false;
    if (field->depends != LAYOUT_OPTIONS)
        return true;
    /* One way of asking is enough to go by, and the fewest nodes follow from the tasks. */
    if (options & OPTION(OPT_MIN_NODES))
        options |= OPTION(OPT_TASKS);
    return !(options & job_of(run)->present);
}

struct value field_get(struct rule_run *run, const struct field *field)
{
    const bool may_have_changed =
        ((field->given | field->depends) & run->candidate->uncertain) != 0;

    if (may_have_changed || is_unknown(run, field))
        run->unsure = true;
    if (field->get)
        return field->get(run, field);
    return option_value(run, job_of(run), field);
}

#include "rules/fields.h"

#include <string.h>

#include "job/derive.h"
#include "rules/long_text.h"

#define GETTER(name)                                                                               \
    static struct value name(struct rule_run *run,                                                 \
                             __attribute__((unused)) const struct field *field)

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

GETTER(with_defaults)
{
    const bool stands_as_stated =
        job_has(job_of(run), OPT_TIME) && !job_has(job_of(run), OPT_TIME_MIN);

    if (stands_as_stated)
        return option_value(run, job_of(run), field);
    return option_value(run, &run_with_defaults(run)->job, field);
}

GETTER(user)
{
    run_need(run, FACT_USER);
    return text_value(run->evaluation->context->user);
}

GETTER(uid)
{
    const int64_t id = run->evaluation->context->uid;

    /* Every job has an owner, but a trace need not record the id. */
    run->unsure |= id < 0 && run->evaluation->context->unknown_options;
    return id < 0 ? (struct value){0} : amount(TYPE_NUMBER, id);
}

GETTER(group)
{
    run_need(run, FACT_GROUPS);
    return text_value(run->evaluation->context->group);
}

GETTER(groups)
{
    run_need(run, FACT_GROUPS);
    return list_value(run->evaluation->context->groups);
}

GETTER(account)
{
    if (job_has(job_of(run), OPT_ACCOUNT))
        return text_value(job_text(job_of(run), OPT_ACCOUNT));
    run_need(run, FACT_DEFAULT_ACCOUNT);
    return text_value(run->evaluation->context->default_account);
}

GETTER(qos)
{
    const struct context *const context = run->evaluation->context;

    if (job_has(job_of(run), OPT_QOS))
        return text_value(job_text(job_of(run), OPT_QOS));
    run_need(run, FACT_DEFAULT_QOS);
    if (!context->default_qos)
        return (struct value){0};
    return text_value(
        context->default_qos(context->data, account(run, field).text, run->candidate->name));
}

GETTER(partition)
{
    run->unsure |= run->candidate->name_is_unknown;
    return text_value(run->candidate->name);
}

GETTER(partitions)
{
    run->unsure |= run->candidate->name_is_unknown;
    return list_value(run->candidate->partitions);
}

GETTER(interactive)
{
    run_need(run, FACT_COMMAND);
    return bool_value(job_of(run)->origin == ORIGIN_INTERACTIVE ||
                      job_of(run)->origin == ORIGIN_STEP);
}

GETTER(step)
{
    return bool_value(job_of(run)->origin == ORIGIN_STEP);
}

GETTER(cron)
{
    run_need(run, FACT_COMMAND);
    return bool_value(job_of(run)->origin == ORIGIN_CRON);
}

GETTER(heterogeneous)
{
    /* A client learns of later components only after it has shown us the first. */
    if (!job_of(run)->heterogeneous)
        run_need(run, FACT_SCRIPT);
    return bool_value(job_of(run)->heterogeneous);
}

GETTER(update)
{
    return bool_value(run->evaluation->stored != NULL);
}

GETTER(now)
{
    run_need(run, FACT_CLOCK);
    run_need(run, FACT_TIME_ZONE);
    return amount(TYPE_DATE, run->evaluation->context->now);
}

GETTER(begin)
{
    return amount(TYPE_DATE,
                  larger((int64_t)now(run, field).number, job_number(job_of(run), OPT_BEGIN, 0)));
}

GETTER(arguments)
{
    run_need(run, FACT_SCRIPT);
    return list_value(job_of(run)->arguments);
}

GETTER(modules)
{
    const struct module_loads *const loads = evaluation_modules(run->evaluation);
    struct list words = {0};

    run_need(run, FACT_SCRIPT);
    for (size_t i = 0; i < loads->count; i++)
        list_add(run->arena, &words, loads->items[i].word);
    return list_value(words);
}

GETTER(array_tasks)
{
    return amount(TYPE_NUMBER, evaluation_array_size(run->evaluation));
}

static struct layout layout_of(struct rule_run *run)
{
    return candidate_smallest_layout(run_with_defaults(run));
}

#define LAYOUT_GETTER(name, member)                                                                \
    GETTER(name)                                                                                   \
    {                                                                                              \
        return amount(field->type, layout_of(run).member);                                         \
    }
LAYOUT_GETTER(nodes, nodes)
LAYOUT_GETTER(tasks, total.tasks)
LAYOUT_GETTER(tasks_per_node, busiest.tasks)
LAYOUT_GETTER(cpus, total.cpus)
LAYOUT_GETTER(cores, total.cores)
LAYOUT_GETTER(cpus_per_node, busiest.cpus)

/* Most jobs ask for none, and then no layout is needed. */
GETTER(gpus)
{
    if (!(job_of(run)->present & GPU_OPTIONS))
        return amount(TYPE_NUMBER, 0);

    const struct layout layout = layout_of(run);
    return amount(TYPE_NUMBER, field->option == OPT_GPUS ? layout.total.gpus : layout.busiest.gpus);
}

GETTER(max_nodes)
{
    return amount(TYPE_NUMBER, job_number(job_of(run), OPT_MAX_NODES, layout_of(run).nodes));
}

/* `dividend` for each of `divisor`, and no value where either is 0. */
static struct value ratio(enum type type, int64_t dividend, int64_t divisor)
{
    return dividend > 0 && divisor > 0 ? number_value(type, (double)dividend / (double)divisor)
                                       : (struct value){0};
}

GETTER(cpus_per_task)
{
    return amount(TYPE_NUMBER, job_number(job_of(run), OPT_CPUS_PER_TASK, 1));
}

GETTER(cpus_per_gpu)
{
    const struct share total = layout_of(run).total;

    return ratio(TYPE_NUMBER, total.cpus, total.gpus);
}

GETTER(gpus_per_task)
{
    const struct share total = layout_of(run).total;

    return number_value(TYPE_NUMBER, (double)total.gpus / (double)total.tasks);
}

GETTER(threads_per_core)
{
    const struct node_type *const type = candidate_best_fit(run_with_defaults(run))->smallest;

    return amount(TYPE_NUMBER,
                  job_number(job_of(run), OPT_THREADS_PER_CORE, type ? type->threads_per_core : 1));
}

GETTER(memory)
{
    const struct layout layout = layout_of(run);

    switch (field->option) {
    case OPT_MEMORY_PER_NODE:
        return ratio(TYPE_SIZE, layout.busiest.memory_mib, 1);
    case OPT_MEMORY_PER_CPU:
        return ratio(TYPE_SIZE, layout.total.memory_mib, layout.total.cpus);
    case OPT_MEMORY_PER_GPU:
        return ratio(TYPE_SIZE, layout.total.memory_mib, layout.total.gpus);
    default:
        return ratio(TYPE_SIZE, layout.total.memory_mib, 1);
    }
}

GETTER(all_memory)
{
    return bool_value(job_number(job_of(run), OPT_MEMORY_PER_NODE, 1) == 0);
}

GETTER(exclusive)
{
    const struct job *const job = &run_with_defaults(run)->job;

    /* A partition's OverSubscribe=EXCLUSIVE is no doing of the user's, so it is not counted. */
    return bool_value(job_is_exclusive(job) || job_has(job, OPT_CORE_SPEC));
}

GETTER(sharing)
{
    return text_value(job_format(run->arena, &run_with_defaults(run)->job, OPT_SHARING));
}

GETTER(requeue)
{
    return job_has(job_of(run), OPT_REQUEUE) ? option_value(run, job_of(run), field)
                                             : (struct value){0};
}

GETTER(gpu_type)
{
    return text_value(run_gpu_type(run));
}

GETTER(gres)
{
    const struct demand *const demand = &candidate_placement(run->candidate)->demand;
    struct list names = {0};

    for (size_t i = 0; i < demand->gres_count; i++)
        list_add_new(run->arena, &names, demand->gres[i].name);
    return list_value(names);
}

GETTER(features)
{
    const struct list names =
        constraint_features(run->arena, job_text(job_of(run), OPT_CONSTRAINT));

    run_spend(run, STEPS_PER_ITEM_SPLIT * names.count);
    return list_value(names);
}

GETTER(licenses)
{
    struct list names = list_split(run->arena, job_text(job_of(run), OPT_LICENSES), ",;|");

    for (size_t i = 0; i < names.count; i++)
        names.items[i] = text_copy(run->arena, names.items[i], strcspn(names.items[i], ":=*"));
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
    {"partition", TYPE_TEXT, "The member of the partition list that is being judged.",
     .get = partition, OWN(OPT_PARTITION), .is_list = true},
    {"partitions", TYPE_LIST, "The whole partition list.", .get = partitions,
     .given = OPTION(OPT_PARTITION)},

    {"interactive", TYPE_BOOL, "It comes from srun or salloc.", .get = interactive},
    {"step", TYPE_BOOL, "It is an srun inside an allocation.", .get = step},
    {"cron", TYPE_BOOL, "It comes from scrontab.", .get = cron},
    {"heterogeneous", TYPE_BOOL, "It is a component of a heterogeneous job.", .get = heterogeneous},
    {"update", TYPE_BOOL, "A stored job is being updated.", .get = update},
    {"array_size", TYPE_NUMBER, "The tasks of `--array`; 1 for any other job.", .get = array_tasks,
     .given = OPTION(OPT_ARRAY)},

    {"time", TYPE_DURATION, "The time limit, or the partition's default.", .get = with_defaults,
     OWN(OPT_TIME), .depends = OPTION(OPT_PARTITION) | OPTION(OPT_TIME_MIN)},
    {"now", TYPE_DATE, "The controller's clock.", .get = now, .facts = FACT_CLOCK},
    {"begin", TYPE_DATE, "The earliest start: `--begin`, or now.", .get = begin,
     .set = write_option, .option = OPT_BEGIN, .given = OPTION(OPT_BEGIN), .facts = FACT_CLOCK},

    {"nodes", TYPE_NUMBER, "The fewest nodes that hold the job. Writing it fixes the count.",
     .get = nodes, .set = write_nodes, .option = OPT_MIN_NODES, .given = NODE_OPTIONS, BY_LAYOUT},
    {"max_nodes", TYPE_NUMBER, "The top of a node range; else the same as `nodes`.",
     .get = max_nodes, .set = write_nodes, .option = OPT_MAX_NODES, .given = OPTION(OPT_MAX_NODES),
     BY_LAYOUT},
    {"tasks", TYPE_NUMBER, "Tasks in all.", .get = tasks, OWN(OPT_TASKS), BY_LAYOUT},
    {"tasks_per_node", TYPE_NUMBER, "Tasks on the busiest node.", .get = tasks_per_node,
     OWN(OPT_TASKS_PER_NODE), BY_LAYOUT},
    {"cpus", TYPE_NUMBER, "CPUs in all; for an exclusive job, those of its nodes.", .get = cpus,
     .given = CPU_OPTIONS, BY_LAYOUT},
    {"cores", TYPE_NUMBER, "The same in cores, where a CPU is a thread.", .get = cores,
     .given = CPU_OPTIONS, BY_LAYOUT},
    {"cpus_per_node", TYPE_NUMBER, "CPUs on the busiest node.", .get = cpus_per_node,
     .given = CPU_OPTIONS, BY_LAYOUT},
    {"cpus_per_task", TYPE_NUMBER, "`--cpus-per-task`, or 1.", .get = cpus_per_task,
     OWN(OPT_CPUS_PER_TASK)},
    {"cpus_per_gpu", TYPE_NUMBER, "`cpus` / `gpus`.", .get = cpus_per_gpu, OWN(OPT_CPUS_PER_GPU),
     BY_LAYOUT},
    {"threads_per_core", TYPE_NUMBER, "`--threads-per-core` or `--hint`, or the node's.",
     .get = threads_per_core, OWN(OPT_THREADS_PER_CORE), BY_LAYOUT},
    {"exclusive", TYPE_BOOL, "It takes whole nodes; `--exclusive=user` does not.", .get = exclusive,
     .set = write_exclusive, .option = OPT_SHARING, .given = OPTION(OPT_SHARING),
     .depends = OPTION(OPT_PARTITION) | OPTION(OPT_CORE_SPEC)},
    {"sharing", TYPE_TEXT, "exclusive, oversubscribe, user, mcs or topo.", .get = sharing,
     .given = OPTION(OPT_SHARING), .depends = OPTION(OPT_PARTITION)},
    {"overcommit", TYPE_BOOL, "`--overcommit`.", .option = OPT_OVERCOMMIT,
     .given = OPTION(OPT_OVERCOMMIT)},

    {"gpus", TYPE_NUMBER, "GPUs in all, by any option; 0 for a CPU-only job.", .get = gpus,
     .set = write_gpus, .option = OPT_GPUS, .given = GPU_OPTIONS, BY_LAYOUT},
    {"gpus_per_node", TYPE_NUMBER, "GPUs on the busiest node.", .get = gpus, .set = write_gpus,
     .option = OPT_GPUS_PER_NODE, .given = OPTION(OPT_GPUS_PER_NODE), BY_LAYOUT},
    {"gpus_per_task", TYPE_NUMBER, "`gpus` / `tasks`.", .get = gpus_per_task,
     .given = OPTION(OPT_GPUS_PER_TASK), BY_LAYOUT},
    {"gpu_type", TYPE_TEXT,
     "The GPU type that the job names. With several, the rule runs for each.", .get = gpu_type,
     .set = write_gpu_type, .option = OPT_GPUS, .depends = GPU_OPTIONS},
    {"gres", TYPE_LIST,
     "The names of its generic resources, `gpu` included. Write `name:count`, per node.",
     .get = gres, .set = write_gres, .option = OPT_GRES, .given = GRES_OPTIONS,
     .depends = GPU_OPTIONS, .is_list = true},

    {"memory", TYPE_SIZE, "Memory in all, by any option or by the partition's default.",
     .get = memory, .given = MEMORY_OPTIONS, BY_LAYOUT},
    {"memory_per_node", TYPE_SIZE, "Memory on the busiest node.", .get = memory,
     OWN(OPT_MEMORY_PER_NODE), BY_LAYOUT},
    {"memory_per_cpu", TYPE_SIZE, "`memory` / `cpus`.", .get = memory, OWN(OPT_MEMORY_PER_CPU),
     BY_LAYOUT},
    {"memory_per_gpu", TYPE_SIZE, "`memory` / `gpus`.", .get = memory, OWN(OPT_MEMORY_PER_GPU),
     BY_LAYOUT},
    {"all_memory", TYPE_BOOL, "It asks for all of a node's memory, with a 0.", .get = all_memory,
     .depends = MEMORY_OPTIONS},

    {"features", TYPE_LIST, "The features that the constraint names.", .get = features,
     .given = OPTION(OPT_CONSTRAINT)},
    {"licenses", TYPE_LIST, "The names of its licences. Write `name:count`.", .get = licenses,
     OWN(OPT_LICENSES), .is_list = true},

    {"admin_comment", TYPE_TEXT, "A comment that users cannot write.", OWN(OPT_ADMIN_COMMENT),
     .is_list = true},
    {"work_dir", TYPE_TEXT, "The working directory.", .option = OPT_WORK_DIR,
     .depends = OPTION(OPT_WORK_DIR)},
    {"arguments", TYPE_LIST, "The batch script's arguments.", .get = arguments},
    {"script_lines", TYPE_LIST, "The lines of the batch script.", .get = read_script_lines,
     .facts = FACT_SCRIPT, .is_long = true},
    {"modules", TYPE_LIST, "The modules that the batch script loads.", .get = modules},
    {"mail_type", TYPE_LIST, "`--mail-type`, with ALL spelt out.", OWN(OPT_MAIL_TYPE),
     .any_case = true, .is_list = true},
    {"nice", TYPE_NUMBER, "`--nice`.", OWN(OPT_NICE)},
    {"requeue", TYPE_BOOL, "`--requeue` or `--no-requeue`.", .get = requeue, OWN(OPT_REQUEUE)},
    {"held", TYPE_BOOL, "It is submitted held.", .option = OPT_HOLD, .given = OPTION(OPT_HOLD)},

#define PLAIN(id, name, kind, most, flag, letter, variable, scontrol, access, meaning)             \
    {name, TYPE_OF_##kind, meaning, .option = OPT_##id, .given = OPTION(OPT_##id), CAN_##access},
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

struct value field_get(struct rule_run *run, const struct field *field)
{
    /* GPUs that a trace does not record leave the CPUs known, but not the GPUs. */
    const option_set own = field->given & GPU_OPTIONS & GRES_OPTIONS ? GPU_OPTIONS | field->given
                           : field->given & MEMORY_OPTIONS           ? MEMORY_OPTIONS
                           : field->given                            ? field->given & ~GPU_OPTIONS
                                                                     : field->depends;
    /* One way of asking is enough to go by, and the fewest nodes follow from the tasks. */
    const option_set telling = own & OPTION(OPT_MIN_NODES) ? own | OPTION(OPT_TASKS) : own;

    run->unsure |= ((field->given | field->depends) & run->candidate->uncertain) ||
                   ((own & run->evaluation->context->unknown_options) &&
                    !(field->depends == LAYOUT_OPTIONS && (telling & job_of(run)->present)));
    return field->get ? field->get(run, field) : option_value(run, job_of(run), field);
}

/* The table of sbatch's options, and how each value is read. */
#include "job/sbatch.h"

#include <string.h>
#include <strings.h>

#include "job/gres.h"

enum {
    NICE_WITH_NO_VALUE = 100
};

/* Defines the `store` of an sbatch_option. Few of them use every parameter. */
#define STORE(name)                                                                                \
    static bool name(__attribute__((unused)) struct arena *arena, struct job *job,                 \
                     __attribute__((unused)) const struct sbatch_option *option,                   \
                     __attribute__((unused)) const char *value)

static bool set_within_range(struct job *job, enum job_option option, int64_t number)
{
    const bool is_no_time_limit = number == UNLIMITED && option_table[option].kind == KIND_TIME;

    job_set_number(job, option, number);
    return number <= option_table[option].max || is_no_time_limit;
}

/* Any other spelling leaves the option out, as it needs the clock. sbatch_read() has one. */
static void set_full_date(struct job *job, enum job_option option, const char *text)
{
    int64_t date;
    bool whole_day;

    job_unset(job, OPTION(option));
    if (!date_parse(text, &date, &whole_day))
        job_set_number(job, option, date);
}

/* A value that is written as its kind of option usually is. */
STORE(by_kind)
{
    int64_t number;
    bool is_number;

    switch (option_table[option->target].kind) {
    case KIND_TEXT:
        job_set_text(job, option->target, value);
        return true;
    case KIND_DATE:
        set_full_date(job, option->target, value);
        return true;
    case KIND_SIZE:
        is_number = slurm_size_parse(value, &number);
        break;
    case KIND_TIME:
        is_number = slurm_time_parse(value, &number);
        break;
    default:
        is_number = digits_read(&value, &number) && !*value;
    }
    return is_number && set_within_range(job, option->target, number);
}

STORE(on)
{
    job_set_number(job, option->target, 1);
    return true;
}

STORE(off)
{
    job_set_number(job, option->target, 0);
    return true;
}

/* A count with an optional k or m, as --nodes and --ntasks take it. */
static bool large_count_read(const char **text, int64_t *number)
{
    if (!digits_read(text, number))
        return false;

    const char unit = letter_lower(**text);
    if (unit == 'k' || unit == 'm') {
        *number = times(*number, unit == 'k' ? 1024 : 1024 * 1024);
        ++*text;
    }
    return true;
}

STORE(tasks)
{
    int64_t number;

    return large_count_read(&value, &number) && !*value && set_within_range(job, OPT_TASKS, number);
}

/* "4", "2-8", or the sizes "1,2,4" and "2-8:2", of which the least and the most count. */
STORE(nodes)
{
    int64_t least = UNLIMITED;
    int64_t most = 0;

    for (char separator = ','; separator; separator = *value++) {
        int64_t number;
        if (!strchr(",-:", separator) || !large_count_read(&value, &number))
            return false;
        if (separator == '-' && number < least)
            return false;
        /* What follows a colon is a step, and no size. */
        if (separator != ':') {
            least = smaller(least, number);
            most = larger(most, number);
        }
    }
    job_set_number(job, OPT_MIN_NODES, least);
    return set_within_range(job, OPT_MAX_NODES, most);
}

/* sockets[:cores[:threads]], where * leaves one open. */
STORE(topology)
{
    for (enum job_option part = OPT_SOCKETS_PER_NODE; *value && part <= OPT_THREADS_PER_CORE;
         part++) {
        int64_t number;
        const bool is_open = *value == '*';
        if (!is_open && !(digits_read(&value, &number) && set_within_range(job, part, number)))
            return false;
        value += strcspn(value, ":");
        if (*value == ':')
            value++;
    }
    return !*value;
}

STORE(gpus)
{
    const enum gres_scope scope = (enum gres_scope)(option->target - OPT_GPUS);
    struct gres_list list = {0};
    const char *const other_gres = job_text(job, (enum job_option)(OPT_GRES_PER_JOB + scope));

    job_unset(job, OPTION(option->target));
    if (!gres_parse(arena, value, "gpu", &list) || !gres_parse(arena, other_gres, NULL, &list))
        return false;
    job_set_gres(arena, job, scope, &list);
    return true;
}

/* --gres and --tres-per-task share their scope with an option for GPUs alone. */
static bool set_gres_beside(struct arena *arena, struct job *job, enum gres_scope scope,
                            const char *gpu_option, const char *entries)
{
    struct gres_list list = {0};

    if (!gres_parse(arena, job_named(job, gpu_option), "gpu", &list) ||
        !gres_parse(arena, entries, NULL, &list))
        return false;
    job_set_gres(arena, job, scope, &list);
    return true;
}

STORE(gres)
{
    return set_gres_beside(arena, job, PER_NODE, "gpus-per-node",
                           strcasecmp(value, "none") == 0 ? NULL : value);
}

STORE(tres_per_task)
{
    const struct list entries = list_split(arena, value, ",");
    struct list kept = {0};

    for (size_t i = 0; i < entries.count; i++) {
        const char *const entry = entries.items[i];
        const bool counts_cpus = text_starts_with(entry, "cpu=") || text_starts_with(entry, "cpu:");
        if (text_starts_with(entry, "gres"))
            list_add(arena, &kept, entry);
        if (counts_cpus &&
            !by_kind(arena, job, sbatch_option_find("cpus-per-task"), entry + strlen("cpu=")))
            return false;
    }
    return set_gres_beside(arena, job, PER_TASK, "gpus-per-task", list_join(arena, &kept, ","));
}

/* --exclusive and --oversubscribe with no value are the kinds of sharing that have their names. */
STORE(sharing)
{
    const char *const wanted = *value ? value : option->name;

    for (int64_t i = 0; i < SHARING_COUNT; i++)
        if (strcasecmp(wanted, sharing_names[i]) == 0) {
            job_set_number(job, OPT_SHARING, i);
            return true;
        }
    return false;
}

STORE(nice)
{
    const bool negative = *value == '-';
    int64_t number = NICE_WITH_NO_VALUE;

    if (negative)
        value++;
    if (*value && !digits_read(&value, &number))
        return false;
    if (*value || number > option_table[OPT_NICE].max)
        return false;
    job_set_number(job, OPT_NICE, negative ? -number : number);
    return true;
}

const char *mail_type_normalize(struct arena *arena, const char *types)
{
    static const struct {
        const char *name;
        bool in_all;
    } known[] = {
        {"BEGIN", true},          {"END", true},
        {"FAIL", true},           {"REQUEUE", true},
        {"STAGE_OUT", true},      {"INVALID_DEPEND", true},
        {"TIME_LIMIT", false},    {"TIME_LIMIT_90", false},
        {"TIME_LIMIT_80", false}, {"TIME_LIMIT_50", false},
        {"ARRAY_TASKS", false},
    };
    const struct list given = list_split(arena, text_lower(arena, types), ",");
    struct list names = {0};

    if (given.count == 0 || list_has(&given, "none"))
        return "";
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const bool named = list_has(&given, text_lower(arena, known[i].name));
        if (named || (known[i].in_all && list_has(&given, "all")))
            list_add(arena, &names, known[i].name);
    }
    if (names.count == 0)
        return NULL;
    return list_join(arena, &names, ",");
}

STORE(mail_type)
{
    const char *const types = mail_type_normalize(arena, value);

    job_set_text(job, OPT_MAIL_TYPE, types);
    return types != NULL;
}

#define JOB(name, letter, argument, variable, store, target)                                       \
    {                                                                                              \
        name, letter, argument, variable, store, target, false                                     \
    }
#define SRUN(name, argument)                                                                       \
    {                                                                                              \
        name, 0, argument, NULL, NULL, OPTION_COUNT, true                                          \
    }

/* The table's regular rows, then the options with a syntax of their own, then srun's and salloc's.
 */
const struct sbatch_option sbatch_options[] = {
#define COMPUTED(id, name, kind, most, flag, letter, variable, ...)                                \
    JOB(flag, letter, ARGUMENT, variable, by_kind, OPT_##id),
#define PLAIN COMPUTED
#define IRREGULAR(...)
#define NO_FIELD(flag, letter, argument) JOB(flag, letter, argument, NULL, NULL, OPTION_COUNT),
#include "job/option_rows.def"
    JOB("begin", 'b', ARGUMENT, NULL, by_kind, OPT_BEGIN),
    JOB("exclusive", 0, OPTIONAL_ARGUMENT, "EXCLUSIVE", sharing, OPT_SHARING),
    JOB("extra-node-info", 'B', ARGUMENT, NULL, topology, OPT_SOCKETS_PER_NODE),
    JOB("gpus", 'G', ARGUMENT, "GPUS", gpus, OPT_GPUS),
    JOB("gpus-per-node", 0, ARGUMENT, "GPUS_PER_NODE", gpus, OPT_GPUS_PER_NODE),
    JOB("gpus-per-socket", 0, ARGUMENT, "GPUS_PER_SOCKET", gpus, OPT_GPUS_PER_SOCKET),
    JOB("gpus-per-task", 0, ARGUMENT, "GPUS_PER_TASK", gpus, OPT_GPUS_PER_TASK),
    JOB("gres", 0, ARGUMENT, "GRES", gres, OPT_GRES),
    JOB("hint", 0, ARGUMENT, "HINT", NULL, OPTION_COUNT),
    JOB("hold", 'H', NO_ARGUMENT, NULL, on, OPT_HOLD),
    JOB("mail-type", 0, ARGUMENT, NULL, mail_type, OPT_MAIL_TYPE),
    JOB("nice", 0, OPTIONAL_ARGUMENT, NULL, nice, OPT_NICE),
    JOB("no-requeue", 0, NO_ARGUMENT, "NO_REQUEUE", off, OPT_REQUEUE),
    JOB("nodes", 'N', ARGUMENT, NULL, nodes, OPT_MIN_NODES),
    JOB("ntasks", 'n', ARGUMENT, NULL, tasks, OPT_TASKS),
    JOB("ntasks-per-tres", 0, ARGUMENT, NULL, by_kind, OPT_TASKS_PER_GPU),
    JOB("overcommit", 'O', NO_ARGUMENT, "OVERCOMMIT", on, OPT_OVERCOMMIT),
    JOB("oversubscribe", 's', NO_ARGUMENT, NULL, sharing, OPT_SHARING),
    JOB("requeue", 0, OPTIONAL_ARGUMENT, "REQUEUE", on, OPT_REQUEUE),
    JOB("tasks-per-node", 0, ARGUMENT, NULL, by_kind, OPT_TASKS_PER_NODE),
    JOB("tres-per-task", 0, ARGUMENT, "TRES_PER_TASK", tres_per_task, OPT_GRES_PER_TASK),
    JOB("use-min-nodes", 0, NO_ARGUMENT, "USE_MIN_NODES", on, OPT_USE_MIN_NODES),
    SRUN("bcast", OPTIONAL_ARGUMENT),
    SRUN("bell", NO_ARGUMENT),
    SRUN("compress", OPTIONAL_ARGUMENT),
    SRUN("cpu-bind", ARGUMENT),
    SRUN("debugger-test", NO_ARGUMENT),
    SRUN("disable-status", NO_ARGUMENT),
    SRUN("epilog", ARGUMENT),
    SRUN("exact", NO_ARGUMENT),
    SRUN("external-launcher", NO_ARGUMENT),
    SRUN("het-group", ARGUMENT),
    SRUN("immediate", OPTIONAL_ARGUMENT),
    SRUN("interactive", NO_ARGUMENT),
    SRUN("jobid", ARGUMENT),
    SRUN("kill-command", OPTIONAL_ARGUMENT),
    SRUN("kill-on-bad-exit", OPTIONAL_ARGUMENT),
    SRUN("label", NO_ARGUMENT),
    SRUN("mpi", ARGUMENT),
    SRUN("multi-prog", NO_ARGUMENT),
    SRUN("no-allocate", NO_ARGUMENT),
    SRUN("no-bell", NO_ARGUMENT),
    SRUN("no-shell", NO_ARGUMENT),
    SRUN("overlap", NO_ARGUMENT),
    SRUN("preserve-env", NO_ARGUMENT),
    SRUN("prolog", ARGUMENT),
    SRUN("pty", OPTIONAL_ARGUMENT),
    SRUN("quit-on-interrupt", NO_ARGUMENT),
    SRUN("relative", ARGUMENT),
    SRUN("slurmd-debug", ARGUMENT),
    SRUN("task-epilog", ARGUMENT),
    SRUN("task-prolog", ARGUMENT),
    SRUN("unbuffered", NO_ARGUMENT),
    SRUN("whole", NO_ARGUMENT),
    SRUN("x11", OPTIONAL_ARGUMENT),
};
const size_t sbatch_option_count = COUNT_OF(sbatch_options);

static const option_set batch_files = 0
#define BATCH_FILE(id, ...) | OPTION(OPT_##id)
#define PLAIN(...)
#define COMPUTED(...)
#define IRREGULAR(...)
#include "job/option_rows.def"
    ;

option_set sbatch_unsent_options(enum job_origin origin)
{
    const bool has_script = origin == ORIGIN_BATCH || origin == ORIGIN_CRON;

    return has_script ? 0 : batch_files;
}

option_set sbatch_complete_paths(struct arena *arena, struct job *job)
{
    const char *const work_dir = job_text(job, OPT_WORK_DIR);
    option_set incomplete = 0;

    job_unset(job, sbatch_unsent_options(job->origin));
    FOR_EACH_OPTION (option, job->present & batch_files) {
        const char *const path = job_text(job, option);
        if (*path == '/')
            continue;
        if (strcasecmp(path, "none") == 0)
            job_set_text(job, option, "/dev/null");
        else if (work_dir && *work_dir == '/')
            job_set_text(job, option, text_join(arena, work_dir, '/', path));
        else
            incomplete |= OPTION(option);
    }
    return incomplete;
}

const struct sbatch_option *sbatch_option_find(const char *name)
{
    for (size_t i = 0; i < sbatch_option_count; i++)
        if (strcmp(sbatch_options[i].name, name) == 0)
            return &sbatch_options[i];
    return NULL;
}

bool sbatch_option_apply(struct arena *arena, struct job *job, const char *name, const char *value)
{
    const struct sbatch_option *const option = sbatch_option_find(name);

    job_set_named(arena, job, name, value);
    if (!option || !option->store)
        return true;
    if (value)
        return option->store(arena, job, option, value);
    if (option->store == nodes)
        job_unset(job, NODE_OPTIONS);
    else
        job_unset(job, OPTION(option->target));
    /* The GPUs of --gres go with it, and those of --gpus-per-node stay. */
    if (option->store == gres)
        return gres(arena, job, option, "");
    return true;
}

#include "job/job.h"

#include <inttypes.h>
#include <string.h>

/* The largest values below Slurm's sentinels, and its limit on most strings. */
#define MAX_16 INT64_C(0xfffd)
#define MAX_32 INT64_C(0x7fffffff)
#define MAX_TEXT 1024
#define MAX_NODELIST (INT64_C(1024) * 1024)

const char *const sharing_names[SHARING_COUNT] = {"exclusive", "oversubscribe", "user", "mcs",
                                                  "topo"};

const char *const command_names[COMMAND_COUNT] = {"sbatch", "salloc", "srun", "step", "scrontab"};
const enum job_origin command_origins[COMMAND_COUNT] = {
    ORIGIN_BATCH, ORIGIN_INTERACTIVE, ORIGIN_INTERACTIVE, ORIGIN_STEP, ORIGIN_CRON};

const struct option_info option_table[OPTION_COUNT] = {
    [OPT_PARTITION] = {"partition", "partition", KIND_TEXT, MAX_TEXT},
    [OPT_ACCOUNT] = {"account", "account", KIND_TEXT, MAX_TEXT},
    [OPT_QOS] = {"qos", "qos", KIND_TEXT, MAX_TEXT},
    [OPT_RESERVATION] = {"reservation", "reservation", KIND_TEXT, MAX_TEXT},
    [OPT_WCKEY] = {"wckey", "wckey", KIND_TEXT, MAX_TEXT},
    [OPT_JOB_NAME] = {"job_name", "job-name", KIND_TEXT, MAX_TEXT},
    [OPT_COMMENT] = {"comment", "comment", KIND_TEXT, MAX_TEXT},
    [OPT_ADMIN_COMMENT] = {"admin_comment", NULL, KIND_TEXT, MAX_TEXT},
    [OPT_CONSTRAINT] = {"constraint", "constraint", KIND_TEXT, MAX_TEXT},
    [OPT_PREFER] = {"prefer", "prefer", KIND_TEXT, MAX_TEXT},
    [OPT_LICENSES] = {"licenses", "licenses", KIND_TEXT, MAX_TEXT},
    [OPT_NODELIST] = {"nodelist", "nodelist", KIND_TEXT, MAX_NODELIST},
    [OPT_EXCLUDE] = {"exclude", "exclude", KIND_TEXT, MAX_NODELIST},
    [OPT_WORK_DIR] = {"work_dir", "chdir", KIND_TEXT, 4096},
    [OPT_MAIL_USER] = {"mail_user", "mail-user", KIND_TEXT, MAX_TEXT},
    [OPT_MAIL_TYPE] = {"mail_type", "mail-type", KIND_TEXT, MAX_TEXT},
    [OPT_DEPENDENCY] = {"dependency", "dependency", KIND_TEXT, INT64_C(128) * 1024},
    [OPT_ARRAY] = {"array", "array", KIND_TEXT, 4096},
    [OPT_GPUS] = {"gpus", "gpus", KIND_TEXT, MAX_TEXT},
    [OPT_GPUS_PER_NODE] = {"gpus_per_node", "gpus-per-node", KIND_TEXT, MAX_TEXT},
    [OPT_GPUS_PER_SOCKET] = {"gpus_per_socket", "gpus-per-socket", KIND_TEXT, MAX_TEXT},
    [OPT_GPUS_PER_TASK] = {"gpus_per_task", "gpus-per-task", KIND_TEXT, MAX_TEXT},
    [OPT_GRES_PER_JOB] = {"gres_per_job", NULL, KIND_TEXT, MAX_TEXT},
    [OPT_GRES] = {"gres", "gres", KIND_TEXT, MAX_TEXT},
    [OPT_GRES_PER_SOCKET] = {"gres_per_socket", NULL, KIND_TEXT, MAX_TEXT},
    [OPT_GRES_PER_TASK] = {"gres_per_task", NULL, KIND_TEXT, MAX_TEXT},
    [OPT_TIME] = {"time", "time", KIND_TIME, MAX_32},
    [OPT_TIME_MIN] = {"time_min", "time-min", KIND_TIME, MAX_32},
    [OPT_BEGIN] = {"begin", NULL, KIND_DATE, UNLIMITED},
    [OPT_MIN_NODES] = {"min_nodes", NULL, KIND_COUNT, MAX_32},
    [OPT_MAX_NODES] = {"max_nodes", NULL, KIND_COUNT, MAX_32},
    [OPT_USE_MIN_NODES] = {"use_min_nodes", NULL, KIND_FLAG, 1},
    [OPT_TASKS] = {"tasks", "ntasks", KIND_COUNT, MAX_32},
    [OPT_TASKS_PER_NODE] = {"tasks_per_node", "ntasks-per-node", KIND_COUNT, MAX_16},
    [OPT_TASKS_PER_SOCKET] = {"tasks_per_socket", "ntasks-per-socket", KIND_COUNT, MAX_16},
    [OPT_TASKS_PER_CORE] = {"tasks_per_core", "ntasks-per-core", KIND_COUNT, MAX_16},
    [OPT_TASKS_PER_GPU] = {"tasks_per_gpu", "ntasks-per-gpu", KIND_COUNT, MAX_16},
    [OPT_CPUS] = {"cpus", NULL, KIND_COUNT, MAX_32},
    [OPT_CPUS_PER_TASK] = {"cpus_per_task", "cpus-per-task", KIND_COUNT, MAX_16},
    [OPT_CPUS_PER_GPU] = {"cpus_per_gpu", "cpus-per-gpu", KIND_COUNT, MAX_16},
    [OPT_MIN_CPUS_PER_NODE] = {"min_cpus_per_node", "mincpus", KIND_COUNT, MAX_16},
    [OPT_SOCKETS_PER_NODE] = {"sockets_per_node", "sockets-per-node", KIND_COUNT, MAX_16},
    [OPT_CORES_PER_SOCKET] = {"cores_per_socket", "cores-per-socket", KIND_COUNT, MAX_16},
    [OPT_THREADS_PER_CORE] = {"threads_per_core", "threads-per-core", KIND_COUNT, MAX_16},
    [OPT_CORE_SPEC] = {"core_spec", NULL, KIND_COUNT, MAX_16},
    [OPT_OVERCOMMIT] = {"overcommit", NULL, KIND_FLAG, 1},
    [OPT_SHARING] = {"sharing", NULL, KIND_SHARING, SHARING_COUNT - 1},
    [OPT_MEMORY_PER_NODE] = {"memory_per_node", "mem", KIND_SIZE, UNLIMITED},
    [OPT_MEMORY_PER_CPU] = {"memory_per_cpu", "mem-per-cpu", KIND_SIZE, UNLIMITED},
    [OPT_MEMORY_PER_GPU] = {"memory_per_gpu", "mem-per-gpu", KIND_SIZE, UNLIMITED},
    [OPT_TMP] = {"tmp", "tmp", KIND_SIZE, MAX_32},
    [OPT_NICE] = {"nice", NULL, KIND_COUNT, MAX_32 - 3},
    [OPT_REQUEUE] = {"requeue", NULL, KIND_FLAG, 1},
    [OPT_HOLD] = {"held", NULL, KIND_FLAG, 1},
};

void job_set_number(struct job *job, enum job_option option, int64_t number)
{
    if (OPTION(option) & MEMORY_OPTIONS)
        job_unset(job, MEMORY_OPTIONS);
    job->values[option].number = smaller(number, UNLIMITED);
    job->present |= OPTION(option);
}

void job_set_text(struct job *job, enum job_option option, const char *text)
{
    job->values[option].text = text;
    if (text && *text)
        job->present |= OPTION(option);
    else
        job_unset(job, OPTION(option));
}

void job_copy_options(struct job *job, const struct job *from, option_set options)
{
    for (option_set left = options & from->present; left; left &= left - 1)
        job->values[__builtin_ctzll(left)] = from->values[__builtin_ctzll(left)];
    job->present = (job->present & ~options) | (from->present & options);
}

option_set job_differences(const struct job *a, const struct job *b)
{
    option_set differences = a->present ^ b->present;

    for (option_set left = a->present & b->present; left; left &= left - 1) {
        const int option = __builtin_ctzll(left);
        const bool same = option < OPT_TIME
                              ? text_equal(a->values[option].text, b->values[option].text)
                              : a->values[option].number == b->values[option].number;
        if (!same)
            differences |= OPTION(option);
    }
    return differences;
}

const char *job_format(struct arena *arena, const struct job *job, enum job_option option)
{
    if (!job_has(job, option))
        return NULL;
    if (option_table[option].kind == KIND_TEXT)
        return job->values[option].text;

    const int64_t number = job->values[option].number;
    switch (option_table[option].kind) {
    case KIND_SIZE:
        return size_format(arena, number);
    case KIND_TIME:
        return duration_format(arena, number);
    case KIND_DATE:
        return date_format(arena, number);
    case KIND_FLAG:
        return number ? "true" : "false";
    case KIND_SHARING:
        return sharing_names[number];
    default:
        return text_format(arena, "%" PRId64, number);
    }
}

const char *job_format_options(struct arena *arena, const struct job *job, option_set options)
{
    struct list parts = {0};

    for (enum job_option option = 0; option < OPTION_COUNT; option++)
        if (options & OPTION(option))
            list_add(arena, &parts,
                     text_format(arena, "%s=%s", option_table[option].name,
                                 job_has(job, option) ? job_format(arena, job, option) : ""));
    return list_join(arena, &parts, " ");
}

const char *job_named(const struct job *job, const char *name)
{
    for (const struct named_option *option = job->named; option; option = option->older)
        if (strcmp(option->name, name) == 0)
            return option->value;
    return NULL;
}

void job_set_named(struct arena *arena, struct job *job, const char *name, const char *value)
{
    struct named_option *const option = ARENA_NEW(arena, struct named_option, 1);

    *option = (struct named_option){job->named, name, value};
    job->named = option;
}

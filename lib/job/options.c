/* The table of sbatch's options. */
#include "job/sbatch.h"

#include <string.h>
#include <strings.h>

#include "job/values.h"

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
    JOB(flag, letter, (kind) == KIND_FLAG ? NO_ARGUMENT : ARGUMENT, variable, store_by_kind,       \
        OPT_##id),
#define PLAIN COMPUTED
#define OWN_SYNTAX(...)
#define IRREGULAR(...)
#define NO_FIELD(flag, letter, argument) JOB(flag, letter, argument, NULL, NULL, OPTION_COUNT),
#include "job/option_rows.def"
    JOB("begin", 'b', ARGUMENT, NULL, store_by_kind, OPT_BEGIN),
    JOB("cluster", 0, ARGUMENT, NULL, store_by_kind, OPT_CLUSTERS),
    JOB("consolidate-segments", 0, NO_ARGUMENT, "CONSOLIDATE_SEGMENTS", store_job_flag,
        OPT_JOB_FLAGS),
    JOB("cpu-freq", 0, ARGUMENT, "CPU_FREQ_REQ", store_cpu_freq, OPT_CPU_FREQ_MAX),
    JOB("delay-boot", 0, ARGUMENT, "DELAY_BOOT", store_wait, OPT_DELAY_BOOT),
    JOB("exclusive", 0, OPTIONAL_ARGUMENT, "EXCLUSIVE", store_sharing, OPT_SHARING),
    JOB("extra-node-info", 'B', ARGUMENT, NULL, store_topology, OPT_SOCKETS_PER_NODE),
    JOB("gpu-bind", 0, ARGUMENT, "GPU_BIND", store_gpu_bind, OPT_TRES_BIND),
    JOB("gpu-freq", 0, ARGUMENT, "GPU_FREQ", store_gpu_freq, OPT_TRES_FREQ),
    JOB("gpus", 'G', ARGUMENT, "GPUS", store_gpus, OPT_GPUS),
    JOB("gpus-per-node", 0, ARGUMENT, "GPUS_PER_NODE", store_gpus, OPT_GPUS_PER_NODE),
    JOB("gpus-per-socket", 0, ARGUMENT, "GPUS_PER_SOCKET", store_gpus, OPT_GPUS_PER_SOCKET),
    JOB("gpus-per-task", 0, ARGUMENT, "GPUS_PER_TASK", store_gpus, OPT_GPUS_PER_TASK),
    JOB("gres", 0, ARGUMENT, "GRES", store_gres, OPT_GRES),
    JOB("hint", 0, ARGUMENT, "HINT", NULL, OPTION_COUNT),
    JOB("hold", 'H', NO_ARGUMENT, NULL, store_by_kind, OPT_HOLD),
    JOB("kill-on-invalid-dep", 0, ARGUMENT, NULL, store_job_flag, OPT_JOB_FLAGS),
    JOB("licenses", 'L', ARGUMENT, NULL, store_licenses, OPT_LICENSES),
    JOB("mail-type", 0, ARGUMENT, NULL, store_by_kind, OPT_MAIL_TYPE),
    JOB("nice", 0, OPTIONAL_ARGUMENT, NULL, store_nice, OPT_NICE),
    JOB("no-requeue", 0, NO_ARGUMENT, "NO_REQUEUE", store_off, OPT_REQUEUE),
    JOB("nodefile", 'F', ARGUMENT, NULL, store_node_file, OPT_NODELIST),
    JOB("nodes", 'N', ARGUMENT, NULL, store_nodes, OPT_MIN_NODES),
    JOB("ntasks", 'n', ARGUMENT, NULL, store_tasks, OPT_TASKS),
    JOB("ntasks-per-tres", 0, ARGUMENT, NULL, store_by_kind, OPT_TASKS_PER_GPU),
    JOB("overcommit", 'O', NO_ARGUMENT, "OVERCOMMIT", store_by_kind, OPT_OVERCOMMIT),
    JOB("oversubscribe", 's', NO_ARGUMENT, NULL, store_sharing, OPT_SHARING),
    JOB("priority", 0, ARGUMENT, NULL, store_priority, OPT_PRIORITY),
    JOB("requeue", 0, OPTIONAL_ARGUMENT, "REQUEUE", store_requeue, OPT_REQUEUE),
    JOB("resources", 0, ARGUMENT, NULL, store_licenses, OPT_LICENSES),
    JOB("spread-job", 0, NO_ARGUMENT, "SPREAD_JOB", store_job_flag, OPT_JOB_FLAGS),
    JOB("spread-segments", 0, NO_ARGUMENT, "SPREAD_SEGMENTS", store_job_flag, OPT_JOB_FLAGS),
    JOB("stepmgr", 0, NO_ARGUMENT, NULL, store_job_flag, OPT_JOB_FLAGS),
    JOB("switches", 0, ARGUMENT, "REQ_SWITCH", store_switches, OPT_SWITCHES),
    JOB("tasks-per-node", 0, ARGUMENT, NULL, store_by_kind, OPT_TASKS_PER_NODE),
    JOB("tres-per-task", 0, ARGUMENT, "TRES_PER_TASK", store_tres_per_task, OPT_GRES_PER_TASK),
    JOB("use-min-nodes", 0, NO_ARGUMENT, "USE_MIN_NODES", store_by_kind, OPT_USE_MIN_NODES),
    {"immediate", 0, OPTIONAL_ARGUMENT, NULL, store_immediate, OPT_IMMEDIATE, true},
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

static void take_away_job_flag(struct arena *arena, struct job *job, const char *name)
{
    const struct list flags = list_split(arena, job_text(job, OPT_JOB_FLAGS), ",");
    const char *kept = NULL;

    /* A flag's opposite has its name, after "no-". */
    for (size_t i = 0; i < flags.count; i++)
        if (!strstr(flags.items[i], name))
            kept = text_join(arena, kept, ',', flags.items[i]);
    job_set_text(job, OPT_JOB_FLAGS, kept);
}

static void take_away(struct arena *arena, struct job *job, const struct sbatch_option *option)
{
    /* These two share their target with another option, whose part stays. */
    const bool shares_target = option->store == store_gres || option->store == store_licenses;

    if (shares_target)
        option->store(arena, job, option, "");
    else if (option->store == store_job_flag)
        take_away_job_flag(arena, job, option->name);
    else if (option->store == store_nodes)
        job_unset(job, NODE_OPTIONS);
    else if (option->store == store_cpu_freq)
        job_unset(job, CPU_FREQ_OPTIONS);
    else
        job_unset(job, OPTION(option->target));
}

bool sbatch_option_apply(struct arena *arena, struct job *job, const char *name, const char *value)
{
    const struct sbatch_option *const option = sbatch_option_find(name);

    job_set_named(arena, job, name, value);
    if (!option || !option->store)
        return true;
    if (value)
        return option->store(arena, job, option, value);
    take_away(arena, job, option);
    return true;
}

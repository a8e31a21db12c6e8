#include "plugins/common/submission.h"

#include "job/derive.h"
#include "job/directives.h"
#include "plugins/common/tres.h"
#include "plugins/common/variables.h"

/* Later components of a heterogeneous batch job have no script, but they have an environment. */
static enum job_origin origin_of(const job_desc_msg_t *descriptor)
{
    if (descriptor->bitflags & CRON_JOB)
        return ORIGIN_CRON;
    if (descriptor->script || descriptor->env_size > 0 || (descriptor->bitflags & EXTERNAL_JOB))
        return ORIGIN_BATCH;
    return ORIGIN_INTERACTIVE;
}

void submission_read(struct arena *arena, const job_desc_msg_t *descriptor,
                     const struct policy *policy, struct reading *reading)
{
    struct job *const job = &reading->job;

    descriptor_read(arena, descriptor, reading);
    job->origin = origin_of(descriptor);
    /* scrontab's entries leave the offset at 0. */
    job->heterogeneous = descriptor->het_job_offset != NO_VAL && job->origin != ORIGIN_CRON;
    job->component = job->heterogeneous ? descriptor->het_job_offset : 0;
    job->script = descriptor->script;
    job->spank_env = variables_of_spank(arena, descriptor);
    if (descriptor->environment)
        job->environment =
            (struct list){(const char **)descriptor->environment, descriptor->env_size};
    if (descriptor->argc > 0 && job->origin == ORIGIN_BATCH)
        job->script_path = descriptor->argv[0];
    for (uint32_t i = 1; i < descriptor->argc && job->origin == ORIGIN_BATCH; i++)
        list_add(arena, &job->arguments, descriptor->argv[i] ? descriptor->argv[i] : "");
    variables_read_site_options(arena, descriptor, policy, job);
    job_settle(arena, job);

    /* A client raises --mincpus only to --cpus-per-task, so any more is the user's own. */
    const int64_t min_cpus = job_number(job, OPT_MIN_CPUS_PER_NODE, 0);
    job_drop_implied_cpus(arena, job);
    if (min_cpus > job_number(job, OPT_CPUS_PER_TASK, 1))
        job_set_number(job, OPT_MIN_CPUS_PER_NODE, min_cpus);
}

static void flag_set(job_desc_msg_t *descriptor, uint64_t flag, bool on)
{
    descriptor->bitflags = on ? descriptor->bitflags | flag : descriptor->bitflags & ~flag;
}

bool submission_write(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                      option_set changed)
{
    const bool resized = (changed & NODE_OPTIONS) != 0;
    /* Settling may have stated these, and Slurm would work them out anew from the changes. */
    const option_set pinned =
        changed & (SHAPE_OPTIONS | GPU_OPTIONS) ? NODE_OPTIONS | OPTION(OPT_TASKS) : 0;

    if (!changed)
        return true;
    descriptor_write(arena, descriptor, job, changed | pinned, AS_UNSET);
    if (resized && !descriptor_fit_sizes(arena, descriptor))
        return false;
    if (pinned) {
        descriptor->min_cpus = descriptor_min_cpus(job);
        descriptor->pn_min_cpus = descriptor_min_cpus_per_node(job);
        flag_set(descriptor, JOB_NTASKS_SET, job_has(job, OPT_TASKS));
    }
    if (changed & OPTION(OPT_CPUS_PER_TASK)) {
        const char *const tres =
            tres_with_cpus(arena, descriptor->tres_per_task, job_number(job, OPT_CPUS_PER_TASK, 0));
        host_text_set(&descriptor->tres_per_task, *tres ? tres : NULL);
        flag_set(descriptor, JOB_CPUS_SET, job_has(job, OPT_CPUS_PER_TASK));
    }
    if ((changed & OPTION(OPT_GPUS_PER_TASK)) && descriptor->tres_bind) {
        const char *const binding =
            tres_rebind(arena, descriptor->tres_bind, job_gpus(arena, job, PER_TASK));
        host_text_set(&descriptor->tres_bind, *binding ? binding : NULL);
    }
    if (changed & OPTION(OPT_USE_MIN_NODES))
        flag_set(descriptor, USE_MIN_NODES, job_number(job, OPT_USE_MIN_NODES, 0) != 0);
    variables_follow_job(arena, descriptor, job, changed);
    if (changed & OPTION(OPT_VARIABLES))
        variables_apply_changes(arena, descriptor, job);
    if ((changed & OPTIONS_BETWEEN(OPT_SCRIPT_HEADER, OPT_SCRIPT_FOOTER)) && descriptor->script) {
        host_text_set(&descriptor->script, script_with_additions(arena, descriptor->script, job));
        /* slurmdbd files scripts by hash. This keeps ours apart from jobs with the old script. */
        descriptor->script_hash.type = 0;
    }
    return true;
}

#include "plugins/common/variables.h"

#include <inttypes.h>
#include <string.h>

#include "job/environment.h"
#include "job/numbers.h"
#include "job/ranges.h"
#include "plugins/common/descriptor.h"
#include "plugins/common/relay.h"

/* Slurm puts this before each name in SPANK's list, for some requests before we see them. */
#define SPANK_PREFIX "SPANK_"
#define NOTE_RECORD "SPOLICY_RECORD"
#define NOTE_OPTION "SPOLICY_KEPT_"
#define NOTE_TOPO "SPOLICY_EXCLUSIVE_TOPO"
#define NOTE_ADMIN_COMMENT "SPOLICY_ADMIN_COMMENT"
#define NOTE_SIZES "SPOLICY_SIZES"
#define NOTE_ARRAY "SPOLICY_ARRAY"
#define NOTE_HETEROGENEOUS "SPOLICY_HETEROGENEOUS"
#define NOTE_TASKS_PER_GPU "SPOLICY_TASKS_PER_GPU"

enum {
    MAX_NOTE_BYTES = 256
};

/* What to do when an option changes. Slurm itself sets the tasks and the memory again at launch. */
static const struct {
    const char *name;
    option_set options;
    enum {
        REPLACE, /* steps inherit it from the job anyway */
        ADD,
        REMOVE /* it may have come from a job that submitted this one, and srun refuses two kinds */
    } action;
    enum job_option value;
} followers[] = {
#define FOLLOWS(option, action) OPTION(option), action, option
    {"SLURM_JOB_NAME", FOLLOWS(OPT_JOB_NAME, REPLACE)},
    {"SLURM_NTASKS", FOLLOWS(OPT_TASKS, REPLACE)},
    {"SLURM_NPROCS", FOLLOWS(OPT_TASKS, REPLACE)},
    {"SLURM_NTASKS_PER_NODE", FOLLOWS(OPT_TASKS_PER_NODE, REPLACE)},
    {"SLURM_NTASKS_PER_SOCKET", FOLLOWS(OPT_TASKS_PER_SOCKET, REPLACE)},
    {"SLURM_NTASKS_PER_CORE", FOLLOWS(OPT_TASKS_PER_CORE, REPLACE)},
    {"SLURM_NTASKS_PER_GPU", FOLLOWS(OPT_TASKS_PER_GPU, REPLACE)},
    {"SLURM_THREADS_PER_CORE", FOLLOWS(OPT_THREADS_PER_CORE, REPLACE)},
    {"SLURM_CPUS_PER_TASK", FOLLOWS(OPT_CPUS_PER_TASK, ADD)},
    {"SLURM_CPUS_PER_GPU", FOLLOWS(OPT_CPUS_PER_GPU, ADD)},
    {"SLURM_GPUS", FOLLOWS(OPT_GPUS, REPLACE)},
    {"SLURM_GPUS_PER_NODE", FOLLOWS(OPT_GPUS_PER_NODE, REPLACE)},
    {"SLURM_GPUS_PER_SOCKET", FOLLOWS(OPT_GPUS_PER_SOCKET, REPLACE)},
    {"SLURM_GPUS_PER_TASK", FOLLOWS(OPT_GPUS_PER_TASK, REPLACE)},
    {"SLURM_MEM_PER_GPU", MEMORY_OPTIONS, ADD, OPT_MEMORY_PER_GPU},
    {"SLURM_MEM_PER_CPU", MEMORY_OPTIONS, REMOVE, OPT_MEMORY_PER_CPU},
    {"SLURM_MEM_PER_NODE", MEMORY_OPTIONS, REMOVE, OPT_MEMORY_PER_NODE},
};

/* One of a descriptor's lists. Slurm needs both its count and the NULL at its end. */
struct variables {
    char ***items;
    uint32_t *count;
    const char *optional_prefix;
};

static const char *value_in(const char *entry, const char *optional_prefix, const char *name)
{
    if (!entry)
        return NULL;
    if (optional_prefix && text_starts_with(entry, optional_prefix))
        entry += strlen(optional_prefix);
    if (*entry != *name || !text_starts_with(entry, name))
        return NULL;
    entry += strlen(name);
    return *entry == '=' ? entry + 1 : NULL;
}

/* Returns whether there was one. */
static bool variable_remove(struct variables list, const char *name)
{
    char **const items = *list.items;
    const uint32_t count = *list.count;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < count; i++)
        if (value_in(items[i], list.optional_prefix, name))
            host_text_set(&items[i], NULL);
        else
            items[kept++] = items[i];
    for (uint32_t i = kept; i < count; i++)
        items[i] = NULL;
    *list.count = kept;
    return kept < count;
}

static void variable_add(struct arena *arena, struct variables list, const char *name,
                         const char *value)
{
    const char *const entry = text_format(
        arena, "%s%s=%s", list.optional_prefix ? list.optional_prefix : "", name, value);
    char **const items = slurm_xcalloc((size_t)*list.count + 2, sizeof(char *), true, false,
                                       __FILE__, __LINE__, __func__);

    for (uint32_t i = 0; i < *list.count; i++)
        items[i] = (*list.items)[i];
    items[(*list.count)++] = slurm_xstrdup(entry);
    slurm_xfree((void **)list.items);
    *list.items = items;
}

/* One pass over a long environment costs less than a pass for each name. */
static bool has_any(const job_desc_msg_t *descriptor, const char *prefix)
{
    for (uint32_t i = 0; i < descriptor->env_size; i++) {
        const char *const entry = descriptor->environment[i];
        if (entry && *entry == *prefix && text_starts_with(entry, prefix))
            return true;
    }
    return false;
}

static void follow(struct arena *arena, job_desc_msg_t *descriptor, const char *name,
                   const char *value, bool add)
{
    const struct variables list = {&descriptor->environment, &descriptor->env_size, NULL};

    if (descriptor->het_job_offset == 0 && !(descriptor->bitflags & CRON_JOB))
        name = text_format(arena, "%s_HET_GROUP_0", name);
    if ((variable_remove(list, name) || add) && value)
        variable_add(arena, list, name, value);
}

static const char *value_of(struct arena *arena, const job_desc_msg_t *descriptor,
                            const struct job *job, enum job_option option)
{
    if (option == OPT_JOB_NAME)
        return descriptor->name;
    if (!job_has(job, option) || option_table[option].kind == KIND_TEXT)
        return job_text(job, option);
    return text_format(arena, "%" PRId64, job_number(job, option, 0));
}

void variables_follow_job(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                          option_set changed)
{
    if (descriptor->env_size == 0)
        return;
    if ((changed & MEMORY_OPTIONS) && !job_has(job, OPT_MEMORY_PER_GPU) &&
        !has_any(descriptor, "SLURM_MEM_PER_"))
        changed &= ~MEMORY_OPTIONS;
    for (size_t i = 0; i < COUNT_OF(followers); i++)
        if (changed & followers[i].options)
            follow(arena, descriptor, followers[i].name,
                   followers[i].action == REMOVE
                       ? NULL
                       : value_of(arena, descriptor, job, followers[i].value),
                   followers[i].action == ADD);
    if (changed &
        (OPTION(OPT_CPUS_PER_TASK) | OPTION(OPT_GPUS_PER_TASK) | OPTION(OPT_GRES_PER_TASK)))
        follow(arena, descriptor, "SLURM_TRES_PER_TASK", descriptor->tres_per_task, false);
    if (changed & OPTION(OPT_GPUS_PER_TASK))
        follow(arena, descriptor, "SLURM_TRES_BIND", descriptor->tres_bind, false);
}

void variables_apply_changes(struct arena *arena, job_desc_msg_t *submission, const struct job *job)
{
    const struct variables list = {&submission->environment, &submission->env_size, NULL};
    const struct list changes = job_variable_changes(arena, job);

    if (submission->env_size == 0)
        return;
    for (size_t i = 0; i < changes.count; i++) {
        char *value = text_clone(arena, changes.items[i]);
        const char *const name = strsep(&value, "=");

        variable_remove(list, name);
        if (value)
            variable_add(arena, list, name, value);
    }
    /* As for a script, the old hash would file it with jobs that have the old variables. */
    submission->env_hash.type = 0;
}

struct list variables_of_spank(struct arena *arena, const job_desc_msg_t *descriptor)
{
    struct list entries = {0};

    for (uint32_t i = 0; i < descriptor->spank_job_env_size; i++) {
        const char *entry = descriptor->spank_job_env[i];
        if (entry && text_starts_with(entry, SPANK_PREFIX))
            entry += strlen(SPANK_PREFIX);
        if (entry && !text_starts_with(entry, "SPOLICY_"))
            list_add(arena, &entries, text_clone(arena, entry));
    }
    return entries;
}

/* The last one counts, as it does for a prolog. */
static const char *spank_value(const job_desc_msg_t *descriptor, const char *name)
{
    const char *value = NULL;

    for (uint32_t i = descriptor->spank_job_env_size; i > 0 && !value; i--)
        value = value_in(descriptor->spank_job_env[i - 1], SPANK_PREFIX, name);
    return value;
}

void variables_read_site_options(struct arena *arena, const job_desc_msg_t *descriptor,
                                 const struct policy *policy, struct job *job)
{
    for (size_t i = 0; policy && i < policy->option_count; i++) {
        const struct site_option *const option = &policy->options[i];
        const char *const value =
            spank_value(descriptor, site_option_variable(arena, option->name));
        /* Slurm sends "(null)" for an option with no argument. */
        if (value)
            job_set_named(arena, job, option->name, option->type == TYPE_BOOL ? "" : value);
    }
}

static void note(struct arena *arena, job_desc_msg_t *submission, const char *name,
                 const char *value)
{
    const struct variables list = {&submission->spank_job_env, &submission->spank_job_env_size,
                                   SPANK_PREFIX};

    if (submission->spank_job_env_size > 0)
        variable_remove(list, name);
    if (value)
        variable_add(arena, list, name, value);
}

void variables_apply_wrap(struct arena *arena, job_desc_msg_t *submission)
{
    const char *const command = spank_value(submission, WRAP_VARIABLE);

    if (!command)
        return;
    if (submission->script) {
        host_text_set(&submission->script,
                      text_format(arena, "#!/bin/sh\n# From sbatch --wrap.\n\n%s\n", command));
        /* slurmdbd files scripts by hash. This keeps ours apart from jobs with the old script. */
        submission->script_hash.type = 0;
    }
    note(arena, submission, WRAP_VARIABLE, NULL);
}

/* Slurm's copy of a stored job lacks these, or has its own values for them, so each has a note. */
#define UNCOPIED_OPTIONS                                                                           \
    (OPTION(OPT_BURST_BUFFER) | OPTION(OPT_BATCH_FEATURES) | OPTION(OPT_REQ_CONTEXT) |             \
     OPTION(OPT_SELINUX_CONTEXT) | OPTIONS_BETWEEN(OPT_GRES_FLAGS, OPT_SEGMENT) |                  \
     OPTIONS_BETWEEN(OPT_REBOOT, OPT_SPEC_THREADS) |                                               \
     OPTIONS_BETWEEN(OPT_PRIORITY, OPT_SITE_FACTOR))

static const char *note_name(struct arena *arena, enum job_option option)
{
    return text_format(arena, NOTE_OPTION "%s", option_table[option].name);
}

static void remember_uncopied(struct arena *arena, job_desc_msg_t *submission,
                              const struct job *job)
{
    /* A user may have sent notes of their own. */
    const option_set options = submission->spank_job_env_size > 0 ? ALL_OPTIONS : job->present;

    FOR_EACH_OPTION (option, options & UNCOPIED_OPTIONS)
        note(arena, submission, note_name(arena, option), value_of(arena, submission, job, option));
}

static void recall_uncopied(struct arena *arena, const job_desc_msg_t *stored, struct job *job)
{
    job_unset(job, UNCOPIED_OPTIONS);
    FOR_EACH_OPTION (option, UNCOPIED_OPTIONS) {
        const char *const value = spank_value(stored, note_name(arena, option));
        int64_t number;

        if (option_table[option].kind == KIND_TEXT)
            job_set_text(job, option, value);
        else if (value && integer_parse(value, &number))
            job_set_number(job, option, number);
    }
}

void variables_remember(struct arena *arena, job_desc_msg_t *submission, const struct job *job,
                        const struct submit_record *record)
{
    const bool by_topology = job_number(job, OPT_SHARING, SHARING_COUNT) == SHARING_TOPO;
    const char *array = job_text(job, OPT_ARRAY);
    const char *sizes = descriptor_sizes(submission);

    if (sizes && strnlen(sizes, MAX_NOTE_BYTES) == MAX_NOTE_BYTES)
        sizes = NULL;
    if (array && strnlen(array, MAX_NOTE_BYTES) == MAX_NOTE_BYTES)
        array = text_format(arena, "1-%" PRId64, array_size(arena, array));
    remember_uncopied(arena, submission, job);
    note(arena, submission, NOTE_RECORD, submit_record_format(arena, record));
    note(arena, submission, NOTE_TOPO, by_topology ? "1" : NULL);
    note(arena, submission, NOTE_ADMIN_COMMENT, job_text(job, OPT_ADMIN_COMMENT));
    note(arena, submission, NOTE_SIZES, sizes);
    note(arena, submission, NOTE_ARRAY, array);
    note(arena, submission, NOTE_HETEROGENEOUS, job->heterogeneous ? "1" : NULL);
    note(arena, submission, NOTE_TASKS_PER_GPU,
         job_has(job, OPT_TASKS_PER_GPU) ? job_format(arena, job, OPT_TASKS_PER_GPU)
                                         : job_named(job, "ntasks-per-gpu"));
}

void variables_recall(struct arena *arena, const job_desc_msg_t *stored, struct job *job)
{
    const char *tasks_per_gpu = spank_value(stored, NOTE_TASKS_PER_GPU);
    int64_t count;

    recall_uncopied(arena, stored, job);
    job_set_text(job, OPT_ADMIN_COMMENT, spank_value(stored, NOTE_ADMIN_COMMENT));
    job_set_text(job, OPT_ARRAY, spank_value(stored, NOTE_ARRAY));
    job->heterogeneous = spank_value(stored, NOTE_HETEROGENEOUS) != NULL;
    if (spank_value(stored, NOTE_TOPO) && !job_has(job, OPT_SHARING))
        job_set_number(job, OPT_SHARING, SHARING_TOPO);
    if (tasks_per_gpu && digits_read(&tasks_per_gpu, &count))
        job_set_number(job, OPT_TASKS_PER_GPU, count);
}

bool variables_have_tasks_per_gpu(const job_desc_msg_t *stored)
{
    return spank_value(stored, NOTE_TASKS_PER_GPU) != NULL;
}

const char *variables_recall_sizes(const job_desc_msg_t *stored)
{
    return spank_value(stored, NOTE_SIZES);
}

struct submit_record variables_read_record(struct arena *arena, const job_desc_msg_t *descriptor)
{
    return submit_record_parse(arena, spank_value(descriptor, NOTE_RECORD));
}

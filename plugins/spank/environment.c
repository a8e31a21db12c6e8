#include "plugins/spank/environment.h"

#include <inttypes.h>

#include "plugins/common/local_policy.h"

/* Names the job and partition whose variables an environment has been given. */
#define DONE_VARIABLE "SPOLICY_ENV"

enum {
    MAX_VALUE_BYTES = 1024
};

struct task {
    struct arena arena;
    spank_t spank;
};

static const char *task_variable(struct task *task, const char *name)
{
    char *const value = ARENA_NEW(&task->arena, char, MAX_VALUE_BYTES);

    if (spank_getenv(task->spank, name, value, MAX_VALUE_BYTES) != ESPANK_SUCCESS)
        return NULL;
    return value;
}

/* sbatch and salloc spell a component's variables one way, and srun another. */
static const char *component_variable(struct task *task, const char *name, int component)
{
    const char *const value =
        task_variable(task, text_format(&task->arena, "%s_HET_GROUP_%d", name, component));

    if (value)
        return value;
    return task_variable(task, text_format(&task->arena, "%s_PACK_GROUP_%d", name, component));
}

/* In a step that spans components, Slurm 22.05 gives every task the last one's partition. */
static const char *partitions_of(struct task *task, uint32_t job_id)
{
    const char *const own_id = text_format(&task->arena, "%" PRIu32, job_id);
    const char *id;

    for (int i = 0; (id = component_variable(task, "SLURM_JOB_ID", i)); i++)
        if (text_equal(id, own_id))
            return component_variable(task, "SLURM_JOB_PARTITION", i);
    return task_variable(task, "SLURM_JOB_PARTITION");
}

static void set_variables(void *data)
{
    struct task *const task = data;
    uint32_t job_id;

    if (spank_get_item(task->spank, S_JOB_ID, &job_id) != ESPANK_SUCCESS)
        return;

    const char *const partition_name =
        host_running_partition(&task->arena, partitions_of(task, job_id));
    if (!partition_name)
        return;

    /* A step keeps what the job's script has made of the variables since. */
    const char *const done = text_format(&task->arena, "%" PRIu32 ":%s", job_id, partition_name);
    if (text_equal(task_variable(task, DONE_VARIABLE), done))
        return;

    const struct policy *const policy = local_policy_load(&task->arena);
    if (!policy || policy->mode == MODE_AUDIT)
        return;

    const struct partition *const partition = site_partition(&policy->site, partition_name);
    const bool exact_modules = partition->modules_at_runtime && policy->mode == MODE_ENFORCE &&
                               policy->site.check_modes[CHECK_MODULE_VERSION] == MODE_ENFORCE;
    for (size_t i = 0; i < partition->env_count; i++)
        spank_setenv(task->spank, partition->env[i].name, partition->env[i].value, true);
    if (exact_modules)
        spank_setenv(task->spank, "LMOD_EXACT_MATCH", "yes", true);
    if (exact_modules || partition->env_count > 0)
        spank_setenv(task->spank, DONE_VARIABLE, done, true);
}

void environment_set(spank_t spank)
{
    struct task task = {.spank = spank};

    arena_try(&task.arena, set_variables, &task);
    arena_free(&task.arena);
}

#include "plugins/common/update.h"

#include <time.h>

#include "job/derive.h"
#include "plugins/common/tres.h"
#include "plugins/common/variables.h"

/* Slurm stores these at submission only. In an update, the array's field is its throttle. */
#define FIXED_OPTIONS                                                                              \
    (OPTION(OPT_ARRAY) | OPTION(OPT_TASKS_PER_CORE) | OPTION(OPT_OVERCOMMIT) |                     \
     OPTION(OPT_USE_MIN_NODES))

/* A job is as good without these, and Slurm would not take them from a user's update. */
#define DISPENSABLE_OPTIONS (OPTION(OPT_ADMIN_COMMENT) | OPTION(OPT_USE_MIN_NODES))

/* An update has no way to say "none" for these. */
#define LASTING_OPTIONS                                                                            \
    (OPTION(OPT_TIME) | OPTION(OPT_TASKS) | OPTION(OPT_REQUEUE) |                                  \
     OPTIONS_BETWEEN(OPT_SOCKETS_PER_NODE, OPT_THREADS_PER_CORE))

#define NODE_OR_CPU_MEMORY (OPTION(OPT_MEMORY_PER_NODE) | OPTION(OPT_MEMORY_PER_CPU))

/* Marks a descriptor that we wrote to. No update uses het_job_offset, and no client can send it. */
enum {
    REWRITTEN = 0x5901
};
static struct arena original_arena;
static const job_desc_msg_t *original;

void update_finish(void)
{
    arena_free(&original_arena);
    original = NULL;
}

void update_begin(job_desc_msg_t *delta)
{
    if (delta->het_job_offset == REWRITTEN && original)
        descriptor_restore(delta, original);
    delta->het_job_offset = NO_VAL;
}

static void save_original(void *delta)
{
    original = descriptor_save(&original_arena, delta);
}

static void prepare_to_write(struct arena *arena, job_desc_msg_t *delta)
{
    if (delta->het_job_offset == REWRITTEN)
        return;
    update_finish();
    if (!arena_try(&original_arena, save_original, delta))
        arena_escape(arena);
    delta->het_job_offset = REWRITTEN;
}

void update_read_change(struct arena *arena, const job_desc_msg_t *delta, struct update *update)
{
    struct reading *const change = &update->change;
    option_set ignored = FIXED_OPTIONS | OPTION(OPT_HOLD) | OPTION(OPT_ADMIN_COMMENT);

    descriptor_read(arena, delta, change);
    if (delta->ntasks_per_tres == 0)
        ignored |= OPTION(OPT_TASKS_PER_GPU);
    if (delta->pn_min_cpus == 0)
        ignored |= OPTION(OPT_MIN_CPUS_PER_NODE);
    if (delta->shared != NO_VAL16)
        change->stated |= OPTION(OPT_SHARING);
    if (delta->core_spec != NO_VAL16)
        change->stated |= OPTION(OPT_CORE_SPEC);
    change->stated &= ~ignored;
    job_unset(&change->job, ignored);
}

/* The options in a stored job that Slurm filled in. */
static option_set slurm_defaults(const job_desc_msg_t *copy, const struct job *job)
{
    const uint64_t flags = copy->bitflags;
    const bool open_ended = copy->max_nodes == NO_VAL || (flags & JOB_IMPLICIT_MAX_NODES);
    const struct {
        option_set options;
        bool filled_in;
    } defaults[] = {
        {OPTION(OPT_MAX_NODES), open_ended},
        {OPTION(OPT_MIN_NODES), open_ended && copy->min_nodes == 1},
        {OPTION(OPT_TASKS),
         !(flags & JOB_NTASKS_SET) && copy->num_tasks == copy->min_nodes * copy->ntasks_per_node},
        {OPTION(OPT_CPUS_PER_TASK), !(flags & JOB_CPUS_SET) && copy->cpus_per_task == 1},
        {OPTION(OPT_NICE), copy->nice == NICE_OFFSET},
        {OPTION(OPT_BEGIN), copy->begin_time <= time(NULL)},
        {OPTION(OPT_WCKEY), job_has(job, OPT_WCKEY) && *copy->wckey == '*'},
    };
    option_set options = 0;

    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        options |= defaults[i].filled_in ? defaults[i].options : 0;
    return options;
}

/* From 26.05, a job with tasks and no highest node count has one that follows its tasks. An update
 * that states the very same count is taken to state none, so it grows with the new tasks. */
static bool loses_max_nodes(const job_desc_msg_t *copy, const struct job *job)
{
    return (copy->bitflags & JOB_IMPLICIT_MAX_NODES) &&
           job_number(job, OPT_MAX_NODES, 0) == copy->max_nodes &&
           job_number(job, OPT_TASKS, 0) > copy->max_nodes;
}

void update_read_stored(struct arena *arena, const job_desc_msg_t *copy, bool pending,
                        const struct policy *policy, struct update *update)
{
    struct job *const stored = &update->stored;
    struct reading *const change = &update->change;
    job_desc_msg_t given = *copy;
    struct reading reading;

    if (!(copy->bitflags & JOB_MEM_SET))
        given.pn_min_memory = NO_VAL64;
    descriptor_read(arena, &given, &reading);
    update->copy = copy;
    *stored = reading.job;
    job_unset(stored, slurm_defaults(copy, stored));
    stored->origin =
        copy->script_buf || (copy->bitflags & EXTERNAL_JOB) ? ORIGIN_BATCH : ORIGIN_INTERACTIVE;
    for (uint32_t i = 1; i < copy->argc && stored->origin == ORIGIN_BATCH; i++)
        list_add(arena, &stored->arguments, copy->argv[i] ? copy->argv[i] : "");
    variables_recall(copy, stored);
    variables_read_site_options(arena, copy, policy, stored);
    job_settle(arena, stored);
    job_drop_implied_cpus(arena, stored);

    /* A job that has started can only give resources back. */
    if (!pending)
        change->stated &= ~LAYOUT_OPTIONS;
    /* Memory per node or per CPU cannot be taken away, and overrides memory per GPU. */
    if (stored->present & NODE_OR_CPU_MEMORY)
        change->stated &= ~OPTION(OPT_MEMORY_PER_GPU);
    job_unset(&change->job, ~change->stated);

    struct job merged = job_merge(arena, stored, &change->job, change->stated);
    job_drop_implied_cpus(arena, &merged);
    job_unset(&change->job, ~merged.present & (OPTION(OPT_CPUS) | OPTION(OPT_MIN_CPUS_PER_NODE)));
    if (loses_max_nodes(copy, &merged))
        job_unset(&change->job, OPTION(OPT_MAX_NODES));
}

option_set update_impossible(const struct update *update, const struct job *job, option_set changed)
{
    const struct job *const stored = &update->stored;
    const option_set lost = stored->present & ~job->present;
    option_set impossible = OPERATOR_OPTIONS | FIXED_OPTIONS | (lost & LASTING_OPTIONS);

    if (!(job->present & NODE_OR_CPU_MEMORY))
        impossible |= lost & NODE_OR_CPU_MEMORY;
    if (loses_max_nodes(update->copy, job))
        impossible |= OPTION(OPT_MAX_NODES);
    return impossible & changed & job_differences(stored, job) & ~DISPENSABLE_OPTIONS;
}

bool update_write(struct arena *arena, job_desc_msg_t *delta, const struct update *update,
                  const struct job *job, option_set changed)
{
    const option_set stated = update->change.stated;
    const bool reshaped = ((stated | changed) & SHAPE_OPTIONS) != 0;
    const option_set per_task = OPTION(OPT_GPUS_PER_TASK) | OPTION(OPT_GRES_PER_TASK);

    changed &= ~(OPTION(OPT_ADMIN_COMMENT) | OPERATOR_OPTIONS | FIXED_OPTIONS);
    changed &= ~(LASTING_OPTIONS & ~job->present);
    if (!changed && !reshaped)
        return true;
    prepare_to_write(arena, delta);
    /* The new string replaces the stored one, whose other entries must stay. */
    if ((changed & per_task) && !delta->tres_per_task)
        host_text_set(&delta->tres_per_task, update->copy->tres_per_task);
    /* Releases differ in which counts they work out again, so all are stated. */
    if (reshaped)
        changed |= job->present & OPTION(OPT_TASKS);
    descriptor_write(arena, delta, job, changed & ~OPTION(OPT_CPUS), AS_CLEARED);
    /* With fewer CPUs than its tasks need, 24.11 may never start a job that is held to few nodes.
     */
    if (reshaped) {
        delta->min_cpus = descriptor_min_cpus(job);
        delta->pn_min_cpus = descriptor_min_cpus_per_node(job);
    }
    /* Beside new GRES, Slurm takes an unchanged total for none, and works it out from this. */
    if (reshaped && delta->pn_min_cpus == update->copy->pn_min_cpus)
        delta->pn_min_cpus = NO_VAL16;

    return !(changed & NODE_OPTIONS) || descriptor_fit_sizes(arena, delta);
}

bool update_endangers_tasks(const job_desc_msg_t *delta)
{
    return UPDATES_RECOUNT_TASKS && delta->num_tasks == NO_VAL && delta->min_nodes == NO_VAL &&
           delta->ntasks_per_node == NO_VAL16;
}

void update_protect_tasks(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy)
{
    if (copy->ntasks_per_node == 0 || copy->num_tasks == 0 || !(copy->bitflags & JOB_NTASKS_SET))
        return;
    prepare_to_write(arena, delta);
    delta->num_tasks = copy->num_tasks;
}

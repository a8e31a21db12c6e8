/* Reads an update and the job that it is for, and writes the policy's changes into it. */
#include "plugins/common/update.h"

#include <string.h>
#include <time.h>

#include "job/derive.h"
#include "plugins/common/tres.h"
#include "plugins/common/variables.h"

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

static enum priority_request priority_request_of(const job_desc_msg_t *delta)
{
    switch (delta->priority) {
    case NO_VAL:
        return PRIORITY_UNCHANGED;
    case 0:
        return PRIORITY_HOLD;
    case INFINITE:
        return PRIORITY_RELEASE;
    default:
        return PRIORITY_NUMBER;
    }
}

const char *update_read_change(struct arena *arena, const job_desc_msg_t *delta,
                               struct job_update *update)
{
    /* In an update, the array's field is its throttle. */
    option_set ignored = FIXED_OPTIONS | OPTION(OPT_HOLD) | OPTION(OPT_ADMIN_COMMENT);
    struct reading reading;

    descriptor_read(arena, delta, &reading);
    if (!UPDATES_TAKE_ALL_FILES)
        ignored |= OPTION(OPT_ERROR) | OPTION(OPT_INPUT) | OPTION(OPT_EXTRA);
    if (!UPDATES_TAKE_MCS_LABEL)
        ignored |= OPTION(OPT_MCS_LABEL);
    if (delta->ntasks_per_tres == 0)
        ignored |= OPTION(OPT_TASKS_PER_GPU);
    if (delta->pn_min_cpus == 0)
        ignored |= OPTION(OPT_MIN_CPUS_PER_NODE);
    if (delta->shared != NO_VAL16)
        reading.stated |= OPTION(OPT_SHARING);
    if (delta->core_spec != NO_VAL16)
        reading.stated |= OPTION(OPT_CORE_SPEC);
    job_unset(&reading.job, ignored);
    *update = (struct job_update){
        .change = reading.job,
        .touched = reading.stated & ~ignored,
        .priority = priority_request_of(delta),
        .nice_releases = text_equal(slurm_conf.priority_type, "priority/basic"),
        .ends_sooner = delta->end_time != 0,
    };
    return reading.unreadable;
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

/* Drops the counts of CPUs that follow from the job's other options, as state_cpus() gives them. */
static void drop_restated_cpus(struct arena *arena, struct job *job)
{
    job_drop_implied_cpus(arena, job);
    if (job_number(job, OPT_CPUS, 0) == job_pooled_min_cpus(job))
        job_unset(job, OPTION(OPT_CPUS));
}

static struct job read_stored_job(struct arena *arena, const job_desc_msg_t *copy,
                                  const struct policy *policy)
{
    const bool is_batch = copy->script_buf || (copy->bitflags & EXTERNAL_JOB);
    job_desc_msg_t given = *copy;
    struct reading reading;
    struct job *const job = &reading.job;

    if (!(copy->bitflags & JOB_MEM_SET))
        given.pn_min_memory = NO_VAL64;
    descriptor_read(arena, &given, &reading);
    job_unset(job, slurm_defaults(copy, job));
    job->origin = is_batch ? ORIGIN_BATCH : ORIGIN_INTERACTIVE;
    for (uint32_t i = 1; i < copy->argc && is_batch; i++)
        list_add(arena, &job->arguments, copy->argv[i] ? copy->argv[i] : "");
    variables_recall(arena, copy, job);
    variables_read_site_options(arena, copy, policy, job);
    job_settle_queued(arena, job);
    drop_restated_cpus(arena, job);
    return *job;
}

/* With this setting, Slurm rejects a wide range of nodes after it has stored it. */
static bool unrolls_sizes(void)
{
    return slurm_conf.topology_param && strcasestr(slurm_conf.topology_param, "TopoMaxSizeUnroll");
}

static bool is_set(uint32_t count)
{
    return count != 0 && count != NO_VAL;
}

/* The fields that no option stands for, and that Slurm may reject half way through the update. */
static void find_obstacles(struct arena *arena, const job_desc_msg_t *delta,
                           const job_desc_msg_t *copy, struct job_update *update)
{
    const bool reshapes = (update->touched & SHAPE_OPTIONS) != 0;
    const bool moves_nodes = (update->touched & LAYOUT_OPTIONS) != 0;
    const bool is_arbitrary = (copy->task_dist & SLURM_DIST_STATE_BASE) == SLURM_DIST_ARBITRARY;
    const bool vets_features = slurm_conf.node_features_plugins != NULL;
    /* Slurm works the tasks per node out of these, and then refuses them to the owner. */
    const bool counts_tasks = (update->change.present | update->stored.present) &
                              (OPTION(OPT_GPUS_PER_TASK) | OPTION(OPT_GRES_PER_TASK));
    const struct {
        struct update_obstacle obstacle;
        bool stands;
    } fields[] = {
        {{"Extra", OPT_PARTITION}, delta->extra != NULL},
        {{"NumCPUs", OPT_CPUS},
         delta->min_cpus == 0 || is_set(delta->max_cpus) ||
             (moves_nodes && is_set(copy->max_cpus))},
        {{"NumNodes", OPT_MIN_NODES}, moves_nodes && is_arbitrary},
        {{"NumNodes", OPT_TASKS}, descriptor_sizes(delta) != NULL || (reshapes && unrolls_sizes())},
        {{"EndTime", OPT_REQUEUE}, delta->end_time != 0},
        {{"Deadline", OPT_REQUEUE}, delta->deadline != 0},
        {{"Priority", OPT_NICE}, is_set(delta->priority)},
        {{"Contiguous", OPT_CONSTRAINT}, delta->contiguous != NO_VAL16},
        {{"Features", OPT_CONSTRAINT}, vets_features && delta->features != NULL},
        {{"Prefer", OPT_PREFER}, vets_features && delta->prefer != NULL},
        {{"ClusterFeatures", OPT_GRES}, delta->cluster_features != NULL},
        {{"Clusters", OPT_GRES}, delta->clusters != NULL},
        {{"GRES", OPT_DEPENDENCY}, counts_tasks && (update->touched & GRES_OPTIONS)},
    };
    struct update_obstacle *const obstacles =
        ARENA_NEW(arena, struct update_obstacle, COUNT_OF(fields));

    update->obstacles = obstacles;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].stands)
            obstacles[update->obstacle_count++] = fields[i].obstacle;
}

/* NULL if the job has none. */
static const char *stored_script(struct arena *arena, const job_desc_msg_t *copy)
{
    /* How Slurm's buffers start, in each release. No public header says, so the mark is tested. */
    const struct {
        uint32_t mark;
        const char *bytes;
        uint32_t size;
    } *const buffer = copy->script_buf;
    const uint32_t buffer_mark = 0x42554545;

    if (!buffer || buffer->mark != buffer_mark)
        return NULL;
    return text_copy(arena, buffer->bytes, buffer->size);
}

/* --gpus beside GPUs per node fixes the nodes of a job, though Slurm may keep a wider range for it.
 * New GRES can open that range again, so such an update is judged as if it stated the range. */
static void reveal_node_range(const job_desc_msg_t *copy, struct job_update *update)
{
    const bool is_hidden = copy->max_nodes > job_number(&update->stored, OPT_MAX_NODES, UNLIMITED);

    if (!is_hidden || !is_set(copy->max_nodes) || !(update->touched & GRES_OPTIONS) ||
        (update->touched & OPTION(OPT_MAX_NODES)))
        return;
    job_set_number(&update->change, OPT_MAX_NODES, copy->max_nodes);
    update->touched |= OPTION(OPT_MAX_NODES);
}

void update_read_stored(struct arena *arena, const job_desc_msg_t *delta,
                        const job_desc_msg_t *copy, const struct policy *policy,
                        struct job_update *update)
{
    const option_set cpu_counts = OPTION(OPT_CPUS) | OPTION(OPT_MIN_CPUS_PER_NODE);

    update->stored = read_stored_job(arena, copy, policy);
    if (policy && (policy->facts_used & FACT_SCRIPT))
        update->stored.script = stored_script(arena, copy);
    if (copy->environment)
        update->stored.environment =
            (struct list){(const char **)copy->environment, copy->env_size};
    update->record = variables_read_record(arena, copy);
    if (copy->bitflags & JOB_IMPLICIT_MAX_NODES)
        update->implicit_max_nodes = copy->max_nodes;
    else
        reveal_node_range(copy, update);
    find_obstacles(arena, delta, copy, update);

    /* Counts that say no more than the job's other options do are as good as none. */
    struct job merged =
        job_merge(arena, &update->stored, &update->change, job_update_effect(update));
    drop_restated_cpus(arena, &merged);
    job_unset(&update->change, cpu_counts & ~merged.present);
    if (job_update_loses_max_nodes(update, &merged))
        job_unset(&update->change, OPTION(OPT_MAX_NODES));
}

/* A new node count makes Slurm forget the sizes that a job lists, so they are stated again. They
 * are out of date if an earlier update has given the job a range that does not end on two of them.
 */
static void restate_sizes(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy,
                          const struct job *job)
{
    const char *const sizes = variables_recall_sizes(copy);
    job_desc_msg_t stored = {.min_nodes = copy->min_nodes, .max_nodes = copy->max_nodes};

    if (!sizes || !job_has(job, OPT_MAX_NODES))
        return;
    descriptor_set_sizes(&stored, sizes);

    const bool is_current = descriptor_fit_sizes(arena, &stored) &&
                            stored.min_nodes == copy->min_nodes &&
                            stored.max_nodes == copy->max_nodes;
    descriptor_set_sizes(&stored, NULL);
    if (!is_current)
        return;
    descriptor_write(arena, delta, job, NODE_OPTIONS, AS_CLEARED);
    descriptor_set_sizes(delta, sizes);
}

static bool has_these_nodes_already(const job_desc_msg_t *copy, const struct job *job)
{
    return !(copy->bitflags & JOB_IMPLICIT_MAX_NODES) &&
           job_number(job, OPT_MIN_NODES, 1) == copy->min_nodes &&
           job_number(job, OPT_MAX_NODES, NO_VAL) == copy->max_nodes;
}

/* With fewer CPUs than its tasks need, 24.11 may never start a job that is held to few nodes. */
static void state_cpus(job_desc_msg_t *delta, const job_desc_msg_t *copy, const struct job *job,
                       int64_t pooled_cpus)
{
    const bool counts_by_nodes = job_has(job, OPT_OVERCOMMIT) || pooled_cpus > 0;

    delta->min_cpus = (uint32_t)larger(descriptor_min_cpus(job),
                                       smaller(pooled_cpus, option_table[OPT_CPUS].max));
    delta->pn_min_cpus = descriptor_min_cpus_per_node(job);
    /* Beside new GRES or tasks, Slurm takes an unchanged total for none. It works one out from the
     * CPUs per node if they are stated, or else from the tasks. */
    if (delta->pn_min_cpus == copy->pn_min_cpus && !counts_by_nodes)
        delta->pn_min_cpus = NO_VAL16;
}

bool update_write(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy,
                  const struct job_update *update, const struct verdict *verdict)
{
    const struct job *const job = &verdict->job;
    const option_set stated = job_update_effect(update);
    option_set changed = verdict->changed;
    const bool reshaped = ((stated | changed) & SHAPE_OPTIONS) != 0;
    const option_set per_task =
        OPTION(OPT_GPUS_PER_TASK) | OPTION(OPT_GRES_PER_TASK) | OPTION(OPT_LICENSES_PER_TASK);

    changed &= ~(OPTION(OPT_ADMIN_COMMENT) | OPERATOR_OPTIONS | FIXED_OPTIONS);
    changed &= ~(LASTING_OPTIONS & ~job->present);
    /* Told any count of nodes, Slurm works the CPUs out anew, and may then never find them. */
    if (!(stated & NODE_OPTIONS) && has_these_nodes_already(copy, job))
        changed &= ~NODE_OPTIONS;
    if (!changed && !reshaped)
        return true;
    prepare_to_write(arena, delta);
    /* The new string replaces the stored one, whose other entries must stay. */
    if ((changed & per_task) && !delta->tres_per_task)
        host_text_set(&delta->tres_per_task, copy->tres_per_task);
    /* Releases differ in which counts they work out again, so all are stated. */
    if (reshaped)
        changed |= job->present & OPTION(OPT_TASKS);
    descriptor_write(arena, delta, job, changed & ~OPTION(OPT_CPUS), AS_CLEARED);
    /* A job that has to stay contiguous does so unasked. Slurm lets no owner ask for it. */
    if (changed & job->present & OPTION(OPT_CONTIGUOUS))
        delta->contiguous = NO_VAL16;
    if (reshaped)
        state_cpus(delta, copy, job, stated & LAYOUT_OPTIONS ? job_pooled_min_cpus(job) : 0);

    if (!(changed & NODE_OPTIONS))
        return true;
    if (!(stated & NODE_OPTIONS))
        restate_sizes(arena, delta, copy, job);
    return descriptor_fit_sizes(arena, delta);
}

bool update_endangers_tasks(const job_desc_msg_t *delta)
{
    return UPDATES_RECOUNT_TASKS && delta->num_tasks == NO_VAL && delta->min_nodes == NO_VAL &&
           delta->ntasks_per_node == NO_VAL16;
}

void update_protect_tasks(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy)
{
    const bool would_be_recounted =
        copy->ntasks_per_node != 0 || variables_have_tasks_per_gpu(copy);

    if (!would_be_recounted || copy->num_tasks == 0 || !(copy->bitflags & JOB_NTASKS_SET))
        return;
    prepare_to_write(arena, delta);
    delta->num_tasks = copy->num_tasks;
}

void update_protect_time(struct arena *arena, job_desc_msg_t *delta, const job_desc_msg_t *copy)
{
    if (!NEW_QOS_RESETS_TIME || !delta->qos || delta->time_limit != NO_VAL)
        return;
    prepare_to_write(arena, delta);
    delta->time_limit = copy->time_limit;
}

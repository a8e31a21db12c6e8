/* Slurm applies an update in steps, stops at the first that it rejects, and takes nothing back. So
 * each state in which it could stop must be a job that the policy would leave as it is. */
#include "judge/update_review.h"

#include "job/derive.h"

#define PLACE_OPTIONS OPTIONS_BETWEEN(OPT_PARTITION, OPT_RESERVATION)
#define MAIL_OPTIONS (OPTION(OPT_MAIL_USER) | OPTION(OPT_MAIL_TYPE))
#define PER_GPU_OPTIONS (OPTION(OPT_CPUS_PER_GPU) | OPTION(OPT_MEMORY_PER_GPU))
#define RESOURCE_OPTIONS                                                                           \
    (GRES_OPTIONS | PER_GPU_OPTIONS | NODE_OPTIONS | OPTION(OPT_TASKS) | OPTION(OPT_LICENSES))

/* These confine no job, so one that lags behind a half-made update does no harm. */
#define LABEL_OPTIONS                                                                              \
    (OPTION(OPT_COMMENT) | OPTION(OPT_ADMIN_COMMENT) | MAIL_OPTIONS | OPTION(OPT_USE_MIN_NODES) |  \
     LAUNCH_OPTIONS)

/* Each costs a pass over the partitions. */
enum {
    MAX_FEATURES_LOOKED_UP = 8
};

/* The update as it goes to Slurm, with the policy's changes. */
struct delta {
    const struct review *review;
    const struct job *job;
    option_set options;
};

/* Of a step's options, those that the delta sets: whether Slurm may reject them. */
typedef bool doubt(const struct delta *delta, option_set options);

/* Slurm tests these against one another and against limits, whoever gave them. */
static bool if_online(const struct delta *delta, option_set options)
{
    (void)options;
    return !delta->review->update->offline;
}

/* A name that the user typed may be no name at all. */
static bool if_typed(const struct delta *delta, option_set options)
{
    const struct review *const review = delta->review;

    return (options & review->changing) && !review->update->offline;
}

static bool if_zero(const struct delta *delta, option_set options)
{
    FOR_EACH_OPTION (option, options & delta->review->touched)
        if (job_number(&delta->review->update->change, option, 1) == 0)
            return true;
    return false;
}

static bool if_bad_nodes(const struct delta *delta, option_set options)
{
    const int64_t fewest = job_number(delta->job, OPT_MIN_NODES, 1);
    const int64_t most = job_number(delta->job, OPT_MAX_NODES, UNLIMITED);

    return if_zero(delta, options & OPTION(OPT_MIN_NODES)) || most < fewest;
}

static bool if_bad_tasks(const struct delta *delta, option_set options)
{
    const int64_t tasks = job_number(delta->job, OPT_TASKS, UNLIMITED);

    return if_zero(delta, options & OPTION(OPT_TASKS)) ||
           tasks < job_number(delta->job, OPT_MIN_NODES, 1);
}

static bool if_below_time_min(const struct delta *delta, option_set options)
{
    (void)options;
    return job_number(delta->job, OPT_TIME, UNLIMITED) < job_number(delta->job, OPT_TIME_MIN, 0);
}

/* An owner may lower a time limit, and raise it up to the partition's MaxTime. */
static bool if_bad_time(const struct delta *delta, option_set options)
{
    const struct review *const review = delta->review;
    const int64_t minutes = job_number(delta->job, OPT_TIME, UNLIMITED);
    const struct list names = list_split(review->arena, job_text(delta->job, OPT_PARTITION), ",");

    if (if_below_time_min(delta, options))
        return true;
    if (minutes < job_number(&review->stored, OPT_TIME, UNLIMITED))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const struct slurm_partition *const partition =
            cluster_partition(review->context.cluster, names.items[i]);

        if (partition ? minutes > partition->max_time_min : if_typed(delta, options))
            return true;
    }
    return false;
}

static bool if_negative(const struct delta *delta, option_set options)
{
    return job_number(delta->job, option_first(options), 0) < 0;
}

static bool some_node_has(const struct cluster *cluster, const char *feature)
{
    for (size_t i = 0; i < cluster->partition_count; i++)
        if (hardware_feature(&cluster->partitions[i].hardware, feature))
            return true;
    return false;
}

/* The view vouches only for plain names between single operators, each a feature of some node. */
static bool if_bad_features(const struct delta *delta, option_set options)
{
    const struct review *const review = delta->review;
    const char *const typed = job_text(&review->update->change, option_first(options));

    if (!typed || !(options & review->changing))
        return false;
    if (!review->context.cluster)
        return if_typed(delta, options);

    char *rest = text_clone(review->arena, typed);
    for (int count = 0; rest; count++)
        if (count == MAX_FEATURES_LOOKED_UP ||
            !some_node_has(review->context.cluster, strsep(&rest, "&|")))
            return true;
    return false;
}

/* A step that checks just what it stores. */
#define STEP(options, may_reject)                                                                  \
    {                                                                                              \
        options, options, may_reject                                                               \
    }

/* In Slurm's order. An option that is in no step is taken to be stored last. */
static const struct step {
    option_set stores;
    option_set checks; /* before it stores anything */
    doubt *may_reject; /* NULL if it never does */
} steps[] = {
    STEP(OPTION(OPT_MCS_LABEL), if_typed),
    STEP(OPTION(OPT_EXCLUDE), if_typed),
    STEP(OPTION(OPT_NODELIST), if_typed),
    {OPTION(OPT_COMMENT) | OPTION(OPT_SWITCHES) | OPTION(OPT_SWITCH_WAIT),
     OPTION(OPT_RESERVATION) | RESOURCE_OPTIONS, if_online},
    STEP(OPTION(OPT_EXTRA), if_typed),
    STEP(PLACE_OPTIONS, if_online),
    {OPTION(OPT_CPUS) | OPTION(OPT_MAX_CPUS), OPTION(OPT_CPUS), if_zero},
    STEP(OPTION(OPT_MIN_CPUS_PER_NODE), NULL),
    STEP(OPTION(OPT_CPUS_PER_TASK), if_zero),
    STEP(NODE_OPTIONS, if_bad_nodes),
    {OPTION(OPT_TASKS), OPTION(OPT_TASKS) | NODE_OPTIONS, if_bad_tasks},
    STEP(OPTION(OPT_TIME), if_bad_time),
    STEP(OPTION(OPT_TIME_MIN), if_below_time_min),
    STEP(OPTION(OPT_DELAY_BOOT) | OPTION(OPT_REQUEUE) | OPTION(OPT_HOLD), NULL),
    STEP(OPTION(OPT_NICE), if_negative),
    STEP(NODE_OR_CPU_MEMORY | OPTION(OPT_TMP) |
             OPTIONS_BETWEEN(OPT_SOCKETS_PER_NODE, OPT_THREADS_PER_CORE),
         NULL),
    STEP(OPTION(OPT_CONTIGUOUS), if_typed),
    STEP(OPTION(OPT_CONSTRAINT), if_bad_features),
    STEP(OPTION(OPT_PREFER), if_bad_features),
    STEP(OPTION(OPT_CLUSTERS), if_typed),
    STEP(GRES_OPTIONS | PER_GPU_OPTIONS | OPTION(OPT_LICENSES_PER_TASK), NULL),
    STEP(OPTION(OPT_JOB_NAME) | OPTION(OPT_WORK_DIR) | OPTION(OPT_OUTPUT) | OPTION(OPT_ERROR) |
             OPTION(OPT_INPUT),
         NULL),
    STEP(OPTION(OPT_WCKEY), if_typed),
    STEP(OPTION(OPT_DEPENDENCY), if_typed),
    STEP(OPTION(OPT_BEGIN) | OPTION(OPT_LICENSES), NULL),
    /* Here Slurm tests the job against the limits of its partition and QOS. */
    {OPTION(OPT_NETWORK), PLACE_OPTIONS, if_online},
    STEP(OPTION(OPT_TRES_BIND) | OPTION(OPT_TRES_FREQ), if_typed),
    STEP(MAIL_OPTIONS, NULL),
};

/* The fields for which Slurm may stop just before the step, or NULL if it is sure to go on. */
static const char *find_cause(const struct delta *delta, const struct step *step)
{
    const struct job_update *const update = delta->review->update;
    const option_set checked = step->checks & delta->options;

    for (size_t i = 0; i < update->obstacle_count; i++)
        if (step->stores & OPTION(update->obstacles[i].before))
            return update->obstacles[i].name;
    if (checked && step->may_reject && step->may_reject(delta, checked))
        return option_names(delta->review->arena, checked);
    /* Few fields of a job that has started can change at all. */
    if (update->started && (step->stores & update->touched))
        return option_names(delta->review->arena, step->stores & update->touched);
    return NULL;
}

/* The first rule or check that refuses, or NULL. A job that fits no node only waits. */
static const char *first_refusal(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *const finding = &findings->items[i];

        if (finding->level == MODE_ENFORCE && finding->check != CHECK_NODE_FIT)
            return finding->rule;
    }
    return NULL;
}

/* The first rule or check that would change the job or drop a member of its lists, or NULL. */
static const char *first_correction(const struct verdict *verdict)
{
    const option_set changed = verdict->changed & ~LABEL_OPTIONS;

    if (!changed)
        return NULL;
    for (size_t i = 0; i < verdict->reason_count; i++)
        if (verdict->reasons[i].changed & changed)
            return verdict->reasons[i].rule;
    return first_refusal(&verdict->dropped);
}

/* The rule or check that stands against the job if only `applied` is stored, or NULL. */
static const char *find_breach(struct review *review, const struct baseline *baseline,
                               const struct delta *delta, option_set applied)
{
    struct job state = job_merge(review->arena, &review->stored, delta->job, applied);

    if (job_number(&state, OPT_CPUS, 0) <= job_least_cpus(&state))
        job_unset(&state, OPTION(OPT_CPUS));

    const struct verdict verdict = review_new_job(review, baseline, &state, applied);
    const char *const refusal = first_refusal(&verdict.findings);

    /* Nothing is derived for a job that has started. */
    if (refusal || review->update->started)
        return refusal;
    return first_correction(&verdict);
}

static void refuse(const struct review *review, struct verdict *verdict, const char *cause,
                   const char *breach)
{
    review_refuse(review, verdict, SPLIT_UPDATE,
                  text_format(review->arena,
                              "Slurm may reject this update's %s after it has made part of the "
                              "change, which would leave the job in breach of %s. Change the %s in "
                              "one scontrol command, and the rest in another.",
                              cause, breach, cause));
}

/* Slurm counts a task on each node, even if the job has fewer tasks. */
static int64_t total_cpus(const struct job *job)
{
    const int64_t by_nodes =
        times(job_number(job, OPT_MIN_NODES, 1), job_number(job, OPT_CPUS_PER_TASK, 1));

    return larger(larger(job_least_cpus(job), by_nodes), job_number(job, OPT_CPUS, 0));
}

void refuse_unsafe_stops(struct review *review, struct verdict *verdict)
{
    struct job job = verdict->job;
    struct delta delta = {review, &job, review->touched | verdict->changed};
    struct baseline as_stored;
    option_set applied = 0;
    option_set judged = 0;

    /* Slurm stores the total of the CPUs before the tasks and nodes that it follows from. */
    if (total_cpus(&job) > total_cpus(&review->stored)) {
        job_set_number(&job, OPT_CPUS, total_cpus(&job));
        delta.options |= OPTION(OPT_CPUS);
    }

    const option_set whole = delta.options & job_differences(&review->stored, &job);
    for (const struct step *step = steps; step < steps + COUNT_OF(steps); step++) {
        const bool is_new_state = applied != judged && applied != whole;
        const char *const cause = is_new_state ? find_cause(&delta, step) : NULL;

        if (cause) {
            if (!judged)
                as_stored = baseline_with(review, 0);
            judged = applied;

            const char *const breach = find_breach(review, &as_stored, &delta, applied);
            if (breach) {
                refuse(review, verdict, cause, breach);
                return;
            }
        }
        applied |= step->stores & whole;
    }
}

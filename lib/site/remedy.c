/* A cure is found by experiment: turn one option down until its check passes, then take the next
 * check. So no check has to know the others' arithmetic.
 *
 * The controller cannot tell a count that the user gave from one that sbatch worked out, so a knob
 * also restates the counts that depend on it. For the same reason there is no knob for GPUs per
 * node: they may have come from --gres or from --gpus-per-node, and the two do not mix. */
#include "site/remedy.h"

#include "job/derive.h"
#include "site/checks/narrowing.h"

enum {
    MAX_ROUNDS = 8
};

struct turn {
    struct arena *arena;
    const struct demand *demand; /* before the turn, with the partition's defaults */
    int64_t nodes;               /* the fewest that it needs */
    struct job *job;
};

static void follow_with_gpus(const struct turn *turn)
{
    const struct demand *const demand = turn->demand;
    struct job *const job = turn->job;
    const int64_t tasks = job_number(job, OPT_TASKS, 0);
    int64_t gpus = demand->gpus_per_job;

    if (demand->gpus_per_node > 0)
        gpus = times(demand->gpus_per_node, job_number(job, OPT_MIN_NODES, 1));
    else if (demand->gpus_per_task > 0)
        gpus = times(demand->gpus_per_task, tasks);
    else if (demand->tasks_per_gpu > 0)
        gpus = tasks / demand->tasks_per_gpu;
    if (job_has(job, OPT_GPUS))
        job_set_gpus(turn->arena, job, PER_JOB, larger(gpus, 1));
}

static void set_nodes(struct job *job, int64_t nodes)
{
    job_set_number(job, OPT_MIN_NODES, nodes);
    job_set_number(job, OPT_MAX_NODES, nodes);
}

static void turn_nodes(const struct turn *turn, int64_t nodes)
{
    const struct demand *const demand = turn->demand;
    const int64_t per_node = demand->tasks_per_node > 0
                                 ? demand->tasks_per_node
                                 : times(demand->tasks_per_gpu, demand->gpus_per_node);

    set_nodes(turn->job, nodes);
    if (per_node > 0 && demand->tasks > 0)
        job_set_number(turn->job, OPT_TASKS, smaller(demand->tasks, times(nodes, per_node)));
    follow_with_gpus(turn);
}

static void turn_tasks(const struct turn *turn, int64_t tasks)
{
    const int64_t step = larger(turn->demand->tasks_per_gpu, 1);

    if (job_has(turn->job, OPT_NODELIST))
        tasks = larger(tasks, turn->demand->min_nodes);
    tasks = larger(tasks / step, 1) * step;
    job_set_number(turn->job, OPT_TASKS, tasks);
    if (tasks < turn->demand->min_nodes)
        set_nodes(turn->job, tasks);
    follow_with_gpus(turn);
}

static void feed_min_cpus(struct job *job)
{
    if (job_starves_min_cpus(job))
        job_set_number(
            job, OPT_MIN_CPUS_PER_NODE,
            times(job_number(job, OPT_TASKS_PER_NODE, 1), job_number(job, OPT_CPUS_PER_TASK, 1)));
}

/* Slurm wants GPUs and memory for all of --ntasks-per-node, even if the job has fewer tasks. */
static void trim_tasks_per_node(struct job *job)
{
    const int64_t most =
        divide_up(job_number(job, OPT_TASKS, 0), larger(job_number(job, OPT_MIN_NODES, 1), 1));

    if (most > 0 && job_number(job, OPT_TASKS_PER_NODE, 0) > most &&
        (job->present & (GPU_OPTIONS | OPTION(OPT_MEMORY_PER_CPU))))
        job_set_number(job, OPT_TASKS_PER_NODE, most);
}

static void turn_tasks_per_node(const struct turn *turn, int64_t per_node)
{
    const int64_t most = times(job_fixed_nodes(turn->job), per_node);

    job_set_number(turn->job, OPT_TASKS_PER_NODE, per_node);
    if (most > 0 && turn->demand->tasks > most)
        turn_tasks(turn, most);
    else if (turn->demand->tasks == 0 && !job_has(turn->job, OPT_MAX_NODES))
        job_set_number(turn->job, OPT_TASKS, times(per_node, turn->demand->min_nodes));
    feed_min_cpus(turn->job);
}

static void turn_gpus(const struct turn *turn, int64_t gpus)
{
    if (turn->demand->gpus_per_task > 0) {
        turn_tasks(turn, gpus / turn->demand->gpus_per_task);
        return;
    }
    job_set_gpus(turn->arena, turn->job, PER_JOB, gpus);
    if (turn->demand->tasks_per_gpu > 0)
        job_set_number(turn->job, OPT_TASKS, times(gpus, turn->demand->tasks_per_gpu));
}

static enum job_option memory_option(const struct demand *demand)
{
    return demand->memory_per_cpu_mib > 0   ? OPT_MEMORY_PER_CPU
           : demand->memory_per_gpu_mib > 0 ? OPT_MEMORY_PER_GPU
                                            : OPT_MEMORY_PER_NODE;
}

static void turn_knob(const struct turn *turn, enum knob knob, int64_t amount)
{
    struct job *const job = turn->job;

    switch (knob) {
    case KNOB_TIME:
        job_set_number(job, OPT_TIME, amount);
        if (job_number(job, OPT_TIME_MIN, 0) > amount)
            job_set_number(job, OPT_TIME_MIN, amount);
        break;
    case KNOB_NODES:
        turn_nodes(turn, amount);
        break;
    case KNOB_TASKS:
        turn_tasks(turn, amount);
        break;
    case KNOB_TASKS_PER_NODE:
        turn_tasks_per_node(turn, amount);
        break;
    case KNOB_CPUS_PER_TASK:
        job_set_number(job, OPT_CPUS_PER_TASK, amount);
        break;
    case KNOB_CPUS_PER_GPU:
        job_set_number(job, OPT_CPUS_PER_GPU, amount);
        job_unset(job, OPTION(OPT_CPUS_PER_TASK));
        break;
    case KNOB_MIN_CPUS:
        job_set_number(job, OPT_MIN_CPUS_PER_NODE, amount);
        break;
    case KNOB_GPUS:
        turn_gpus(turn, amount);
        break;
    case KNOB_MEMORY:
        job_set_number(job, memory_option(turn->demand), amount);
        break;
    case KNOB_ADD_GPU:
        job_set_gpus(turn->arena, job, PER_JOB, turn->nodes);
        break;
    default:
        job_set_number(job, OPT_SHARING, knob == KNOB_EXCLUSIVE ? SHARING_EXCLUSIVE : SHARING_USER);
    }
}

/* Where the knob stands. It is tried below that, so 0 or 1 rules it out, and 2 makes it a switch.
 */
static int64_t knob_position(const struct trial *trial, enum knob knob)
{
    const struct demand *const demand = &trial->placement.demand;
    const struct job *const job = &trial->job;

    switch (knob) {
    case KNOB_TIME:
        return smaller(job_number(job, OPT_TIME, 0), trial->placement.partition->max_time_min + 1);
    case KNOB_NODES:
        return job_has(job, OPT_NODELIST) ? 0 : demand->min_nodes;
    case KNOB_TASKS:
        return job_has(job, OPT_CPUS) ? 0 : demand->tasks;
    case KNOB_TASKS_PER_NODE:
        /* Where it is the tasks that are too many for it, it may stay as it is. */
        return demand->tasks_per_node +
               (demand->tasks_per_node > 0 &&
                demand->tasks > times(demand->max_nodes, demand->tasks_per_node));
    case KNOB_CPUS_PER_TASK:
        return demand->cpus_per_gpu > 0 || job_has(job, OPT_GRES_PER_TASK) ? 0
                                                                           : demand->cpus_per_task;
    case KNOB_CPUS_PER_GPU:
        return demand->cpus_per_gpu;
    case KNOB_MIN_CPUS:
        return demand->min_cpus_per_node;
    case KNOB_GPUS:
        return job_has(job, OPT_GPUS) && demand->gres_count == 1 ? demand->gpus_per_job : 0;
    case KNOB_MEMORY:
        return job_number(job, memory_option(demand), 0);
    case KNOB_ADD_GPU:
        return job->present & GPU_OPTIONS ? 0 : 2;
    case KNOB_SHARE_WITH_USER:
        return demand->whole_nodes ? 2 : 0;
    default:
        return 2;
    }
}

static check_set failing(const struct trial *model, const struct job *job, struct trial *probe)
{
    model->docket->probes_left--;
    trial_start_probe(probe, model, job);
    return trial_run(probe, CHECK(CHECK_MODULE_VERSION));
}

/* Turns the knob to the highest setting at which the check passes, if there is one. */
static bool try_knob(struct trial *now, enum check_id check, enum knob knob, struct job *job)
{
    struct arena *const arena = now->docket->arena;
    const struct job before = *job;
    const int64_t nodes = trial_smallest_layout(now).nodes;
    int64_t low = 0;

    /* The lowest setting comes first: if it does not cure, nothing on this knob will. */
    for (int64_t high = knob_position(now, knob) - 1, guess = 1; low < high;
         guess = low + (high - low + 1) / 2) {
        struct job turned = before;
        struct trial probe;
        if (now->docket->probes_left <= 0)
            break;
        turn_knob(&(struct turn){arena, &now->placement.demand, nodes, &turned}, knob, guess);
        if (failing(now, &turned, &probe) & CHECK(check)) {
            high = guess - 1;
        } else {
            low = guess;
            *job = turned;
        }
    }
    if (low > 0 && !job_contradiction(arena, job))
        return true;
    *job = before;
    return false;
}

static void spell(struct arena *arena, const struct job *asked, const struct job *cured,
                  struct list *options)
{
    option_set changed = job_differences(asked, cured) & cured->present;

    /* sbatch may have lowered --nodes to a smaller --ntasks, which --ntasks-per-gpu replaced. */
    if ((changed & OPTION(OPT_TASKS)) && job_has(cured, OPT_TASKS_PER_GPU) &&
        job_fixed_nodes(cured) > 0 && !job_has(cured, OPT_NODELIST))
        changed |= NODE_OPTIONS;

    for (enum job_option option = 0; option < OPTION_COUNT; option++) {
        const char *const value = job_format(arena, cured, option);
        if (option == OPT_MIN_NODES && (changed & NODE_OPTIONS))
            list_add(arena, options, text_format(arena, "--nodes=%s", value));
        else if (!(changed & OPTION(option)))
            continue;
        else if (option == OPT_SHARING)
            list_add(arena, options,
                     job_number(cured, option, 0) == SHARING_USER ? "--exclusive=user"
                                                                  : "--exclusive");
        else if (option_table[option].flag)
            list_add(arena, options,
                     text_format(arena, "--%s=%s", option_table[option].flag, value));
    }
}

bool remedy_find(const struct trial *trial, const struct job *job, struct list *options)
{
    struct job cured = *job;

    for (int round = 0; round < MAX_ROUNDS; round++) {
        struct trial now;
        const check_set failed = failing(trial, &cured, &now);
        if (!failed) {
            if (job_differences(job, &cured) & LAYOUT_OPTIONS)
                trim_tasks_per_node(&cured);
            feed_min_cpus(&cured);
            spell(trial->docket->arena, job, &cured, options);
            return true;
        }

        const enum check_id check = (enum check_id)__builtin_ctz(failed);
        const enum knob *knob = checks[check]->knobs;
        trial_placement(&now);
        while (*knob != KNOB_END && !try_knob(&now, check, *knob, &cured))
            knob++;
        if (*knob != KNOB_END)
            continue;
        /* Giving up whole nodes may be only the first half of a cure. */
        if (check != CHECK_GPU_RESERVE || !now.placement.demand.whole_nodes)
            break;
        job_set_number(&cured, OPT_SHARING, SHARING_USER);
    }
    return false;
}

bool remedy_is_doubtful(struct trial *trial, const struct job *job)
{
    struct demand demand;
    demand_read(trial->docket->arena, job, &demand);

    const int64_t nodes = trial_smallest_layout(trial).nodes;
    const struct share total = demand_layout(&demand, NULL, nodes).total;
    const bool gpus = demand_has_gpus(&demand);
    const bool wide_tasks = demand.cpus_per_task > 1;
    const int64_t least_cpus = times(larger(total.tasks / nodes, 1), demand.cpus_per_task);
    const bool doubts[] = {
        demand.overcommit && (gpus || demand.tasks_per_node > 0),
        demand.cpus_per_gpu > 0 && times(total.gpus, demand.cpus_per_gpu) < total.tasks,
        demand.tasks_per_gpu > 0 && (total.gpus % nodes != 0 || nodes > demand.min_nodes),
        job_has(job, OPT_TASKS_PER_GPU) && job_has(job, OPT_CPUS),
        demand.tasks_per_gpu > 0 && job_has(job, OPT_MAX_NODES) && job_fixed_nodes(job) == 0,
        gpus && !job_has(job, OPT_TASKS_PER_GPU) && job_named(job, "ntasks-per-gpu"),
        loses_a_thread(trial, &trial->job),
        trial->placement.constraint.choice_count > 1 &&
            (job_differences(job, &trial->job) & OPTION(OPT_CONSTRAINT)),
        demand.min_cpus_per_node > least_cpus &&
            (gpus || wide_tasks || (nodes > 1 && demand.tasks > 0)),
        demand.tasks_per_core > 1 && (gpus || wide_tasks),
        demand.tasks_per_socket > 0 && (gpus || wide_tasks || demand.tasks_per_node > 0),
        trial_placement(trial)->constraint.quota_count > 0,
    };

    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (doubts[i])
            return true;
    return false;
}

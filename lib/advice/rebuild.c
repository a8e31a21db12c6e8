/* The last resort, for a request that no lowering of one amount after another mends. It is cut down
 * to one task on one node, and each amount is then raised as far towards the user's as will pass.
 * Every node gets the same part of the job, which leaves Slurm's arithmetic little to trip on. */
#include <inttypes.h>

#include "advice/adjustments.h"
#include "advice/search.h"
#include "base/halving.h"
#include "job/derive.h"
#include "site/limits.h"
#include "site/narrowing/narrowing.h"

/* In the order in which they are raised. One that is only kept or given up is 2 or 1. */
enum amount {
    KEEPS_GPU_TYPE,
    KEEPS_CONSTRAINT,
    GPUS_PER_TASK,
    GPUS_PER_SOCKET,
    SOCKETS,
    GPUS, /* on each node */
    CPUS, /* of a task, or of a GPU */
    TASKS_PER_CORE,
    TASKS, /* on each node, or for each GPU */
    NODES,
    KEEPS_WHOLE_NODES,
    MEMORY,
    TIME,
    TMP,
    CORES_PER_SOCKET,
    MIN_CPUS,
    AMOUNT_COUNT
};

enum {
    KEPT = 2
};

/* The amounts that are just one option of the job. */
static const struct {
    enum amount amount;
    enum job_option option;
} plain_amounts[] = {
    {SOCKETS, OPT_SOCKETS_PER_NODE},          {TASKS_PER_CORE, OPT_TASKS_PER_CORE}, {TMP, OPT_TMP},
    {CORES_PER_SOCKET, OPT_CORES_PER_SOCKET}, {MIN_CPUS, OPT_MIN_CPUS_PER_NODE},
};

struct rebuilding {
    const struct candidate *refused;
    const struct job *asked;
    const struct demand *demand;
    int64_t wanted[AMOUNT_COUNT]; /* 0 for what the request does not state */
    int64_t amounts[AMOUNT_COUNT];
};

/* --ntasks-per-gpu was typed, even if it means nothing so far. */
static bool ties_tasks_to_gpus(const struct job *job)
{
    return job_has(job, OPT_TASKS_PER_GPU) || job_named(job, "ntasks-per-gpu");
}

static enum job_option cpus_option(const struct job *job)
{
    return job_has(job, OPT_CPUS_PER_GPU) ? OPT_CPUS_PER_GPU : OPT_CPUS_PER_TASK;
}

static int64_t wanted_gpus(const struct rebuilding *it)
{
    const struct demand *const demand = it->demand;

    if (job_has(it->asked, OPT_GPUS_PER_NODE))
        return job_gpus(it->refused->evaluation->arena, it->asked, PER_NODE);
    if (demand->gpus_per_job > 0)
        return larger(demand->gpus_per_job / demand->min_nodes, 1);

    const bool needs_one = it->refused->partition->require_gpu && !demand_uses_gpus(demand);
    return needs_one;
}

static int64_t wanted_tasks(const struct rebuilding *it)
{
    const struct demand *const demand = it->demand;
    const int64_t of_each_node = larger(demand->tasks / demand->min_nodes, 1);

    if (ties_tasks_to_gpus(it->asked))
        return larger(demand->tasks_per_gpu, 1);
    if (demand->tasks_per_node == 0)
        return of_each_node;
    if (demand->tasks == 0)
        return demand->tasks_per_node;
    return smaller(demand->tasks_per_node, of_each_node);
}

static void note_wanted(struct rebuilding *it)
{
    struct arena *const arena = it->refused->evaluation->arena;
    const struct job *const asked = it->asked;
    const bool may_share_nodes = it->refused->partition->whole_nodes == WHOLE_NODES_OFF;

    for (size_t i = 0; i < COUNT_OF(plain_amounts); i++)
        it->wanted[plain_amounts[i].amount] = job_number(asked, plain_amounts[i].option, 0);
    it->wanted[KEEPS_GPU_TYPE] = job_gpu_type(arena, asked) ? KEPT : 0;
    it->wanted[KEEPS_CONSTRAINT] = job_has(asked, OPT_CONSTRAINT) ? KEPT : 0;
    it->wanted[KEEPS_WHOLE_NODES] = job_is_exclusive(asked) && may_share_nodes ? KEPT : 0;
    it->wanted[GPUS_PER_TASK] = job_gpus(arena, asked, PER_TASK);
    it->wanted[GPUS_PER_SOCKET] = job_gpus(arena, asked, PER_SOCKET);
    it->wanted[GPUS] = wanted_gpus(it);
    it->wanted[CPUS] = job_number(asked, cpus_option(asked), 0);
    it->wanted[TASKS] = wanted_tasks(it);
    it->wanted[NODES] = it->demand->min_nodes;
    it->wanted[TIME] = job_number(asked, OPT_TIME, 0);
    if (asked->present & MEMORY_OPTIONS)
        it->wanted[MEMORY] = less_memory.highest(it->refused) + 1;
}

static int64_t tasks_of_a_node(const struct rebuilding *it)
{
    if (ties_tasks_to_gpus(it->asked))
        return times(it->amounts[TASKS], larger(it->amounts[GPUS], 1));
    return it->amounts[TASKS];
}

static int64_t gpus_of_a_node(const struct rebuilding *it)
{
    if (it->amounts[GPUS_PER_TASK] > 0)
        return times(it->amounts[GPUS_PER_TASK], it->amounts[TASKS]);
    if (it->amounts[GPUS_PER_SOCKET] > 0)
        return times(it->amounts[GPUS_PER_SOCKET], it->amounts[SOCKETS]);
    return it->amounts[GPUS];
}

/* Further nodes make up for what each has lost, up to the request's totals. */
static int64_t wanted_nodes(const struct rebuilding *it)
{
    const struct demand *const demand = it->demand;
    int64_t nodes = demand->max_nodes;

    if (demand->tasks > 0)
        nodes = smaller(nodes, demand->tasks / tasks_of_a_node(it));
    if (demand->gpus_per_job > 0)
        nodes = smaller(nodes, demand->gpus_per_job / larger(gpus_of_a_node(it), 1));

    const bool has_a_total = demand->tasks > 0 || demand->gpus_per_job > 0;
    return has_a_total ? larger(nodes, demand->min_nodes) : demand->min_nodes;
}

static void set_gpus(const struct rebuilding *it, struct job *job)
{
    struct arena *const arena = it->refused->evaluation->arena;
    const int64_t counts[SCOPE_COUNT] = {
        [PER_JOB] = times(gpus_of_a_node(it), it->amounts[NODES]),
        [PER_NODE] = gpus_of_a_node(it),
        [PER_SOCKET] = it->amounts[GPUS_PER_SOCKET],
        [PER_TASK] = it->amounts[GPUS_PER_TASK],
    };
    option_set stated = job->present & OPTIONS_BETWEEN(OPT_GPUS, OPT_GPUS_PER_TASK);

    if (!stated && it->amounts[GPUS] > 0)
        stated = OPTION(OPT_GPUS);
    FOR_EACH_OPTION (option, stated) {
        const enum gres_scope scope = (enum gres_scope)(option - OPT_GPUS);

        if (it->amounts[KEEPS_GPU_TYPE] == KEPT)
            job_set_gpus(arena, job, scope, counts[scope]);
        else
            job_set_text(job, option, text_format(arena, "%" PRId64, counts[scope]));
    }
}

static void set_tasks(const struct rebuilding *it, struct job *job)
{
    const int64_t per_node = tasks_of_a_node(it);

    job_unset(job, OPTION(OPT_CPUS));
    job_set_number(job, OPT_MIN_NODES, it->amounts[NODES]);
    job_set_number(job, OPT_MAX_NODES, it->amounts[NODES]);
    job_set_number(job, OPT_TASKS, times(per_node, it->amounts[NODES]));
    if (job_has(job, OPT_TASKS_PER_NODE))
        job_set_number(job, OPT_TASKS_PER_NODE, per_node);
    if (job_has(job, OPT_TASKS_PER_SOCKET))
        job_set_number(job, OPT_TASKS_PER_SOCKET, per_node);
    if (ties_tasks_to_gpus(job) && it->amounts[GPUS] > 0)
        job_set_number(job, OPT_TASKS_PER_GPU, it->amounts[TASKS]);
    /* Beside --cpus-per-gpu, it follows from that. */
    job_unset(job, OPTION(OPT_CPUS_PER_TASK));
    if (it->amounts[CPUS] > 0)
        job_set_number(job, cpus_option(job), it->amounts[CPUS]);
}

static bool is_lowered(const struct rebuilding *it, enum amount amount)
{
    return it->amounts[amount] < it->wanted[amount];
}

static struct job rebuilt(const struct rebuilding *it)
{
    struct job job = *it->asked;

    for (size_t i = 0; i < COUNT_OF(plain_amounts); i++)
        if (is_lowered(it, plain_amounts[i].amount))
            job_set_number(&job, plain_amounts[i].option, it->amounts[plain_amounts[i].amount]);
    if (is_lowered(it, KEEPS_CONSTRAINT))
        job_unset(&job, OPTION(OPT_CONSTRAINT));
    if (is_lowered(it, KEEPS_WHOLE_NODES))
        job_set_number(&job, OPT_SHARING, SHARING_USER);
    if (it->refused->failed & CHECK(CHECK_WHOLE_NODES))
        job_set_number(&job, OPT_SHARING, SHARING_EXCLUSIVE);
    if (is_lowered(it, MEMORY))
        less_memory.set(it->refused, &job, it->amounts[MEMORY]);
    if (is_lowered(it, TIME))
        less_time.set(it->refused, &job, it->amounts[TIME]);
    set_gpus(it, &job);
    set_tasks(it, &job);
    return job;
}

static bool passes(const struct rebuilding *it, int64_t *tries_left)
{
    struct job job = rebuilt(it);

    job_settle(it->refused->evaluation->arena, &job);
    --*tries_left;

    struct candidate tried = narrowing_try(it->refused, &job);
    tried.ruled = &job;
    return !tried.failed && !is_doubtful(&tried);
}

/* Most amounts can stay as the user gave them, so the first guess is that. */
static void raise_amount(struct rebuilding *it, enum amount amount, int64_t *tries_left)
{
    int64_t most = amount == NODES ? wanted_nodes(it) : it->wanted[amount];

    if (amount == TIME)
        most = smaller(most, candidate_time_limit(it->refused).most);

    struct halving search = {.best = it->amounts[amount], .most = most, .guess = most};
    while (halving_is_open(&search) && *tries_left > 0) {
        it->amounts[amount] = search.guess;
        halving_step(&search, passes(it, tries_left));
    }
    it->amounts[amount] = search.best;
}

struct list options_that_rebuild(const struct candidate *candidate, int64_t *tries_left)
{
    struct rebuilding it = {
        .refused = candidate,
        .asked = candidate->ruled,
        .demand = candidate_demand(candidate),
    };

    if (!fails_for_its_resources(candidate))
        return (struct list){0};
    note_wanted(&it);
    for (enum amount amount = 0; amount < AMOUNT_COUNT; amount++)
        it.amounts[amount] = smaller(it.wanted[amount], 1);
    /* No later option takes --nodelist back. */
    if (job_has(it.asked, OPT_NODELIST))
        it.amounts[NODES] = it.wanted[NODES];
    if (*tries_left <= 0 || !passes(&it, tries_left))
        return (struct list){0};
    for (enum amount amount = 0; amount < AMOUNT_COUNT; amount++)
        raise_amount(&it, amount, tries_left);
    /* A search that was cut short would advise far less than could be had. */
    if (*tries_left <= 0)
        return (struct list){0};

    /* sbatch works these out from one another, so what the user typed for them is not known. */
    option_set restated = OPTION(OPT_MIN_NODES) | OPTION(OPT_TASKS) | OPTION(OPT_TASKS_PER_NODE);
    if (job_has(it.asked, OPT_GPUS_PER_TASK))
        restated |= OPTION(OPT_CPUS_PER_GPU);

    const struct job job = rebuilt(&it);
    return spell_options(candidate->evaluation->arena, it.asked, &job, restated);
}

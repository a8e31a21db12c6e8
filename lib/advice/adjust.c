/* Options that pass the checks are found by experiment: lower one amount until the first check that
 * failed passes, then take the next. So advice has to know no check's arithmetic. */
#include "advice/adjustments.h"
#include "advice/search.h"
#include "base/halving.h"
#include "job/derive.h"
#include "site/narrowing/narrowing.h"

enum {
    MAX_ADJUSTMENTS = 8
};

static struct candidate try_job(const struct candidate *model, const struct job *job,
                                int64_t *tries_left)
{
    --*tries_left;
    return narrowing_try(model, job);
}

static enum check_id first_failed(const struct candidate *refused)
{
    return (enum check_id)__builtin_ctz(refused->failed);
}

/* Gives *job the highest amount with which the first failed check passes, if there is one. */
static bool adjust(const struct candidate *refused, const struct adjustment *adjustment,
                   struct job *job, int64_t *tries_left)
{
    const check_set check = CHECK(first_failed(refused));
    struct job best = *job;
    /* The first guess is the lowest: if that does not pass, nothing will. */
    struct halving amount = {.most = adjustment->highest(refused), .guess = 1};

    while (halving_is_open(&amount) && *tries_left > 0) {
        struct job lowered = *job;

        adjustment->set(refused, &lowered, amount.guess);

        const bool passes = !(try_job(refused, &lowered, tries_left).failed & check);
        if (passes)
            best = lowered;
        halving_step(&amount, passes);
    }
    if (amount.best == 0 || job_contradiction(refused->evaluation->arena, &best))
        return false;
    *job = best;
    return true;
}

/* Changes *job towards passing the first failed check. Returns false if it knows no way. */
static bool adjust_for_first_failure(const struct candidate *refused, struct job *job,
                                     int64_t *tries_left)
{
    const enum check_id check = first_failed(refused);

    for (const struct adjustment *const *next = adjustments_for(check); *next; next++)
        if (adjust(refused, *next, job, tries_left))
            return true;

    /* Giving up whole nodes may be only the first half of the way. */
    if (check != CHECK_GPU_RESERVE || !candidate_demand(refused)->whole_nodes)
        return false;
    job_set_number(job, OPT_SHARING, SHARING_USER);
    return true;
}

/* Slurm wants GPUs and memory for all of --ntasks-per-node, even if the job has fewer tasks. */
static void trim_tasks_per_node(struct job *job)
{
    const int64_t nodes = larger(job_number(job, OPT_MIN_NODES, 1), 1);
    const int64_t needed = divide_up(job_number(job, OPT_TASKS, 0), nodes);
    const bool has_spare = needed > 0 && job_number(job, OPT_TASKS_PER_NODE, 0) > needed;

    if (has_spare && (job->present & (GPU_OPTIONS | OPTION(OPT_MEMORY_PER_CPU))))
        job_set_number(job, OPT_TASKS_PER_NODE, needed);
}

/* The options that make `asked` into `adjusted`. */
static struct list spell(struct arena *arena, const struct job *asked, const struct job *adjusted)
{
    /* sbatch may have lowered --nodes to a smaller --ntasks, which --ntasks-per-gpu replaced. */
    const bool nodes_may_differ = (job_differences(asked, adjusted) & OPTION(OPT_TASKS)) &&
                                  job_has(adjusted, OPT_TASKS_PER_GPU) &&
                                  job_fixed_nodes(adjusted) > 0 && !job_has(adjusted, OPT_NODELIST);

    return spell_options(arena, asked, adjusted, nodes_may_differ ? OPTION(OPT_MIN_NODES) : 0);
}

struct list options_that_pass(const struct candidate *candidate, int64_t *tries_left)
{
    const struct job *const asked = candidate->ruled;
    struct job job = *asked;

    for (int made = 0; made < MAX_ADJUSTMENTS; made++) {
        const struct candidate now = try_job(candidate, &job, tries_left);

        if (!now.failed) {
            if (job_differences(asked, &job) & LAYOUT_OPTIONS)
                trim_tasks_per_node(&job);
            lower_min_cpus_to_tasks(&job);
            return spell(candidate->evaluation->arena, asked, &job);
        }
        if (!adjust_for_first_failure(&now, &job, tries_left))
            break;
    }
    return (struct list){0};
}

#include "site/narrowing/narrowing.h"

#include "site/check.h"
#include "site/defaults.h"
#include "site/narrowing/rewrites.h"
#include "site/reserve.h"

enum {
    MAX_PASSES = 3
};

struct rewrite {
    enum check_id check; /* whose limit it keeps */
    bool (*is_needed)(const struct candidate *candidate);
    bool (*propose)(const struct candidate *candidate, struct job *job);
    /* If there is no proposal, or it fails a check. NULL leaves the job to the rows below. */
    void (*refuse)(const struct candidate *candidate, struct findings *findings);
    const char *why; /* for `spolicy explain` */
};

static const char just_its_gpus[] = "so that each node gets just the GPUs of its sockets";
static const char even_for_size[] = "spread evenly, to stay within the size limit";
static const char a_gpu_on_each[] = "Slurm gives it a GPU on each node that it needs";
static const char no_further_gpus[] = "its tasks need more CPUs, for which Slurm would add GPUs";

/* For each limit, the gentlest comes first. */
static const struct rewrite rewrites[] = {
    {CHECK_REQUIRE_GPU, needs_gpus_per_node_to_get_any, state_gpus_per_node, refuse_gpus_per_socket,
     just_its_gpus},
    {CHECK_REQUIRE_GPU, needs_no_min_cpus_to_get_gpus, drop_min_cpus, NULL,
     "since it would cost the job its GPUs"},

    {CHECK_GPU_RESERVE, needs_gpus_per_node_for_reserve, state_gpus_per_node,
     refuse_gpus_per_socket, just_its_gpus},
    {CHECK_GPU_RESERVE, needs_no_cpus_per_gpu_for_reserve, drop_cpus_per_gpu, NULL,
     no_further_gpus},
    {CHECK_GPU_RESERVE, needs_holding_to_reserve, spread_evenly_for_reserve, NULL,
     "spread evenly, to leave the GPUs their cores"},
    {CHECK_GPU_RESERVE, needs_holding_to_reserve, avoid_small_nodes, refuse_for_reserve,
     "to keep off nodes where it would take the GPUs' cores"},

    {CHECK_MAX_NODES, needs_a_gpu_for_each_node, give_each_node_a_gpu, NULL, a_gpu_on_each},
    {CHECK_MAX_NODES, needs_node_cap, cap_nodes_at_limit, refuse_node_cap_at_limit,
     "so that it is not spread over more nodes than the limit"},

    {CHECK_MAX_SIZE, needs_gpus_per_node_for_size, state_gpus_per_node, refuse_gpus_per_socket,
     just_its_gpus},
    {CHECK_MAX_SIZE, needs_no_cpus_per_gpu_for_size, drop_cpus_per_gpu, NULL, no_further_gpus},
    {CHECK_MAX_SIZE, needs_a_gpu_for_each_node_for_size, give_each_node_a_gpu, NULL, a_gpu_on_each},
    {CHECK_MAX_SIZE, needs_fewer_tasks_per_node, balance_tasks, NULL, even_for_size},
    {CHECK_MAX_SIZE, needs_even_spread_for_size, spread_evenly_for_size, NULL, even_for_size},
    {CHECK_MAX_SIZE, needs_smaller_nodes, avoid_large_nodes, NULL,
     "larger nodes would take it over the size limit"},
    {CHECK_MAX_SIZE, needs_node_cap_for_size, cap_nodes_for_size, refuse_for_size,
     "more nodes would take it over the size limit"},
};

/* A client cannot tell whether the controller will narrow the job for the reserve, which can also
 * bring it within a size limit. */
static bool awaits_the_controller(const struct candidate *candidate)
{
    return (candidate->evaluation->context->unknown & FACT_CLUSTER) &&
           candidate_enforces(candidate, CHECK_GPU_RESERVE) &&
           reserve_is_at_risk(candidate_placement(candidate));
}

static bool is_due(const struct rewrite *rewrite, const struct candidate *candidate)
{
    if (!candidate_enforces(candidate, rewrite->check) ||
        !check_can_judge(candidate, rewrite->check))
        return false;
    if (rewrite->check == CHECK_GPU_RESERVE && slurm_holds_the_reserve(candidate))
        return false;
    if (rewrite->check == CHECK_MAX_SIZE && awaits_the_controller(candidate))
        return false;
    return rewrite->is_needed(candidate);
}

static void make_or_refuse(const struct rewrite *rewrite, struct candidate *candidate)
{
    struct job job = candidate->job;
    struct findings refusals = {0};

    if (rewrite->propose(candidate, &job) && !checks_try(candidate, &job).failed) {
        candidate_rewrite(candidate, &job, rewrite->check, rewrite->why);
    } else if (rewrite->refuse) {
        rewrite->refuse(candidate, &refusals);
        check_record(candidate, rewrite->check, &refusals);
    }
}

void narrowing_apply(struct candidate *candidate)
{
    for (int pass = 0; pass < MAX_PASSES && candidate->partition->narrow; pass++) {
        const int64_t tasks_per_node = job_number(&candidate->job, OPT_TASKS_PER_NODE, 0);

        /* A bad module does not stop this, so that the user hears of all faults at once. */
        for (size_t i = 0; i < COUNT_OF(rewrites) && !candidate_fails_for_options(candidate); i++)
            if (is_due(&rewrites[i], candidate))
                make_or_refuse(&rewrites[i], candidate);
        /* Fewer tasks a node can let a job onto nodes that an earlier row had no cause to guard. */
        if (job_number(&candidate->job, OPT_TASKS_PER_NODE, 0) == tasks_per_node)
            break;
    }
}

struct candidate narrowing_try(const struct candidate *model, const struct job *job)
{
    struct candidate variant = candidate_with_job(model, job);

    variant.waived |= CHECK(CHECK_MODULE_VERSION);
    variant.hardware = NULL;
    defaults_apply(&variant);
    checks_run(&variant);
    narrowing_apply(&variant);
    return variant;
}

#include "site/defaults.h"

static bool may_write(const struct candidate *candidate, enum check_id check)
{
    return candidate->evaluation->site->check_modes[check] != MODE_AUDIT;
}

static void write_number(struct candidate *candidate, enum check_id check, enum job_option option,
                         int64_t number, const char *note)
{
    struct job job = candidate->job;

    job_set_number(&job, option, number);
    candidate_rewrite(candidate, &job, check, note);
}

static void write_default(struct candidate *candidate, enum check_id check, enum job_option option,
                          int64_t number)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const char *note = NULL;

    if (evaluation->tracing)
        note = text_format(evaluation->arena, "the %s default", candidate_where(candidate));
    write_number(candidate, check, option, number, note);
    candidate->defaulted |= OPTION(option);
}

static void force_whole_nodes(struct candidate *candidate)
{
    const bool is_forced = candidate->partition->whole_nodes == WHOLE_NODES_FORCE &&
                           !(candidate->waived & CHECK(CHECK_WHOLE_NODES));

    if (is_forced && !job_is_exclusive(&candidate->job))
        write_number(candidate, CHECK_WHOLE_NODES, OPT_SHARING, SHARING_EXCLUSIVE,
                     "its nodes are allocated whole");
}

static void give_default_time(struct candidate *candidate)
{
    const int64_t minutes = partition_default_time(candidate->partition);
    const int64_t least = job_number(&candidate->job, OPT_TIME_MIN, 0);

    if (!job_has(&candidate->job, OPT_TIME) && minutes < UNLIMITED)
        write_default(candidate, CHECK_MAX_TIME, OPT_TIME, larger(minutes, least));
}

/* With --time-min, the user has said that less time will do. */
static void cut_time_to_limit(struct candidate *candidate)
{
    const int64_t limit = candidate->partition->max_time_min;
    const bool is_over = job_number(&candidate->job, OPT_TIME, 0) > limit;
    const bool limit_will_do = job_number(&candidate->job, OPT_TIME_MIN, UNLIMITED) <= limit;

    if (is_over && limit_will_do && candidate_enforces(candidate, CHECK_MAX_TIME))
        write_number(candidate, CHECK_MAX_TIME, OPT_TIME, limit,
                     "cut to the limit, which --time-min allows");
}

/* One figure must serve every node that the job might get, so the most threads count. */
static int64_t threads_sharing_a_core(const struct candidate *candidate)
{
    const int64_t of_nodes = hardware_most_threads(&candidate->partition->hardware);
    const int64_t of_job = job_number(&candidate->job, OPT_THREADS_PER_CORE, of_nodes);

    return smaller(of_nodes, larger(of_job, 1));
}

static void give_default_memory(struct candidate *candidate)
{
    const int64_t per_core_mib = candidate->partition->default_memory_per_core_mib;
    const bool may_be_stated = (candidate->job.present & MEMORY_OPTIONS) ||
                               evaluation_lacks(candidate->evaluation, MEMORY_OPTIONS);

    if (per_core_mib < UNLIMITED && !may_be_stated)
        write_default(candidate, CHECK_MEMORY, OPT_MEMORY_PER_CPU,
                      larger(per_core_mib / threads_sharing_a_core(candidate), 1));
}

void defaults_apply(struct candidate *candidate)
{
    if (may_write(candidate, CHECK_WHOLE_NODES))
        force_whole_nodes(candidate);
    if (may_write(candidate, CHECK_MAX_TIME)) {
        give_default_time(candidate);
        cut_time_to_limit(candidate);
    }
    if (may_write(candidate, CHECK_MEMORY))
        give_default_memory(candidate);
}

/* Some refusals are mended by no option that can be added to the command, as few options can be
 * taken back by a later one. The user is then told which of their own options stand in the way. */
#include "advice/search.h"
#include "site/narrowing/narrowing.h"

struct suspect {
    option_set options;
    const char *words;
};

/* The rarest come first, as a user is likelier to have copied those than to need them. */
static const struct suspect suspects[] = {
    {OPTION(OPT_NODELIST), "--nodelist"},
    {OPTION(OPT_EXCLUDE), "--exclude"},
    {OPTION(OPT_CONSTRAINT), "--constraint"},
    {OPTION(OPT_TMP), "--tmp"},
    {OPTION(OPT_MIN_CPUS_PER_NODE), "--mincpus"},
    {OPTION(OPT_TASKS_PER_SOCKET), "--ntasks-per-socket"},
    {OPTION(OPT_TASKS_PER_CORE), "--ntasks-per-core"},
    {OPTION(OPT_SOCKETS_PER_NODE), "--sockets-per-node"},
    {OPTION(OPT_CORES_PER_SOCKET), "--cores-per-socket"},
    {OPTION(OPT_THREADS_PER_CORE), "--threads-per-core or --hint"},
    {OPTION(OPT_CORE_SPEC), "--core-spec"},
    {OPTION(OPT_SHARING), "--exclusive"},
    {OPTION(OPT_TASKS_PER_GPU), "--ntasks-per-gpu"},
    {OPTION(OPT_CPUS_PER_GPU), "--cpus-per-gpu"},
    {MEMORY_OPTIONS, "the memory"},
    {OPTIONS_BETWEEN(OPT_GRES_PER_JOB, OPT_GRES_PER_TASK), "--gres"},
    {OPTIONS_BETWEEN(OPT_GPUS, OPT_GPUS_PER_TASK), "the GPUs"},
    {OPTION(OPT_CPUS_PER_TASK) | OPTION(OPT_CPUS), "--cpus-per-task"},
    {OPTION(OPT_TASKS_PER_NODE), "--ntasks-per-node"},
    {OPTION(OPT_TASKS) | OPTION(OPT_CPUS), "--ntasks"},
    {NODE_OPTIONS, "--nodes"},
    {OPTION(OPT_TIME) | OPTION(OPT_TIME_MIN), "--time"},
};

/* A job that must have a GPU does not lose them all, but keeps one. */
static bool passes_without(const struct candidate *refused, option_set options)
{
    struct job job = *refused->ruled;

    job_unset(&job, options);
    if (refused->partition->require_gpu && !(job.present & GPU_OPTIONS))
        job_set_gpus(refused->evaluation->arena, &job, PER_NODE, 1);
    return !narrowing_try(refused, &job).failed;
}

/* "a", "a and b", or "a, b and c". */
static const char *in_a_sentence(struct arena *arena, const struct list *words)
{
    const struct list all_but_last = {.items = words->items, .count = words->count - 1};
    const char *const last = words->items[words->count - 1];

    if (words->count == 1)
        return last;
    return text_format(arena, "%s and %s", list_join(arena, &all_but_last, ", "), last);
}

const char *options_in_the_way(const struct candidate *refused)
{
    struct arena *const arena = refused->evaluation->arena;
    const option_set stated = refused->evaluation->asked->present;
    option_set left_out = 0;
    struct list words = {0};

    for (size_t i = 0; i < COUNT_OF(suspects); i++)
        left_out |= suspects[i].options & stated;
    if (!passes_without(refused, left_out))
        return NULL;

    /* Each is put back if the job still passes with it. Those that remain are to blame. */
    for (size_t i = COUNT_OF(suspects); i-- > 0;) {
        const option_set own = suspects[i].options & left_out;

        if (own && passes_without(refused, left_out & ~own))
            left_out &= ~own;
        else if (own)
            list_add(arena, &words, suspects[i].words);
    }
    if (refused->partition->require_gpu && !(refused->ruled->present & GPU_OPTIONS))
        list_add(arena, &words, "the GPUs");
    return words.count > 0 ? in_a_sentence(arena, &words) : NULL;
}

#include "differences.h"

#include <stdlib.h>

#include "job/derive.h"
#include "journal/effects.h"
#include "test_entry.h"

enum {
    MAX_KINDS = 200,
    MAX_NAME_BYTES = 80
};

/* A trait of a request that differs in other ways too, which makes it a poorer test. */
#define IS_MIXED OPTION(OPTION_COUNT)

struct comparison {
    struct arena *scratch;
    const struct journal_entry *entry;
    option_set differing; /* if both accept the job */
    struct list kinds;
};

/* It is no difference that one side writes what Slurm would give the job anyway. */
static struct job with_slurm_defaults(struct arena *scratch, const struct journal_entry *entry,
                                      const struct job *job)
{
    const struct job *const context = &entry->context;
    const char *const asked = job_has(&entry->request, OPT_PARTITION)
                                  ? job_text(&entry->request, OPT_PARTITION)
                                  : job_text(context, OPT_PARTITION);
    const bool has_moved =
        job_has(job, OPT_PARTITION) && !text_equal(job_text(job, OPT_PARTITION), asked);
    option_set wanted = context->present & ~job->present;
    struct job filled = *job;

    if (has_moved)
        wanted &= ~(OPTION(OPT_TIME) | MEMORY_OPTIONS);
    if (job->present & MEMORY_OPTIONS)
        wanted &= ~MEMORY_OPTIONS;
    job_copy_options(&filled, context, wanted);
    job_settle(scratch, &filled);
    return filled;
}

/* Options that are ways to say one thing differ together. */
static option_set with_alternatives(option_set options)
{
    if (options & MEMORY_OPTIONS)
        options |= MEMORY_OPTIONS;
    if (options & NODE_OPTIONS)
        options |= NODE_OPTIONS;
    return options;
}

static const char *printable(const struct comparison *comparison, const char *name)
{
    return text_printable(comparison->scratch, name, MAX_NAME_BYTES);
}

#define ADD_KIND(comparison, ...)                                                                  \
    list_add((comparison)->scratch, &(comparison)->kinds,                                          \
             text_format((comparison)->scratch, __VA_ARGS__))

static void name_policy_refusals(struct comparison *comparison)
{
    const struct effects effects =
        verdict_effects(comparison->scratch, comparison->entry->if_enforced);

    for (size_t i = 0; i < effects.count; i++)
        if (effects.items[i].kind == EFFECT_REJECT)
            ADD_KIND(comparison, "The policy refuses by %s, and the script accepts.",
                     printable(comparison, effects.items[i].rule));
    if (comparison->kinds.count == 0)
        ADD_KIND(comparison, "The policy refuses, and the script accepts.");
}

/* The script gives no reason, and the partition is the likeliest thing to tell its cases apart. */
static void name_script_refusal(struct comparison *comparison)
{
    const struct journal_entry *const entry = comparison->entry;
    const struct job *const source =
        job_has(&entry->request, OPT_PARTITION) ? &entry->request : &entry->context;
    const char *const partition = job_text(source, OPT_PARTITION);

    if (!partition)
        ADD_KIND(comparison, "The script refuses, and the policy accepts.");
    else if (strchr(partition, ','))
        ADD_KIND(comparison, "The script refuses a list of partitions, and the policy accepts.");
    else
        ADD_KIND(comparison, "The script refuses in %s, and the policy accepts.",
                 printable(comparison, partition));
}

static void name_other_values(struct comparison *comparison)
{
    struct arena *const scratch = comparison->scratch;
    const struct journal_entry *const entry = comparison->entry;
    const struct job ours = with_slurm_defaults(scratch, entry, &entry->if_enforced->job);
    const struct job theirs = with_slurm_defaults(scratch, entry, entry->witnessed_job);
    const option_set by_script = job_differences(&entry->request, entry->witnessed_job);
    const struct effects effects = verdict_effects(scratch, entry->if_enforced);
    /* The witness does not see what becomes of a job's script and environment. */
    option_set unexplained = job_differences(&ours, &theirs) & ~LAUNCH_OPTIONS;

    comparison->differing = unexplained;
    for (size_t i = 0; i < effects.count; i++) {
        const option_set options = effects.items[i].changed & comparison->differing;
        if (!options)
            continue;

        const bool script_too = (with_alternatives(options) & by_script) != 0;
        ADD_KIND(comparison, "The policy sets %s by %s, and the script %s.",
                 option_names(scratch, options), printable(comparison, effects.items[i].rule),
                 script_too ? "sets another value" : "does not");
        unexplained &= ~with_alternatives(options);
    }
    while (unexplained) {
        const option_set options =
            with_alternatives(OPTION(option_first(unexplained))) & unexplained;
        if (options & by_script)
            ADD_KIND(comparison, "The script sets %s, and the policy does not.",
                     option_names(scratch, options));
        else
            ADD_KIND(comparison, "The policy sets %s, and the script does not.",
                     option_names(scratch, options));
        unexplained &= ~options;
    }
}

static int trait_count(option_set traits)
{
    int count = traits & IS_MIXED ? OPTION_COUNT : 0;

    for (; traits; traits &= traits - 1)
        count++;
    return count;
}

static void remove_test(struct difference_kind *kind, size_t position)
{
    free(kind->tests[position].text);
    kind->tests[position] = kind->tests[--kind->test_count];
}

static void free_tests(void *data)
{
    struct difference_kind *const kind = data;

    while (kind->test_count > 0)
        remove_test(kind, 0);
}

/* Returns whether a request with these traits is worth keeping, and if so makes room for it. */
static bool make_room(struct difference_kind *kind, option_set traits)
{
    size_t longest = 0;

    for (size_t i = 0; i < kind->test_count; i++)
        if (!(kind->tests[i].traits & ~traits))
            return false;
    for (size_t i = kind->test_count; i-- > 0;)
        if (!(traits & ~kind->tests[i].traits))
            remove_test(kind, i);
    if (kind->test_count < MAX_TESTS_OF_A_KIND)
        return true;
    for (size_t i = 1; i < kind->test_count; i++)
        if (trait_count(kind->tests[i].traits) > trait_count(kind->tests[longest].traits))
            longest = i;
    if (trait_count(traits) >= trait_count(kind->tests[longest].traits))
        return false;
    remove_test(kind, longest);
    return true;
}

static void count_kind(struct arena *arena, struct differences *differences,
                       const struct comparison *comparison, const char *name)
{
    const struct journal_entry *const entry = comparison->entry;
    const option_set traits = entry->request.present | (comparison->kinds.count > 1 ? IS_MIXED : 0);

    if (differences->kinds.count >= MAX_KINDS && !index_find(&differences->kinds, name))
        name = "The two differ in still other ways.";

    struct difference_kind *const kind = index_get(arena, &differences->kinds, name, sizeof(*kind));
    if (kind->reach.jobs == 0)
        arena_defer(arena, free_tests, kind);
    reach_add(arena, &kind->reach, journal_user(comparison->scratch, entry));
    if (!make_room(kind, traits))
        return;

    char *const text = strdup(test_entry(comparison->scratch, entry, comparison->differing));
    if (!text)
        arena_escape(arena);
    kind->tests[kind->test_count++] = (struct sample_test){traits, text};
}

void differences_add(struct arena *arena, struct differences *differences, struct arena *scratch,
                     const struct journal_entry *entry)
{
    struct comparison comparison = {.scratch = scratch, .entry = entry};
    const bool policy_refuses = entry->if_enforced->refused;
    const bool script_refuses = entry->witnessed_job == NULL;
    const int64_t date = entry->time.date;

    if (policy_refuses && !script_refuses)
        name_policy_refusals(&comparison);
    else if (script_refuses && !policy_refuses)
        name_script_refusal(&comparison);
    else if (!script_refuses)
        name_other_values(&comparison);

    if (differences->agreed + differences->differed == 0 || date < differences->first_date)
        differences->first_date = date;
    differences->last_date = larger(differences->last_date, date);
    if (comparison.kinds.count == 0) {
        differences->agreed++;
        return;
    }
    differences->differed++;
    differences->last_difference = larger(differences->last_difference, date);
    for (size_t i = 0; i < comparison.kinds.count; i++)
        count_kind(arena, differences, &comparison, comparison.kinds.items[i]);
}

static int compare_kinds(const void *left, const void *right)
{
    const struct difference_kind *const a = *(void *const *)left;
    const struct difference_kind *const b = *(void *const *)right;

    return order_by_count(a->reach.jobs, a->name, b->reach.jobs, b->name);
}

void differences_sort(const struct differences *differences)
{
    index_sort(&differences->kinds, compare_kinds);
}

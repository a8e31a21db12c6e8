#include "advice/advice.h"

#include <string.h>

#include "advice/search.h"
#include "job/derive.h"
#include "judge/pipeline.h"
#include "site/access.h"

enum {
    MAX_TRIES = 256,             /* jobs put to the checks of one partition */
    MAX_REQUESTS_JUDGED = 24,    /* requests taken through the rules too, in all their partitions */
    MAX_ROUNDS = 4,              /* of adding options and judging again */
    MAX_CANDIDATES_ADVISED = 4,  /* those from which a search starts */
    MAX_CANDIDATES_REJUDGED = 64 /* a request with more gets no Try: line */
};

/* One search for advice. All of it is bounded, since it runs in the controller. */
struct search {
    const struct evaluation *refused;
    struct job asked; /* with its nodes counted, which for a long list is too slow to repeat */
    int64_t steps_left;
    int64_t tries_left;
    int requests_left;
    struct list (*find_options)(const struct candidate *candidate, int64_t *tries_left);
    struct list *elsewhere; /* for each of the refused candidates, where else it would fit */
};

/* No option mends a script, so a bad module may stay. */
static bool passes(const struct candidate *candidate)
{
    for (size_t i = 0; i < candidate->findings.count; i++) {
        const struct finding *const finding = &candidate->findings.items[i];
        if (finding->level == MODE_ENFORCE && finding->check != CHECK_MODULE_VERSION)
            return false;
    }
    return candidate->misfits.count == 0 || !candidate->misfits.items[0].left_to_slurm;
}

static bool all_pass(const struct evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (!passes(evaluation->candidates[i]))
            return false;
    return true;
}

/* Whether Slurm can be trusted to take the request that has this passing candidate. */
static bool slurm_would_take(const struct search *search, const struct candidate *passing)
{
    const struct evaluation *const advised = passing->evaluation;
    const option_set changed = job_differences(search->refused->asked, advised->asked);
    const option_set narrowed = job_differences(passing->ruled, &passing->job) & ~MEMORY_OPTIONS;

    const option_set of_access = OPTION(OPT_PARTITION) | OPTION(OPT_ACCOUNT) | OPTION(OPT_QOS);
    if ((changed & of_access) && !candidate_has_access(passing))
        return false;

    /* The nodes that a job names may be in none of the partitions that would be left. */
    const bool loses_a_partition = (changed & OPTION(OPT_PARTITION)) || !all_pass(advised);
    if (job_has(advised->asked, OPT_NODELIST) && loses_a_partition)
        return false;
    return !((changed | narrowed) & LAYOUT_OPTIONS) || !is_doubtful(passing);
}

static bool has_option(const struct list *options, const char *name_and_sign)
{
    for (size_t i = 0; i < options->count; i++)
        if (text_starts_with(options->items[i], name_and_sign))
            return true;
    return false;
}

/* The request with the options added, or NULL if sbatch would not take them. */
static const struct job *with_options(const struct search *search, const struct list *options)
{
    struct arena *const arena = search->refused->arena;
    const struct policy *const policy = search->refused->policy;
    struct job *const job = ARENA_NEW(arena, struct job, 1);
    struct sbatch_reader reader = {arena, policy->option_syntax,
                                   .site_option_count = policy->option_count};
    size_t read = 0;

    *job = search->asked;
    if (!sbatch_read_options(&reader, options, &read, job) || read < options->count ||
        job_contradiction(arena, job))
        return NULL;
    /* The client works the total of CPUs out anew from these. */
    if (has_option(options, "--ntasks=") && has_option(options, "--nodes="))
        job_unset(job, OPTION(OPT_CPUS));
    job_derive_as_client(job);
    job_settle(arena, job);
    return job;
}

/* Judges the request with the options added. NULL if that cannot be done. */
static const struct evaluation *judge_with(struct search *search, const struct list *options)
{
    const struct evaluation *const refused = search->refused;

    if (search->requests_left-- <= 0)
        return NULL;

    const struct job *const job = with_options(search, options);
    if (!job)
        return NULL;

    struct evaluation *const advised = ARENA_NEW(refused->arena, struct evaluation, 1);
    struct verdict verdict;

    *advised = evaluation_again(refused, job);
    advised->steps_left = search->steps_left;
    advised->allowance_is_fixed = true;
    evaluation_judge(advised, &verdict);
    search->steps_left = advised->steps_left;

    const bool was_judged =
        advised->candidate_count > 0 && advised->candidates_made <= MAX_CANDIDATES;
    return was_judged ? advised : NULL;
}

static const struct candidate *first_passing(const struct evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (passes(evaluation->candidates[i]))
            return evaluation->candidates[i];
    return NULL;
}

/* The evaluation's candidate in that partition, or else its first. */
static const struct candidate *candidate_named(const struct evaluation *evaluation,
                                               const char *name)
{
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        if (text_equal(evaluation->candidates[i]->name, name))
            return evaluation->candidates[i];
    return evaluation->candidates[0];
}

/* Adds a word to the options, in place of an earlier long option of the same name. */
static void add_option(struct arena *arena, struct list *options, const char *word)
{
    const size_t name_and_sign = strcspn(word, "=") + 1;

    for (size_t i = 0; text_starts_with(word, "--") && i < options->count; i++)
        if (strncmp(options->items[i], word, name_and_sign) == 0) {
            options->items[i] = word;
            return;
        }
    list_add(arena, options, word);
}

/* Adds the words of the `try` of each rule that refused. False if one cannot be read. */
static bool add_rules_advice(const struct candidate *candidate, struct list *words)
{
    struct sbatch_reader reader = {.arena = candidate->evaluation->arena};

    for (size_t i = 0; i < candidate->findings.count; i++) {
        const struct finding *const finding = &candidate->findings.items[i];
        const bool advises = finding->level == MODE_ENFORCE && finding->advice;

        if (advises && !sbatch_split(&reader, finding->advice, words))
            return false;
    }
    return true;
}

static struct list options_for_checks(struct search *search, const struct candidate *candidate)
{
    const int64_t steps_per_try = (int64_t)candidate_cost(candidate);
    const int64_t affordable = smaller(search->tries_left, search->steps_left / steps_per_try);

    search->tries_left = affordable;

    const struct list options = search->find_options(candidate, &search->tries_left);
    search->steps_left -= steps_per_try * (affordable - search->tries_left);
    return options;
}

/* Adds what the candidate's rules advise or, failing that, what its checks need. Returns whether
 * there is anything. */
static bool add_next_options(struct search *search, const struct candidate *candidate,
                             struct list *options)
{
    struct list words = {0};

    if (!add_rules_advice(candidate, &words))
        return false;
    if (words.count == 0 && !search->refused->at_client)
        words = options_for_checks(search, candidate);
    for (size_t i = 0; i < words.count; i++)
        add_option(search->refused->arena, options, words.items[i]);
    return words.count > 0;
}

/* Adds options for a refused candidate until one passes. Returns none if none does. */
static struct list advise_changing(struct search *search, const struct candidate *candidate)
{
    struct list options = {0};

    for (int round = 0; round < MAX_ROUNDS && add_next_options(search, candidate, &options);
         round++) {
        const struct evaluation *const advised = judge_with(search, &options);
        if (!advised)
            break;

        const struct candidate *const passing = first_passing(advised);
        if (passing && slurm_would_take(search, passing))
            return options;
        if (passing)
            break;
        candidate = candidate_named(advised, candidate->name);
    }
    return (struct list){0};
}

/* The option that moves the job to the first of these partitions that takes it, or none. */
static struct list advise_moving(struct search *search, const struct list *partitions)
{
    struct arena *const arena = search->refused->arena;

    for (size_t i = 0; i < partitions->count; i++) {
        const bool is_glob = strpbrk(partitions->items[i], "*?[") != NULL;
        struct list options = {0};

        if (is_glob)
            continue;
        list_add(arena, &options, text_format(arena, "--partition=%s", partitions->items[i]));

        const struct evaluation *const advised = judge_with(search, &options);
        const struct candidate *const passing = advised ? first_passing(advised) : NULL;
        if (passing && slurm_would_take(search, passing))
            return options;
    }
    return (struct list){0};
}

/* The options as one would type them, or NULL if one cannot be shown safely. */
static const char *for_a_shell(struct arena *arena, const struct list *options)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=:,./%+@";
    struct list words = {0};

    for (size_t i = 0; i < options->count; i++) {
        const char *word = options->items[i];
        const bool is_printable = strcmp(word, text_printable(arena, word, MAX_MESSAGE_BYTES)) == 0;

        if (!is_printable || strchr(word, '\''))
            return NULL;
        if (word[strspn(word, plain)] != '\0')
            word = text_format(arena, "'%s'", word);
        list_add(arena, &words, word);
    }
    return list_join(arena, &words, " ");
}

static const char *find_try_line(struct search *search)
{
    const struct evaluation *const refused = search->refused;

    /* Options added to the command would go to the last component, whichever was refused. */
    if (refused->asked->heterogeneous || refused->candidate_count > MAX_CANDIDATES_REJUDGED)
        return NULL;
    job_derive_as_client(&search->asked);

    const int64_t advised = smaller((int64_t)refused->candidate_count, MAX_CANDIDATES_ADVISED);
    search->find_options = options_that_pass;
    for (int64_t i = 0; i < advised; i++) {
        /* A job that fits no node here is better moved than cut down. */
        struct list options = advise_moving(search, &search->elsewhere[i]);

        if (options.count == 0)
            options = advise_changing(search, refused->candidates[i]);
        if (options.count > 0)
            return for_a_shell(refused->arena, &options);
    }
    search->find_options = options_that_rebuild;
    for (int64_t i = 0; i < advised; i++) {
        const struct list options = advise_changing(search, refused->candidates[i]);

        if (options.count > 0)
            return for_a_shell(refused->arena, &options);
    }
    return NULL;
}

/* For a refusal that has no Try: line. A rule's own message says what is wrong. */
static const char *say_what_to_change(const struct evaluation *refused)
{
    if (refused->candidate_count == 0 || refused->at_client)
        return NULL;

    const struct candidate *const first = refused->candidates[0];
    if (!fails_for_its_resources(first) || MAX_BLAME_TRIES * candidate_cost(first) > MAX_STEPS / 2)
        return NULL;

    const char *const options = options_in_the_way(first);
    if (!options)
        return NULL;
    return text_format(refused->arena, "To run in %s, change %s.", candidate_where(first), options);
}

/* The finding that the candidate fits no node, among these; NULL if there is none. */
static struct finding *misfit_of(const struct candidate *candidate, const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *const finding = &findings->items[i];
        if (finding->check == CHECK_NODE_FIT && text_equal(finding->partition, candidate->name))
            return finding;
    }
    return NULL;
}

static void say_where_it_would_fit(struct search *search, size_t index, struct verdict *verdict)
{
    struct arena *const arena = search->refused->arena;
    const struct candidate *const candidate = search->refused->candidates[index];
    struct finding *misfit = misfit_of(candidate, &verdict->findings);

    if (!misfit)
        misfit = misfit_of(candidate, &verdict->dropped);
    if (!misfit)
        return;

    const struct list names = partitions_that_fit(candidate, &search->tries_left);
    if (names.count > 0)
        misfit->message = text_format(arena, "%s It would fit in %s.", misfit->message,
                                      list_join(arena, &names, " or "));
    search->elsewhere[index] = names;
}

void advice_give(const struct evaluation *evaluation, struct verdict *verdict)
{
    if (!evaluation->gives_advice)
        return;

    struct search search = {
        .refused = evaluation,
        .asked = *evaluation->asked,
        .steps_left = smaller(evaluation->steps_left, MAX_STEPS / 2),
        .tries_left = MAX_TRIES,
        .requests_left = MAX_REQUESTS_JUDGED,
        .elsewhere = ARENA_NEW(evaluation->arena, struct list, evaluation->candidate_count),
    };

    for (size_t i = 0; i < evaluation->candidate_count; i++)
        say_where_it_would_fit(&search, i, verdict);
    if (!(verdict->refused || verdict->slurm_should_refuse) ||
        evaluation->policy->mode != MODE_ENFORCE)
        return;
    verdict->advice = find_try_line(&search);
    if (!verdict->advice)
        verdict->what_to_change = say_what_to_change(evaluation);
}

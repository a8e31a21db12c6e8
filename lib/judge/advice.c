/* The Try: line. Nothing is offered until the request, with the options added, has been judged. */
#include "judge/inquiry.h"

#include <string.h>

#include "job/derive.h"
#include "site/remedy.h"

enum {
    MAX_ROUNDS = 4,
    MAX_MEMBERS_ADVISED = 4,
    MAX_MEMBERS_REHEARD = 64, /* each hearing judges them all again */
    MAX_HEARINGS = 24
};

struct search {
    const struct inquiry *original;
    struct docket docket; /* its probes, and what it knows of the script, last the whole search */
    int64_t steps_left;
    int hearings_left;
    struct job asked; /* with its nodes counted, which for a long list is too slow to repeat */
};

/* No option cures a script, so a bad module may stay. */
static bool is_cured(const struct member *member)
{
    for (size_t i = 0; i < member->outcome.findings.count; i++) {
        const struct finding *const finding = &member->outcome.findings.items[i];
        if (finding->level == MODE_ENFORCE && finding->check != CHECK_MODULE_VERSION)
            return false;
    }
    return true;
}

/* Whether Slurm can be trusted to take the request as the advice has reshaped it. */
static bool is_sound(const struct search *search, const struct inquiry *inquiry,
                     struct member *cured)
{
    const struct job *const job = inquiry->hearing.asked;
    const option_set changed = job_differences(search->original->hearing.asked, job);

    /* The policy does not know which partitions have the nodes that a job names. */
    if (job_has(job, OPT_NODELIST)) {
        if (changed & OPTION(OPT_PARTITION))
            return false;
        for (size_t i = 0; i < inquiry->member_count; i++)
            if (!is_cured(inquiry->members[i]))
                return false;
    }

    const option_set narrowed = job_differences(&cured->ruled, &cured->trial.job) & ~MEMORY_OPTIONS;
    return !((changed | narrowed) & LAYOUT_OPTIONS) ||
           !remedy_is_doubtful(&cured->trial, &cured->ruled);
}

/* Judges the request with the options added. Returns false if sbatch would not take them. */
static bool rehear(struct search *search, const struct list *options, struct inquiry *inquiry)
{
    const struct inquiry *const original = search->original;
    struct job *const job = ARENA_NEW(original->arena, struct job, 1);
    struct sbatch_reader reader = {original->arena, original->policy->option_syntax,
                                   .site_option_count = original->policy->option_count};
    size_t next = 0;

    *job = search->asked;
    if (search->hearings_left-- <= 0 || !sbatch_read_options(&reader, options, &next, job) ||
        next < options->count || job_contradiction(original->arena, job))
        return false;
    job_derive_as_client(job);
    job_settle(original->arena, job);
    inquiry_start(inquiry, original->arena, original->policy, job, original->hearing.context);
    inquiry->at_client = original->at_client;
    inquiry->hearing.tracing = false;
    inquiry->hearing.frugal = true;
    inquiry->hearing.matcher = original->hearing.matcher;
    inquiry->hearing.docket = search->docket;
    inquiry->hearing.docket.probes_left = 0;
    inquiry->hearing.steps_left = search->steps_left;
    members_judge(inquiry);
    search->steps_left = inquiry->hearing.steps_left;
    return inquiry->member_count > 0 && inquiry->members_tried <= MAX_MEMBERS;
}

/* A later option replaces an earlier one of the same name. */
static void add_options(struct arena *arena, struct list *options, const struct list *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const size_t length = strcspn(more->items[i], "=") + 1;
        size_t j = text_starts_with(more->items[i], "--") ? 0 : options->count;
        while (j < options->count && strncmp(options->items[j], more->items[i], length) != 0)
            j++;
        if (j < options->count)
            options->items[j] = more->items[i];
        else
            list_add(arena, options, more->items[i]);
    }
}

/* What the member's rules suggest; if they suggest nothing, what its tables need. */
static bool suggest(struct search *search, const struct member *member, struct list *options)
{
    struct arena *const arena = search->original->arena;
    struct sbatch_reader reader = {.arena = arena};
    struct list more = {0};

    for (size_t i = 0; i < member->outcome.findings.count; i++) {
        const struct finding *const finding = &member->outcome.findings.items[i];
        if (finding->level == MODE_ENFORCE && finding->advice &&
            !sbatch_split(&reader, finding->advice, &more))
            return false;
    }
    if (more.count == 0 && !search->original->at_client) {
        struct trial model = member->trial;
        const int64_t cost = (int64_t)scope_trial_steps(model.placement.partition, &member->ruled);
        const int probes = search->docket.probes_left =
            (int)smaller(search->docket.probes_left, search->steps_left / cost);
        model.docket = &search->docket;
        remedy_find(&model, &member->ruled, &more);
        search->steps_left -= cost * (probes - search->docket.probes_left);
    }
    add_options(arena, options, &more);
    return more.count > 0;
}

/* Follows suggestions from a member that refused, until some member accepts. */
static bool pursue(struct search *search, const struct member *member, struct list *options)
{
    for (int round = 0; round < MAX_ROUNDS && (member ? suggest(search, member, options) : true);
         round++) {
        struct inquiry *const inquiry = ARENA_NEW(search->original->arena, struct inquiry, 1);
        const char *const name = member ? member->trial.name : NULL;
        if (!rehear(search, options, inquiry))
            return false;
        for (size_t i = 0; i < inquiry->member_count; i++)
            if (is_cured(inquiry->members[i]))
                return is_sound(search, inquiry, inquiry->members[i]);
        if (!member)
            return false;
        member = inquiry->members[0];
        for (size_t i = 0; i < inquiry->member_count; i++)
            member =
                text_equal(inquiry->members[i]->trial.name, name) ? inquiry->members[i] : member;
    }
    return false;
}

/* A job that fits no node here is better moved than cut down. */
static bool try_elsewhere(struct search *search, const struct member *member, struct list *options)
{
    struct arena *const arena = search->original->arena;
    const struct list *const names = &member->trial.elsewhere;

    for (size_t i = 0; i < names->count; i++) {
        *options = (struct list){0};
        list_add(arena, options, text_format(arena, "--partition=%s", names->items[i]));
        if (!strpbrk(names->items[i], "*?[") && pursue(search, NULL, options))
            return true;
    }
    *options = (struct list){0};
    return false;
}

static const char *for_a_shell(struct arena *arena, const struct list *options)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=:,./%+@";
    struct list words = {0};

    for (size_t i = 0; i < options->count; i++) {
        const char *const word = options->items[i];
        if (strchr(word, '\'') || strcmp(word, text_printable(arena, word, MAX_MESSAGE_BYTES)) != 0)
            return NULL;
        list_add(arena, &words,
                 word[strspn(word, plain)] ? text_format(arena, "'%s'", word) : word);
    }
    return list_join(arena, &words, " ");
}

const char *find_advice(const struct inquiry *inquiry)
{
    struct search search = {inquiry, inquiry->hearing.docket,
                            smaller(inquiry->hearing.steps_left, MAX_STEPS / 2), MAX_HEARINGS,
                            *inquiry->hearing.asked};

    /* Options added to the command would go to the last component, whichever was refused. */
    if (inquiry->hearing.asked->heterogeneous || inquiry->member_count > MAX_MEMBERS_REHEARD)
        return NULL;
    job_derive_as_client(&search.asked);
    for (size_t i = 0; i < inquiry->member_count && i < MAX_MEMBERS_ADVISED; i++) {
        struct list options = {0};
        if (try_elsewhere(&search, inquiry->members[i], &options) ||
            pursue(&search, inquiry->members[i], &options))
            return for_a_shell(inquiry->arena, &options);
    }
    return NULL;
}

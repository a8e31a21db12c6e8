#include "tally.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLURRY_JOBS = 1000,
    FLURRY_JOBS_PER_DAY = 1000,
    FLURRY_PAUSE_SECONDS = 6 * 3600,
    MAX_SAMPLE_BYTES = 300
};

static void leave_alone(void *user)
{
    (void)user;
}

static void release(void *data)
{
    tdestroy(((struct tally *)data)->user_tree, leave_alone);
}

struct tally *tally_new(struct arena *arena, bool against)
{
    struct tally *const tally = ARENA_NEW(arena, struct tally, 1);

    tally->arena = arena;
    tally->against = against;
    arena_defer(arena, release, tally);
    return tally;
}

/* A user starts with their name, so a pointer to a name serves as a key. */
static int user_compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static struct user *user_find(struct tally *tally, const char *name)
{
    struct user *const *const found = tfind((const void *)&name, &tally->user_tree, user_compare);

    if (found)
        return *found;

    struct user *const user = ARENA_NEW(tally->arena, struct user, 1);
    user->name = text_clone(tally->arena, name);
    user->index = tally->user_count;
    *ARENA_PUSH(tally->arena, tally->users, tally->user_count) = user;
    if (!tsearch(user, &tally->user_tree, user_compare))
        arena_escape(tally->arena);
    return user;
}

static void burst_end(struct tally *tally, const struct burst *burst)
{
    const int64_t seconds = burst->last_submit - burst->first_submit;

    if (burst->jobs < FLURRY_JOBS ||
        times(burst->jobs, SECONDS_PER_DAY) < times(seconds, FLURRY_JOBS_PER_DAY))
        return;

    size_t place = tally->flurry_count;
    for (; place > 0 && tally->flurries[place - 1].jobs < burst->jobs; place--)
        tally->flurries[place] = tally->flurries[place - 1];
    tally->flurries[place] = *burst;
    tally->flurry_count += tally->flurry_count < MAX_FLURRIES;
}

static bool burst_takes(const struct burst *burst, int64_t submit)
{
    return burst->jobs > 0 && submit >= burst->first_submit - FLURRY_PAUSE_SECONDS &&
           submit <= burst->last_submit + FLURRY_PAUSE_SECONDS;
}

static void burst_add(struct tally *tally, struct user *user, const struct trace_job *job)
{
    struct burst *const bursts = user->bursts;
    size_t i = 0;

    while (i < BURSTS_PER_USER - 1 && !burst_takes(&bursts[i], job->submit))
        i++;

    struct burst burst = bursts[i];
    if (!burst_takes(&burst, job->submit)) {
        burst_end(tally, &burst);
        burst = (struct burst){user->name,
                               0,
                               job->number,
                               job->number,
                               job->submit,
                               job->submit,
                               !(job->context.unknown & FACT_CLOCK)};
    }
    burst.jobs++;
    burst.first_job = smaller(burst.first_job, job->number);
    burst.last_job = larger(burst.last_job, job->number);
    burst.first_submit = smaller(burst.first_submit, job->submit);
    burst.last_submit = larger(burst.last_submit, job->submit);
    memmove(bursts + 1, bursts, i * sizeof(*bursts));
    bursts[0] = burst;
}

/* One job on its way into the counts. */
struct arrival {
    struct tally *tally;
    const struct trace_job *job;
    const struct user *user; /* may be NULL */
};

/* Returns whether the job's user is new to the portion. */
static bool portion_add(const struct arrival *arrival, struct portion *portion)
{
    portion->jobs++;
    portion->core_hours += arrival->job->core_hours;
    if (!arrival->user)
        return true;
    while (portion->user_slots <= arrival->user->index)
        *ARENA_PUSH(arrival->tally->arena, portion->has_user, portion->user_slots) = false;
    if (portion->has_user[arrival->user->index])
        return false;
    portion->has_user[arrival->user->index] = true;
    portion->users++;
    return true;
}

static const char *request_format(struct arena *arena, const struct job *job)
{
    static const enum job_option options[] = {OPT_PARTITION,     OPT_TASKS, OPT_CPUS_PER_TASK,
                                              OPT_GPUS,          OPT_TIME,  OPT_MEMORY_PER_NODE,
                                              OPT_MEMORY_PER_CPU};
    struct list words = {0};

    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i] == OPT_TASKS && job_has(job, OPT_MAX_NODES))
            list_add(arena, &words,
                     text_format(arena, "--nodes=%" PRId64, job_number(job, OPT_MAX_NODES, 0)));
        if (job_has(job, options[i]))
            list_add(arena, &words,
                     text_format(arena, "--%s=%s", option_table[options[i]].flag,
                                 job_format(arena, job, options[i])));
    }
    return text_printable(arena, list_join(arena, &words, " "), MAX_SAMPLE_BYTES);
}

static void count_effect(const struct arrival *arrival, const struct effect *effect, bool lifted)
{
    struct tally *const tally = arrival->tally;
    struct arena *const arena = tally->arena;
    size_t i = 0;

    while (i < tally->rule_count &&
           (tally->rules[i].kind != effect->kind || tally->rules[i].lifted != lifted ||
            strcmp(tally->rules[i].rule, effect->rule) != 0))
        i++;
    if (i == tally->rule_count)
        *ARENA_PUSH(arena, tally->rules, tally->rule_count) = (struct rule_tally){
            .rule = text_clone(arena, effect->rule), .kind = effect->kind, .lifted = lifted};

    /* Samples from different users say more than three jobs of one array. */
    struct rule_tally *const rule = &tally->rules[i];
    if (portion_add(arrival, &rule->portion) && rule->sample_count < MAX_SAMPLES &&
        effect->kind != EFFECT_UNCHECKED)
        rule->samples[rule->sample_count++] = (struct sample){
            text_printable(arena, arrival->job->id, MAX_SAMPLE_BYTES),
            arrival->user ? text_printable(arena, arrival->user->name, MAX_SAMPLE_BYTES) : NULL,
            request_format(arena, &arrival->job->job),
            text_printable(arena, effect->detail, MAX_SAMPLE_BYTES)};
}

/* Whether an outcome has an effect that `other` lacks. A message's wording is no difference. */
static bool is_absent(const struct effect *effect, const struct outcome *other)
{
    const struct effect *const match = outcome_find(other, effect->rule, effect->kind);

    return effect->kind != EFFECT_UNCHECKED &&
           (!match ||
            (effect->kind == EFFECT_CHANGE && strcmp(match->detail, effect->detail) != 0));
}

static bool adds_finding(const struct outcome *outcome, const struct outcome *other)
{
    for (size_t i = 0; i < outcome->effect_count; i++)
        if (outcome->effects[i].kind != EFFECT_CHANGE && is_absent(&outcome->effects[i], other))
            return true;
    return false;
}

bool outcomes_differ(const struct outcome *now, const struct outcome *before)
{
    if (now->refused || before->refused)
        return now->refused != before->refused;
    return strcmp(now->changes, before->changes) != 0 || adds_finding(now, before) ||
           adds_finding(before, now);
}

static void count_difference(const struct arrival *arrival, const struct outcome *now,
                             const struct outcome *before)
{
    struct tally *const tally = arrival->tally;
    const bool turned = now->refused || before->refused;

    portion_add(arrival, now->refused      ? &tally->newly_rejected
                         : before->refused ? &tally->newly_accepted
                                           : &tally->altered);
    for (const struct effect *effect = now->effects; effect < now->effects + now->effect_count;
         effect++)
        if (turned ? effect->kind == EFFECT_REJECT : is_absent(effect, before))
            count_effect(arrival, effect, false);
    for (const struct effect *effect = before->effects;
         effect < before->effects + before->effect_count; effect++)
        if (turned ? effect->kind == EFFECT_REJECT
                   : is_absent(effect, now) && !outcome_find(now, effect->rule, effect->kind))
            count_effect(arrival, effect, true);
}

void tally_job(struct tally *tally, const struct trace_job *job, const struct outcome *now,
               const struct outcome *before)
{
    struct user *const user = job->user ? user_find(tally, job->user) : NULL;
    const struct arrival arrival = {tally, job, user};

    if (user && job->submit >= 0)
        burst_add(tally, user, job);
    portion_add(&arrival, &tally->judged);
    if (now->refused)
        portion_add(&arrival, &tally->rejected);
    tally->unsure += now->unsure;
    for (size_t i = 0; i < now->effect_count; i++)
        if (!before || now->effects[i].kind == EFFECT_UNCHECKED)
            count_effect(&arrival, &now->effects[i], false);
    if (before && outcomes_differ(now, before))
        count_difference(&arrival, now, before);
}

static int rule_compare(const void *left, const void *right)
{
    const struct rule_tally *const a = left;
    const struct rule_tally *const b = right;

    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->lifted != b->lifted)
        return a->lifted - b->lifted;
    if (a->portion.jobs != b->portion.jobs)
        return a->portion.jobs > b->portion.jobs ? -1 : 1;
    return strcmp(a->rule, b->rule);
}

void tally_finish(struct tally *tally)
{
    for (size_t i = 0; i < tally->user_count; i++)
        for (size_t j = 0; j < BURSTS_PER_USER; j++)
            burst_end(tally, &tally->users[i]->bursts[j]);
    if (tally->rule_count > 0)
        qsort(tally->rules, tally->rule_count, sizeof(*tally->rules), rule_compare);
}

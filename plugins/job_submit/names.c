#include "plugins/job_submit/names.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/job_submit/ticker.h"

enum {
    SET_COUNT = 2048,
    SET_SIZE = 16,
    /* A name that no job has needed for this many refreshes is kept, but not refreshed. */
    IDLE_REFRESHES = 60,
    PATIENCE_MS = 250,
    /* So many look-ups can hang before a new user has to wait for them. */
    WORKER_COUNT = 8
};

/* One answer, in a single block. It never changes, so it is read without the lock. */
struct record {
    atomic_size_t holders;
    struct answer answer;
    struct membership groups[]; /* and then the names */
};

struct slot {
    enum {
        SLOT_FREE,
        SLOT_AT_REST,
        SLOT_QUEUED, /* a request wants it asked */
        SLOT_BEING_ASKED
    } state;
    struct question question;
    struct record *record; /* NULL until the directory has answered */
    int64_t asked_ms;
    int64_t used_ms;
    size_t waiters; /* requests that wait for its answer, and so keep it from being reused */
};

struct names {
    directory_function *ask;
    int64_t fresh_ms;
    int64_t patience_ms;
    struct ticker refresher;
    pthread_t workers[WORKER_COUNT];
    size_t worker_count;

    pthread_mutex_t mutex; /* for all that follows; never held during a look-up */
    pthread_cond_t queued;
    pthread_cond_t answered;
    bool stopping;
    struct slot slots[SET_COUNT * SET_SIZE];
};

static struct record *record_share(struct record *record)
{
    if (record)
        record->holders++;
    return record;
}

static void record_release(struct record *record)
{
    if (record && --record->holders == 0)
        free(record);
}

static size_t name_bytes(const char *name)
{
    return name ? strlen(name) + 1 : 0;
}

/* Copies a name, or NULL, to *room, which it moves on. */
static const char *name_put(char **room, const char *name)
{
    char *const copy = *room;

    if (!name)
        return NULL;
    *room = stpcpy(copy, name) + 1;
    return copy;
}

/* NULL if memory ran out. */
static struct record *record_of(const struct answer *answer)
{
    const size_t count = answer->group_count;
    size_t bytes = sizeof(struct record) + name_bytes(answer->name);

    for (size_t i = 0; i < count; i++)
        bytes += sizeof(struct membership) + name_bytes(answer->groups[i].name);

    struct record *const record = malloc(bytes);
    if (!record)
        return NULL;

    char *room = (char *)&record->groups[count];
    atomic_init(&record->holders, 1);
    record->answer = (struct answer){name_put(&room, answer->name), record->groups, count};
    for (size_t i = 0; i < count; i++)
        record->groups[i] =
            (struct membership){answer->groups[i].gid, name_put(&room, answer->groups[i].name)};
    return record;
}

struct fetch {
    struct arena arena;
    directory_function *ask;
    struct question question;
    const struct answer *last;
    struct record *result; /* NULL if the directory cannot say */
};

static void fetch_record(void *data)
{
    struct fetch *const fetch = data;
    struct answer answer = {0};

    if (fetch->ask(&fetch->arena, fetch->question, fetch->last, &answer))
        fetch->result = record_of(&answer);
}

/* Lets go of the lock meanwhile. No other thread changes the record of a slot that is being asked,
 * and a look-up that fails leaves it in place. */
static void ask_directory(struct names *names, struct slot *slot)
{
    struct fetch fetch = {.ask = names->ask, .question = slot->question};

    if (slot->record)
        fetch.last = &slot->record->answer;
    slot->state = SLOT_BEING_ASKED;
    pthread_mutex_unlock(&names->mutex);
    arena_try(&fetch.arena, fetch_record, &fetch);
    arena_free(&fetch.arena);
    pthread_mutex_lock(&names->mutex);
    if (fetch.result) {
        record_release(slot->record);
        slot->record = fetch.result;
    }
    slot->state = SLOT_AT_REST;
    pthread_cond_broadcast(&names->answered);
}

static struct slot *longest_queued(struct names *names)
{
    struct slot *first = NULL;

    for (struct slot *slot = names->slots; slot < names->slots + COUNT_OF(names->slots); slot++)
        if (slot->state == SLOT_QUEUED && (!first || slot->asked_ms < first->asked_ms))
            first = slot;
    return first;
}

static void *work(void *data)
{
    struct names *const names = data;

    pthread_mutex_lock(&names->mutex);
    while (!names->stopping) {
        struct slot *const slot = longest_queued(names);
        if (slot)
            ask_directory(names, slot);
        else
            pthread_cond_wait(&names->queued, &names->mutex);
    }
    pthread_mutex_unlock(&names->mutex);
    return NULL;
}

static bool is_idle(const struct names *names, const struct slot *slot, int64_t now_ms)
{
    return now_ms - slot->used_ms > IDLE_REFRESHES * names->fresh_ms;
}

/* It has a thread of its own, so that a slow directory leaves the workers free for new users. */
static void refresh(void *data)
{
    struct names *const names = data;

    for (size_t i = 0; i < COUNT_OF(names->slots) && names->refresher.running; i++) {
        struct slot *const slot = &names->slots[i];
        pthread_mutex_lock(&names->mutex);
        if (slot->state == SLOT_AT_REST && slot->record) {
            const int64_t now_ms = ticker_now_ms();
            if (now_ms - slot->asked_ms >= names->fresh_ms && !is_idle(names, slot, now_ms)) {
                slot->asked_ms = now_ms;
                ask_directory(names, slot);
            }
        }
        pthread_mutex_unlock(&names->mutex);
    }
}

/* The slot that holds the question, or else the one of its set that has gone unused the longest,
 * emptied. NULL if every one is busy. */
static struct slot *slot_for(struct names *names, struct question question)
{
    struct slot *const set = &names->slots[(size_t)(question.id % SET_COUNT) * SET_SIZE];
    struct slot *oldest = NULL;

    for (struct slot *slot = set; slot < set + SET_SIZE; slot++) {
        const bool is_same =
            slot->question.kind == question.kind && slot->question.id == question.id;
        const bool is_busy =
            slot->state == SLOT_QUEUED || slot->state == SLOT_BEING_ASKED || slot->waiters > 0;
        if (is_same && slot->state != SLOT_FREE)
            return slot;
        if (!is_busy && (!oldest || slot->used_ms < oldest->used_ms))
            oldest = slot;
    }
    if (oldest) {
        record_release(oldest->record);
        *oldest = (struct slot){.state = SLOT_AT_REST, .question = question};
    }
    return oldest;
}

/* The wait is counted from when the question was put, so a user who keeps trying during one slow
 * look-up holds up the controller only once. */
static void await_answer(struct names *names, struct slot *slot, int64_t deadline_ms)
{
    const int64_t due_ms = smaller(deadline_ms, slot->asked_ms + names->patience_ms);

    slot->waiters++;
    while (slot->state != SLOT_AT_REST && wait_until(&names->answered, &names->mutex, due_ms))
        continue;
    slot->waiters--;
}

/* A share of the latest answer, or NULL if there is none by the deadline. */
static struct record *record_for(struct names *names, struct question question, int64_t deadline_ms)
{
    const int64_t now_ms = ticker_now_ms();
    struct record *record = NULL;

    pthread_mutex_lock(&names->mutex);

    struct slot *const slot = slot_for(names, question);
    if (slot) {
        const bool is_wanting = !slot->record || is_idle(names, slot, now_ms);
        slot->used_ms = now_ms;
        if (is_wanting && slot->state == SLOT_AT_REST) {
            slot->state = SLOT_QUEUED;
            slot->asked_ms = now_ms;
            pthread_cond_signal(&names->queued);
        }
        if (is_wanting)
            await_answer(names, slot, deadline_ms);
        record = record_share(slot->record);
    }
    pthread_mutex_unlock(&names->mutex);
    return record;
}

static void release_later(void *data)
{
    record_release(*(struct record **)data);
}

/* An answer that lasts as long as the arena, or NULL. */
static const struct answer *answer_to(struct names *names, struct arena *arena,
                                      struct question question, int64_t deadline_ms)
{
    struct record **const record = ARENA_NEW(arena, struct record *, 1);

    arena_defer(arena, release_later, record);
    *record = record_for(names, question, deadline_ms);
    return *record ? &(*record)->answer : NULL;
}

bool names_get(struct names *names, struct arena *arena, uid_t uid, gid_t gid, bool with_groups,
               struct context *context)
{
    const int64_t deadline_ms = ticker_now_ms() + names->patience_ms;
    const struct question about_user = {with_groups ? ASK_USER_AND_GROUPS : ASK_USER, uid};
    const struct answer *const user = answer_to(names, arena, about_user, deadline_ms);
    const struct membership *own = NULL;

    if (!user)
        return false;
    context->user = user->name;
    if (!with_groups)
        return true;
    for (size_t i = 0; i < user->group_count; i++)
        if (user->groups[i].gid == gid)
            own = &user->groups[i];
    if (own) {
        context->group = own->name;
    } else {
        const struct question about_group = {ASK_GROUP, gid};
        const struct answer *const group = answer_to(names, arena, about_group, deadline_ms);
        if (!group)
            return false;
        context->group = group->name;
    }
    if (context->group)
        list_add(arena, &context->groups, context->group);
    for (size_t i = 0; i < user->group_count; i++)
        if (user->groups[i].name && user->groups[i].gid != gid)
            list_add(arena, &context->groups, user->groups[i].name);
    return true;
}

struct names *names_start_with(directory_function *ask, int64_t fresh_ms, int64_t patience_ms)
{
    struct names *const names = calloc(1, sizeof(*names));

    if (!names)
        return NULL;
    names->ask = ask;
    names->fresh_ms = fresh_ms;
    names->patience_ms = patience_ms;
    pthread_mutex_init(&names->mutex, NULL);
    condition_init(&names->queued);
    condition_init(&names->answered);
    while (names->worker_count < WORKER_COUNT &&
           thread_start(&names->workers[names->worker_count], work, names))
        names->worker_count++;
    if (names->worker_count > 0 &&
        ticker_start(&names->refresher, divide_up(fresh_ms, 10), refresh, names))
        return names;
    names_stop(names);
    return NULL;
}

struct names *names_start(int64_t fresh_ms)
{
    return names_start_with(directory_ask, fresh_ms, PATIENCE_MS);
}

void names_stop(struct names *names)
{
    if (!names)
        return;
    ticker_stop(&names->refresher);
    pthread_mutex_lock(&names->mutex);
    names->stopping = true;
    pthread_cond_broadcast(&names->queued);
    pthread_mutex_unlock(&names->mutex);
    for (size_t i = 0; i < names->worker_count; i++)
        pthread_join(names->workers[i], NULL);
    for (size_t i = 0; i < COUNT_OF(names->slots); i++)
        record_release(names->slots[i].record);
    pthread_cond_destroy(&names->queued);
    pthread_cond_destroy(&names->answered);
    pthread_mutex_destroy(&names->mutex);
    free(names);
}

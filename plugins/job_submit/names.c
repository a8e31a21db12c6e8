#include "plugins/job_submit/names.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/job_submit/ticker.h"

enum {
    SET_COUNT = 1024,
    SET_SIZE = 8,
    /* A name that no job has needed for this many refreshes is forgotten. */
    IDLE_REFRESHES = 60,
    FIRST_BUFFER_BYTES = 4096,
    FIRST_GROUP_COUNT = 64
};

struct key {
    uid_t uid;
    gid_t gid;
    bool with_groups;
};

/* One answer. It never changes, so it is read without the lock. */
struct record {
    atomic_size_t holders;
    size_t count;
    char names[]; /* each ends in a NUL: the user, the job's group, other groups; "" if unknown */
};

struct slot {
    struct key key;
    struct record *record; /* NULL in a free slot */
    int64_t fetched_ms;
    int64_t used_ms;
};

struct names {
    struct ticker ticker;
    int64_t fresh_ms;
    pthread_mutex_t mutex; /* never held during a look-up */
    struct slot slots[SET_COUNT * SET_SIZE];
};

struct lookup {
    struct arena arena;
    struct key key;
    char *buffer;
    size_t buffer_size;
    struct record *record;
};

static void record_release(struct record *record)
{
    if (record && --record->holders == 0)
        free(record);
}

/* Takes the result of getpwuid_r() or getgrgid_r(). Ends the look-up if the system cannot say. */
static bool needs_more_room(struct lookup *lookup, int error)
{
    if (error == 0 || error == ENOENT || error == ESRCH)
        return false;
    if (error != ERANGE)
        arena_escape(&lookup->arena);
    lookup->buffer_size *= 4;
    lookup->buffer = ARENA_NEW(&lookup->arena, char, lookup->buffer_size);
    return true;
}

static const char *group_name(struct lookup *lookup, gid_t gid)
{
    struct group entry;
    struct group *found;

    while (needs_more_room(lookup,
                           getgrgid_r(gid, &entry, lookup->buffer, lookup->buffer_size, &found)))
        continue;
    return found ? text_clone(&lookup->arena, found->gr_name) : "";
}

static void add_other_groups(struct lookup *lookup, const char *user, gid_t login_gid,
                             struct list *names)
{
    int count = FIRST_GROUP_COUNT;
    gid_t *gids;

    for (int room = 0; count > room;) {
        room = count;
        gids = ARENA_NEW(&lookup->arena, gid_t, (size_t)room);
        if (getgrouplist(user, login_gid, gids, &count) < 0 && count <= room)
            arena_escape(&lookup->arena);
    }
    for (int i = 0; i < count; i++)
        if (gids[i] != lookup->key.gid)
            list_add(&lookup->arena, names, group_name(lookup, gids[i]));
}

static struct record *record_make(const struct list *names)
{
    size_t bytes = sizeof(struct record);

    for (size_t i = 0; i < names->count; i++)
        bytes += strlen(names->items[i]) + 1;

    struct record *const record = malloc(bytes);
    if (!record)
        return NULL;
    atomic_init(&record->holders, 1);
    record->count = names->count;

    char *next = record->names;
    for (size_t i = 0; i < names->count; i++)
        next = stpcpy(next, names->items[i]) + 1;
    return record;
}

static void look_up(void *data)
{
    struct lookup *const lookup = data;
    struct list names = {0};
    struct passwd entry;
    struct passwd *found;

    lookup->buffer = ARENA_NEW(&lookup->arena, char, lookup->buffer_size);
    while (needs_more_room(
        lookup, getpwuid_r(lookup->key.uid, &entry, lookup->buffer, lookup->buffer_size, &found)))
        continue;
    list_add(&lookup->arena, &names, found ? text_clone(&lookup->arena, found->pw_name) : "");
    if (lookup->key.with_groups)
        list_add(&lookup->arena, &names, group_name(lookup, lookup->key.gid));
    if (lookup->key.with_groups && found)
        add_other_groups(lookup, names.items[0], found->pw_gid, &names);
    lookup->record = record_make(&names);
}

/* NULL if the system could not say. */
static struct record *fetch(struct key key)
{
    struct lookup lookup = {.key = key, .buffer_size = FIRST_BUFFER_BYTES};

    arena_try(&lookup.arena, look_up, &lookup);
    arena_free(&lookup.arena);
    return lookup.record;
}

static bool slot_holds(const struct slot *slot, struct key key)
{
    return slot->record && slot->key.uid == key.uid && slot->key.gid == key.gid &&
           slot->key.with_groups == key.with_groups;
}

/* The slot that holds the key, or else the one in its set that has gone unused the longest. */
static struct slot *slot_for(struct names *names, struct key key)
{
    struct slot *const set = &names->slots[(size_t)(key.uid % SET_COUNT) * SET_SIZE];
    struct slot *oldest = set;

    for (struct slot *slot = set; slot < set + SET_SIZE; slot++) {
        if (slot_holds(slot, key))
            return slot;
        if (slot->used_ms < oldest->used_ms)
            oldest = slot;
    }
    return oldest;
}

static void slot_fill(struct slot *slot, struct slot content)
{
    record_release(slot->record);
    *slot = content;
}

/* A failed look-up leaves the old names in place. */
static void refresh_slot(struct names *names, struct slot *slot)
{
    const int64_t now_ms = ticker_now_ms();

    pthread_mutex_lock(&names->mutex);
    if (now_ms - slot->used_ms > IDLE_REFRESHES * names->fresh_ms)
        slot_fill(slot, (struct slot){0});
    const struct key key = slot->key;
    const bool stale = slot->record && now_ms - slot->fetched_ms >= names->fresh_ms;
    pthread_mutex_unlock(&names->mutex);

    struct record *const record = stale ? fetch(key) : NULL;
    if (!record)
        return;
    pthread_mutex_lock(&names->mutex);
    if (slot_holds(slot, key))
        slot_fill(slot, (struct slot){key, record, now_ms, slot->used_ms});
    else
        record_release(record);
    pthread_mutex_unlock(&names->mutex);
}

static void refresh(void *data)
{
    struct names *const names = data;

    for (size_t i = 0; i < COUNT_OF(names->slots) && names->ticker.running; i++)
        refresh_slot(names, &names->slots[i]);
}

static struct record *record_for(struct names *names, struct key key)
{
    const int64_t now_ms = ticker_now_ms();

    pthread_mutex_lock(&names->mutex);
    struct slot *const slot = slot_for(names, key);
    struct record *record = slot_holds(slot, key) ? slot->record : NULL;
    if (record) {
        record->holders++;
        slot->used_ms = now_ms;
    }
    pthread_mutex_unlock(&names->mutex);
    if (record || !(record = fetch(key)))
        return record;

    record->holders++;
    pthread_mutex_lock(&names->mutex);
    slot_fill(slot_for(names, key), (struct slot){key, record, now_ms, now_ms});
    pthread_mutex_unlock(&names->mutex);
    return record;
}

static void release_later(void *data)
{
    record_release(*(struct record **)data);
}

bool names_get(struct names *names, struct arena *arena, uid_t uid, gid_t gid, bool with_groups,
               struct context *context)
{
    struct record **const record = ARENA_NEW(arena, struct record *, 1);

    arena_defer(arena, release_later, record);
    *record = record_for(names, (struct key){uid, with_groups ? gid : 0, with_groups});
    if (!*record)
        return false;

    const char *name = (*record)->names;
    for (size_t i = 0; i < (*record)->count; i++, name += strlen(name) + 1) {
        if (!*name)
            continue;
        if (i == 0)
            context->user = name;
        if (i == 1)
            context->group = name;
        if (i >= 1)
            list_add(arena, &context->groups, name);
    }
    return true;
}

struct names *names_start(int64_t fresh_ms)
{
    struct names *const names = calloc(1, sizeof(*names));

    if (!names)
        return NULL;
    names->fresh_ms = fresh_ms;
    pthread_mutex_init(&names->mutex, NULL);
    if (ticker_start(&names->ticker, divide_up(fresh_ms, 10), refresh, names))
        return names;
    names_stop(names);
    return NULL;
}

void names_stop(struct names *names)
{
    if (!names)
        return;
    ticker_stop(&names->ticker);
    for (size_t i = 0; i < COUNT_OF(names->slots); i++)
        record_release(names->slots[i].record);
    pthread_mutex_destroy(&names->mutex);
    free(names);
}

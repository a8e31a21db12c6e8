#include "plugins/job_submit/keeper.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "plugins/job_submit/log_line.h"
#include "plugins/job_submit/replace_file.h"
#include "plugins/job_submit/ticker.h"

enum {
    POLLS_BETWEEN_RETRIES = 8
};

/* The state of a list of files. */
struct snapshot {
    uint64_t hash;
    int64_t changed_ms; /* the latest change, by the wall clock */
};

struct keeper {
    struct keeper_options options;
    struct ticker ticker;
    pthread_mutex_t mutex; /* held only to read or swap `current` */
    struct lease *current;

    /* The rest belongs to the one thread that loads. */
    struct arena scratch;
    struct lease *latest; /* the last load, good or not: it names the files to watch */
    uint64_t seen_hash;
    int64_t seen_since_ms;
    bool up_to_date;      /* the files as last seen have been put in force, or found broken */
    bool copy_is_behind;  /* the policy in force could not be saved */
    bool copy_is_unread;  /* there is a copy, but it could not be read */
    int64_t tried_ms;     /* of the last load, or the last try at the copy */
    uint64_t logged_hash; /* of the files whose failure was logged last, and of the message */
};

static void hash_add(uint64_t *hash, uint64_t number)
{
    *hash = (*hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    *hash ^= *hash >> 32;
}

static int64_t milliseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* Any write, rename, chmod or chown moves a file's ctime. */
static struct snapshot snapshot_take(const struct lease *lease)
{
    struct snapshot snapshot = {1, 0};

    for (size_t i = 0; lease && i < lease->policy->watched.count; i++) {
        struct stat file;
        if (stat(lease->policy->watched.items[i], &file) != 0) {
            hash_add(&snapshot.hash, (uint64_t)errno);
            continue;
        }
        hash_add(&snapshot.hash, file.st_ino);
        hash_add(&snapshot.hash, (uint64_t)file.st_size);
        hash_add(&snapshot.hash, (uint64_t)file.st_ctim.tv_sec);
        hash_add(&snapshot.hash, (uint64_t)file.st_ctim.tv_nsec);
        snapshot.changed_ms = larger(snapshot.changed_ms, milliseconds(file.st_ctim));
    }
    return snapshot;
}

static struct lease *lease_share(struct lease *lease)
{
    if (lease)
        lease->holders++;
    return lease;
}

void lease_return(struct lease *lease)
{
    if (!lease || --lease->holders > 0)
        return;
    policy_free(lease->policy);
    free(lease);
}

struct lease *keeper_lease(struct keeper *keeper)
{
    pthread_mutex_lock(&keeper->mutex);
    struct lease *const lease = lease_share(keeper->current);
    pthread_mutex_unlock(&keeper->mutex);
    return lease;
}

/* From the files, or from a copy. Returns NULL if memory ran out. */
static struct lease *load(const struct keeper *keeper, const char *packed, size_t packed_length)
{
    const struct load_options options = {.path = keeper->options.path,
                                         .packed = packed,
                                         .packed_length = packed_length,
                                         .check_owners = !packed,
                                         .trusted_uid = keeper->options.trusted_uid};
    struct policy *const policy = policy_load(&options);
    struct lease *const lease = policy ? malloc(sizeof(*lease)) : NULL;

    if (lease)
        *lease = (struct lease){policy, 1};
    else
        policy_free(policy);
    return lease;
}

static void tell_of_load(const struct keeper *keeper, const struct policy *policy, bool from_copy)
{
    if (keeper->options.loaded)
        keeper->options.loaded(policy, from_copy);
}

static void put_in_force(struct keeper *keeper, struct lease *lease, bool from_copy)
{
    const struct policy *const policy = lease->policy;
    const char *const source = from_copy ? keeper->options.copy_path : keeper->options.path;

    tell_of_load(keeper, policy, from_copy);
    pthread_mutex_lock(&keeper->mutex);
    struct lease *const old = keeper->current;
    keeper->current = lease_share(lease);
    pthread_mutex_unlock(&keeper->mutex);
    lease_return(old);
    keeper->options.log(
        false, text_format(&keeper->scratch,
                           "spolicy: event=loaded source=%s mode=%s partitions=%zu rules=%zu",
                           log_quote(&keeper->scratch, source), mode_names[policy->mode],
                           policy->site.partition_count, policy_rule_count(policy)));
}

static void log_error(struct keeper *keeper, const char *event, const char *place,
                      const char *message)
{
    struct arena *const arena = &keeper->scratch;

    keeper->options.log(
        true, text_format(arena, "spolicy: event=%s error=%s", event,
                          log_quote(arena, text_format(arena, "%s: %s", place, message))));
}

static void log_copy_error(struct keeper *keeper, int number)
{
    char buffer[128];

    log_error(keeper, "copy-failed", keeper->options.copy_path,
              strerror_r(number, buffer, sizeof(buffer)));
}

/* Returns 0 or an errno. A backup controller may share the directory, so each writer has a
 * temporary file of its own. */
static int copy_write(struct keeper *keeper, const struct policy *policy)
{
    size_t length;
    const char *const packed = policy_pack(&keeper->scratch, policy, &length);

    return replace_file(&keeper->scratch, keeper->options.copy_path, packed, length);
}

static void copy_save(struct keeper *keeper, const struct policy *policy)
{
    const int error = copy_write(keeper, policy);

    if (error && !keeper->copy_is_behind)
        log_copy_error(keeper, error);
    keeper->copy_is_behind = error != 0;
}

static void copy_save_again(void *data)
{
    struct keeper *const keeper = data;

    copy_save(keeper, keeper->current->policy);
}

static void return_later(void *data)
{
    lease_return(*(struct lease **)data);
}

static void copy_load(void *data)
{
    struct keeper *const keeper = data;
    struct lease **const lease = ARENA_NEW(&keeper->scratch, struct lease *, 1);
    struct stat status;

    arena_defer(&keeper->scratch, return_later, lease);
    if (stat(keeper->options.copy_path, &status) != 0)
        return;

    const size_t length = (size_t)status.st_size;
    char *const packed = ARENA_NEW(&keeper->scratch, char, length + 1);
    FILE *const file = fopen(keeper->options.copy_path, "re");
    if (!file && !keeper->copy_is_unread)
        log_copy_error(keeper, errno);
    keeper->copy_is_unread = !file;
    if (!file)
        return;

    const size_t read = fread(packed, 1, length, file);
    fclose(file);
    *lease = load(keeper, packed, read);
    if (!*lease)
        keeper->copy_is_unread = true;
    else if ((*lease)->policy->error.message)
        log_error(keeper, "copy-failed", keeper->options.copy_path,
                  (*lease)->policy->error.message);
    else
        put_in_force(keeper, *lease, true);
}

/* A retry that fails as the last load did is not logged again. */
static void report_failure(struct keeper *keeper, const struct policy *policy)
{
    uint64_t hash = keeper->seen_hash;

    for (const char *c = policy->error.message; *c; c++)
        hash_add(&hash, (unsigned char)*c);
    if (hash == keeper->logged_hash)
        return;
    tell_of_load(keeper, policy, false);
    log_error(keeper, "load-failed", place_format(&keeper->scratch, policy->error.place),
              policy->error.message);
    keeper->logged_hash = hash;
}

static void act_on_latest(void *data)
{
    struct keeper *const keeper = data;
    const struct policy *const policy = keeper->latest->policy;

    if (policy->error.message) {
        report_failure(keeper, policy);
        return;
    }
    keeper->logged_hash = 0;
    /* Saved first, so that a policy that has been in force is never lost to a restart. */
    copy_save(keeper, policy);
    put_in_force(keeper, keeper->latest, false);
}

static bool with_scratch(struct keeper *keeper, void (*work)(void *data))
{
    const bool done = arena_try(&keeper->scratch, work, keeper);

    arena_free(&keeper->scratch);
    return done;
}

/* Returns whether the watched files are as they were when last seen. */
static bool look(struct keeper *keeper)
{
    const uint64_t hash = snapshot_take(keeper->latest).hash;

    if (hash == keeper->seen_hash)
        return true;
    keeper->seen_hash = hash;
    keeper->seen_since_ms = ticker_now_ms();
    keeper->up_to_date = false;
    return false;
}

static void reload(struct keeper *keeper)
{
    struct lease *const lease = load(keeper, NULL, 0);

    keeper->tried_ms = ticker_now_ms();
    if (!lease)
        return;
    lease_return(keeper->latest);
    keeper->latest = lease;
    /* If a file changed meanwhile, or the load found a new one, the wait starts again. */
    if (look(keeper))
        keeper->up_to_date = with_scratch(keeper, act_on_latest);
}

/* Running out of descriptors, or a file server's outage, ends with no change to any file. */
static void retry(struct keeper *keeper)
{
    keeper->tried_ms = ticker_now_ms();
    if (keeper->latest->policy->error_may_pass)
        reload(keeper);
    if (keeper->current && keeper->copy_is_behind)
        with_scratch(keeper, copy_save_again);
    if (!keeper->current && keeper->copy_is_unread)
        with_scratch(keeper, copy_load);
}

static void tick(void *data)
{
    struct keeper *const keeper = data;
    const struct keeper_options *const options = &keeper->options;

    if (!look(keeper))
        return;

    const int64_t now_ms = ticker_now_ms();
    const bool files_are_quiet = now_ms - keeper->seen_since_ms >= options->quiet_ms;
    const bool retry_is_due = now_ms - keeper->tried_ms >= POLLS_BETWEEN_RETRIES * options->poll_ms;
    if (!keeper->up_to_date && files_are_quiet)
        reload(keeper);
    else if (keeper->up_to_date && retry_is_due)
        retry(keeper);
}

/* Files that have only just changed get the rest of their quiet time, and no more. */
static void load_at_start(struct keeper *keeper)
{
    const int64_t quiet_ms = keeper->options.quiet_ms;
    struct timespec now;

    reload(keeper);
    clock_gettime(CLOCK_REALTIME, &now);

    const int64_t age_ms = milliseconds(now) - snapshot_take(keeper->latest).changed_ms;
    if (age_ms < quiet_ms) {
        const int64_t wait_ms = smaller(quiet_ms - age_ms, quiet_ms);
        nanosleep(&(struct timespec){wait_ms / 1000, wait_ms % 1000 * 1000000}, NULL);
    }
    if (!keeper->up_to_date)
        reload(keeper);
    if (!keeper->current)
        with_scratch(keeper, copy_load);
}

struct keeper *keeper_start(const struct keeper_options *options)
{
    struct keeper *const keeper = calloc(1, sizeof(*keeper));

    if (!keeper)
        return NULL;
    keeper->options = *options;
    pthread_mutex_init(&keeper->mutex, NULL);
    load_at_start(keeper);
    if (ticker_start(&keeper->ticker, options->poll_ms, tick, keeper))
        return keeper;
    keeper_stop(keeper);
    return NULL;
}

void keeper_stop(struct keeper *keeper)
{
    if (!keeper)
        return;
    ticker_stop(&keeper->ticker);
    lease_return(keeper->current);
    lease_return(keeper->latest);
    pthread_mutex_destroy(&keeper->mutex);
    free(keeper);
}

#include "plugins/watch/queue.h"

#include <stdlib.h>
#include <time.h>

#include "plugins/job_submit/ticker.h"

static void release_at_thread_exit(void *queue)
{
    /* The key has been cleared by now. */
    pthread_setspecific(((struct queue *)queue)->holds_line, queue);
    queue_release(queue, NULL);
}

bool queue_init(struct queue *queue, size_t max_bytes, const char *refused_part)
{
    *queue = (struct queue){.max_bytes = max_bytes,
                            .refused_part = refused_part,
                            .mutex = PTHREAD_MUTEX_INITIALIZER,
                            .end = &queue->first};
    return pthread_key_create(&queue->holds_line, release_at_thread_exit) == 0;
}

void queue_destroy(struct queue *queue)
{
    pthread_key_delete(queue->holds_line);
    for (struct queued_line *line = queue_take(queue, 0); line;)
        line = queue_free_line(queue, line);
}

struct queued_line *queue_free_line(struct queue *queue, struct queued_line *line)
{
    struct queued_line *const next = line->next;

    queue->bytes -= line->bytes;
    queue->decisions -= line->path == NULL;
    free(line->path);
    free(line->witness_part);
    free(line);
    return next;
}

/* Returns NULL, and counts the line as dropped, if memory has run out. */
static struct queued_line *line_make(struct queue *queue, uid_t uid, const char *path,
                                     const char *entry_part)
{
    const size_t text_bytes = strlen(entry_part) + 1;
    struct queued_line *const line = malloc(sizeof(*line) + text_bytes);
    char *const path_copy = line && path ? strdup(path) : NULL;

    if (!line || (path && !path_copy)) {
        free(line);
        queue->dropped++;
        return NULL;
    }
    *line = (struct queued_line){
        .made_at = time(NULL), .uid = uid, .path = path_copy, .bytes = sizeof(*line) + text_bytes};
    memcpy(line->entry_part, entry_part, text_bytes);
    queue->bytes += line->bytes;
    queue->decisions += path == NULL;
    return line;
}

static struct queued_line *line_make_if_room(struct queue *queue, uid_t uid, const char *entry_part)
{
    if (queue->bytes < queue->max_bytes)
        return line_make(queue, uid, NULL, entry_part);
    queue->dropped++;
    return NULL;
}

static void append_locked(struct queue *queue, struct queued_line *line)
{
    line->next = NULL;
    *queue->end = line;
    queue->end = &line->next;
}

static void append(struct queue *queue, struct queued_line *line)
{
    pthread_mutex_lock(&queue->mutex);
    append_locked(queue, line);
    pthread_mutex_unlock(&queue->mutex);
}

void queue_add(struct queue *queue, uid_t uid, const char *entry_part)
{
    struct queued_line *const line = line_make_if_room(queue, uid, entry_part);

    if (line)
        append(queue, line);
}

void queue_add_policy(struct queue *queue, const char *path, const char *entry_part)
{
    struct queued_line *const line = line_make(queue, 0, path ? path : "", entry_part);

    if (line)
        append(queue, line);
}

void queue_hold(struct queue *queue, uid_t uid, const char *entry_part)
{
    struct queued_line *const line = line_make_if_room(queue, uid, entry_part);

    if (!line)
        return;
    if (pthread_setspecific(queue->holds_line, queue) != 0) {
        append(queue, line);
        return;
    }
    line->thread = pthread_self();
    line->held_since_ms = ticker_now_ms();
    pthread_mutex_lock(&queue->mutex);
    line->next = queue->held;
    queue->held = line;
    queue->held_count++;
    pthread_mutex_unlock(&queue->mutex);
}

bool queue_is_holding(struct queue *queue)
{
    return pthread_getspecific(queue->holds_line) != NULL;
}

/* Moves the held line that *link points to into the queue. */
static void pass_on_locked(struct queue *queue, struct queued_line **link, const char *witness_part)
{
    struct queued_line *const line = *link;
    const size_t more_bytes = strlen(witness_part);

    *link = line->next;
    queue->held_count--;
    line->witness_part = strdup(witness_part);
    line->bytes += more_bytes;
    queue->bytes += more_bytes;
    append_locked(queue, line);
}

void queue_release(struct queue *queue, const char *witness_part)
{
    if (!queue_is_holding(queue))
        return;
    pthread_setspecific(queue->holds_line, NULL);
    pthread_mutex_lock(&queue->mutex);

    struct queued_line **link = &queue->held;
    while (*link && !pthread_equal((*link)->thread, pthread_self()))
        link = &(*link)->next;
    if (*link)
        pass_on_locked(queue, link, witness_part ? witness_part : queue->refused_part);
    else if (witness_part)
        queue->late++;
    pthread_mutex_unlock(&queue->mutex);
}

struct queued_line *queue_take(struct queue *queue, int64_t patience_ms)
{
    pthread_mutex_lock(&queue->mutex);

    const int64_t now_ms = ticker_now_ms();
    for (struct queued_line **link = &queue->held; *link;) {
        if (now_ms - (*link)->held_since_ms >= patience_ms)
            pass_on_locked(queue, link, queue->refused_part);
        else
            link = &(*link)->next;
    }

    struct queued_line *const lines = queue->first;
    queue->first = NULL;
    queue->end = &queue->first;
    pthread_mutex_unlock(&queue->mutex);
    return lines;
}

struct copying {
    struct arena *arena;
    const struct queue *queue;
    struct queued_line *copies;
};

static void copy_held_locked(void *data)
{
    struct copying *const copying = data;

    for (const struct queued_line *line = copying->queue->held; line; line = line->next) {
        struct queued_line *const copy =
            memcpy(arena_alloc(copying->arena, line->bytes, 1), line, line->bytes);
        copy->witness_part = text_clone(copying->arena, copying->queue->refused_part);
        copy->next = copying->copies;
        copying->copies = copy;
    }
}

struct queued_line *queue_copy_held(struct arena *arena, struct queue *queue)
{
    struct copying copying = {.arena = arena, .queue = queue};

    pthread_mutex_lock(&queue->mutex);
    arena_try(arena, copy_held_locked, &copying);
    pthread_mutex_unlock(&queue->mutex);
    return copying.copies;
}

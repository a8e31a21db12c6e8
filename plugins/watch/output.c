#include "plugins/watch/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/job_submit/ticker.h"

enum {
    HUNG_AFTER_MS = 3000,
    PRIVATE_MODE = 0600,
    PUBLIC_MODE = 0644
};

static const char not_ours[] = "It belongs to someone other than SlurmUser.";

/* A file's name, in a folder that is open until the arena is freed. */
struct location {
    int folder;
    const char *name;
};

static const char *describe_errno(struct arena *arena)
{
    char buffer[128];

    return text_format(arena, "%s.", strerror_r(errno, buffer, sizeof(buffer)));
}

static void close_folder(void *data)
{
    const struct location *const location = data;

    if (location->folder >= 0)
        close(location->folder);
}

/* An administrator may well have made /var/log a link. */
static bool is_trusted_link(int folder, const char *name)
{
    struct stat status;

    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode) &&
           (status.st_uid == 0 || status.st_uid == geteuid());
}

static const char *enter(struct arena *arena, struct location *location, const char *name)
{
    const int follow = is_trusted_link(location->folder, name) ? 0 : O_NOFOLLOW;
    const int inner = openat(location->folder, name, O_PATH | O_DIRECTORY | O_CLOEXEC | follow);

    if (inner < 0 && errno == ENOTDIR)
        return text_format(arena, "\"%s\" is not a folder, or is a link that another user made.",
                           name);
    if (inner < 0)
        return describe_errno(arena);
    close(location->folder);
    location->folder = inner;
    return NULL;
}

/* Returns NULL, and sets *problem, if the file's folder cannot be reached. */
static const struct location *locate(struct arena *arena, const char *path, const char **problem)
{
    struct location *const location = ARENA_NEW(arena, struct location, 1);

    location->folder = -1;
    arena_defer(arena, close_folder, location);
    location->folder = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    *problem = location->folder < 0 ? describe_errno(arena) : NULL;
    for (const char *slash; !*problem && (slash = strchr(path, '/')); path = slash + 1)
        if (slash > path)
            *problem = enter(arena, location, text_copy(arena, path, (size_t)(slash - path)));
    location->name = path;
    return *problem ? NULL : location;
}

static const char *make_private(int file)
{
    struct stat status;

    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return "It is not a plain file.";
    if (status.st_nlink > 1)
        return "It is a hard link to another file.";
    if (status.st_uid != geteuid())
        return not_ours;
    if ((status.st_mode & ACCESSPERMS) != PRIVATE_MODE && fchmod(file, PRIVATE_MODE) != 0)
        return "Others can read it, and its mode cannot be changed.";
    return NULL;
}

/* In a folder such as /tmp, the kernel says only that permission is denied. */
static const char *why_not_opened(struct arena *arena, const struct location *location)
{
    const char *const reason = describe_errno(arena);
    struct stat status;

    if (fstatat(location->folder, location->name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return reason;
    if (S_ISLNK(status.st_mode))
        return "It is a symbolic link.";
    return status.st_uid == geteuid() ? reason : not_ours;
}

const char *output_open(struct arena *arena, const char *path, int *file)
{
    /* Without O_NONBLOCK, a FIFO or a device might never open. */
    const int flags = O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    const char *problem;
    const struct location *const location = locate(arena, path, &problem);

    *file = -1;
    if (!location)
        return problem;

    const int opened = openat(location->folder, location->name, flags, PRIVATE_MODE);
    if (opened < 0)
        return why_not_opened(arena, location);
    problem = make_private(opened);
    if (problem)
        close(opened);
    else
        *file = opened;
    return problem;
}

/* Returns false with errno set. */
static bool write_all(int file, const char *text, size_t *written)
{
    const size_t length = strlen(text);

    for (*written = 0; *written < length;) {
        errno = ENOSPC; /* what a write of nothing means */

        const ssize_t bytes = write(file, text + *written, length - *written);
        if (bytes <= 0)
            return false;
        *written += (size_t)bytes;
    }
    return true;
}

const char *output_write(struct arena *arena, int file, const char *text, size_t *written)
{
    return write_all(file, text, written) ? NULL : describe_errno(arena);
}

const char *output_replace(struct arena *arena, const char *path, const char *text)
{
    const char *problem;
    const struct location *const location = locate(arena, path, &problem);
    size_t written;

    if (!location)
        return problem;

    /* The name is always the same, so that a crash leaves nothing behind for long. */
    const int folder = location->folder;
    const char *const draft = text_format(arena, ".%s.new", location->name);
    unlinkat(folder, draft, 0);

    const int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
    if (file < 0 && errno == EEXIST)
        return text_format(arena, "Another user's file %s is in the way.", draft);
    if (file < 0)
        return describe_errno(arena);

    const bool replaced = write_all(file, text, &written) && fchmod(file, PUBLIC_MODE) == 0 &&
                          renameat(folder, draft, folder, location->name) == 0;
    const int number = errno;
    close(file);
    if (replaced)
        return NULL;
    unlinkat(folder, draft, 0);
    errno = number;
    return describe_errno(arena);
}

void output_begin(struct output_health *health)
{
    pthread_mutex_lock(&health->mutex);
    health->busy_since_ms = ticker_now_ms();
    pthread_mutex_unlock(&health->mutex);
}

void output_end(struct output_health *health, const char *problem)
{
    pthread_mutex_lock(&health->mutex);
    health->busy_since_ms = 0;
    snprintf(health->problem, sizeof(health->problem), "%s", problem ? problem : "");
    pthread_mutex_unlock(&health->mutex);
}

const char *output_problem(struct arena *arena, struct output_health *health)
{
    char *const problem = arena_alloc(arena, sizeof(health->problem), 1);

    pthread_mutex_lock(&health->mutex);
    const int64_t busy_since_ms = health->busy_since_ms;
    memcpy(problem, health->problem, sizeof(health->problem));
    pthread_mutex_unlock(&health->mutex);
    if (busy_since_ms > 0 && ticker_now_ms() - busy_since_ms > HUNG_AFTER_MS)
        return "Its file system does not answer.";
    return *problem ? problem : NULL;
}

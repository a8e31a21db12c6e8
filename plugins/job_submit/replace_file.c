#include "plugins/job_submit/replace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int replace_file(struct arena *arena, const char *path, const char *text, size_t length)
{
    /* A backup controller may share the directory, so each writer has a file of its own. */
    char *const temporary = text_format(arena, "%s.XXXXXX", path);
    const int file = mkostemp(temporary, O_CLOEXEC);

    if (file < 0)
        return errno;

    errno = ENOSPC; /* what a short write means */
    const bool replaced = write(file, text, length) == (ssize_t)length && fsync(file) == 0 &&
                          rename(temporary, path) == 0;
    const int number = errno;
    close(file);
    if (replaced)
        return 0;
    unlink(temporary);
    return number;
}

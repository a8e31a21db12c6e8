#include "progress.h"

#include <inttypes.h>
#include <unistd.h>

#include "sheet.h"

enum {
    STEPS_PER_LOOK = 4096 /* at the clock */
};

void progress_start(struct progress *progress, const char *things)
{
    progress->things = things;
    if (isatty(STDERR_FILENO))
        progress->next_shown = time(NULL) + 1;
}

void progress_step(struct progress *progress, struct arena *scratch, int64_t bytes_read)
{
    if (++progress->count % STEPS_PER_LOOK != 0 || !progress->next_shown ||
        time(NULL) < progress->next_shown)
        return;
    progress->next_shown = time(NULL) + 1;
    progress->is_on_screen = true;
    fprintf(stderr, "\rRead %s %s", count_format(scratch, progress->count), progress->things);
    /* A journal grows while it is read. */
    if (progress->total_bytes > 0)
        fprintf(stderr, " (%" PRId64 "%%)", smaller(bytes_read * 100 / progress->total_bytes, 100));
}

void progress_clear(struct progress *progress)
{
    if (progress->is_on_screen)
        fprintf(stderr, "\r%40s\r", "");
    progress->is_on_screen = false;
}

/* A question that the command can do without. libslurm prints, retries and exits as it sees fit, so
 * a child process asks it. */
#ifndef SPOLICY_TOOL_LIVE_CHILD_H
#define SPOLICY_TOOL_LIVE_CHILD_H

#include "tools/spolicy/common/command.h"

/* Returns what `write` wrote about `subject`. The text is NULL if it failed, or took too long. */
struct source ask_in_child(struct arena *arena,
                           void (*write)(struct arena *arena, const char *subject, FILE *answer),
                           const char *subject, unsigned seconds);

#endif

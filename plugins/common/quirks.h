/* Which of the scheduler's quirks each Slurm release has. */
#ifndef SPOLICY_PLUGINS_QUIRKS_H
#define SPOLICY_PLUGINS_QUIRKS_H

#include "job/quirks.h"

/* The quirks of the release that this was built for. */
struct scheduler_quirks quirks_of_this_release(void);

/* The quirks of a release such as "24.11.5". For NULL, or a text that is no release, they are those
 * of the release that this was built for. */
struct scheduler_quirks quirks_of_release(const char *release);

#endif

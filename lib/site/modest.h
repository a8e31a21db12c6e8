/* Most jobs are small and plainly stated. Telling so costs far less than a search for layouts. */
#ifndef SPOLICY_SITE_MODEST_H
#define SPOLICY_SITE_MODEST_H

#include "site/site.h"

/* True only if every layout of the job, on any of the partition's nodes, is within the hardware,
 * the reserve and each limit of size. False says nothing about the job. */
bool job_is_modest(struct arena *arena, const struct site *site, const struct partition *partition,
                   const struct job *job);

#endif

/* The members of Slurm's request that say how a job is run, and that take more than a row of
 * descriptor.c to convert. */
#ifndef SPOLICY_PLUGINS_DETAILS_H
#define SPOLICY_PLUGINS_DETAILS_H

#include "plugins/common/descriptor.h"

/* Adds to `reading` what the descriptor states of them. */
void details_read(struct arena *arena, const job_desc_msg_t *descriptor, struct reading *reading);

/* Writes those of `options` that are theirs. */
void details_write(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                   option_set options, enum absence absence);

#endif

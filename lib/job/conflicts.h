/* What sbatch makes of options that cannot stand together. */
#ifndef SPOLICY_JOB_CONFLICTS_H
#define SPOLICY_JOB_CONFLICTS_H

#include "job/command_line.h"

/* Takes out of one job's settings those that give way to others, as a variable does to a typed
 * option. Refuses where sbatch would. */
bool conflicts_resolve(struct sbatch_reader *reader, struct settings *settings);

#endif

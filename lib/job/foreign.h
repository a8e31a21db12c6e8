/* The #PBS and #BSUB lines of a script, which sbatch reads as options of its own. */
#ifndef SPOLICY_JOB_FOREIGN_H
#define SPOLICY_JOB_FOREIGN_H

#include "job/command_line.h"

/* Adds the options that the script's #BSUB lines stand for or, if it has none, its #PBS lines.
 * `settings` holds those of its #SBATCH lines, which these override. */
bool foreign_directives_read(struct sbatch_reader *reader, const char *script,
                             struct settings *settings);

/* Adds the options that the list of `#PBS -l` stands for. */
void pbs_resources_translate(struct arena *arena, const char *list, struct settings *settings);

#endif

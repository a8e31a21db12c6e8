/* The options that a job script gives sbatch in its #SBATCH lines. */
#ifndef SPOLICY_JOB_DIRECTIVES_H
#define SPOLICY_JOB_DIRECTIVES_H

#include "job/command_line.h"

enum {
    MAX_COMPONENTS = 128
};

/* The options that one source gives to each component of a job. Most jobs have one. */
struct components {
    struct settings settings[MAX_COMPONENTS];
    size_t count;
};

/* Starts one more component, or refuses if there are too many. */
bool components_add(struct sbatch_reader *reader, struct components *components);

/* Reads the #SBATCH lines above the script's first command, and warns of any below it. `script` may
 * be NULL. There is always at least one component. */
bool directives_read(struct sbatch_reader *reader, const char *script,
                     struct components *components);

/* Adds the words of the lines that start with `marker`, such as "#PBS", and tells whether there are
 * any such lines. Unlike #SBATCH lines, they may stand below the first command. */
bool directives_split_foreign(struct sbatch_reader *reader, const char *script, const char *marker,
                              struct list *words, bool *found);

/* The job's script with its OPT_SCRIPT_HEADER above the first command, where it hides no directive,
 * and its OPT_SCRIPT_FOOTER at the end. */
const char *script_with_additions(struct arena *arena, const char *script, const struct job *job);

#endif

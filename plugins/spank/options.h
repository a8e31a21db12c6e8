/* Adds the site's own options to sbatch, salloc and srun. */
#ifndef SPOLICY_PLUGINS_SPANK_OPTIONS_H
#define SPOLICY_PLUGINS_SPANK_OPTIONS_H

#include "plugins/common/host.h"

/* `arguments` are those in plugstack.conf. They name the options for a machine with no policy:
 * options=A,B for those that take a value, and flags=C,D for those that do not. */
void options_register(spank_t spank, int argument_count, char **arguments);

void options_free(void);

#endif

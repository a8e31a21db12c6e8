/* How a site's own option gets from the command line to the other two plugins. */
#ifndef SPOLICY_PLUGINS_SITE_OPTION_H
#define SPOLICY_PLUGINS_SITE_OPTION_H

#include <ctype.h>

#include "base/text.h"

/* Slurm carries an option of the SPANK plugin "policy" in a variable with this prefix. */
#define SITE_OPTION_PREFIX "_SLURM_SPANK_OPTION_policy_"

static inline const char *site_option_variable(struct arena *arena, const char *name)
{
    char *const variable = text_format(arena, SITE_OPTION_PREFIX "%s", name);

    for (char *letter = variable; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    return variable;
}

#endif

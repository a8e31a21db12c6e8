/* The names under which options get from a client to the controller, in SPANK's variables. */
#ifndef SPOLICY_PLUGINS_RELAY_H
#define SPOLICY_PLUGINS_RELAY_H

#include <ctype.h>

#include "base/text.h"

/* Slurm carries an option of the SPANK plugin "policy" in a variable with this prefix. */
#define SITE_OPTION_PREFIX "_SLURM_SPANK_OPTION_policy_"

/* The command of a --wrap that a client rule has rewritten. */
#define WRAP_VARIABLE "SPOLICY_WRAP"

static inline const char *site_option_variable(struct arena *arena, const char *name)
{
    char *const variable = text_format(arena, SITE_OPTION_PREFIX "%s", name);

    for (char *letter = variable; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    return variable;
}

#endif

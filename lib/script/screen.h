/* Clears most job scripts at a glance, for far less than it costs to lex them. */
#ifndef SPOLICY_SCRIPT_SCREEN_H
#define SPOLICY_SCRIPT_SCREEN_H

#include "script/module_policy.h"

/* True only if the policy has no problem with any load that modules_scan() would find, unless
 * quotes split the command's own name. False says nothing about the script. `script` may be NULL.
 */
bool screen_clears(struct arena *arena, const struct module_policy *policy, const char *script);

#endif

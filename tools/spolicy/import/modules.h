/* The module catalogue, as `spolicy import modules` writes it. */
#ifndef SPOLICY_TOOL_IMPORT_MODULES_H
#define SPOLICY_TOOL_IMPORT_MODULES_H

#include "tools/spolicy/common/command.h"

/* `folders` are paths as in MODULEPATH. With none, the environment's module system is asked. */
enum exit_status import_modules(struct arena *arena, char *const *folders);

#endif

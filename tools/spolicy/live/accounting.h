/* Questions for slurmdbd. Where there is none, or it does not answer soon, nothing is printed. */
#ifndef SPOLICY_TOOL_LIVE_ACCOUNTING_H
#define SPOLICY_TOOL_LIVE_ACCOUNTING_H

#include "tools/spolicy/common/command.h"

/* The sorted names of the accounts; none if there is no answer. slurm_init() must have run. */
struct list accounting_accounts(struct arena *arena);

/* Tells the context of the user's associations. With no answer, the context is left alone. */
void accounting_identify(struct arena *arena, const char *user, struct context *context);

#endif

/* Questions for the Slurm that this machine belongs to. */
#ifndef SPOLICY_TOOL_LIVE_H
#define SPOLICY_TOOL_LIVE_H

#include "tools/spolicy/common/command.h"

/* Adds a sentence to `differences` for each point on which the policy and the running Slurm
 * disagree. Returns EXIT_FINDINGS if there is one, and EXIT_USAGE, having said why, if Slurm
 * cannot be asked. */
enum exit_status live_compare(struct arena *arena, const struct policy *policy,
                              struct list *differences);

/* Fills in the user's default account and QOS from slurmdbd. Where there is no Slurm, or it does
 * not answer, the context is left alone and nothing is printed. */
void live_identity(struct arena *arena, const char *user, struct context *context);

#endif

/* The cluster view, as the command gets it: from a snapshot, or from the running Slurm. */
#ifndef SPOLICY_TOOL_LIVE_CLUSTER_H
#define SPOLICY_TOOL_LIVE_CLUSTER_H

#include "tools/spolicy/common/command.h"

/* This machine's slurm.conf, or NULL. */
const char *slurm_conf_path(void);

/* Whether this machine has a slurm.conf, or is told where to fetch one. libslurm ends the program
 * without one, and may take a minute to. */
bool slurm_is_configured(void);

/* SlurmUser, once a running Slurm has been asked. */
uid_t slurm_user(void);

/* The invocation's snapshot, or else what Slurm says now. Returns NULL, having said why, if Slurm
 * cannot be asked. */
const struct cluster *cluster_get(const struct invocation *invocation);

/* The same, with the names of the accounts and licences. */
const struct cluster *cluster_get_with_names(const struct invocation *invocation);

/* What Slurm says now, if it does so within a few seconds. Otherwise NULL, with nothing printed. */
const struct cluster *cluster_ask_quietly(struct arena *arena);

/* For a subcommand that prints the policy's tables: the snapshot, or else what Slurm says quietly
 * if this is the controller's policy and it leaves the nodes to Slurm. May be NULL. */
const struct cluster *cluster_for_tables(const struct invocation *invocation,
                                         const struct policy *policy);

#endif

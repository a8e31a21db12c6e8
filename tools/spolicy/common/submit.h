/* A submission played out offline, as explain and test both need it. */
#ifndef SPOLICY_TOOL_SUBMIT_H
#define SPOLICY_TOOL_SUBMIT_H

#include "command.h"

/* Judges a job as a cluster with all three plugins does: by the client's rules, then by the
 * controller. The verdict tells of both. */
void submit_judge(struct arena *arena, const struct policy *policy, const struct job *job,
                  const struct context *context, struct verdict *verdict);

/* Tells the context of the cluster, and of its release and its default partition. With a cluster of
 * NULL, those are the release that this was built for, and the policy's default partition. */
void context_set_cluster(struct context *context, const struct policy *policy,
                         const struct cluster *cluster);

/* A reader of sbatch's options and the policy's own, for a context that has its cluster. */
struct sbatch_reader submit_reader(struct arena *arena, const struct policy *policy,
                                   const struct context *context);

/* Gives the context one default QOS, whatever the account and partition. */
void context_set_default_qos(struct arena *arena, struct context *context, const char *qos);

#endif

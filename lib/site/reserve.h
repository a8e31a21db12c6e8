/* The cores that are kept for a node's GPUs: whether Slurm could give them away, and how to tell
 * the user. */
#ifndef SPOLICY_SITE_RESERVE_H
#define SPOLICY_SITE_RESERVE_H

#include "site/candidate.h"

/* Whether some allocation that Slurm could make would take reserved cores on a node of the
 * partition's nth type. */
bool reserve_is_at_risk_on(const struct placement *placement, size_t index);

/* The same for any of its types. */
bool reserve_is_at_risk(const struct placement *placement);

/* The CPUs that a node of this type has left, once `reserve` of its cores are kept. */
int64_t node_cpus_outside_reserve(const struct node_type *type, int64_t reserve);

/* Whether Slurm keeps `reserve` cores of such a node, which `row` asks for, from the jobs of the
 * partition `slurm`. */
bool slurm_holds_the_reserve_on(const struct node_type *type, int64_t reserve,
                                const struct partition *row, const struct slurm_partition *slurm);

/* Whether MaxCPUsPerNode or RestrictedCoresPerGPU keeps the reserve from this job on every node, so
 * that it need not be narrowed. True too where only the controller can tell. */
bool slurm_holds_the_reserve(const struct candidate *candidate);

/* Adds a refusal that sets the cores which the job would take, on so many of the fit's nodes,
 * against those which it may. Returns it. */
struct finding *reserve_report(const struct candidate *candidate, struct findings *findings,
                               const struct fit *fit, int64_t nodes);

#endif

/* A policy's tables as the subcommands present them. */
#ifndef SPOLICY_TOOL_OVERVIEW_H
#define SPOLICY_TOOL_OVERVIEW_H

#include "sheet.h"

/* Whether the policy states an amount for which 0 would mean nothing. */
static inline bool stated(int64_t amount)
{
    return amount > 0 && amount < UNLIMITED;
}

/* The members of a struct totals, by position. */
enum {
    TOTAL_COUNT = 4
};
extern const char *const total_keys[TOTAL_COUNT];
int64_t totals_get(const struct totals *totals, size_t index);
bool totals_any(const struct totals *totals);
/* Slurm counts threads. Where node types differ in them, the most is taken. They are the policy's
 * types or, if it has none, those of the cluster, which may be NULL. */
struct totals totals_in_cpus(const struct site *site, const struct cluster *cluster,
                             struct totals totals);

/* The cores of such a node that a job with no GPU must leave. */
int64_t whole_reserve(const struct partition *row, const struct node_type *type);

/* The most CPUs that jobs with no GPU can have on each of these GPU nodes, and still leave the
 * row's reserve. UNLIMITED if there is no reserve to keep. */
int64_t cpus_outside_reserve(const struct partition *row, const struct hardware *hardware);

/* A row for each of `count` partitions. */
struct sheet overview_limits(struct arena *arena, const struct policy *policy,
                             const struct partition *partitions, size_t count);
/* A row for each node type of each of them. */
struct sheet overview_nodes(struct arena *arena, const struct partition *partitions, size_t count);
struct sheet overview_totals(struct arena *arena, const struct site *site);

/* What the partition demands of the modules that a script loads, as sentences. */
struct list overview_modules(struct arena *arena, const struct partition *partition);

#endif

/* A policy's tables in its users' words, for `show` and `export docs`. */
#ifndef SPOLICY_TOOL_OVERVIEW_H
#define SPOLICY_TOOL_OVERVIEW_H

#include "sheet.h"

/* Whether the policy states an amount for which 0 would mean nothing. */
static inline bool stated(int64_t amount)
{
    return amount > 0 && amount < UNLIMITED;
}

/* A row for each of `count` partitions. */
struct sheet overview_limits(struct arena *arena, const struct policy *policy,
                             const struct partition *partitions, size_t count);
/* A row for each node type of each of them. */
struct sheet overview_nodes(struct arena *arena, const struct partition *partitions, size_t count);
struct sheet overview_totals(struct arena *arena, const struct site *site);

/* What the partition demands of the modules that a script loads, as sentences. */
struct list overview_modules(struct arena *arena, const struct partition *partition);

#endif

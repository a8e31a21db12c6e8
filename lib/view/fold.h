/* Makes the cluster view from a draft, which lists things as Slurm or a snapshot gave them. */
#ifndef SPOLICY_VIEW_FOLD_H
#define SPOLICY_VIEW_FOLD_H

#include "site/cluster.h"

/* Returns the view, which borrows the draft's strings and lists.
 *
 * A draft's arrays are in any order, and it has no node types, GRES names or partitions' hardware.
 * Each of its nodes has sorted features, and points to a type that gives only its hardware. Its
 * partitions' `node_bits` are made with node_bits_new() and count the nodes in the draft's order.
 *
 * Nodes with the same hardware are one type, whatever their features. */
const struct cluster *cluster_fold(struct arena *arena, const struct cluster *draft);

/* An empty set of so many nodes. */
uint64_t *node_bits_new(struct arena *arena, size_t node_count);

/* Adds the node at this position. */
static inline void node_bits_add(uint64_t *bits, size_t position)
{
    bits[position / 64] |= UINT64_C(1) << position % 64;
}

/* Reads a node's "gpu:a100:2(S:0-1),lustre:no_consume:4G" into a sorted list in which repeats are
 * added up. Returns false if it had to leave out an entry that it could not read. */
bool node_gres_parse(struct arena *arena, const char *text, struct gres_list *list);

/* A sorted copy of an array whose items each start with their name. */
void *sorted_by_name(struct arena *arena, const void *items, size_t count, size_t size);

/* Orders lists of strings, as strcmp() does strings. */
int lists_compare(const struct list *a, const struct list *b);

#endif

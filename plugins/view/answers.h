/* Turns slurmctld's answers into the parts of a draft: see cluster_fold(). Nothing is borrowed from
 * an answer. */
#ifndef SPOLICY_PLUGINS_VIEW_ANSWERS_H
#define SPOLICY_PLUGINS_VIEW_ANSWERS_H

#include <slurm/slurm.h>

#include "base/units.h"
#include "site/cluster.h"

/* The position of a node that slurmctld did not show. */
#define NODE_NOT_SHOWN SIZE_MAX

/* Partitions name their nodes by index in slurmctld's answer, which has gaps. */
struct node_positions {
    const size_t *by_index; /* where each is among the draft's nodes, or NODE_NOT_SHOWN */
    size_t count;
};

/* Fills in the draft's nodes. */
struct node_positions draft_nodes(struct arena *arena, const node_info_msg_t *answer,
                                  struct cluster *draft);

/* Fills in the draft's partitions and its default one. It must have its nodes. */
void draft_partitions(struct arena *arena, const partition_info_msg_t *answer,
                      const slurm_conf_t *conf, struct node_positions positions,
                      struct cluster *draft);

/* These fill in an array that is sorted by name. */
void draft_reservations(struct arena *arena, const reserve_info_msg_t *answer,
                        struct cluster *draft);
void draft_qos(struct arena *arena, const assoc_mgr_info_msg_t *answer, struct cluster *draft);

/* The items of one of Slurm's lists. They are borrowed from it. */
struct records {
    const void **items;
    size_t count;
};

/* `list` may be NULL. It is a void *, since the name of its type differs between releases. */
struct records records_of(struct arena *arena, void *list);

/* A limit of Slurm's, or UNLIMITED for either of its ways to say that there is none. */
static inline int64_t limit_read(uint32_t limit)
{
    return limit >= NO_VAL ? UNLIMITED : limit;
}

/* A copy of a text of Slurm's, or NULL if it is empty. */
static inline const char *text_read(struct arena *arena, const char *text)
{
    return text && *text ? text_clone(arena, text) : NULL;
}

#endif

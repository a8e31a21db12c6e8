/* Reads the cluster view through Slurm's public API, for slurmctld and the command alike.
 *
 * Each call sends requests to slurmctld and waits for them, so none may be made from a hook. A
 * call that fails returns NULL, and sets *problem to Slurm's words for why. */
#ifndef SPOLICY_PLUGINS_VIEW_READER_H
#define SPOLICY_PLUGINS_VIEW_READER_H

#include "site/cluster.h"

/* The settings, nodes and partitions, with no reservation or QOS. Its cost grows with the nodes. */
const struct cluster *reader_read_nodes(struct arena *arena, const char **problem);

/* The whole view: `nodes`, which it borrows, with the reservations and QOS of this moment. */
const struct cluster *reader_complete(struct arena *arena, const struct cluster *nodes,
                                      const char **problem);

#endif

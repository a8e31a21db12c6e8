/* The cluster view as JSON. doc/cluster-view.md describes the format. */
#ifndef SPOLICY_VIEW_SNAPSHOT_H
#define SPOLICY_VIEW_SNAPSHOT_H

#include "site/cluster.h"

enum {
    SNAPSHOT_FORMAT = 1,
    MAX_SNAPSHOT_BYTES = 32 * 1024 * 1024,
    MAX_SNAPSHOT_NODES = 200000,
    MAX_SNAPSHOT_PARTITIONS = 2000
};

/* The view that `source` holds. If it holds none, returns NULL and fills in *error. The view
 * borrows nothing from the source. */
const struct cluster *snapshot_read(struct arena *arena, const struct source *source,
                                    struct diagnostic *error);

/* The same for a file, of which it reads no more than a snapshot can have. */
const struct cluster *snapshot_load(struct arena *arena, const char *path,
                                    struct diagnostic *error);

/* The text ends in a newline. Equal views give equal texts. */
const char *snapshot_write(struct arena *arena, const struct cluster *cluster);

#endif

/* Keeps the cluster view fresh in a thread of its own, so that a hook never waits for it, and saves
 * a copy for the next start. It knows nothing of Slurm. */
#ifndef SPOLICY_PLUGINS_VIEW_REFRESHER_H
#define SPOLICY_PLUGINS_VIEW_REFRESHER_H

#include <time.h>

#include "site/cluster.h"

struct refresher_options {
    const char *copy_path; /* of the last view */

    /* As in reader.h. Only the refresher's thread calls these three. */
    const struct cluster *(*read_nodes)(struct arena *arena, const char **problem);
    const struct cluster *(*complete)(struct arena *arena, const struct cluster *nodes,
                                      const char **problem);
    /* When a partition or a setting last changed. Nothing is asked while this is 0, as it is in a
     * controller that has yet to read its state. */
    time_t (*settings_changed_at)(void);

    /* After each read comes a pause of `pause_per_cost` times the processor time that it took,
     * within these bounds. */
    int64_t shortest_pause_ms;
    int64_t longest_pause_ms;
    int64_t pause_per_cost;

    int64_t patience_ms; /* see refresher_asks_to_wait() */
    void (*log)(bool is_error, const char *line);
};

/* A view that stays valid until it is returned, whatever is read meanwhile. */
struct view_lease {
    const struct cluster *cluster;
    time_t read_at; /* when its nodes were read; its QOS and reservations are no older */
    bool is_saved_copy;

    /* The rest is the refresher's. */
    struct arena arena;
    struct view_lease *nodes; /* the view from which it borrows its nodes; may be NULL */
    _Atomic size_t holders;
};

/* Starts from the saved copy, if there is one, and never waits for Slurm. Returns NULL if the
 * system is out of memory or threads. */
struct refresher *refresher_start(const struct refresher_options *options);

/* Takes NULL. Leases stay valid. It does not wait for the thread, which may be waiting for a lock
 * that the caller holds, so the code must stay loaded. */
void refresher_stop(struct refresher *refresher);

/* NULL if there is no view yet. Any thread may call this and the next two. */
struct view_lease *refresher_lease(struct refresher *refresher);

/* Takes NULL. */
void view_lease_return(struct view_lease *lease);

/* For a request that needs a view and found none: whether it should be sent again. It should until
 * `patience_ms` after the first such request. The first "no" is logged. */
bool refresher_asks_to_wait(struct refresher *refresher);

#endif

/* Shows what the plugin does: in the journal, the metrics and the status file. Each has a thread,
 * so that a file system that hangs holds up no job, and the others can still tell of it.
 *
 * Such a thread cannot be waited for. So they all last as long as the process, and the plugin is
 * linked so that it is never unloaded. This knows nothing of Slurm. */
#ifndef SPOLICY_PLUGINS_WATCH_WATCH_H
#define SPOLICY_PLUGINS_WATCH_WATCH_H

#include <time.h>

#include "journal/entry.h"
#include "policy.h"

struct watch_options {
    const char *state_folder;
    time_t (*view_read_at)(void); /* 0 if there is no view. It must not wait. */
    void (*log)(bool is_error, const char *line);
};

/* Comes before the first policy is loaded. If the system is out of memory or threads, it logs that
 * and the calls below do nothing. */
void watch_start(const struct watch_options *options);

/* Ends the writing of files and the use of `view_read_at`, until the next start. */
void watch_stop(void);

/* For keeper_options.loaded. */
void watch_policy(const struct policy *policy, bool from_copy);

/* Comes before each request: this thread's last job has now either met the witness or been refused.
 */
void watch_next_request(void);

/* Gives a decision to the journal and the metrics, if the policy has them. It never waits. */
void watch_decision(struct arena *arena, const struct policy *policy,
                    const struct journal_entry *entry, int64_t elapsed_ns);

/* Counts a decision for which memory ran out as a line that was dropped. */
void watch_lost_decision(void);

/* While there is a witness, a submission's line waits for it under `mode: audit`. */
void watch_set_witness(bool is_present);
bool watch_awaits_witness(void);
/* Completes the line for this thread's job. NULL says that there is nothing to tell. */
void watch_witnessed(const char *witness_part);

#endif

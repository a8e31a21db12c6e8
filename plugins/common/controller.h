/* What only slurmctld can tell. The job_submit plugin alone may link this. */
#ifndef SPOLICY_PLUGINS_CONTROLLER_H
#define SPOLICY_PLUGINS_CONTROLLER_H

#include "plugins/common/host.h"
#include "site/finding.h"

/* slurmctld's job_record_t, whose layout changes even within a release. */
struct job_record;

/* Whether Slurm lets this user change anyone's job. */
/* When a partition or a setting last changed; 0 until the controller has read its state. Any thread
 * may call it, with no lock. */
time_t controller_settings_changed_at(void);

bool controller_is_operator(uid_t uid);

/* Whether this is root or SlurmUser, as which the clusters of a federation send each other jobs. */
bool controller_is_slurm_user(uid_t uid);

/* These return NULL where there is none. */
const char *controller_default_partition(void);
const char *controller_default_account(struct arena *arena, uid_t uid);
const char *controller_default_qos(struct arena *arena, uid_t uid, const char *account,
                                   const char *partition);

/* The MaxWall of the user's association, in minutes. UNLIMITED if Slurm enforces none. */
int64_t controller_association_max_time(uid_t uid, const char *account, const char *partition);

/* The accounts above this one whose access to a partition it shares, nearest first. */
struct list controller_accounts_above(struct arena *arena, const char *account);

/* A stored job as a descriptor that lives as long as the arena. This reads the job's files. */
const job_desc_msg_t *controller_copy_job(struct arena *arena, struct job_record *record);

/* Whether the job has no nodes yet. One whose nodes are booting has started. */
bool controller_job_is_pending(struct job_record *record);

/* The ESLURM_* code for a refusal. None of them makes a client try again. */
int controller_error_code(enum refusal_code code);

#endif

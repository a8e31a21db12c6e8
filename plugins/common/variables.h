/* The two lists of NAME=VALUE strings that travel with a job: its environment, and SPANK's. */
#ifndef SPOLICY_PLUGINS_VARIABLES_H
#define SPOLICY_PLUGINS_VARIABLES_H

#include "plugins/common/host.h"
#include "policy.h"

/* sbatch has already described the job in SLURM_* variables, which srun takes for options. This
 * brings those for the `changed` options up to date, after descriptor_write(). */
void variables_follow_job(struct arena *arena, job_desc_msg_t *descriptor, const struct job *job,
                          option_set changed);

/* Gives the job the site's own options that it was submitted with. Anyone can forge them.
 * The policy may be NULL. */
void variables_read_site_options(struct arena *arena, const job_desc_msg_t *descriptor,
                                 const struct policy *policy, struct job *job);

/* Replaces the script if the cli_filter sent a new command for --wrap. Anyone may, as it is their
 * own script, and it is judged afterwards. */
void variables_apply_wrap(struct arena *arena, job_desc_msg_t *submission);

/* Notes in SPANK's list, which no update can change, what judging an update will need: the record,
 * and what Slurm's copy of a stored job leaves out. This replaces any notes that the list has. */
void variables_remember(struct arena *arena, job_desc_msg_t *submission, const struct job *job,
                        const struct submit_record *record);

/* Gives a stored job what was noted: whether it is an array or heterogeneous, and so on. */
void variables_recall(struct arena *arena, const job_desc_msg_t *stored, struct job *job);

/* Whether a queued job was submitted with --ntasks-per-gpu, which Slurm does not show. */
bool variables_have_tasks_per_gpu(const job_desc_msg_t *stored);

/* The node counts that a stored job was submitted with, as in --nodes=1,2,4, or NULL. */
const char *variables_recall_sizes(const job_desc_msg_t *stored);

/* The record that was noted, if there is one. In a submission, anyone can forge it. */
struct submit_record variables_read_record(struct arena *arena, const job_desc_msg_t *descriptor);

/* Writes into a batch job's environment what rules have done to its variables. */
void variables_apply_changes(struct arena *arena, job_desc_msg_t *submission,
                             const struct job *job);

/* What SPANK plugins gave the job, each as NAME=VALUE, without the policy's own notes. */
struct list variables_of_spank(struct arena *arena, const job_desc_msg_t *descriptor);

#endif

/* What the plugin decides about one request, gathered for the journal and the metrics. */
#ifndef SPOLICY_PLUGINS_WATCH_DECISION_H
#define SPOLICY_PLUGINS_WATCH_DECISION_H

#include "plugins/common/host.h"
#include "policy.h"

/* Starts a request, inside arena_try() on its arena. Returns NULL if there is no policy, or one
 * with no journal and no metrics; the calls below then do nothing. */
struct decision *decision_begin(struct arena *arena, const struct policy *policy,
                                const job_desc_msg_t *descriptor, bool is_update);

/* These three keep their own copies of a job's texts, so the descriptor may change afterwards. */

/* The change that an update asks for. `job_id` is 0 if it is unknown. */
void decision_note_update(struct decision *decision, uint32_t job_id,
                          const struct job_update *update);

/* The verdict on `job`, which for an update is the job as it was. */
void decision_note_verdict(struct decision *decision, const struct job *job,
                           const struct context *context, const struct verdict *verdict);

/* A finding of the plugin's own, in place of a verdict or after one. */
void decision_note_finding(struct decision *decision, const struct job *job,
                           const struct finding *finding);

/* Hands on what was noted, if anything was. `result` is what Slurm is told. If memory runs
 * out here, the line is dropped and the job fares no worse. */
void decision_end(struct decision *decision, int result);

#endif

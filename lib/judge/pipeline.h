/* The way from a request to its verdict. pipeline.c names the stages, in order. */
#ifndef SPOLICY_JUDGE_PIPELINE_H
#define SPOLICY_JUDGE_PIPELINE_H

#include "policy.h"
#include "rules/rule.h"

enum {
    MAX_CANDIDATES = 256, /* for one request, those that rules send elsewhere included */
    MAX_JOB_GRES = 16     /* entries in all of its options */
};

/* pipeline.c */

/* An evaluation of a submission that has not begun. It borrows all that it is given. */
struct evaluation evaluation_start(struct arena *arena, const struct policy *policy,
                                   const struct job *job, const struct context *context);

/* Takes the request through every stage. The policy's own `mode` is not applied. */
void evaluation_judge(struct evaluation *evaluation, struct verdict *verdict);

/* An evaluation that asks what would become of the same submission as this job. It shares what the
 * first has read, and looks for no advice. */
struct evaluation evaluation_again(const struct evaluation *first, const struct job *job);

/* The stages from the defaults to narrowing, for a candidate that has been through the rules. */
void candidate_judge(struct candidate *candidate);

/* request_limits.c */

/* A refusal for each limit of ours that the request is past, and each site option that is wrong. */
struct findings request_faults(const struct evaluation *evaluation);

/* candidates.c */

/* The job's partitions, or else the default one, if that is known. */
struct list asked_partitions(struct arena *arena, const struct job *job,
                             const struct context *context);

/* A job that names no partition, and lists reservations, may start in the partition of any of them.
 * This gives those after the one that Slurm has assigned, or nothing if there is no other. */
struct list partitions_with_reservations(struct arena *arena, const struct cluster *cluster,
                                         const char *assigned, const char *reservations);

/* The members of the job's list of QOS or reservations, each once. With none, it has one NULL. */
struct list option_members(struct arena *arena, const struct job *job, enum job_option option);

/* Gives the evaluation a candidate for each partition, QOS and reservation that Slurm could pick.
 */
void candidates_list(struct evaluation *evaluation);

/* Runs the rules on each candidate. One that a rule sends elsewhere gives way to a candidate for
 * each of its new partitions, on which the remaining rules run. */
void candidates_apply_rules(struct evaluation *evaluation);

/* A new candidate: `model` with another job, after the rules that `model` went through. NULL if one
 * of them changes that job. It is not among the evaluation's candidates. */
struct candidate *candidate_rule_again(const struct candidate *model, const struct job *job);

/* common_job.c */

/* The one job that Slurm is to store for several candidates. All zeros has none yet. */
struct common_job {
    struct job job;
    option_set defaulted; /* those of its options that are one candidate's default */
    struct candidate **takers;
    size_t taker_count;
};

/* Adds an accepted candidate, and changes the job to suit it too. Returns false, and leaves all as
 * it was, if no one job suits it and the others. */
bool common_job_add(struct common_job *common, struct candidate *candidate);

/* Slurm keeps one time and one memory for all members of a list. So where the policy has given one
 * candidate a default, this writes out those that the others have left to Slurm. */
void candidates_write_defaults_alike(struct evaluation *evaluation);

/* prefer.c */

/* Holds an accepted job's --prefer to the policy, as its --constraint was, or else takes it away.
 */
void prefer_judge(struct evaluation *evaluation, struct verdict *verdict);

/* merge.c */

/* Makes one verdict of the judged candidates: one job that suits all that are kept, or a refusal
 * if none is. */
void candidates_merge(struct evaluation *evaluation, struct verdict *verdict);

#endif

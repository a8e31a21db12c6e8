/* One way in which Slurm could run a request: the job, with one member of each of its lists of
 * partitions, QOS and reservations.
 *
 * To ask "what if the job were otherwise?", make a variant with candidate_with_job() and look at
 * that. It is a plain value, and leaves the candidate as it was. */
#ifndef SPOLICY_SITE_CANDIDATE_H
#define SPOLICY_SITE_CANDIDATE_H

#include "site/evaluation.h"
#include "site/fit.h"

struct candidate {
    struct evaluation *evaluation;
    const char *name;                  /* the partition's; NULL if it cannot be known */
    const struct partition *partition; /* its row in the policy */
    struct job job;                    /* call candidate_job_changed() after changing it */
    check_set waived;
    bool names_cpu_only;             /* it asks for the cpu_only_partition of `name` */
    const struct hardware *hardware; /* if not NULL, it is judged on these nodes: see misfit.h */

    /* How far the rules have got. */
    struct list partitions;                /* the list that it is a member of */
    bool name_is_unknown;                  /* only the partition's row is known */
    size_t first_rule;                     /* the one after the rule that sent the job here, or 0 */
    bool has_no_partition;                 /* a rule took it away, and gave it no other */
    bool stopped;                          /* by `stop` */
    bool perhaps_stopped;                  /* by a rule that hangs on an unknown fact */
    option_set uncertain;                  /* options that such a rule may have changed */
    const struct candidate *with_defaults; /* for their fields; NULL until one needs it */
    const struct job *ruled;               /* the job as the rules left it, before the defaults */

    /* What has been found and done. */
    struct findings findings;
    struct findings misfits; /* why it fits none of Slurm's nodes, which is no refusal */
    check_set failed;        /* the enforced checks among them */
    struct list unchecked;   /* the rules and checks that an unknown fact kept from being judged */
    option_set defaulted;    /* by the partition's defaults, or a rule's `default` */
    struct reason *reasons;
    size_t reason_count;
    bool is_kept; /* in the verdict's job */

    struct workings *workings; /* what the functions below have worked out for this job */
};

/* The job in that partition, with nothing judged yet. */
struct candidate candidate_new(struct evaluation *evaluation, const char *name,
                               const struct partition *partition, const struct job *job);

/* The same for a job that asks for the partition of that name, which may stand for another. With no
 * name, it is in one that cannot be known. */
struct candidate candidate_in(struct evaluation *evaluation, const char *name,
                              const struct job *job);

/* The same partition and waivers with another job, and nothing found yet. */
struct candidate candidate_with_job(const struct candidate *model, const struct job *job);

/* Forgets what was worked out for the job as it stood. */
void candidate_job_changed(struct candidate *candidate);

/* Makes `job` the candidate's own, on behalf of a check. `note` is why, for `spolicy explain`. */
void candidate_rewrite(struct candidate *candidate, const struct job *job, enum check_id check,
                       const char *note);

/* Whether a rule or a check has refused it. */
bool candidate_is_refused(const struct candidate *candidate);

/* Whether a check has refused its options. The check of modules is of its script. */
static inline bool candidate_fails_for_options(const struct candidate *candidate)
{
    return (candidate->failed & ~CHECK(CHECK_MODULE_VERSION)) != 0;
}

/* Whether the check can refuse it: the site enforces the check, and no rule has waived it. */
bool candidate_enforces(const struct candidate *candidate, enum check_id check);

/* The partition's name, safe to show; "this cluster" if it is not known. */
const char *candidate_where(const struct candidate *candidate);

/* About what it costs, in steps, to take the job through the checks. */
size_t candidate_cost(const struct candidate *candidate);

/* The partition of the cluster view in which Slurm would run it, or NULL. */
const struct slurm_partition *candidate_slurm_partition(const struct candidate *candidate);

/* What the job demands once Slurm has completed it, and which of the partition's nodes it allows.
 */
const struct placement *candidate_placement(const struct candidate *candidate);
/* The first half of that. */
const struct demand *candidate_demand(const struct candidate *candidate);

/* How the job fits the partition's nodes, under these of enum fit_flag. */
const struct fit *candidate_fit(const struct candidate *candidate, unsigned flags);
/* Whether it does. */
bool candidate_fits(const struct candidate *candidate, unsigned flags);

/* FIT_COUNTS, unless the job fails on that alone: the ground on which other limits are tested. */
unsigned candidate_base_flags(const struct candidate *candidate);

/* The fit under as many of the enforced limits as the job meets. */
const struct fit *candidate_best_fit(const struct candidate *candidate);

/* The job on the fewest and smallest nodes; as it asked, if it fits none. */
struct layout candidate_smallest_layout(const struct candidate *candidate);

#endif

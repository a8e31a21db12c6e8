/* The built-in checks, one to a file in checks/. A check looks at a candidate and says what is
 * wrong with it. It changes nothing, and knows of no other check. */
#ifndef SPOLICY_SITE_CHECK_H
#define SPOLICY_SITE_CHECK_H

#include "site/candidate.h"

struct check {
    const char *name;
    option_set reads; /* all that its findings can depend on */
    /* Under `hardware: slurm`, the cluster view can make it pass a job. It then reads the job's QOS
     * and account too. */
    bool yields_to_slurm;
    /* Whether the policy gives it anything to look for. NULL means always. */
    bool (*applies)(const struct candidate *candidate);
    option_set needs;     /* it cannot judge a job of which one of these is unknown */
    bool one_will_do;     /* unless the job states another of them */
    unsigned needs_facts; /* nor one of which one of these, of enum fact, is unknown */
    /* Adds what is wrong, through check_report(). */
    void (*test)(const struct candidate *candidate, struct findings *findings);
};
extern const struct check *const checks[CHECK_COUNT];

/* CHECK_COUNT if there is none. */
enum check_id check_named(const char *name);

/* Adds a refusal, and returns it. `amount` is how much the job asked for, by which an update that
 * makes things no worse is told from one that does. */
struct finding *check_report(const struct candidate *candidate, struct findings *findings,
                             enum refusal_code code, int64_t amount, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* Gives the candidate what that check has found, under the check's name and in its mode, less what
 * a stored job was guilty of already. */
void check_record(struct candidate *candidate, enum check_id check, const struct findings *found);

/* Whether the check has a say in this candidate, and knows all that it needs to. */
bool check_can_judge(const struct candidate *candidate, enum check_id check);

/* Runs every check that no rule has waived, and records the results in the candidate. */
void checks_run(struct candidate *candidate);

/* The variant of the candidate that has this job, after the checks of its resources. The script is
 * left out, as no option changes it. */
struct candidate checks_try(const struct candidate *model, const struct job *job);

#endif

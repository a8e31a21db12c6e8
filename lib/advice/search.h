/* What the files that look for advice share. */
#ifndef SPOLICY_ADVICE_SEARCH_H
#define SPOLICY_ADVICE_SEARCH_H

#include "site/candidate.h"

/* elsewhere.c */

/* The first few partitions whose nodes would hold the candidate's job. Each one that is looked at
 * costs one of *tries_left. */
struct list partitions_that_fit(const struct candidate *candidate, int64_t *tries_left);

/* adjust.c */

/* The sbatch options with which the candidate would pass the checks of its resources; none if none
 * are found. Each job that is tried costs one of *tries_left. */
struct list options_that_pass(const struct candidate *candidate, int64_t *tries_left);

/* blame.c */

enum {
    MAX_BLAME_TRIES = 24
};

/* Which of the user's options keep the candidate from passing the checks, as in "--tmp and the
 * GPUs". NULL if it fails without any of them, or passes with all. */
const char *options_in_the_way(const struct candidate *refused);

/* doubts.c */

/* Whether an accepted candidate mixes options in a way that Slurm may refuse. The checks leave such
 * a job to Slurm, but nobody should be advised to submit one. */
bool is_doubtful(const struct candidate *candidate);

#endif

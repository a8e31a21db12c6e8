/* What the files that look for advice share. */
#ifndef SPOLICY_ADVICE_SEARCH_H
#define SPOLICY_ADVICE_SEARCH_H

#include "site/candidate.h"

/* Whether it is what the job asks for that keeps it out, and not just a rule or its script. */
static inline bool fails_for_its_resources(const struct candidate *candidate)
{
    return candidate_fails_for_options(candidate) || candidate->misfits.count > 0;
}

/* elsewhere.c */

/* The first few partitions whose nodes would hold the candidate's job. Each one that is looked at
 * costs one of *tries_left. */
struct list partitions_that_fit(const struct candidate *candidate, int64_t *tries_left);

/* adjust.c */

/* The sbatch options with which the candidate would pass the checks of its resources; none if none
 * are found. Each job that is tried costs one of *tries_left. */
struct list options_that_pass(const struct candidate *candidate, int64_t *tries_left);

/* rebuild.c */

/* The same, by cutting the job down to the least and raising each amount again. It finds options
 * for nearly any job, but changes more of it. */
struct list options_that_rebuild(const struct candidate *candidate, int64_t *tries_left);

/* spell.c */

/* The options that make `asked` into `wanted`, and that give those in `restated` even where they
 * are as asked. None if the job's command has no such options. */
struct list spell_options(struct arena *arena, const struct job *asked, const struct job *wanted,
                          option_set restated);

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

/* Fixes a job's nodes and gives each the same part of it, which leaves Slurm no lopsided layout. */
#ifndef SPOLICY_SITE_EVEN_SPREAD_H
#define SPOLICY_SITE_EVEN_SPREAD_H

#include "site/candidate.h"

/* Whether a rewritten job keeps to a limit, wherever Slurm puts it. */
typedef bool narrowing_aim(const struct candidate *variant);

/* The candidate's job on just so many nodes, with the same part of it on each. */
struct job even_on(const struct candidate *candidate, int64_t nodes);

/* Sets *job to `wanted`, or to a form of it that this Slurm takes, if that meets the aim and can
 * still run. */
bool take_if_safe(const struct candidate *candidate, narrowing_aim *aim, const struct job *wanted,
                  struct job *job);

/* Sets *job to the even spread on the fewest nodes that is safe. False if it finds none. */
bool spread_evenly(const struct candidate *candidate, narrowing_aim *aim, struct job *job);

#endif

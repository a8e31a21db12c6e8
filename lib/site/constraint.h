/* Which of a partition's node types a --constraint expression allows. */
#ifndef SPOLICY_SITE_CONSTRAINT_H
#define SPOLICY_SITE_CONSTRAINT_H

#include "site/site.h"

/* `feature*count`: so many of the job's nodes must be of these types. */
struct quota {
    struct type_set types;
    int64_t nodes;
};

/* All of a job's nodes come from one of the choices; there are several for `[a|b]`. */
struct constraint {
    const struct type_set *choices;
    size_t choice_count;
    struct quota *quotas;
    size_t quota_count;
    int64_t least_nodes; /* what the quotas take together */
};

/* NULL, or an expression that cannot be read, allows every type: Slurm will refuse what is wrong.
 */
struct constraint constraint_read(struct arena *arena, const struct hardware *hardware,
                                  const char *expression);

/* The features that an expression names. */
struct list constraint_features(struct arena *arena, const char *expression);

/* An expression that asks for both. `expression` may be NULL. There is none, and so NULL, if either
 * counts nodes with *: Slurm would ignore every term that has no count. */
const char *constraint_and(struct arena *arena, const char *expression, const char *addition);

/* Adds to the job's constraint the features that none of these types has. False if it cannot. */
bool job_avoid_types(struct arena *arena, struct job *job, const struct hardware *hardware,
                     const struct type_set *types);

#endif

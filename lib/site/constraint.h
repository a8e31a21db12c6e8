/* Which of a partition's node types a --constraint expression allows. */
#ifndef SPOLICY_SITE_CONSTRAINT_H
#define SPOLICY_SITE_CONSTRAINT_H

#include "site/constraint_syntax.h"
#include "site/site.h"

/* `feature*count`: so many of the job's nodes must be of these types. */
struct quota {
    struct type_set types;
    int64_t nodes;
};

/* All of a job's nodes come from one of the choices; there are several for `[a|b]`. */
struct constraint {
    const struct type_set *choices;
    size_t choice_count; /* those that allow the same types count as one */
    bool has_choices;    /* several were written */
    struct quota *quotas;
    size_t quota_count;
    int64_t least_nodes; /* what the quotas take together */
};

/* The expressions that one request has had read, with what they allow. NULL is none. */
struct known_constraint;

/* NULL, or an expression that cannot be read, allows every type: Slurm will refuse what is wrong.
 * The result is kept in *known_so_far, which borrows the expression and the hardware's features. */
struct constraint constraint_read(struct arena *arena, struct known_constraint **known_so_far,
                                  const struct hardware *hardware, const char *expression);

/* An expression that asks for both. `expression` may be NULL. There is none, and so NULL, if either
 * counts nodes with *: Slurm would ignore every term that has no count. */
const char *constraint_and(struct arena *arena, const char *expression, const char *addition);

/* Adds to the job's constraint the features that none of these types has. False if it cannot. */
bool job_avoid_types(struct arena *arena, struct job *job, const struct hardware *hardware,
                     const struct type_set *types);

#endif

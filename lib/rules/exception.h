/* Exceptions: who is let off which rules and checks, and until when. */
#ifndef SPOLICY_RULES_EXCEPTION_H
#define SPOLICY_RULES_EXCEPTION_H

#include "rules/expression.h"

/* The ways in which an exception names who has it. */
enum holder_kind {
    HOLDER_USER,
    HOLDER_GROUP,
    HOLDER_ACCOUNT,
    HOLDER_KIND_COUNT
};

struct exception {
    const char *name;
    struct place place;
    const char *reason;    /* may be NULL */
    const char *condition; /* as written; may be NULL */
    const struct expression *when;
    struct list holders[HOLDER_KIND_COUNT]; /* any one of them has it */
    struct list waived;                     /* the names of rules and checks */
    int64_t from;                           /* dates; 0 for always */
    int64_t until;                          /* the last second; UNLIMITED for always */
};

/* One name in one exception. */
struct holder {
    const char *name; /* of an account, in lower case */
    const struct exception *exception;
};

/* All of a policy's exceptions, with an index by which a job looks only at its own. */
struct exceptions {
    const struct exception *items;
    size_t count;
    struct {
        struct holder *holders; /* sorted by name */
        size_t holder_count;
        struct value waived; /* the set of all that these holders are let off */
    } index[HOLDER_KIND_COUNT];
};

/* Fills in the index, once the items are there. */
void exceptions_index(struct arena *arena, struct exceptions *exceptions);

struct held_exceptions {
    const struct exception **items;
    size_t count;
};

/* Those that name the user, one of the groups or one of the accounts, in the policy's order and
 * whatever their dates. `user` may be NULL. */
struct held_exceptions exceptions_held(struct arena *arena, const struct exceptions *exceptions,
                                       const char *user, const struct list *groups,
                                       const struct list *accounts);

/* What the exceptions do for one rule or check. */
struct waiver {
    const struct exception *exception; /* the first that waives it, or NULL */
    bool is_unsure;                    /* none surely does, but an unknown fact may hide one */
};

/* Looks for an exception that lets the candidate, as it now stands, off that rule or check. */
struct waiver exceptions_waiver(const struct exceptions *exceptions, struct candidate *candidate,
                                const char *name);

/* Logs that the exception has made a difference to the candidate. */
void exception_log_use(const struct exception *exception, const struct candidate *candidate,
                       const char *waived);

#endif

/* The things of Slurm's that rules name, so that `spolicy check --live` can look for each. */
#ifndef SPOLICY_RULES_MENTION_H
#define SPOLICY_RULES_MENTION_H

#include "base/diagnostic.h"

enum mention_kind {
    MENTION_QOS,
    MENTION_ACCOUNT,
    MENTION_RESERVATION,
    MENTION_FEATURE,
    MENTION_LICENSE,
    MENTION_PARTITION,
    MENTION_KIND_COUNT
};
/* For messages: "QOS", "account". */
extern const char *const mention_nouns[MENTION_KIND_COUNT];

/* A name that a rule compares a field with, or writes to one. */
struct mention {
    enum mention_kind kind;
    const char *name;   /* of a QOS or an account, in lower case */
    struct place place; /* of the condition or the value */
    size_t order;       /* in which the compiler met it */
};

/* Sorts by kind and name, and keeps only the first of each. Returns how many are left. */
size_t mentions_tidy(struct mention *mentions, size_t count);

#endif

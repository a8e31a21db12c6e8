/* A --constraint expression taken apart, so that it is read once for all partitions. */
#ifndef SPOLICY_SITE_CONSTRAINT_SYNTAX_H
#define SPOLICY_SITE_CONSTRAINT_SYNTAX_H

#include "base/text.h"

/* A feature or a group, with its count if it has one. */
struct feature_term {
    const struct feature_group *group; /* NULL for a feature */
    size_t feature;                    /* its place among the expression's */
    int64_t nodes;                     /* the count after `*` */
    bool is_counted;
    bool after_or; /* a `|` joins it to the terms before, and not a `&` or a comma */
};

/* The whole expression, or what stands in one pair of parentheses or brackets. */
struct feature_group {
    struct feature_term *terms;
    size_t count;
    bool in_brackets;
    bool has_and; /* between its own terms */
    bool has_or;
};

struct constraint_syntax {
    const char *text;
    const struct feature_group *whole; /* NULL if the text is malformed */
    struct list features;              /* each once */
    size_t counted_terms;
};

/* The result borrows the text. */
struct constraint_syntax constraint_parse(struct arena *arena, const char *text);

/* The features that an expression names, even if it is malformed. */
struct list constraint_features(struct arena *arena, const char *expression);

#endif

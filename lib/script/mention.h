/* Finds where a script writes a name as a whole word, far faster than lexing it would. */
#ifndef SPOLICY_SCRIPT_MENTION_H
#define SPOLICY_SCRIPT_MENTION_H

#include <stddef.h>

enum {
    MENTION_NAME_COUNT = 2,
    MENTION_MAX_NAME_BYTES = 7
};

struct mentions {
    const char *start;
    const char *end;
    const char *const *names; /* each of at least two characters */
    size_t near_misses;
};

/* The first mention at or after `from`, or NULL. In a script made of near misses it gives up and
 * returns the place that it has reached, so that the cost is bounded. */
const char *mention_next(struct mentions *mentions, const char *from);

#endif

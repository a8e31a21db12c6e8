/* A search by halves for the highest number that passes a test which every lower one passes too. */
#ifndef SPOLICY_BASE_HALVING_H
#define SPOLICY_BASE_HALVING_H

#include <stdbool.h>
#include <stdint.h>

/* The caller chooses the first guess, which is above `best` and no more than `most`. */
struct halving {
    int64_t best; /* the highest number that is known to pass */
    int64_t most; /* no higher one can pass */
    int64_t guess;
};

/* Whether a number above `best` may still pass. */
static inline bool halving_is_open(const struct halving *search)
{
    return search->best < search->most;
}

/* Takes the outcome of testing `guess`, and makes the next guess. */
static inline void halving_step(struct halving *search, bool has_passed)
{
    if (has_passed)
        search->best = search->guess;
    else
        search->most = search->guess - 1;
    search->guess = search->most - (search->most - search->best) / 2;
}

#endif

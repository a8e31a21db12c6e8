/* Regular expressions that match whole strings, in bounded time. The only user of PCRE2. */
#ifndef SPOLICY_RULES_PATTERN_H
#define SPOLICY_RULES_PATTERN_H

#include <stdint.h>

#include "base/arena.h"

enum {
    MAX_SUBJECT_BYTES = 1024,
    MATCH_START_STEPS = 16,
    MAX_CAPTURES = 10 /* the whole match and nine groups */
};

struct pattern;

/* Returns NULL for a bad pattern, with a sentence and an offset in `text`. */
const struct pattern *pattern_compile(struct arena *arena, const char *text, bool any_case,
                                      const char **problem, size_t *offset);
/* How many groups it captures. */
size_t pattern_groups(const struct pattern *pattern);

/* Enough for a match that tries each of the pattern's alternatives once at each byte. */
size_t pattern_steps_per_byte(const struct pattern *pattern);

/* One request's working memory for matches. */
struct matcher;
struct matcher *matcher_create(struct arena *arena);

enum match {
    NO_MATCH,
    MATCH,
    MATCH_GAVE_UP
};

/* On a match, fills in `captures`, with NULL for a group that took no part. Takes the work that it
 * does off *steps_left. The subject must not change while the matcher lives. */
enum match pattern_match(struct matcher *matcher, const struct pattern *pattern,
                         const char *subject, const char *captures[MAX_CAPTURES],
                         int64_t *steps_left);

/* The same for a subject of any length, where *steps_left is the only bound. */
enum match pattern_match_long(struct matcher *matcher, const struct pattern *pattern,
                              const char *subject, const char *captures[MAX_CAPTURES],
                              int64_t *steps_left);

#endif

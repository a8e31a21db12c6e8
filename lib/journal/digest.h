/* A short name for the contents of a file or a policy. It tells versions apart, and is no defence
 * against someone who wants two alike. */
#ifndef SPOLICY_JOURNAL_DIGEST_H
#define SPOLICY_JOURNAL_DIGEST_H

#include "policy.h"

/* These give 16 hexadecimal digits. A policy's follows from its files' contents alone, so it is the
 * same in any folder. */
const char *source_digest(struct arena *arena, const struct source *source);
const char *policy_digest(struct arena *arena, const struct policy *policy);

#endif

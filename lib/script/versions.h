/* The order of module versions, and ranges of them such as ">=12.4, <13 || 11.8". */
#ifndef SPOLICY_SCRIPT_VERSIONS_H
#define SPOLICY_SCRIPT_VERSIONS_H

#include "base/arena.h"

/* All zeros allows every version. */
struct version_range {
    struct version_bound *bounds;
    size_t count;
};

/* Reads a range as a policy writes it. Returns NULL, or a sentence that says what is wrong. */
const char *version_range_parse(struct arena *arena, const char *text, struct version_range *out);

/* False only if the version is surely outside the range. Unless it is known to be `whole`, "12"
 * may stand for any 12.x, as it does in Lmod. */
bool version_range_allows(const struct version_range *range, const char *version, bool whole);

/* The same for what may follow the @ in Environment Modules: "1.2,1.4", "1.2:3", ":3" or "1.2:".
 * False only if every version that it could pick is surely outside the range. */
bool version_range_allows_some(struct arena *arena, const struct version_range *range,
                               const char *choices);

/* Like strcmp(), where 9.2 comes before 12.1 and R2023b before R2024a. */
int version_compare(const char *a, const char *b);

#endif

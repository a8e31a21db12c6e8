/* Judges one module load against a policy's `modules` keys. */
#ifndef SPOLICY_SCRIPT_MODULE_POLICY_H
#define SPOLICY_SCRIPT_MODULE_POLICY_H

#include "base/text.h"
#include "script/catalog.h"
#include "script/modules.h"
#include "script/versions.h"

struct module_versions {
    const char *name;
    const char *text; /* the range as written */
    struct version_range range;
};

struct module_policy {
    bool require_version;
    struct list exempt; /* globs */
    const struct module_versions *versions;
    size_t version_count;
    const struct catalog *catalog; /* or NULL */
    struct list only;              /* globs; if there are any, no other module needs a version */
};

/* Returns NULL if the load is fine, or else the sentence for the user. */
const char *module_problem(struct arena *arena, const struct module_policy *policy,
                           const struct module_load *load);

#endif

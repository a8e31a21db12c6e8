/* module-version: a module loaded with no version, or with one that is not allowed. */
#include "site/check.h"

static bool applies(const struct candidate *candidate)
{
    const struct module_policy *const policy = &candidate->partition->modules;

    return policy->require_version || policy->version_count > 0;
}

static void test(const struct candidate *candidate, struct findings *findings)
{
    const struct partition *const partition = candidate->partition;
    const struct list *const problems =
        evaluation_module_problems(candidate->evaluation, &partition->modules);

    for (size_t i = 0; i < problems->count; i++) {
        struct finding *const finding =
            check_report(candidate, findings, CODE_DENIED, 0, "%s", problems->items[i]);
        if (partition->modules_warn)
            finding->level = MODE_WARN;
    }
}

const struct check module_version_check = {
    .name = "module-version",
    .applies = applies,
    .needs_facts = FACT_SCRIPT,
    .test = test,
};

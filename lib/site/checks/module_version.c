/* module-version: a module loaded with no version, or with one that is not allowed. */
#include "script/screen.h"
#include "site/trial.h"

enum {
    MAX_REPORTED = 20
};

static bool same_policy(const struct module_policy *a, const struct module_policy *b)
{
    return a && a->require_version == b->require_version && a->exempt.items == b->exempt.items &&
           a->versions == b->versions && a->catalog == b->catalog;
}

static const struct list *problems(const struct trial *trial, const struct module_policy *policy)
{
    struct docket *const docket = trial->docket;
    struct list *const found = &docket->module_problems;

    if (same_policy(docket->modules_judged_by, policy))
        return found;

    /* A list of partitions could otherwise have the script screened for each. */
    const bool first = !docket->modules_judged_by && !docket->scanned;
    docket->modules_judged_by = policy;
    *found = (struct list){0};
    if (first && screen_clears(docket->arena, policy, trial->job.script))
        return found;

    const struct module_loads *const loads = trial_modules(trial);
    for (size_t i = 0; i < loads->count && found->count < MAX_REPORTED; i++) {
        const char *const problem = module_problem(docket->arena, policy, &loads->items[i]);
        if (problem)
            list_add(docket->arena, found, problem);
    }
    return found;
}

static void test(struct trial *trial)
{
    const struct partition *const partition = trial->placement.partition;

    if (!partition->modules.require_version && partition->modules.version_count == 0)
        return;
    if (trial->docket->script_unknown)
        trial->unchecked |= CHECK(CHECK_MODULE_VERSION);

    const struct list *const found = problems(trial, &partition->modules);
    for (size_t i = 0; i < found->count; i++)
        trial_report(trial, partition->modules_warn ? CODE_COUNT : CODE_DENIED, 0, "%s",
                     found->items[i]);
}

const struct check module_version_check = {
    .name = "module-version",
    .test = test,
};

/* module-version: a module loaded with no version, or with one that is not allowed. */
#include "site/trial.h"

enum {
    MAX_REPORTED = 20
};

static void test(struct trial *trial)
{
    const struct partition *const partition = trial->placement.partition;
    int reported = 0;

    if (!partition->modules.require_version && partition->modules.version_count == 0)
        return;
    if (trial->docket->script_unknown)
        trial->unchecked |= CHECK(CHECK_MODULE_VERSION);

    const struct module_loads *const loads = trial_modules(trial);
    for (size_t i = 0; i < loads->count && reported < MAX_REPORTED; i++) {
        const char *const problem =
            module_problem(trial->docket->arena, &partition->modules, &loads->items[i]);
        if (problem)
            trial_report(trial, partition->modules_warn ? CODE_COUNT : CODE_DENIED, 0, "%s",
                         problem);
        reported += problem != NULL;
    }
}

const struct check module_version_check = {
    .name = "module-version",
    .test = test,
};

#include "site/finding.h"

const char *const level_names[MODE_AUDIT + 1] = {"reject", "warn", "audit"};

const char *const own_refusals[OWN_REFUSAL_COUNT] = {
    [REFUSAL_REQUEST] = "request",
    [REFUSAL_NO_POLICY] = "no-policy",
    [REFUSAL_NO_IDENTITY] = "no-identity",
    [REFUSAL_GRES_SYNTAX] = "gres-syntax",
    [REFUSAL_OPERATOR_ONLY] = "operator-only",
    [REFUSAL_RESUBMIT] = "resubmit",
};

const char *const refusal_code_names[CODE_COUNT] = {
    [CODE_DENIED] = "denied",
    [CODE_TIME] = "time",
    [CODE_NODES] = "nodes",
    [CODE_CPUS] = "cpus",
    [CODE_TASKS] = "tasks",
    [CODE_MEMORY] = "memory",
    [CODE_GRES] = "gres",
    [CODE_PARTITION] = "partition",
    [CODE_ACCOUNT] = "account",
    [CODE_QOS] = "qos",
    [CODE_FEATURE] = "features",
    [CODE_LICENSES] = "licenses",
    [CODE_WCKEY] = "wckey",
    [CODE_RESERVATION] = "reservation",
    [CODE_NODE_CONFIG] = "node_config",
    [CODE_ARRAY] = "array",
    [CODE_TOO_LONG] = "text_too_long",
    [CODE_LIMIT] = "limits",
};

bool findings_refuse(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].level == MODE_ENFORCE)
            return true;
    return false;
}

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

const struct finding *findings_first_refusal(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].level == MODE_ENFORCE)
            return &findings->items[i];
    return NULL;
}

bool findings_refuse(const struct findings *findings)
{
    return findings_first_refusal(findings) != NULL;
}

static bool findings_say(const struct findings *findings, const struct finding *finding)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rule == finding->rule &&
            text_equal(findings->items[i].message, finding->message))
            return true;
    return false;
}

void findings_add_new(struct arena *arena, struct findings *findings, const struct findings *more)
{
    for (size_t i = 0; i < more->count && findings->count < MAX_FINDINGS; i++)
        if (!findings_say(findings, &more->items[i]))
            findings_add(arena, findings, &more->items[i]);
}

struct findings findings_first_of_each_rule(struct arena *arena, const struct findings *findings,
                                            size_t most)
{
    struct findings kept = {0};

    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *const finding = &findings->items[i];
        size_t alike = 0;

        for (size_t k = 0; k < kept.count; k++)
            alike += kept.items[k].rule == finding->rule && kept.items[k].level == finding->level;
        if (alike < most)
            findings_add(arena, &kept, finding);
    }
    return kept;
}

struct finding *findings_add(struct arena *arena, struct findings *findings,
                             const struct finding *finding)
{
    struct finding *const added = ARENA_PUSH(arena, findings->items, findings->count);

    *added = *finding;
    return added;
}

struct finding *findings_refuse_request(struct arena *arena, struct findings *findings,
                                        enum refusal_code code, const char *message)
{
    const struct finding refusal = {
        .rule = own_refusals[REFUSAL_REQUEST],
        .level = MODE_ENFORCE,
        .code = code,
        .message = message,
        .check = CHECK_COUNT,
    };

    return findings_add(arena, findings, &refusal);
}

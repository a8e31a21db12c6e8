#include "site/check.h"

#include <string.h>

extern const struct check require_gpu_check, whole_nodes_check, max_time_check, node_fit_check,
    gpu_reserve_check, memory_check, max_nodes_check, max_size_check, limits_check,
    module_version_check;

const struct check *const checks[CHECK_COUNT] = {
    [CHECK_REQUIRE_GPU] = &require_gpu_check, [CHECK_WHOLE_NODES] = &whole_nodes_check,
    [CHECK_MAX_TIME] = &max_time_check,       [CHECK_NODE_FIT] = &node_fit_check,
    [CHECK_GPU_RESERVE] = &gpu_reserve_check, [CHECK_MEMORY] = &memory_check,
    [CHECK_MAX_NODES] = &max_nodes_check,     [CHECK_MAX_SIZE] = &max_size_check,
    [CHECK_LIMITS] = &limits_check,           [CHECK_MODULE_VERSION] = &module_version_check,
};

enum check_id check_named(const char *name)
{
    enum check_id id = 0;

    while (id < CHECK_COUNT && strcmp(checks[id]->name, name) != 0)
        id++;
    return id;
}

struct finding *check_report(const struct candidate *candidate, struct findings *findings,
                             enum refusal_code code, int64_t amount, const char *format, ...)
{
    struct arena *const arena = candidate->evaluation->arena;
    struct finding finding = {.level = MODE_ENFORCE, .code = code, .amount = amount};
    va_list arguments;

    va_start(arguments, format);
    finding.message = text_vformat(arena, format, arguments);
    va_end(arguments);
    return findings_add(arena, findings, &finding);
}

/* Whether the stored job broke the same limit in the same partition, by at least as much. */
static bool is_excused(const struct findings *excuses, const struct finding *finding)
{
    for (size_t i = 0; i < excuses->count; i++) {
        const struct finding *const old = &excuses->items[i];
        const bool same_limit = old->check == finding->check && old->code == finding->code &&
                                text_equal(old->partition, finding->partition);
        if (same_limit && finding->amount <= old->amount)
            return true;
    }
    return false;
}

void check_record(struct candidate *candidate, enum check_id check, const struct findings *found)
{
    const struct evaluation *const evaluation = candidate->evaluation;

    for (size_t i = 0; i < found->count; i++) {
        struct finding finding = found->items[i];
        finding.rule = checks[check]->name;
        finding.check = check;
        finding.partition = candidate->name;
        finding.level = milder_mode(finding.level, evaluation->site->check_modes[check]);
        if (is_excused(&evaluation->excuses, &finding))
            continue;
        if (finding.level == MODE_ENFORCE)
            candidate->failed |= CHECK(check);
        findings_add(evaluation->arena, &candidate->findings, &finding);
    }
}

enum standing {
    HAS_NO_SAY,
    LACKS_FACTS,
    CAN_JUDGE
};

static enum standing standing_of(const struct candidate *candidate, enum check_id id)
{
    const struct evaluation *const evaluation = candidate->evaluation;
    const struct check *const check = checks[id];

    /* A rule that stood aside might have changed what the check reads, or moved the job. */
    if (candidate->uncertain & (check->reads | OPTION(OPT_PARTITION)))
        return LACKS_FACTS;
    if (candidate->waived & CHECK(id))
        return HAS_NO_SAY;
    if (check->applies && !check->applies(candidate))
        return HAS_NO_SAY;
    if (evaluation->context->unknown & check->needs_facts)
        return LACKS_FACTS;
    if (check->yields_to_slurm && evaluation->site->hardware_source == HARDWARE_FROM_SLURM &&
        (evaluation->context->unknown & FACT_CLUSTER))
        return LACKS_FACTS;

    const bool states_enough = check->one_will_do && (candidate->job.present & check->needs);
    if (evaluation_lacks(evaluation, check->needs) && !states_enough)
        return LACKS_FACTS;
    return CAN_JUDGE;
}

bool check_can_judge(const struct candidate *candidate, enum check_id check)
{
    return standing_of(candidate, check) == CAN_JUDGE;
}

static void run_check(struct candidate *candidate, enum check_id check)
{
    struct findings found = {0};

    checks[check]->test(candidate, &found);
    check_record(candidate, check, &found);
}

void checks_run(struct candidate *candidate)
{
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        const enum standing standing = standing_of(candidate, check);
        if (standing == CAN_JUDGE)
            run_check(candidate, check);
        else if (standing == LACKS_FACTS)
            list_add_new(candidate->evaluation->arena, &candidate->unchecked, checks[check]->name);
    }
}

struct candidate checks_try(const struct candidate *model, const struct job *job)
{
    struct candidate variant = candidate_with_job(model, job);

    variant.waived |= CHECK(CHECK_MODULE_VERSION);
    checks_run(&variant);
    return variant;
}

/* What is worth telling an admin of a policy that loads, on the day that they look at it. */
#include "conf/loader.h"

static void remind_of_end(struct reporter *reporter, struct place place, const char *what,
                          int64_t until, int64_t now)
{
    if (until < now)
        report_warning(reporter, place, "%s expired on %s, and does nothing now.", what,
                       until_format(reporter->arena, until));
}

const struct diagnostic *policy_warnings_on(struct arena *arena, const struct policy *policy,
                                            int64_t now, size_t *count)
{
    const struct rulebook *const rulebook = policy->rules;
    struct reporter reporter = {.arena = arena};

    for (size_t i = 0; i < policy->warning_count; i++)
        *ARENA_PUSH(arena, reporter.warnings, reporter.warning_count) = policy->warnings[i];
    for (size_t i = 0; i < rulebook->rule_count; i++) {
        const struct rule *const rule = &rulebook->rules[i];
        remind_of_end(&reporter, rule->place, text_format(arena, "Rule %s", rule->summary.name),
                      rule->summary.until, now);
    }
    for (size_t i = 0; i < rulebook->exceptions.count; i++) {
        const struct exception *const exception = &rulebook->exceptions.items[i];
        remind_of_end(&reporter, exception->place,
                      text_format(arena, "Exception %s", exception->name), exception->until, now);
    }
    *count = reporter.warning_count;
    return reporter.warnings;
}

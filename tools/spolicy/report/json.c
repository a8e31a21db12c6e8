/* The report for a program. doc/watching.md lists its keys. */
#include "sections.h"

static void put_count(json_object *object, const char *key, int64_t count)
{
    json_object_object_add(object, key, json_object_new_int64(count));
}

static void put_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, json_text(text));
}

static json_object *put_object(json_object *parent, const char *key)
{
    json_object *const object = json_object_new_object();

    json_object_object_add(parent, key, object);
    return object;
}

static json_object *put_array(json_object *parent, const char *key)
{
    json_object *const array = json_object_new_array();

    json_object_object_add(parent, key, array);
    return array;
}

static json_object *append_object(json_object *array)
{
    json_object *const object = json_object_new_object();

    json_object_array_add(array, object);
    return object;
}

static void put_reach(json_object *object, const struct reach *reach)
{
    put_count(object, "jobs", reach->jobs);
    put_count(object, "users", (int64_t)reach->users.count);
}

static void put_date(struct arena *arena, json_object *object, const char *key, bool is_known,
                     int64_t date)
{
    put_text(object, key, is_known ? journal_date_format(arena, date) : NULL);
}

static void put_totals(json_object *report, const struct summary *summary)
{
    put_date(summary->arena, report, "from", summary->all.jobs > 0, summary->first_date);
    put_date(summary->arena, report, "to", summary->all.jobs > 0, summary->last_date);
    put_count(report, "decisions", summary->all.jobs);
    put_count(report, "users", (int64_t)summary->users.count);
    put_count(report, "accepted", summary->all.jobs - summary->refused.jobs);
    put_count(report, "rejected", summary->refused.jobs);
    put_count(report, "changed", summary->changed.jobs);
    put_count(report, "warned", summary->warned.jobs);
    put_count(report, "audited", summary->audited);
    put_count(report, "would_reject", summary->would_refuse.jobs);
    put_count(report, "would_change", summary->would_change.jobs);
    put_count(report, "updates", summary->updates);
    put_count(report, "updates_rejected", summary->refused_updates);
    put_count(report, "dropped_lines", summary->dropped_lines);
    put_count(report, "bad_lines", summary->bad_lines);
}

static void put_rules(json_object *report, const struct summary *summary)
{
    json_object *const refusals = put_object(report, "rules");
    json_object *const effects = put_array(report, "effects");
    const struct list idle = summary_idle_rules(summary);

    for (size_t i = 0; i < summary->effects.count; i++) {
        const struct rule_effect *const effect = summary->effects.items[i];
        json_object *const object = append_object(effects);
        put_text(object, "rule", effect->rule);
        put_text(object, "effect", effect_names[effect->kind]);
        json_object_object_add(object, "if_enforced",
                               json_object_new_boolean(effect->is_hypothetical));
        put_reach(object, &effect->reach);
        put_text(object, "example", effect->example);
        if (effect->kind == EFFECT_REJECT && !effect->is_hypothetical)
            put_count(refusals, effect->rule, effect->reach.jobs);
    }
    json_object_object_add(report, "never_fired", json_list(&idle));
}

static void put_users(json_object *report, const struct summary *summary)
{
    json_object *const users = put_array(report, "refused_users");

    for (size_t i = 0; i < summary->users.count; i++) {
        const struct user_tally *const user = summary->users.items[i];
        if (user->refusals == 0)
            break;

        json_object *const object = append_object(users);
        put_text(object, "user", shown(summary->arena, user->name));
        put_count(object, "refusals", user->refusals);
        put_count(object, "decisions", user->decisions);
        put_text(object, "rule", user->top_rule);
        put_date(summary->arena, object, "last", true, user->last_refused);
    }
}

static void put_advice(json_object *object, const struct advice_tally *advice)
{
    put_count(object, "given", advice->given);
    put_count(object, "followed", advice->followed);
    put_count(object, "followed_and_accepted", advice->followed_and_accepted);
    put_count(object, "did_otherwise", advice->did_otherwise);
}

static void put_exceptions(json_object *report, const struct summary *summary)
{
    json_object *const uses = put_object(report, "exceptions");
    const struct list idle = summary_idle_exceptions(summary);

    for (size_t i = 0; i < summary->exceptions.count; i++) {
        const struct exception_use *const use = summary->exceptions.items[i];
        put_count(uses, shown(summary->arena, use->name), use->reach.jobs);
    }
    json_object_object_add(report, "never_used", json_list(&idle));
}

static void put_witnessed(json_object *object, const struct summary *summary)
{
    const struct differences *const differences = &summary->differences;

    put_count(object, "agreed", differences->agreed);
    put_count(object, "differed", differences->differed);
    put_count(object, "late", summary->late_jobs);
    put_date(summary->arena, object, "last_difference", differences->differed > 0,
             differences->last_difference);

    json_object *const kinds = put_array(object, "kinds");
    for (size_t i = 0; i < differences->kinds.count; i++) {
        const struct difference_kind *const kind = differences->kinds.items[i];
        json_object *const item = append_object(kinds);
        put_text(item, "kind", kind->name);
        put_reach(item, &kind->reach);

        json_object *const tests = put_array(item, "tests");
        for (size_t j = 0; j < kind->test_count; j++)
            json_object_array_add(tests, json_text(kind->tests[j].text));
    }
}

void print_report_json(const struct summary *summary)
{
    json_object *const report = json_object_new_object();

    put_totals(report, summary);
    put_rules(report, summary);
    put_users(report, summary);
    put_advice(put_object(report, "advice"), &summary->advice);
    put_exceptions(report, summary);
    put_witnessed(put_object(report, "witnessed"), summary);
    json_print(report);
}

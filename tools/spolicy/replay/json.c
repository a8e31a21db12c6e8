#include "report.h"

#include "tools/spolicy/common/command.h"

static void add_count(json_object *object, const char *key, int64_t count)
{
    json_object_object_add(object, key, json_object_new_int64(count));
}

static void add_use(struct arena *arena, json_object *object, const struct portion *portion)
{
    add_count(object, "users", portion->users);
    json_object_object_add(
        object, "core_hours",
        json_object_new_double_s(portion->core_hours,
                                 text_format(arena, "%.2f", portion->core_hours)));
}

static json_object *rule_json(struct arena *arena, const struct rule_tally *rule)
{
    json_object *const object = json_object_new_object();
    json_object *const samples = json_object_new_array();

    for (size_t i = 0; i < rule->sample_count; i++) {
        json_object *const sample = json_object_new_object();
        json_object_object_add(sample, "job", json_text(rule->samples[i].id));
        json_object_object_add(sample, "user", json_text(rule->samples[i].user));
        json_object_object_add(sample, "request", json_text(rule->samples[i].request));
        json_object_object_add(sample, "detail", json_text(rule->samples[i].detail));
        json_object_array_add(samples, sample);
    }
    json_object_object_add(object, "rule", json_text(rule->rule));
    json_object_object_add(object, "effect", json_text(effect_names[rule->kind]));
    json_object_object_add(object, "lifted", json_object_new_boolean(rule->lifted));
    add_count(object, "jobs", rule->portion.jobs);
    add_use(arena, object, &rule->portion);
    json_object_object_add(object, "samples", samples);
    return object;
}

static void add_rules(json_object *object, const struct tally *tally)
{
    json_object *const refusals = json_object_new_object();
    json_object *const unchecked = json_object_new_object();
    json_object *const effects = json_object_new_array();

    for (const struct rule_tally *rule = tally->rules; rule < tally->rules + tally->rule_count;
         rule++) {
        if (rule->kind == EFFECT_UNCHECKED)
            add_count(unchecked, rule->rule, rule->portion.jobs);
        else
            json_object_array_add(effects, rule_json(tally->arena, rule));
        if (rule->kind == EFFECT_REJECT && !rule->lifted)
            add_count(refusals, rule->rule, rule->portion.jobs);
    }
    json_object_object_add(object, "rules", refusals);
    json_object_object_add(object, "unchecked", unchecked);
    json_object_object_add(object, "effects", effects);
}

static json_object *flurries_json(const struct tally *tally)
{
    json_object *const flurries = json_object_new_array();

    for (size_t i = 0; i < tally->flurry_count; i++) {
        const struct burst *const flurry = &tally->flurries[i];
        json_object *const object = json_object_new_object();
        json_object_object_add(object, "user", json_text(shown(tally->arena, flurry->user)));
        add_count(object, "jobs", flurry->jobs);
        const bool numbered = flurry->first_job >= 0;
        json_object_object_add(object, "first_job",
                               numbered ? json_amount(flurry->first_job) : NULL);
        json_object_object_add(object, "last_job", numbered ? json_amount(flurry->last_job) : NULL);
        add_count(object, "seconds", flurry->last_submit - flurry->first_submit);
        json_object_array_add(flurries, object);
    }
    return flurries;
}

void report_json(const struct tally *tally)
{
    const int64_t skipped = tally->sizeless + tally->bad_lines;
    json_object *const object = json_object_new_object();

    add_count(object, "jobs", tally->judged.jobs + skipped);
    add_count(object, "skipped", skipped);
    add_count(object, "accepted", tally->judged.jobs - tally->rejected.jobs);
    add_count(object, "rejected", tally->rejected.jobs);
    add_count(object, "not_fully_checked", tally->unsure);
    add_count(object, "bad_lines", tally->bad_lines);
    add_count(object, "partly_read", tally->partly_read);
    add_count(object, "filtered", tally->filtered);
    add_count(object, "steps", tally->steps);
    add_count(object, "updates", tally->updates);
    add_count(object, "in_default_partition", tally->in_default_partition);
    json_object_object_add(object, "unlisted_partitions", json_list(&tally->unlisted_partitions));
    add_use(tally->arena, object, &tally->judged);
    if (tally->against) {
        add_count(object, "newly_rejected", tally->newly_rejected.jobs);
        add_count(object, "newly_accepted", tally->newly_accepted.jobs);
        add_count(object, "altered", tally->altered.jobs);
    }
    add_rules(object, tally);
    json_object_object_add(object, "flurries", flurries_json(tally));
    json_print(object);
}

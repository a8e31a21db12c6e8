#include "explanation.h"

#include <math.h>

static bool policy_refuses(const struct explanation *explanation)
{
    for (size_t i = 0; i < explanation->count; i++)
        if (explanation->components[i].verdict.refused)
            return true;
    return false;
}

static bool is_left_to_slurm(const struct explanation *explanation)
{
    for (size_t i = 0; i < explanation->count; i++)
        if (explanation->components[i].verdict.slurm_should_refuse)
            return !policy_refuses(explanation);
    return false;
}

bool explanation_refuses(const struct explanation *explanation)
{
    return policy_refuses(explanation) || is_left_to_slurm(explanation);
}

static const char *or_none(struct arena *arena, const char *text)
{
    return text ? shown(arena, text) : "none";
}

/* Whether an earlier reason wrote the same option for another member of a partition list. */
static bool members_disagree(const struct verdict *verdict, size_t index, enum job_option option)
{
    const struct reason *const last = &verdict->reasons[index];

    for (const struct reason *earlier = verdict->reasons; earlier < last; earlier++) {
        const bool is_for_another = !text_equal(earlier->note, last->note) &&
                                    !text_equal(earlier->partition, last->partition);
        if ((earlier->changed & OPTION(option)) && is_for_another)
            return true;
    }
    return false;
}

/* The last rule or check that wrote the option. A partition list is also cut by what it dropped. */
static const char *reason_for(struct arena *arena, const struct verdict *verdict,
                              enum job_option option)
{
    const bool has_value = job_format(arena, &verdict->job, option) != NULL;

    for (size_t i = verdict->reason_count; i-- > 0;) {
        const struct reason *const reason = &verdict->reasons[i];
        if (!(reason->changed & OPTION(option)))
            continue;
        if (!reason->note)
            return text_format(arena, "by rule [%s]", reason->rule);
        if (has_value && members_disagree(verdict, i, option))
            return text_format(arena, "what suits every partition in the list [%s]", reason->rule);
        return text_format(arena, "%s [%s]", reason->note, reason->rule);
    }
    if (option == OPT_PARTITION || option == OPT_QOS || option == OPT_RESERVATION)
        return "the members that take the job";
    return "to suit every partition in the list";
}

/* The options that client rules wrote and no field stands for. */
static struct list client_changes(struct arena *arena, const struct component *component)
{
    const struct job *const asked = component->asked;
    const struct job *const judged = &component->verdict.job;
    struct list names = {0};

    if (component->verdict.refused)
        return names;
    for (const struct named_option *option = judged->named; option && option != asked->named;
         option = option->older) {
        const struct sbatch_option *const known = sbatch_option_find(option->name);
        const bool has_field = known && known->store;
        const bool is_changed =
            !text_equal(job_named(judged, option->name), job_named(asked, option->name));
        if (is_changed && !has_field)
            list_add_new(arena, &names, option->name);
    }
    return names;
}

/* Rounded up to a hundredth. */
static const char *hours(struct arena *arena, int64_t minutes)
{
    return minutes < UNLIMITED ? number_format(arena, ceil((double)minutes / 0.6) / 100)
                               : "unlimited";
}

static void print_change(struct arena *arena, const struct component *component,
                         enum job_option option)
{
    const char *const before = job_format(arena, component->asked, option);
    const char *const after = job_format(arena, &component->verdict.job, option);

    printf("  %s: ", option_table[option].name);
    if (before)
        printf("%s -> ", shown(arena, before));
    printf("%s, %s\n", or_none(arena, after), reason_for(arena, &component->verdict, option));
}

static void print_changes(struct arena *arena, const struct component *component)
{
    const struct verdict *const verdict = &component->verdict;
    const struct list named = client_changes(arena, component);

    if (verdict->changed || named.count > 0)
        puts("Changes:");
    for (enum job_option option = 0; option < OPTION_COUNT; option++)
        if (verdict->changed & OPTION(option))
            print_change(arena, component, option);
    for (size_t i = 0; i < named.count; i++)
        printf("  --%s: %s, by a client rule\n", named.items[i],
               or_none(arena, job_named(&verdict->job, named.items[i])));
}

/* A reason with a note is a built-in check's. */
static void print_rules(struct arena *arena, const struct verdict *verdict)
{
    const char *heading = "Rules that fired:\n";

    for (size_t i = 0; i < verdict->reason_count; i++) {
        const struct reason *const reason = &verdict->reasons[i];
        if (reason->note)
            continue;
        printf("%s  %s", heading, reason->rule);
        if (reason->partition)
            printf(" in %s", shown(arena, reason->partition));
        for (size_t j = 0; j < reason->evidence_count; j++)
            printf("%s%s = %s", j == 0 ? ": " : ", ", reason->evidence[j].name,
                   or_none(arena, reason->evidence[j].value));
        putchar('\n');
        heading = "";
    }
}

static void print_log(struct arena *arena, const struct job_log *log)
{
    for (size_t i = 0; i < log->count; i++) {
        const struct log_entry *const entry = &log->items[i];
        if (!entry->exception)
            printf("  Log: %s [%s]\n", entry->message, entry->rule);
        else if (entry->message)
            printf("  Exception %s waives [%s]: %s\n", entry->exception, entry->rule,
                   text_printable(arena, entry->message, SIZE_MAX));
        else
            printf("  Exception %s waives [%s].\n", entry->exception, entry->rule);
    }
}

/* A finding names its partition even if what it cost the job is a QOS or a reservation. */
static void print_dropped(struct arena *arena, const struct verdict *verdict)
{
    const char *const partitions = job_text(&verdict->job, OPT_PARTITION);
    const struct list kept = list_split(arena, partitions ? partitions : "", ",");

    for (size_t i = 0; i < verdict->dropped.count; i++) {
        const struct finding *const finding = &verdict->dropped.items[i];
        const bool lost_partition =
            partitions && finding->partition && !list_has(&kept, finding->partition);

        printf("  Dropped %s: %s [%s]\n",
               lost_partition ? shown(arena, finding->partition) : "from a list", finding->message,
               finding->rule);
    }
}

static void print_component(struct arena *arena, const struct policy *policy,
                            const struct component *component)
{
    const struct verdict *const verdict = &component->verdict;
    const struct list lines = verdict_lines(arena, policy, verdict);

    for (size_t i = 0; i < lines.count; i++)
        printf("  %s\n", lines.items[i]);
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict->findings.items[i].level == MODE_AUDIT)
            printf("  Audit: %s [%s]\n", verdict->findings.items[i].message,
                   verdict->findings.items[i].rule);
    print_dropped(arena, verdict);
    print_log(arena, &verdict->log);
    print_changes(arena, component);
    print_rules(arena, verdict);
}

static struct usage total_usage(const struct explanation *explanation)
{
    struct usage total = {0};

    for (size_t i = 0; i < explanation->count; i++) {
        total.core_minutes =
            plus(total.core_minutes, explanation->components[i].usage.core_minutes);
        total.gpu_minutes = plus(total.gpu_minutes, explanation->components[i].usage.gpu_minutes);
    }
    return total;
}

void explanation_print(struct arena *arena, const struct explanation *explanation)
{
    const struct usage usage = total_usage(explanation);

    if (policy_refuses(explanation))
        puts(paint(arena, stdout, RED, "Refused."));
    else if (is_left_to_slurm(explanation))
        puts(paint(arena, stdout, RED, "Refused by Slurm itself, as far as is known here."));
    else
        puts(paint(arena, stdout, GREEN, "Accepted."));
    for (size_t i = 0; i < explanation->count; i++) {
        if (explanation->count > 1)
            printf("Component %zu:\n", i);
        print_component(arena, explanation->policy, &explanation->components[i]);
    }
    if (!explanation_refuses(explanation))
        printf("At most: %s core-hours, %s GPU-hours\n", hours(arena, usage.core_minutes),
               hours(arena, usage.gpu_minutes));
    for (size_t i = 0; i < explanation->notes.count; i++)
        printf("%s %s\n", paint(arena, stdout, YELLOW, "Note:"), explanation->notes.items[i]);
}

static json_object *text_json(struct arena *arena, const char *text)
{
    return json_text(text ? text_printable(arena, text, SIZE_MAX) : NULL);
}

static json_object *evidence_json(struct arena *arena, const struct evidence *evidence,
                                  size_t count)
{
    json_object *const object = json_object_new_object();

    for (size_t i = 0; i < count; i++)
        json_object_object_add(object, evidence[i].name, text_json(arena, evidence[i].value));
    return object;
}

static void add_findings(struct arena *arena, json_object *array, const struct findings *findings,
                         const char *advice)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *const finding = &findings->items[i];
        const enum mode level = finding->left_to_slurm ? MODE_ENFORCE : finding->level;
        /* No option of sbatch mends a script. */
        const bool takes_advice = level == MODE_ENFORCE && finding->check != CHECK_MODULE_VERSION;
        json_object *const object = json_object_new_object();
        json_object_object_add(object, "rule", json_text(finding->rule));
        json_object_object_add(object, "level", json_text(level_names[level]));
        json_object_object_add(object, "message", json_text(finding->message));
        json_object_object_add(object, "try", json_text(takes_advice ? advice : NULL));
        json_object_object_add(object, "partition", text_json(arena, finding->partition));
        json_object_array_add(array, object);
    }
}

static json_object *rules_json(struct arena *arena, const struct verdict *verdict)
{
    json_object *const array = json_object_new_array();

    for (size_t i = 0; i < verdict->reason_count; i++) {
        const struct reason *const reason = &verdict->reasons[i];
        if (reason->note)
            continue;

        json_object *const object = json_object_new_object();
        json_object_object_add(object, "rule", json_text(reason->rule));
        json_object_object_add(object, "partition", text_json(arena, reason->partition));
        json_object_object_add(object, "values",
                               evidence_json(arena, reason->evidence, reason->evidence_count));
        json_object_array_add(array, object);
    }
    return array;
}

static json_object *log_json(struct arena *arena, const struct job_log *log)
{
    json_object *const array = json_object_new_array();

    for (size_t i = 0; i < log->count; i++) {
        json_object *const object = json_object_new_object();
        json_object_object_add(object, "rule", json_text(log->items[i].rule));
        json_object_object_add(object, "exception", json_text(log->items[i].exception));
        json_object_object_add(object, "message", text_json(arena, log->items[i].message));
        json_object_array_add(array, object);
    }
    return array;
}

static json_object *hours_json(struct arena *arena, int64_t minutes, bool refused)
{
    return minutes < UNLIMITED && !refused ? json_tokener_parse(hours(arena, minutes)) : NULL;
}

/* The findings are those of all the components; the rest is the first one's. */
static json_object *components_json(struct arena *arena, const struct explanation *explanation)
{
    const struct component *const first = explanation->components;
    const struct list named = client_changes(arena, first);
    const struct usage usage = total_usage(explanation);
    const bool refused = explanation_refuses(explanation);
    json_object *const object = json_object_new_object();
    json_object *const findings = json_object_new_array();
    json_object *const dropped = json_object_new_array();
    json_object *const changes = json_object_new_object();
    json_object *const reasons = json_object_new_object();

    for (size_t i = 0; i < explanation->count; i++) {
        add_findings(arena, findings, &first[i].verdict.findings, first[i].verdict.advice);
        add_findings(arena, dropped, &first[i].verdict.dropped, NULL);
    }
    for (enum job_option option = 0; option < OPTION_COUNT; option++)
        if (!refused && (first->verdict.changed & OPTION(option))) {
            json_object_object_add(
                changes, option_table[option].name,
                text_json(arena, job_format(arena, &first->verdict.job, option)));
            json_object_object_add(reasons, option_table[option].name,
                                   json_text(reason_for(arena, &first->verdict, option)));
        }
    for (size_t i = 0; i < named.count; i++)
        json_object_object_add(changes, text_format(arena, "--%s", named.items[i]),
                               text_json(arena, job_named(&first->verdict.job, named.items[i])));
    json_object_object_add(object, "verdict", json_text(refused ? "reject" : "accept"));
    json_object_object_add(object, "left_to_slurm",
                           json_object_new_boolean(is_left_to_slurm(explanation)));
    json_object_object_add(object, "findings", findings);
    json_object_object_add(object, "changes", changes);
    json_object_object_add(object, "reasons", reasons);
    json_object_object_add(object, "fired", rules_json(arena, &first->verdict));
    json_object_object_add(object, "log", log_json(arena, &first->verdict.log));
    json_object_object_add(object, "dropped", dropped);
    json_object_object_add(object, "core_hours", hours_json(arena, usage.core_minutes, refused));
    json_object_object_add(object, "gpu_hours", hours_json(arena, usage.gpu_minutes, refused));
    return object;
}

void explanation_print_json(struct arena *arena, const struct explanation *explanation)
{
    json_object *const object = components_json(arena, explanation);
    json_object *const each = json_object_new_array();

    for (size_t i = 0; explanation->count > 1 && i < explanation->count; i++) {
        const struct explanation one = {explanation->policy, &explanation->components[i],
                                        .count = 1};
        json_object_array_add(each, components_json(arena, &one));
    }
    json_object_object_add(object, "components", each);
    json_object_object_add(object, "notes", json_list(&explanation->notes));
    json_print(object);
}

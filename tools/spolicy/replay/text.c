#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tools/spolicy/common/sheet.h"

enum {
    BAR_WIDTH = 20
};

static const char *hours_format(struct arena *arena, double hours)
{
    if (hours < 100)
        return text_format(arena, "%.1f", hours);
    return count_format(arena, (int64_t)fmin(round(hours), (double)(UNLIMITED - 1)));
}

static const char *counted(struct arena *arena, int64_t count, const char *noun)
{
    return text_format(arena, "%s %s%s", count_format(arena, count), noun, plural(count));
}

static const char *percent(const struct tally *tally, int64_t jobs)
{
    const double share = 100 * (double)jobs / (double)larger(tally->judged.jobs, 1);

    return jobs > 0 && share < 0.05 ? "<0.1%" : text_format(tally->arena, "%.1f%%", share);
}

static void print_portion(const struct tally *tally, enum colour colour, const char *label,
                          const struct portion *portion)
{
    struct arena *const arena = tally->arena;

    printf("%s %s", paint(arena, stdout, colour, text_format(arena, "%-15s", label)),
           counted(arena, portion->jobs, "job"));
    if (portion != &tally->judged)
        printf(" (%s)", percent(tally, portion->jobs));
    if (portion->users > 0)
        printf(" of %s", counted(arena, portion->users, "user"));
    if (portion->core_hours > 0)
        printf(", %s core-hours", hours_format(arena, portion->core_hours));
    putchar('\n');
}

static void print_summary(const struct tally *tally)
{
    print_portion(tally, BOLD, "Judged", &tally->judged);
    if (tally->against) {
        print_portion(tally, RED, "Newly refused", &tally->newly_rejected);
        print_portion(tally, GREEN, "Newly accepted", &tally->newly_accepted);
        print_portion(tally, YELLOW, "Altered", &tally->altered);
        return;
    }
    print_portion(tally, RED, "Refused", &tally->rejected);
    print_portion(tally, GREEN, tally->unsure ? "Not refused" : "Accepted",
                  &(struct portion){.jobs = tally->judged.jobs - tally->rejected.jobs});
}

static const char *effect_label(const struct rule_tally *rule, struct arena *arena)
{
    static const char *const verbs[EFFECT_KIND_COUNT] = {"refuses", "warns", "audits",
                                                         "shortens a list", "changes"};

    return text_format(arena, "%s%s", rule->lifted ? "no longer " : "", verbs[rule->kind]);
}

static void print_rules(const struct tally *tally)
{
    struct arena *const arena = tally->arena;
    struct sheet sheet = {.arena = arena};

    SHEET_ROW(&sheet, "Rule", "Effect", "Jobs", "Users", "Core-hours", "Share", "");
    for (const struct rule_tally *rule = tally->rules;
         rule < tally->rules + tally->rule_count && rule->kind != EFFECT_UNCHECKED; rule++) {
        const size_t width = (size_t)divide_up(rule->portion.jobs * BAR_WIDTH, tally->judged.jobs);
        SHEET_ROW(
            &sheet, rule->rule, effect_label(rule, arena), count_format(arena, rule->portion.jobs),
            tally->judged.users ? count_format(arena, rule->portion.users) : NULL,
            tally->judged.core_hours > 0 ? hours_format(arena, rule->portion.core_hours) : NULL,
            percent(tally, rule->portion.jobs),
            memset(arena_alloc(arena, width + 1, 1), '#', width));
    }
    if (sheet_is_empty(&sheet))
        return;
    putchar('\n');
    sheet_print(&sheet);
}

static void print_samples(const struct tally *tally, const struct rule_tally *rule)
{
    struct arena *const arena = tally->arena;

    if (rule->sample_count > 0)
        printf("\n%s %s, for example:\n", paint(arena, stdout, BOLD, rule->rule),
               effect_label(rule, arena));
    for (size_t i = 0; i < rule->sample_count; i++) {
        const struct sample *const sample = &rule->samples[i];
        printf("  job %s%s%s: %s\n    %s\n", sample->id, sample->user ? " of user " : "",
               sample->user ? sample->user : "", sample->request, sample->detail);
    }
}

static void print_unchecked(const struct tally *tally)
{
    const char *heading = "Not checked, because the trace lacks the facts:";

    for (size_t i = 0; i < tally->rule_count; i++) {
        if (tally->rules[i].kind != EFFECT_UNCHECKED)
            continue;
        if (heading)
            printf("\n%s\n", paint(tally->arena, stdout, YELLOW, heading));
        heading = NULL;
        printf("  %s, for %s\n", tally->rules[i].rule,
               counted(tally->arena, tally->rules[i].portion.jobs, "job"));
    }
}

static void print_flurries(const struct tally *tally)
{
    struct arena *const arena = tally->arena;

    if (tally->flurry_count > 0)
        printf("\n%s\n", paint(arena, stdout, BOLD,
                               "Bursts of jobs from one user, which --where can leave out:"));
    for (size_t i = 0; i < tally->flurry_count; i++) {
        const struct burst *const flurry = &tally->flurries[i];
        printf(
            "  user %s: %s in %s", shown(arena, flurry->user), counted(arena, flurry->jobs, "job"),
            counted(arena, larger(divide_up(flurry->last_submit - flurry->first_submit, 3600), 1),
                    "hour"));
        if (flurry->dated)
            printf(" from %s", date_format(arena, flurry->first_submit));
        if (flurry->first_job >= 0)
            printf(", jobs %" PRId64 " to %" PRId64, flurry->first_job, flurry->last_job);
        putchar('\n');
    }
}

static void print_notes(const struct tally *tally, const struct policy *policy)
{
    struct arena *const arena = tally->arena;
    const struct {
        int64_t count;
        const char *note;
    } notes[] = {
        {tally->in_default_partition,
         policy->default_partition
             ? text_format(arena, "Jobs with no partition name, judged in %s (see --partition-map)",
                           shown(arena, policy->default_partition))
             : "Jobs with no partition name, in a policy with no default_partition"},
        {tally->filtered, "Jobs left out by --where"},
        {tally->sizeless, "Jobs skipped, as they have no CPU count"},
        {tally->bad_lines, "Lines skipped, as they cannot be read"},
        {tally->partly_read, "Jobs read in part"},
        {tally->steps, "Rows of job steps, ignored"},
        {tally->updates, "Updates of jobs, ignored"},
    };
    const char *gap = "\n";

    for (size_t i = 0; i < COUNT_OF(notes); i++)
        if (notes[i].count > 0) {
            printf("%s%s: %s\n", gap, notes[i].note, count_format(arena, notes[i].count));
            gap = "";
        }
    if (tally->unlisted_partitions.count > 0)
        printf("%sPartitions that the policy does not list, judged by partition_defaults: %s\n",
               gap, shown(arena, list_join(arena, &tally->unlisted_partitions, ", ")));
}

void report_text(const struct tally *tally, const struct policy *policy)
{
    print_summary(tally);
    print_rules(tally);
    for (size_t i = 0; i < tally->rule_count; i++)
        print_samples(tally, &tally->rules[i]);
    print_unchecked(tally);
    print_flurries(tally);
    print_notes(tally, policy);
}

/* The site's page for its users. Every text of the policy's goes through markdown_text(). */
#include <string.h>

#include "export.h"
#include "tools/spolicy/common/overview.h"
#include "tools/spolicy/live/in_effect.h"

static void print_section(const char *title, const char *introduction, struct sheet sheet)
{
    if (sheet_is_empty(&sheet))
        return;
    printf("\n## %s\n\n%s\n\n", title, introduction);
    sheet_print_markdown(&sheet);
}

static bool reserves_cores(const struct site *site)
{
    for (size_t i = 0; i < site->partition_count; i++)
        if (cpus_outside_reserve(&site->partitions[i], &site->partitions[i].hardware) < UNLIMITED)
            return true;
    return false;
}

static struct sheet modules_sheet(struct arena *arena, const struct partition *partitions,
                                  size_t count)
{
    struct sheet sheet = {.arena = arena};
    struct list demands = {0};
    struct list *const names = ARENA_NEW(arena, struct list, count);

    for (size_t i = 0; i < count; i++) {
        const struct list sentences = overview_modules(arena, &partitions[i]);
        const char *const demand = list_join(arena, &sentences, " ");
        list_add_new(arena, &demands, demand);
        for (size_t j = 0; j < demands.count; j++)
            if (strcmp(demands.items[j], demand) == 0)
                list_add(arena, &names[j], partitions[i].name);
    }
    SHEET_ROW(&sheet, "Partitions", "Modules");
    for (size_t i = 0; i < demands.count; i++)
        if (*demands.items[i])
            SHEET_ROW(&sheet, demands.count == 1 ? "all" : list_join(arena, &names[i], ", "),
                      demands.items[i]);
    return sheet;
}

/* NULL for an option that takes no value. */
static const char *value_taken(struct arena *arena, const struct site_option *option)
{
    if (option->choices.count > 0)
        return list_join(arena, &option->choices, ", ");
    return option->type == TYPE_BOOL ? NULL : type_names[option->type];
}

static struct sheet options_sheet(struct arena *arena, const struct policy *policy)
{
    struct sheet sheet = {.arena = arena};

    SHEET_ROW(&sheet, "Option", "Takes", "Meaning");
    for (size_t i = 0; i < policy->option_count; i++) {
        const struct site_option *const option = &policy->options[i];
        SHEET_ROW(&sheet, text_format(arena, "--%s", option->name), value_taken(arena, option),
                  option->help);
    }
    return sheet;
}

static const char *period(struct arena *arena, const struct rule_summary *rule)
{
    const bool whole_day = (rule->until + 1) % SECONDS_PER_DAY == 0;
    struct list words = {0};

    if (rule->from > 0)
        list_add(arena, &words, text_format(arena, "from %s", date_format(arena, rule->from)));
    if (rule->until < UNLIMITED)
        list_add(
            arena, &words,
            text_format(arena, "until %s",
                        date_format(arena, rule->until - (whole_day ? SECONDS_PER_DAY - 1 : 0))));
    return words.count ? list_join(arena, &words, " ") : NULL;
}

/* A message with "${account}" as "<account>". */
static const char *with_blanks(struct arena *arena, const char *message)
{
    for (const char *start, *end;
         message && (start = strstr(message, "${")) && (end = strchr(start, '}'));)
        message = text_format(arena, "%.*s<%.*s>%s", (int)(start - message), message,
                              (int)(end - start - 2), start + 2, end + 1);
    return message;
}

static const char *effect_of(const struct rule_summary *rule)
{
    if (rule->refusal && rule->mode == MODE_ENFORCE)
        return "refuses";
    return rule->refusal || rule->warning ? "warns" : "adjusts";
}

/* The best words that the rule has for a user. */
static const char *words_of(struct arena *arena, const struct rule_summary *rule)
{
    if (rule->description)
        return rule->description;
    if (rule->refusal)
        return with_blanks(arena, rule->refusal);
    if (rule->warning)
        return with_blanks(arena, rule->warning);
    if (rule->condition)
        return text_format(arena, "Applies when %s", rule->condition);
    return "Applies to every job.";
}

static struct sheet rules_sheet(struct arena *arena, const struct policy *policy)
{
    struct sheet sheet = {.arena = arena};

    SHEET_ROW(&sheet, "Rule", "Effect", "Says", "In force");
    for (size_t i = 0; i < policy_rule_count(policy); i++) {
        const struct rule_summary *const rule = policy_rule(policy, i);
        if (rule->mode != MODE_AUDIT)
            SHEET_ROW(&sheet, rule->name, effect_of(rule), words_of(arena, rule),
                      period(arena, rule));
    }
    return sheet;
}

void export_docs(const struct export_request *request)
{
    struct arena *const arena = request->arena;
    const struct policy *const policy = policy_in_effect(arena, request->policy, request->cluster);
    const struct site *const site = &policy->site;
    const struct partition *const partitions =
        site->partition_count ? site->partitions : &site->defaults;
    const size_t count = site->partition_count ? site->partition_count : 1;

    printf("# Scheduling policy%s%s\n\n"
           "<!-- Written by \"spolicy export docs\". Edit the policy, not this page. -->\n\n"
           "Jobs are checked against these limits when they are submitted or updated. To try one "
           "first, run\n`spolicy explain -- OPTIONS SCRIPT`. 1G is 1024M.\n",
           policy->cluster ? " of " : "",
           policy->cluster ? markdown_text(arena, policy->cluster) : "");
    print_section("Partitions", "The limits and defaults for one job. An empty cell is no limit.",
                  overview_limits(arena, policy, partitions, count));
    print_section(
        "Nodes",
        reserves_cores(site)
            ? "What one node has for jobs. Some cores are kept for the GPUs: a CPU-only job "
              "can use only the\n\"cores with no GPU\" of each node."
            : "What one node has for jobs.",
        overview_nodes(arena, partitions, count));
    print_section("Totals", "The limits over all jobs, in all partitions together.",
                  overview_totals(arena, site));
    print_section("Modules", "A version is given as in `module load name/1.2.3`.",
                  modules_sheet(arena, partitions, count));
    print_section("Options", "sbatch, salloc and srun have these options here.",
                  options_sheet(arena, policy));
    print_section("Rules", "A message ends with the name of its rule, in brackets.",
                  rules_sheet(arena, policy));
    if (policy->help)
        printf("\n## Help\n\n%s\n", markdown_text(arena, policy->help));
}

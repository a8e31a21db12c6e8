#include "sections.h"

#include <inttypes.h>

enum {
    MAX_LISTED_USERS = 15
};

struct outline {
    struct arena *arena;
    const struct summary *summary;
    struct report_sections sections;
};

/* The section lasts until the next is begun. */
static struct report_section *begin(struct outline *outline, const char *title)
{
    struct report_section *const section =
        ARENA_PUSH(outline->arena, outline->sections.items, outline->sections.count);

    section->title = title;
    section->table.arena = outline->arena;
    return section;
}

#define SAY(outline, section, ...)                                                                 \
    list_add((outline)->arena, &(section)->sentences, text_format((outline)->arena, __VA_ARGS__))

static const char *counted(struct arena *arena, int64_t count, const char *noun)
{
    return text_format(arena, "%s %s%s", count_format(arena, smaller(count, UNLIMITED - 1)), noun,
                       plural(count));
}

static const char *percent(struct arena *arena, int64_t part, int64_t whole)
{
    const double share = 100 * (double)part / (double)larger(whole, 1);

    return part > 0 && share < 0.05 ? "<0.1%" : text_format(arena, "%.1f%%", share);
}

static const char *user_count(struct arena *arena, const struct reach *reach)
{
    return count_format(arena, (int64_t)reach->users.count);
}

static const char *period(struct arena *arena, int64_t first, int64_t last)
{
    const char *const from = date_format(arena, first);
    const char *const to = date_format(arena, last);

    if (text_equal(from, to))
        return text_format(arena, "at %s", from);
    return text_format(arena, "from %s to %s", from, to);
}

static void add_total(struct outline *outline, struct report_section *section, const char *label,
                      const struct reach *reach)
{
    struct arena *const arena = outline->arena;

    SHEET_ROW(&section->table, label, count_format(arena, reach->jobs),
              percent(arena, reach->jobs, outline->summary->all.jobs), user_count(arena, reach));
}

static void add_totals(struct outline *outline)
{
    const struct summary *const summary = outline->summary;
    struct arena *const arena = outline->arena;
    struct report_section *const section = begin(outline, "Decisions");

    if (summary->all.jobs == 0) {
        SAY(outline, section, "There were none.");
        return;
    }

    const char *requests = counted(arena, summary->all.jobs - summary->updates, "submission");
    if (summary->updates > 0)
        requests =
            text_format(arena, "%s and %s", requests, counted(arena, summary->updates, "update"));
    SAY(outline, section, "The policy judged %s of %s, %s.", requests,
        counted(arena, (int64_t)summary->users.count, "user"),
        period(arena, summary->first_date, summary->last_date));
    SHEET_ROW(&section->table, "Outcome", "Requests", "Share", "Users");
    if (summary->audited < summary->all.jobs) {
        add_total(outline, section, "Refused", &summary->refused);
        add_total(outline, section, "Changed", &summary->changed);
        add_total(outline, section, "Warned", &summary->warned);
    }
    if (summary->audited > 0) {
        SAY(outline, section, "For %s it was in audit mode, and only noted what it would do.",
            summary->audited == summary->all.jobs ? "all of them"
                                                  : count_format(arena, summary->audited));
        add_total(outline, section, "Would be refused", &summary->would_refuse);
        add_total(outline, section, "Would be changed", &summary->would_change);
    }
}

static void add_gaps(struct outline *outline)
{
    const struct summary *const summary = outline->summary;
    struct arena *const arena = outline->arena;

    if (summary->dropped_lines + summary->bad_lines + summary->late_jobs == 0)
        return;

    struct report_section *const section = begin(outline, "Gaps in the journal");
    if (summary->dropped_lines > 0)
        SAY(outline, section, "The controller could not write %s.",
            counted(arena, summary->dropped_lines, "line"));
    if (summary->bad_lines > 0)
        SAY(outline, section, "The report skipped %s that it could not read.",
            counted(arena, summary->bad_lines, "line"));
    if (summary->late_jobs > 0)
        SAY(outline, section,
            "The script took so long over %s that the journal wrongly says it refused them.",
            counted(arena, summary->late_jobs, "job"));
}

static void add_rules(struct outline *outline)
{
    static const char *const verbs[EFFECT_KIND_COUNT][2] = {
        [EFFECT_REJECT] = {"refused", "would refuse"},
        [EFFECT_WARN] = {"warned", "would warn"},
        [EFFECT_AUDIT] = {"audited", "audited"},
        [EFFECT_DROP] = {"shortened a list", "would shorten a list"},
        [EFFECT_CHANGE] = {"changed", "would change"},
    };
    const struct index *const effects = &outline->summary->effects;
    struct arena *const arena = outline->arena;

    if (effects->count == 0)
        return;

    struct sheet *const table = &begin(outline, "Rules")->table;
    SHEET_ROW(table, "Rule", "Effect", "Requests", "Users", "For example");
    for (size_t i = 0; i < effects->count; i++) {
        const struct rule_effect *const effect = effects->items[i];
        SHEET_ROW(table, effect->rule, verbs[effect->kind][effect->is_hypothetical],
                  count_format(arena, effect->reach.jobs), user_count(arena, &effect->reach),
                  effect->example);
    }
}

static void add_refused_users(struct outline *outline)
{
    const struct summary *const summary = outline->summary;
    struct arena *const arena = outline->arena;
    size_t count = 0;

    while (count < summary->users.count &&
           ((const struct user_tally *)summary->users.items[count])->refusals >= REPEATED_REFUSALS)
        count++;
    if (count == 0)
        return;

    struct report_section *const section =
        begin(outline, summary->refused.jobs > 0 ? "Users who were refused again and again"
                                                 : "Users who would be refused again and again");
    if (count > MAX_LISTED_USERS)
        SAY(outline, section, "These are the first %d of %s.", MAX_LISTED_USERS,
            count_format(arena, (int64_t)count));
    SHEET_ROW(&section->table, "User", "Refusals", "Requests", "Mostly by", "Last time");
    for (size_t i = 0; i < count && i < MAX_LISTED_USERS; i++) {
        const struct user_tally *const user = summary->users.items[i];
        SHEET_ROW(&section->table, shown(arena, user->name), count_format(arena, user->refusals),
                  count_format(arena, user->decisions), user->top_rule,
                  date_format(arena, user->last_refused));
    }
}

static void add_advice(struct outline *outline)
{
    const struct advice_tally *const advice = &outline->summary->advice;
    struct arena *const arena = outline->arena;
    const struct {
        const char *label;
        int64_t count;
    } rows[] = {
        {"Followed it, and was accepted", advice->followed_and_accepted},
        {"Followed it, and was refused again", advice->followed - advice->followed_and_accepted},
        {"Asked for something else", advice->did_otherwise},
        {"Sent nothing within an hour", advice->given - advice->followed - advice->did_otherwise},
    };

    if (advice->given == 0)
        return;

    struct report_section *const section = begin(outline, "Advice");
    SAY(outline, section, "A Try: line came with %s.", counted(arena, advice->given, "refusal"));
    SHEET_ROW(&section->table, "The user then", "Times", "Share");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        SHEET_ROW(&section->table, rows[i].label, count_format(arena, rows[i].count),
                  percent(arena, rows[i].count, advice->given));
}

static void add_idle_rules(struct outline *outline)
{
    const struct list idle = summary_idle_rules(outline->summary);

    if (idle.count == 0)
        return;

    struct report_section *const section = begin(outline, "Rules that never fired");
    SAY(outline, section, "%s", list_join(outline->arena, &idle, ", "));
}

static void add_exceptions(struct outline *outline)
{
    const struct index *const uses = &outline->summary->exceptions;
    const struct list idle = summary_idle_exceptions(outline->summary);
    struct arena *const arena = outline->arena;

    if (uses->count + idle.count == 0)
        return;

    struct report_section *const section = begin(outline, "Exceptions");
    if (idle.count > 0)
        SAY(outline, section, "Never used: %s", list_join(arena, &idle, ", "));
    SHEET_ROW(&section->table, "Exception", "Uses", "Users");
    for (size_t i = 0; i < uses->count; i++) {
        const struct exception_use *const use = uses->items[i];
        SHEET_ROW(&section->table, shown(arena, use->name), count_format(arena, use->reach.jobs),
                  user_count(arena, &use->reach));
    }
}

static void add_difference(struct outline *outline, const struct difference_kind *kind)
{
    struct arena *const arena = outline->arena;
    struct report_section *const section = begin(outline, kind->name);
    struct list tests = {0};

    section->is_minor = true;
    SAY(outline, section, "%s of %s:", counted(arena, kind->reach.jobs, "job"),
        counted(arena, (int64_t)kind->reach.users.count, "user"));
    for (size_t i = 0; i < kind->test_count; i++)
        list_add(arena, &tests, kind->tests[i].text);
    section->code = list_join(arena, &tests, "");
}

static void say_no_difference(struct outline *outline, struct report_section *section)
{
    const struct summary *const summary = outline->summary;
    const struct differences *const differences = &summary->differences;

    SAY(outline, section, "There was no difference in %s, %s.",
        counted(outline->arena, differences->agreed, "job"),
        period(outline->arena, differences->first_date, differences->last_date));
    if (summary->is_narrowed)
        SAY(outline, section, "That covers only the users and rules that you chose.");
    else if (summary->dropped_lines + summary->bad_lines > 0)
        SAY(outline, section, "But the journal has gaps, which may hide a difference.");
    else
        SAY(outline, section,
            "If that period saw each kind of job that you care about, you can remove Lua.");
}

static void add_witness(struct outline *outline)
{
    const struct differences *const differences = &outline->summary->differences;
    const int64_t jobs = differences->agreed + differences->differed;
    struct arena *const arena = outline->arena;

    if (jobs == 0)
        return;

    struct report_section *const section = begin(outline, "Beside the Lua script");
    if (differences->differed == 0) {
        say_no_difference(outline, section);
        return;
    }
    SAY(outline, section, "The two agreed on %s and differed on %s (%s).",
        counted(arena, differences->agreed, "job"), count_format(arena, differences->differed),
        percent(arena, differences->differed, jobs));
    if (differences->last_date - differences->last_difference >= SECONDS_PER_DAY)
        SAY(outline, section, "There was no difference %s.",
            period(arena, differences->last_difference, differences->last_date));
    else
        SAY(outline, section, "The last difference was at %s.",
            date_format(arena, differences->last_difference));
    SAY(outline, section, "Each entry below can go under tests:, and expects what the script did.");
    for (size_t i = 0; i < differences->kinds.count; i++)
        add_difference(outline, differences->kinds.items[i]);
}

struct report_sections report_sections(const struct summary *summary)
{
    struct outline outline = {.arena = summary->arena, .summary = summary};

    add_totals(&outline);
    add_gaps(&outline);
    add_rules(&outline);
    add_refused_users(&outline);
    add_advice(&outline);
    add_idle_rules(&outline);
    add_exceptions(&outline);
    add_witness(&outline);
    return outline.sections;
}

void print_report_text(const struct summary *summary)
{
    const struct report_sections sections = report_sections(summary);

    for (size_t i = 0; i < sections.count; i++) {
        const struct report_section *const section = &sections.items[i];
        printf("%s%s\n", i > 0 ? "\n" : "",
               paint(summary->arena, stdout, section->is_minor ? YELLOW : BOLD, section->title));
        for (size_t j = 0; j < section->sentences.count; j++)
            puts(section->sentences.items[j]);
        if (!sheet_is_empty(&section->table))
            sheet_print(&section->table);
        if (section->code)
            fputs(section->code, stdout);
    }
}

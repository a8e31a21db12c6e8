/* Reads the input as a journal. Each line is counted, told and judged anew, and must come out the
 * same if it is written and read again. */
#include "job/derive.h"
#include "test/fuzz/input.h"
#include "tools/spolicy/report/sections.h"
#include "tools/spolicy/report/story.h"

static void write_and_read_again(struct arena *arena, const struct journal_entry *entry)
{
    const char *const line =
        journal_write_line(arena, (struct journal_time){entry->time.date, 0}, entry->user,
                           journal_write_entry(arena, entry), NULL);
    struct journal_entry again;

    REQUIRE(!journal_read_line(arena, text_clone(arena, line), &again));
    REQUIRE(again.verdict.refused == entry->verdict.refused);
    REQUIRE(again.cut || !(job_differences(&again.request, &entry->request) & ~LAUNCH_OPTIONS));
}

static void replay(struct arena *arena, const struct policy *policy, struct job job)
{
    const struct context context = harness_context(policy);
    struct verdict verdict;

    job_settle(arena, &job);
    policy_judge(arena, policy, &job, &context, &verdict);
}

static void require_printable(const char *text)
{
    for (; text && *text; text++)
        REQUIRE(*text == '\n' || (unsigned char)*text >= ' ');
}

static void require_printable_report(struct summary *summary)
{
    summary_finish(summary);

    const struct report_sections sections = report_sections(summary);
    for (size_t i = 0; i < sections.count; i++) {
        const struct report_section *const section = &sections.items[i];
        require_printable(section->title);
        require_printable(section->code);
        require_printable(list_join(summary->arena, &section->sentences, ""));
        for (size_t cell = 0; cell < section->table.cells.count; cell++)
            require_printable(section->table.cells.items[cell]);
    }
}

void fuzz(struct arena *arena, const char *text)
{
    const struct policy *const policy = take_example(arena, &text);
    struct summary *const summary = ARENA_NEW(arena, struct summary, 1);

    summary->arena = arena;
    while (*text) {
        struct journal_entry entry;
        if (journal_read_line(arena, text_clone(arena, take_line(arena, &text)), &entry))
            continue;
        summary_add(summary, arena, &entry);
        if (entry.event != JOURNAL_SUBMIT && entry.event != JOURNAL_UPDATE)
            continue;
        require_printable(story_of(arena, &entry));
        write_and_read_again(arena, &entry);
        replay(arena, policy, entry.request);
    }
    require_printable_report(summary);
}

/* What is written to a journal is read back as it was. */
#include "journal/entry.h"
#include "journal/jsonl.h"
#include "test/unit/fixture.h"

static const struct journal_time march = {1772442000, -(3 * 3600 + 1800)};

static struct journal_entry round_trip(struct arena *arena, const struct journal_entry *entry,
                                       const char *witness_part)
{
    const char *const line =
        journal_write_line(arena, march, "alice", journal_write_entry(arena, entry), witness_part);
    struct journal_entry read;

    for (const char *c = line; *c; c++)
        assert_true(*c >= ' ' && *c <= '~');
    assert_true(line[0] && strlen(line) <= MAX_JOURNAL_LINE_BYTES);
    assert_null(journal_read_line(arena, text_clone(arena, line), &read));
    return read;
}

/* Bytes of every kind, among characters of each length. */
static const char *random_text(struct arena *arena)
{
    static const char *pieces[] = {"\"", "\\", "\n", "é", "€", "😀", "\xed\xa0\x80", "\\u0041"};
    struct list text = {0};

    for (uint32_t count = 1 + unit_random(8); count > 0; count--) {
        if (unit_random(2))
            list_add(arena, &text, pieces[unit_random(COUNT_OF(pieces))]);
        else
            list_add(arena, &text, text_format(arena, "%c", 1 + (int)unit_random(255)));
    }
    return list_join(arena, &text, "");
}

static struct job random_job(struct arena *arena)
{
    struct job job = {.origin = (enum job_origin)unit_random(COUNT_OF(origin_names))};

    for (enum job_option option = 0; option < OPTION_COUNT; option++) {
        const struct option_info *const info = &option_table[option];
        if (unit_random(3) > 0 || (OPTION(option) & LAUNCH_OPTIONS))
            continue;
        if (info->kind == KIND_TEXT)
            job_set_text(&job, option, random_text(arena));
        else if (info->max >= INT32_MAX && unit_random(5) == 0)
            job_set_number(&job, option, UNLIMITED);
        else
            job_set_number(&job, option, unit_random((uint32_t)smaller(info->max, INT32_MAX) + 1));
    }
    return job;
}

TEST(every_option_survives_with_any_value)
{
    for (int i = 0; i < 500; i++) {
        const struct job witnessed = random_job(arena);
        struct journal_entry entry = {.request = random_job(arena)};
        entry.verdict.job = random_job(arena);
        entry.verdict.changed = job_differences(&entry.request, &entry.verdict.job);
        job_set_named(arena, &entry.request, "project", random_text(arena));

        const struct journal_entry read =
            round_trip(arena, &entry, journal_write_witness(arena, &witnessed));
        assert_true(job_differences(&read.request, &entry.request) == 0);
        assert_true(job_differences(&read.verdict.job, &entry.verdict.job) == 0);
        assert_true(job_differences(read.witnessed_job, &witnessed) == 0);
        assert_int_equal(read.request.origin, entry.request.origin);
        assert_string_equal(job_named(&read.request, "project"),
                            job_named(&entry.request, "project"));
        assert_memory_equal(&read.time, &march, sizeof(march));
    }
}

TEST(a_verdict_survives_and_so_does_the_one_that_an_audit_hides)
{
    static const char *const requests[] = {"-p a", "-p a -t 9:00:00", "-p a,b -t 9:00:00"};
    const struct policy *const policy =
        load(arena, "mode: audit\npartitions: {a: {default_time: 1h, max_time: 2h}, b: {}}\n");
    const struct context context = alice(arena, policy);

    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        struct journal_entry entry = {.request = request(arena, policy, requests[i])};
        policy_judge(arena, policy, &entry.request, &context, &entry.verdict);
        entry.if_enforced = entry.verdict.if_enforced;

        const struct journal_entry read = round_trip(arena, &entry, NULL);
        assert_string_equal(brief(arena, &read.verdict), brief(arena, &entry.verdict));
        assert_string_equal(brief(arena, read.if_enforced), brief(arena, entry.if_enforced));
        assert_int_equal(read.if_enforced->dropped.count, entry.if_enforced->dropped.count);
        assert_false(read.witnessed);
    }
}

TEST(what_rules_add_to_a_script_is_not_recorded_in_any_mode)
{
    for (enum mode mode = MODE_ENFORCE; mode <= MODE_AUDIT; mode++) {
        const struct policy *const policy = load(
            arena, text_format(arena, "mode: %s\nrules: [{name: a, set: {script_header: SECRET}}]",
                               mode_names[mode]));
        const struct context context = alice(arena, policy);
        struct journal_entry entry = {.request = request(arena, policy, "--wrap=true")};

        policy_judge(arena, policy, &entry.request, &context, &entry.verdict);
        entry.if_enforced = entry.verdict.if_enforced;
        assert_contains(journal_write_entry(arena, &entry), "script_header");
        assert_null(strstr(journal_write_entry(arena, &entry), "SECRET"));
    }
}

TEST(the_largest_request_still_gives_a_line_that_says_what_was_cut)
{
    char *const huge = memset(arena_alloc(arena, 1000000 + 1, 1), '\1', 1000000);
    struct journal_entry entry = {0};

    for (enum job_option option = 0; option < OPTION_COUNT; option++)
        if (option_table[option].kind == KIND_TEXT && !(OPTION(option) & LAUNCH_OPTIONS))
            job_set_text(&entry.request, option, huge);
    assert_true(round_trip(arena, &entry, NULL).cut == entry.request.present);
}

TEST(no_piece_of_a_line_passes_for_a_line)
{
    const struct journal_entry entry = {.request = random_job(arena)};
    const char *const line =
        journal_write_line(arena, march, "alice", journal_write_entry(arena, &entry), NULL);
    struct journal_entry read;

    for (size_t length = 0; length < strlen(line); length++) {
        assert_non_null(journal_read_line(arena, text_copy(arena, line, length), &read));
        assert_non_null(journal_read_line(arena, text_clone(arena, line + length + 1), &read));
    }
}

TEST(malformed_json_is_refused)
{
    static const char *const lines[] = {
        "{\"a\":1,}",  "[1 2]",       "{\"a\" 1}", "\"\\x\"",
        "\"\\u0000\"", "\"\\ud800\"", "\"\t\"",    "nul",
        "-",           "{} {}",       "{a:1}",     "[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]"};

    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_null(jsonl_parse(arena, text_clone(arena, lines[i])));
    assert_non_null(jsonl_parse(arena, text_clone(arena, " {\"a\" : [-1.5e3, null, {}] }\r")));
}

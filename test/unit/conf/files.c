#include "test/unit/fixture.h"

/* What the policy's one warning says of a job, or the policy's error. */
static const char *says(struct arena *arena, const struct policy *policy)
{
    struct verdict verdict;

    if (policy->error.message)
        return diagnosis(arena, &policy->error);

    const struct context context = alice(arena, policy);
    policy_judge(arena, policy, &(struct job){0}, &context, &verdict);
    return verdict.findings.count > 0 ? verdict.findings.items[0].message : "";
}

static const char *read_csv(struct arena *arena, const char *csv)
{
    return says(arena, load_files(arena,
                                  "tables: {t: {file: t.csv}}\nrules: [{name: r, select: {all: t, "
                                  "where: row.max_time > 0min}, "
                                  "warn: '${row.name} ${row.max_time}'}]",
                                  "t.csv", csv, NULL));
}

TEST(a_table_reads_the_same_however_it_was_saved)
{
    static const char *const files[] = {
        "name,max_time\na,1h\nb,2d\n",
        "\xef\xbb\xbfname,max_time\r\na,1h\r\nb,2d",
        "Name;Max Time\ra;1:00:00\r;\rb;2 days\r",
        "sep=;\n\"name\";\"max-time\"\n\"a\"; 1h \nb;2d;\n",
        "QOS limits\t\n\nNAME\tMAX_TIME\na\t1h\n\t\nb\t2d\n",
        "Limits, by QOS\n# a, comment\nname,max_time,note\na,1h,\"x, \"\"y\"\"\nz\"\nb,2d\n",
        ",name,max_time\n,a,1h\n,b,2d\n",
    };

    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(read_csv(arena, files[i]), "a,b 01:00:00,2-00:00:00");
}

TEST(a_table_that_could_be_misread_is_refused_with_the_cause)
{
    assert_contains(read_csv(arena, "name,max_time\na,1h\nb,60\n"),
                    "t.csv:3:3: In other rows max_time is a duration");
    assert_contains(read_csv(arena, "name,max_time\na,1h\nb,2 dyas\n"),
                    "because of \"2 dyas\" at t.csv:3:3");
    assert_contains(read_csv(arena, "name,max_time\na,1:30\n"), "could be hours or minutes");
    assert_contains(read_csv(arena, "name,max_time\na,1,5h\n"),
                    "t.csv:2:5: The header has no name for this cell");
    assert_contains(read_csv(arena, "name;max_time\na;1.500h\n"), "thousands or a fraction");
    assert_contains(read_csv(arena, "a,1h\nb,2d\n"), "No row names the columns");
    assert_contains(read_csv(arena, "name,max_time\n\"a,1h\n"), "never closed");
}

static const char *read_set(struct arena *arena, const char *text)
{
    return says(arena,
                load_files(arena, "sets: {s: {file: s.txt}}\nrules: [{name: r, warn: '${s}'}]",
                           "s.txt", text, NULL));
}

TEST(a_set_reads_the_same_however_it_was_saved)
{
    assert_string_equal(read_set(arena, "\xef\xbb\xbf# staff\r\n a \r\n\r\n\"b\",c; # last\r"),
                        "a,b,c");
    assert_contains(read_set(arena, "Our staff\na\n"), "s.txt:1:1: A name cannot hold a space");
}

TEST(drop_in_files_add_in_name_order_and_replace_nothing)
{
    const char *const main_file =
        "help: a\npartitions: {p: {max_time: 1h}}\nrules: [{name: first, hold: true}]";
    const struct policy *const policy = load_files(
        arena, main_file, "policy.d/2.yaml", "rules: [{name: third, hold: true}]",
        "policy.d/1.yaml",
        "version: 1\npartitions: {p: {max_nodes: 2}, q: {like: p}}\nrules: [{name: second, hold: "
        "true}]",
        NULL);

    assert_string_equal(diagnosis(arena, &policy->error), "");
    assert_string_equal(policy_rule(policy, 2)->name, "third");
    assert_int_equal(site_partition(&policy->site, "q")->max_time_min, 60);
    assert_int_equal(site_partition(&policy->site, "q")->max_nodes, 2);
    assert_contains(says(arena, load_files(arena, main_file, "policy.d/1.yaml", "help: b", NULL)),
                    "policy.d/1.yaml:1:1: \"help\" is already set at policy.yaml:2:1.");
}

TEST(a_packed_copy_loads_from_any_folder_and_a_cut_one_does_not)
{
    size_t length;
    const char *const packed =
        policy_pack(arena,
                    load_files(arena, "", "policy.d/a.yaml",
                               "sets: {s: {file: s.txt}}\nrules: [{name: r, warn: '${s}'}]",
                               "policy.d/s.txt", "x", NULL),
                    &length);

    for (size_t kept = 0; kept <= length; kept++) {
        struct policy *const policy = policy_load(&(struct load_options){
            .path = "/moved/policy.yaml", .packed = packed, .packed_length = kept});
        assert_string_equal(says(arena, policy),
                            kept < length ? "/moved/policy.yaml: The copy of the policy is damaged."
                                          : "x");
        policy_free(policy);
    }
}

TEST(a_table_with_a_header_and_no_rows_loads_and_matches_nothing)
{
    assert_string_equal(read_csv(arena, "name,max_time\n"), "");
    assert_string_equal(read_csv(arena, "\xef\xbb\xbfName;Max Time\r\n;\r\n"), "");
}

TEST(a_null_in_a_drop_in_file_takes_nothing_away_and_gets_a_warning)
{
    const struct policy *const policy =
        load_files(arena, "partitions: {p: {max_time: 1h}}", "policy.d/1.yaml",
                   "partitions: {p: {max_time: null}}", NULL);

    assert_int_equal(site_partition(&policy->site, "p")->max_time_min, 60);
    assert_int_equal(policy->warning_count, 1);
    assert_contains(diagnosis(arena, policy->warnings), "policy.d/1.yaml:1:18: This does nothing.");
}

TEST(a_gres_key_may_carry_its_type)
{
    const struct site *const site = &load(arena, "node_types: {a: {gres: {'shard:t4': 16}}}")->site;

    assert_string_equal(gres_format(arena, site->node_types->gres.items), "shard:t4:16");
    assert_true(list_has(&site->gres_names, "shard"));
}

TEST(a_condition_still_loads_when_the_last_row_of_its_table_is_removed)
{
    static const char *const conditions[] = {
        "time > t[user].a",
        "time > t[user, qos].b",
        "time > t[user].a * 2 + 1h",
        "t[user].a < t[user].b",
        "time > min(t[user].a, 1h)",
        "1h < floor(t[uid].a)",
        "max(time, t[user].a) > 2h",
        "user in t",
        "qos in t[user].a",
        "user like t[user].a + '*'",
        "t[user].a",
        "now > t[user].a + 1d",
    };

    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        const char *const yaml = text_format(
            arena, "tables: {t: {file: t.csv}}\nrules:\n- name: r\n  warn: x\n  when: %s",
            conditions[i]);
        assert_string_equal(says(arena, load_files(arena, yaml, "t.csv", "user,a,b\n", NULL)), "");
    }
}

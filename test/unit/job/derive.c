#include "base/text.h"
#include "job/ranges.h"
#include "test/unit/unit.h"

TEST(an_array_counts_each_index_once)
{
    assert_int_equal(array_size(arena, "0-1000"), 1001);
    assert_int_equal(array_size(arena, "1-1000%5"), 1000);
    assert_int_equal(array_size(arena, "0-15:4"), 4);
    assert_int_equal(array_size(arena, "1-600,1-600,700"), 601);
    assert_int_equal(array_size(arena, "5-1"), 0);
}

TEST(an_array_is_counted_in_each_spelling_that_slurm_takes)
{
    static const char *const thousands[] = {
        "1%5,2-1000", ",1-1000",    "1,,2-1000,", "+1-+1000",   " 1- 1000",
        "[1-1000]",   "1,[2]-1000", "]-999",      "1-1000:+1%", "0001-1000%x",
    };

    for (size_t i = 0; i < COUNT_OF(thousands); i++)
        assert_int_equal(array_size(arena, thousands[i]), 1000);
    assert_int_equal(array_size(arena, "-5"), 0);
    assert_int_equal(array_size(arena, "1:2"), 0);
    assert_int_equal(array_size(arena, "1-9x"), 0);
}

TEST(a_host_list_counts_its_ranges)
{
    assert_int_equal(hostlist_size("a"), 1);
    assert_int_equal(hostlist_size("a[01-16,20],b7"), 18);
    assert_int_equal(hostlist_size("r[1-2]n[1-4]"), 8);
}

static bool count_to_a_million(void *count, __attribute__((unused)) const char *name)
{
    return ++*(int *)count < 1000000;
}

TEST(a_walk_through_a_host_list_ends_where_its_visitor_or_a_limit_says)
{
    int count = 0;

    assert_false(hostlist_visit(arena, "n[1-99999999999999999999]", count_to_a_million, &count));
    assert_int_equal(count, 1000000);
    count = 0;
    assert_false(
        hostlist_visit(arena, text_format(arena, "n%70000s", ""), count_to_a_million, &count));
    assert_false(hostlist_visit(arena, "n[1][1][1][1][1][1][1][1][1][1][1][1][1][1][1][1][1]",
                                count_to_a_million, &count));
    assert_int_equal(count, 0);
}

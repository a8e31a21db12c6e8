#include "script/versions.h"

#include <string.h>

#include "base/text.h"
#include "test/unit/unit.h"

static bool allows(struct arena *arena, const char *text, const char *version, bool whole)
{
    struct version_range range;

    assert_null(version_range_parse(arena, text, &range));
    return version_range_allows(&range, version, whole);
}

TEST(a_range_allows_the_versions_in_it)
{
    static const char *const cases[][3] = {
        /* range, inside, outside */
        {">=12.4", "12.4 12.4.0 12.10 13 12.4-gcc latest", "12.3.9 9.9 11"},
        {">12.4", "12.4.1 12.5", "12.4 12.4.0"},
        {"<13", "12.9.1 2", "13 13.0 13.1"},
        {"<=12.4", "12.4.0 12.4-gcc 12.4.0-gcc", "12.4.1"},
        {"12.4.1", "12.4.1 12.04.1", "12.4.10 12.4 latest"},
        {"12.*", "12 12.4.1", "120 13.0"},
        {"!=12.5", "12.4 12.50 latest", "12.5 12.5.1"},
        {" >= 12.4 , <13,!=12.5", "12.4 12.6", "12.3 12.5.0 13.1"},
        {"11.8 || >=12.4, <13", "11.8.0 12.4", "12.1 13"},
        {">=R2023b", "R2023b r2024a", "R2023a R2019b"},
        {"*", "1 g16", ""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t column = 1; column <= 2; column++) {
            const struct list versions = list_split(arena, cases[i][column], " ");
            for (size_t j = 0; j < versions.count; j++)
                if (allows(arena, cases[i][0], versions.items[j], true) != (column == 1))
                    fail_msg("%s is misjudged by %s", versions.items[j], cases[i][0]);
        }
    }
}

TEST(the_start_of_a_version_passes_if_the_rest_might)
{
    assert_true(allows(arena, ">=12.4", "12", false));
    assert_true(allows(arena, "12.4.1", "12.4", false));
    assert_true(allows(arena, "<12.0.1", "12", false));
    assert_false(allows(arena, ">=12.4", "11", false));
    assert_false(allows(arena, "<13.0", "13", false));
    assert_false(allows(arena, ">=12.4", "12", true));
}

TEST(a_malformed_range_is_an_error)
{
    static const char *const texts[] = {"", ">=", "=>12", ">=12 <13", "1,", "~12", "1.*.2", "1 ||"};
    struct version_range range;

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_non_null(version_range_parse(arena, texts[i], &range));
    assert_non_null(strstr(version_range_parse(arena, "11.8, 12.4", &range), "||"));
}

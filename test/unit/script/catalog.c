#include "script/catalog.h"

#include <string.h>

#include "test/unit/unit.h"

TEST(a_catalogue_is_read_as_the_module_command_prints_it)
{
    size_t line;
    const char *problem;
    const struct catalog *const catalog =
        catalog_parse(arena,
                      "# from spider\r\n/opt/my modules/Core:\r\ngcc/\r\n\r\ngcc/9(default) <L>\r\n"
                      "  gcc/12 (D) # new\r\ncc(@gcc/12)\r\ngcc/12\r\ngcc-libs/1",
                      &line, &problem);
    const struct list all = catalog_starting_with(catalog, "");

    assert_string_equal(list_join(arena, &all, " "), "cc gcc-libs/1 gcc/12 gcc/9");
    assert_int_equal(catalog_starting_with(catalog, "gcc/").count, 2);
    assert_true(catalog_has(catalog, "gcc/9"));
    assert_false(catalog_has(catalog, "gcc"));
}

TEST(a_catalogue_in_columns_or_with_no_modules_is_an_error)
{
    size_t line;
    const char *problem;

    assert_null(catalog_parse(arena, "a/1\n\nb/1 (D)  c/1\n", &line, &problem));
    assert_int_equal(line, 3);
    assert_non_null(strstr(problem, "\"b/1 (D)  c/1\""));
    assert_null(catalog_parse(arena, "\n", &line, &problem));
    assert_non_null(strstr(problem, "standard error"));
}

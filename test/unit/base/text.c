#include <fnmatch.h>

#include "base/numbering.h"
#include "base/text.h"
#include "test/unit/unit.h"

TEST(control_characters_and_bad_bytes_are_shown_as_escapes)
{
    assert_string_equal(text_printable(arena, "a\nb\x1b[0m\xff\xc2\x9b", 99),
                        "a\\x0ab\\x1b[0m\\xff\\xc2\\x9b");
    assert_string_equal(text_printable(arena, "caf\xc3\xa9", 99), "caf\xc3\xa9");
    assert_string_equal(text_printable(arena, "abcdef", 3), "abc...");
}

TEST(characters_that_break_reorder_or_hide_in_a_line_are_shown_as_escapes)
{
    static const char *const escaped[][2] = {
        {"a\xe2\x80\xa8z", "a\\xe2\\x80\\xa8z"},
        {"\xe2\x80\xae-\xe2\x80\xac", "\\xe2\\x80\\xae-\\xe2\\x80\\xac"},
        {"\xe2\x81\xa6-\xe2\x81\xa9", "\\xe2\\x81\\xa6-\\xe2\\x81\\xa9"},
        {"\xe2\x80\x8b\xef\xbb\xbf", "\\xe2\\x80\\x8b\\xef\\xbb\\xbf"},
        {"\xf3\xa0\x81\x81", "\\xf3\\xa0\\x81\\x81"},
        {"\xc0\x8a\xed\xa0\x80\xf4\x90\x80\x80", "\\xc0\\x8a\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80"},
    };
    const char *const ordinary = "\xd7\xa9 \xe2\x80\x94 \xe6\x97\xa5 \xf0\x9f\x98\x80";

    for (size_t i = 0; i < COUNT_OF(escaped); i++)
        assert_string_equal(text_printable(arena, escaped[i][0], 99), escaped[i][1]);
    assert_string_equal(text_printable(arena, ordinary, 99), ordinary);
    assert_string_equal(text_printable(arena, "\xf0\x9f\x98\x80z", 1), "\xf0\x9f\x98\x80...");
}

static const char *random_text(struct arena *arena, const char *const *pieces, uint32_t count)
{
    struct list parts = {0};

    for (uint32_t length = unit_random(6); length > 0; length--)
        list_add(arena, &parts, pieces[unit_random(count)]);
    return list_join(arena, &parts, "");
}

TEST(globs_match_as_the_c_library_matches_them)
{
    static const char *const pieces[] = {"a", "b", "/", "*", "?", "[ab]", "[!a]", "[a-c]"};

    for (int i = 0; i < 5000; i++) {
        const char *const pattern = random_text(arena, pieces, COUNT_OF(pieces));
        const char *const text = random_text(arena, pieces, 3);
        assert_int_equal(text_glob(pattern, text), fnmatch(pattern, text, 0) == 0);
    }
}

TEST(a_guess_is_the_nearest_word_or_none)
{
    struct guess near = {.word = "max_tiem"};
    struct guess far = {.word = "colour"};

    for (const char *const *word = (const char *const[]){"max_nodes", "max_time", "cores", NULL};
         *word; word++) {
        guess_offer(&near, *word);
        guess_offer(&far, *word);
    }
    assert_string_equal(near.best, "max_time");
    assert_null(far.best);
}

TEST(splitting_trims_items_and_drops_empty_ones)
{
    const struct list list = list_split(arena, ",a, b ,,c,", ",");

    assert_string_equal(list_join(arena, &list, "|"), "a|b|c");
}

TEST(a_formatted_text_is_whole_at_any_length)
{
    for (int length = 1; length < 1100; length++) {
        const char *const text = text_format(arena, "%*d", length, 7);

        assert_int_equal(strlen(text), length);
        assert_int_equal(text[length - 1], '7');
    }
}

TEST(a_text_keeps_the_number_that_it_first_got)
{
    struct numbering numbering = {0};
    size_t number = 0;

    assert_false(numbering_find(&numbering, "p0", &number));
    for (size_t i = 0; i < 3000; i++)
        assert_int_equal(numbering_of(arena, &numbering, text_format(arena, "p%zu", i % 1000)),
                         i % 1000);
    assert_int_equal(numbering.texts.count, 1000);
    assert_true(numbering_find(&numbering, "p7", &number));
    assert_int_equal(number, 7);
    assert_false(numbering_find(&numbering, "p1000", &number));
}

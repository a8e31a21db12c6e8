#include "base/halving.h"
#include "test/unit/unit.h"

TEST(a_search_by_halves_finds_the_highest_that_passes_from_any_first_guess)
{
    const int64_t most = 31;

    for (int64_t highest = 0; highest <= most; highest++)
        for (int64_t first = 1; first <= most; first++) {
            struct halving search = {.most = most, .guess = first};
            int guesses = 0;

            for (; halving_is_open(&search); guesses++)
                halving_step(&search, search.guess <= highest);
            assert_int_equal(search.best, highest);
            assert_true(guesses >= 1 && guesses <= 6);
        }
}

TEST(a_search_by_halves_reaches_the_largest_number)
{
    struct halving search = {.most = INT64_MAX, .guess = 1};

    while (halving_is_open(&search))
        halving_step(&search, true);
    assert_int_equal(search.best, INT64_MAX);
}

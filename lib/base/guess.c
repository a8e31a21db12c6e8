/* Which known word a misspelt one was meant to be. */
#include "base/text.h"

enum {
    GUESS_MAX_LENGTH = 48
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits needed, where swapping two neighbours is one edit and letter case is none. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    /* edits[i][j] turns the first i letters of a into the first j of b. */
    size_t edits[GUESS_MAX_LENGTH + 1][GUESS_MAX_LENGTH + 1];

    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }

            const bool differ = letter_lower(a[i - 1]) != letter_lower(b[j - 1]);
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            const size_t by_adding_or_dropping = least(edits[i - 1][j], edits[i][j - 1]) + 1;
            const size_t by_replacing = edits[i - 1][j - 1] + differ;
            edits[i][j] = least(by_adding_or_dropping, by_replacing);
            if (swapped)
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[a_length][b_length];
}

void guess_offer(struct guess *guess, const char *candidate)
{
    const size_t length = strlen(guess->word);
    const size_t candidate_length = strlen(candidate);

    if (length > GUESS_MAX_LENGTH || candidate_length > GUESS_MAX_LENGTH)
        return;

    const size_t distance = edit_distance(guess->word, length, candidate, candidate_length);
    const bool is_misspelt = distance <= (length + 1) / 3;
    const bool is_cut_short = length >= 3 && text_starts_with(candidate, guess->word);
    const bool is_nearest = !guess->best || distance < guess->distance;
    if ((is_misspelt || is_cut_short) && is_nearest) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

const char *guess_hint(struct arena *arena, const struct guess *guess)
{
    if (!guess->best)
        return "";
    return text_format(arena, " Did you mean \"%s\"?", guess->best);
}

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
    size_t rows[3][GUESS_MAX_LENGTH + 1] = {{0}};

    for (size_t i = 0; i <= a_length; i++) {
        size_t *const row = rows[i % 3];
        const size_t *const above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + (letter_lower(a[i - 1]) != letter_lower(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_offer(struct guess *guess, const char *candidate)
{
    const size_t length = strlen(guess->word);
    const size_t candidate_length = strlen(candidate);

    if (length > GUESS_MAX_LENGTH || candidate_length > GUESS_MAX_LENGTH)
        return;

    const size_t distance = edit_distance(guess->word, length, candidate, candidate_length);
    const bool near =
        distance <= (length + 1) / 3 || (length >= 3 && text_starts_with(candidate, guess->word));
    if (near && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

const char *guess_hint(struct arena *arena, const struct guess *guess)
{
    return guess->best ? text_format(arena, " Did you mean \"%s\"?", guess->best) : "";
}

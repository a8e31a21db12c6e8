#include "script/keywords.h"

#include "base/arena.h"

enum {
    MOST_OF_ONE_LENGTH = 10
};

/* By their length, since the first word of every command is looked up. */
static const struct keyword keywords[][MOST_OF_ONE_LENGTH] = {
    [1] =
        {
            {"{", KEYWORD_OPENS, EXPECT_COMMAND, BLOCK_GROUP},
            {"}", KEYWORD_CLOSES, .block = BLOCK_GROUP},
            {"!", KEYWORD_NEGATES, .next = EXPECT_COMMAND},
        },
    [2] =
        {
            {"if", KEYWORD_OPENS, EXPECT_COMMAND, BLOCK_IF},
            {"fi", KEYWORD_CLOSES, .block = BLOCK_IF},
            {"do", KEYWORD_LEADS, .next = EXPECT_COMMAND},
            {"[[", KEYWORD_OPENS, EXPECT_DATA, BLOCK_TEST},
        },
    [3] =
        {
            {"for", KEYWORD_OPENS, EXPECT_OTHER_ARGUMENT, BLOCK_LOOP},
        },
    [4] =
        {
            {"then", KEYWORD_THEN, .next = EXPECT_COMMAND},
            {"elif", KEYWORD_ELSE, .next = EXPECT_COMMAND},
            {"else", KEYWORD_ELSE, .next = EXPECT_COMMAND},
            {"done", KEYWORD_CLOSES, .block = BLOCK_LOOP},
            {"case", KEYWORD_OPENS, EXPECT_DATA, BLOCK_CASE},
            {"esac", KEYWORD_CLOSES, .block = BLOCK_CASE},
            {"time", KEYWORD_LEADS, .next = EXPECT_COMMAND},
            {"eval", KEYWORD_LEADS, .next = EXPECT_NAME},
            {"exit", KEYWORD_EXITS, .next = EXPECT_OTHER_ARGUMENT},
            {"exec", KEYWORD_EXITS, .next = EXPECT_EXEC_PROGRAM},
        },
    [5] =
        {
            {"until", KEYWORD_OPENS, EXPECT_COMMAND, BLOCK_LOOP},
            {"while", KEYWORD_OPENS, EXPECT_COMMAND, BLOCK_LOOP},
            {"alias", KEYWORD_LEADS, .next = EXPECT_ALIAS},
        },
    [6] =
        {
            {"select", KEYWORD_OPENS, EXPECT_OTHER_ARGUMENT, BLOCK_LOOP},
        },
    [7] =
        {
            {"command", KEYWORD_LEADS, .next = EXPECT_NAME},
        },
    [8] =
        {
            {"function", KEYWORD_LEADS, .next = EXPECT_FUNCTION_NAME},
        },
};

const struct keyword *keyword_find(const struct token *word)
{
    if (!word->plain || word->length >= COUNT_OF(keywords))
        return NULL;

    const struct keyword *const row = keywords[word->length];
    for (size_t i = 0; i < MOST_OF_ONE_LENGTH && row[i].text; i++)
        if (row[i].text[0] == word->start[0] && token_is(word, row[i].text))
            return &row[i];
    return NULL;
}

#include "script/keywords.h"

#include "base/arena.h"

static const struct keyword keywords[] = {
    {"if", KEYWORD_OPENS, EXPECT_COMMAND, BLOCK_IF},
    {"then", KEYWORD_THEN, .next = EXPECT_COMMAND},
    {"elif", KEYWORD_ELSE, .next = EXPECT_COMMAND},
    {"else", KEYWORD_ELSE, .next = EXPECT_COMMAND},
    {"fi", KEYWORD_CLOSES, .block = BLOCK_IF},

    {"for", KEYWORD_OPENS, EXPECT_OTHER_ARGUMENT, BLOCK_LOOP},
    {"select", KEYWORD_OPENS, EXPECT_OTHER_ARGUMENT, BLOCK_LOOP},
    {"until", KEYWORD_OPENS, EXPECT_COMMAND, BLOCK_LOOP},
    {"while", KEYWORD_OPENS, EXPECT_COMMAND, BLOCK_LOOP},
    {"do", KEYWORD_LEADS, .next = EXPECT_COMMAND},
    {"done", KEYWORD_CLOSES, .block = BLOCK_LOOP},

    {"case", KEYWORD_OPENS, EXPECT_DATA, BLOCK_CASE},
    {"esac", KEYWORD_CLOSES, .block = BLOCK_CASE},
    {"{", KEYWORD_OPENS, EXPECT_COMMAND, BLOCK_GROUP},
    {"}", KEYWORD_CLOSES, .block = BLOCK_GROUP},
    {"[[", KEYWORD_OPENS, EXPECT_DATA, BLOCK_TEST},

    {"!", KEYWORD_NEGATES, .next = EXPECT_COMMAND},
    {"time", KEYWORD_LEADS, .next = EXPECT_COMMAND},
    {"command", KEYWORD_LEADS, .next = EXPECT_NAME},
    {"eval", KEYWORD_LEADS, .next = EXPECT_NAME},
    {"alias", KEYWORD_LEADS, .next = EXPECT_ALIAS},
    {"function", KEYWORD_LEADS, .next = EXPECT_FUNCTION_NAME},
    {"exit", KEYWORD_EXITS, .next = EXPECT_OTHER_ARGUMENT},
    {"exec", KEYWORD_EXITS, .next = EXPECT_EXEC_PROGRAM},
};

const struct keyword *keyword_find(const struct token *word)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (keywords[i].text[0] == word->start[0] && token_is(word, keywords[i].text))
            return &keywords[i];
    return NULL;
}

#include "script/keywords.h"

#include <limits.h>

#include "script/lexer.h"

/* By their first character. */
#define KEYWORDS(...) ((const struct keyword[]){__VA_ARGS__, {0}})
static const struct keyword *const keywords[UCHAR_MAX + 1] = {
    ['!'] = KEYWORDS({"!", ACTION_NOT, .next = EXPECT_COMMAND}),
    ['['] = KEYWORDS({"[[", ACTION_OPEN, EXPECT_DATA, BLOCK_TEST}),
    ['a'] = KEYWORDS({"alias", ACTION_NONE, .next = EXPECT_ALIAS}),
    ['c'] = KEYWORDS({"case", ACTION_OPEN, EXPECT_DATA, BLOCK_CASE},
                     {"command", ACTION_NONE, .next = EXPECT_NAME}),
    ['d'] = KEYWORDS({"do", ACTION_NONE, .next = EXPECT_COMMAND},
                     {"done", ACTION_CLOSE, .block = BLOCK_LOOP}),
    ['e'] = KEYWORDS({"elif", ACTION_ELSE, .next = EXPECT_COMMAND},
                     {"else", ACTION_ELSE, .next = EXPECT_COMMAND},
                     {"esac", ACTION_CLOSE, .block = BLOCK_CASE},
                     {"eval", ACTION_NONE, .next = EXPECT_NAME},
                     {"exit", ACTION_EXIT, .next = EXPECT_OTHER_ARGUMENT},
                     {"exec", ACTION_EXIT, .next = EXPECT_EXEC_PROGRAM}),
    ['f'] = KEYWORDS({"fi", ACTION_CLOSE, .block = BLOCK_IF},
                     {"for", ACTION_OPEN, EXPECT_OTHER_ARGUMENT, BLOCK_LOOP},
                     {"function", ACTION_NONE, .next = EXPECT_FUNCTION_NAME}),
    ['i'] = KEYWORDS({"if", ACTION_OPEN, EXPECT_COMMAND, BLOCK_IF}),
    ['s'] = KEYWORDS({"select", ACTION_OPEN, EXPECT_OTHER_ARGUMENT, BLOCK_LOOP}),
    ['t'] = KEYWORDS({"then", ACTION_THEN, .next = EXPECT_COMMAND},
                     {"time", ACTION_NONE, .next = EXPECT_COMMAND}),
    ['u'] = KEYWORDS({"until", ACTION_OPEN, EXPECT_COMMAND, BLOCK_LOOP}),
    ['w'] = KEYWORDS({"while", ACTION_OPEN, EXPECT_COMMAND, BLOCK_LOOP}),
    ['{'] = KEYWORDS({"{", ACTION_OPEN, EXPECT_COMMAND, BLOCK_GROUP}),
    ['}'] = KEYWORDS({"}", ACTION_CLOSE, .block = BLOCK_GROUP}),
};

const struct keyword *keyword_at(const char *text)
{
    const struct keyword *keyword = keywords[(unsigned char)*text];

    for (; keyword && keyword->text; keyword++) {
        size_t same = 1;
        while (keyword->text[same] && keyword->text[same] == text[same])
            same++;
        if (!keyword->text[same] && !lexer_is_name_character(text[same]))
            return keyword;
    }
    return NULL;
}

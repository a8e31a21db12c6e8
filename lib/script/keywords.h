/* The reserved words and builtins that change how the rest of a shell script is read. */
#ifndef SPOLICY_SCRIPT_KEYWORDS_H
#define SPOLICY_SCRIPT_KEYWORDS_H

#include "script/lexer.h"

/* A construct that is open. */
enum block {
    BLOCK_SCRIPT,
    BLOCK_SUBSHELL,
    BLOCK_SUBSTITUTION,
    BLOCK_GROUP,
    BLOCK_IF,
    BLOCK_LOOP,
    BLOCK_CASE,
    BLOCK_LIST, /* words in parentheses: an array, or csh's condition */
    BLOCK_TEST  /* [[ ]] */
};

/* What the next word is. */
enum expect {
    EXPECT_COMMAND,
    EXPECT_NAME, /* as a command, but after an assignment, where no word is reserved */
    EXPECT_WATCHED_ARGUMENT,
    EXPECT_OTHER_ARGUMENT,
    EXPECT_ALIAS,
    EXPECT_FUNCTION_NAME,
    EXPECT_EXEC_PROGRAM,
    EXPECT_DATA /* a pattern of `case`, or a word in a list or a test */
};

enum keyword_role {
    KEYWORD_OPENS,
    KEYWORD_CLOSES,
    KEYWORD_THEN,
    KEYWORD_ELSE,
    KEYWORD_NEGATES,
    KEYWORD_EXITS,
    KEYWORD_LEADS /* only tells what the next word is */
};

struct keyword {
    const char *text;
    enum keyword_role role;
    enum expect next;
    enum block block; /* that it opens or closes */
};

/* The keyword that the word is, or NULL. Quotes make any word an ordinary one. */
const struct keyword *keyword_find(const struct token *word);

#endif

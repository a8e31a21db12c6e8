/* The reserved words and builtins that change how the rest of a shell script is read. */
#ifndef SPOLICY_SCRIPT_KEYWORDS_H
#define SPOLICY_SCRIPT_KEYWORDS_H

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

enum action {
    ACTION_OPEN,
    ACTION_CLOSE,
    ACTION_THEN,
    ACTION_ELSE,
    ACTION_NOT,
    ACTION_EXIT,
    ACTION_NONE
};

struct keyword {
    const char *text;
    enum action action;
    enum expect next;
    enum block block;
};

/* The keyword that `text` starts with, if no letter or digit follows it; or NULL. */
const struct keyword *keyword_at(const char *text);

#endif

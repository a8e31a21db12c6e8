/* Cuts shell text into words and operators, and steps over comments and here-documents. */
#ifndef SPOLICY_SCRIPT_LEXER_H
#define SPOLICY_SCRIPT_LEXER_H

#include <stdbool.h>
#include <stddef.h>

enum {
    LEXER_MAX_NESTING = 64,
    LEXER_MAX_HEREDOCS = 8, /* on one line */
    LEXER_MAX_DELIMITER_BYTES = 127,
    /* A step is a token, a quote or the like in a word, some bytes of a long word, or a line of a
     * here-document. */
    LEXER_MAX_STEPS = 400 * 1000
};

enum token_kind {
    TOKEN_END, /* of the script, or of what can be understood, or of the steps allowed */
    TOKEN_WORD,
    TOKEN_WORD_REST, /* what follows a command substitution in the same word */
    TOKEN_NEWLINE,
    TOKEN_SEPARATOR, /* ; & */
    TOKEN_CASE_END,  /* ;; ;& ;;& */
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_PIPE,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_REDIRECT /* its target is the next word */
};

/* It points into the script. Only a word has a length. */
struct token {
    enum token_kind kind;
    const char *start;
    size_t length;
    bool plain;     /* a word with no quote or expansion */
    bool suspended; /* a word cut short by `$(`: commands follow, then TOKEN_CLOSE */
};

struct heredoc {
    char delimiter[LEXER_MAX_DELIMITER_BYTES + 1];
    bool quoted; /* so a backslash in its body joins no lines */
    bool strips_tabs;
};

/* To start one, set `at` to the script, set `csh`, and leave the rest zero. */
struct lexer {
    const char *at;
    bool csh;
    bool stopped;  /* by a limit, or by text that no shell would take; only TOKEN_END follows */
    bool resuming; /* the next token is the rest of a suspended word */
    size_t steps;
    size_t depth;
    char closers[LEXER_MAX_NESTING]; /* what ends each open construct; NUL for a substitution */
    size_t heredoc_count;
    struct heredoc heredocs[LEXER_MAX_HEREDOCS]; /* those whose bodies follow this line */
};

/* Reads the next token. */
void lexer_next(struct lexer *lexer, struct token *token);

/* Steps over the words ahead for as long as they are plain. Arguments that nobody reads are most
 * of a long script, and this way they cost no steps. */
void lexer_skip_plain_words(struct lexer *lexer);

/* Goes on with a suspended word, after the TOKEN_CLOSE of its substitution. */
void lexer_resume(struct lexer *lexer);

/* Steps over the `()` of a function definition, and returns true, if that comes next. */
bool lexer_take_parentheses(struct lexer *lexer);

/* Counts work against LEXER_MAX_STEPS. Returns false once the lexer has stopped. */
static inline bool lexer_spend(struct lexer *lexer, size_t steps)
{
    lexer->steps += steps;
    if (lexer->steps > LEXER_MAX_STEPS)
        lexer->stopped = true;
    return !lexer->stopped;
}

/* Whether the character can be in the name of a variable. */
static inline bool lexer_is_name_character(char c)
{
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    const bool digit = c >= '0' && c <= '9';

    return letter || digit || c == '_';
}

/* Whether the word is written exactly so. */
static inline bool token_is(const struct token *word, const char *text)
{
    size_t same = 0;

    while (same < word->length && word->start[same] == text[same])
        same++;
    return same == word->length && !text[same];
}

/* Copies a word without its quotes, leaving expansions as written. False if it does not fit. */
bool token_unquote(const struct token *word, char *out, size_t size);

#endif

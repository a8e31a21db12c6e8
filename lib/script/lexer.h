/* Cuts shell text into words and operators, and steps over comments and here-documents. */
#ifndef SPOLICY_SCRIPT_LEXER_H
#define SPOLICY_SCRIPT_LEXER_H

#include <stdbool.h>
#include <stddef.h>

enum {
    LEXER_MAX_NESTING = 64,
    LEXER_MAX_HEREDOCS = 8, /* on one line */
    LEXER_MAX_DELIMITER_BYTES = 127,
    /* A step is a token, a quote or the like in a word, or a line of a here-document. */
    LEXER_MAX_STEPS = 320 * 1000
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

struct token {
    enum token_kind kind;
    const char *start;
    size_t length;
    bool plain;     /* a word with no quote or expansion */
    bool suspended; /* a word cut short by `$(`: commands follow, then TOKEN_CLOSE */
};

struct heredoc {
    char delimiter[LEXER_MAX_DELIMITER_BYTES + 1];
    bool quoted;
    bool strips_tabs;
};

struct lexer {
    const char *at;
    bool csh;
    bool stopped;
    bool resuming;
    size_t steps;
    size_t depth;
    char closers[LEXER_MAX_NESTING]; /* what ends each open construct; NUL for a substitution */
    size_t heredoc_count;
    struct heredoc heredocs[LEXER_MAX_HEREDOCS];
};

void lexer_start(struct lexer *lexer, const char *script, bool csh);

/* With `merge`, a run of words may come as one, which is faster. */
void lexer_next(struct lexer *lexer, bool merge, struct token *token);

/* Steps over the next line if it ends before `limit` and holds only words, output redirections
 * and a comment. Call it only after TOKEN_NEWLINE or itself. */
bool lexer_skip_simple_line(struct lexer *lexer, const char *limit);

/* Steps over blanks, and returns where the next token starts. */
const char *lexer_peek(struct lexer *lexer);

/* Goes on with a suspended word, after the TOKEN_CLOSE of its substitution. */
void lexer_resume(struct lexer *lexer);

/* Steps over the `()` of a function definition, if that comes next. */
bool lexer_take_parentheses(struct lexer *lexer);

/* Counts work against LEXER_MAX_STEPS. Returns false once the lexer has stopped. */
static inline bool lexer_spend(struct lexer *lexer, size_t steps)
{
    lexer->steps += steps;
    if (lexer->steps > LEXER_MAX_STEPS)
        lexer->stopped = true;
    return !lexer->stopped;
}

/* Whether it can be in the name of a variable. It has no branch, so that loops can be vectorised.
 */
static inline bool lexer_is_name_character(char c)
{
    return ((unsigned char)((c | ('a' - 'A')) - 'a') < 26) | ((unsigned char)(c - '0') < 10) |
           (c == '_');
}

/* Copies a word without its quotes, leaving expansions as written. False if it does not fit. */
bool token_unquote(const struct token *word, char *out, size_t size);

#endif

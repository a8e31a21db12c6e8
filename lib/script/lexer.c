#include "script/lexer.h"

#include <limits.h>
#include <string.h>

/* The classes of the characters that mean something to a shell. */
enum {
    BLANK = 1,    /* CR is one, so that CRLF reads like LF */
    OPERATOR = 2, /* ends a word that has nothing open */
    QUOTING = 4,
    BRACKET = 8
};

enum {
    WORD_BYTES_PER_STEP = 16,
    DELIMITER_BYTES_PER_STEP = 4
};

/* NUL is QUOTING, so that every search inside a word ends with the script. */
static const unsigned char classes[UCHAR_MAX + 1] = {
    [' '] = BLANK,
    ['\t'] = BLANK,
    ['\r'] = BLANK,
    ['\n'] = OPERATOR,
    [';'] = OPERATOR,
    ['&'] = OPERATOR,
    ['|'] = OPERATOR,
    ['<'] = OPERATOR,
    ['>'] = OPERATOR,
    ['('] = OPERATOR | BRACKET,
    [')'] = OPERATOR | BRACKET,
    ['\0'] = OPERATOR | QUOTING,
    ['\''] = QUOTING,
    ['"'] = QUOTING,
    ['`'] = QUOTING,
    ['\\'] = QUOTING,
    ['$'] = QUOTING,
    ['['] = BRACKET,
    [']'] = BRACKET,
    ['}'] = BRACKET,
};

static bool is(char c, unsigned wanted)
{
    return classes[(unsigned char)c] & wanted;
}

static const char *find(const char *at, unsigned wanted)
{
    while (!is(*at, wanted))
        at++;
    return at;
}

static const char *skip_blanks(const char *at)
{
    while (is(*at, BLANK))
        at++;
    return at;
}

/* The length of the backslash and line end at `at`, or 0. */
static size_t continuation_length(const char *at)
{
    if (at[0] == '\\' && at[1] == '\n')
        return 2;
    if (at[0] == '\\' && at[1] == '\r' && at[2] == '\n')
        return 3;
    return 0;
}

/* Gives up on the script. Returns a place that is safe to read, for callers that need one. */
static const char *stop(struct lexer *lexer)
{
    lexer->stopped = true;
    return lexer->at;
}

/* The character that ends the innermost quote or bracket; NUL where commands are being read. */
static char closer(const struct lexer *lexer)
{
    if (lexer->depth == 0)
        return '\0';
    return lexer->closers[lexer->depth - 1];
}

/* Opens a construct that `until` will close, and returns `inside`. */
static const char *enter(struct lexer *lexer, char until, const char *inside)
{
    if (lexer->depth == LEXER_MAX_NESTING)
        return stop(lexer);
    lexer->closers[lexer->depth++] = until;
    return inside;
}

/* For `...` and $'...', in which only a backslash is special. */
static const char *skip_escaped(struct lexer *lexer, const char *quote)
{
    const char *at = find(quote + 1, QUOTING);

    while (*at && *at != *quote && lexer_spend(lexer, 1)) {
        if (at[0] == '\\' && at[1])
            at++;
        at = find(at + 1, QUOTING);
    }
    if (*at != *quote)
        return stop(lexer);
    return at + 1;
}

static const char *skip_single_quotes(struct lexer *lexer, const char *quote)
{
    const char *const end = strchr(quote + 1, '\'');

    if (!end)
        return stop(lexer);
    /* Shells differ on whether the apostrophe in "${x:-it's}" opens a quote. */
    if (closer(lexer) == '}' && memchr(quote, '\n', (size_t)(end - quote)))
        return stop(lexer);
    return end + 1;
}

static const char *skip_backslash(const struct lexer *lexer, const char *at)
{
    const bool is_literal = lexer->csh && closer(lexer) == '"';

    if (continuation_length(at) > 0)
        return at + continuation_length(at);
    if (is_literal || !at[1])
        return at + 1;
    return at + 2;
}

static const char *read_dollar(struct lexer *lexer, const char *at, struct token *word)
{
    switch (at[1]) {
    case '(':
        /* $(( is arithmetic, and holds no commands. */
        if (at[2] == '(')
            return enter(lexer, ')', at + 2);
        word->suspended = true;
        return enter(lexer, '\0', at + 2);
    case '{':
        return enter(lexer, '}', at + 2);
    case '[':
        return enter(lexer, ']', at + 2);
    case '\'':
        if (closer(lexer) == '"')
            return at + 1;
        return skip_escaped(lexer, at + 1);
    case '$':
        return at + 2;
    default:
        return at + 1;
    }
}

/* Steps over one special character of a word, and over what it quotes if nothing nests there. */
static const char *read_special(struct lexer *lexer, const char *at, struct token *word)
{
    const char until = closer(lexer);

    if (!*at)
        return stop(lexer);
    if (*at == until) {
        lexer->depth--;
        return at + 1;
    }
    if (*at == '\\')
        return skip_backslash(lexer, at);
    if (*at == '$')
        return read_dollar(lexer, at, word);
    if (*at == '`')
        return skip_escaped(lexer, at);
    if (*at == '"')
        return enter(lexer, '"', at + 1);
    if (*at == '\'' && until != '"')
        return skip_single_quotes(lexer, at);
    if (*at == '(' && until != '}')
        return enter(lexer, ')', at + 1);
    if (*at == '[' && until == ']')
        return enter(lexer, ']', at + 1);
    return at + 1;
}

/* The classes that matter inside the construct which `until` closes. */
static unsigned special_before(char until)
{
    if (!until)
        return QUOTING | OPERATOR | BLANK;
    if (until == '"')
        return QUOTING;
    return QUOTING | BRACKET;
}

/* Whether a word with nothing open ends at the special character `at`. */
static bool ends_word(const struct token *word, const char *at)
{
    if (*at != '(')
        return is(*at, BLANK | OPERATOR);
    /* A word starts with one only as the arithmetic (( )). */
    if (at == word->start)
        return word->kind == TOKEN_WORD_REST;

    /* Any other stays in the word, as in @(a|b) and ^(#|$). */
    const bool opens_array = at[-1] == '=';
    const bool defines_function = *skip_blanks(at + 1) == ')';
    return opens_array || defines_function;
}

static void read_word(struct lexer *lexer, struct token *word)
{
    const char *at = word->start;

    word->plain = true;
    do {
        const char until = closer(lexer);
        const char *const special = find(at, special_before(until));

        lexer_spend(lexer, (size_t)(special - at) / WORD_BYTES_PER_STEP);
        at = special;
        if (!until && ends_word(word, at))
            break;
        word->plain = false;
        at = read_special(lexer, at, word);
    } while (lexer_spend(lexer, 1) && !word->suspended);
    word->length = (size_t)(at - word->start);
    lexer->at = at;
}

bool token_unquote(const struct token *word, char *out, size_t size)
{
    const char *const end = word->start + word->length;
    char quote = '\0';

    if (word->length >= size)
        return false;
    for (const char *at = word->start; at < end; at++) {
        const bool may_escape = *at == '\\' && quote != '\'' && at + 1 < end;
        if (may_escape && continuation_length(at) > 0)
            at += continuation_length(at) - 1;
        else if (may_escape && (!quote || is(at[1], QUOTING)))
            *out++ = *++at;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            *out++ = *at;
    }
    *out = '\0';
    return true;
}

/* Steps over the character, and returns true, if it comes next. */
static bool take(struct lexer *lexer, char c)
{
    if (*lexer->at != c)
        return false;
    lexer->at++;
    return true;
}

/* Reads what follows `<<`. The body starts on the next line. */
static void read_delimiter(struct lexer *lexer)
{
    const bool strips_tabs = take(lexer, '-');
    struct token word = {.kind = TOKEN_WORD_REST, .start = skip_blanks(lexer->at)};

    read_word(lexer, &word);
    lexer_spend(lexer, 1 + word.length / DELIMITER_BYTES_PER_STEP);

    const bool is_literal = word.length > 0 && !word.suspended;
    if (lexer->stopped || !is_literal || lexer->heredoc_count == LEXER_MAX_HEREDOCS) {
        stop(lexer);
        return;
    }

    struct heredoc *const heredoc = &lexer->heredocs[lexer->heredoc_count++];
    heredoc->strips_tabs = strips_tabs;
    heredoc->quoted = !word.plain;
    if (!token_unquote(&word, heredoc->delimiter, sizeof(heredoc->delimiter)))
        stop(lexer);
}

/* Whether the line ends in a backslash that no other escapes. */
static bool is_continued(const char *line, size_t length)
{
    size_t backslashes = 0;

    while (backslashes < length && line[length - 1 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2 == 1;
}

static void skip_heredoc(struct lexer *lexer, const struct heredoc *heredoc)
{
    const size_t delimiter_length = strlen(heredoc->delimiter);
    bool continues_last_line = false;

    while (*lexer->at && lexer_spend(lexer, 1)) {
        const char *line = lexer->at;
        const char *end = strchrnul(line, '\n');

        lexer->at = end;
        take(lexer, '\n');
        if (heredoc->strips_tabs)
            line += strspn(line, "\t");
        if (end > line && end[-1] == '\r')
            end--;

        const size_t length = (size_t)(end - line);
        const bool is_delimiter =
            length == delimiter_length && memcmp(line, heredoc->delimiter, length) == 0;
        if (is_delimiter && !continues_last_line)
            return;
        continues_last_line = !heredoc->quoted && is_continued(line, length);
    }
}

/* Reads the rest of <, <&, <>, <<<, >, >>, >&, >| and the like. Returns false for a here-document,
 * which yields no token. */
static bool read_redirect(struct lexer *lexer, char first, struct token *token)
{
    /* <(command) is a word that holds commands, as $(command) is. */
    if (take(lexer, '(')) {
        *token = (struct token){TOKEN_WORD, token->start, strlen("<("), .suspended = true};
        enter(lexer, '\0', lexer->at);
        return true;
    }
    token->kind = TOKEN_REDIRECT;
    if (first == '<' && take(lexer, '<')) {
        const bool is_here_string = take(lexer, '<');
        if (!is_here_string)
            read_delimiter(lexer);
        return is_here_string;
    }
    take(lexer, '>');
    take(lexer, '&');
    take(lexer, '|');
    /* csh and zsh overwrite with `>! file`. */
    if (lexer->at[0] == '!' && is(lexer->at[1], BLANK))
        lexer->at++;
    return true;
}

/* After a line's end, more of them mean nothing. Each still takes a step, while there are any. */
static void skip_empty_lines(struct lexer *lexer)
{
    for (; *lexer->at == '\n' && lexer->steps < LEXER_MAX_STEPS; lexer->at++)
        lexer->steps++;
}

/* Returns false if it yields no token. */
static bool read_operator(struct lexer *lexer, struct token *token)
{
    const char first = *lexer->at++;

    switch (first) {
    case '\n':
        for (size_t i = 0; i < lexer->heredoc_count; i++)
            skip_heredoc(lexer, &lexer->heredocs[i]);
        lexer->heredoc_count = 0;
        skip_empty_lines(lexer);
        token->kind = TOKEN_NEWLINE;
        return true;
    case ';':
        token->kind = take(lexer, ';') ? TOKEN_CASE_END : TOKEN_SEPARATOR;
        if (take(lexer, '&'))
            token->kind = TOKEN_CASE_END;
        return true;
    case '&':
        if (take(lexer, '>'))
            return read_redirect(lexer, '>', token);
        token->kind = take(lexer, '&') ? TOKEN_AND : TOKEN_SEPARATOR;
        return true;
    case '|':
        token->kind = take(lexer, '|') ? TOKEN_OR : TOKEN_PIPE;
        take(lexer, '&');
        return true;
    case '(':
        token->kind = TOKEN_OPEN;
        return true;
    case ')':
        token->kind = TOKEN_CLOSE;
        return true;
    default:
        return read_redirect(lexer, first, token);
    }
}

/* Whether the word is the 2 of `2>file`. */
static bool is_descriptor(const struct token *word)
{
    const char next = word->start[word->length];

    return (next == '<' || next == '>') && strspn(word->start, "0123456789") == word->length;
}

/* Returns false if what it read is no token. */
static bool read_token(struct lexer *lexer, struct token *token)
{
    if (lexer->resuming) {
        lexer->resuming = false;
        *token = (struct token){.kind = TOKEN_WORD_REST, .start = lexer->at};
        read_word(lexer, token);
        return true;
    }

    const char *const at = skip_blanks(lexer->at);
    lexer->at = at;
    *token = (struct token){.kind = TOKEN_END, .start = at};
    if (!*at)
        return true;
    if (*at == '#') {
        lexer->at = strchrnul(at, '\n');
        return false;
    }
    if (continuation_length(at) > 0) {
        lexer->at += continuation_length(at);
        return false;
    }

    const bool opens_arithmetic = at[0] == '(' && at[1] == '(';
    if (is(*at, OPERATOR) && !opens_arithmetic)
        return read_operator(lexer, token);
    token->kind = TOKEN_WORD;
    read_word(lexer, token);
    return !is_descriptor(token);
}

void lexer_next(struct lexer *lexer, struct token *token)
{
    while (lexer_spend(lexer, 1) && !read_token(lexer, token))
        continue;
    if (lexer->stopped)
        *token = (struct token){.kind = TOKEN_END};
}

void lexer_skip_plain_words(struct lexer *lexer)
{
    if (lexer->resuming || is(*skip_blanks(lexer->at), OPERATOR | QUOTING))
        return;

    const char *end = lexer->at + strcspn(lexer->at, "\n;&|<>()'\"`\\$#");
    /* What a special character means depends on the start of its word. */
    while (end > lexer->at && !is(end[-1], BLANK))
        end--;
    lexer->at = end;
}

void lexer_resume(struct lexer *lexer)
{
    lexer->depth--;
    lexer->resuming = true;
}

bool lexer_take_parentheses(struct lexer *lexer)
{
    const char *const open = skip_blanks(lexer->at);

    if (*open != '(')
        return false;

    const char *const close = skip_blanks(open + 1);
    if (*close != ')')
        return false;
    lexer->at = close + 1;
    return true;
}

#include "script/lexer.h"

#include <string.h>

/* What ends a run of plain words. There are at most 16, which strcspn() tests at once. */
#define SPECIALS "\n;&|<>()'\"`\\$#"

enum {
    BLANK = 1,    /* CR is one, so that CRLF reads like LF */
    OPERATOR = 2, /* ends a word that has nothing open */
    QUOTING = 4,
    BRACKET = 8
};

enum {
    REREAD_BYTES_PER_STEP = 32
};

static const unsigned char classes[256] = {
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

static bool is(char c, unsigned mask)
{
    return classes[(unsigned char)c] & mask;
}

/* `mask` must cover NUL. */
static const char *find(const char *at, unsigned mask)
{
    for (;; at += 4) {
        if (is(at[0], mask))
            return at;
        if (is(at[1], mask))
            return at + 1;
        if (is(at[2], mask))
            return at + 2;
        if (is(at[3], mask))
            return at + 3;
    }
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
    if (at[0] != '\\')
        return 0;
    return at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

static const char *stop(struct lexer *lexer)
{
    lexer->stopped = true;
    return lexer->at;
}

static char closer(const struct lexer *lexer)
{
    return (char)(lexer->depth > 0 ? lexer->closers[lexer->depth - 1] : '\0');
}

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

    while (*at && *at != *quote && lexer_spend(lexer, 1))
        at = find(at + (at[0] == '\\' && at[1] ? 2 : 1), QUOTING);
    return *at == *quote ? at + 1 : stop(lexer);
}

static const char *skip_single_quotes(struct lexer *lexer, const char *quote)
{
    const char *const end = strchr(quote + 1, '\'');

    /* Shells differ on whether the apostrophe in "${x:-it's}" opens a quote. */
    if (!end || (closer(lexer) == '}' && memchr(quote, '\n', (size_t)(end - quote))))
        return stop(lexer);
    return end + 1;
}

static const char *read_dollar(struct lexer *lexer, const char *at, struct token *word)
{
    switch (at[1]) {
    case '(':
        word->suspended = at[2] != '(';
        return enter(lexer, word->suspended ? '\0' : ')', at + 2);
    case '{':
        return enter(lexer, '}', at + 2);
    case '[':
        return enter(lexer, ']', at + 2);
    case '\'':
        return closer(lexer) == '"' ? at + 1 : skip_escaped(lexer, at + 1);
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

    if (until && *at == until) {
        lexer->depth--;
        return at + 1;
    }
    switch (*at) {
    case '\0':
        return stop(lexer);
    case '\\':
        if (continuation_length(at) > 0)
            return at + continuation_length(at);
        return at + (at[1] && !(lexer->csh && until == '"') ? 2 : 1);
    case '\'':
        return until == '"' ? at + 1 : skip_single_quotes(lexer, at);
    case '"':
        return enter(lexer, '"', at + 1);
    case '`':
        return skip_escaped(lexer, at);
    case '$':
        return read_dollar(lexer, at, word);
    case '(':
        return until == '}' ? at + 1 : enter(lexer, ')', at + 1);
    case '[':
        return until == ']' ? enter(lexer, ']', at + 1) : at + 1;
    default:
        return at + 1;
    }
}

/* Whether a word with nothing open ends at the special character `at`. */
static bool ends_word(const struct token *word, const char *at, bool after_blank)
{
    if (*at == '(' && at == word->start)
        return word->kind == TOKEN_WORD_REST;
    /* It stays in @(a|b) and ^(#|$), but not in a=(1 2) or f(). */
    if (*at == '(')
        return after_blank || at[-1] == '=' || *skip_blanks(at + 1) == ')';
    return is(*at, BLANK | OPERATOR) || (after_blank && (*at == '#' || *at == '\\'));
}

static void read_word(struct lexer *lexer, bool merge, struct token *word)
{
    const char *at = word->start;

    word->plain = true;
    do {
        const char until = closer(lexer);
        const char *const run = at;
        if (merge && !until)
            at += strcspn(at, SPECIALS);
        else
            at = find(at, QUOTING | (!until ? OPERATOR | BLANK : until == '"' ? 0 : BRACKET));
        if (!until && ends_word(word, at, at > run && is(at[-1], BLANK)))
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
    if (word->plain) {
        *(char *)mempcpy(out, word->start, word->length) = '\0';
        return true;
    }
    for (const char *at = word->start; at < end; at++) {
        const bool escape = *at == '\\' && quote != '\'' && at + 1 < end;
        if (escape && continuation_length(at) > 0)
            at += continuation_length(at) - 1;
        else if (escape && (!quote || is(at[1], QUOTING)))
            *out++ = *++at;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? '\0' : *at);
        else
            *out++ = *at;
    }
    *out = '\0';
    return true;
}

/* Reads what follows `<<`. The body starts on the next line. */
static void read_delimiter(struct lexer *lexer)
{
    const bool strips_tabs = *lexer->at == '-';
    struct token word = {.kind = TOKEN_WORD_REST, .start = skip_blanks(lexer->at + strips_tabs)};

    read_word(lexer, false, &word);
    if (!lexer_spend(lexer, 1 + word.length / 4) || word.length == 0 || word.suspended ||
        lexer->heredoc_count == LEXER_MAX_HEREDOCS) {
        stop(lexer);
        return;
    }

    struct heredoc *const heredoc = &lexer->heredocs[lexer->heredoc_count++];
    heredoc->strips_tabs = strips_tabs;
    heredoc->quoted = !word.plain;
    if (!token_unquote(&word, heredoc->delimiter, sizeof(heredoc->delimiter)))
        stop(lexer);
}

static void skip_heredoc(struct lexer *lexer, const struct heredoc *heredoc)
{
    const size_t wanted = strlen(heredoc->delimiter);
    bool continued = false;

    while (*lexer->at && lexer_spend(lexer, 1)) {
        const char *line = lexer->at;
        const char *const end = strchrnul(line, '\n');

        lexer->at = *end ? end + 1 : end;
        while (heredoc->strips_tabs && *line == '\t')
            line++;
        const size_t length = (size_t)(end - line) - (end > line && end[-1] == '\r');
        if (!continued && length == wanted && memcmp(line, heredoc->delimiter, length) == 0)
            return;

        size_t slashes = 0;
        while (!heredoc->quoted && slashes < length && line[length - 1 - slashes] == '\\')
            slashes++;
        continued = slashes % 2 == 1;
    }
}

static bool take(struct lexer *lexer, char c)
{
    if (*lexer->at != c)
        return false;
    lexer->at++;
    return true;
}

/* Reads the rest of <, <&, <>, <<<, >, >>, >&, >| and the like. A here-document yields no token. */
static bool read_redirect(struct lexer *lexer, char first, struct token *token)
{
    token->kind = TOKEN_REDIRECT;
    if (take(lexer, '(')) {
        *token = (struct token){TOKEN_WORD, token->start, 2, .suspended = true};
        enter(lexer, '\0', lexer->at);
    } else if (first == '<' && take(lexer, '<')) {
        if (take(lexer, '<'))
            return true;
        read_delimiter(lexer);
        return false;
    } else {
        take(lexer, '>');
        take(lexer, '&');
        take(lexer, '|');
        /* csh and zsh overwrite with `>! file`. */
        if (lexer->at[0] == '!' && is(lexer->at[1], BLANK))
            lexer->at++;
    }
    return true;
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
    case ')':
        token->kind = first == '(' ? TOKEN_OPEN : TOKEN_CLOSE;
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
static bool read_token(struct lexer *lexer, bool merge, struct token *token)
{
    const char *const at = lexer->resuming ? lexer->at : skip_blanks(lexer->at);

    *token = (struct token){.kind = TOKEN_WORD, .start = at};
    lexer->at = at;
    if (lexer->resuming) {
        lexer->resuming = false;
        token->kind = TOKEN_WORD_REST;
        read_word(lexer, false, token);
    } else if (*at == '\0') {
        token->kind = TOKEN_END;
    } else if (*at == '#') {
        lexer->at = strchrnul(at, '\n');
        return false;
    } else if (continuation_length(at) > 0) {
        lexer->at += continuation_length(at);
        return false;
    } else if (is(*at, OPERATOR) && !(at[0] == '(' && at[1] == '(')) {
        return read_operator(lexer, token);
    } else {
        /* Arithmetic in (( )) is one word too. */
        read_word(lexer, merge, token);
        return merge || !is_descriptor(token);
    }
    return true;
}

void lexer_next(struct lexer *lexer, bool merge, struct token *token)
{
    while (lexer_spend(lexer, 1) && !read_token(lexer, merge, token))
        continue;
    if (lexer->stopped)
        *token = (struct token){.kind = TOKEN_END};
}

const char *lexer_peek(struct lexer *lexer)
{
    lexer->at = skip_blanks(lexer->at);
    return lexer->at;
}

bool lexer_skip_simple_line(struct lexer *lexer, const char *limit)
{
    const char *const start = lexer->at;
    const size_t depth = lexer->depth;
    struct token words = {.kind = TOKEN_WORD};

    while (lexer->at < limit && !words.suspended) {
        const char *const at = lexer->at;
        if (*at == '\n') {
            lexer->at++;
            return lexer_spend(lexer, 1);
        }
        if (!lexer_spend(lexer, at > start))
            break;
        if (*at == '#') {
            lexer->at = strchrnul(at, '\n');
        } else if (*at == '>') {
            lexer->at = skip_blanks(at + 1 + (at[1] == '&'));
        } else if (is(*at, OPERATOR) || *at == '\\') {
            break;
        } else {
            words.start = at;
            read_word(lexer, true, &words);
        }
    }
    /* These bytes will be read again. */
    lexer_spend(lexer, (size_t)(lexer->at - start) / REREAD_BYTES_PER_STEP);
    lexer->at = start;
    lexer->depth = depth;
    return false;
}

void lexer_start(struct lexer *lexer, const char *script, bool csh)
{
    /* The arrays are left alone: clearing them would cost a short script much of its time. */
    lexer->at = script;
    lexer->csh = csh;
    lexer->stopped = lexer->resuming = false;
    lexer->steps = lexer->depth = lexer->heredoc_count = 0;
}

void lexer_resume(struct lexer *lexer)
{
    lexer->depth--;
    lexer->resuming = true;
}

bool lexer_take_parentheses(struct lexer *lexer)
{
    const char *at = skip_blanks(lexer->at);

    if (*at != '(' || *(at = skip_blanks(at + 1)) != ')')
        return false;
    lexer->at = at + 1;
    return true;
}

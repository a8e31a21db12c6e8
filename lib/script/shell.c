#include "script/shell.h"

#include <string.h>

#include "base/arena.h"
#include "script/dialect.h"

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

struct frame {
    enum block block;
    enum expect expect;
    bool redirected;   /* the next word is a redirection's target */
    bool joined;       /* after `&&`, `||` or `|`, and before their command */
    bool list_marked;  /* this and-or list has a marked command */
    bool block_marked; /* this block has one */
    bool tests_marked; /* the condition of this `if` has one */
    bool negated;
    bool list_fallback;
    bool block_fallback;
};

struct scan {
    const struct shell_watch *watch;
    struct lexer lexer;
    const char *mentions[SHELL_NAME_COUNT]; /* where each name is next written, or NULL */
    struct frame *frame;
    struct frame frames[SHELL_MAX_NESTING + 1];
    const struct frame *owner; /* the frame that `command` is being read in, or NULL */
    struct shell_command command;
    struct token arguments[SHELL_MAX_ARGUMENTS];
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

enum {
    KEYWORD_BYTES = 16,
    STEPS_PER_ARGUMENT = 2, /* what a watcher is taken to spend on one, besides its bytes */
    BYTES_PER_STEP = 8
};

static const struct keyword {
    char text[KEYWORD_BYTES];
    enum action action;
    enum expect next;
    enum block block;
} keywords[] = {
    {"alias", ACTION_NONE, .next = EXPECT_ALIAS}, /* first, as it is the only one of csh */
    {"if", ACTION_OPEN, EXPECT_COMMAND, BLOCK_IF},
    {"then", ACTION_THEN, .next = EXPECT_COMMAND},
    {"elif", ACTION_ELSE, .next = EXPECT_COMMAND},
    {"else", ACTION_ELSE, .next = EXPECT_COMMAND},
    {"fi", ACTION_CLOSE, .block = BLOCK_IF},
    {"for", ACTION_OPEN, EXPECT_OTHER_ARGUMENT, BLOCK_LOOP},
    {"select", ACTION_OPEN, EXPECT_OTHER_ARGUMENT, BLOCK_LOOP},
    {"while", ACTION_OPEN, EXPECT_COMMAND, BLOCK_LOOP},
    {"until", ACTION_OPEN, EXPECT_COMMAND, BLOCK_LOOP},
    {"do", ACTION_NONE, .next = EXPECT_COMMAND},
    {"done", ACTION_CLOSE, .block = BLOCK_LOOP},
    {"case", ACTION_OPEN, EXPECT_DATA, BLOCK_CASE},
    {"esac", ACTION_CLOSE, .block = BLOCK_CASE},
    {"{", ACTION_OPEN, EXPECT_COMMAND, BLOCK_GROUP},
    {"}", ACTION_CLOSE, .block = BLOCK_GROUP},
    {"[[", ACTION_OPEN, EXPECT_DATA, BLOCK_TEST},
    {"!", ACTION_NOT, .next = EXPECT_COMMAND},
    {"time", ACTION_NONE, .next = EXPECT_COMMAND},
    {"command", ACTION_NONE, .next = EXPECT_NAME},
    {"eval", ACTION_NONE, .next = EXPECT_NAME},
    {"function", ACTION_NONE, .next = EXPECT_FUNCTION_NAME},
    {"exit", ACTION_EXIT, .next = EXPECT_OTHER_ARGUMENT},
    {"exec", ACTION_EXIT, .next = EXPECT_EXEC_PROGRAM},
};

static bool is_name_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static bool word_is(const struct token *word, const char *text)
{
    return word->length == strlen(text) && memcmp(word->start, text, word->length) == 0;
}

static bool is_assignment(const struct token *word)
{
    const char *at = word->start;

    while (is_name_character(*at))
        at++;
    return at > word->start && (*at == '=' || *at == '[' || (at[0] == '+' && at[1] == '='));
}

/* The next place at or after `from` where the name is not part of a longer one, or NULL. */
static const char *find_mention(struct lexer *lexer, const char *from, const char *name)
{
    const char *at = from;

    while ((at = strstr(at, name)) && lexer_spend(lexer, 2)) {
        const char *const end = at + strlen(name);
        if (!is_name_character(*end) && (at == from || !is_name_character(at[-1])))
            return at;
        at = end;
    }
    return NULL;
}

/* Whether the rest of the script is worth reading. No byte is searched twice for one name. */
static bool has_mention_ahead(struct scan *scan)
{
    for (size_t i = 0; i < SHELL_NAME_COUNT; i++) {
        const char **const mention = &scan->mentions[i];
        if (*mention && *mention <= scan->lexer.at)
            *mention = find_mention(&scan->lexer, scan->lexer.at, scan->watch->names[i]);
        if (*mention)
            return true;
    }
    return false;
}

static void open_block(struct scan *scan, enum block block, enum expect expect)
{
    const bool fallback = scan->frame->list_fallback || scan->frame->block_fallback;

    if (scan->frame == &scan->frames[SHELL_MAX_NESTING])
        scan->lexer.stopped = true;
    else
        *++scan->frame = (struct frame){block, expect, .block_fallback = fallback};
}

static void mark(struct frame *frame)
{
    frame->list_marked = frame->block_marked = true;
}

static void close_block(struct scan *scan, enum block block)
{
    if (scan->frame->block != block)
        scan->lexer.stopped = true;
    else if ((scan->frame--)->block_marked)
        mark(scan->frame);
}

/* Whether the command being read runs whenever the script gets that far. */
static bool is_unconditional(const struct frame *frame)
{
    return frame->block == BLOCK_SCRIPT && !frame->joined;
}

static void read_keyword(struct scan *scan, const struct keyword *keyword)
{
    struct frame *const frame = scan->frame;

    switch (keyword->action) {
    case ACTION_OPEN:
        open_block(scan, keyword->block, keyword->next);
        return;
    case ACTION_CLOSE:
        close_block(scan, keyword->block);
        return;
    case ACTION_THEN:
        frame->tests_marked |= frame->block_marked && frame->block == BLOCK_IF && !frame->negated;
        frame->block_fallback |= frame->block_marked && frame->negated;
        break;
    case ACTION_ELSE:
        frame->block_fallback |= frame->tests_marked;
        break;
    case ACTION_NOT:
        frame->negated = true;
        break;
    case ACTION_EXIT:
        /* People keep notes, data and other languages below the end of a script. */
        if (!is_unconditional(frame)) {
            frame->expect = EXPECT_OTHER_ARGUMENT;
            return;
        }
        scan->lexer.stopped |= keyword->next != EXPECT_EXEC_PROGRAM;
        break;
    case ACTION_NONE:
        break;
    }
    frame->expect = keyword->next;
}

static const struct keyword *find_keyword(const struct scan *scan, const struct token *word)
{
    const size_t count = scan->lexer.csh ? 1 : COUNT_OF(keywords);

    if (!word->plain || word->length >= KEYWORD_BYTES)
        return NULL;
    for (const struct keyword *keyword = keywords; keyword < keywords + count; keyword++)
        if (keyword->text[0] == word->start[0] && keyword->text[word->length] == '\0' &&
            memcmp(keyword->text, word->start, word->length) == 0)
            return keyword;
    return NULL;
}

/* Returns SHELL_NAME_COUNT if the word is no watched name. */
static size_t find_name(const struct scan *scan, const struct token *word)
{
    char text[SHELL_MAX_NAME_BYTES + sizeof("''")];

    for (size_t i = 0; i < SHELL_NAME_COUNT; i++) {
        const char *const name = scan->watch->names[i];
        if ((!word->plain || word->start[0] == name[0]) &&
            token_unquote(word, text, sizeof(text)) && strcmp(text, name) == 0)
            return i;
    }
    return SHELL_NAME_COUNT;
}

static void define(const struct scan *scan, const struct token *word)
{
    const size_t name = find_name(scan, word);

    if (name < SHELL_NAME_COUNT)
        scan->watch->on_definition(scan->watch->data, name);
}

/* sh writes `alias name=text`, and csh `alias name text`. */
static void read_alias(struct scan *scan, struct token word)
{
    const char *const equals = memchr(word.start, '=', word.length);

    if (equals)
        word.length = (size_t)(equals - word.start);
    if (equals || scan->lexer.csh)
        define(scan, &word);
    if (scan->lexer.csh)
        scan->frame->expect = EXPECT_OTHER_ARGUMENT;
}

static void read_command_name(struct scan *scan, const struct token *word)
{
    struct frame *const frame = scan->frame;
    const struct keyword *const keyword =
        frame->expect == EXPECT_COMMAND ? find_keyword(scan, word) : NULL;

    if (keyword) {
        read_keyword(scan, keyword);
    } else if (is_assignment(word)) {
        frame->expect = EXPECT_NAME;
    } else if (word->start[0] == '(') {
        /* Arithmetic, which `then` or `do` may follow at once. */
        frame->expect = EXPECT_COMMAND;
    } else if (!word->suspended && lexer_take_parentheses(&scan->lexer)) {
        define(scan, word);
    } else {
        const size_t name = find_name(scan, word);
        frame->expect = name < SHELL_NAME_COUNT ? EXPECT_WATCHED_ARGUMENT : EXPECT_OTHER_ARGUMENT;
        if (name < SHELL_NAME_COUNT) {
            scan->owner = frame;
            scan->command = (struct shell_command){
                name, scan->arguments, .fallback = frame->list_fallback || frame->block_fallback};
        }
    }
}

static void read_word(struct scan *scan, const struct token *word)
{
    struct frame *const frame = scan->frame;

    switch (frame->expect) {
    case EXPECT_COMMAND:
    case EXPECT_NAME:
        read_command_name(scan, word);
        break;
    case EXPECT_WATCHED_ARGUMENT:
        if (scan->owner == frame && scan->command.count < SHELL_MAX_ARGUMENTS)
            scan->arguments[scan->command.count++] = *word;
        lexer_spend(&scan->lexer, STEPS_PER_ARGUMENT + word->length / BYTES_PER_STEP);
        break;
    case EXPECT_OTHER_ARGUMENT:
        break;
    case EXPECT_ALIAS:
        read_alias(scan, *word);
        break;
    case EXPECT_FUNCTION_NAME:
        define(scan, word);
        lexer_take_parentheses(&scan->lexer);
        frame->expect = EXPECT_COMMAND;
        break;
    case EXPECT_EXEC_PROGRAM:
        scan->lexer.stopped = true;
        break;
    case EXPECT_DATA:
        if (frame->block != BLOCK_LIST && word_is(word, frame->block == BLOCK_CASE ? "esac" : "]]"))
            close_block(scan, frame->block);
        break;
    }
}

static void end_command(struct scan *scan)
{
    struct frame *const frame = scan->frame;

    if (scan->owner == frame) {
        scan->owner = NULL;
        if (scan->watch->on_command(scan->watch->data, &scan->command))
            mark(frame);
    }
    frame->expect = EXPECT_COMMAND;
}

/* Among data, only parentheses mean anything. */
static void read_operator_in_data(struct scan *scan, enum token_kind kind)
{
    if (scan->frame->block == BLOCK_CASE && kind == TOKEN_CLOSE)
        scan->frame->expect = EXPECT_COMMAND;
    else if (scan->frame->block == BLOCK_LIST && kind == TOKEN_CLOSE)
        close_block(scan, BLOCK_LIST);
    else if (scan->frame->block == BLOCK_LIST && kind == TOKEN_OPEN)
        open_block(scan, BLOCK_LIST, EXPECT_DATA);
}

static void read_operator(struct scan *scan, enum token_kind kind)
{
    struct frame *const frame = scan->frame;

    if (kind == TOKEN_OPEN) {
        const bool subshell = frame->expect == EXPECT_COMMAND;
        open_block(scan, subshell ? BLOCK_SUBSHELL : BLOCK_LIST,
                   subshell ? EXPECT_COMMAND : EXPECT_DATA);
        return;
    }

    end_command(scan);
    if (kind == TOKEN_CLOSE && frame->block == BLOCK_SUBSTITUTION) {
        close_block(scan, BLOCK_SUBSTITUTION);
        lexer_resume(&scan->lexer);
    } else if (kind == TOKEN_CLOSE) {
        close_block(scan, BLOCK_SUBSHELL);
    } else if (kind == TOKEN_AND || kind == TOKEN_OR || kind == TOKEN_PIPE) {
        frame->joined = true;
        frame->list_fallback |= kind == TOKEN_OR && frame->list_marked;
    } else if (!frame->joined) {
        frame->list_marked = frame->list_fallback = false;
    }
    if (kind == TOKEN_CASE_END) {
        frame->expect = EXPECT_DATA;
        scan->lexer.stopped |= frame->block != BLOCK_CASE;
    }
}

static void read_token(struct scan *scan, const struct token *token)
{
    struct frame *const frame = scan->frame;
    const bool target = frame->redirected;

    frame->redirected = token->kind == TOKEN_REDIRECT;
    if (token->kind == TOKEN_WORD && !target) {
        read_word(scan, token);
        frame->joined = false;
    } else if (token->kind == TOKEN_WORD || token->kind == TOKEN_WORD_REST || frame->redirected) {
        /* Neither a name nor an argument. */
    } else if (frame->expect == EXPECT_DATA) {
        read_operator_in_data(scan, token->kind);
    } else {
        frame->joined &= token->kind == TOKEN_NEWLINE;
        read_operator(scan, token->kind);
    }
    if (token->suspended)
        open_block(scan, BLOCK_SUBSTITUTION, EXPECT_COMMAND);
}

void shell_scan(const char *script, const struct shell_watch *watch)
{
    const enum dialect dialect = dialect_of(script);
    struct scan scan; /* large, so only what is read gets a value */
    struct token token;

    if (dialect == DIALECT_OTHER)
        return;
    scan.watch = watch;
    scan.owner = NULL;
    scan.frame = scan.frames;
    *scan.frame = (struct frame){.block = BLOCK_SCRIPT, .expect = EXPECT_COMMAND};
    lexer_start(&scan.lexer, script, dialect == DIALECT_CSH);
    for (size_t i = 0; i < SHELL_NAME_COUNT; i++)
        scan.mentions[i] = script;

    while (scan.owner || has_mention_ahead(&scan)) {
        lexer_next(&scan.lexer, scan.frame->expect == EXPECT_OTHER_ARGUMENT, &token);
        if (token.kind == TOKEN_END)
            break;
        read_token(&scan, &token);
    }
    if (!scan.lexer.stopped)
        end_command(&scan);
}

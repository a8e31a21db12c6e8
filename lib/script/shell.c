#include "script/shell.h"

#include <string.h>

#include "script/dialect.h"
#include "script/keywords.h"

struct frame {
    enum block block;
    enum expect expect;
    bool redirected;    /* the next word is a redirection's target */
    bool joined;        /* after `&&`, `||` or `|`, and before their command */
    bool list_marked;   /* this and-or list has a marked command */
    bool block_marked;  /* so has this block */
    bool clause_marked; /* so has the text since the last `if` or `elif` */
    bool tests_marked;  /* so has a condition of this `if` */
    bool negated;
    bool list_fallback;
    bool block_fallback;
};

struct scan {
    const struct shell_watch *watch;
    struct lexer lexer;
    struct frame *frame;
    struct frame frames[SHELL_MAX_NESTING + 1];
    const struct frame *owner; /* the frame that `command` is being read in, or NULL */
    struct shell_command command;
    size_t argument_room; /* commands share one array */
};

enum {
    /* Other work, in the lexer's steps. */
    STEPS_PER_ARGUMENT = 4,
    ARGUMENT_BYTES_PER_STEP = 3,
    NAME_BYTES_PER_STEP = 12
};

static bool word_is(const struct token *word, const char *text)
{
    return word->start[0] == text[0] && word->length == strlen(text) &&
           memcmp(word->start, text, word->length) == 0;
}

static bool is_assignment(const struct token *word)
{
    const char *at = word->start;

    if (!word->suspended && !memchr(at, '=', word->length))
        return false;
    while (lexer_is_name_character(*at))
        at++;
    return at > word->start && (*at == '=' || *at == '[' || (at[0] == '+' && at[1] == '='));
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
    frame->list_marked = frame->block_marked = frame->clause_marked = true;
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
        frame->tests_marked |= frame->clause_marked && !frame->negated;
        frame->block_fallback |= frame->clause_marked && frame->negated;
        break;
    case ACTION_ELSE:
        frame->block_fallback |= frame->tests_marked;
        frame->clause_marked = frame->negated = false;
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
    const struct keyword *const keyword = keyword_at(word->start);

    /* csh's blocks need no tracking, as each of their words has a line to itself. */
    if (!keyword || (scan->lexer.csh && keyword->next != EXPECT_ALIAS))
        return NULL;
    return word->length == strlen(keyword->text) ? keyword : NULL;
}

/* Returns SHELL_NAME_COUNT if the word is no watched name. */
static size_t find_name(struct scan *scan, const struct token *word)
{
    char text[MENTION_MAX_NAME_BYTES + sizeof("''")];
    struct token unquoted;
    size_t name = 0;

    if (!word->plain && token_unquote(word, text, sizeof(text))) {
        unquoted = (struct token){.start = text, .length = strlen(text)};
        word = &unquoted;
        lexer_spend(&scan->lexer, 1);
    }
    while (name < SHELL_NAME_COUNT && !word_is(word, scan->watch->names[name]))
        name++;
    return name;
}

static void define(struct scan *scan, const struct token *word)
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

    lexer_spend(&scan->lexer, word->length / NAME_BYTES_PER_STEP);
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
            scan->command =
                (struct shell_command){name, scan->command.arguments,
                                       .fallback = frame->list_fallback || frame->block_fallback};
        }
    }
}

static void add_argument(struct scan *scan, const struct token *word)
{
    struct shell_command *const command = &scan->command;

    if (command->count == scan->argument_room)
        command->arguments = arena_grow(scan->watch->arena, command->arguments,
                                        scan->argument_room++, sizeof(*word));
    command->arguments[command->count++] = *word;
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
            add_argument(scan, word);
        lexer_spend(&scan->lexer, STEPS_PER_ARGUMENT + word->length / ARGUMENT_BYTES_PER_STEP);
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

    if (scan->owner && scan->owner == frame) {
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
    const bool is_operator = token->kind != TOKEN_WORD && token->kind != TOKEN_WORD_REST &&
                             token->kind != TOKEN_REDIRECT;

    frame->redirected = token->kind == TOKEN_REDIRECT;
    if (token->kind == TOKEN_WORD && !target) {
        read_word(scan, token);
        frame->joined = false;
    } else if (is_operator && frame->expect == EXPECT_DATA) {
        read_operator_in_data(scan, token->kind);
    } else if (is_operator) {
        frame->joined &= token->kind == TOKEN_NEWLINE;
        read_operator(scan, token->kind);
    }
    if (token->suspended)
        open_block(scan, BLOCK_SUBSTITUTION, EXPECT_COMMAND);
}

/* Most lines are one command that opens nothing and is not watched, and need no tokens. */
static void skip_simple_lines(struct scan *scan, const char *mention)
{
    if (scan->frame->expect != EXPECT_COMMAND || scan->frame->joined)
        return;
    while (!keyword_at(lexer_peek(&scan->lexer)) && lexer_skip_simple_line(&scan->lexer, mention))
        continue;
}

void shell_scan(const char *script, const struct shell_watch *watch)
{
    const enum dialect dialect = dialect_of(script);
    struct scan scan; /* large, so only what is read gets a value */
    struct token token = {.kind = TOKEN_NEWLINE};

    if (dialect == DIALECT_OTHER)
        return;
    scan.watch = watch;
    scan.owner = NULL;
    scan.command.arguments = NULL;
    scan.argument_room = 0;
    scan.frame = scan.frames;
    *scan.frame = (struct frame){.block = BLOCK_SCRIPT, .expect = EXPECT_COMMAND};
    lexer_start(&scan.lexer, script, dialect == DIALECT_CSH);

    struct mentions mentions = {script, script + strlen(script), watch->names, 0};
    const char *mention = mention_next(&mentions, script);
    while (mention || scan.owner) {
        if (mention && token.kind == TOKEN_NEWLINE)
            skip_simple_lines(&scan, mention);
        lexer_next(&scan.lexer, scan.frame->expect == EXPECT_OTHER_ARGUMENT, &token);
        if (token.kind == TOKEN_END)
            break;
        read_token(&scan, &token);
        if (mention && mention < scan.lexer.at && lexer_spend(&scan.lexer, 1))
            mention = mention_next(&mentions, scan.lexer.at);
    }
    if (!scan.lexer.stopped)
        end_command(&scan);
}

#include "script/shell.h"

#include <string.h>

#include "script/dialect.h"
#include "script/keywords.h"

/* The state of one open block. A command is a fallback if it runs only when a marked one has
 * failed: on the right of `||`, in the `else` of an `if` that tests one, or under `if !`. */
struct frame {
    enum block block;
    enum expect expect;
    bool redirected; /* the next word is a redirection's target */
    bool joined;     /* after `&&`, `||` or `|`, and before their command */
    bool negated;    /* there was a `!` since the last `if` or `elif` */

    bool list_marked;   /* this and-or list has a marked command */
    bool block_marked;  /* so has this block */
    bool clause_marked; /* so has the text since the last `if` or `elif` */
    bool tests_marked;  /* so has a condition of this `if` */

    bool list_fallback;  /* the rest of this and-or list is a fallback */
    bool block_fallback; /* so is the rest of this block */
};

struct scan {
    const struct shell_watch *watch;
    struct lexer lexer;
    struct frame *frame; /* the innermost */
    struct frame frames[SHELL_MAX_NESTING + 1];
    const struct frame *owner; /* the frame that `command` is being read in, or NULL */
    struct shell_command command;
};

/* The work that is not the lexer's own, in its steps. A watcher may compare an argument with
 * some hundreds of others. */
enum {
    STEPS_PER_COMMAND = 1,
    STEPS_PER_ARGUMENT = 50,
    ARGUMENT_BYTES_PER_STEP = 3
};

static bool in_fallback(const struct frame *frame)
{
    return frame->list_fallback || frame->block_fallback;
}

/* NAME=, NAME+= or NAME[INDEX]=, where the index may be a substitution. */
static bool is_assignment(const struct token *word)
{
    const bool may_have_equals = word->suspended || memchr(word->start, '=', word->length);
    const char *after_name = word->start;

    if (!may_have_equals)
        return false;
    while (lexer_is_name_character(*after_name))
        after_name++;
    if (after_name == word->start)
        return false;
    return *after_name == '=' || *after_name == '[' || strncmp(after_name, "+=", 2) == 0;
}

static void stop(struct scan *scan)
{
    scan->lexer.stopped = true;
}

static void open_block(struct scan *scan, enum block block, enum expect expect)
{
    const struct frame inner = {block, expect, .block_fallback = in_fallback(scan->frame)};

    if (scan->frame == &scan->frames[SHELL_MAX_NESTING]) {
        stop(scan);
        return;
    }
    scan->frame++;
    *scan->frame = inner;
}

static void mark(struct frame *frame)
{
    frame->list_marked = true;
    frame->block_marked = true;
    frame->clause_marked = true;
}

/* To the block around it, a block with a marked command is one marked command. */
static void close_block(struct scan *scan, enum block block)
{
    const bool marked = scan->frame->block_marked;

    if (scan->frame->block != block) {
        stop(scan);
        return;
    }
    scan->frame--;
    if (marked)
        mark(scan->frame);
}

/* Whether the command being read runs whenever the script gets that far. */
static bool is_unconditional(const struct frame *frame)
{
    return frame->block == BLOCK_SCRIPT && !frame->joined;
}

/* People keep notes, data and other languages below the end of a script. `exec` ends it only if a
 * program follows, and not in `exec >log`. */
static void read_exit(struct scan *scan, const struct keyword *keyword)
{
    if (!is_unconditional(scan->frame))
        scan->frame->expect = EXPECT_OTHER_ARGUMENT;
    else if (keyword->next == EXPECT_EXEC_PROGRAM)
        scan->frame->expect = EXPECT_EXEC_PROGRAM;
    else
        stop(scan);
}

static void read_keyword(struct scan *scan, const struct keyword *keyword)
{
    struct frame *const frame = scan->frame;

    switch (keyword->role) {
    case KEYWORD_OPENS:
        open_block(scan, keyword->block, keyword->next);
        return;
    case KEYWORD_CLOSES:
        close_block(scan, keyword->block);
        return;
    case KEYWORD_EXITS:
        read_exit(scan, keyword);
        return;
    case KEYWORD_THEN:
        if (frame->clause_marked && frame->negated)
            frame->block_fallback = true;
        else if (frame->clause_marked)
            frame->tests_marked = true;
        break;
    case KEYWORD_ELSE:
        if (frame->tests_marked)
            frame->block_fallback = true;
        frame->clause_marked = false;
        frame->negated = false;
        break;
    case KEYWORD_NEGATES:
        frame->negated = true;
        break;
    case KEYWORD_LEADS:
        break;
    }
    frame->expect = keyword->next;
}

/* The keyword that the word is where it stands, or NULL. */
static const struct keyword *keyword_here(const struct scan *scan, const struct token *word)
{
    if (scan->frame->expect != EXPECT_COMMAND)
        return NULL;
    /* csh's blocks need no tracking, as each of their words has a line to itself. */
    if (scan->lexer.csh && !token_is(word, "alias"))
        return NULL;
    return keyword_find(word);
}

/* Whether the word is a watched name. If so, *name is its index. */
static bool find_name(const struct scan *scan, const struct token *word, size_t *name)
{
    char text[SHELL_MAX_NAME_BYTES + 1];
    struct token bare = *word;

    if (!word->plain) {
        if (!token_unquote(word, text, sizeof(text)))
            return false;
        bare = (struct token){.start = text, .length = strlen(text)};
    }
    for (*name = 0; *name < scan->watch->name_count; ++*name)
        if (token_is(&bare, scan->watch->names[*name]))
            return true;
    return false;
}

static void define(struct scan *scan, const struct token *word)
{
    size_t name;

    if (find_name(scan, word, &name))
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

static void start_command(struct scan *scan, const struct token *word)
{
    size_t name;

    if (!find_name(scan, word, &name)) {
        scan->frame->expect = EXPECT_OTHER_ARGUMENT;
        return;
    }
    scan->frame->expect = EXPECT_WATCHED_ARGUMENT;
    scan->owner = scan->frame;
    scan->command.name = name;
    scan->command.count = 0;
    scan->command.fallback = in_fallback(scan->frame);
}

static void read_first_word(struct scan *scan, const struct token *word)
{
    const struct keyword *const keyword = keyword_here(scan, word);
    const bool is_arithmetic = word->start[0] == '(';

    lexer_spend(&scan->lexer, STEPS_PER_COMMAND);
    if (keyword)
        read_keyword(scan, keyword);
    else if (is_assignment(word))
        scan->frame->expect = EXPECT_NAME;
    else if (is_arithmetic)
        scan->frame->expect = EXPECT_COMMAND; /* `then` or `do` may follow at once */
    else if (!word->suspended && lexer_take_parentheses(&scan->lexer))
        define(scan, word);
    else
        start_command(scan, word);
}

static void add_argument(struct scan *scan, const struct token *word)
{
    struct shell_command *const command = &scan->command;

    /* A watched command in a substitution among the arguments takes this one's place. */
    if (scan->owner == scan->frame && command->count < SHELL_MAX_ARGUMENTS)
        command->arguments[command->count++] = *word;
    lexer_spend(&scan->lexer, STEPS_PER_ARGUMENT + word->length / ARGUMENT_BYTES_PER_STEP);
}

static void read_word_in_data(struct scan *scan, const struct token *word)
{
    const enum block block = scan->frame->block;
    const bool ends_case = block == BLOCK_CASE && token_is(word, "esac");
    const bool ends_test = block == BLOCK_TEST && token_is(word, "]]");

    if (ends_case || ends_test)
        close_block(scan, block);
}

static void read_word(struct scan *scan, const struct token *word)
{
    struct frame *const frame = scan->frame;

    switch (frame->expect) {
    case EXPECT_COMMAND:
    case EXPECT_NAME:
        read_first_word(scan, word);
        break;
    case EXPECT_WATCHED_ARGUMENT:
        add_argument(scan, word);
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
        stop(scan);
        break;
    case EXPECT_DATA:
        read_word_in_data(scan, word);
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

/* A subshell where a command is due, and otherwise an array or csh's condition. */
static void read_opening_parenthesis(struct scan *scan)
{
    if (scan->frame->expect == EXPECT_COMMAND)
        open_block(scan, BLOCK_SUBSHELL, EXPECT_COMMAND);
    else
        open_block(scan, BLOCK_LIST, EXPECT_DATA);
}

static void read_closing_parenthesis(struct scan *scan)
{
    if (scan->frame->block == BLOCK_SUBSTITUTION) {
        close_block(scan, BLOCK_SUBSTITUTION);
        lexer_resume(&scan->lexer);
    } else {
        close_block(scan, BLOCK_SUBSHELL);
    }
}

static void read_operator(struct scan *scan, enum token_kind kind)
{
    struct frame *const frame = scan->frame;

    /* A list goes on over the line ends that follow `&&`, `||` or `|`. */
    if (kind == TOKEN_NEWLINE && frame->joined)
        return;
    frame->joined = kind == TOKEN_AND || kind == TOKEN_OR || kind == TOKEN_PIPE;
    if (kind == TOKEN_OPEN) {
        read_opening_parenthesis(scan);
        return;
    }

    end_command(scan);
    if (kind == TOKEN_CLOSE) {
        read_closing_parenthesis(scan);
    } else if (kind == TOKEN_OR && frame->list_marked) {
        frame->list_fallback = true;
    } else if (!frame->joined) {
        frame->list_marked = false;
        frame->list_fallback = false;
    }
    if (kind == TOKEN_CASE_END && frame->block == BLOCK_CASE)
        frame->expect = EXPECT_DATA;
    else if (kind == TOKEN_CASE_END)
        stop(scan);
}

static void read_token(struct scan *scan, const struct token *token)
{
    struct frame *const frame = scan->frame;
    const bool is_target = frame->redirected;
    const bool is_operator = token->kind != TOKEN_WORD && token->kind != TOKEN_WORD_REST &&
                             token->kind != TOKEN_REDIRECT;

    frame->redirected = token->kind == TOKEN_REDIRECT;
    if (token->kind == TOKEN_WORD && !is_target) {
        read_word(scan, token);
        frame->joined = false;
    } else if (is_operator && frame->expect == EXPECT_DATA) {
        read_operator_in_data(scan, token->kind);
    } else if (is_operator) {
        read_operator(scan, token->kind);
    }
    if (token->suspended)
        open_block(scan, BLOCK_SUBSTITUTION, EXPECT_COMMAND);
}

void shell_scan(const char *script, const struct shell_watch *watch)
{
    const enum dialect dialect = dialect_of(script);
    struct scan scan = {
        .watch = watch,
        .lexer = {.at = script, .csh = dialect == DIALECT_CSH},
        .frames = {{.block = BLOCK_SCRIPT, .expect = EXPECT_COMMAND}},
    };
    struct token token;

    if (dialect == DIALECT_OTHER)
        return;
    scan.frame = scan.frames;
    for (;;) {
        if (scan.frame->expect == EXPECT_OTHER_ARGUMENT)
            lexer_skip_plain_words(&scan.lexer);
        lexer_next(&scan.lexer, &token);
        if (token.kind == TOKEN_END)
            break;
        read_token(&scan, &token);
    }
    if (!scan.lexer.stopped)
        end_command(&scan);
}

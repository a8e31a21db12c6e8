#include "script/modules.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "script/shell.h"

enum program {
    PROGRAM_MODULE,
    PROGRAM_ML
};

static const char *const program_names[] = {[PROGRAM_MODULE] = "module", [PROGRAM_ML] = "ml"};

/* The verbs that load. `module` takes any prefix of at least `shortest` letters. */
static const struct verb {
    const char *name;
    size_t shortest;
    bool swaps;
    bool in_ml; /* which takes whole words only */
} verbs[] = {
    {"load", 2, false, true},      {"add", 2, false, true},      {"swap", 2, true, true},
    {"switch", 2, true, true},     {"sw", 2, true, true},        {"try-load", 5, false, true},
    {"try-add", 5, false, true},   {"tryload", 4, false, true},  {"tryadd", 4, false, true},
    {"try_load", 5, false, false}, {"try_add", 5, false, false}, {"try", 3, false, false},
};

/* Sets of words, in byte order. They join those of Lmod and Environment Modules. */
static const char *const other_ml_verbs[] = {
    "add-any",   "aliases",    "append-path",  "apropos",   "av",          "avail",
    "available", "cachebuild", "cacheclear",   "cat",       "category",    "clear",
    "config",    "del",        "delete",       "describe",  "disable",     "display",
    "edit",      "gd",         "getdefault",   "help",      "info-loaded", "initadd",
    "initclear", "initlist",   "initprepend",  "initrm",    "initswitch",  "is-avail",
    "is-loaded", "is-saved",   "is-used",      "isAvail",   "isloaded",    "key",
    "keyword",   "last-error", "ld",           "lint",      "list",        "listdefault",
    "load-any",  "load_any",   "mcc",          "mod-to-sh", "ov",          "overview",
    "path",      "paths",      "prepend-path", "purge",     "r",           "refresh",
    "reload",    "remove",     "remove-path",  "reset",     "restore",     "rm",
    "s",         "save",       "savelist",     "saverm",    "saveshow",    "sd",
    "search",    "setdefault", "sh-to-mod",    "show",      "sl",          "source",
    "spider",    "stash",      "stashclear",   "stashlist", "stashpop",    "stashrm",
    "stashshow", "state",      "tablelist",    "test",      "unload",      "unuse",
    "update",    "use",        "whatis"};
static const char *const options_that_load_nothing[] = {"--help", "--show", "--version", "-?",
                                                        "-H",     "-V",     "-h",        "-v"};
static const char *const long_options_with_no_value[] = {
    "--auto",   "--force",   "--ignore-cache", "--ignore_cache", "--initial-load", "--initial_load",
    "--latest", "--no-auto", "--no-redirect",  "--no_redirect",  "--quiet",        "--redirect",
    "--silent", "--terse",   "--trace",        "--verbose"};

enum {
    WORD_SIZE = MODULES_MAX_WORD_BYTES + 1
};

struct found {
    struct module_load load;
    enum program program;
};

struct reader {
    struct arena *arena;
    bool redefined[COUNT_OF(program_names)];
    struct found *found;
    size_t count;
    const char *counted_to; /* the place in the script that is on `line` */
    size_t line;
};

/* What a command's arguments mean. */
struct call {
    const struct shell_command *command;
    const struct token *operands[SHELL_MAX_ARGUMENTS];
    size_t count;
    char verb[WORD_SIZE]; /* as written; empty in `ml gcc` */
    bool swaps;
};

static int compare_with_entry(const void *word, const void *entry)
{
    return strcmp(word, *(const char *const *)entry);
}

#define SET_HAS(set, word) bsearch(word, set, COUNT_OF(set), sizeof(*(set)), compare_with_entry)

/* Whether the word can only be a module: no expansion, glob, variant, option or path of a file. */
static bool is_module_word(const char *word)
{
    for (const char *c = word; *c; c++) {
        const bool mark =
            (*c == '/' && c[1] != '/') || *c == '.' || *c == '-' || *c == '+' || *c == '@';
        if (!lexer_is_name_character(*c) && !(mark && c > word))
            return false;
    }
    return *word != '\0';
}

static const struct verb *find_verb(enum program program, const char *word)
{
    const size_t length = strlen(word);

    for (const struct verb *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++) {
        if (verb->name[0] != word[0] || strncmp(verb->name, word, length) != 0)
            continue;
        if (program == PROGRAM_ML ? verb->in_ml && !verb->name[length] : length >= verb->shortest)
            return verb;
    }
    return NULL;
}

/* An unknown long option may have one, so the word after it is not judged. */
static bool option_takes_value(const char *option)
{
    if (option[1] != '-')
        return (option[1] == 's' || option[1] == 'w') && option[2] == '\0';
    return !strchr(option, '=') && !SET_HAS(long_options_with_no_value, option);
}

/* Takes a word that comes before any verb. Returns false if the command loads nothing. */
static bool read_possible_verb(struct call *call, const struct token *token, const char *word)
{
    const enum program program = (enum program)call->command->name;
    const struct verb *const verb = find_verb(program, word);

    if (verb) {
        stpcpy(call->verb, word);
        call->swaps = verb->swaps;
        return true;
    }
    /* `ml` finds its verb anywhere on the line, and `ml $x gcc` may well be an unload. */
    if (program == PROGRAM_MODULE || (call->count == 0 && !is_module_word(word)) ||
        SET_HAS(other_ml_verbs, word))
        return false;
    call->operands[call->count++] = token;
    return true;
}

/* Returns false if the command loads nothing. */
static bool read_call(struct call *call)
{
    const struct shell_command *const command = call->command;
    char word[WORD_SIZE];

    for (size_t i = 0; i < command->count; i++) {
        const struct token *const token = &command->arguments[i];
        if (!token_unquote(token, word, sizeof(word)))
            word[0] = '\0';

        if (word[0] == '-') {
            if (SET_HAS(options_that_load_nothing, word))
                return false;
            /* Before the verb, `-s` is Environment Modules' --silent. */
            i += option_takes_value(word) && (call->verb[0] || command->name == PROGRAM_ML);
        } else if (word[0] == '@') {
            /* `gcc @12` is one module, with a version. */
            call->count -= call->count > 0;
        } else if (call->verb[0]) {
            call->operands[call->count++] = token;
        } else if (!read_possible_verb(call, token, word)) {
            return false;
        }
    }
    return call->count > 0;
}

/* Loads come in the script's order, so each stretch of it is counted once. */
static size_t line_of(struct reader *reader, const struct token *word)
{
    for (; reader->counted_to < word->start; reader->counted_to++)
        if (*reader->counted_to == '\n')
            reader->line++;
    return reader->line;
}

static struct found *find_earlier(const struct reader *reader, const char *word)
{
    for (size_t i = 0; i < reader->count; i++)
        if (strcmp(reader->found[i].load.word, word) == 0)
            return &reader->found[i];
    return NULL;
}

static void forget(struct reader *reader, struct found *found)
{
    const struct found *const end = reader->found + reader->count;

    memmove(found, found + 1, (size_t)(end - found - 1) * sizeof(*found));
    reader->count--;
}

static void add_load(struct reader *reader, const struct call *call, const struct token *token)
{
    const enum program program = (enum program)call->command->name;
    const bool fallback = call->command->fallback;
    char word[WORD_SIZE];

    if (reader->count == MODULES_MAX_LOADS)
        return;
    if (!token_unquote(token, word, sizeof(word)) || !is_module_word(word))
        return;

    struct found *const earlier = find_earlier(reader, word);
    if (earlier && (fallback || !earlier->load.fallback))
        return;
    if (earlier)
        forget(reader, earlier);

    const char *command = program_names[program];
    if (call->verb[0])
        command = text_join(reader->arena, command, ' ', call->verb);

    const struct module_load load = {
        .word = text_clone(reader->arena, word),
        .command = text_join(reader->arena, command, ' ', word),
        .line = line_of(reader, token),
        .fallback = fallback,
    };
    *ARENA_PUSH(reader->arena, reader->found, reader->count) = (struct found){load, program};
}

static bool read_command(void *data, const struct shell_command *command)
{
    struct reader *const reader = data;
    struct call call = {.command = command};

    if (reader->redefined[command->name] || !read_call(&call))
        return false;
    for (size_t i = call.swaps ? call.count - 1 : 0; i < call.count; i++)
        add_load(reader, &call, call.operands[i]);
    return true;
}

static void read_definition(void *data, size_t name)
{
    struct reader *const reader = data;

    /* `ml` works by calling `module`. */
    reader->redefined[name] = reader->redefined[PROGRAM_ML] = true;
}

struct module_loads modules_scan(struct arena *arena, const char *script)
{
    struct reader reader = {.arena = arena, .counted_to = script, .line = 1};
    const struct shell_watch watch = {program_names, COUNT_OF(program_names), read_command,
                                      read_definition, &reader};
    struct module_loads loads = {0};

    if (script)
        shell_scan(script, &watch);
    /* A definition may come after a call, in a function that runs later. */
    for (size_t i = 0; i < reader.count; i++)
        if (!reader.redefined[reader.found[i].program])
            *ARENA_PUSH(arena, loads.items, loads.count) = reader.found[i].load;
    return loads;
}

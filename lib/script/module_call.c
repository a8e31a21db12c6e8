#include "script/module_call.h"

#include <stdlib.h>

#include "base/text.h"

enum verb_effect {
    LOADS_NOTHING,
    LOADS_ALL,
    LOADS_LAST, /* in place of the one before */
    LOADS_FIRST_FOUND
};

enum {
    NEVER = MODULE_WORD_SIZE
};

/* A verb may be cut short to so many letters. Lmod's `ml` takes no such short forms. */
static const struct verb {
    const char *name;
    size_t shortest[PROGRAM_COUNT];
    enum verb_effect effect;
} verbs[] = {
    {"load", {2, 2}, LOADS_ALL},
    {"add", {2, 3}, LOADS_ALL},
    {"swap", {2, 2}, LOADS_LAST},
    {"switch", {2, 2}, LOADS_LAST},
    {"try-load", {5, 8}, LOADS_ALL},
    {"try-add", {5, 7}, LOADS_ALL},
    {"tryload", {3, 7}, LOADS_ALL},
    {"tryadd", {4, 6}, LOADS_ALL},
    {"try_load", {5, NEVER}, LOADS_ALL},
    {"try_add", {5, NEVER}, LOADS_ALL},
    {"load-any", {8, 8}, LOADS_FIRST_FOUND},
    {"add-any", {7, 7}, LOADS_FIRST_FOUND},
    {"aliases", {NEVER, 2}, LOADS_NOTHING},
    {"available", {NEVER, 2}, LOADS_NOTHING},
    {"delete", {NEVER, 3}, LOADS_NOTHING},
    {"display", {NEVER, 2}, LOADS_NOTHING},
    {"initadd", {NEVER, 5}, LOADS_NOTHING},
    {"initlist", {NEVER, 5}, LOADS_NOTHING},
    {"initload", {NEVER, 6}, LOADS_NOTHING},
    {"initprepend", {NEVER, 5}, LOADS_NOTHING},
    {"initswap", {NEVER, 6}, LOADS_NOTHING},
    {"initswitch", {NEVER, 6}, LOADS_NOTHING},
    {"initunload", {NEVER, 8}, LOADS_NOTHING},
    {"list", {NEVER, 2}, LOADS_NOTHING},
    {"purge", {NEVER, 2}, LOADS_NOTHING},
    {"refresh", {NEVER, 3}, LOADS_NOTHING},
    {"reload", {NEVER, 3}, LOADS_NOTHING},
    {"unload", {NEVER, 4}, LOADS_NOTHING},
    {"whatis", {NEVER, 2}, LOADS_NOTHING},
};

/* The sets of words below are in byte order. */

/* Lmod's `ml` finds these anywhere on the line. */
static const char *const lmod_loading_verbs[] = {
    "add", "load", "sw", "swap", "switch", "try-add", "try-load", "tryadd", "tryload"};
static const char *const lmod_other_verbs[] = {
    "av",          "avail",      "available", "cat",        "category",   "del",       "delete",
    "describe",    "disable",    "gd",        "getdefault", "help",       "is-avail",  "is-loaded",
    "isAvail",     "isloaded",   "key",       "keyword",    "last-error", "ld",        "list",
    "listdefault", "mcc",        "ov",        "overview",   "purge",      "r",         "refresh",
    "reset",       "restore",    "rm",        "s",          "save",       "savelist",  "sd",
    "search",      "setdefault", "show",      "sl",         "spider",     "tablelist", "unload",
    "unuse",       "update",     "use",       "whatis"};
/* The `ml` of Environment Modules takes these too, as its first word. */
static const char *const tcl_other_verbs[] = {
    "append-path",  "apropos", "autoinit",    "cachebuild", "cacheclear", "clear",
    "config",       "edit",    "info-loaded", "initclear",  "initrm",     "is-saved",
    "is-used",      "lint",    "load_any",    "mod-to-sh",  "path",       "paths",
    "prepend-path", "remove",  "remove-path", "saverm",     "saveshow",   "sh-to-mod",
    "source",       "stash",   "stashclear",  "stashlist",  "stashpop",   "stashrm",
    "stashshow",    "state",   "test"};

/* Lmod takes _ and - alike in a long option. These are spelt with -. */
static const char *const options_that_load_nothing[] = {"--check-syntax",
                                                        "--checkSyntax",
                                                        "--config",
                                                        "--config-json",
                                                        "--dumpname",
                                                        "--dumpversion",
                                                        "--gitversion",
                                                        "--help",
                                                        "--miniConfig",
                                                        "--mt",
                                                        "--pod",
                                                        "--v",
                                                        "--ver",
                                                        "--version",
                                                        "--versoin",
                                                        "-?",
                                                        "-H",
                                                        "-V",
                                                        "-h"};
static const char *const options_with_a_value[] = {
    "--localvar", "--spider-timeout", "--style", "--tag", "-o", "-w"};
/* These have a value in Lmod alone. */
static const char *const options_with_a_number[] = {"--debug", "--width"};
static const char *const other_long_options[] = {"--",
                                                 "--Verbose",
                                                 "--all",
                                                 "--auto",
                                                 "--brief",
                                                 "--color",
                                                 "--contains",
                                                 "--default",
                                                 "--expert",
                                                 "--force",
                                                 "--icase",
                                                 "--ignore-cache",
                                                 "--ignore-user-rc",
                                                 "--indepth",
                                                 "--initial-load",
                                                 "--json",
                                                 "--latest",
                                                 "--loc",
                                                 "--location",
                                                 "--long",
                                                 "--no-auto",
                                                 "--no-extensions",
                                                 "--no-indepth",
                                                 "--no-pager",
                                                 "--no-redirect",
                                                 "--novice",
                                                 "--nx",
                                                 "--old-style",
                                                 "--paginate",
                                                 "--pin-versions",
                                                 "--quiet",
                                                 "--raw",
                                                 "--redirect",
                                                 "--regexp",
                                                 "--regression-testing",
                                                 "--show-hidden",
                                                 "--silent",
                                                 "--starts-with",
                                                 "--terse",
                                                 "--terse-show-extensions",
                                                 "--timer",
                                                 "--trace",
                                                 "--verbose"};

static int compare_with_entry(const void *word, const void *entry)
{
    return strcmp(word, *(const char *const *)entry);
}

#define SET_HAS(set, word)                                                                         \
    (bsearch(word, set, COUNT_OF(set), sizeof(*(set)), compare_with_entry) != NULL)

struct reading {
    const struct shell_command *command;
    size_t next; /* of its arguments */
    struct module_call *call;
    enum verb_effect effect;
};

/* Gives "" for a word that is too long, or past the last. */
static void spell_argument(const struct shell_command *command, size_t index,
                           char word[MODULE_WORD_SIZE])
{
    if (index >= command->count ||
        !token_unquote(&command->arguments[index], word, MODULE_WORD_SIZE))
        word[0] = '\0';
}

static bool is_module_word(const char *word)
{
    bool in_versions = false;

    if (!lexer_is_name_character(*word))
        return false;
    for (const char *c = word; *c; c++) {
        const bool is_mark = strchr(".-+~@", *c) || (*c == '/' && c[1] != '/');
        const bool joins_versions = in_versions && (*c == ':' || *c == ',');
        if (!lexer_is_name_character(*c) && !is_mark && !joins_versions)
            return false;
        in_versions |= *c == '@';
    }
    return true;
}

static bool has_verb(const struct reading *reading)
{
    return reading->call->verb[0] != '\0';
}

/* Steps over the option's value. Returns false if the command then loads nothing. */
static bool read_option(struct reading *reading, char *option)
{
    const bool is_long = option[1] == '-';
    char next[MODULE_WORD_SIZE];

    for (char *c = option; is_long && (c = strchr(c, '_'));)
        *c = '-';
    /* With --show, ml only prints the command that it would run. */
    const bool is_dry_run = reading->command->name == PROGRAM_ML && strcmp(option, "--show") == 0;
    if (is_dry_run || SET_HAS(options_that_load_nothing, option))
        return false;
    spell_argument(reading->command, reading->next, next);

    const bool is_next_a_number = *next && !next[strspn(next, "0123456789")];
    /* -s is --silent in Environment Modules. In Lmod it takes a style, of which one is built in. */
    const bool names_style = strcmp(option, "-s") == 0 && strcmp(next, "system") == 0;
    if (SET_HAS(options_with_a_value, option) || names_style) {
        reading->next++;
    } else if (SET_HAS(options_with_a_number, option)) {
        reading->next += is_next_a_number;
    } else if (is_long && !strchr(option, '=') && !SET_HAS(other_long_options, option)) {
        /* A newer release may have it. The next word is then its value, or perhaps ml's verb. */
        if (has_verb(reading))
            reading->next++;
        else if (reading->command->name == PROGRAM_ML)
            return false;
    }
    return true;
}

static const struct verb *find_verb(size_t program, const char *word)
{
    const size_t length = strlen(word);

    for (const struct verb *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++)
        if (length >= verb->shortest[program] && strncmp(verb->name, word, length) == 0)
            return verb;
    return NULL;
}

static void add_operand(struct reading *reading, const struct token *token)
{
    struct module_call *const call = reading->call;

    call->operands[call->count++] = (struct module_operand){.name = token};
}

/* Takes a word that comes before any verb. Returns false if the command loads nothing. */
static bool read_possible_verb(struct reading *reading, const struct token *token, const char *word)
{
    const size_t program = reading->command->name;
    const bool is_first = reading->call->count == 0;
    const struct verb *const verb =
        is_first || SET_HAS(lmod_loading_verbs, word) ? find_verb(program, word) : NULL;

    if (verb) {
        stpcpy(reading->call->verb, word);
        reading->effect = verb->effect;
        return verb->effect != LOADS_NOTHING;
    }
    if (program == PROGRAM_MODULE || SET_HAS(lmod_other_verbs, word))
        return false;

    /* `ml $x gcc` may well be an unload. */
    const bool is_literal = is_module_word(word + (word[0] == '+'));
    if (is_first && (!is_literal || SET_HAS(tcl_other_verbs, word)))
        return false;
    add_operand(reading, token);
    return true;
}

/* A variant of the module before it, in Environment Modules: "+debug", "~cuda" or "mpi=on". */
static bool is_variant(const struct reading *reading, const char *word)
{
    const bool is_switch = word[0] == '+' || (word[0] == '~' && word[1] != '/');

    return reading->call->count > 0 && (is_switch || strchr(word, '='));
}

static bool read_argument(struct reading *reading)
{
    const struct token *const token = &reading->command->arguments[reading->next];
    struct module_call *const call = reading->call;
    char word[MODULE_WORD_SIZE];

    spell_argument(reading->command, reading->next++, word);
    if (word[0] == '-')
        return read_option(reading, word);
    if (word[0] == '@' && call->count > 0)
        call->operands[call->count - 1].version = token;
    else if (is_variant(reading, word))
        return true;
    else if (has_verb(reading))
        add_operand(reading, token);
    else
        return read_possible_verb(reading, token, word);
    return true;
}

bool module_call_read(const struct shell_command *command, struct module_call *call)
{
    struct reading reading = {.command = command, .call = call, .effect = LOADS_ALL};

    call->verb[0] = '\0';
    call->count = 0;
    while (reading.next < command->count)
        if (!read_argument(&reading))
            return false;
    call->takes_first_found = reading.effect == LOADS_FIRST_FOUND;
    if (reading.effect == LOADS_LAST && call->count > 1) {
        call->operands[0] = call->operands[call->count - 1];
        call->count = 1;
    }
    return call->count > 0;
}

bool module_operand_spell(const struct module_operand *operand, char word[MODULE_WORD_SIZE])
{
    if (!token_unquote(operand->name, word, MODULE_WORD_SIZE))
        return false;
    /* To Lmod, "+gcc" is gcc. */
    if (word[0] == '+')
        memmove(word, word + 1, strlen(word));

    const size_t length = strlen(word);
    if (operand->version &&
        !token_unquote(operand->version, word + length, MODULE_WORD_SIZE - length))
        return false;
    return is_module_word(word);
}

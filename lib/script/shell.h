/* Finds where a shell script runs certain commands, in one pass and without recursion. */
#ifndef SPOLICY_SCRIPT_SHELL_H
#define SPOLICY_SCRIPT_SHELL_H

#include "script/lexer.h"

enum {
    SHELL_MAX_NESTING = 64,
    SHELL_MAX_ARGUMENTS = 256, /* those of a command past this are left out */
    SHELL_MAX_NAME_BYTES = 15
};

/* A command with a watched name. Its redirections are left out. */
struct shell_command {
    size_t name; /* an index into the watch's names */
    struct token arguments[SHELL_MAX_ARGUMENTS];
    size_t count;
    bool fallback; /* runs only if a marked command failed */
};

struct shell_watch {
    const char *const *names;
    size_t name_count;
    /* Gets each command with such a name. Returns true to mark it. */
    bool (*on_command)(void *data, const struct shell_command *command);
    /* The script makes this name a function or an alias of its own. */
    void (*on_definition)(void *data, size_t name);
    void *data;
};

/* Calls the watch's functions in the script's order. It stops quietly at a syntax error, at a
 * limit and where the script surely ends. A script in another language is not read. */
void shell_scan(const char *script, const struct shell_watch *watch);

#endif

/* Finds where a shell script runs certain commands, in one pass and without recursion. The scan
 * stops quietly at a syntax error or a limit. */
#ifndef SPOLICY_SCRIPT_SHELL_H
#define SPOLICY_SCRIPT_SHELL_H

#include "base/arena.h"
#include "script/lexer.h"
#include "script/mention.h"

enum {
    SHELL_MAX_NESTING = 64,
    SHELL_MAX_ARGUMENTS = 256, /* those of a command past this are left out */
    SHELL_NAME_COUNT = MENTION_NAME_COUNT
};

struct shell_command {
    size_t name; /* an index into the watch's names */
    struct token *arguments;
    size_t count;
    bool fallback; /* runs only if a marked command failed */
};

struct shell_watch {
    struct arena *arena;
    const char *names[SHELL_NAME_COUNT];
    /* Gets each command with such a name. Returns true to mark it. */
    bool (*on_command)(void *data, const struct shell_command *command);
    /* The script makes this name a function or an alias of its own. */
    void (*on_definition)(void *data, size_t name);
    void *data;
};

void shell_scan(const char *script, const struct shell_watch *watch);

#endif

/* What the subcommands of spolicy share. */
#ifndef SPOLICY_TOOL_COMMAND_H
#define SPOLICY_TOOL_COMMAND_H

#include <json.h>
#include <stdio.h>

#include <getopt.h>

#include "policy.h"

enum exit_status {
    EXIT_GOOD = 0,
    EXIT_FINDINGS = 1,
    EXIT_USAGE = 2
};

/* A subcommand runs inside arena_try() on `arena`. argv[0] is its name. */
struct invocation {
    struct arena *arena;
    const char *policy_path;
    int argc;
    char **argv;
    bool names_policy;              /* by -c; else the path is the controller's own */
    const struct cluster *snapshot; /* from --snapshot; may be NULL */
};

struct command {
    const char *name;
    const char *summary; /* one line */
    const char *help;    /* usage, options and examples; main() prints it for --help */
    enum exit_status (*run)(const struct invocation *invocation);
};

/* Prints "spolicy: ..." on standard error and returns EXIT_USAGE. */
enum exit_status fail(const char *format, ...) PRINTF_LIKE(1, 2);

/* For the '?' of getopt_long(), which has printed the problem: points at --help. */
enum exit_status fail_usage(const struct invocation *invocation);

/* Text from outside, made safe and short enough for a message. */
const char *shown(struct arena *arena, const char *text);

/* Loads a policy that lives as long as the arena, whether or not it has an error. `path` may be
 * its folder. */
const struct policy *load_policy(struct arena *arena, const char *path);
/* The same, for any other of the options too. */
const struct policy *load_policy_with(struct arena *arena, struct load_options options);
/* Like load_policy(), but prints the error and returns NULL if it has one. */
const struct policy *load_usable_policy(struct arena *arena, const char *path);

void print_diagnostic(struct arena *arena, FILE *stream, const char *level,
                      const struct diagnostic *diagnostic);

/* All that is left to read, up to 16 MiB. On an error the text is NULL, and errno says why. */
struct source read_to_end(struct arena *arena, FILE *stream);
struct source read_file(struct arena *arena, const char *path);

/* The wall clock, as a date of the library's. */
int64_t date_now(void);

enum colour {
    RED = 31,
    GREEN = 32,
    YELLOW = 33,
    BOLD = 1
};
/* `text` in colour if `stream` is a terminal and NO_COLOR is not set. */
const char *paint(struct arena *arena, FILE *stream, enum colour colour, const char *text);

/* JSON null for NULL, and for UNLIMITED. */
json_object *json_text(const char *text);
json_object *json_amount(int64_t amount);
json_object *json_list(const struct list *list);
/* As the keys file, line and column. */
void json_add_place(json_object *object, struct place place);
/* Prints the object on standard output and frees it. */
void json_print(json_object *object);

#endif

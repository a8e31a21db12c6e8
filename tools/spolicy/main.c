#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/spolicy/common/command.h"

extern const struct command check_command;
extern const struct command explain_command;
extern const struct command export_command;
extern const struct command import_command;
extern const struct command replay_command;
extern const struct command show_command;
extern const struct command test_command;

static const struct command *const commands[] = {
    &check_command, &explain_command, &test_command,   &replay_command,
    &show_command,  &import_command,  &export_command,
};

static void print_help(FILE *stream)
{
    fputs("Usage: spolicy [-c POLICY] SUBCOMMAND [OPTION]...\n"
          "Work with a site's Slurm policy, without submitting a job.\n\n"
          "Subcommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nOptions:\n"
          "  -c, --config POLICY  the policy file, or its folder (policy.yaml beside slurm.conf)\n"
          "  -h, --help           this text; after a subcommand, its options and examples\n"
          "  -V, --version        the version\n\n"
          "Examples:\n"
          "  spolicy import > policy.yaml\n"
          "  spolicy -c policy.yaml check --live\n"
          "  spolicy explain -- -p nextgen -N1 -n120 job.sh\n\n"
          "Exit status: 0 good or accepted, 1 findings or refused, 2 wrong usage or no usable "
          "policy.\n",
          stream);
}

static const char *default_policy(struct arena *arena)
{
    const char *const conf = getenv("SLURM_CONF");

    if (!conf || !*conf)
        return SLURM_CONFDIR "/policy.yaml";

    const char *const slash = strrchr(conf, '/');
    return text_format(arena, "%.*spolicy.yaml", slash ? (int)(slash + 1 - conf) : 0, conf);
}

static bool wants_help(const struct invocation *invocation)
{
    for (char **word = invocation->argv + 1; *word && strcmp(*word, "--") != 0; word++)
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0)
            return true;
    return false;
}

static enum exit_status run_command(const struct invocation *invocation)
{
    struct guess guess = {.word = invocation->argv[0]};

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        guess_offer(&guess, commands[i]->name);
        if (strcmp(commands[i]->name, guess.word) != 0)
            continue;
        if (wants_help(invocation)) {
            fputs(commands[i]->help, stdout);
            return EXIT_GOOD;
        }
        optind = 0; /* glibc then starts afresh */
        return commands[i]->run(invocation);
    }
    return fail("There is no subcommand \"%s\".%s See spolicy --help.",
                shown(invocation->arena, guess.word), guess_hint(invocation->arena, &guess));
}

static enum exit_status dispatch(struct arena *arena, int argc, char **argv)
{
    static const struct option options[] = {{"config", required_argument, NULL, 'c'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'V'},
                                            {0}};
    const char *path = default_policy(arena);

    for (int letter; (letter = getopt_long(argc, argv, "+c:hV", options, NULL)) != -1;) {
        switch (letter) {
        case 'c':
            path = optarg;
            break;
        case 'h':
            print_help(stdout);
            return EXIT_GOOD;
        case 'V':
            puts(PACKAGE_STRING);
            return EXIT_GOOD;
        default:
            return fail("See spolicy --help.");
        }
    }
    if (optind == argc) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    return run_command(&(struct invocation){arena, path, argc - optind, argv + optind});
}

struct program {
    struct arena arena;
    int argc;
    char **argv;
    enum exit_status status;
};

static void run_program(void *data)
{
    struct program *const program = data;

    program->status = dispatch(&program->arena, program->argc, program->argv);
}

int main(int argc, char **argv)
{
    struct program program = {.argc = argc, .argv = argv};

    if (!arena_try(&program.arena, run_program, &program))
        program.status = fail("Out of memory.");
    arena_free(&program.arena);
    if (fflush(stdout) != 0 || ferror(stdout))
        program.status = fail("Cannot write the output: %s.", strerror(errno));
    return (int)program.status;
}

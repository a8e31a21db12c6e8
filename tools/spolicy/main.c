#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tools/spolicy/common/command.h"
#include "view/snapshot.h"

extern const struct command check_command;
extern const struct command explain_command;
extern const struct command export_command;
extern const struct command import_command;
extern const struct command init_command;
extern const struct command replay_command;
extern const struct command report_command;
extern const struct command show_command;
extern const struct command snapshot_command;
extern const struct command status_command;
extern const struct command test_command;

static const struct command *const commands[] = {
    &check_command,  &explain_command,  &test_command,   &replay_command,
    &status_command, &report_command,   &show_command,   &init_command,
    &import_command, &snapshot_command, &export_command,
};

static void print_help(FILE *stream)
{
    fputs("Usage: spolicy [-c POLICY] [--snapshot FILE] SUBCOMMAND [OPTION]...\n"
          "Work with a site's Slurm policy, without submitting a job.\n\n"
          "Subcommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n"
          "Options:\n"
          "  -c, --config POLICY  the policy file, or its folder (policy.yaml beside slurm.conf)\n"
          "  --snapshot FILE      use this output of \"spolicy snapshot\" in place of a cluster\n"
          "  -h, --help           this text; after a subcommand, its options and examples\n"
          "  -V, --version        the version\n\n"
          "Examples:\n"
          "  spolicy init > policy.yaml\n"
          "  spolicy -c policy.yaml check --live\n"
          "  spolicy explain -- -p nextgen -N1 -n120 job.sh\n\n"
          "Exit status: 0 good or accepted, 1 problems found or refused, 2 wrong usage or no "
          "usable policy.\n",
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

/* Returns false, having said why, if the file is no snapshot. */
static bool load_snapshot(struct invocation *invocation, const char *path)
{
    struct diagnostic error;

    invocation->snapshot = snapshot_load(invocation->arena, path, &error);
    if (!invocation->snapshot)
        print_diagnostic(invocation->arena, stderr, "error", &error);
    return invocation->snapshot != NULL;
}

static enum exit_status dispatch(struct arena *arena, int argc, char **argv)
{
    static const struct option options[] = {{"config", required_argument, NULL, 'c'},
                                            {"snapshot", required_argument, NULL, 's'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'V'},
                                            {0}};
    struct invocation invocation = {.arena = arena, .policy_path = default_policy(arena)};
    const char *snapshot_path = NULL;

    for (int letter; (letter = getopt_long(argc, argv, "+c:hV", options, NULL)) != -1;) {
        switch (letter) {
        case 'c':
            invocation.policy_path = optarg;
            invocation.names_policy = true;
            break;
        case 's':
            snapshot_path = optarg;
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
    invocation.argc = argc - optind;
    invocation.argv = argv + optind;
    if (snapshot_path && !load_snapshot(&invocation, snapshot_path))
        return EXIT_USAGE;
    return run_command(&invocation);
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

/* spolicy explain: what would become of this sbatch command, and why? */
#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "explanation.h"
#include "tools/spolicy/common/person.h"
#include "tools/spolicy/common/submit.h"
#include "tools/spolicy/live/accounting.h"
#include "tools/spolicy/live/cluster.h"

struct request {
    const char *user;
    const char *account;
    const char *qos;
    const char *groups;
    const char *date;
    const char *command;
    enum job_origin origin;
    bool json;
    bool has_snapshot; /* so nothing is asked of this machine's cluster */
    struct list words;
};

static enum exit_status read_arguments(const struct invocation *invocation, struct request *request)
{
    static const struct option options[] = {{"user", required_argument, NULL, 0},
                                            {"default-account", required_argument, NULL, 1},
                                            {"default-qos", required_argument, NULL, 2},
                                            {"groups", required_argument, NULL, 3},
                                            {"date", required_argument, NULL, 4},
                                            {"command", required_argument, NULL, 5},
                                            {"json", no_argument, NULL, 'j'},
                                            {0}};
    const char **const values[] = {&request->user,   &request->account, &request->qos,
                                   &request->groups, &request->date,    &request->command};

    for (int option;
         (option = getopt_long(invocation->argc, invocation->argv, "+", options, NULL)) != -1;) {
        if (option == '?') {
            fail(
                "sbatch's own options go after a \"--\". -c and --snapshot go before \"explain\".");
            return fail_usage(invocation);
        }
        if (option < (int)COUNT_OF(values))
            *values[option] = optarg;
        else
            request->json = true;
    }

    size_t command = 0;
    while (request->command && strcmp(request->command, command_names[command]) != 0)
        if (++command == COMMAND_COUNT)
            return fail("--command takes sbatch, salloc, srun, step or scrontab.");
    request->origin = command_origins[command];
    for (int i = optind; i < invocation->argc; i++)
        list_add(invocation->arena, &request->words, invocation->argv[i]);
    return EXIT_GOOD;
}

/* The user need not exist here: a policy is often tried out away from its cluster. */
static void identify(struct arena *arena, const struct policy *policy,
                     const struct request *request, struct context *context, struct list *notes)
{
    const struct passwd *const entry = request->user ? getpwnam(request->user) : getpwuid(getuid());

    context->uid = entry ? (int64_t)entry->pw_uid : -1;
    context->user = entry ? text_clone(arena, entry->pw_name) : request->user;
    if (request->groups)
        context->groups = list_split(arena, request->groups, ",");
    else if (entry)
        context->groups = person_groups(arena, context->user);
    else if (policy->facts_used & FACT_GROUPS)
        list_add(arena, notes,
                 "The user is unknown here, and so has no groups. Give them with --groups.");
    context->group = context->groups.count > 0 ? context->groups.items[0] : NULL;
}

/* What the options leave open is asked of slurmdbd, if it matters. */
static void find_association(struct arena *arena, const struct policy *policy,
                             const struct request *request, struct context *context)
{
    /* Slurm's own limits and access lists go by the account and the QOS too. */
    const bool has_accounting = context->cluster && context->cluster->has_accounting;
    const bool wants_account =
        !request->account && (has_accounting || (policy->facts_used & FACT_DEFAULT_ACCOUNT));
    const bool wants_qos =
        !request->qos && (has_accounting || (policy->facts_used & FACT_DEFAULT_QOS));
    if ((wants_account || wants_qos) && !request->has_snapshot)
        accounting_identify(arena, context->user, context);
    if (request->account)
        context->default_account = text_lower(arena, request->account);
    if (request->qos)
        context_set_default_qos(arena, context, request->qos);
}

static enum exit_status read_script(struct arena *arena, const char *path, const char **script)
{
    const struct source source = read_file(arena, path);
    const char *problem = NULL;

    *script = source.text;
    if (!*script)
        return fail("Cannot read %s: %s.", path, strerror(errno));
    if (strlen(*script) < source.length)
        problem = "it holds a NUL byte";
    else if (text_starts_with(*script, "\xef\xbb\xbf"))
        problem = "it starts with a byte order mark, not with #!";
    else if (!text_starts_with(*script, "#!"))
        problem = "its first line does not start with #!";
    else if (strstr(*script, "\r\n"))
        problem = "it has DOS line breaks (CRLF)";
    return problem ? fail("sbatch refuses %s, because %s.", path, problem) : EXIT_GOOD;
}

/* Its name without the domain, as Slurm records it. */
static const char *this_host(struct arena *arena)
{
    char name[HOST_NAME_MAX + 1] = "";

    gethostname(name, HOST_NAME_MAX);
    return text_copy(arena, name, strcspn(name, "."));
}

static enum exit_status read_submission(struct sbatch_reader *reader, const struct request *request,
                                        struct submission *submission)
{
    const bool batch = request->origin == ORIGIN_BATCH;
    const char *script = NULL;
    char *const here = getcwd(NULL, 0);
    struct list rest;

    arena_defer(reader->arena, free, here);
    reader->directory = here;
    reader->host = this_host(reader->arena);
    if (!sbatch_find_script(reader, &request->words, &rest))
        return fail("%s", reader->error);
    if (rest.count > 0 && batch && read_script(reader->arena, rest.items[0], &script) != EXIT_GOOD)
        return EXIT_USAGE;
    if (!sbatch_read(reader, &request->words, batch ? environ : NULL, script, request->origin,
                     submission))
        return fail("%s", reader->error);
    return EXIT_GOOD;
}

static void note_missing_facts(struct arena *arena, const struct job *job,
                               const struct context *context, struct explanation *explanation)
{
    if (!job_has(job, OPT_PARTITION) && !context->default_partition && !context->cluster &&
        explanation->policy->site.partition_count > 0)
        list_add_new(arena, &explanation->notes,
                     "The job names no partition, and the policy has no default_partition.");
    if (!job_has(job, OPT_ACCOUNT) && !context->default_account &&
        (explanation->policy->facts_used & FACT_DEFAULT_ACCOUNT))
        list_add_new(arena, &explanation->notes,
                     "The default account is unknown here. Give it with --default-account.");
}

/* A policy that is named may be another cluster's, so this machine's is not asked about it. */
static const struct cluster *cluster_for(const struct invocation *invocation, struct list *notes)
{
    if (invocation->snapshot || invocation->names_policy)
        return invocation->snapshot;

    const struct cluster *const cluster = cluster_ask_quietly(invocation->arena);
    if (!cluster)
        list_add(invocation->arena, notes,
                 "No cluster answered, so Slurm's own nodes and limits were not checked.");
    return cluster;
}

static enum exit_status run(const struct invocation *invocation)
{
    struct arena *const arena = invocation->arena;
    struct context context = {.now = date_now(), .trace = true};
    struct request request = {.has_snapshot = invocation->snapshot != NULL};
    struct submission submission = {0};
    bool whole_day;

    if (read_arguments(invocation, &request) != EXIT_GOOD)
        return EXIT_USAGE;

    const char *const problem =
        request.date ? date_parse(request.date, &context.now, &whole_day) : NULL;
    if (problem)
        return fail("--date: %s", problem);

    struct explanation explanation = {.policy = load_usable_policy(arena, invocation->policy_path)};
    if (!explanation.policy)
        return EXIT_USAGE;

    context_set_cluster(&context, explanation.policy, cluster_for(invocation, &explanation.notes));

    struct sbatch_reader reader = submit_reader(arena, explanation.policy, &context);
    if (read_submission(&reader, &request, &submission) != EXIT_GOOD)
        return EXIT_USAGE;
    for (size_t i = 0; i < reader.warnings.count; i++)
        list_add(arena, &explanation.notes, reader.warnings.items[i]);
    for (size_t i = 0; i < reader.notes.count; i++)
        list_add(arena, &explanation.notes, reader.notes.items[i]);
    identify(arena, explanation.policy, &request, &context, &explanation.notes);
    find_association(arena, explanation.policy, &request, &context);
    for (size_t i = 0; i < submission.count; i++) {
        struct component *const component =
            ARENA_PUSH(arena, explanation.components, explanation.count);
        component->asked = &submission.components[i];
        submit_judge(arena, explanation.policy, component->asked, &context, &component->verdict);
        if (!component->verdict.refused)
            component->usage =
                policy_usage(arena, explanation.policy, &component->verdict.job, &context);
        if (component->verdict.is_exempt)
            list_add_new(arena, &explanation.notes,
                         "The policy exempts this user. Name another with --user.");
        else
            note_missing_facts(arena, component->asked, &context, &explanation);
    }
    (request.json ? explanation_print_json : explanation_print)(arena, &explanation);
    return explanation_refuses(&explanation) ? EXIT_FINDINGS : EXIT_GOOD;
}

const struct command explain_command = {
    "explain",
    "say what would become of an sbatch command, and why",
    "Usage: spolicy explain [OPTION...] -- SBATCH_OPTION... [SCRIPT [ARGUMENT...]]\n"
    "Judge a request without submitting it. SBATCH_* variables and the script's #SBATCH lines\n"
    "count as they do for sbatch. Exit 1 if the job is refused.\n"
    "The running cluster is asked for its nodes and settings, unless -c or --snapshot is given.\n\n"
    "  --user NAME             submit as this user, not as yourself\n"
    "  --date DATE             submit on this date, such as 2025-03-31 or '2025-03-31 18:00'\n"
    "  --default-account NAME  the user's default account, where slurmdbd cannot be asked\n"
    "  --default-qos NAME      the user's default QOS, likewise\n"
    "  --groups A,B            the user's Unix groups, the primary one first\n"
    "  --command NAME          submit with salloc, srun or scrontab, or as a step of a job\n"
    "  --json                  print JSON\n\n"
    "Examples:\n"
    "  spolicy explain -- -p nextgen -N1 -n120 job.sh\n"
    "  spolicy explain --user carol --json -- -p quad --gpus=2\n",
    run,
};

/* spolicy export: the policy as a page for users, or as settings for Slurm. */
#include "export.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "plugins/common/release.h"
#include "tools/spolicy/live/cluster.h"

static const struct {
    const char *name;
    void (*write)(const struct export_request *request);
} forms[] = {{"docs", export_docs}, {"slurm", export_slurm}, {"sacctmgr", export_sacctmgr}};

bool is_plain_word(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_' && (c == name || !strchr("-.+", *c)))
            return false;
    return *name;
}

void add_setting(struct arena *arena, struct list *settings, const char *key, const char *value)
{
    list_add(arena, settings, text_format(arena, "%s=%s", key, value));
}

void add_count(struct arena *arena, struct list *settings, const char *key, int64_t count)
{
    if (count < UNLIMITED)
        add_setting(arena, settings, key, text_format(arena, "%" PRId64, count));
}

/* A policy that leaves its nodes to Slurm has no reserve or page without them. */
static const struct cluster *cluster_for(const struct invocation *invocation,
                                         const struct policy *policy)
{
    const bool lacks_nodes = policy->site.node_type_count == 0;

    if (!invocation->snapshot && invocation->names_policy && lacks_nodes)
        return cluster_ask_quietly(invocation->arena);
    return cluster_for_tables(invocation, policy);
}

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option options[] = {
        {"qos", required_argument, NULL, 'q'}, {"release", required_argument, NULL, 'r'}, {0}};
    const struct cluster *const snapshot = invocation->snapshot;
    struct export_request request = {.arena = invocation->arena,

                                     .release = release_of(snapshot ? snapshot->release : NULL)};

    for (int c; (c = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;) {
        if (c == '?')
            return fail_usage(invocation);
        if (c == 'r' && !release_parse(optarg, &request.release))
            return fail("--release takes a Slurm release, such as 24.11.");
        if (c == 'q' && !is_plain_word(request.qos = optarg))
            return fail("--qos takes a name of letters, digits, \"_\", \"-\" and \".\".");
    }
    for (size_t i = 0; optind + 1 == invocation->argc && i < COUNT_OF(forms); i++) {
        if (strcmp(forms[i].name, invocation->argv[optind]) != 0)
            continue;
        request.policy = load_usable_policy(request.arena, invocation->policy_path);
        if (!request.policy)
            return EXIT_USAGE;
        request.cluster = cluster_for(invocation, request.policy);
        forms[i].write(&request);
        return EXIT_GOOD;
    }
    return fail("export takes one of docs, slurm and sacctmgr.");
}

const struct command export_command = {
    "export",
    "write the users' page, slurm.conf lines or sacctmgr commands",
    "Usage: spolicy export docs|slurm|sacctmgr [OPTION]...\n"
    "Print the policy in another form. Nothing is run or changed.\n\n"
    "  docs      the site's page for its users, in Markdown\n"
    "  slurm     the slurm.conf settings for what Slurm can enforce by itself\n"
    "  sacctmgr  commands that put the totals per user and per account in a QOS\n\n"
    "  --qos NAME       keep the totals in this partition QOS, not in the QOS \"normal\"\n"
    "  --release YY.MM  write for this Slurm release, not the snapshot's or this build's\n\n"
    "Examples:\n"
    "  spolicy export docs > limits.md\n"
    "  spolicy export slurm --release 24.11\n"
    "  spolicy export sacctmgr > limits.sh && less limits.sh && sh limits.sh\n",
    run,
};

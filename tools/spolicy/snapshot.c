/* spolicy snapshot: the cluster view as JSON, for use away from the cluster. */
#include "view/snapshot.h"

#include "tools/spolicy/live/cluster.h"

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option no_options[] = {{0}};

    if (getopt_long(invocation->argc, invocation->argv, "", no_options, NULL) != -1)
        return fail_usage(invocation);
    if (optind < invocation->argc)
        return fail("snapshot takes no argument. It prints to standard output.");

    const struct cluster *const cluster = cluster_get_with_names(invocation);
    if (!cluster)
        return EXIT_USAGE;
    fputs(snapshot_write(invocation->arena, cluster), stdout);
    return EXIT_GOOD;
}

const struct command snapshot_command = {
    "snapshot",
    "print what Slurm knows of the cluster, for use with --snapshot",
    "Usage: spolicy snapshot\n"
    "Print the running cluster's nodes, partitions, reservations and QOS as JSON.\n"
    "With --snapshot, a subcommand uses that file in place of a cluster.\n\n"
    "Examples:\n"
    "  spolicy snapshot > cluster.json\n"
    "  spolicy --snapshot cluster.json -c policy.yaml test\n",
    run,
};

#include "plugins/common/quirks.h"

#include "plugins/common/release.h"

#define RELEASE(year, month) SLURM_VERSION_NUM(year, month, 0)

/* test/cluster/quirks.bats shows whether a release's own scheduler agrees with these. */
static struct scheduler_quirks quirks_of(long release)
{
    const bool keeps_to_tasks_per_node = release >= RELEASE(24, 11) && release < RELEASE(25, 11);

    return (struct scheduler_quirks){
        .fills_tasks_per_node = !keeps_to_tasks_per_node,
        .pools_leftover_cpus = release < RELEASE(23, 2),
        .loses_socket_gpus = release < RELEASE(24, 5),
        .loses_task_gpus = release < RELEASE(24, 11),
        .loses_a_thread = release < RELEASE(23, 2),
        .strands_overcommitted_tasks = release >= RELEASE(24, 11),
        .pads_cpus_per_gpu = release >= RELEASE(24, 11),
        .counts_tasks_of_missing_gpu = release >= RELEASE(23, 2) && release < RELEASE(25, 5),
        .takes_all_listed_nodes = release < RELEASE(23, 2),
        .needs_even_gpus = release >= RELEASE(24, 5),
        .exceeds_tasks_per_node = !keeps_to_tasks_per_node,
        /* These were read in the source of every release. */
        .hint_yields_to_sockets = release >= RELEASE(25, 11),
        .mail_types_add_up = release < RELEASE(25, 5),
        .refuses_two_sharings = release >= RELEASE(23, 2),
        .refuses_gpus_twice = release >= RELEASE(26, 5),
        .sends_arbitrary_hosts = release >= RELEASE(23, 11),
        .ignores_tres_with_equals = release < RELEASE(23, 11),
        .update_merges_gres = release < RELEASE(23, 2),
    };
}

struct scheduler_quirks quirks_of_this_release(void)
{
    return quirks_of(SLURM_VERSION_NUMBER);
}

struct scheduler_quirks quirks_of_release(const char *release)
{
    return quirks_of(release_of(release));
}

#include "plugins/common/quirks.h"

#include "plugins/common/release.h"

#define RELEASE(year, month) SLURM_VERSION_NUM(year, month, 0)

/* A workaround costs little where it is not needed, and a missing one breaks the policy. So a quirk
 * is taken to reach from the release that showed it up to the next one that was seen without it. */
static struct scheduler_quirks quirks_of(long release)
{
    const bool like_22_05 = release < RELEASE(24, 11);
    const bool like_24_11 = release >= RELEASE(23, 2);
    const bool like_26_05 = release >= RELEASE(25, 5);

    return (struct scheduler_quirks){
        .fills_tasks_per_node = like_22_05 || like_26_05,
        .pools_leftover_cpus = like_22_05,
        .loses_socket_gpus = like_22_05,
        .loses_a_thread = like_22_05,
        .strands_overcommitted_tasks = like_24_11,
        .needs_even_gpus = like_24_11,
        .exceeds_tasks_per_node = like_22_05 || like_26_05,
        /* These were read in the source of every release. */
        .hint_yields_to_sockets = release >= RELEASE(25, 11),
        .mail_types_add_up = release < RELEASE(25, 5),
        .refuses_two_sharings = release >= RELEASE(23, 2),
        .refuses_gpus_twice = release >= RELEASE(26, 5),
        .sends_arbitrary_hosts = release >= RELEASE(23, 11),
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

#include "cluster.h"

#include <stdlib.h>
#include <unistd.h>

#include "accounting.h"
#include "child.h"
#include "plugins/common/host.h"
#include "plugins/view/reader.h"
#include "view/snapshot.h"

enum {
    QUIET_ANSWER_SECONDS = 5
};

const char *slurm_conf_path(void)
{
    const char *const paths[] = {SLURM_CONFDIR "/slurm.conf", "/run/slurm/conf/slurm.conf"};
    const char *const given = getenv("SLURM_CONF");

    if (given)
        return access(given, R_OK) == 0 ? given : NULL;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (access(paths[i], R_OK) == 0)
            return paths[i];
    return NULL;
}

bool slurm_is_configured(void)
{
    return slurm_conf_path() || (!getenv("SLURM_CONF") && getenv("SLURM_CONF_SERVER"));
}

uid_t slurm_user(void)
{
    return slurm_conf.slurm_user_id;
}

static bool inside_libslurm;

/* libslurm exits with 1 on a bad slurm.conf, which a script would take for findings. */
static void exit_as_usage_error(void)
{
    if (inside_libslurm)
        _exit(EXIT_USAGE);
}

/* Returns NULL, having said why, if Slurm cannot be asked. */
static const struct cluster *ask(struct arena *arena)
{
    const char *problem = NULL;

    if (!slurm_is_configured()) {
        fail("This machine has no slurm.conf. Run this on the cluster, or set SLURM_CONF "
             "(SLURM_CONF_SERVER on a configless one), or give --snapshot.");
        return NULL;
    }
    atexit(exit_as_usage_error);
    inside_libslurm = true;
    slurm_init(NULL);

    const struct cluster *cluster = reader_read_nodes(arena, &problem);
    if (cluster)
        cluster = reader_complete(arena, cluster, &problem);
    inside_libslurm = false;
    if (!cluster)
        fail("Cannot ask slurmctld: %s.", problem);
    return cluster;
}

const struct cluster *cluster_get(const struct invocation *invocation)
{
    return invocation->snapshot ? invocation->snapshot : ask(invocation->arena);
}

static void release_licenses(void *data)
{
    license_info_msg_t *const answer = *(license_info_msg_t **)data;

    if (answer)
        slurm_free_license_info_msg(answer);
}

static struct list ask_licenses(struct arena *arena)
{
    license_info_msg_t **const answer = ARENA_NEW(arena, license_info_msg_t *, 1);
    struct list names = {0};

    arena_defer(arena, release_licenses, answer);
    if (slurm_load_licenses(0, answer, SHOW_ALL) != SLURM_SUCCESS || !*answer)
        return names;
    for (size_t i = 0; i < (*answer)->num_lic; i++)
        if ((*answer)->lic_array[i].name)
            list_add(arena, &names, text_clone(arena, (*answer)->lic_array[i].name));
    list_sort(&names);
    return names;
}

const struct cluster *cluster_get_with_names(const struct invocation *invocation)
{
    struct arena *const arena = invocation->arena;
    const struct cluster *const cluster = cluster_get(invocation);

    if (!cluster || invocation->snapshot)
        return cluster;

    struct cluster *const named = ARENA_NEW(arena, struct cluster, 1);
    *named = *cluster;
    named->licenses = ask_licenses(arena);
    if (cluster->has_accounting)
        named->accounts = accounting_accounts(arena);
    return named;
}

static void write_snapshot(struct arena *arena, __attribute__((unused)) const char *subject,
                           FILE *answer)
{
    const struct cluster *const cluster = ask(arena);

    if (cluster)
        fputs(snapshot_write(arena, cluster), answer);
}

const struct cluster *cluster_ask_quietly(struct arena *arena)
{
    struct source *const answer = ARENA_NEW(arena, struct source, 1);
    struct diagnostic error;

    if (!slurm_is_configured())
        return NULL;
    *answer = ask_in_child(arena, write_snapshot, NULL, QUIET_ANSWER_SECONDS);
    answer->path = "slurmctld";
    return answer->length > 0 ? snapshot_read(arena, answer, &error) : NULL;
}

const struct cluster *cluster_for_tables(const struct invocation *invocation,
                                         const struct policy *policy)
{
    if (invocation->snapshot || invocation->names_policy)
        return invocation->snapshot;
    if (policy->site.hardware_source != HARDWARE_FROM_SLURM)
        return NULL;
    return cluster_ask_quietly(invocation->arena);
}

/* A limit that only the policy sets is no difference: enforcing it is the plugin's work. */
#include "compare.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "live.h"
#include "tools/spolicy/common/overview.h"

enum {
    MAX_INCLUDE_DEPTH = 8
};

void differ(const struct comparison *comparison, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *const text = text_vformat(comparison->arena, format, arguments);
    va_end(arguments);
    list_add(comparison->arena, comparison->differences,
             text_printable(comparison->arena, text, SIZE_MAX));
}

static void compare_limits(const struct comparison *comparison, const struct partition *row,
                           const struct live_partition *live)
{
    const struct {
        const char *key;
        const char *(*format)(struct arena *arena, int64_t amount);
        int64_t policy;
        int64_t slurm;
        bool is_default; /* then Slurm's applies where the policy has none */
    } limits[] = {
        {"max_time", duration_format, row->max_time_min, live->max_time_min, false},
        {"max_nodes", count_format, row->max_nodes, live->max_nodes, false},
        {"default_time", duration_format, partition_default_time(row), live->default_time_min,
         true},
        {"default_memory_per_core", size_format, row->default_memory_per_core_mib,
         live->default_memory_per_core_mib, true},
    };

    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const bool in_policy = stated(limits[i].policy);
        if (limits[i].slurm < UNLIMITED && limits[i].slurm != limits[i].policy &&
            (in_policy || !limits[i].is_default))
            differ(comparison, "Partition %s: %s is %s in the policy, and %s in Slurm.", live->name,
                   limits[i].key,
                   in_policy ? limits[i].format(comparison->arena, limits[i].policy) : "unlimited",
                   limits[i].format(comparison->arena, limits[i].slurm));
    }
    if (live->exclusive && row->whole_nodes == WHOLE_NODES_OFF)
        differ(comparison,
               "Partition %s gives whole nodes in Slurm, and has no whole_nodes in the policy.",
               live->name);
}

static void compare_partitions(const struct comparison *comparison)
{
    const struct site *const site = &comparison->policy->site;
    const struct live_cluster *const cluster = comparison->cluster;
    bool *const found = ARENA_NEW(comparison->arena, bool, site->partition_count);

    for (size_t i = 0; i < cluster->partition_count; i++) {
        const struct live_partition *const live = &cluster->partitions[i];
        const struct partition *const row = site_partition(site, live->name);
        if (!row->name) {
            if (site->partition_count > 0)
                differ(comparison, "Partition %s is in Slurm, and not in the policy.", live->name);
            continue;
        }
        found[row - site->partitions] = true;
        compare_nodes(comparison, row, live);
        compare_limits(comparison, row, live);
    }
    for (size_t i = 0; i < site->partition_count; i++)
        if (!found[i])
            differ(comparison, "Partition %s is in the policy, and not in Slurm.",
                   site->partitions[i].name);
}

static bool names_policy(struct arena *arena, const char *plugins)
{
    const struct list names = list_split(arena, plugins, ",");

    return list_has(&names, "policy") || list_has(&names, "job_submit/policy") ||
           list_has(&names, "cli_filter/policy");
}

/* `pattern` is relative to the folder of `beside`. */
static bool loads_spank(struct arena *arena, const char *beside, const char *pattern, int depth)
{
    const char *const slash = strrchr(beside, '/');
    glob_t files = {0};
    bool found = false;

    if (*pattern != '/' && slash)
        pattern = text_format(arena, "%.*s/%s", (int)(slash - beside), beside, pattern);
    glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc && depth < MAX_INCLUDE_DEPTH; i++) {
        const struct list lines = list_split(arena, read_file(arena, files.gl_pathv[i]).text, "\n");
        for (size_t j = 0; j < lines.count && !found; j++) {
            const struct list words = list_split(arena, lines.items[j], " \t");
            if (words.count >= 2 && *words.items[0] != '#')
                found = strcasecmp(words.items[0], "include") == 0
                            ? loads_spank(arena, files.gl_pathv[i], words.items[1], depth + 1)
                            : text_glob("*spank_policy.so", words.items[1]);
        }
    }
    globfree(&files);
    return found;
}

static bool needs_spank(const struct policy *policy)
{
    const struct site *const site = &policy->site;
    bool needed = policy->option_count > 0 || site->defaults.env_count > 0 ||
                  site->defaults.modules_at_runtime;

    for (size_t i = 0; i < site->partition_count; i++)
        needed |= site->partitions[i].env_count > 0 || site->partitions[i].modules_at_runtime;
    return needed;
}

static void compare_plugins(const struct comparison *comparison)
{
    struct arena *const arena = comparison->arena;
    const struct live_cluster *const cluster = comparison->cluster;
    const char *const conf = slurm_conf_path();

    if (!names_policy(arena, cluster->job_submit_plugins))
        differ(comparison, "JobSubmitPlugins lacks \"policy\", so nothing is enforced.");
    if (comparison->policy->has_client_rules && !names_policy(arena, cluster->cli_filter_plugins))
        differ(comparison, "CliFilterPlugins lacks \"policy\", so the rules marked \"at: client\" "
                           "do not run.");
    /* Without a slurm.conf here, there is no plugstack.conf to read either. */
    if (conf && needs_spank(comparison->policy) &&
        !loads_spank(arena, conf, cluster->plugstack ? cluster->plugstack : "plugstack.conf", 0))
        differ(comparison, "plugstack.conf lacks spank_policy.so, which the policy's options, env "
                           "and enforce_at_runtime need.");
}

static int64_t qos_total(const struct live_qos *qos, bool account, size_t index)
{
    return totals_get(account ? &qos->account : &qos->user, index);
}

/* Which QOS should hold a total is the site's choice, so any will do. */
static void compare_totals(const struct comparison *comparison)
{
    const struct site *const site = &comparison->policy->site;
    const struct live_qos wanted = {NULL, totals_in_cpus(site, site->user_limits),
                                    totals_in_cpus(site, site->account_limits)};
    struct live_qos *qos = NULL;

    if (!totals_any(&wanted.user) && !totals_any(&wanted.account))
        return;

    const size_t count = cluster_read_qos(comparison->arena, comparison->cluster, &qos);
    struct list unheld = {0};
    for (size_t i = 0; i < (size_t)2 * TOTAL_COUNT; i++) {
        const bool account = i >= TOTAL_COUNT;
        const size_t index = i % TOTAL_COUNT;
        const int64_t limit = qos_total(&wanted, account, index);
        const struct live_qos *holder = NULL;
        for (size_t j = 0; j < count; j++) {
            const int64_t held = qos_total(&qos[j], account, index);
            holder = held == limit || (!holder && held < UNLIMITED) ? &qos[j] : holder;
        }

        const char *const key = text_format(comparison->arena, "%s.%s",
                                            account ? "account" : "user", total_keys[index]);
        if (limit < UNLIMITED && !holder)
            list_add(comparison->arena, &unheld, key);
        else if (limit < UNLIMITED && qos_total(holder, account, index) != limit)
            differ(comparison, "limits.%s is %" PRId64 " in the policy, and %" PRId64 " in QOS %s.",
                   key, limit, qos_total(holder, account, index), holder->name);
    }
    if (unheld.count > 0)
        fprintf(stderr,
                "spolicy: note: No QOS counts these limits over many jobs: %s. See "
                "\"spolicy export sacctmgr\".\n",
                list_join(comparison->arena, &unheld, ", "));
}

enum exit_status live_compare(struct arena *arena, const struct policy *policy,
                              struct list *differences)
{
    const struct live_cluster *const cluster = cluster_read(arena, true);
    const struct comparison comparison = {arena, policy, cluster, differences};
    const size_t before = differences->count;

    if (!cluster)
        return EXIT_USAGE;
    if (policy->cluster && cluster->name && strcasecmp(policy->cluster, cluster->name) != 0)
        differ(&comparison, "The cluster is %s in the policy, and %s in Slurm.", policy->cluster,
               cluster->name);
    if (policy->default_partition &&
        !text_equal(policy->default_partition, cluster->default_partition))
        differ(&comparison, "The default partition is %s in the policy, and %s in Slurm.",
               policy->default_partition,
               cluster->default_partition ? cluster->default_partition : "none");
    compare_plugins(&comparison);
    compare_partitions(&comparison);
    compare_totals(&comparison);
    return differences->count > before ? EXIT_FINDINGS : EXIT_GOOD;
}

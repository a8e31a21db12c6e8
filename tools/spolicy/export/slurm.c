/* The parts of a policy that slurm.conf and slurmdbd can hold. */
#include <inttypes.h>

#include "export.h"
#include "plugins/common/release.h"
#include "tools/spolicy/common/overview.h"

static void add_setting(struct arena *arena, struct list *settings, const char *key,
                        const char *value)
{
    list_add(arena, settings, text_format(arena, "%s=%s", key, value));
}

static void add_count(struct arena *arena, struct list *settings, const char *key, int64_t count)
{
    if (count < UNLIMITED)
        add_setting(arena, settings, key, text_format(arena, "%" PRId64, count));
}

/* Slurm would refuse what a check only warns of. */
static bool enforces(const struct policy *policy, enum check_id check)
{
    return policy->mode == MODE_ENFORCE && policy->site.check_modes[check] == MODE_ENFORCE;
}

static struct list partition_settings(const struct export_request *request,
                                      const struct partition *partition)
{
    struct arena *const arena = request->arena;
    const struct policy *const policy = request->policy;
    struct list settings = {0};
    const int64_t threads = hardware_most_threads(&partition->hardware);

    if (partition->name && text_equal(partition->name, policy->default_partition))
        add_setting(arena, &settings, "Default", "YES");
    if (stated(partition->default_time_min))
        add_setting(arena, &settings, "DefaultTime",
                    duration_format(arena, partition_default_time(partition)));
    if (stated(partition->max_time_min) && enforces(policy, CHECK_MAX_TIME))
        add_setting(arena, &settings, "MaxTime", duration_format(arena, partition->max_time_min));
    if (enforces(policy, CHECK_MAX_NODES))
        add_count(arena, &settings, "MaxNodes", partition->max_nodes);
    if (stated(partition->default_memory_per_core_mib))
        add_count(arena, &settings, "DefMemPerCPU",
                  larger(partition->default_memory_per_core_mib / threads, 1));
    if (partition->whole_nodes != WHOLE_NODES_OFF && enforces(policy, CHECK_WHOLE_NODES))
        add_setting(arena, &settings, "OverSubscribe", "EXCLUSIVE");
    if (request->qos)
        add_setting(arena, &settings, "QOS", request->qos);
    return settings;
}

static void print_partition(const struct export_request *request, const struct partition *partition)
{
    const struct list settings = partition_settings(request, partition);
    const char *const joined = list_join(request->arena, &settings, " ");

    if (settings.count == 0)
        return;
    if (!partition->name)
        printf("# Any other partition: %s\n", joined);
    else if (is_plain_word(partition->name))
        printf("PartitionName=%s %s\n", partition->name, joined);
    else
        printf("# Each partition like \"%s\": %s\n", shown(request->arena, partition->name),
               joined);
}

/* Slurm's setting is the node's, so the partition that reserves least decides. */
static int64_t least_reserve(const struct site *site, const struct node_type *type)
{
    int64_t least = UNLIMITED;

    for (size_t i = 0; i < site->partition_count; i++)
        for (size_t j = 0; j < site->partitions[i].hardware.share_count; j++)
            if (site->partitions[i].hardware.shares[j].type == type &&
                !site->partitions[i].require_gpu)
                least = smaller(least, site->partitions[i].cores_reserved_per_gpu);
    return type->gpus > 0 ? least : 0;
}

static void print_reserves(const struct export_request *request)
{
    const struct site *const site = &request->policy->site;
    bool any = false;

    for (size_t i = 0; i < site->node_type_count; i++) {
        const int64_t cores = least_reserve(site, &site->node_types[i]);
        if (!stated(cores))
            continue;
        if (!release_restricts_cores(request->release)) {
            puts(
                "\n# This release cannot keep cores for GPUs (24.05 can), so leave \"narrow\" on.");
            return;
        }
        if (!any)
            puts("\n# Cores kept for GPUs. Each GPU needs Cores= or AutoDetect in gres.conf, or "
                 "Slurm\n"
                 "# drains its node. With these in place, set \"narrow: off\" in the policy.");
        any = true;
        printf("# Above the NodeName lines of the %s nodes:\n"
               "NodeName=DEFAULT RestrictedCoresPerGPU=%" PRId64 "\n",
               shown(request->arena, site->node_types[i].name), cores);
    }
    if (any)
        puts("# Above those of all other nodes:\nNodeName=DEFAULT RestrictedCoresPerGPU=0");
}

void export_slurm(const struct export_request *request)
{
    const struct site *const site = &request->policy->site;

    puts("# Written by \"spolicy export slurm\". Slurm applies these to every job, whatever the\n"
         "# policy waives or exempts.\n"
         "EnforcePartLimits=ANY\n\n"
         "# Add the settings to each partition's own line, which keeps its Nodes=.");
    for (size_t i = 0; i < site->partition_count; i++)
        print_partition(request, &site->partitions[i]);
    print_partition(request, &site->defaults);
    if (enforces(request->policy, CHECK_GPU_RESERVE))
        print_reserves(request);
}

static void print_totals(const struct export_request *request, const char *scope,
                         const struct totals *limits)
{
    struct arena *const arena = request->arena;
    const struct totals totals = totals_in_cpus(&request->policy->site, request->cluster, *limits);
    struct list tres = {0};
    struct list settings = {0};

    add_count(arena, &tres, "cpu", totals.cores);
    add_count(arena, &tres, "gres/gpu", totals.gpus);
    if (tres.count > 0)
        add_setting(arena, &settings, text_format(arena, "MaxTRESPer%s", scope),
                    list_join(arena, &tres, ","));
    add_count(arena, &settings, text_format(arena, "MaxJobsPer%s", scope), totals.running_jobs);
    add_count(arena, &settings, text_format(arena, "MaxSubmitJobsPer%s", scope),
              totals.submitted_jobs);
    if (totals.cores != limits->cores)
        printf("# Slurm counts threads: %" PRId64 " cores are up to %" PRId64 " of its CPUs.\n",
               limits->cores, totals.cores);
    if (settings.count > 0)
        printf("sacctmgr -i modify qos where name=%s set %s\n",
               request->qos ? request->qos : "normal", list_join(arena, &settings, " "));
}

void export_sacctmgr(const struct export_request *request)
{
    const struct site *const site = &request->policy->site;

    puts("# Written by \"spolicy export sacctmgr\". Review these commands, then run them with sh.");
    if (!totals_any(&site->user_limits) && !totals_any(&site->account_limits)) {
        puts("# The policy has no limits per user or per account.");
        return;
    }
    puts("# slurm.conf needs AccountingStorageEnforce=limits.");
    if (smaller(site->user_limits.gpus, site->account_limits.gpus) < UNLIMITED)
        puts("# It also needs gres/gpu in AccountingStorageTRES.");
    if (request->qos && !text_equal(request->qos, "normal"))
        printf("# Give each partition QOS=%s, so that every job counts.\nsacctmgr -i add qos %s\n",
               request->qos, request->qos);
    else
        puts("# Only jobs in the QOS \"normal\" count. If the site has others, use --qos.");
    print_totals(request, "User", &site->user_limits);
    print_totals(request, "Account", &site->account_limits);
}

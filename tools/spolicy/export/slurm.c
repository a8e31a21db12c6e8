/* The parts of a policy that slurm.conf can hold. */
#include <inttypes.h>

#include "export.h"
#include "plugins/common/release.h"
#include "site/cpu_only.h"
#include "tools/spolicy/common/overview.h"
#include "tools/spolicy/live/groups.h"
#include "tools/spolicy/live/in_effect.h"

enum {
    SLURMS_PRIORITY_TIER = 1 /* of a partition that sets none */
};

/* Slurm would refuse what a check only warns of. */
static bool enforces(const struct policy *policy, enum check_id check)
{
    return policy->mode == MODE_ENFORCE && policy->site.check_modes[check] == MODE_ENFORCE;
}

static int64_t priority_tier_of(const struct export_request *request, const char *name)
{
    const struct slurm_partition *const partition = cluster_partition(request->cluster, name);

    return partition ? partition->priority_tier : SLURMS_PRIORITY_TIER;
}

static struct list limit_settings(const struct export_request *request, const struct partition *row)
{
    struct arena *const arena = request->arena;
    const struct policy *const policy = request->policy;
    const int64_t threads = hardware_most_threads(&row->hardware);
    struct list settings = {0};

    if (stated(row->default_time_min))
        add_setting(arena, &settings, "DefaultTime",
                    duration_format(arena, partition_default_time(row)));
    if (stated(row->max_time_min) && enforces(policy, CHECK_MAX_TIME))
        add_setting(arena, &settings, "MaxTime", duration_format(arena, row->max_time_min));
    if (enforces(policy, CHECK_MAX_NODES))
        add_count(arena, &settings, "MaxNodes", row->max_nodes);
    if (stated(row->default_memory_per_core_mib))
        add_count(arena, &settings, "DefMemPerCPU",
                  larger(row->default_memory_per_core_mib / threads, 1));
    if (row->whole_nodes != WHOLE_NODES_OFF && enforces(policy, CHECK_WHOLE_NODES))
        add_setting(arena, &settings, "OverSubscribe", "EXCLUSIVE");
    if (request->qos)
        add_setting(arena, &settings, "QOS", request->qos);
    return settings;
}

/* A name that slurm.conf cannot take goes in a comment. NULL stands for all other partitions. */
static void print_settings(struct arena *arena, const char *name, const struct list *settings)
{
    const char *const joined = list_join(arena, settings, " ");

    if (settings->count == 0)
        return;
    if (!name)
        printf("# Any other partition: %s\n", joined);
    else if (is_plain_word(name))
        printf("PartitionName=%s %s\n", name, joined);
    else
        printf("# Each partition like \"%s\": %s\n", shown(arena, name), joined);
}

static void print_partition(const struct export_request *request, const struct partition *row)
{
    struct arena *const arena = request->arena;
    const struct list limits = limit_settings(request, row);
    struct list settings = {0};

    if (row->name && text_equal(row->name, request->policy->default_partition))
        add_setting(arena, &settings, "Default", "YES");
    for (size_t i = 0; i < limits.count; i++)
        list_add(arena, &settings, limits.items[i]);
    /* In the same tier, waiting CPU-only jobs would block the GPU jobs. */
    if (row->cpu_only_partition)
        add_count(arena, &settings, "PriorityTier",
                  larger(priority_tier_of(request, row->name),
                         priority_tier_of(request, row->cpu_only_partition) + 1));
    print_settings(arena, row->name, &settings);
}

/* MaxCPUsPerNode is one number for all of a partition's nodes. */
static bool costs_other_nodes_cpus(const struct partition *row, int64_t most_cpus)
{
    for (size_t i = 0; i < row->hardware.share_count; i++) {
        const struct node_type *const type = row->hardware.shares[i].type;
        const int64_t free_cores = type->cores - whole_reserve(row, type);
        if (times(free_cores, type->threads_per_core) > most_cpus)
            return true;
    }
    return false;
}

static void print_second_partition(const struct export_request *request,
                                   const struct partition *row)
{
    struct arena *const arena = request->arena;
    const struct slurm_partition *const first = cluster_partition(request->cluster, row->name);
    const int64_t most_cpus = cpus_outside_reserve(row, &row->hardware);
    struct list settings = limit_settings(request, row);

    printf("\n# For the CPU-only jobs of %s. Copy its Nodes=, defaults and access lists.\n",
           shown(arena, row->name));
    if (costs_other_nodes_cpus(row, most_cpus))
        puts("# Its nodes differ, so MaxCPUsPerNode suits the one with the fewest cores to spare.");
    if (first && first->host_list && !cluster_partition(request->cluster, row->cpu_only_partition))
        add_setting(arena, &settings, "Nodes", text_printable(arena, first->host_list, SIZE_MAX));
    if (enforces(request->policy, CHECK_GPU_RESERVE))
        add_count(arena, &settings, "MaxCPUsPerNode", most_cpus);
    add_count(arena, &settings, "PriorityTier", priority_tier_of(request, row->cpu_only_partition));
    print_settings(arena, row->cpu_only_partition, &settings);
}

static bool has_nodes_of(const struct partition *row, const struct node_type *type)
{
    for (size_t i = 0; i < row->hardware.share_count; i++)
        if (row->hardware.shares[i].type == type)
            return true;
    return false;
}

static bool has_second_partition(const struct export_request *request, const struct partition *row)
{
    return row->cpu_only_partition || partition_sending_to(&request->policy->site, row->name);
}

/* RestrictedCoresPerGPU is the node's, so the partition that reserves least decides. It is not
 * needed where second partitions hold all of the node's reserves. */
static int64_t cores_to_restrict(const struct export_request *request, const struct node_type *type)
{
    const struct site *const site = &request->policy->site;
    int64_t least = UNLIMITED;
    bool is_needed = false;

    for (size_t i = 0; i < site->partition_count; i++) {
        const struct partition *const row = &site->partitions[i];
        if (row->require_gpu || !has_nodes_of(row, type))
            continue;
        least = smaller(least, row->cores_reserved_per_gpu);
        is_needed |= !has_second_partition(request, row);
    }
    return is_needed && type->gpus > 0 ? least : 0;
}

/* "the dual nodes", or a host list if the type is one of Slurm's. */
static const char *nodes_of_type(const struct export_request *request, size_t index)
{
    const struct site *const site = &request->policy->site;
    const struct cluster *const cluster = request->cluster;
    struct list names = {0};

    if (!cluster || site->hardware_source != HARDWARE_FROM_SLURM)
        return text_format(request->arena, "the %s nodes",
                           shown(request->arena, site->node_types[index].name));
    for (size_t i = 0; i < cluster->node_count; i++)
        if (cluster->nodes[i].type == &cluster->node_types[index])
            list_add(request->arena, &names, cluster->nodes[i].name);
    return hosts_in_brief(request->arena, &names);
}

static void print_restricted_cores(const struct export_request *request)
{
    const struct site *const site = &request->policy->site;
    struct list lines = {0};

    for (size_t i = 0; i < site->node_type_count; i++) {
        const int64_t cores = cores_to_restrict(request, &site->node_types[i]);
        if (stated(cores))
            list_add(request->arena, &lines,
                     text_format(request->arena,
                                 "# Above the NodeName lines of %s:\n"
                                 "NodeName=DEFAULT RestrictedCoresPerGPU=%" PRId64,
                                 nodes_of_type(request, i), cores));
    }
    if (lines.count == 0 || !release_restricts_cores(request->release))
        return;
    printf("\n# Cores kept for GPUs. Each GPU needs Cores= or AutoDetect in gres.conf, or Slurm\n"
           "# drains its node. With these in place, the plugin need not reshape any job.\n"
           "%s\n"
           "# Above the NodeName lines of all other nodes:\n"
           "NodeName=DEFAULT RestrictedCoresPerGPU=0\n",
           list_join(request->arena, &lines, "\n"));
}

static void suggest_second_partitions(const struct export_request *request)
{
    const struct site *const site = &request->policy->site;
    struct list names = {0};

    for (size_t i = 0; i < site->partition_count; i++) {
        const struct partition *const row = &site->partitions[i];
        if (cpus_outside_reserve(row, &row->hardware) < UNLIMITED &&
            !has_second_partition(request, row))
            list_add(request->arena, &names, row->name);
    }
    if (names.count > 0)
        printf("\n# On any release, a second partition can keep the GPUs' cores. To get its line,\n"
               "# add cpu_only_partition to the policy of: %s.\n",
               shown(request->arena, list_join(request->arena, &names, ", ")));
}

static bool reserves_unknown_nodes(const struct site *site)
{
    for (size_t i = 0; i < site->partition_count; i++)
        if (stated(site->partitions[i].cores_reserved_per_gpu) &&
            site->partitions[i].hardware.share_count == 0)
            return true;
    return false;
}

static void print_all(const struct export_request *request)
{
    const struct site *const site = &request->policy->site;

    puts("# Written by \"spolicy export slurm\". Slurm applies these to every job, whatever the\n"
         "# policy waives or exempts.\n"
         "EnforcePartLimits=ANY\n\n"
         "# Add the settings to each partition's own line, which keeps its Nodes=.");
    for (size_t i = 0; i < site->partition_count; i++)
        if (!partition_sending_to(site, site->partitions[i].name))
            print_partition(request, &site->partitions[i]);
    print_partition(request, &site->defaults);
    for (size_t i = 0; i < site->partition_count; i++)
        if (site->partitions[i].cpu_only_partition)
            print_second_partition(request, &site->partitions[i]);
    if (!enforces(request->policy, CHECK_GPU_RESERVE))
        return;

    print_restricted_cores(request);
    suggest_second_partitions(request);
    if (reserves_unknown_nodes(site))
        puts("\n# cores_reserved_per_gpu is left out, since the nodes are not known. Run this on\n"
             "# the cluster, or give --snapshot.");
}

void export_slurm(const struct export_request *request)
{
    struct export_request with_nodes = *request;

    with_nodes.policy = policy_with_nodes(request->arena, request->policy, request->cluster);
    print_all(&with_nodes);
}

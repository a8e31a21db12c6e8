/* The keys of a snapshot, and where each is kept in the view. */
#include "view/keys.h"

#include "base/units.h"

const char *const allocation_unit_names[] = {
    [ALLOCATES_CORES] = "cores",
    [ALLOCATES_CPUS] = "cpus",
    [ALLOCATES_SOCKETS] = "sockets",
    [ALLOCATES_NODES] = "nodes",
};

#define AT(member) offsetof(struct cluster, member)
const struct snapshot_key cluster_keys[] = {
    {FORMAT_KEY, HOLDS_OWN, 0, 0},
    {"cluster", HOLDS_TEXT, AT(name), 0},
    {"release", HOLDS_TEXT, AT(release), 0},
    {"default_partition", HOLDS_TEXT, AT(default_partition), 0},
    {"one_task_per_core", HOLDS_FLAG, AT(one_task_per_core), false},
    {"has_accounting", HOLDS_FLAG, AT(has_accounting), false},
    {"enforces_limits", HOLDS_FLAG, AT(enforces_limits), false},
    {"job_submit_plugins", HOLDS_LIST, AT(job_submit_plugins), 0},
    {"cli_filter_plugins", HOLDS_LIST, AT(cli_filter_plugins), 0},
    {"plugstack", HOLDS_TEXT, AT(plugstack), 0},
    {"accounts", HOLDS_LIST, AT(accounts), 0},
    {"licenses", HOLDS_LIST, AT(licenses), 0},
    {"nodes", HOLDS_OWN, 0, 0},
    {"partitions", HOLDS_OWN, 0, 0},
    {"reservations", HOLDS_OWN, 0, 0},
    {"qos", HOLDS_OWN, 0, 0},
    {0},
};
#undef AT

#define AT(member) offsetof(struct node_entry, member)
const struct snapshot_key node_entry_keys[] = {
    {"names", HOLDS_LIST, AT(names), 0},
    {"cores", HOLDS_POSITIVE, AT(type.cores), UNLIMITED},
    {"threads_per_core", HOLDS_POSITIVE, AT(type.threads_per_core), 1},
    {"hardware_threads", HOLDS_NUMBER, AT(type.hardware_threads), 0},
    {"sockets", HOLDS_POSITIVE, AT(type.sockets), 1},
    {"memory_mib", HOLDS_NUMBER, AT(type.memory_mib), UNLIMITED},
    {"tmp_mib", HOLDS_NUMBER, AT(type.tmp_mib), 0},
    {"gres", HOLDS_GRES, AT(type.gres), 0},
    {"restricted_cores_per_gpu", HOLDS_NUMBER, AT(type.restricted_cores_per_gpu), 0},
    {"arch", HOLDS_TEXT, AT(type.arch), 0},
    {"features", HOLDS_LIST, AT(type.features), 0},
    {"partitions", HOLDS_OWN, 0, 0},
    {0},
};
#undef AT

#define AT(member) offsetof(struct slurm_partition, member)
const struct snapshot_key slurm_partition_keys[] = {
    {"name", HOLDS_NAME, AT(name), 0},
    {"host_list", HOLDS_TEXT, AT(host_list), 0},
    {"why_unseen", HOLDS_TEXT, AT(why_unseen), 0},
    {"default_time_min", HOLDS_NUMBER, AT(default_time_min), 0},
    {"default_memory_per_cpu_mib", HOLDS_NUMBER, AT(default_memory.per_cpu_mib), 0},
    {"default_memory_per_node_mib", HOLDS_NUMBER, AT(default_memory.per_node_mib), 0},
    {"default_memory_per_gpu_mib", HOLDS_NUMBER, AT(default_memory_per_gpu_mib), 0},
    {"default_cpus_per_gpu", HOLDS_NUMBER, AT(default_cpus_per_gpu), 0},
    {"max_time_min", HOLDS_NUMBER, AT(max_time_min), UNLIMITED},
    {"min_nodes", HOLDS_NUMBER, AT(min_nodes), 0},
    {"max_nodes", HOLDS_NUMBER, AT(max_nodes), UNLIMITED},
    {"max_cpus_per_node", HOLDS_NUMBER, AT(max_cpus_per_node), UNLIMITED},
    {"max_memory_per_cpu_mib", HOLDS_NUMBER, AT(max_memory.per_cpu_mib), 0},
    {"max_memory_per_node_mib", HOLDS_NUMBER, AT(max_memory.per_node_mib), 0},
    {"allocates", HOLDS_UNIT, AT(unit), 0},
    {"counts_memory", HOLDS_FLAG, AT(counts_memory), true},
    {"exclusive", HOLDS_FLAG, AT(exclusive), false},
    {"priority_tier", HOLDS_NUMBER, AT(priority_tier), 1},
    {"takes_jobs", HOLDS_FLAG, AT(takes_jobs), true},
    {"alternate", HOLDS_TEXT, AT(alternate), 0},
    {"qos", HOLDS_TEXT, AT(qos), 0},
    {"allow_accounts", HOLDS_LIST, AT(allow_accounts), 0},
    {"deny_accounts", HOLDS_LIST, AT(deny_accounts), 0},
    {"allow_qos", HOLDS_LIST, AT(allow_qos), 0},
    {"deny_qos", HOLDS_LIST, AT(deny_qos), 0},
    {"allow_groups", HOLDS_LIST, AT(allow_groups), 0},
    {"root_only", HOLDS_FLAG, AT(root_only), false},
    {"needs_reservation", HOLDS_FLAG, AT(needs_reservation), false},
    {0},
};
#undef AT

#define AT(member) offsetof(struct slurm_reservation, member)
const struct snapshot_key slurm_reservation_keys[] = {
    {"name", HOLDS_NAME, AT(name), 0},
    {"partition", HOLDS_TEXT, AT(partition), 0},
    {"start", HOLDS_DATE, AT(start), 0},
    {"end", HOLDS_DATE, AT(end), UNLIMITED},
    {"node_count", HOLDS_NUMBER, AT(node_count), 0},
    {"host_list", HOLDS_TEXT, AT(nodes), 0},
    {"features", HOLDS_TEXT, AT(features), 0},
    {"licenses", HOLDS_TEXT, AT(licenses), 0},
    {"users", HOLDS_LIST, AT(users), 0},
    {"accounts", HOLDS_LIST, AT(accounts), 0},
    {"flags", HOLDS_LIST, AT(flags), 0},
    {0},
};
#undef AT

#define AT(member) offsetof(struct slurm_qos, member)
const struct snapshot_key slurm_qos_keys[] = {
    {"name", HOLDS_NAME, AT(name), 0},
    {"max_time_min", HOLDS_NUMBER, AT(max_time_min), UNLIMITED},
    {"lifts_time_limit", HOLDS_FLAG, AT(lifts_time_limit), false},
    {"lifts_max_nodes", HOLDS_FLAG, AT(lifts_max_nodes), false},
    {"overrides_partition", HOLDS_FLAG, AT(overrides_partition), false},
    {"user_cpus", HOLDS_NUMBER, AT(per_user.cpus), UNLIMITED},
    {"user_gpus", HOLDS_NUMBER, AT(per_user.gpus), UNLIMITED},
    {"user_running_jobs", HOLDS_NUMBER, AT(per_user.running_jobs), UNLIMITED},
    {"user_submitted_jobs", HOLDS_NUMBER, AT(per_user.submitted_jobs), UNLIMITED},
    {"account_cpus", HOLDS_NUMBER, AT(per_account.cpus), UNLIMITED},
    {"account_gpus", HOLDS_NUMBER, AT(per_account.gpus), UNLIMITED},
    {"account_running_jobs", HOLDS_NUMBER, AT(per_account.running_jobs), UNLIMITED},
    {"account_submitted_jobs", HOLDS_NUMBER, AT(per_account.submitted_jobs), UNLIMITED},
    {0},
};

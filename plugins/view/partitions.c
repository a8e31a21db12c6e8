/* slurmctld's partitions, each with the cluster's settings where it has none of its own. */
#include <strings.h>

#include "plugins/common/release.h"
#include "plugins/view/answers.h"
#include "view/fold.h"

/* Slurm keeps the setting for a CPU and that for a node in one number, with a flag. */
static struct memory_setting memory_setting_of(uint64_t own, uint64_t of_cluster)
{
    const uint64_t setting = own != 0 ? own : of_cluster;
    const uint64_t mib = setting & ~MEM_PER_CPU;

    if (mib >= UNLIMITED)
        return (struct memory_setting){0};
    if (setting & MEM_PER_CPU)
        return (struct memory_setting){.per_cpu_mib = (int64_t)mib};
    return (struct memory_setting){.per_node_mib = (int64_t)mib};
}

/* Takes DefCpuPerGPU and DefMemPerGPU, where the list sets them. */
static void read_gpu_defaults(struct arena *arena, void *list, struct slurm_partition *partition)
{
    const struct records defaults = records_of(arena, list);

    for (size_t i = 0; i < defaults.count; i++) {
        const job_defaults_t *const setting = defaults.items[i];
        if (setting->value >= UNLIMITED)
            continue;
        if (setting->type == JOB_DEF_CPU_PER_GPU)
            partition->default_cpus_per_gpu = (int64_t)setting->value;
        if (setting->type == JOB_DEF_MEM_PER_GPU)
            partition->default_memory_per_gpu_mib = (int64_t)setting->value;
    }
}

static void read_selection(const partition_info_t *record, const slurm_conf_t *conf,
                           struct slurm_partition *partition)
{
    /* Slurm heeds a partition's own parameters only on a cluster that allocates one of these. */
    const bool may_override = conf->select_type_param & (SELECT_CORE | SELECT_SOCKET);
    const unsigned parameters =
        record->cr_type != 0 && may_override ? record->cr_type : conf->select_type_param;

    if (text_equal(conf->select_type, "select/linear"))
        partition->unit = ALLOCATES_NODES;
    else if (parameters & SELECT_SOCKET)
        partition->unit = ALLOCATES_SOCKETS;
    else if (parameters & SELECT_CORE)
        partition->unit = ALLOCATES_CORES;
    else
        partition->unit = ALLOCATES_CPUS;
    partition->counts_memory = parameters & SELECT_MEMORY;
    partition->exclusive = record->max_share == 0;
}

/* "ALL" is Slurm's word for no list. */
static struct list groups_of(struct arena *arena, const char *names)
{
    if (!names || strcasecmp(names, "ALL") == 0)
        return (struct list){0};
    return list_split(arena, names, ",");
}

/* Accounts and QOS have no case. */
static struct list accounting_names_of(struct arena *arena, const char *names)
{
    return groups_of(arena, names ? text_lower(arena, names) : NULL);
}

static void read_access(struct arena *arena, const partition_info_t *record,
                        struct slurm_partition *partition)
{
    partition->allow_accounts = accounting_names_of(arena, record->allow_accounts);
    partition->deny_accounts = accounting_names_of(arena, record->deny_accounts);
    partition->allow_qos = accounting_names_of(arena, record->allow_qos);
    partition->deny_qos = accounting_names_of(arena, record->deny_qos);
    partition->allow_groups = groups_of(arena, record->allow_groups);
    partition->root_only = record->flags & PART_FLAG_ROOT_ONLY;
    partition->needs_reservation = record->flags & PART_FLAG_REQ_RESV;
}

static struct slurm_partition settings_of(struct arena *arena, const partition_info_t *record,
                                          const slurm_conf_t *conf)
{
    struct slurm_partition partition = {
        .name = text_clone(arena, record->name),
        .host_list = text_read(arena, record->nodes),
        .default_memory = memory_setting_of(record->def_mem_per_cpu, conf->def_mem_per_cpu),
        .max_time_min = limit_read(record->max_time),
        .min_nodes = record->min_nodes,
        .max_nodes = limit_read(record->max_nodes),
        .max_cpus_per_node = limit_read(record->max_cpus_per_node),
        .max_memory = memory_setting_of(record->max_mem_per_cpu, conf->max_mem_per_cpu),
        .priority_tier = record->priority_tier,
        .takes_jobs = record->state_up & PARTITION_SUBMIT,
        .alternate = text_read(arena, record->alternate),
    };

    if (record->default_time != NO_VAL)
        partition.default_time_min = limit_read(record->default_time);
    if (record->qos_char && *record->qos_char)
        partition.qos = text_lower(arena, record->qos_char);
    read_gpu_defaults(arena, conf->job_defaults_list, &partition);
    read_gpu_defaults(arena, record->job_defaults_list, &partition);
    read_selection(record, conf, &partition);
    read_access(arena, record, &partition);
    return partition;
}

/* `ranges` holds pairs of a first and a last index, and ends in -1. Returns how many of those nodes
 * slurmctld did not show. */
static size_t add_nodes(const int32_t *ranges, struct node_positions positions, uint64_t *bits)
{
    size_t not_shown = 0;

    for (; ranges && ranges[0] >= 0; ranges += 2) {
        for (size_t index = (size_t)ranges[0]; index <= (size_t)ranges[1]; index++) {
            if (index < positions.count && positions.by_index[index] != NODE_NOT_SHOWN)
                node_bits_add(bits, positions.by_index[index]);
            else
                not_shown++;
        }
    }
    return not_shown;
}

static const char *why_not_shown(struct arena *arena, size_t count)
{
    const char *const cause = CAN_HIDE_CLOUD_NODES
                                  ? " This release hides a cloud node that is powered down, unless "
                                    "slurm.conf has PrivateData=cloud."
                                  : "";

    return text_format(arena, "Slurm does not show %zu of its nodes.%s", count, cause);
}

void draft_partitions(struct arena *arena, const partition_info_msg_t *answer,
                      const slurm_conf_t *conf, struct node_positions positions,
                      struct cluster *draft)
{
    struct slurm_partition *const partitions =
        ARENA_NEW(arena, struct slurm_partition, answer->record_count);

    for (size_t i = 0; i < answer->record_count; i++) {
        const partition_info_t *const record = &answer->partition_array[i];
        if (!record->name)
            continue;

        struct slurm_partition *const partition = &partitions[draft->partition_count++];
        uint64_t *const bits = node_bits_new(arena, draft->node_count);
        const size_t not_shown = add_nodes(record->node_inx, positions, bits);

        *partition = settings_of(arena, record, conf);
        partition->node_bits = bits;
        if (not_shown > 0)
            partition->why_unseen = why_not_shown(arena, not_shown);
        if (record->flags & PART_FLAG_DEFAULT)
            draft->default_partition = partition->name;
    }
    draft->partitions = partitions;
}

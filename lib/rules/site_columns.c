#include "rules/site_columns.h"

const struct column site_columns[SLURM_PARTITION_COLUMNS] = {
    [COLUMN_NAME] = {.name = "name", TYPE_TEXT},
    [COLUMN_COUNT] = {.name = "count", TYPE_NUMBER},
    [COLUMN_CORES] = {.name = "cores", TYPE_NUMBER},
    [COLUMN_CPUS] = {.name = "cpus", TYPE_NUMBER},
    [COLUMN_THREADS_PER_CORE] = {.name = "threads_per_core", TYPE_NUMBER},
    [COLUMN_MEMORY] = {.name = "memory", TYPE_SIZE},
    [COLUMN_GPUS] = {.name = "gpus", TYPE_NUMBER},
    [COLUMN_GPU_MEMORY] = {.name = "gpu_memory", TYPE_SIZE},
    [COLUMN_TMP] = {.name = "tmp", TYPE_SIZE},
    [COLUMN_ARCH] = {.name = "arch", TYPE_TEXT},
    [COLUMN_FEATURES] = {.name = "features", TYPE_LIST},
    [COLUMN_GPU_TYPES] = {.name = "gpu_types", TYPE_LIST},
    [COLUMN_DEFAULT_TIME] = {.name = "default_time", TYPE_DURATION},
    [COLUMN_DEFAULT_MEMORY_PER_CORE] = {.name = "default_memory_per_core", TYPE_SIZE},
    [COLUMN_MAX_TIME] = {.name = "max_time", TYPE_DURATION},
    [COLUMN_MAX_NODES] = {.name = "max_nodes", TYPE_NUMBER},
    [COLUMN_MAX_CPUS] = {.name = "max_cpus", TYPE_NUMBER},
    [COLUMN_MAX_GPUS] = {.name = "max_gpus", TYPE_NUMBER},
    [COLUMN_MAX_MEMORY] = {.name = "max_memory", TYPE_SIZE},
    [COLUMN_REQUIRE_GPU] = {.name = "require_gpu", TYPE_BOOL},
    [COLUMN_IS_DEFAULT] = {.name = "is_default", TYPE_BOOL},
    [COLUMN_TAKES_JOBS] = {.name = "takes_jobs", TYPE_BOOL},
    [COLUMN_EXCLUSIVE] = {.name = "exclusive", TYPE_BOOL},
    [COLUMN_TOTAL_CPUS] = {.name = "total_cpus", TYPE_NUMBER},
    [COLUMN_MIN_NODES] = {.name = "min_nodes", TYPE_NUMBER},
    [COLUMN_MAX_CPUS_PER_NODE] = {.name = "max_cpus_per_node", TYPE_NUMBER},
    [COLUMN_DEFAULT_CPUS_PER_GPU] = {.name = "default_cpus_per_gpu", TYPE_NUMBER},
    [COLUMN_DEFAULT_MEMORY_PER_CPU] = {.name = "default_memory_per_cpu", TYPE_SIZE},
    [COLUMN_DEFAULT_MEMORY_PER_NODE] = {.name = "default_memory_per_node", TYPE_SIZE},
    [COLUMN_DEFAULT_MEMORY_PER_GPU] = {.name = "default_memory_per_gpu", TYPE_SIZE},
    [COLUMN_MAX_MEMORY_PER_CPU] = {.name = "max_memory_per_cpu", TYPE_SIZE},
    [COLUMN_MAX_MEMORY_PER_NODE] = {.name = "max_memory_per_node", TYPE_SIZE},
    [COLUMN_PRIORITY_TIER] = {.name = "priority_tier", TYPE_NUMBER},
    [COLUMN_NODES] = {.name = "nodes", TYPE_TEXT},
    [COLUMN_QOS] = {.name = "qos", TYPE_TEXT, .any_case = true},
    [COLUMN_ALTERNATE] = {.name = "alternate", TYPE_TEXT},
    [COLUMN_ALLOW_ACCOUNTS] = {.name = "allow_accounts", TYPE_LIST, .any_case = true},
    [COLUMN_DENY_ACCOUNTS] = {.name = "deny_accounts", TYPE_LIST, .any_case = true},
    [COLUMN_ALLOW_QOS] = {.name = "allow_qos", TYPE_LIST, .any_case = true},
    [COLUMN_DENY_QOS] = {.name = "deny_qos", TYPE_LIST, .any_case = true},
    [COLUMN_ALLOW_GROUPS] = {.name = "allow_groups", TYPE_LIST},
};

void cell_set(struct value *row, enum site_column column, int64_t amount)
{
    row[column] = number_value(site_columns[column].type, (double)amount);
}

void cell_raise(struct value *row, enum site_column column, int64_t amount)
{
    const bool is_more = row[column].type == TYPE_NONE || (double)amount > row[column].number;

    if (amount < UNLIMITED && is_more)
        cell_set(row, column, amount);
}

void row_fill_nodes(struct arena *arena, struct value *row, const struct node_share *shares,
                    size_t count)
{
    struct list gpu_types = {0};
    int64_t nodes = 0;
    bool has_one_arch = count > 0;

    for (size_t i = 0; i < count; i++) {
        const struct node_type *const type = shares[i].type;
        nodes = plus(nodes, shares[i].count);
        cell_raise(row, COLUMN_CORES, type->cores);
        cell_raise(row, COLUMN_CPUS, times(type->cores, type->threads_per_core));
        cell_raise(row, COLUMN_THREADS_PER_CORE, type->threads_per_core);
        cell_raise(row, COLUMN_MEMORY, type->memory_mib);
        cell_raise(row, COLUMN_GPUS, type->gpus);
        cell_raise(row, COLUMN_GPU_MEMORY, type->gpu_memory_mib);
        cell_raise(row, COLUMN_TMP, type->tmp_mib);
        has_one_arch &= text_equal(type->arch, shares[0].type->arch);
        for (size_t j = 0; j < type->gres.count; j++)
            if (gres_is_gpu(&type->gres.items[j]) && type->gres.items[j].type)
                list_add_new(arena, &gpu_types, type->gres.items[j].type);
    }
    if (count > 0)
        cell_raise(row, COLUMN_COUNT, nodes);
    if (has_one_arch)
        row[COLUMN_ARCH] = text_value(shares[0].type->arch);
    row[COLUMN_GPU_TYPES] = list_value(gpu_types);
}

struct value features_value(struct arena *arena, const struct hardware *hardware)
{
    struct list names = {0};

    for (size_t i = 0; i < hardware->feature_names.texts.count; i++)
        list_add(arena, &names, hardware->feature_names.texts.items[i]);
    list_sort(&names);
    return list_value(names);
}

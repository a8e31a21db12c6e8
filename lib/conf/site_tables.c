/* The partitions and the node types, as tables that rules can read. */
#include "conf/loader.h"

#include <string.h>

/* A partition's hardware is the most that any of its nodes has. */
enum {
    NAME,
    NODE_COUNT,
    CORES,
    CPUS,
    THREADS_PER_CORE,
    MEMORY,
    GPUS,
    GPU_MEMORY,
    TMP,
    ARCH,
    FEATURES,
    GPU_TYPES,
    HARDWARE_COLUMNS,
    DEFAULT_TIME = HARDWARE_COLUMNS,
    DEFAULT_MEMORY_PER_CORE,
    MAX_TIME,
    MAX_NODES,
    MAX_CPUS,
    MAX_GPUS,
    MAX_MEMORY,
    REQUIRE_GPU,
    PARTITION_COLUMNS
};

static const struct column built_in[PARTITION_COLUMNS] = {
    {.name = "name", TYPE_TEXT},
    {.name = "count", TYPE_NUMBER},
    {.name = "cores", TYPE_NUMBER},
    {.name = "cpus", TYPE_NUMBER},
    {.name = "threads_per_core", TYPE_NUMBER},
    {.name = "memory", TYPE_SIZE},
    {.name = "gpus", TYPE_NUMBER},
    {.name = "gpu_memory", TYPE_SIZE},
    {.name = "tmp", TYPE_SIZE},
    {.name = "arch", TYPE_TEXT},
    {.name = "features", TYPE_LIST},
    {.name = "gpu_types", TYPE_LIST},
    {.name = "default_time", TYPE_DURATION},
    {.name = "default_memory_per_core", TYPE_SIZE},
    {.name = "max_time", TYPE_DURATION},
    {.name = "max_nodes", TYPE_NUMBER},
    {.name = "max_cpus", TYPE_NUMBER},
    {.name = "max_gpus", TYPE_NUMBER},
    {.name = "max_memory", TYPE_SIZE},
    {.name = "require_gpu", TYPE_BOOL},
};

/* Raises a cell to an amount, unless the policy leaves that out. */
static void raise_to(struct value *row, size_t column, int64_t amount)
{
    if (amount < UNLIMITED &&
        (row[column].type == TYPE_NONE || (double)amount > row[column].number))
        row[column] = number_value(built_in[column].type, (double)amount);
}

static void fill_hardware(struct arena *arena, struct value *row, const struct node_share *shares,
                          size_t count)
{
    struct list gpu_types = {0};
    int64_t nodes = 0;
    bool one_arch = count > 0;

    for (size_t i = 0; i < count; i++) {
        const struct node_type *const type = shares[i].type;
        nodes = plus(nodes, shares[i].count);
        raise_to(row, CORES, type->cores);
        raise_to(row, CPUS, times(type->cores, type->threads_per_core));
        raise_to(row, THREADS_PER_CORE, type->threads_per_core);
        raise_to(row, MEMORY, type->memory_mib);
        raise_to(row, GPUS, type->gpus);
        raise_to(row, GPU_MEMORY, type->gpu_memory_mib);
        raise_to(row, TMP, type->tmp_mib);
        one_arch &= text_equal(type->arch, shares[0].type->arch);
        for (size_t j = 0; j < type->gres.count; j++)
            if (gres_is_gpu(&type->gres.items[j]) && type->gres.items[j].type)
                list_add_new(arena, &gpu_types, type->gres.items[j].type);
    }
    raise_to(row, NODE_COUNT, count > 0 ? nodes : UNLIMITED);
    row[ARCH] = text_value(one_arch ? shares[0].type->arch : NULL);
    row[GPU_TYPES] = list_value(gpu_types);
}

static void fill_partition(struct loader *loader, struct value *row,
                           const struct partition *partition)
{
    const int64_t limits[] = {partition->max_time_min, partition->max_nodes, partition->max_cpus,
                              partition->max_gpus, partition->max_memory_mib};
    struct arena *const arena = loader->arena;
    struct list features = {0};

    row[NAME] = text_value(partition->name);
    fill_hardware(arena, row, partition->hardware.shares, partition->hardware.share_count);
    if (partition->name)
        report_steps(&loader->reporter, partition->place,
                     STEPS_TO_SORT * partition->hardware.feature_count +
                         partition->hardware.share_count * row[GPU_TYPES].list.count);
    for (size_t i = 0; i < partition->hardware.feature_count; i++)
        list_add(arena, &features, partition->hardware.features[i].name);
    row[FEATURES] = list_value(features);
    raise_to(row, DEFAULT_TIME, partition_default_time(partition));
    raise_to(row, DEFAULT_MEMORY_PER_CORE, partition->default_memory_per_core_mib);
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        row[MAX_TIME + i] = number_value(built_in[MAX_TIME + i].type, (double)limits[i]);
    row[REQUIRE_GPU] = bool_value(partition->require_gpu);
}

static struct table *new_table(struct arena *arena, const char *name, size_t built_in_count,
                               const struct list *extra, size_t rows)
{
    struct table *const table = ARENA_NEW(arena, struct table, 1);

    table->name = name;
    table->column_count = built_in_count + extra->count;
    table->columns = memcpy(ARENA_NEW(arena, struct column, table->column_count), built_in,
                            built_in_count * sizeof(*built_in));
    for (size_t i = 0; i < extra->count; i++)
        table->columns[built_in_count + i].name = extra->items[i];
    table->cells = ARENA_NEW(arena, struct value, rows * table->column_count);
    table->row_count = rows;
    return table;
}

static const struct node *inherited(const struct lineage *lineage, const char *name)
{
    while (lineage && !node_get(lineage->columns, name))
        lineage = lineage->parent;
    return lineage ? node_get(lineage->columns, name) : NULL;
}

static struct table *build_partitions(struct loader *loader, const struct lineage *lineages)
{
    const struct site *const site = &loader->policy->site;
    const size_t rows = site->partition_count + 2;
    struct list extra = {0};

    for (size_t i = 0; i < rows; i++) {
        if (lineages[i].columns)
            gather_columns(loader, lineages[i].columns, &extra);
        for (size_t c = 0; lineages[i].columns && c < PARTITION_COLUMNS; c++)
            if (node_get(lineages[i].columns, built_in[c].name))
                LOAD_FAIL(loader, node_get(lineages[i].columns, built_in[c].name)->key,
                          "Every partition has a column \"%s\" already. Choose another name.",
                          built_in[c].name);
    }

    struct table *const table =
        new_table(loader->arena, "partitions", PARTITION_COLUMNS, &extra, rows);
    struct raw_cell *const cells = ARENA_NEW(loader->arena, struct raw_cell, rows);
    for (size_t i = 0; i < rows; i++)
        fill_partition(loader, table->cells + i * table->column_count,
                       i < site->partition_count ? &site->partitions[i]
                       : i == site->defaults.row ? &site->defaults
                                                 : &site->anywhere);
    for (size_t c = 0; c < extra.count; c++) {
        for (size_t i = 0; i < rows; i++)
            cells[i] = node_cell(loader, inherited(&lineages[i], extra.items[c]));
        table_fill_column(loader, table, PARTITION_COLUMNS + c, cells, rows);
    }
    table->row_count = site->partition_count;
    return table;
}

void build_site_tables(struct loader *loader, const struct lineage *lineages)
{
    const struct site *const site = &loader->policy->site;
    struct table *const types = new_table(loader->arena, "node_types", HARDWARE_COLUMNS,
                                          &(struct list){0}, site->node_type_count);

    for (size_t i = 0; i < site->node_type_count; i++) {
        const struct node_type *const type = &site->node_types[i];
        struct value *const row = types->cells + i * types->column_count;
        row[NAME] = text_value(type->name);
        fill_hardware(loader->arena, row, &(struct node_share){.type = type, .count = type->count},
                      1);
        row[FEATURES] = list_value(type->features);
    }
    table_index(loader->arena, types);
    loader->rulebook->vocabulary.node_types = types;
    loader->rulebook->vocabulary.partitions = build_partitions(loader, lineages);
}

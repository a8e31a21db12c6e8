/* The partitions and the node types, as tables that rules can read. */
#include "conf/loader.h"

#include <string.h>

#include "rules/site_columns.h"

static void fill_partition(struct loader *loader, struct value *row,
                           const struct partition *partition)
{
    const struct hardware *const hardware = &partition->hardware;

    row[COLUMN_NAME] = text_value(partition->name);
    row_fill_nodes(loader->arena, row, hardware->shares, hardware->share_count);
    if (partition->name)
        report_steps(&loader->reporter, partition->place,
                     STEPS_TO_SORT * hardware->feature_names.texts.count +
                         hardware->share_count * row[COLUMN_GPU_TYPES].list.count);
    row[COLUMN_FEATURES] = features_value(loader->arena, hardware);
    cell_raise(row, COLUMN_DEFAULT_TIME, partition_default_time(partition));
    cell_raise(row, COLUMN_DEFAULT_MEMORY_PER_CORE, partition->default_memory_per_core_mib);
    cell_set(row, COLUMN_MAX_TIME, partition->max_time_min);
    cell_set(row, COLUMN_MAX_NODES, partition->max_nodes);
    cell_set(row, COLUMN_MAX_CPUS, partition->max_cpus);
    cell_set(row, COLUMN_MAX_GPUS, partition->max_gpus);
    cell_set(row, COLUMN_MAX_MEMORY, partition->max_memory_mib);
    row[COLUMN_REQUIRE_GPU] = bool_value(partition->require_gpu);
}

static struct table *new_table(struct arena *arena, const char *name, size_t built_in_count,
                               const struct list *extra, size_t rows)
{
    struct table *const table = ARENA_NEW(arena, struct table, 1);

    table->name = name;
    table->column_count = built_in_count + extra->count;
    table->columns = memcpy(ARENA_NEW(arena, struct column, table->column_count), site_columns,
                            built_in_count * sizeof(*site_columns));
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

static void refuse_built_in_names(struct loader *loader, const struct node *columns)
{
    for (size_t i = 0; i < PARTITION_COLUMNS; i++) {
        const struct node *const namesake = node_get(columns, site_columns[i].name);
        if (namesake)
            LOAD_FAIL(loader, namesake->key,
                      "Every partition has a column \"%s\" already. Choose another name.",
                      site_columns[i].name);
    }
}

/* Two rows past the table's end serve partitions that the policy does not list, or cannot know. */
static const struct partition *partition_of_row(const struct site *site, size_t row)
{
    if (row < site->partition_count)
        return &site->partitions[row];
    if (row == site->defaults.row)
        return &site->defaults;
    return &site->anywhere;
}

static struct table *build_partitions(struct loader *loader, const struct lineage *lineages)
{
    const struct site *const site = &loader->policy->site;
    const size_t rows = site->partition_count + 2;
    struct list extra = {0};

    for (size_t i = 0; i < rows; i++) {
        if (lineages[i].columns)
            gather_columns(loader, lineages[i].columns, &extra);
        refuse_built_in_names(loader, lineages[i].columns);
    }

    struct table *const table =
        new_table(loader->arena, "partitions", PARTITION_COLUMNS, &extra, rows);
    struct raw_cell *const cells = ARENA_NEW(loader->arena, struct raw_cell, rows);
    for (size_t i = 0; i < rows; i++)
        fill_partition(loader, table->cells + i * table->column_count, partition_of_row(site, i));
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
        row[COLUMN_NAME] = text_value(type->name);
        row_fill_nodes(loader->arena, row, &(struct node_share){.type = type, .count = type->count},
                       1);
        row[COLUMN_FEATURES] = list_value(type->features);
    }
    table_index(loader->arena, types);
    loader->rulebook->vocabulary.node_types = types;
    loader->rulebook->vocabulary.partitions = build_partitions(loader, lineages);
}

#include "rules/slurm_tables.h"

#include <string.h>

#include "rules/site_columns.h"
#include "site/lending.h"

/* Each of these tables is filled in the order of its columns. */
static const struct column qos_columns[] = {
    {.name = "name", TYPE_TEXT, .any_case = true},
    {.name = "max_time", TYPE_DURATION},
    {.name = "lifts_max_time", TYPE_BOOL},
    {.name = "lifts_max_nodes", TYPE_BOOL},
};

static const struct column reservation_columns[] = {
    {.name = "name", TYPE_TEXT},
    {.name = "partition", TYPE_TEXT},
    {.name = "start", TYPE_DATE},
    {.name = "end", TYPE_DATE},
    {.name = "count", TYPE_NUMBER},
    {.name = "nodes", TYPE_TEXT},
    {.name = "features", TYPE_TEXT},
    {.name = "licenses", TYPE_TEXT},
    {.name = "users", TYPE_LIST},
    {.name = "accounts", TYPE_LIST, .any_case = true},
    {.name = "flags", TYPE_LIST, .any_case = true},
};

static const struct column association_columns[] = {
    {.name = "account", TYPE_TEXT, .any_case = true},
    {.name = "default_qos", TYPE_TEXT, .any_case = true},
    {.name = "max_time", TYPE_DURATION},
};

#define TABLE(id, table_name, its_columns)                                                         \
    {                                                                                              \
        .name = (table_name), .columns = (struct column *)(its_columns),                           \
        .column_count = COUNT_OF(its_columns), .from_slurm = &slurm_tables[id]                     \
    }

const struct slurm_table slurm_tables[SLURM_TABLE_COUNT] = {
    {TABLE(SLURM_PARTITIONS, "slurm_partitions", site_columns), "slurm_partition", "partition",
     true, FACT_CLUSTER},
    {TABLE(SLURM_QOS, "slurm_qos", qos_columns), "slurm_qos", "qos", true, FACT_CLUSTER},
    {TABLE(SLURM_RESERVATIONS, "slurm_reservations", reservation_columns), "slurm_reservation",
     "reservation", true, FACT_CLUSTER},
    {TABLE(SLURM_ASSOCIATIONS, "slurm_association", association_columns), "slurm_association",
     "account", false, FACT_DEFAULT_QOS},
};

/* The rows of the view that one request has read. The others are NULL. */
struct slurm_rows {
    struct value **of[SLURM_TABLE_COUNT];
};

const struct slurm_table *slurm_table_named(const char *name)
{
    for (size_t i = 0; i < SLURM_TABLE_COUNT; i++)
        if (slurm_tables[i].can_be_listed && strcmp(slurm_tables[i].table.name, name) == 0)
            return &slurm_tables[i];
    return NULL;
}

const struct slurm_table *slurm_table_of_row(const char *row_name)
{
    for (size_t i = 0; i < SLURM_TABLE_COUNT; i++)
        if (strcmp(slurm_tables[i].row_name, row_name) == 0)
            return &slurm_tables[i];
    return NULL;
}

/* The partition's nodes, with what the policy's node types tell of them and Slurm does not. */
static const struct node_share *lent_shares(const struct rule_run *run,
                                            const struct hardware *hardware)
{
    struct node_share *const shares =
        ARENA_NEW(run->arena, struct node_share, hardware->share_count);
    struct node_type *const types = ARENA_NEW(run->arena, struct node_type, hardware->share_count);

    for (size_t i = 0; i < hardware->share_count; i++) {
        types[i] = node_type_lent(run->evaluation->site, &hardware->shares[i]);
        shares[i] = hardware->shares[i];
        shares[i].type = &types[i];
    }
    return shares;
}

static int64_t total_cpus(const struct hardware *hardware)
{
    int64_t total = 0;

    for (size_t i = 0; i < hardware->share_count; i++) {
        const struct node_type *const type = hardware->shares[i].type;
        total = plus(total,
                     times(hardware->shares[i].count, times(type->cores, type->threads_per_core)));
    }
    return total;
}

/* To the view, 0 is a setting that is left out. Such a default has no value. */
static void set_default(struct value *row, enum site_column column, int64_t amount)
{
    if (amount > 0)
        cell_raise(row, column, amount);
}

static void set_memory_limit(struct value *row, enum site_column column, int64_t mib)
{
    cell_set(row, column, mib > 0 ? mib : UNLIMITED);
}

static void fill_defaults(struct value *row, const struct slurm_partition *partition)
{
    const struct memory_setting *const memory = &partition->default_memory;
    const int64_t threads = hardware_most_threads(&partition->hardware);

    if (partition->default_time_min > 0)
        set_default(row, COLUMN_DEFAULT_TIME, partition->default_time_min);
    else
        set_default(row, COLUMN_DEFAULT_TIME, partition->max_time_min);
    set_default(row, COLUMN_DEFAULT_MEMORY_PER_CORE, times(memory->per_cpu_mib, threads));
    set_default(row, COLUMN_DEFAULT_MEMORY_PER_CPU, memory->per_cpu_mib);
    set_default(row, COLUMN_DEFAULT_MEMORY_PER_NODE, memory->per_node_mib);
    set_default(row, COLUMN_DEFAULT_MEMORY_PER_GPU, partition->default_memory_per_gpu_mib);
    set_default(row, COLUMN_DEFAULT_CPUS_PER_GPU, partition->default_cpus_per_gpu);
}

static void fill_limits(struct value *row, const struct slurm_partition *partition)
{
    cell_set(row, COLUMN_MAX_TIME, partition->max_time_min);
    cell_set(row, COLUMN_MIN_NODES, partition->min_nodes);
    cell_set(row, COLUMN_MAX_NODES, partition->max_nodes);
    cell_set(row, COLUMN_MAX_CPUS_PER_NODE, partition->max_cpus_per_node);
    set_memory_limit(row, COLUMN_MAX_MEMORY_PER_CPU, partition->max_memory.per_cpu_mib);
    set_memory_limit(row, COLUMN_MAX_MEMORY_PER_NODE, partition->max_memory.per_node_mib);

    /* A partition of Slurm's has no such limits. */
    cell_set(row, COLUMN_MAX_CPUS, UNLIMITED);
    cell_set(row, COLUMN_MAX_GPUS, UNLIMITED);
    cell_set(row, COLUMN_MAX_MEMORY, UNLIMITED);
    row[COLUMN_REQUIRE_GPU] = bool_value(false);
}

static void fill_partition(const struct rule_run *run, size_t index, struct value *row)
{
    const struct cluster *const cluster = run->evaluation->context->cluster;
    const struct slurm_partition *const partition = &cluster->partitions[index];
    const struct hardware *const hardware = &partition->hardware;

    row[COLUMN_NAME] = text_value(partition->name);
    row_fill_nodes(run->arena, row, lent_shares(run, hardware), hardware->share_count);
    row[COLUMN_FEATURES] = features_value(run->arena, hardware);
    if (hardware->share_count > 0)
        cell_raise(row, COLUMN_TOTAL_CPUS, total_cpus(hardware));
    fill_defaults(row, partition);
    fill_limits(row, partition);
    row[COLUMN_IS_DEFAULT] = bool_value(text_equal(partition->name, cluster->default_partition));
    row[COLUMN_TAKES_JOBS] = bool_value(partition->takes_jobs);
    row[COLUMN_EXCLUSIVE] = bool_value(partition->exclusive);
    cell_set(row, COLUMN_PRIORITY_TIER, partition->priority_tier);
    row[COLUMN_NODES] = text_value(partition->host_list);
    row[COLUMN_QOS] = text_value(partition->qos);
    row[COLUMN_ALTERNATE] = text_value(partition->alternate);
    row[COLUMN_ALLOW_ACCOUNTS] = list_value(partition->allow_accounts);
    row[COLUMN_DENY_ACCOUNTS] = list_value(partition->deny_accounts);
    row[COLUMN_ALLOW_QOS] = list_value(partition->allow_qos);
    row[COLUMN_DENY_QOS] = list_value(partition->deny_qos);
    row[COLUMN_ALLOW_GROUPS] = list_value(partition->allow_groups);
}

static void fill_qos(const struct slurm_qos *qos, struct value *row)
{
    const struct value cells[COUNT_OF(qos_columns)] = {
        text_value(qos->name),
        number_value(TYPE_DURATION, (double)qos->max_time_min),
        bool_value(qos->lifts_time_limit),
        bool_value(qos->lifts_max_nodes),
    };

    memcpy(row, cells, sizeof(cells));
}

static void fill_reservation(const struct slurm_reservation *reservation, struct value *row)
{
    const struct value cells[COUNT_OF(reservation_columns)] = {
        text_value(reservation->name),
        text_value(reservation->partition),
        number_value(TYPE_DATE, (double)reservation->start),
        number_value(TYPE_DATE, (double)reservation->end),
        number_value(TYPE_NUMBER, (double)reservation->node_count),
        text_value(reservation->nodes),
        text_value(reservation->features),
        text_value(reservation->licenses),
        list_value(reservation->users),
        list_value(reservation->accounts),
        list_value(reservation->flags),
    };

    memcpy(row, cells, sizeof(cells));
}

/* It is not in the view: the controller reads it for each job. */
static const struct value *association_row(struct rule_run *run, const char *account)
{
    const struct context *const context = run->evaluation->context;
    const char *const partition = run->candidate->name;
    struct value *const row = ARENA_NEW(run->arena, struct value, COUNT_OF(association_columns));

    run_need(run, FACT_DEFAULT_QOS);
    row[0] = text_value(account);
    if (context->default_qos)
        row[1] = text_value(context->default_qos(context->data, account, partition));
    if (context->association_max_time)
        row[2] =
            number_value(TYPE_DURATION,
                         (double)context->association_max_time(context->data, account, partition));
    return row;
}

static enum slurm_table_id id_of(const struct slurm_table *table)
{
    return (enum slurm_table_id)(table - slurm_tables);
}

static size_t row_count(const struct cluster *cluster, enum slurm_table_id id)
{
    if (!cluster)
        return 0;
    if (id == SLURM_PARTITIONS)
        return cluster->partition_count;
    if (id == SLURM_QOS)
        return cluster->qos_count;
    return cluster->reservation_count;
}

static void fill_row(const struct rule_run *run, enum slurm_table_id id, size_t index,
                     struct value *row)
{
    const struct cluster *const cluster = run->evaluation->context->cluster;

    if (id == SLURM_PARTITIONS)
        fill_partition(run, index, row);
    else if (id == SLURM_QOS)
        fill_qos(&cluster->qos[index], row);
    else
        fill_reservation(&cluster->reservations[index], row);
}

/* The position of the row with that key, or row_count() if there is none. */
static size_t position_of(const struct rule_run *run, enum slurm_table_id id, const char *key)
{
    const struct cluster *const cluster = run->evaluation->context->cluster;

    if (id == SLURM_PARTITIONS && cluster_partition(cluster, key))
        return (size_t)(cluster_partition(cluster, key) - cluster->partitions);
    if (id == SLURM_RESERVATIONS && cluster_reservation(cluster, key))
        return (size_t)(cluster_reservation(cluster, key) - cluster->reservations);
    if (id == SLURM_QOS) {
        const struct slurm_qos *const qos = cluster_qos(cluster, text_lower(run->arena, key));
        if (qos)
            return (size_t)(qos - cluster->qos);
    }
    return row_count(cluster, id);
}

/* A row is made once for a request, and only if it is read. */
static struct value *row_at(const struct rule_run *run, const struct slurm_table *table,
                            size_t index)
{
    struct rule_memory *const memory = evaluation_rule_memory(run->evaluation);
    const enum slurm_table_id id = id_of(table);

    if (!memory->slurm_rows)
        memory->slurm_rows = ARENA_NEW(run->arena, struct slurm_rows, 1);
    if (!memory->slurm_rows->of[id])
        memory->slurm_rows->of[id] =
            ARENA_NEW(run->arena, struct value *, row_count(run->evaluation->context->cluster, id));

    struct value **const row = &memory->slurm_rows->of[id][index];
    if (!*row) {
        *row = ARENA_NEW(run->arena, struct value, table->table.column_count);
        fill_row(run, id, index, *row);
    }
    return *row;
}

const struct value *slurm_row(struct rule_run *run, const struct slurm_table *table,
                              const char *key)
{
    const enum slurm_table_id id = id_of(table);

    if (id == SLURM_ASSOCIATIONS)
        return association_row(run, key);
    run_need(run, FACT_CLUSTER);

    const size_t position = position_of(run, id, key);
    if (position == row_count(run->evaluation->context->cluster, id))
        return NULL;
    return row_at(run, table, position);
}

struct row_list slurm_all_rows(struct rule_run *run, const struct slurm_table *table)
{
    const size_t count = row_count(run->evaluation->context->cluster, id_of(table));
    const struct row_list rows = {ARENA_NEW(run->arena, const struct value *, count), count};

    run_need(run, FACT_CLUSTER);
    for (size_t i = 0; i < count; i++)
        rows.items[i] = row_at(run, table, i);
    return rows;
}

/* Warnings about what is legal but surely wrong. */
#include "conf/loader.h"

#include <inttypes.h>

static const char *name_of(const struct partition *partition)
{
    return partition->name ? partition->name : "partition_defaults";
}

static void lint_nodes(struct loader *loader, const struct partition *partition)
{
    struct reporter *const reporter = &loader->reporter;
    const char *const name = name_of(partition);
    bool has_gpus = false;

    for (size_t i = 0; i < partition->hardware.share_count; i++) {
        const struct node_share *const share = &partition->hardware.shares[i];
        const struct node_type *const type = share->type;
        has_gpus |= type->gpus > 0;
        if (share->count > type->count)
            report_warning(reporter, partition->place,
                           "%s has %" PRId64 " nodes of type %s, but only %" PRId64 " exist.", name,
                           share->count, type->name, type->count);
        if (times(partition->cores_reserved_per_gpu, type->gpus) > type->cores)
            report_warning(reporter, partition->place,
                           "%s reserves more cores than a node of type %s has.", name, type->name);
    }

    const bool gpus_are_known =
        partition->hardware.share_count > 0 && list_has(&loader->policy->site.gres_names, "gpu");
    if (partition->require_gpu && gpus_are_known && !has_gpus)
        report_warning(reporter, partition->place,
                       "%s requires a GPU and has none, so it refuses every job.", name);
}

static int64_t most_memory_mib(const struct hardware *hardware)
{
    int64_t most = 0;

    if (hardware->share_count == 0)
        return UNLIMITED;
    for (size_t i = 0; i < hardware->share_count; i++)
        most = larger(most, hardware->shares[i].type->memory_mib);
    return most;
}

static void lint_default_memory(struct loader *loader, const struct partition *partition)
{
    const int64_t memory = partition->default_memory_per_core_mib;
    const char *exceeded = NULL;

    if (memory == UNLIMITED)
        return;
    if (memory == 0)
        report_warning(&loader->reporter, partition->place,
                       "The default_memory_per_core of %s rounds down to 0, which Slurm reads as "
                       "all of a node's memory.",
                       name_of(partition));
    if (memory > most_memory_mib(&partition->hardware))
        exceeded = "nodes' memory";
    else if (memory > partition->max_memory_mib)
        exceeded = "max_memory";
    if (exceeded)
        report_warning(&loader->reporter, partition->place,
                       "The default_memory_per_core of %s is over its %s, so jobs that take the "
                       "default are refused.",
                       name_of(partition), exceeded);
}

static void lint_partition(struct loader *loader, const struct partition *partition)
{
    const bool has_default_time = partition->default_time_min < UNLIMITED;

    lint_nodes(loader, partition);
    if (has_default_time && partition->default_time_min > partition->max_time_min)
        report_warning(&loader->reporter, partition->place,
                       "The default_time of %s is over its max_time, so the max_time is used.",
                       name_of(partition));
    lint_default_memory(loader, partition);
    if (partition->require_gpu && partition->cpu_only_partition)
        report_warning(&loader->reporter, partition->place,
                       "%s requires a GPU, so it has no CPU-only job to send to %s.",
                       name_of(partition), partition->cpu_only_partition);
}

static void mark_types(const struct site *site, const struct hardware *hardware, bool *used)
{
    for (size_t i = 0; i < hardware->share_count; i++)
        used[hardware->shares[i].type - site->node_types] = true;
}

static void lint_node_types(struct loader *loader)
{
    const struct site *const site = &loader->policy->site;
    bool *const used = ARENA_NEW(loader->arena, bool, site->node_type_count);

    mark_types(site, &site->defaults.hardware, used);
    for (size_t i = 0; i < site->partition_count; i++)
        mark_types(site, &site->partitions[i].hardware, used);
    for (size_t i = 0; i < site->node_type_count; i++)
        if (!used[i])
            report_warning(&loader->reporter, site->node_types[i].place,
                           "No partition has nodes of type %s.", site->node_types[i].name);
}

static void lint_symbol(struct loader *loader, const struct symbol *symbol)
{
    static const char *const kinds[] = {
        [SYMBOL_SET] = "set", [SYMBOL_TABLE] = "table", [SYMBOL_DEFINITION] = "definition"};
    const bool is_empty_set = symbol->kind == SYMBOL_SET && symbol->set.list.count == 0;
    const bool is_empty_table = symbol->kind == SYMBOL_TABLE && symbol->table->row_count == 0;

    if (is_empty_set || is_empty_table)
        report_warning(&loader->reporter, symbol->place, "The %s %s is empty.", kinds[symbol->kind],
                       symbol->name);
    else if (!symbol->used)
        report_warning(&loader->reporter, symbol->place, "The %s %s is never used.",
                       kinds[symbol->kind], symbol->name);
}

static bool always_stops(const struct rule *rule)
{
    const bool has_condition = rule->when || rule->select.table;
    const bool has_dates = rule->summary.from != 0 || rule->summary.until != UNLIMITED;
    const bool has_exemption =
        rule->exempt.users.type != TYPE_NONE || rule->exempt.groups.type != TYPE_NONE;

    return rule->actions.stop && rule->summary.mode != MODE_AUDIT && !has_condition && !has_dates &&
           !has_exemption;
}

/* The client's rules and the controller's run apart, so neither stops the other. */
static void lint_rules(struct loader *loader, bool at_client)
{
    const struct rulebook *const rulebook = loader->rulebook;
    const struct rule *stopper = NULL;

    for (size_t i = 0; i < rulebook->rule_count; i++) {
        const struct rule *const rule = &rulebook->rules[i];
        if (rule->summary.at_client != at_client)
            continue;
        if (stopper)
            report_warning(&loader->reporter, rule->place,
                           "Rule %s never runs, because %s always stops before it.",
                           rule->summary.name, stopper->summary.name);
        else if (always_stops(rule))
            stopper = rule;
    }
}

void lint_policy(struct loader *loader)
{
    const struct site *const site = &loader->policy->site;
    const struct node *const default_partition = node_get(loader->root, "default_partition");

    if (default_partition)
        compile_note_names(&loader->compiler, OPTION(OPT_PARTITION),
                           &(struct expression){.operation = OP_CONSTANT,
                                                .constant = text_value(default_partition->text)},
                           default_partition->place);
    if (node_get(loader->root, "partition_defaults"))
        lint_partition(loader, &site->defaults);
    for (size_t i = 0; i < site->partition_count; i++)
        lint_partition(loader, &site->partitions[i]);
    /* Slurm's nodes borrow from the types that they match, in whatever partition. */
    if (site->hardware_source == HARDWARE_FROM_POLICY)
        lint_node_types(loader);
    for (size_t i = 0; i < loader->rulebook->vocabulary.symbol_count; i++)
        lint_symbol(loader, &loader->rulebook->vocabulary.symbols[i]);
    lint_rules(loader, false);
    lint_rules(loader, true);
}

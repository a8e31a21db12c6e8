/* Warnings about what is legal but surely wrong. */
#include "conf/loader.h"

#include <inttypes.h>

static void lint_partition(struct loader *loader, const struct partition *partition)
{
    struct reporter *const reporter = &loader->reporter;
    const char *const name = partition->name ? partition->name : "partition_defaults";
    const int64_t memory = partition->default_memory_per_core_mib;
    int64_t most_memory = partition->hardware.share_count > 0 ? 0 : UNLIMITED;
    int64_t most_gpus = 0;

    for (size_t i = 0; i < partition->hardware.share_count; i++) {
        const struct node_type *const type = partition->hardware.shares[i].type;
        most_memory = larger(most_memory, type->memory_mib);
        most_gpus = larger(most_gpus, type->gpus);
        if (partition->hardware.shares[i].count > type->count)
            report_warning(reporter, partition->place,
                           "%s has %" PRId64 " nodes of type %s, but only %" PRId64 " exist.", name,
                           partition->hardware.shares[i].count, type->name, type->count);
        if (times(partition->cores_reserved_per_gpu, type->gpus) > type->cores)
            report_warning(reporter, partition->place, "%s reserves more cores than a %s node has.",
                           name, type->name);
    }
    if (partition->default_time_min < UNLIMITED &&
        partition->default_time_min > partition->max_time_min)
        report_warning(reporter, partition->place,
                       "The default_time of %s is over its max_time, so the max_time is used.",
                       name);
    if (memory < UNLIMITED && memory > smaller(most_memory, partition->max_memory_mib))
        report_warning(reporter, partition->place,
                       "The default_memory_per_core of %s is over its %s, so jobs that take the "
                       "default are refused.",
                       name, memory > most_memory ? "nodes' memory" : "max_memory");
    if (partition->require_gpu && partition->hardware.share_count > 0 && most_gpus == 0 &&
        list_has(&loader->policy->site.gres_names, "gpu"))
        report_warning(reporter, partition->place,
                       "%s requires a GPU and has none, so it takes no job.", name);
}

static void lint_node_types(struct loader *loader)
{
    const struct site *const site = &loader->policy->site;
    bool *const used = ARENA_NEW(loader->arena, bool, site->node_type_count);

    for (size_t i = 0; i <= site->partition_count; i++) {
        const struct partition *const partition =
            i < site->partition_count ? &site->partitions[i] : &site->defaults;
        for (size_t j = 0; j < partition->hardware.share_count; j++)
            used[partition->hardware.shares[j].type - site->node_types] = true;
    }
    for (size_t i = 0; i < site->node_type_count; i++)
        if (!used[i])
            report_warning(&loader->reporter, site->node_types[i].place,
                           "No partition has nodes of type %s.", site->node_types[i].name);
}

static void lint_rules(struct loader *loader)
{
    static const char *const kinds[] = {"set", "table", "definition"};
    const struct rulebook *const rulebook = loader->rulebook;
    const struct rule *stopper[2] = {NULL, NULL};

    for (size_t i = 0; i < rulebook->vocabulary.symbol_count; i++) {
        const struct symbol *const symbol = &rulebook->vocabulary.symbols[i];
        if ((symbol->kind == SYMBOL_SET && symbol->set.list.count == 0) ||
            (symbol->table && symbol->table->row_count == 0))
            report_warning(&loader->reporter, symbol->place, "The %s %s is empty.",
                           kinds[symbol->kind], symbol->name);
        else if (!symbol->used)
            report_warning(&loader->reporter, symbol->place, "The %s %s is never used.",
                           kinds[symbol->kind], symbol->name);
    }
    for (size_t i = 0; i < rulebook->rule_count; i++) {
        const struct rule *const rule = &rulebook->rules[i];
        const struct rule **const before = &stopper[rule->summary.at_client];
        if (*before)
            report_warning(&loader->reporter, rule->place,
                           "Rule %s never runs, because %s always stops before it.",
                           rule->summary.name, (*before)->summary.name);
        else if (rule->actions.stop && !rule->when && !rule->select.table &&
                 rule->summary.mode != MODE_AUDIT && rule->summary.from == 0 &&
                 rule->summary.until == UNLIMITED && !rule->exempt.users.type &&
                 !rule->exempt.groups.type)
            *before = rule;
    }
}

void lint_policy(struct loader *loader)
{
    const struct site *const site = &loader->policy->site;
    const struct node *const default_partition = node_get(loader->root, "default_partition");

    if (default_partition)
        compile_check_partitions(
            &loader->compiler,
            &(struct expression){.operation = OP_CONSTANT,
                                 .constant = text_value(default_partition->text)},
            default_partition->place);
    if (site->defaults.place.source)
        lint_partition(loader, &site->defaults);
    for (size_t i = 0; i < site->partition_count; i++)
        lint_partition(loader, &site->partitions[i]);
    /* Slurm's nodes borrow from the types that they match, in whatever partition. */
    if (site->hardware_source == HARDWARE_FROM_POLICY)
        lint_node_types(loader);
    lint_rules(loader);
}

/* node_types, limits and checks. */
#include "conf/loader.h"

#include <string.h>

enum {
    MAX_NODE_TYPES = 4096
};

/* Slurm would take a bare type as one of it, which is rarely what a table means. */
static bool ends_in_count(const char *entry)
{
    const char *const colon = strrchr(entry, ':');
    const char *const count = colon ? colon + 1 : entry;

    return strspn(count, "0123456789") > 0 && !count[strspn(count, "0123456789kKmMgGtTiBb")];
}

/* `key` is a name, or a name and a type such as shard:a100. */
static void add_gres(struct loader *loader, const struct node *node, const char *key,
                     struct gres_list *list)
{
    const char *const text = node_text(loader, node);
    const char *const colon = strchr(key, ':');
    const char *const name = text_copy(loader->arena, key, strcspn(key, ":"));

    report_steps(&loader->reporter, node->place, loader->policy->site.gres_names.count);
    list_add_new(loader->arena, &loader->policy->site.gres_names, name);
    if (strchr(text, ' ') && !strchr(text, ','))
        LOAD_FAIL(loader, node, "Write this with no space, as Slurm does: 2, a100:2 or 3500G.");

    const struct list entries = list_split(loader->arena, text, ",");
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        /* As it may be pasted from slurm.conf. */
        if (text_starts_with(entry, "gpu:"))
            entry += strlen("gpu:");
        if (colon)
            entry = text_join(loader->arena, colon + 1, ':', entry);
        if (!ends_in_count(entry) || !gres_parse(loader->arena, entry, name, list))
            LOAD_FAIL(loader, node, "\"%s\" is not a count, or a type and a count such as a100:2.",
                      entries.items[i]);
    }
}

static void read_gpus(struct loader *loader, const struct node *node, void *target)
{
    for (size_t i = 0; i < node_item_count(node); i++)
        add_gres(loader, node_item(node, i), "gpu", target);
}

static void read_gres(struct loader *loader, const struct node *node, void *target)
{
    expect_map(loader, node, "gres");
    for (size_t i = 0; i < node->count; i++)
        for (size_t j = 0; j < node_item_count(node->items[i]); j++)
            add_gres(loader, node_item(node->items[i], j), node->items[i]->key->text, target);
}

#define AT(member) offsetof(struct node_type, member)
const struct section node_type_section = {
    "node_type",
    "a node type",
    (const struct key[]){
        {"count", read_count, AT(count)},
        {"cores", read_positive, AT(cores)},
        {"threads_per_core", read_positive, AT(threads_per_core)},
        {"sockets", read_positive, AT(sockets)},
        {"memory", read_size, AT(memory_mib)},
        {"tmp", read_size, AT(tmp_mib)},
        {"gpus", read_gpus, AT(gres)},
        {"gpu_memory", read_size, AT(gpu_memory_mib)},
        {"gres", read_gres, AT(gres)},
        {"arch", read_text, AT(arch)},
        {"features", read_names, AT(features)},
        {0},
    },
};

void read_node_types(struct loader *loader, const struct node *node, void *target)
{
    struct site *const site = target;

    expect_map(loader, node, "node_types");
    if (node->count > MAX_NODE_TYPES)
        LOAD_FAIL(loader, node, "A policy has at most %d node types.", MAX_NODE_TYPES);

    struct node_type *const types = ARENA_NEW(loader->arena, struct node_type, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const struct node *const item = node->items[i];
        types[i] = (struct node_type){
            .name = item->key->text,
            .place = item->key->place,
            .count = UNLIMITED,
            .cores = UNLIMITED,
            .threads_per_core = 1,
            .sockets = UNLIMITED,
            .memory_mib = UNLIMITED,
            .tmp_mib = UNLIMITED,
            .gpu_memory_mib = UNLIMITED,
            .has_features = node_get(item, "features") != NULL,
        };
        read_keys(loader, item, &node_type_section, &types[i]);
        types[i].gpus = gres_total(&types[i].gres, "gpu");
    }
    site->node_types = types;
    site->node_type_count = node->count;
}

const struct section totals_section = {
    "totals",
    "a user's or an account's limits",
    (const struct key[]){
        {"cores", read_count, offsetof(struct totals, cores)},
        {"gpus", read_count, offsetof(struct totals, gpus)},
        {"running_jobs", read_count, offsetof(struct totals, running_jobs)},
        {"submitted_jobs", read_count, offsetof(struct totals, submitted_jobs)},
        {0},
    },
};

static void read_totals(struct loader *loader, const struct node *node, void *target)
{
    read_keys(loader, node, &totals_section, target);
}

const struct section limits_section = {
    "limits",
    "limits",
    (const struct key[]){
        {"user", read_totals, offsetof(struct site, user_limits)},
        {"account", read_totals, offsetof(struct site, account_limits)},
        {0},
    },
};

void read_limits(struct loader *loader, const struct node *node, void *target)
{
    read_keys(loader, node, &limits_section, target);
}

const struct section check_section = {"check", "a built-in check",
                                      (const struct key[]){{"mode", read_mode, 0}, {0}}};

void read_checks(struct loader *loader, const struct node *node, void *target)
{
    struct site *const site = target;

    expect_map(loader, node, "checks");
    for (size_t i = 0; i < node->count; i++) {
        const struct node *const item = node->items[i];
        read_keys(loader, item, &check_section,
                  &site->check_modes[node_check(loader, item->key, item->key->text)]);
    }
}

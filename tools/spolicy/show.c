/* spolicy show: the limits, for users. */
#include <string.h>

#include "tools/spolicy/common/overview.h"
#include "tools/spolicy/common/person.h"
#include "tools/spolicy/live/cluster.h"
#include "tools/spolicy/live/in_effect.h"

static json_object *json_stated(int64_t amount)
{
    return stated(amount) ? json_amount(amount) : NULL;
}

static void add_gres_json(struct arena *arena, json_object *object, const struct node_type *type)
{
    json_object *const gpus = json_object_new_array();
    json_object *const others = json_object_new_object();

    for (size_t i = 0; i < type->gres.count; i++) {
        const struct gres *const gres = &type->gres.items[i];
        if (gres_is_gpu(gres)) {
            json_object *const gpu = json_object_new_object();
            json_object_object_add(gpu, "type", json_text(gres->type));
            json_object_object_add(gpu, "count", json_amount(gres->count));
            json_object_array_add(gpus, gpu);
        } else {
            json_object_object_add(others,
                                   gres->type ? text_format(arena, "%s:%s", gres->name, gres->type)
                                              : gres->name,
                                   json_amount(gres->count));
        }
    }
    json_object_object_add(object, "gpus", gpus);
    json_object_object_add(object, "gres", others);
}

static json_object *node_type_json(struct arena *arena, const struct node_type *type)
{
    json_object *const object = json_object_new_object();

    json_object_object_add(object, "name", json_text(type->name));
    json_object_object_add(object, "count", json_amount(type->count));
    json_object_object_add(object, "cores", json_stated(type->cores));
    json_object_object_add(object, "threads_per_core", json_stated(type->threads_per_core));
    json_object_object_add(object, "sockets", json_stated(type->sockets));
    json_object_object_add(object, "memory_mib", json_stated(type->memory_mib));
    json_object_object_add(object, "tmp_mib", json_amount(type->tmp_mib));
    json_object_object_add(object, "gpu_memory_mib", json_stated(type->gpu_memory_mib));
    json_object_object_add(object, "arch", json_text(type->arch));
    json_object_object_add(object, "features",
                           type->has_features ? json_list(&type->features) : NULL);
    add_gres_json(arena, object, type);
    return object;
}

static json_object *partition_json(const struct partition *partition)
{
    json_object *const object = json_object_new_object();
    json_object *const nodes = json_object_new_array();

    for (size_t i = 0; i < partition->hardware.share_count; i++) {
        json_object *const share = json_object_new_object();
        json_object_object_add(share, "type", json_text(partition->hardware.shares[i].type->name));
        json_object_object_add(share, "count", json_amount(partition->hardware.shares[i].count));
        json_object_array_add(nodes, share);
    }
    json_object_object_add(object, "name", json_text(partition->name));
    json_object_object_add(object, "description", json_text(partition->description));
    json_object_object_add(object, "nodes", nodes);
    json_object_object_add(object, "default_time_minutes",
                           json_amount(partition_default_time(partition)));
    json_object_object_add(object, "max_time_minutes", json_amount(partition->max_time_min));
    json_object_object_add(object, "max_nodes", json_amount(partition->max_nodes));
    json_object_object_add(object, "max_cpus", json_amount(partition->max_cpus));
    json_object_object_add(object, "max_gpus", json_amount(partition->max_gpus));
    json_object_object_add(object, "max_memory_mib", json_amount(partition->max_memory_mib));
    json_object_object_add(object, "default_memory_per_core_mib",
                           json_stated(partition->default_memory_per_core_mib));
    json_object_object_add(object, "cores_reserved_per_gpu",
                           json_stated(partition->cores_reserved_per_gpu));
    json_object_object_add(object, "reserve_for",
                           json_text(reserve_for_names[partition->reserve_for]));
    json_object_object_add(object, "require_gpu", json_object_new_boolean(partition->require_gpu));
    json_object_object_add(object, "whole_nodes",
                           json_text(whole_nodes_names[partition->whole_nodes]));
    return object;
}

static json_object *totals_json(const struct totals *totals)
{
    json_object *const object = json_object_new_object();

    for (size_t i = 0; i < TOTAL_COUNT; i++)
        json_object_object_add(object, total_keys[i], json_amount(totals_get(totals, i)));
    return object;
}

static json_object *policy_json(struct arena *arena, const struct policy *policy,
                                const struct partition *partitions, size_t count)
{
    const struct site *const site = &policy->site;
    json_object *const object = json_object_new_object();
    json_object *const types = json_object_new_array();
    json_object *const rows = json_object_new_array();
    json_object *const limits = json_object_new_object();

    for (size_t i = 0; i < site->node_type_count; i++)
        json_object_array_add(types, node_type_json(arena, &site->node_types[i]));
    for (size_t i = 0; i < count; i++)
        json_object_array_add(rows, partition_json(&partitions[i]));
    json_object_object_add(limits, "user", totals_json(&site->user_limits));
    json_object_object_add(limits, "account", totals_json(&site->account_limits));
    json_object_object_add(object, "cluster", json_text(policy->cluster));
    json_object_object_add(object, "help", json_text(policy->help));
    json_object_object_add(object, "default_partition", json_text(policy->default_partition));
    json_object_object_add(object, "node_types", types);
    json_object_object_add(object, "partitions", rows);
    json_object_object_add(object, "limits", limits);
    return object;
}

static void print_section(struct sheet sheet)
{
    if (!sheet_is_empty(&sheet)) {
        putchar('\n');
        sheet_print(&sheet);
    }
}

static void show_text(struct arena *arena, const struct policy *policy,
                      const struct partition *partitions, size_t count, bool one)
{
    const struct sheet limits = overview_limits(arena, policy, partitions, count);
    const struct list modules = overview_modules(arena, one ? partitions : &policy->site.defaults);

    (one ? sheet_print_record : sheet_print)(&limits);
    print_section(overview_nodes(arena, partitions, count));
    print_section(overview_totals(arena, &policy->site));
    if (modules.count || policy->help)
        putchar('\n');
    for (size_t i = 0; i < modules.count; i++)
        puts(text_printable(arena, modules.items[i], SIZE_MAX));
    if (policy->help)
        printf("Help: %s\n", shown(arena, policy->help));
}

static enum exit_status fail_partition(struct arena *arena, const struct site *site,
                                       const char *name)
{
    struct guess guess = {.word = name};

    for (size_t i = 0; i < site->partition_count; i++)
        guess_offer(&guess, site->partitions[i].name);
    return fail("The policy lists no partition \"%s\".%s", shown(arena, name),
                guess_hint(arena, &guess));
}

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"user", required_argument, NULL, 'u'},
                                            {"accounts", required_argument, NULL, 'a'},
                                            {0}};
    struct arena *const arena = invocation->arena;
    struct list accounts = {0};
    const char *user = NULL;
    bool json = false;

    for (int c; (c = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;) {
        if (c == 'j')
            json = true;
        else if (c == 'u')
            user = optarg;
        else if (c == 'a')
            accounts = list_split(arena, optarg, ",");
        else
            return fail_usage(invocation);
    }
    if (accounts.count > 0 && !user)
        return fail("--accounts goes with --user.");
    if (invocation->argc - optind > 1)
        return fail("show takes one partition at most.");

    const struct policy *policy = load_usable_policy(arena, invocation->policy_path);
    if (!policy)
        return EXIT_USAGE;
    policy = policy_in_effect(arena, policy, cluster_for_tables(invocation, policy));

    const char *const name = invocation->argv[optind];
    const struct site *const site = &policy->site;
    const struct partition *partitions = site->partitions;
    size_t count = site->partition_count;
    struct partition named;
    if (name) {
        named = *site_partition(site, name);
        if (!named.name && count > 0)
            return fail_partition(arena, site, name);
        named.name = name;
        partitions = &named;
        count = 1;
    }
    if (json) {
        json_object *const object = policy_json(arena, policy, partitions, count);
        if (user)
            json_object_object_add(object, "exceptions",
                                   person_exceptions_json(arena, policy, user, &accounts));
        json_print(object);
        return EXIT_GOOD;
    }
    show_text(arena, policy, count ? partitions : &site->defaults, count ? count : 1, name);
    if (user) {
        putchar('\n');
        person_print_exceptions(arena, policy, user, &accounts);
    }
    return EXIT_GOOD;
}

const struct command show_command = {
    "show",
    "print the partitions' limits and nodes",
    "Usage: spolicy show [--json] [--user NAME [--accounts A,B]] [PARTITION]\n"
    "Print the limits and the nodes of every partition, or of one. An empty cell is no limit.\n\n"
    "  --json          print JSON, with sizes in MiB, times in minutes and null for no limit\n"
    "  --user NAME     also list that user's exceptions\n"
    "  --accounts A,B  with --user, also list the exceptions of these accounts\n\n"
    "Examples:\n"
    "  spolicy show\n"
    "  spolicy show nextgen\n"
    "  spolicy show --json | jq -r '.partitions[].name'\n",
    run,
};

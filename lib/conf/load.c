/* From files to a policy, whole or not at all. */
#include "conf/loader.h"

#include <stdlib.h>
#include <string.h>

#include "site/check.h"

static void read_version(struct loader *loader, const struct node *node, void *target)
{
    (void)target;
    if (!text_equal(node_text(loader, node), "1"))
        LOAD_FAIL(loader, node, "This release of spolicy reads only \"version: 1\".");
}

static void read_hardware(struct loader *loader, const struct node *node, void *target)
{
    *(enum hardware_source *)target = (enum hardware_source)node_choice(
        loader, node, hardware_source_names, COUNT_OF(hardware_source_names));
}

static void read_full_path(struct loader *loader, const struct node *node, void *target)
{
    const struct policy *const policy = loader->policy;
    const char *const path = node_text(loader, node);

    if (*path != '/' || path[strlen(path) - 1] == '/' || !text_is_plain(path))
        LOAD_FAIL(loader, node, "Give a file's full path, such as /var/log/slurm/NAME.");
    if (text_equal(path, policy->journal))
        LOAD_FAIL(loader, node, "The metrics would replace the journal. Give each its own file.");
    *(const char **)target = path;
}

#define AT(member) offsetof(struct policy, member)
const struct section policy_section = {
    "policy",
    "a policy",
    (const struct key[]){
        {"version", read_version, 0},
        {"cluster", read_text, AT(cluster)},
        {"help", read_text, AT(help)},
        {"default_partition", read_text, AT(default_partition)},
        {"mode", read_mode, AT(mode)},
        {"journal", read_full_path, AT(journal)},
        {"metrics", read_full_path, AT(metrics)},
        {"narrow", read_bool, AT(site.defaults.narrow)},
        {"checks", read_checks, AT(site)},
        {"hardware", read_hardware, AT(site.hardware_source)},
        {"node_types", read_node_types, AT(site)},
        {"limits", read_limits, AT(site)},
        {"options", read_options, 0},
        {"sets", NULL, 0},
        {"tables", NULL, 0},
        {"define", NULL, 0},
        {"partition_defaults", NULL, 0},
        {"partitions", NULL, 0},
        {"exempt", NULL, 0},
        {"rules", NULL, 0},
        {"exceptions", NULL, 0},
        {"tests", NULL, 0},
        {0},
    },
};

/* policy.yaml and the files of policy.d, as one tree. */
static const struct node *read_tree(struct loader *loader)
{
    const struct policy *const policy = loader->policy;
    struct node **const trees = ARENA_NEW(loader->arena, struct node *, policy->source_count);

    for (size_t i = 0; i < policy->source_count; i++) {
        trees[i] = tree_parse(&loader->reporter, policy->sources[i]);
        check_keys(loader, trees[i], &policy_section, NULL);
        if (i == 0 && !node_get(trees[i], "version"))
            LOAD_FAIL(loader, trees[i], "A policy starts with \"version: 1\".");
    }
    return tree_merge(&loader->reporter, trees, policy->source_count);
}

static void start_site(struct site *site)
{
    site->defaults = (struct partition){
        .default_time_min = UNLIMITED,
        .max_time_min = UNLIMITED,
        .max_nodes = UNLIMITED,
        .max_cpus = UNLIMITED,
        .max_gpus = UNLIMITED,
        .max_memory_mib = UNLIMITED,
        .default_memory_per_core_mib = UNLIMITED,
        .narrow = true,
    };
    site->user_limits = site->account_limits =
        (struct totals){UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED};
}

/* The order matters: each part may name what the ones before it have declared. */
static void read_sections(struct loader *loader)
{
    struct policy *const policy = loader->policy;
    const struct node *const rules = node_get(loader->root, "rules");
    const struct node *const exceptions = node_get(loader->root, "exceptions");
    const struct node *const tests = node_get(loader->root, "tests");

    read_symbols(loader);
    read_known_keys(loader, loader->root, &policy_section, policy);
    if (!node_get(loader->root, "hardware") && policy->site.node_type_count == 0)
        policy->site.hardware_source = HARDWARE_FROM_SLURM;
    read_partitions(loader);
    read_exemption(loader, node_get(loader->root, "exempt"), &loader->rulebook->exempt);
    if (rules)
        read_rules(loader, rules);
    if (exceptions)
        read_exceptions(loader, exceptions);
    if (tests)
        read_tests(loader, tests);
}

static void load(void *data)
{
    struct loader *const loader = data;
    struct policy *const policy = loader->policy;

    policy->rules = loader->rulebook = ARENA_NEW(loader->arena, struct rulebook, 1);
    loader->rulebook->vocabulary.site = &policy->site;
    loader->compiler = (struct compiler){.reporter = &loader->reporter,
                                         .vocabulary = &loader->rulebook->vocabulary,
                                         .loading = true,
                                         .nodes_left = MAX_EXPRESSION_NODES};
    start_site(&policy->site);
    files_open(&loader->files);
    loader->root = read_tree(loader);
    read_sections(loader);
    lint_policy(loader);

    policy->mentions = loader->compiler.mentions;
    policy->mention_count =
        mentions_tidy(loader->compiler.mentions, loader->compiler.mention_count);
    policy->facts_used = loader->compiler.facts;
    policy->options_in_rules = loader->compiler.options;
    policy->options_used = policy->options_in_rules;
    policy->client_options = loader->compiler.client_options;
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        policy->options_used |= checks[i]->reads;
        if (checks[i]->yields_to_slurm)
            policy->options_used |= OPTION(OPT_QOS) | OPTION(OPT_ACCOUNT);
        if (policy->mode == MODE_WARN && policy->site.check_modes[i] == MODE_ENFORCE)
            policy->site.check_modes[i] = MODE_WARN;
    }
    policy->warnings = loader->reporter.warnings;
    policy->warning_count = loader->reporter.warning_count;
}

struct policy *policy_load(const struct load_options *options)
{
    struct policy *const policy = calloc(1, sizeof(*policy));

    if (!policy)
        return NULL;

    struct loader loader = {
        .reporter = {&policy->arena}, .arena = &policy->arena, .policy = policy};
    loader.files = (struct files){&loader.reporter, options, .policy = policy};
    if (arena_try(&policy->arena, load, &loader))
        return policy;
    policy->error = loader.reporter.error;
    if (policy->error.message)
        return policy;
    policy_free(policy);
    return NULL;
}

void policy_free(struct policy *policy)
{
    if (policy)
        arena_free(&policy->arena);
    free(policy);
}

static void free_later(void *slot)
{
    policy_free(*(struct policy **)slot);
}

const struct policy *policy_load_into(struct arena *arena, const struct load_options *options)
{
    struct policy **const slot = ARENA_NEW(arena, struct policy *, 1);

    arena_defer(arena, free_later, slot);
    *slot = policy_load(options);
    if (!*slot)
        arena_escape(arena);
    return *slot;
}

size_t policy_rule_count(const struct policy *policy)
{
    return policy->rules->rule_count;
}

const struct rule_summary *policy_rule(const struct policy *policy, size_t index)
{
    return &policy->rules->rules[index].summary;
}

/* spolicy init: a short policy that changes no job, with suggestions drawn from the cluster.
 *
 * A comment has one blank after its #. A suggestion has none, or the blanks of its indent. */
#include "tools/spolicy/common/overview.h"
#include "tools/spolicy/common/yaml_text.h"
#include "tools/spolicy/live/cluster.h"
#include "tools/spolicy/live/groups.h"

enum {
    MAX_PARTITIONS_SHOWN = 4,
    SUGGESTED_CORES_PER_GPU = 2,
    SUGGESTED_DEFAULT_TIME_MIN = 60,
    SUGGESTED_MAX_TIME_MIN = 7 * MINUTES_PER_DAY
};

/* What a partition's nodes are like. An amount is UNLIMITED where no node has it. */
struct survey {
    bool has_gpus;
    bool has_only_gpu_nodes;
    int64_t least_cores_per_gpu;
    int64_t least_memory_per_core_mib;
};

static struct survey survey_of(const struct slurm_partition *partition)
{
    struct survey survey = {false, partition->hardware.share_count > 0, UNLIMITED, UNLIMITED};

    for (size_t i = 0; i < partition->hardware.share_count; i++) {
        const struct node_type *const type = partition->hardware.shares[i].type;
        if (type->memory_mib < UNLIMITED)
            survey.least_memory_per_core_mib =
                smaller(survey.least_memory_per_core_mib, type->memory_mib / type->cores);
        if (type->gpus == 0) {
            survey.has_only_gpu_nodes = false;
            continue;
        }
        survey.has_gpus = true;
        survey.least_cores_per_gpu = smaller(survey.least_cores_per_gpu, type->cores / type->gpus);
    }
    return survey;
}

static void suggest(struct arena *arena, struct list *lines, const char *key,
                    struct yaml_value value, const char *why)
{
    if (value.kind == YAML_NOTHING)
        return;

    const char *const entry = yaml_entry(arena, "#    ", key, value);
    list_add(arena, lines,
             text_format(arena, "%-37.*s # %s\n", (int)strcspn(entry, "\n"), entry, why));
}

static struct list suggestions_for(struct arena *arena, const struct slurm_partition *partition)
{
    const struct survey survey = survey_of(partition);
    const bool shares_nodes = !partition->exclusive && partition->unit != ALLOCATES_NODES;
    const bool has_default_memory =
        partition->default_memory.per_cpu_mib > 0 || partition->default_memory.per_node_mib > 0;
    /* At least half of each node is left to jobs with no GPU. */
    const int64_t reserve = smaller(SUGGESTED_CORES_PER_GPU, survey.least_cores_per_gpu / 2);
    struct list lines = {0};

    if (survey.has_gpus && shares_nodes && reserve > 0 && slurm_restricted_cores(partition) == 0)
        suggest(arena, &lines, "cores_reserved_per_gpu", yaml_of_count(arena, reserve),
                "Jobs with no GPU can now take all of a GPU node's cores.");
    else if (survey.has_only_gpu_nodes)
        suggest(arena, &lines, "require_gpu", yaml_of_text("true"), "All of its nodes have GPUs.");
    if (partition->max_time_min == UNLIMITED)
        suggest(arena, &lines, "max_time", yaml_of_duration(arena, SUGGESTED_MAX_TIME_MIN),
                "Slurm sets no MaxTime.");
    if (partition->default_time_min == 0 && partition->max_time_min > SUGGESTED_DEFAULT_TIME_MIN)
        suggest(arena, &lines, "default_time", yaml_of_duration(arena, SUGGESTED_DEFAULT_TIME_MIN),
                "A job with no --time now gets the longest allowed.");
    if (shares_nodes && partition->counts_memory && !has_default_memory)
        suggest(arena, &lines, "default_memory_per_core",
                yaml_of_size(arena, survey.least_memory_per_core_mib),
                "A job with no --mem now takes all of a node's memory.");
    return lines;
}

/* Returns whether there was anything to suggest. */
static bool print_partition(struct arena *arena, const struct slurm_partition *partition,
                            bool is_first)
{
    const struct list lines = suggestions_for(arena, partition);

    if (lines.count == 0)
        return false;
    if (is_first)
        puts("\n#partitions:");

    /* The name is written as the key of an empty map, which the lines then fill. */
    const char *const entry =
        yaml_entry(arena, "#  ", partition->name, (struct yaml_value){.kind = YAML_MAP});
    printf("%.*s\n%s", (int)(strlen(entry) - strlen(" {}\n")), entry, list_join(arena, &lines, ""));
    return true;
}

/* Those with GPUs, and the default one, come first. */
static void print_partitions(struct arena *arena, const struct cluster *cluster)
{
    const bool rounds[] = {true, false};
    size_t shown_count = 0;

    for (size_t round = 0; round < COUNT_OF(rounds); round++) {
        for (size_t i = 0; i < cluster->partition_count; i++) {
            const struct slurm_partition *const partition = &cluster->partitions[i];
            const bool comes_first = survey_of(partition).has_gpus ||
                                     text_equal(partition->name, cluster->default_partition);
            if (comes_first == rounds[round] && shown_count < MAX_PARTITIONS_SHOWN &&
                print_partition(arena, partition, shown_count == 0))
                shown_count++;
        }
    }
}

/* Where a GPU job could go, if the default partition has no GPU. Otherwise NULL. */
static const char *partition_for_gpu_jobs(const struct cluster *cluster)
{
    const struct slurm_partition *const usual =
        cluster_partition(cluster, cluster->default_partition);

    if (!usual || usual->why_unseen || survey_of(usual).has_gpus)
        return NULL;
    for (size_t i = 0; i < cluster->partition_count; i++) {
        const struct slurm_partition *const partition = &cluster->partitions[i];
        const bool is_open = partition->takes_jobs && !partition->root_only &&
                             !partition->needs_reservation && partition->allow_groups.count == 0 &&
                             partition->allow_accounts.count == 0;
        if (is_open && survey_of(partition).has_gpus)
            return partition->name;
    }
    return NULL;
}

static void print_rules(struct arena *arena, const struct cluster *cluster)
{
    const char *const gpu_partition = partition_for_gpu_jobs(cluster);
    struct yaml_value move = {0};

    puts("\n#rules:");
    if (gpu_partition) {
        yaml_put(arena, &move, "partition", yaml_of_text(gpu_partition));
        printf("#  - name: route-gpu                   # The default partition has no GPU.\n"
               "#    when: gpus > 0 and not given(partition)\n%s",
               yaml_entry(arena, "#    ", "set", move));
    }
    puts("#  - name: interactive-time\n"
         "#    when: interactive\n"
         "#    clamp: {time: {max: 4h}}");
}

static enum exit_status run(const struct invocation *invocation)
{
    static const struct option no_options[] = {{0}};
    struct arena *const arena = invocation->arena;

    if (getopt_long(invocation->argc, invocation->argv, "", no_options, NULL) != -1)
        return fail_usage(invocation);
    if (optind < invocation->argc)
        return fail("init takes no argument. It prints to standard output.");

    const struct cluster *const cluster = cluster_get(invocation);
    if (!cluster)
        return EXIT_USAGE;
    puts("# Written by \"spolicy init\". As it stands, this policy changes no job.\n"
         "# Slurm knows its own nodes, limits and defaults, so state only what it does not know.\n"
         "# Take the # from the lines that you want, then run \"spolicy check --live\".\n"
         "# See policy.yaml(5).\n"
         "version: 1\n"
         "hardware: slurm\n\n"
         "#help: help@example.org               # Each refusal says whom to ask.");
    print_partitions(arena, cluster);
    print_rules(arena, cluster);
    return EXIT_GOOD;
}

const struct command init_command = {
    "init",
    "write a first policy that changes no job, with suggestions",
    "Usage: spolicy init\n"
    "Print a short policy that changes no job. Its comments suggest what this cluster may need.\n\n"
    "Examples:\n"
    "  spolicy init > policy.yaml && spolicy -c policy.yaml check --live\n",
    run,
};

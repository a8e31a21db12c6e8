/* The first line is sbatch's options, and the rest a snapshot. One that is taken must come through
 * being written and read again, and a job must be judged on it. */
#include "view/snapshot.h"

#include <string.h>

#include "test/fuzz/input.h"

static const char short_policy[] =
    "version: 1\n"
    "partition_defaults: {max_cpus: 500, max_time: 2d, default_memory_per_core: 1G}\n"
    "partitions: {gpu: {cores_reserved_per_gpu: 2, cpu_only_partition: cpu}, '*': "
    "{cores_reserved_per_gpu: 1}}\n";

static const struct cluster *read_text(struct arena *arena, const char *text)
{
    struct source *const source = ARENA_NEW(arena, struct source, 1);
    struct diagnostic error = {0};

    *source = (struct source){"cluster.json", text, strlen(text)};

    const struct cluster *const cluster = snapshot_read(arena, source, &error);
    REQUIRE(cluster || (error.message && place_excerpt(arena, error.place)));
    return cluster;
}

static void judge_on(struct arena *arena, const struct cluster *cluster, const char *options)
{
    const struct policy *const policy = harness_load(arena, short_policy);
    struct context context = harness_context(policy);
    struct submission submission;
    struct verdict verdict;

    REQUIRE(!policy->error.message);
    context.cluster = cluster;
    context.default_partition = cluster->default_partition;
    if (harness_read(arena, policy, &(struct request){.submit = options}, &submission))
        policy_judge(arena, policy, submission.components, &context, &verdict);
}

void fuzz(struct arena *arena, const char *text)
{
    const char *const options = take_line(arena, &text);
    const struct cluster *const cluster = read_text(arena, text);

    if (!cluster)
        return;
    judge_on(arena, cluster, options);

    /* The controller starts from what it wrote. */
    const char *const written = snapshot_write(arena, cluster);
    const struct cluster *const again = read_text(arena, written);
    REQUIRE(again && again->node_count == cluster->node_count &&
            again->node_type_count == cluster->node_type_count);
}

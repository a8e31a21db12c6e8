#include "test/unit/judge/on_cluster.h"

#include <string.h>

#include "view/snapshot.h"

static const char *normal_qos(__attribute__((unused)) void *data,
                              __attribute__((unused)) const char *account,
                              __attribute__((unused)) const char *partition)
{
    return "normal";
}

static const struct cluster *read_cluster(struct arena *arena, const char *members)
{
    const char *const text = text_format(arena, "{spolicy_snapshot: 1, %s}", members);
    const struct source source = {"cluster.json", text, strlen(text)};
    struct diagnostic error = {0};
    const struct cluster *const cluster = snapshot_read(arena, &source, &error);

    assert_string_equal(diagnosis(arena, &error), "");
    return cluster;
}

void expect_on_cluster(struct arena *arena, const char *cluster, const char *yaml,
                       const struct example *examples, size_t count)
{
    const struct policy *const policy = load(arena, yaml);
    struct context context = alice(arena, policy);
    size_t wrong = 0;

    context.cluster = read_cluster(arena, cluster);
    context.default_partition = context.cluster->default_partition;
    context.default_qos = normal_qos;
    context.knows_hosts = true;
    context.quirks = (struct scheduler_quirks){0};
    for (size_t i = 0; i < count; i++) {
        const struct job job = request(arena, policy, examples[i].request);
        struct verdict verdict;

        policy_judge(arena, policy, &job, &context, &verdict);
        if (strcmp(brief(arena, &verdict), examples[i].verdict) != 0) {
            print_error("%s\n    gave %s\n    not  %s\n", examples[i].request,
                        brief(arena, &verdict), examples[i].verdict);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

/* What must hold for any request. */
#include "test/unit/fixture.h"

static const char *random_request(struct arena *arena)
{
    static const struct {
        const char *option;
        uint32_t most;
    } options[] = {{"-N", 6},   {"-n", 200},  {"-c", 12}, {"--ntasks-per-node=", 40},
                   {"-t", 200}, {"--tmp=", 9}};
    static const char *const choices[][6] = {
        {"-pa", "-pb", "-pc", "-pa,b", "-pb,c,a", "-pc,a"},
        {"", "", "--mem=100G", "--mem-per-cpu=5G", "--mem-per-cpu=1G", "--mem=0"},
        {"", "", "", "--gres=gpu:2", "--gpus=9", "--exclusive"},
        {"", "", "", "", "-Camd", "--threads-per-core=1"},
    };
    struct list words = {0};

    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (unit_random(3) == 0)
            list_add(
                arena, &words,
                text_format(arena, "%s%u", options[i].option, 1 + unit_random(options[i].most)));
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        list_add(arena, &words, choices[i][unit_random(COUNT_OF(choices[i]))]);
    return list_join(arena, &words, " ");
}

TEST(advice_cures_and_a_rewritten_job_is_left_alone)
{
    const struct policy *const policy =
        load(arena, "node_types:\n"
                    "  big: {count: 8, cores: 32, memory: 64G, gpus: 2, features: [amd]}\n"
                    "  smt: {count: 4, cores: 12, threads_per_core: 2, memory: 128G, gpus: 4, "
                    "features: [intel]}\n"
                    "partition_defaults: {cores_reserved_per_gpu: 1, default_memory_per_core: 2G, "
                    "max_time: 2h}\n"
                    "partitions:\n"
                    "  a: {nodes: [big], max_nodes: 4}\n"
                    "  b: {nodes: [big, smt], max_time: 1h, max_cpus: 150}\n"
                    "  c: {nodes: [smt], reserve_for: idle_gpus, max_memory: 300G}\n");
    const struct context context = alice(arena, policy);
    int advised = 0;
    int rewritten = 0;

    for (int i = 0; i < 3000; i++) {
        const char *const options = random_request(arena);
        struct job job = request(arena, policy, options);
        struct verdict first;
        struct verdict second;
        policy_judge(arena, policy, &job, &context, &first);
        if (first.refused && !first.advice)
            continue;
        advised += first.refused;
        rewritten += first.changed != 0;
        job = first.refused
                  ? request(arena, policy, text_format(arena, "%s %s", options, first.advice))
                  : first.job;
        policy_judge(arena, policy, &job, &context, &second);
        if (second.refused || (!first.refused && second.changed))
            fail_msg("%s: %s; then %s", options, brief(arena, &first), brief(arena, &second));
    }
    assert_true(advised > 200 && rewritten > 200);
}

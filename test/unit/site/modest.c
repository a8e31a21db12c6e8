#include "site/modest.h"

#include "site/trial.h"
#include "test/unit/fixture.h"

static const char *one_of(const char *const *choices, size_t count)
{
    return choices[unit_random((uint32_t)count)];
}
#define ONE_OF(...)                                                                                \
    one_of((const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

/* Half of the time a number up to `most`, between the two texts. */
static const char *perhaps(struct arena *arena, const char *before, uint32_t most,
                           const char *after)
{
    return unit_random(2) ? text_format(arena, "%s%u%s", before, 1 + unit_random(most), after) : "";
}

static const char *random_type(struct arena *arena)
{
    return text_format(arena, "{cores: %u, %s%s%s%s%s}", 4 + 2 * unit_random(14),
                       perhaps(arena, "count: ", 8, ", "), perhaps(arena, "sockets: ", 2, ", "),
                       perhaps(arena, "threads_per_core: ", 2, ", "),
                       perhaps(arena, "memory: ", 80, "G, "),
                       ONE_OF("", "gpus: 2", "gpus: 'a:3'", "gpus: 'a:1,b:2'"));
}

static const struct policy *random_policy(struct arena *arena)
{
    struct list lines = {0};

    list_add(arena, &lines, text_format(arena, "node_types:\n  x: %s\n", random_type(arena)));
    list_add(arena, &lines, text_format(arena, "  y: %s\n", random_type(arena)));
    list_add(arena, &lines, ONE_OF("limits:\n  user: {", "limits:\n  account: {"));
    list_add(arena, &lines, perhaps(arena, "cores: ", 40, ", "));
    list_add(arena, &lines, perhaps(arena, "gpus: ", 8, ", "));
    list_add(arena, &lines, "submitted_jobs: 5}\npartitions:\n  p: {");
    list_add(arena, &lines, perhaps(arena, "max_nodes: ", 8, ", "));
    list_add(arena, &lines, perhaps(arena, "max_cpus: ", 60, ", "));
    list_add(arena, &lines, perhaps(arena, "max_gpus: ", 8, ", "));
    list_add(arena, &lines, perhaps(arena, "max_memory: ", 150, "G, "));
    list_add(arena, &lines, perhaps(arena, "default_memory_per_core: ", 900, "M, "));
    list_add(arena, &lines, ONE_OF("", "cores_reserved_per_gpu: 1, "));
    list_add(arena, &lines, ONE_OF("", "reserve_for: idle_gpus, "));
    list_add(arena, &lines, ONE_OF("nodes: [x]}\n", "nodes: [x, y]}\n"));
    return load(arena, list_join(arena, &lines, ""));
}

static const char *random_request(struct arena *arena)
{
    struct list words = {0};

    list_add(arena, &words, perhaps(arena, ONE_OF("-N", "-N1-"), 4, ""));
    list_add(arena, &words, perhaps(arena, ONE_OF("-n", "-n", "--ntasks-per-node="), 12, ""));
    list_add(arena, &words, perhaps(arena, "-c", 5, ""));
    list_add(arena, &words,
             unit_random(9) ? perhaps(arena, ONE_OF("--mem=", "--mem-per-cpu="), 30, "G")
                            : "--mem=0");
    list_add(arena, &words, perhaps(arena, ONE_OF("--gres=gpu:", "--gres=gpu:a:"), 3, ""));
    if (unit_random(4) == 0)
        list_add(arena, &words,
                 ONE_OF("--exclusive", "--array=1-9", "-n40", "-N1", "--gres=gpu:b:1,gpu:a:2",
                        "--mincpus=30", "--ntasks-per-node=2"));
    return list_join(arena, &words, " ");
}

TEST(the_checks_of_size_neither_refuse_nor_narrow_a_modest_job)
{
    int modest = 0;

    for (int round = 0; round < 400; round++) {
        const struct policy *const policy = random_policy(arena);
        struct docket docket = {.arena = arena, .site = &policy->site};
        for (int i = 0; i < 100; i++) {
            const char *const options = random_request(arena);
            const struct job job = request(arena, policy, options);
            struct trial trial;
            trial_start(&trial, &docket, policy->site.partitions, "p", &job);
            trial_prepare(&trial);
            if (!job_is_modest(arena, docket.site, policy->site.partitions, &trial.job))
                continue;

            const size_t defaults = trial.note_count;
            for (trial.running = 0; trial.running < CHECK_COUNT; trial.running++) {
                checks[trial.running]->test(&trial);
                if (checks[trial.running]->narrow)
                    checks[trial.running]->narrow(&trial);
            }
            if (trial.failed || trial.note_count > defaults)
                fail_msg("%s is not modest under\n%s", options, policy->sources[0]->text);
            modest++;
        }
    }
    assert_true(modest > 2000);
}

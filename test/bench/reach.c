/* What exceptions cost a job, and what it costs to read the largest script. */
#include <stdio.h>

#include "test/bench/limits.h"

enum {
    RUNS = 200,
    SCRIPT_BYTES = 4 * 1000 * 1000
};

struct workload {
    const struct policy *policy;
    struct job job;
};

static struct verdict verdict_of(struct arena *arena, const struct workload *workload)
{
    struct context context = harness_context(workload->policy);
    struct verdict verdict;

    context.user = "user5";
    policy_judge(arena, workload->policy, &workload->job, &context, &verdict);
    return verdict;
}

static void judge(struct arena *arena, const void *workload)
{
    verdict_of(arena, workload);
}

static void load(struct arena *arena, const void *text)
{
    REQUIRE(!harness_load(arena, text)->error.message);
}

static const char *with_exceptions(struct arena *arena, size_t count)
{
    struct list files = {0};

    list_add(arena, &files,
             "version: 1\npartition_defaults: {max_time: 1d}\n"
             "rules: [{name: narrow, when: nodes > 2, reject: No.}]\n");
    for (size_t i = 0; i < count; i++)
        list_add(arena, &files,
                 text_format(arena,
                             "@@ policy.d/%zu.yaml\nexceptions: [{name: t%zu, users: [user%zu], "
                             "waive: [max-time, narrow], when: time <= 10d}]\n",
                             i, i, i));
    return list_join(arena, &files, "");
}

bool measure_exceptions(struct arena *arena)
{
    static const size_t counts[] = {10, 1000};
    double judge_ms[COUNT_OF(counts)];

    puts("Microseconds of CPU for a job that uses an exception, with one file for each");
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *const text = with_exceptions(arena, counts[i]);
        struct workload workload = {.policy = harness_load(arena, text)};
        job_set_number(&workload.job, OPT_TIME, INT64_C(5) * MINUTES_PER_DAY);
        job_set_number(&workload.job, OPT_MIN_NODES, 4);
        REQUIRE(verdict_of(arena, &workload).log.count == 2);
        judge_ms[i] = least_ms(RUNS, judge, &workload);
        printf("  %4zu exceptions: judge %.1f, load %.0f\n", counts[i], judge_ms[i] * 1000,
               least_ms(3, load, text) * 1000);
    }
    return judge_ms[1] <= 1.25 * judge_ms[0];
}

bool measure_scripts(struct arena *arena)
{
    static const char *const conditions[] = {"matches \"\\s*sudo\\s.*\"", "like \"*sudo *\"",
                                             "matches \".*sudo\\s.*\""};
    static const struct {
        const char *name;
        const char *piece;
    } scripts[] = {
        {"long lines", "srun --ntasks=4 ./solve --input=case.dat --output=case.out --steps=200\n"},
        {"short lines", "echo 123456\n"},
        {"empty lines", "\n"},
        {"one line", "x"},
    };

    puts("Milliseconds of CPU for one rule about an innocent script of 4 MB");
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        const char *const script =
            harness_repeat(arena, scripts[i].piece, SCRIPT_BYTES / strlen(scripts[i].piece));
        for (size_t j = 0; j < COUNT_OF(conditions); j++) {
            const char *const text = text_format(
                arena, "version: 1\nrules: [{name: r, when: 'script_lines %s', reject: No.}]",
                conditions[j]);
            const struct workload workload = {harness_load(arena, text), {.script = script}};
            printf("  %-12s %-24s %6.1f%s\n", scripts[i].name, conditions[j],
                   least_ms(3, judge, &workload),
                   verdict_of(arena, &workload).refused ? ", past the allowance" : "");
        }
    }
    return true;
}

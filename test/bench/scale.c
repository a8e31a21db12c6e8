/* Oscar's policy against one with ten copies of each of its node types, partitions, table rows and
 * rules. Neither has tests. */
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test/bench/limits.h"

enum {
    COPIES = 10,
    RUNS = 100
};

/* The lines under a key at the top level. */
static char *section(struct arena *arena, const char *text, const char *key)
{
    const char *const start = strchr(strstr(text, text_format(arena, "\n%s:", key)) + 1, '\n') + 1;
    const char *end = start;

    while (*end == ' ' || *end == '\n')
        end = strchr(end, '\n') + 1;
    return text_copy(arena, start, (size_t)(end - start));
}

/* Copies of some lines, with a number put before each name that follows the `lead`. */
static const char *copies(struct arena *arena, const char *lines, const char *lead)
{
    struct list marked = {0};

    for (const char *line = lines; *line; line = strchr(line, '\n') + 1) {
        const char *const text = text_copy(arena, line, strcspn(line, "\n") + 1);
        const bool named = text_starts_with(text, lead) && !strchr(" #\n", text[strlen(lead)]);
        list_add(arena, &marked,
                 named ? text_format(arena, "%sc@-%s", lead, text + strlen(lead)) : text);
    }
    return harness_repeat(arena, list_join(arena, &marked, ""), COPIES - 1);
}

/* Has each copy of the partitions use its own copy of the node types. */
static const char *mark_node_types(struct arena *arena, const struct site *site, const char *text)
{
    struct list words = {0};

    for (size_t length; *text; text += length) {
        length = (size_t)larger((int64_t)strcspn(text, " \n,:[]{}"), 1);
        const char *const word = text_copy(arena, text, length);
        for (size_t i = 0; i < site->node_type_count; i++)
            if (strcmp(word, site->node_types[i].name) == 0)
                list_add(arena, &words, "c@-");
        list_add(arena, &words, word);
    }
    return list_join(arena, &words, "");
}

static const char *oscar(struct arena *arena, bool large)
{
    const struct policy *const model = example_named("brown-oscar");
    const char *const text = model->sources[0]->text;
    const char *const table = model->sources[1]->text;
    const char *const small = text_format(arena, "%.*s\n@@ gpu-models.csv\n%s",
                                          (int)(strstr(text, "\ntests:") - text), text, table);

    if (!large)
        return small;
    return text_format(
        arena, "%s%s@@ policy.d/more.yaml\nnode_types:\n%spartitions:\n%srules:\n%s", small,
        copies(arena, strchr(strstr(table, "name"), '\n') + 1, ""),
        copies(arena, section(arena, text, "node_types"), "  "),
        copies(arena, mark_node_types(arena, &model->site, section(arena, text, "partitions")),
               "  "),
        copies(arena, section(arena, text, "rules"), "  - name: "));
}

static void load(struct arena *arena, const void *text)
{
    REQUIRE(!harness_load(arena, text)->error.message);
}

/* A process loads a policy once. In a loop, the processor would learn the small one by heart. */
static double first_load_ms(const char *text)
{
    int ends[2];
    double took_ms;

    REQUIRE(pipe(ends) == 0);
    if (fork() == 0) {
        took_ms = least_ms(1, load, text);
        _exit(write(ends[1], &took_ms, sizeof(took_ms)) < 0);
    }
    close(ends[1]);
    REQUIRE(read(ends[0], &took_ms, sizeof(took_ms)) == sizeof(took_ms) && wait(NULL) > 0);
    close(ends[0]);
    return took_ms;
}

struct workload {
    const struct policy *policy;
    struct job *jobs;
    size_t count;
};

static void judge(struct arena *arena, const void *data)
{
    const struct workload *const workload = data;
    const struct context context = harness_context(workload->policy);
    struct verdict verdict;

    for (size_t i = 0; i < workload->count; i++)
        policy_judge(arena, workload->policy, &workload->jobs[i], &context, &verdict);
}

static bool report(const char *what, const double ms[2], bool bounded)
{
    const bool within = ms[1] <= COPIES * ms[0];

    printf("  %-4s %-16s %8.1f %8.1f  %.1f times\n",
           !bounded ? ""
           : within ? "ok"
                    : "MISS",
           what, ms[0] * 1000, ms[1] * 1000, ms[1] / ms[0]);
    return within;
}

bool measure_scale(struct arena *arena)
{
    const struct policy *const model = example_named("brown-oscar");
    const char *const texts[2] = {oscar(arena, false), oscar(arena, true)};
    const struct policy *const policies[2] = {harness_load(arena, texts[0]),
                                              harness_load(arena, texts[1])};
    struct workload workload = {0};
    double load_ms[2] = {INFINITY, INFINITY};
    double loop_ms[2] = {INFINITY, INFINITY};
    double judge_ms[2] = {INFINITY, INFINITY};

    REQUIRE(policies[1]->warning_count == 0 &&
            policies[1]->site.partition_count == COPIES * model->site.partition_count &&
            policy_rule_count(policies[1]) == COPIES * policy_rule_count(model));
    /* Otherwise only the larger policy's memory would go back to the kernel after each run. */
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    for (size_t i = 0; i < model->test_count; i++) {
        struct submission submission;
        REQUIRE(harness_read(arena, model, &(struct request){.submit = model->tests[i].submit},
                             &submission));
        *ARENA_PUSH(arena, workload.jobs, workload.count) = submission.components[0];
    }
    /* The two take turns, since a virtual machine's speed drifts. */
    for (int turn = 0; turn < 2 * RUNS; turn++) {
        const int size = turn % 2;
        workload.policy = policies[size];
        load_ms[size] = fmin(load_ms[size], first_load_ms(texts[size]));
        loop_ms[size] = fmin(loop_ms[size], least_ms(5, load, texts[size]));
        judge_ms[size] =
            fmin(judge_ms[size], least_ms(5, judge, &workload) / (double)workload.count);
    }

    printf("Microseconds of CPU with Oscar's policy, and with one %d times its size\n", COPIES);

    const bool loads = report("load", load_ms, true);
    report("load, in a loop", loop_ms, false);
    return report("judge", judge_ms, true) && loads;
}

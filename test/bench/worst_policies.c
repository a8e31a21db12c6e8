/* Policies at the stated limits, and small ones that multiply themselves. Each must load, or be
 * refused, in bounded time. */
#include <stdio.h>

#include "test/bench/limits.h"

enum {
    LIMIT_MS = 5000
};

static const struct {
    const char *name;
    struct {
        const char *pattern;
        size_t count;
    } pieces[7];
} policies[] = {
    {"4,096 rules",
     {{"rules:\n", 1}, {"- {name: r@, when: 'job_name matches \"a@.*\"', warn: No.}\n", 4096}}},
    {"4,096 rules and 100,000 tests",
     {{"rules:\n", 1},
      {"- {name: r@, warn: No.}\n", 4096},
      {"tests:\n", 1},
      {"- {reject: r4095}\n", 100000}}},
    {"a set of a million names", {{"sets: {s: {file: s}}\n@@ s\n", 1}, {"@\n", 1000000}}},
    {"a table of a million cells",
     {{"tables: {t: {file: t}}\n@@ t\nname,time\n", 1}, {"u@,1h\n", 499000}}},
    {"300,000 definitions", {{"define:\n", 1}, {"  d@: cpus + 1\n", 300000}}},
    {"4,096 partitions of 256 node types",
     {{"node_types:\n", 1},
      {"  t@: {gpus: 'a@:1,b@:1,c@:1', features: [a, f@]}\n", 256},
      {"partition_defaults:\n  nodes:\n", 1},
      {"  - t@\n", 256},
      {"partitions:\n", 1},
      {"  p@: {}\n", 4096}}},
    {"4,096 partitions of 100,000 features",
     {{"node_types: {t: {features: [", 1},
      {"f@,", 100000},
      {"]}}\npartitions:\n", 1},
      {"  p@: {nodes: [t]}\n", 4096}}},
    {"4,096 partitions inherit a long list",
     {{"partition_defaults: {columns: {c: [", 1},
      {"f@,", 100000},
      {"]}}\npartitions:\n", 1},
      {"  p@: {}\n", 4096}}},
    {"12,288 kinds of GRES",
     {{"node_types:\n", 1}, {"  t@: {gres: {a@: 1, b@: 1, c@: 1}}\n", 4096}}},
    {"300,000 kinds of GRES, all empty",
     {{"node_types: {t: {gres: {", 1}, {"a@: 0,", 300000}, {"}}}\n", 1}}},
    {"10,000 sets name one long file",
     {{"sets:\n", 1}, {"  s@: {file: s}\n", 10000}, {"@@ s\n", 1}, {"# A comment\n", 500000}}},
    {"4,096 rules use one long definition",
     {{"define:\n  d: 'cpus > 1", 1},
      {" ", 4000000},
      {"'\nrules:\n", 1},
      {"- {name: r@, when: d and d and d, warn: No.}\n", 4096}}},
    {"4,096 rules sort one long table",
     {{"tables: {t: {file: t}}\nrules:\n", 1},
      {"- {name: r@, select: {first: t, order_by: time}, warn: No.}\n", 4096},
      {"@@ t\nname,time\n", 1},
      {"u@,1h\n", 50000}}},
    {"a sort by 100,000 columns",
     {{"tables: {t: {file: t}}\nrules: [{name: r, warn: No., select: {first: t, order_by: [", 1},
      {"time,", 100000},
      {"]}}]\n@@ t\nname,time\n", 1},
      {"u@,1h\n", 50000}}},
    {"50,000 unknown partitions among 4,096",
     {{"partitions:\n", 1},
      {"  p@: {}\n", 4096},
      {"rules:\n- name: r\n  warn: No.\n  when: partition in [", 1},
      {"\"q@\",", 50000},
      {"\"q\"]\n", 1}}},
    {"1,000 files in policy.d",
     {{"define:\n", 1}, {"  d@: 1\n", 200000}, {"@@ policy.d/@.yaml\ndefine: {e@: 1}\n", 1000}}},
    {"a million open brackets", {{"sets: ", 1}, {"[", 1000000}}},
};

static const char *outcome;

static void load(struct arena *arena, const void *text)
{
    outcome = harness_load(arena, text)->error.message ? "refused" : "loaded";
}

bool measure_policies(struct arena *arena)
{
    bool within = true;

    printf("Milliseconds of CPU to load a hostile policy (must be under %d)\n", LIMIT_MS);
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        struct list pieces = {0};
        list_add(arena, &pieces, "version: 1\n");
        for (size_t j = 0; policies[i].pieces[j].pattern; j++)
            list_add(
                arena, &pieces,
                harness_repeat(arena, policies[i].pieces[j].pattern, policies[i].pieces[j].count));

        const double ms = least_ms(1, load, list_join(arena, &pieces, ""));
        printf("  %-4s %-40s %-7s %7.0f\n", ms < LIMIT_MS ? "ok" : "MISS", policies[i].name,
               outcome, ms);
        within &= ms < LIMIT_MS;
    }
    return within;
}

/* Varies a policy and a request together. The input's bytes fill in a form of each, so that most
 * inputs load and are judged, with any number at 0, at 1 or at the edge of a type. To read what an
 * input stands for, run it with SPOLICY_VERBOSE=1. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "test/stress/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* In a form, # is a number, <a^b> is one of its parts, and `text` is there one time in three. */
#define NODE_TYPE                                                                                  \
    "{cores: #<, count: #^><, memory: #M^><^, gpus: <#^'a100:#'^['a100:#', 'mig:#']>>"             \
    "`, threads_per_core: #``, sockets: #``, tmp: #M``, gpu_memory: #M`"                           \
    "`, gres: {nic: #}``, features: [<x^y^x, y>]`}"

#define PARTITION                                                                                  \
    "{nodes: <[a]^[b]^[a, b]^{a: #}^{a: #, b: #}>`, default_time: #min``, max_time: #min`"         \
    "`, max_nodes: #``, max_cpus: #``, max_gpus: #``, max_memory: #M`"                             \
    "`, default_memory_per_core: #M``, cores_reserved_per_gpu: #``, reserve_for: idle_gpus`"       \
    "<^^^, require_gpu: true><^^^, whole_nodes: force^, whole_nodes: require><^^^, narrow: off>}"

#define RULE_CONDITION                                                                             \
    "<cpus^nodes^gpus^tasks> <*^+^-^/> <#^cpus^gpus^nodes> <==^!=> # or "                          \
    "<memory^tmp> <*^/> <#^cpus^gpus> == #M or time <*^/> <#^nodes> == #min"

#define RULE_ACTION                                                                                \
    "<set^default>: {<time: #min^memory_per_cpu: #M^memory_per_node: #M^tasks: #^nodes: #^"        \
    "cpus_per_task: #^tasks_per_node: #^partition: q>}"

static const char policy_form[] =
    "version: 1\n"
    "default_partition: p\n"
    "node_types:\n"
    "  a: " NODE_TYPE "\n"
    "  b: " NODE_TYPE "\n"
    "partitions:\n"
    "  p: " PARTITION "\n"
    "  q: <{like: p}^" PARTITION ">\n"
    "`limits: {<user^account>: {<cores^gpus^submitted_jobs>: #, running_jobs: #}}\n`"
    "`rules:\n"
    "  - {name: test, when: '" RULE_CONDITION "', reject: No.}\n"
    "  - {name: change, " RULE_ACTION "}\n`";

static const char request_form[] =
    "`-p <q^p,q^q,p>` <^-N#^-N#^-N#-#> <^-n#> `--ntasks-per-node=#` `-c#` `-t#` "
    "<^^--gpus=#^--gpus=a100:#^--gres=gpu:#^--gres=gpu:mig:#,gpu:a100:#^--gpus-per-task=#^"
    "--gpus-per-socket=#^--gpus=# --gpus-per-node=#^--gres=nic:#> "
    "<^^--mem=#^--mem-per-cpu=#^--mem-per-gpu=#> "
    "`<--cpus-per-gpu=#^--ntasks-per-gpu=#^--mincpus=#^--tmp=#^--time-min=#^--core-spec=#>` "
    "`<--ntasks-per-core=#^--ntasks-per-socket=#^--threads-per-core=#^--hint=nomultithread>` "
    "`<--sockets-per-node=#^--cores-per-socket=#^--array=#-#:#^--nodelist=n[#-#]^--nice=#>` "
    "`<--exclusive^--exclusive=user^--overcommit^--oversubscribe^--use-min-nodes>` "
    "`<-C^--prefer> <x^x|y^x&y^x*#^[x*#&y*#]>`";

static const char update_form[] =
    "<NumNodes=#^NumNodes=#-#^NumTasks=#^TasksPerNode=#^CPUsPerTask=#^MinCPUsNode=#^Partition=q> "
    "`<TimeLimit=#^MinMemoryNode=#^MinMemoryCPU=#^Gres=gpu:#^TresPerJob=gpu:#^Features=y>`";

struct filler {
    struct arena *arena;
    const uint8_t *choices;
    size_t choice_count;
    struct list parts; /* of the text so far */
};

/* A number below `count`. Past the input's end it is 0. */
static size_t choose(struct filler *filler, size_t count)
{
    if (filler->choice_count == 0)
        return 0;
    filler->choice_count--;
    return *filler->choices++ % count;
}

/* Most are usual, since one number that is refused wastes the whole input. */
static const char *number(struct filler *filler)
{
    static const char *const usual[] = {"2", "1", "2", "4", "4", "8", "16", "64", "3", "1000"};
    static const char *const huge[] = {"32767",      "65533",         "65535",
                                       "65536",      "1000000",       "2147483647",
                                       "2147483648", "4294967293",    "4294967295",
                                       "4294967296", "8796093022207", "9223372036854775807"};
    const size_t kind = choose(filler, 16);

    if (kind == 15)
        return huge[choose(filler, COUNT_OF(huge))];
    if (kind == 14)
        return "0";
    return usual[choose(filler, COUNT_OF(usual))];
}

/* The ^ or > that ends the part which starts here. */
static const char *part_end(const char *part)
{
    for (size_t depth = 0; depth > 0 || !strchr("^>", *part); part++) {
        depth += *part == '<';
        depth -= *part == '>';
    }
    return part;
}

static void fill(struct filler *filler, const char *form, const char *end);

/* Fills in one of the parts that follow a <, and returns what follows the last. */
static const char *fill_one_part(struct filler *filler, const char *first)
{
    const char *last_end = part_end(first);
    size_t count = 1;

    for (; *last_end == '^'; count++)
        last_end = part_end(last_end + 1);

    const char *part = first;
    for (size_t skipped = choose(filler, count); skipped > 0; skipped--)
        part = part_end(part) + 1;
    fill(filler, part, part_end(part));
    return last_end + 1;
}

static void fill(struct filler *filler, const char *form, const char *end)
{
    while (form < end) {
        const size_t plain = strcspn(form, "#<^>`");
        if (plain > 0) {
            list_add(filler->arena, &filler->parts, text_copy(filler->arena, form, plain));
            form += plain;
        } else if (*form == '#') {
            list_add(filler->arena, &filler->parts, number(filler));
            form++;
        } else if (*form == '<') {
            form = fill_one_part(filler, form + 1);
        } else {
            const char *const close = strchr(form + 1, '`');
            if (choose(filler, 3) == 1)
                fill(filler, form + 1, close);
            form = close + 1;
        }
    }
}

static const char *filled(struct filler *filler, const char *form)
{
    filler->parts = (struct list){0};
    fill(filler, form, form + strlen(form));

    const char *const text = list_join(filler->arena, &filler->parts, "");
    if (getenv("SPOLICY_VERBOSE"))
        fprintf(stderr, "%s\n", text);
    return text;
}

static void fill_and_judge(struct arena *arena, const void *data)
{
    enum {
        REQUESTS = 4
    };
    struct filler filler = *(const struct filler *)data;

    filler.arena = arena;

    const struct policy *const policy = harness_load(arena, filled(&filler, policy_form));
    if (policy->error.message) {
        if (getenv("SPOLICY_VERBOSE"))
            fprintf(stderr, "not loaded: %s\n", policy->error.message);
        return;
    }
    for (int i = 0; i < REQUESTS; i++) {
        struct request request = {.submit = filled(&filler, request_form)};
        request.update = filled(&filler, update_form);
        harness_submit(arena, policy, &request);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(harness_run(fill_and_judge, &(struct filler){.choices = data, .choice_count = size}));
    return 0;
}

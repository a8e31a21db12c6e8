/* Climbs towards the slowest request under each example: from a random mix of hostile parts, it
 * changes one part at a time and keeps whatever is slower. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job/derive.h"
#include "test/bench/limits.h"

enum {
    LIMIT_MS = 20,
    STARTS = 4,
    CHANGES = 150,
    SCRIPT_BYTES = 4 << 20,
    MAX_CHOICES = 8,
    SCRIPT = OPTION_COUNT, /* the parts that are no option */
    ARGUMENTS,
    UPDATE,
    PART_COUNT
};

/* A part's choice 0 leaves it out. */
struct parts {
    const struct policy *policy;
    struct list texts[PART_COUNT];
    struct list arguments;
};

struct mix {
    const struct parts *parts;
    unsigned choices[PART_COUNT];
};

static const int64_t counts[MAX_CHOICES] = {0, 1, 2, 7, 119, 5000, 65533, UNLIMITED};

static const char *fill(struct arena *arena, const char *head, const char *pattern,
                        const char *tail, size_t bytes)
{
    const char *const body = harness_repeat(arena, pattern, bytes / strlen(pattern));
    const size_t room = bytes - strlen(head) - strlen(tail);
    const char *const end = memrchr(body, pattern[strlen(pattern) - 1], strnlen(body, room));

    return text_format(arena, "%s%.*s%s", head, (int)(end - body) + 1, body, tail);
}

static void add_partitions(struct arena *arena, struct parts *parts)
{
    const struct site *const site = &parts->policy->site;
    struct list *const texts = &parts->texts[OPT_PARTITION];
    struct list names = {0};

    for (size_t i = 0; i < site->partition_count; i++)
        list_add(arena, &names, site->partitions[i].name);

    const char *const all = list_join(arena, &names, ",");
    list_add(arena, texts, all);
    list_add(arena, texts, text_format(arena, "%s,%s", all, harness_repeat(arena, "@,", 200)));
    list_add(arena, texts, harness_repeat(arena, "@,", 256));
    /* The longest list that still gets a Try: line. */
    list_add(
        arena, texts,
        text_format(arena, "%s,%s", all,
                    harness_repeat(arena, "@,", (size_t)larger(64 - (int64_t)names.count, 0))));
}

static void add_parts(struct arena *arena, struct parts *parts)
{
    static const struct {
        size_t part;
        const char *head, *pattern, *tail;
        size_t bytes;
    } rows[] = {
        {OPT_CONSTRAINT, "", "a|", "intel", 1024},
        {OPT_CONSTRAINT, "[", "(amd|intel)*1&", "gpu*1]", 1024},
        {OPT_CONSTRAINT, "[", "intel|", "amd]", 384},
        {OPT_CONSTRAINT, "[", "(gpu*1|edr*1)|", "amd]", 896},
        {OPT_GRES, "", "g@:1,", "h:1", 24},
        {OPT_GRES_PER_JOB, "", "j@:9,", "k:1", 24},
        {OPT_GRES_PER_TASK, "", "t@:1,", "u:1", 24},
        {OPT_GRES_PER_SOCKET, "", "s@:1,", "v:1", 150},
        {OPT_GPUS, "", "x@:1,", "9999", 20},
        {OPT_GPUS, "", "9", "", 2},
        {OPT_GPUS, "", "9", "", 12},
        {OPT_GPUS_PER_NODE, "", "y@:1,", "1", 20},
        {OPT_GPUS_PER_NODE, "", "1", "", 1},
        {OPT_GPUS_PER_TASK, "", "1", "", 1},
        {OPT_GRES, "", "g@:1,", "h:1", 70},
        {OPT_GRES_PER_JOB, "", "j@:9999,", "k:1", 100},
        {OPT_GRES_PER_TASK, "", "t", ":1", 1024},
        {OPT_LICENSES, "", "@,", "a", 1024},
        {OPT_ARRAY, "", "@,", "1", 4096},
        {OPT_ARRAY, "", "1,", "1", 1 << 20},
        {OPT_ARRAY, "", "0-99999,", "1", 20},
        {OPT_NODELIST, "", "a,", "b", 1 << 20},
        {OPT_NODELIST, "n[", "1,", "2]", 1 << 20},
        {OPT_EXCLUDE, "", "a,", "b", 1 << 20},
        {OPT_DEPENDENCY, "afterok:", "1:", "2", 1 << 20},
        {OPT_JOB_NAME, "", "a", "!", 1024},
        {OPT_JOB_NAME, "", "a", "!", 1 << 20},
        {OPT_COMMENT, "", "a,", "!", 1024},
        {OPT_COMMENT, "", "a,", "!", 1 << 20},
        {OPT_ACCOUNT, "", "a-", "!", 1024},
        {OPT_ACCOUNT, "", "A", "!", 1 << 20},
        {OPT_QOS, "", "a_", "!", 1024},
        {OPT_QOS, "", "A", "!", 1 << 20},
        {OPT_WORK_DIR, "/", "a/", "!", 1024},
        {SCRIPT, "#!/bin/sh\n", "module load m@\n", "", SCRIPT_BYTES},
        {SCRIPT, "#!/bin/sh\n", "ml m@/1 n@/1 o@/1\n", "", SCRIPT_BYTES},
        {SCRIPT, "#!/bin/sh\n", "a=$(b \"$c\" | d) && e;", "\nml a", SCRIPT_BYTES},
        {SCRIPT, "#!/bin/sh\n", "mxxxxe ", "\nml a", SCRIPT_BYTES},
        {SCRIPT, "#!/bin/sh\ncat <<E\n", "\t\\\\\\\\\\\\\\\\\\\\\\\\\n", "E\nml a", SCRIPT_BYTES},
    };
    static const char *made[COUNT_OF(rows)];

    add_partitions(arena, parts);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!made[i])
            made[i] = fill(arena, rows[i].head, rows[i].pattern, rows[i].tail, rows[i].bytes);
        list_add(arena, &parts->texts[rows[i].part], made[i]);
    }
    for (size_t i = 0; i < 100000; i++)
        list_add(arena, &parts->arguments, "a");
}

static struct job job_of(const struct mix *mix)
{
    struct job job = {0};

    for (size_t part = 0; part <= SCRIPT; part++) {
        const struct list *const texts = &mix->parts->texts[part];
        const unsigned choice = mix->choices[part];
        const char *const text =
            choice && texts->count ? texts->items[choice % texts->count] : NULL;
        if (part == SCRIPT)
            job.script = text;
        else if (option_table[part].kind == KIND_TEXT)
            job_set_text(&job, (enum job_option)part, text);
        else if (choice)
            job_set_number(&job, (enum job_option)part,
                           smaller(counts[choice], option_table[part].max));
    }
    if (mix->choices[ARGUMENTS])
        job.arguments = mix->parts->arguments;
    return job;
}

static void judge(struct arena *arena, const void *data)
{
    const struct mix *const mix = data;
    const struct policy *const policy = mix->parts->policy;
    const struct context context = harness_context(policy);
    struct job job = job_of(mix);
    struct job stored = job;
    struct verdict verdict;

    job_settle(arena, &job);
    if (mix->choices[UPDATE] == 0) {
        policy_judge(arena, policy, &job, &context, &verdict);
    } else {
        /* A stored job's script is out of reach. Slurm keeps no overlong string, and no partition
         * that does not exist. */
        job_set_text(&stored, OPT_PARTITION, mix->parts->texts[OPT_PARTITION].items[0]);
        stored.script = job.script = NULL;
        for (enum job_option option = 0; option < OPT_TIME; option++)
            if (job_has(&stored, option) &&
                (int64_t)strlen(job_text(&stored, option)) > option_table[option].max)
                job_unset(&stored, OPTION(option));
        job_settle(arena, &stored);
        job_set_number(&job, OPT_TIME, 61);

        const option_set touched = job.present & ~OPERATOR_OPTIONS;
        const struct job_update update = {.stored = stored, .change = job, .touched = touched};
        policy_judge_update(arena, policy, &update, &context, &verdict);
    }
    verdict_lines(arena, policy, &verdict);
}

static unsigned pick(unsigned limit)
{
    return (unsigned)random() % limit;
}

static double climb(struct mix *mix, double ms)
{
    for (int i = 0; i < CHANGES && ms < 2 * LIMIT_MS; i++) {
        struct mix next = *mix;
        for (unsigned changes = 1 + pick(3); changes > 0; changes--) {
            const unsigned part = pick(UPDATE);
            next.choices[part] = next.choices[part] && pick(2) ? 0 : pick(MAX_CHOICES);
        }

        const double next_ms = least_ms(1, judge, &next) > ms ? least_ms(2, judge, &next) : 0;
        if (next_ms > ms) {
            *mix = next;
            ms = next_ms;
        }
    }
    return ms;
}

static void describe(const struct mix *mix)
{
    for (size_t part = 0; part <= ARGUMENTS; part++)
        if (mix->choices[part] && (part >= OPT_TIME || mix->parts->texts[part].count > 0))
            printf(" %s=%u",
                   part == SCRIPT      ? "script"
                   : part == ARGUMENTS ? "arguments"
                                       : option_table[part].name,
                   mix->choices[part]);
    printf(" update=%u\n", mix->choices[UPDATE]);
}

/* Many mixes are refused at a glance, and no one change leads away from those. */
static struct mix slow_start(const struct parts *parts, bool update)
{
    struct mix mix = {.parts = parts};

    for (int tries = 0; tries < 50 && (tries == 0 || least_ms(1, judge, &mix) < 0.3); tries++) {
        for (size_t part = 0; part < UPDATE; part++)
            mix.choices[part] = pick(part >= SCRIPT ? 2 : 4) ? 0 : 1 + pick(MAX_CHOICES - 1);
        mix.choices[OPT_PARTITION] = 1 + pick(4);
        mix.choices[UPDATE] = update;
    }
    return mix;
}

static double slowest(const struct parts *parts, bool update)
{
    struct mix worst = {.parts = parts};
    double most = 0;

    for (int start = 0; start < STARTS && most < 2 * LIMIT_MS; start++) {
        struct mix mix = slow_start(parts, update);
        const double ms = climb(&mix, least_ms(2, judge, &mix));
        if (ms > most) {
            most = ms;
            worst = mix;
        }
    }
    if (most >= LIMIT_MS)
        describe(&worst);
    return most;
}

bool measure_requests(struct arena *arena)
{
    bool within = true;

    printf("Milliseconds of CPU for the slowest request found (must be under %d)\n", LIMIT_MS);
    for (size_t i = 0; i < example_count(); i++) {
        struct parts parts = {.policy = example(i)};
        add_parts(arena, &parts);

        const double submission = slowest(&parts, false);
        const double update = slowest(&parts, true);
        const bool ok = submission < LIMIT_MS && update < LIMIT_MS;
        printf("  %-4s %-24s submission %6.1f  update %6.1f\n", ok ? "ok" : "MISS",
               basename(text_copy(arena, example(i)->sources[0]->path,
                                  strlen(example(i)->sources[0]->path) - strlen("/policy.yaml"))),
               submission, update);
        within &= ok;
    }
    return within;
}

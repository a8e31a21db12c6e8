#include "test/stress/harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job/derive.h"
#include "plugins/common/quirks.h"

void harness_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

struct call {
    struct arena arena;
    void (*work)(struct arena *arena, const void *data);
    const void *data;
};

static void make_call(void *data)
{
    struct call *const call = data;

    call->work(&call->arena, call->data);
}

bool harness_run(void (*work)(struct arena *arena, const void *data), const void *data)
{
    struct call call = {.work = work, .data = data};
    const bool done = arena_try(&call.arena, make_call, &call);

    arena_free(&call.arena);
    return done;
}

static const struct policy *examples[64];

size_t example_count(void)
{
    static size_t count;
    glob_t paths;

    if (count > 0)
        return count;
    REQUIRE(glob(SOURCE_DIR "/etc/examples/*/policy.yaml", 0, NULL, &paths) == 0);
    REQUIRE(paths.gl_pathc <= COUNT_OF(examples));
    for (; count < paths.gl_pathc; count++) {
        examples[count] = policy_load(&(struct load_options){.path = paths.gl_pathv[count]});
        REQUIRE(examples[count] && !examples[count]->error.message);
    }
    globfree(&paths);
    return count;
}

const struct policy *example(size_t index)
{
    return examples[index % example_count()];
}

const struct policy *example_named(const char *folder)
{
    for (size_t i = 0;; i++) {
        REQUIRE(i < example_count());
        if (strstr(example(i)->sources[0]->path + strlen(SOURCE_DIR), folder))
            return example(i);
    }
}

const struct policy *harness_load(struct arena *arena, const char *text)
{
    struct list parts = {0};

    list_add(arena, &parts, "spolicy-copy 1\n");
    for (const char *name = "policy.yaml"; name;) {
        const char *const end = strstr(text, "\n@@ ");
        const char *const body = end ? text_copy(arena, text, (size_t)(end - text) + 1) : text;
        list_add(arena, &parts, text_format(arena, "%zu %s\n%s\n", strlen(body), name, body));
        name = end ? text_copy(arena, end + 4, strcspn(end + 4, "\n")) : NULL;
        if (end)
            text = strchrnul(end + 4, '\n');
        text += *text == '\n';
    }
    list_add(arena, &parts, "end\n");

    const char *const packed = list_join(arena, &parts, "");
    return policy_load_into(arena, &(struct load_options){.path = "/policy.yaml",
                                                          .packed = packed,
                                                          .packed_length = strlen(packed)});
}

const char *harness_repeat(struct arena *arena, const char *pattern, size_t count)
{
    size_t length = 0;

    for (const char *c = pattern; *c; c++)
        length += *c == '@' ? sizeof("4294967295") : 1;

    char *const text = ARENA_NEW(arena, char, length *count + 1);
    char *end = text;
    for (unsigned i = 0; i < count; i++)
        for (const char *c = pattern; *c; c++)
            if (c[0] == '@' && c[1] == '@')
                end = mempcpy(end, c++, 2);
            else if (*c == '@')
                end += sprintf(end, "%u", i);
            else
                *end++ = *c;
    return text;
}

static const char *normal_qos(void *data, const char *account, const char *partition)
{
    (void)data;
    (void)account;
    (void)partition;
    return "normal";
}

struct context harness_context(const struct policy *policy)
{
    static const char *groups[] = {"alice", "physics"};

    return (struct context){.now = 1742000000,
                            .uid = 1000,
                            .user = "alice",
                            .group = groups[0],
                            .groups = {groups, COUNT_OF(groups)},
                            .default_account = "physics",
                            .default_partition = policy->default_partition,
                            .default_qos = normal_qos,
                            .quirks = quirks_of_this_release()};
}

bool harness_read(struct arena *arena, const struct policy *policy, const struct request *request,
                  struct submission *submission)
{
    struct sbatch_reader reader = {arena, policy->option_syntax, policy->option_count,
                                   .now = harness_context(policy).now};
    struct list words = {0};

    return sbatch_split(&reader, request->submit, &words) &&
           sbatch_read(&reader, &words, NULL, request->script,
                       request->script ? ORIGIN_BATCH : ORIGIN_INTERACTIVE, submission);
}

static void check_verdict(struct arena *arena, const struct policy *policy,
                          const struct verdict *verdict)
{
    const struct list lines = verdict_lines(arena, policy, verdict);

    REQUIRE(!verdict->refused || (lines.count > 0 && verdict->changed == 0));
    REQUIRE(verdict->refused || verdict->slurm_should_refuse || !verdict->advice);
    for (size_t i = 0; i < lines.count; i++)
        REQUIRE(!strpbrk(lines.items[i], "\n\r\033"));
    for (enum job_option option = 0; option < OPTION_COUNT; option++)
        if (verdict->changed & OPTION(option))
            job_format(arena, &verdict->job, option);
}

struct verdict harness_judge(struct arena *arena, const struct policy *policy,
                             const struct job *job, unsigned unknown)
{
    struct context context = harness_context(policy);
    struct verdict verdict;

    context.unknown = unknown;
    context.trace = true;
    policy_judge_at_client(arena, policy, job, &context, &verdict);
    check_verdict(arena, policy, &verdict);
    policy_judge(arena, policy, job, &context, &verdict);
    check_verdict(arena, policy, &verdict);
    if (!verdict.refused)
        REQUIRE(policy_usage(arena, policy, &verdict.job, &context).core_minutes >= 0);
    return verdict;
}

/* A refused job is updated too: it stands for one that an older policy let in. */
static void update(struct arena *arena, const struct policy *policy, const struct job *asked,
                   const struct job *stored, const char *fields)
{
    const struct context context = harness_context(policy);
    struct job_update update = job_update_offline(arena, asked, stored, &context);
    struct sbatch_reader reader = {.arena = arena, .now = context.now};
    struct list words = {0};
    struct verdict verdict;

    if (!sbatch_split(&reader, fields, &words) ||
        !scontrol_read(&reader, &words, &update.change, &update.touched))
        return;
    /* The controller doubts more of an update's fields, and so judges more. */
    update.offline = false;
    policy_judge_update(arena, policy, &update, &context, &verdict);
    check_verdict(arena, policy, &verdict);
}

bool harness_submit(struct arena *arena, const struct policy *policy, const struct request *request)
{
    struct submission submission = {0};
    bool accepted = harness_read(arena, policy, request, &submission);

    for (size_t i = 0; accepted && i < submission.count; i++) {
        const struct job *const job = &submission.components[i];
        const struct verdict verdict = harness_judge(arena, policy, job, request->unknown);
        accepted = !verdict.refused;
        if (request->update)
            update(arena, policy, job, accepted ? &verdict.job : job, request->update);
    }
    return accepted;
}

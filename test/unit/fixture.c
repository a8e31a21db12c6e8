#include "test/unit/fixture.h"

#include <string.h>

#include "rules/rule.h"

static void release_policy(void *policy)
{
    policy_free(policy);
}

const struct policy *load_files(struct arena *arena, const char *yaml, ...)
{
    const char *text = text_format(arena, "version: 1\n%s", yaml);
    const char *packed = "spolicy-copy 1\n";
    va_list more;

    va_start(more, yaml);
    for (const char *name = "policy.yaml"; name;) {
        packed = text_format(arena, "%s%zu %s\n%s\n", packed, strlen(text), name, text);
        name = va_arg(more, const char *);
        text = name ? va_arg(more, const char *) : "";
    }
    va_end(more);
    packed = text_format(arena, "%send\n", packed);

    struct policy *const policy = policy_load(&(struct load_options){
        .path = "policy.yaml", .packed = packed, .packed_length = strlen(packed)});
    assert_non_null(policy);
    arena_defer(arena, release_policy, policy);
    return policy;
}

const char *diagnosis(struct arena *arena, const struct diagnostic *diagnostic)
{
    return diagnostic->message
               ? text_format(arena, "%s: %s", place_format(arena, diagnostic->place),
                             diagnostic->message)
               : "";
}

const struct policy *load(struct arena *arena, const char *yaml)
{
    const struct policy *const policy = load_files(arena, yaml, NULL);

    assert_string_equal(diagnosis(arena, &policy->error), "");
    return policy;
}

struct job request(struct arena *arena, const struct policy *policy, const char *options)
{
    struct sbatch_reader reader = {arena, policy->option_syntax,
                                   .site_option_count = policy->option_count};
    struct submission submission = {0};
    struct list words = {0};

    if (sbatch_split(&reader, options, &words) &&
        sbatch_read(&reader, &words, NULL, NULL, ORIGIN_BATCH, &submission))
        return submission.components[0];
    fail_msg("%s: %s", options, reader.error);
    return (struct job){0};
}

struct context alice(struct arena *arena, const struct policy *policy)
{
    struct context context = {.uid = 1000,
                              .user = "alice",
                              .group = "staff",
                              .groups = list_split(arena, "staff,p42", ","),
                              .default_account = "physics",
                              .default_partition = policy->default_partition};
    bool whole_day;

    /* No release has them all, but so each workaround is in play. */
    memset(&context.quirks, true, sizeof context.quirks);
    assert_null(date_parse("2025-03-10 12:00", &context.now, &whole_day));
    return context;
}

const char *brief(struct arena *arena, const struct verdict *verdict)
{
    static const char *const marks[] = {"", "?", "!"};
    struct list words = {0};

    list_add(arena, &words, verdict->refused ? "reject" : "accept");
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const struct finding *const finding = &verdict->findings.items[i];
        list_add_new(arena, &words,
                     text_format(arena, "%s%s", marks[finding->level], finding->rule));
    }
    if (verdict->advice)
        list_add(arena, &words, text_format(arena, "Try: %s", verdict->advice));
    if (verdict->changed)
        list_add(arena, &words, job_format_options(arena, &verdict->job, verdict->changed));
    return list_join(arena, &words, " ");
}

struct job_update update_of(struct arena *arena, const struct policy *policy, const char *options,
                            const char *change)
{
    const struct context context = alice(arena, policy);
    const struct job job = request(arena, policy, options);
    struct sbatch_reader reader = {.arena = arena};
    struct list words = {0};
    struct verdict verdict;

    /* A job that is refused now stands for one that was stored under an earlier policy. */
    policy_judge(arena, policy, &job, &context, &verdict);

    struct job_update update = job_update_offline(arena, &job, &verdict.job, &context);
    assert_true(sbatch_split(&reader, change, &words) &&
                scontrol_read(&reader, &words, &update.change, &update.touched));
    return update;
}

void expect_verdicts(struct arena *arena, const char *yaml, const struct example *examples,
                     size_t count)
{
    const struct policy *const policy = load(arena, yaml);
    const struct context context = alice(arena, policy);
    size_t wrong = 0;

    for (size_t i = 0; i < count; i++) {
        const char *const text = examples[i].request;
        const char *const arrow = strstr(text, "=>");
        struct verdict verdict;

        if (arrow) {
            const char *const options = text_copy(arena, text, (size_t)(arrow - text));
            const struct job_update update =
                update_of(arena, policy, options, arrow + strlen("=>"));
            policy_judge_update(arena, policy, &update, &context, &verdict);
        } else {
            const struct job job = request(arena, policy, text);
            policy_judge(arena, policy, &job, &context, &verdict);
        }
        if (strcmp(brief(arena, &verdict), examples[i].verdict) != 0) {
            print_error("%s\n    gave %s\n    not  %s\n", text, brief(arena, &verdict),
                        examples[i].verdict);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("expected \"%s\" in: %s", part, text ? text : "NULL");
}

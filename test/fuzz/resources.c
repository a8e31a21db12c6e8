/* The input is an example's number, a line of sbatch options, and a line for each string that
 * reaches the controller unchecked, as from the REST API. */
#include "job/derive.h"
#include "job/gres.h"
#include "site/constraint.h"
#include "test/fuzz/input.h"

static void set_gres(struct arena *arena, struct job *job, enum gres_scope scope, const char *text)
{
    struct gres_list list = {0};

    if (!gres_parse(arena, text, NULL, &list) || list.count == 0)
        return;
    job_set_gres(arena, job, scope, &list);

    const struct gres_list stored = job_gres(arena, job, scope);
    REQUIRE(stored.count == list.count);
    for (size_t i = 0; i < list.count; i++)
        REQUIRE(gres_total(&stored, list.items[i].name) == gres_total(&list, list.items[i].name));
}

void fuzz(struct arena *arena, const char *text)
{
    static const enum job_option options[] = {OPT_CONSTRAINT, OPT_ARRAY, OPT_NODELIST,
                                              OPT_LICENSES};
    const struct policy *const policy = take_example(arena, &text);
    const struct request request = {.submit = take_line(arena, &text)};
    struct submission submission;

    if (!harness_read(arena, policy, &request, &submission))
        return;

    struct job *const job = submission.components;
    for (enum gres_scope scope = 0; scope < SCOPE_COUNT; scope++)
        set_gres(arena, job, scope, take_line(arena, &text));
    for (size_t i = 0; i < COUNT_OF(options); i++)
        job_set_text(job, options[i], take_line(arena, &text));
    constraint_features(arena, constraint_and(arena, job_text(job, OPT_CONSTRAINT), "a|b"));
    job_settle(arena, job);
    harness_judge(arena, policy, job, 0);
}

/* Expressions that stand outside any rule: a replay's filter, and a test's expectations. */
#include "judge/pipeline.h"

struct compilation {
    struct compiler compiler;
    const struct source *text;
    const struct expression *result;
};

static void compile(void *data)
{
    struct compilation *const compilation = data;

    compilation->result =
        compile_condition(&compilation->compiler, (struct snippet){compilation->text->text,
                                                                   place_at(compilation->text, 0)});
}

const struct expression *policy_condition(struct arena *arena, const struct policy *policy,
                                          const struct source *text, const struct table *extra,
                                          struct diagnostic *error)
{
    struct reporter reporter = {.arena = arena};
    struct compilation compilation = {
        .compiler = {&reporter, &policy->rules->vocabulary, .nodes_left = MAX_EXPRESSION_NODES,
                     .row_table = extra, .bare_columns = extra != NULL},
        .text = text,
    };

    if (!arena_try(arena, compile, &compilation) && !reporter.error.message)
        arena_escape(arena);
    *error = reporter.error;
    return compilation.result;
}

static struct value evaluate(struct arena *arena, const struct policy *policy,
                             const struct expression *expression, const struct job *job,
                             const struct context *context, const struct value *row)
{
    const struct list names = asked_partitions(arena, job, context);
    const char *const name = names.count > 0 ? names.items[0] : NULL;
    struct evaluation evaluation = evaluation_start(arena, policy, job, context);
    struct candidate candidate = candidate_in(&evaluation, name, job);
    struct rule_run run = run_start(&candidate);

    candidate.partitions = names;
    run.row = row;

    const struct value value = expression_evaluate(expression, &run);
    if (run.failure)
        return (struct value){0};
    return value;
}

struct value policy_evaluate(struct arena *arena, const struct policy *policy,
                             const struct expression *expression, const struct job *job,
                             const struct context *context)
{
    return evaluate(arena, policy, expression, job, context, NULL);
}

bool policy_condition_holds(struct arena *arena, const struct policy *policy,
                            const struct expression *condition, const struct job *job,
                            const struct context *context, const struct value *row)
{
    const struct value value = evaluate(arena, policy, condition, job, context, row);

    return value_is_true(&value);
}

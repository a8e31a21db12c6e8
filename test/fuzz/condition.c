/* The input is an example's number, a line of sbatch options, and a text. Compiles the text as an
 * expression, a message and a value of each type, and evaluates whichever it is for that job. */
#include <string.h>

#include "rules/rule.h"
#include "test/fuzz/input.h"

struct attempt {
    struct compiler compiler;
    struct snippet snippet;
    enum type type; /* TYPE_NONE for an expression, TYPE_COUNT for a message */
    const struct expression *result;
};

static void compile(void *data)
{
    struct attempt *const attempt = data;
    struct compiler *const compiler = &attempt->compiler;

    if (attempt->type == TYPE_NONE)
        attempt->result = compile_expression(compiler, attempt->snippet);
    else if (attempt->type == TYPE_COUNT)
        attempt->result = compile_message(compiler, attempt->snippet);
    else
        attempt->result = compile_value(compiler, attempt->snippet, attempt->type);
}

void fuzz(struct arena *arena, const char *text)
{
    const struct policy *const policy = take_example(arena, &text);
    const struct request request = {.submit = take_line(arena, &text)};
    const struct source source = {"condition", text, strlen(text)};
    const struct context context = harness_context(policy);
    struct submission submission;

    if (!harness_read(arena, policy, &request, &submission))
        return;
    for (enum type type = TYPE_NONE; type <= TYPE_COUNT; type++) {
        struct reporter reporter = {.arena = arena};
        struct attempt attempt = {
            {&reporter, &policy->rules->vocabulary, .nodes_left = MAX_EXPRESSION_NODES},
            {text, {&source, 1, 1}},
            .type = type};
        if (arena_try(arena, compile, &attempt)) {
            const struct value value =
                policy_evaluate(arena, policy, attempt.result, submission.components, &context);
            value_format(arena, &value);
        } else {
            REQUIRE(reporter.error.message);
            place_excerpt(arena, reporter.error.place);
        }
    }
}

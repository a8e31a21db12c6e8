/* Loads the input as a policy with its other files, and judges its own tests by it. */
#include <string.h>

#include "test/fuzz/input.h"

enum {
    MAX_TESTS = 4
};

static void load_packed(const char *packed, size_t length, bool must_load)
{
    struct policy *const policy = policy_load(
        &(struct load_options){.path = "/policy.yaml", .packed = packed, .packed_length = length});

    REQUIRE(policy && !(must_load && policy->error.message));
    policy_free(policy);
}

void fuzz(struct arena *arena, const char *text)
{
    if (text_starts_with(text, "spolicy-copy")) {
        load_packed(text, strlen(text), false);
        return;
    }

    const struct policy *const policy = harness_load(arena, text);
    if (policy->error.message) {
        place_format(arena, policy->error.place);
        place_excerpt(arena, policy->error.place);
        return;
    }
    for (size_t i = 0; i < policy->warning_count; i++)
        place_excerpt(arena, policy->warnings[i].place);

    size_t length;
    const char *const packed = policy_pack(arena, policy, &length);
    load_packed(packed, length, true);
    harness_submit(arena, policy,
                   &(struct request){.submit = "-n200", .update = "TimeLimit=9-0 NumNodes=3"});
    for (size_t i = 0; i < policy->test_count && i < MAX_TESTS; i++) {
        const struct policy_test *const test = &policy->tests[i];
        harness_submit(arena, policy,
                       &(struct request){test->submit, test->update, test->script, 0});
    }
}

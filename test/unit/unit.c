#include "test/unit/unit.h"

#include <stdlib.h>

enum {
    MAX_TESTS = 512
};

static struct CMUnitTest tests[MAX_TESTS];
static unit_test_body *bodies[MAX_TESTS];
static size_t test_count;
static struct arena arena;
static uint64_t random_state;

uint32_t unit_random(uint32_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random_state >> 33) % limit;
}

static void call_body(void *data)
{
    unit_test_body *const *const body = data;

    (*body)(&arena);
}

static void run_body(void **state)
{
    random_state = 1;
    assert_true(arena_try(&arena, call_body, *state));
}

static int free_arena(void **state)
{
    (void)state;
    arena_free(&arena);
    return 0;
}

void unit_register(const char *name, unit_test_body *body)
{
    if (test_count == MAX_TESTS)
        abort();
    bodies[test_count] = body;
    tests[test_count] = (struct CMUnitTest){.name = name,
                                            .test_func = run_body,
                                            .teardown_func = free_arena,
                                            .initial_state = &bodies[test_count]};
    test_count++;
}

int main(void)
{
    return _cmocka_run_group_tests("spolicy", tests, test_count, NULL, NULL) != 0;
}

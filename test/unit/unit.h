/* What every unit test needs: cmocka, an arena, and a list of tests that fills itself. */
#ifndef SPOLICY_TEST_UNIT_H
#define SPOLICY_TEST_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

typedef void unit_test_body(struct arena *arena);

void unit_register(const char *name, unit_test_body *body);

/* The next number of a fixed sequence that starts afresh in each test, below `limit`. */
uint32_t unit_random(uint32_t limit);

/* Defines a test. Its body runs inside arena_try() on `arena`, which is freed afterwards. */
#define TEST(name)                                                                                 \
    static unit_test_body name;                                                                    \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        unit_register(#name, name);                                                                \
    }                                                                                              \
    static void name(__attribute__((unused)) struct arena *arena)

#endif

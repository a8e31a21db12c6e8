/* For a fuzz target that reads text: input.c calls fuzz() with each input, up to its first NUL. */
#ifndef SPOLICY_TEST_FUZZ_INPUT_H
#define SPOLICY_TEST_FUZZ_INPUT_H

#include "test/stress/harness.h"

void fuzz(struct arena *arena, const char *text);

/* Cuts the first line off *text. */
const char *take_line(struct arena *arena, const char **text);

/* The example that a first line such as "3" picks. */
const struct policy *take_example(struct arena *arena, const char **text);

#endif

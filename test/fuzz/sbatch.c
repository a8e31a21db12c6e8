/* The input is an example's number, a line of sbatch options, a line of scontrol fields, and a
 * script. Judges the job as the controller would, and as a client that knows nothing would. */
#include "test/fuzz/input.h"

void fuzz(struct arena *arena, const char *text)
{
    const struct policy *const policy = take_example(arena, &text);
    struct request request = {.submit = take_line(arena, &text)};

    request.update = take_line(arena, &text);
    request.script = *text ? text : NULL;

    const bool accepted = harness_submit(arena, policy, &request);
    request.update = NULL;
    request.unknown = ~0U;
    /* The client never refuses what the controller accepts. */
    REQUIRE(!accepted || harness_submit(arena, policy, &request));
}

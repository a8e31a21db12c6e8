#include "test/bench/limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double least_ms(int runs, void (*work)(struct arena *arena, const void *data), const void *data)
{
    double least = INFINITY;

    for (int i = 0; i < runs; i++) {
        const double start = now_ms();
        REQUIRE(harness_run(work, data));
        least = fmin(least, now_ms() - start);
    }
    return least;
}

static bool missed;

static void measure(struct arena *arena, const void *only)
{
    static const struct {
        const char *name;
        bool (*measure)(struct arena *arena);
    } parts[] = {{"requests", measure_requests},
                 {"policies", measure_policies},
                 {"scale", measure_scale},
                 {"exceptions", measure_exceptions},
                 {"scripts", measure_scripts}};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!only || strcmp(only, parts[i].name) == 0)
            missed |= !parts[i].measure(arena);
}

int main(int argc, char **argv)
{
    setlinebuf(stdout);
    return !harness_run(measure, argc > 1 ? argv[1] : NULL) || missed;
}

/* What the fuzzers, the stress tests and the benchmarks share: the example policies, and a request
 * taken through all that the controller does with one. A broken promise aborts. */
#ifndef SPOLICY_TEST_HARNESS_H
#define SPOLICY_TEST_HARNESS_H

#include "policy.h"

#define REQUIRE(condition) ((condition) ? (void)0 : harness_fail(__FILE__, __LINE__, #condition))
_Noreturn void harness_fail(const char *file, int line, const char *condition);

/* Runs work(arena, data) in an arena of its own. Returns false if it was left early. */
bool harness_run(void (*work)(struct arena *arena, const void *data), const void *data);

/* The policies in etc/examples, loaded on first use. */
size_t example_count(void);
const struct policy *example(size_t index);
const struct policy *example_named(const char *folder);

/* Loads a policy from one text, in which a line "@@ NAME" starts another file. The arena frees it.
 * It may hold an error. */
const struct policy *harness_load(struct arena *arena, const char *text);

/* `count` copies of `pattern`, with each lone @ replaced by the copy's number, counted from 0. */
const char *harness_repeat(struct arena *arena, const char *pattern, size_t count);

struct context harness_context(const struct policy *policy);

struct request {
    const char *submit; /* sbatch's options */
    const char *update; /* scontrol's fields, or NULL */
    const char *script; /* may be NULL */
    unsigned unknown;   /* enum fact */
};

/* Returns false if sbatch would refuse the options. */
bool harness_read(struct arena *arena, const struct policy *policy, const struct request *request,
                  struct submission *submission);

/* Judges a job at the client and in the controller, and returns the controller's verdict. */
struct verdict harness_judge(struct arena *arena, const struct policy *policy,
                             const struct job *job, unsigned unknown);

/* Reads, judges and updates. Returns whether it was accepted. */
bool harness_submit(struct arena *arena, const struct policy *policy,
                    const struct request *request);

#endif

/* Policies and requests for unit tests, written as an admin would write them. */
#ifndef SPOLICY_TEST_FIXTURE_H
#define SPOLICY_TEST_FIXTURE_H

#include "policy.h"
#include "test/unit/unit.h"

/* Loads `yaml`, after a line "version: 1", whether or not it has an error. More files follow as
 * pairs of a name and a text, up to a NULL. The policy lives as long as the arena. */
const struct policy *load_files(struct arena *arena, const char *yaml, ...)
    __attribute__((sentinel));
/* The same for one file, which must load. */
const struct policy *load(struct arena *arena, const char *yaml);

/* "file:line:column: message" */
const char *diagnosis(struct arena *arena, const struct diagnostic *diagnostic);

struct job request(struct arena *arena, const struct policy *policy, const char *options);

/* alice, of the groups staff and p42 and the account physics, at noon on 2025-03-10. */
struct context alice(struct arena *arena, const struct policy *policy);

/* alice's job with these sbatch options as the policy queues it, and scontrol's fields for it. */
struct job_update update_of(struct arena *arena, const struct policy *policy, const char *options,
                            const char *change);

/* A verdict in brief: "reject RULE... Try: OPTIONS", or "accept" with its warnings as ?RULE, its
 * audit findings as !RULE and its changes as NAME=VALUE. */
const char *brief(struct arena *arena, const struct verdict *verdict);

/* Requests, each with its verdict in brief. In "OPTIONS => FIELDS", the job is then updated. */
struct example {
    const char *request;
    const char *verdict;
};
void expect_verdicts(struct arena *arena, const char *yaml, const struct example *examples,
                     size_t count);
#define EXPECT_VERDICTS(yaml, ...)                                                                 \
    do {                                                                                           \
        const struct example examples[] = {__VA_ARGS__};                                           \
        expect_verdicts(arena, yaml, examples, COUNT_OF(examples));                                \
    } while (0)

void assert_contains(const char *text, const char *part);

#endif

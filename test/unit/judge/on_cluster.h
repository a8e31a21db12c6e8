/* Verdicts on requests, given a cluster view. */
#ifndef SPOLICY_TEST_ON_CLUSTER_H
#define SPOLICY_TEST_ON_CLUSTER_H

#include "test/unit/fixture.h"

/* As expect_verdicts(), with no quirks. `cluster` is the members of a snapshot, in YAML's flow
 * style. A host list is plain names between commas, and the default QOS is "normal". */
void expect_on_cluster(struct arena *arena, const char *cluster, const char *yaml,
                       const struct example *examples, size_t count);
#define EXPECT_ON_CLUSTER(cluster, yaml, ...)                                                      \
    do {                                                                                           \
        const struct example examples[] = {__VA_ARGS__};                                           \
        expect_on_cluster(arena, cluster, yaml, examples, COUNT_OF(examples));                     \
    } while (0)

#endif

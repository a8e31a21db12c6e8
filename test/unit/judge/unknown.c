/* What a client makes of a job when it lacks a fact. */
#include "test/unit/fixture.h"

static const char *at_client(struct arena *arena, const char *yaml, const char *options)
{
    const struct policy *const policy = load(arena, yaml);
    const struct job job = request(arena, policy, options);
    const struct context context = {.unknown = FACT_DEFAULT_ACCOUNT | FACT_DEFAULT_PARTITION,
                                    .no_advice = true};
    struct verdict verdict;

    policy_judge(arena, policy, &job, &context, &verdict);
    return verdict.refused ? brief(arena, &verdict) : verdict.unsure ? "unsure" : "accept";
}

#define SITE                                                                                       \
    "default_partition: a\npartition_defaults: {max_time: 2h}\npartitions: {a: {max_time: 1h}}\n"

TEST(with_no_partition_only_what_every_partition_refuses_is_refused)
{
    assert_string_equal(at_client(arena, SITE, "-t90"), "unsure");
    assert_string_equal(at_client(arena, SITE, "-t200"), "reject max-time");
}

TEST(a_client_refuses_no_size_that_narrowing_for_the_reserve_could_cure)
{
    const struct policy *const policy = load(
        arena, "node_types:\n"
               "  thin: {cores: 32, memory: 64G, features: [intel, thin]}\n"
               "  fat: {cores: 96, memory: 512G, features: [amd, fat]}\n"
               "  two: {cores: 40, memory: 192G, gpus: 2, features: [intel, volta]}\n"
               "  four: {cores: 64, memory: 256G, gpus: 4, features: [amd, ampere]}\n"
               "partitions:\n"
               "  a: {nodes: [thin, fat, two, four], cores_reserved_per_gpu: 4, max_nodes: 2,\n"
               "      max_memory: 262143M}\n");
    const struct job job = request(arena, policy, "-pa -n54 --mem=0");
    struct verdict in_controller;
    struct verdict in_client;

    policy_judge(arena, policy, &job, &(struct context){0}, &in_controller);
    policy_judge(arena, policy, &job, &(struct context){.unknown = FACT_CLUSTER}, &in_client);
    assert_false(in_controller.refused);
    assert_false(in_client.refused);
}

TEST(a_rule_that_may_fire_takes_what_it_may_change_out_of_reach)
{
    const char *const refusing =
        SITE "rules: [{name: r, when: account != 'x' or gpus > 0, reject: x}]";
    const char *const cutting = SITE "rules: [{name: r, when: account == 'x', set: {time: 1h}}]";
    const char *const waiving = SITE "rules: [{name: r, when: account == 'x', waive: max-time}]";
    const char *const stopping =
        SITE "rules: [{name: r, when: account == 'x', stop: true}, {name: s, reject: x}]";

    assert_string_equal(at_client(arena, refusing, "-pa"), "accept");
    assert_string_equal(at_client(arena, refusing, "-pa -G1 -t90"), "reject r max-time");
    assert_string_equal(at_client(arena, cutting, "-pa -t90"), "unsure");
    assert_string_equal(at_client(arena, cutting, "-pa -t90 -Ay"), "reject max-time");
    assert_string_equal(at_client(arena, waiving, "-pa -t90"), "accept");
    assert_string_equal(at_client(arena, stopping, "-pa"), "accept");
}

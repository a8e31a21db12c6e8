/* Folding nodes into types, and reading and writing snapshots. */
#include "view/snapshot.h"

#include "base/units.h"
#include "test/unit/unit.h"
#include "view/fold.h"

static const struct cluster *try_read(struct arena *arena, const char *text,
                                      struct diagnostic *error)
{
    struct source *const source = ARENA_NEW(arena, struct source, 1);

    *source = (struct source){"cluster.json", text, strlen(text)};
    return snapshot_read(arena, source, error);
}

static const struct cluster *must_read(struct arena *arena, const char *text)
{
    struct diagnostic error = {0};
    const struct cluster *const cluster = try_read(arena, text, &error);

    if (!cluster)
        fail_msg("%s: %s", place_format(arena, error.place), error.message);
    return cluster;
}

static const char *with_format(struct arena *arena, const char *members)
{
    return text_format(arena, "{spolicy_snapshot: 1, %s}", members);
}

static void assert_error(struct arena *arena, const char *text, const char *words)
{
    struct diagnostic error = {0};

    assert_null(try_read(arena, text, &error));
    if (!strstr(error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

static const char racks[] =
    "partitions: [{name: gpu}, {name: cpu}, {name: first}, {name: empty}], nodes: ["
    "{names: [c10, c9], cores: 16, features: [rack2, ib], partitions: [cpu]},"
    "{names: [c1], cores: 16, arch: x86_64, features: [ib, rack1], partitions: [cpu, first]},"
    "{names: [g1], cores: 16, gres: [\"shard:8\", \"gpu:a100:2\"], partitions: [gpu]}]";

TEST(features_do_not_split_a_type)
{
    const struct cluster *const cluster = must_read(arena, with_format(arena, racks));
    const struct hardware *const cpu = &cluster_partition(cluster, "cpu")->hardware;

    assert_int_equal(cluster->node_type_count, 2);
    assert_int_equal(cpu->share_count, 1);
    assert_int_equal(cpu->shares[0].count, 3);
    assert_string_equal(cpu->shares[0].type->name, "c1");
    assert_string_equal(cpu->shares[0].type->arch, "x86_64");
    assert_string_equal(list_join(arena, &cpu->shares[0].type->features, ","), "ib");
    assert_string_equal(list_join(arena, &cpu->shares[0].local_features, ","), "rack1,rack2");
}

TEST(a_partition_has_only_its_own_nodes_and_their_features)
{
    const struct cluster *const cluster = must_read(arena, with_format(arena, racks));
    const struct slurm_partition *const first = cluster_partition(cluster, "first");

    assert_int_equal(first->hardware.shares[0].count, 1);
    assert_non_null(hardware_feature(&first->hardware, "rack1"));
    assert_null(hardware_feature(&first->hardware, "rack2"));
    assert_true(slurm_partition_has(cluster, first, cluster_node(cluster, "c1")));
    assert_false(slurm_partition_has(cluster, first, cluster_node(cluster, "c10")));
    assert_string_equal(cluster_partition(cluster, "empty")->why_unseen, "It has no nodes yet.");
}

TEST(shards_are_not_counted_as_gpus)
{
    const struct cluster *const cluster = must_read(arena, with_format(arena, racks));

    assert_int_equal(cluster_node(cluster, "g1")->type->gpus, 2);
    assert_string_equal(list_join(arena, &cluster->gres_names, ","), "gpu,shard");
}

TEST(a_nodes_gres_are_added_up_without_sockets_and_flags)
{
    struct gres_list gres;

    assert_true(node_gres_parse(
        arena, "nic:mlx:1,gpu:1g.10gb:3(S:0,2),lustre:no_consume:4K,gpu:1g.10gb:4(S:1)", &gres));
    assert_int_equal(gres.count, 3);
    assert_string_equal(gres_format(arena, &gres.items[0]), "gpu:1g.10gb:7");
    assert_int_equal(gres_total(&gres, "lustre"), 4096);
    assert_string_equal(gres_format(arena, &gres.items[2]), "nic:mlx:1");
}

TEST(a_partition_of_too_many_types_is_unseen)
{
    struct list nodes = {0};

    for (int i = 0; i <= MAX_TYPES_PER_PARTITION; i++)
        list_add(arena, &nodes, text_format(arena, "{names: [n%d], memory_mib: %d}", i, i));

    const char *const members =
        text_format(arena, "partitions: [{name: p}], nodes: [%s]", list_join(arena, &nodes, ","));
    const struct cluster *const cluster = must_read(arena, with_format(arena, members));
    assert_int_equal(cluster->partitions[0].hardware.share_count, 0);
    assert_non_null(strstr(cluster->partitions[0].why_unseen, "257 types"));
}

TEST(all_but_names_may_be_left_out)
{
    const struct cluster *const cluster = must_read(
        arena,
        with_format(arena, "nodes: [{names: [n]}], partitions: [{name: p}], qos: [{name: q}]"));
    const struct slurm_partition *const partition = cluster_partition(cluster, "p");

    assert_int_equal(partition->hardware.shares[0].type->cores, UNLIMITED);
    assert_int_equal(partition->max_time_min, UNLIMITED);
    assert_int_equal(partition->default_time_min, 0);
    assert_true(partition->takes_jobs);
    assert_int_equal(cluster_qos(cluster, "q")->max_time_min, UNLIMITED);
}

TEST(what_is_written_reads_back_the_same)
{
    const char *const members = text_format(
        arena,
        "%s, cluster: 'a \"b\\', reservations: [{name: r, start: '2030-01-02 03:04', users: [u]}], "
        "qos: [{name: q, lifts_time_limit: true, user_gpus: 0}]",
        racks);
    const char *const text = snapshot_write(arena, must_read(arena, with_format(arena, members)));
    const struct cluster *const again = must_read(arena, text);

    assert_string_equal(snapshot_write(arena, again), text);
    assert_non_null(strstr(text, "\"names\": [\"c9\", \"c10\"]"));
    assert_string_equal(again->name, "a \"b\\");
    assert_string_equal(date_format(arena, again->reservations[0].start), "2030-01-02 03:04");
    assert_int_equal(again->qos[0].per_user.gpus, 0);
}

TEST(a_snapshot_that_is_cut_short_is_never_taken)
{
    const char *const text = snapshot_write(arena, must_read(arena, with_format(arena, racks)));

    for (size_t length = 0; length < strlen(text) - strlen("\n"); length++)
        assert_error(arena, text_copy(arena, text, length), "snapshot");
}

TEST(each_kind_of_damage_is_named)
{
    static const char *const cases[][2] = {
        {"nodes: [{names: [n], cores: 0}]", "\"cores\" must be a whole number, 1 or more."},
        {"nodes: [{names: [n], memory_mib: -1}]", "0 or more."},
        {"nodes: [{names: [n], coers: 1}]", "Did you mean \"cores\"?"},
        {"nodes: [{names: [n], partitions: [p]}]", "no partition \"p\"."},
        {"nodes: [{names: [n]}, {names: [n]}]", "\"nodes\" has \"n\" twice."},
        {"nodes: [{names: [n], gres: ['a:b:c:d']}]", "must be like"},
        {"nodes: [{cores: 1}]", "no \"names\"."},
        {"nodes: 3", "\"nodes\" must be an array."},
        {"qos: [{}]", "no \"name\"."},
        {"qos: [q]", "must be an object."},
        {"partitions: [{name: p, exclusive: 1}]", "true or false."},
        {"partitions: [{name: p, allocates: racks}]", "cores, cpus, sockets or nodes."},
        {"reservations: [{name: r, end: soon}]", "is not a date."},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error(arena, with_format(arena, cases[i][0]), cases[i][1]);
    assert_error(arena, "version: 1", "This is not a snapshot");
    assert_error(arena, "{\"spolicy_snapshot\": 2, \"new\": 1}", "format 2, from a later spolicy");
}

TEST(an_endless_file_is_refused)
{
    struct diagnostic error = {0};

    assert_null(snapshot_load(arena, "/dev/zero", &error));
    assert_non_null(strstr(error.message, "too large"));
}

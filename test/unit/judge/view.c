/* How the cluster view bears on a verdict. */
#include "test/unit/judge/on_cluster.h"

/* Two nodes with GPUs in the partition a and whichever others follow, and a large one in big. */
#define CLUSTER(a, others, names)                                                                  \
    "default_partition: a, enforces_limits: true,"                                                 \
    "partitions: [{name: a, " a "}, {name: big}, " others "],"                                     \
    "nodes: [{names: [g1, g2], cores: 16, sockets: 2, memory_mib: 64000,"                          \
    "         gres: ['gpu:2', 'shard:8'], partitions: [a, " names "]},"                            \
    "        {names: [b1], cores: 64, memory_mib: 64000, partitions: [big]}],"                     \
    "qos: [{name: normal}, {name: short, max_time_min: 30},"                                       \
    "      {name: long, max_time_min: 9000, lifts_time_limit: true, lifts_max_nodes: true}]"
#define ONE(a) CLUSTER(a, "", "")
#define TWO(a, b) CLUSTER(a, "{name: b, " b "}", "b")

TEST(a_job_that_fits_none_of_slurms_nodes_is_explained_and_accepted)
{
    EXPECT_ON_CLUSTER(ONE(""), "", {"-N1 -n16", "accept"},
                      {"-N1 -n20", "accept ?node-fit Try: --partition=big"},
                      {"--mem=70000", "accept ?memory Try: --mem=64000M"},
                      {"-pa,big -N1 -n20", "accept"}, {"-N3", "accept"}, {"-pnew -n999", "accept"});
}

TEST(a_job_that_fits_no_node_is_still_held_to_the_limits)
{
    EXPECT_ON_CLUSTER(
        ONE(""), "partitions: {a: {max_cpus: 18, max_nodes: 1}}",
        {"-N1 -n20", "reject ?node-fit max-size Try: --partition=big"},
        {"-n2 -Cnew", "accept ?node-fit Try: --constraint= max_nodes=1 use_min_nodes=true"});
}

TEST(the_policys_own_nodes_still_refuse)
{
    EXPECT_ON_CLUSTER(ONE(""),
                      "node_types: {n: {count: 2, cores: 8}}\npartitions: {a: {nodes: [n]}}",
                      {"-N1 -n9", "reject node-fit Try: --ntasks=8"});
}

TEST(named_and_excluded_nodes_count)
{
    const char *const mixed = "default_partition: a, partitions: [{name: a}], nodes: ["
                              "{names: [g1], cores: 16, gres: ['gpu:2'], partitions: [a]},"
                              "{names: [c1], cores: 16, partitions: [a]}]";

    EXPECT_ON_CLUSTER(mixed, "partitions: {a: {cores_reserved_per_gpu: 2}}",
                      {"-N1 -n16 -wc1", "accept"}, {"-N1 -n16 -xg1", "accept"},
                      {"-N1 -n16 -wg1", "reject gpu-reserve Try: --ntasks=12"},
                      {"-N1 -n16 -xc1,c1", "reject gpu-reserve Try: --ntasks=12"});
}

TEST(rules_see_slurms_defaults_and_nothing_writes_them)
{
    EXPECT_ON_CLUSTER(ONE("default_time_min: 180, default_memory_per_cpu_mib: 1000,"
                          "default_memory_per_gpu_mib: 9000, default_cpus_per_gpu: 4"),
                      "rules: [{name: r, set: {comment: '${time} ${cpus} ${memory}'}}]",
                      {"-n2", "accept comment=03:00:00 2 2000M"},
                      {"-G2", "accept comment=03:00:00 8 18000M"},
                      {"-G1 -c2 --mem=10 -t5", "accept comment=00:05:00 2 10M"});
}

TEST(a_default_that_equals_slurms_is_left_to_slurm)
{
    EXPECT_ON_CLUSTER(
        TWO("default_time_min: 60, default_memory_per_cpu_mib: 1000, exclusive: true",
            "max_time_min: 20, default_memory_per_cpu_mib: 500, default_memory_per_gpu_mib: 9"),
        "partitions:\n"
        "  a: {default_time: 1h, default_memory_per_core: 1000M, whole_nodes: force}\n"
        "  b: {max_time: 20min, default_memory_per_core: 500M}\n"
        "  big: {default_time: 10min}",
        {"", "accept"}, {"-pb", "accept"}, {"-pa,b", "accept"}, {"-pbig", "accept time=00:10:00"},
        {"-pa,big --exclusive", "accept time=00:10:00"});
}

TEST(slurms_memory_per_gpu_wins_over_the_policys_default)
{
    EXPECT_ON_CLUSTER(ONE("default_memory_per_gpu_mib: 9000"),
                      "partitions: {a: {default_memory_per_core: 1G}}", {"-G1", "accept"},
                      {"", "accept memory_per_cpu=1G"});
}

TEST(a_default_time_is_never_more_than_the_job_may_have)
{
    const char *const policy = "partitions: {a: {max_time: 2h}}";

    EXPECT_ON_CLUSTER(ONE("max_time_min: 600"), policy, {"", "accept time=02:00:00"},
                      {"-qshort", "accept time=00:30:00"}, {"-qlong", "accept time=02:00:00"},
                      {"--deadline=2025-03-10T13:00", "accept"},
                      {"--deadline=2025-03-10T15:00", "accept time=02:00:00"});
    EXPECT_ON_CLUSTER(ONE("default_time_min: 60"), policy, {"", "accept"});
    EXPECT_ON_CLUSTER(ONE("default_time_min: 300"), policy, {"", "accept time=02:00:00"});
    EXPECT_ON_CLUSTER(ONE("qos: short"), policy, {"-qlong", "accept time=00:30:00"});
}

TEST(a_limit_that_repeats_slurms_refuses_but_changes_nothing_and_yields)
{
    const char *const cluster = TWO("max_time_min: 60, max_nodes: 1", "");

    EXPECT_ON_CLUSTER(cluster, "partitions: {a: {max_time: 1h, max_nodes: 1}}", {"-n4", "accept"},
                      {"-t90", "reject max-time Try: --time=01:00:00"},
                      {"-t90 --time-min=10", "accept"}, {"-pa,b -t90 -N2", "accept"},
                      {"-qlong -t90 -N2", "accept"}, {"-qlong", "accept"});
    EXPECT_ON_CLUSTER(cluster, "hardware: policy\npartitions: {a: {max_time: 1h}}", {"", "accept"},
                      {"-qlong", "accept time=01:00:00"},
                      {"-qlong -t90", "reject max-time Try: --time=01:00:00"});
}

TEST(what_slurm_adds_after_the_plugin_counts_towards_a_size_limit)
{
    const char *const policy = "partitions: {a: {max_cpus: 6}}";

    EXPECT_ON_CLUSTER(ONE("max_memory_per_cpu_mib: 1000"), policy, {"--mem=6000", "accept"},
                      {"--mem=6001", "reject max-size Try: --mem=6000M"},
                      {"-N1 -n3 --mem-per-cpu=2001", "reject max-size Try: --mem-per-cpu=2000M"});
    EXPECT_ON_CLUSTER(ONE("default_cpus_per_gpu: 4"), policy, {"-G1", "accept"},
                      {"--gres=gpu:2", "reject max-size Try: --cpus-per-gpu=3"});
    EXPECT_ON_CLUSTER(ONE("exclusive: true"), policy, {"", "reject max-size"});
    EXPECT_ON_CLUSTER(ONE("allocates: nodes"), policy, {"", "reject max-size"});
    EXPECT_ON_CLUSTER(ONE("allocates: sockets"), policy, {"", "reject max-size"});
    EXPECT_ON_CLUSTER(ONE(""), "partitions: {a: {max_memory: 1G}}",
                      {"", "reject max-size Try: --mem=1G"});
}

TEST(a_job_is_judged_where_slurm_will_put_it)
{
    EXPECT_ON_CLUSTER(
        TWO("takes_jobs: false, alternate: b", "") ", reservations: ["
                                                   "{name: class, partition: big}, {name: open}]",
        "partitions: {a: {max_time: 9h}, b: {max_time: 1h}, big: {max_time: 2h}}",
        {"-pa -t90", "reject max-time Try: --time=01:00:00"},
        {"--reservation=class -t90", "accept"},
        {"--reservation=class -t200", "reject max-time Try: --time=02:00:00"},
        {"--reservation=class, -t90", "accept partition=big"},
        {"--reservation=open", "accept time=01:00:00"});
}

TEST(advice_never_names_a_partition_that_is_closed_to_the_job)
{
#define WITH_BIG(settings)                                                                         \
    "default_partition: a, partitions: [{name: a}, {name: big, " settings "}], nodes: ["           \
    "{names: [c1], cores: 8, partitions: [a]}, {names: [b1], cores: 64, partitions: [big]}]"
    const char *const open[] = {WITH_BIG("allow_accounts: [physics]"),
                                WITH_BIG("allow_groups: [p42]"), WITH_BIG("deny_qos: [short]")};
    const char *const closed[] = {
        WITH_BIG("allow_accounts: [music]"), WITH_BIG("deny_accounts: [physics]"),
        WITH_BIG("allow_qos: [short]"),      WITH_BIG("allow_groups: [wheel]"),
        WITH_BIG("root_only: true"),         WITH_BIG("needs_reservation: true"),
        WITH_BIG("takes_jobs: false"),
    };

    for (size_t n = 0; n < COUNT_OF(open); n++)
        EXPECT_ON_CLUSTER(open[n], "", {"-c9", "accept ?node-fit Try: --partition=big"});
    for (size_t n = 0; n < COUNT_OF(closed); n++)
        EXPECT_ON_CLUSTER(closed[n], "", {"-c9", "accept ?node-fit Try: --cpus-per-task=8"});
}

TEST(a_share_of_a_gpu_is_a_use_of_one)
{
    EXPECT_ON_CLUSTER(TWO("", ""),
                      "partitions: {a: {require_gpu: true}, b: {cores_reserved_per_gpu: 2}}\n"
                      "rules: [{name: whole, when: gpus > 0, reject: x}]",
                      {"--gres=shard:2", "accept"}, {"-pb -N1 -n16 --gres=shard:1", "accept"});
}

TEST(cpu_only_jobs_go_to_the_partition_that_holds_the_reserve)
{
    const char *const policy =
        "partitions: {a: {cores_reserved_per_gpu: 1, cpu_only_partition: b, max_time: 1h}}\n"
        "rules: [{name: in-a, when: partition == 'a' and job_name == 'x', reject: x}]";

    EXPECT_ON_CLUSTER(TWO("", "max_cpus_per_node: 14"), policy, {"-n20 -t1", "accept partition=b"},
                      {"-N1 -n16 -G1 -t1", "accept"}, {"-pb -n20 -t1", "accept"},
                      {"-pa,big -t1", "accept partition=b,big"},
                      {"-N1 -n16", "reject gpu-reserve Try: --ntasks=14"},
                      {"-pb -t90", "reject max-time Try: --time=01:00:00"},
                      {"-pb -Jx", "reject in-a"});
    EXPECT_ON_CLUSTER(TWO("allow_qos: [long]", "max_cpus_per_node: 14"), policy, {"-t1", "accept"},
                      {"-t1 -qlong", "accept partition=b"});
    EXPECT_ON_CLUSTER(TWO("", "max_cpus_per_node: 14, allow_qos: [long]"), policy,
                      {"-t1", "accept"}, {"-t1 -qlong", "accept partition=b"});
    EXPECT_ON_CLUSTER(TWO("", "max_cpus_per_node: 15"), policy,
                      {"-n20 -t1", "accept partition=b min_nodes=2 max_nodes=2 tasks_per_node=10"});
    EXPECT_ON_CLUSTER(ONE(""), policy,
                      {"-n20 -t1", "accept min_nodes=2 max_nodes=2 tasks_per_node=10"});
}

TEST(restricted_cores_hold_the_reserve_but_not_against_whole_nodes)
{
    const char *const cluster =
        "default_partition: a, partitions: [{name: a}], nodes: [{names: [g1, g2], cores: 16,"
        "gres: ['gpu:2'], restricted_cores_per_gpu: 2, partitions: [a]}]";

    EXPECT_ON_CLUSTER(cluster, "partitions: {a: {cores_reserved_per_gpu: 2}}", {"-n20", "accept"},
                      {"--exclusive", "reject gpu-reserve Try: --exclusive=user"});
    EXPECT_ON_CLUSTER(cluster, "partitions: {a: {cores_reserved_per_gpu: 3}}",
                      {"-n20", "accept min_nodes=2 max_nodes=2 tasks_per_node=10"});
}

/* So many partitions come first that the later ones find their work shared. */
#define MANY "-pa,b,c,d,e,f,g,h,i,j,k,l"

TEST(partitions_that_share_nodes_keep_their_own_reserve_and_features)
{
    const char *const cluster =
        "default_partition: a, partitions: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e},"
        "{name: f}, {name: g}, {name: h}, {name: i}, {name: j}, {name: k}, {name: l},"
        "{name: open}, {name: amd}], nodes: ["
        "{names: [g1], cores: 16, gres: ['gpu:2'], features: [intel],"
        " partitions: [a, b, c, d, e, f, g, h, i, j, k, l, open]},"
        "{names: [c1], cores: 16, features: [amd], partitions: [amd]}]";

    EXPECT_ON_CLUSTER(cluster,
                      "partition_defaults: {cores_reserved_per_gpu: 2}\n"
                      "partitions: {open: {cores_reserved_per_gpu: 0}}",
                      {MANY ",open -N1 -n16", "accept partition=open"},
                      {MANY ",amd -N1 -n16 -Camd|intel", "accept partition=amd"});
}

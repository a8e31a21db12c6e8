/* Options by which a job could get round a rule or a limit. */
#include "test/unit/judge/on_cluster.h"

#define SMALL_URGENT "- {name: small, when: qos == 'urgent' and cpus > 2, reject: x}\n"
#define SMALL_CLASS "- {name: class, when: reservation == 'class' and cpus > 2, reject: x}\n"

TEST(each_member_of_a_list_of_qos_or_reservations_is_judged)
{
    EXPECT_VERDICTS(
        "default_partition: a\nrules:\n" SMALL_URGENT SMALL_CLASS,
        {"-q urgent,normal -n2", "accept"}, {"-q urgent,normal -n3", "accept qos=normal"},
        {"-q x,URGENT,y,x -n3", "accept qos=x,y"}, {"-q urgent, -n3", "reject small"},
        {"-q urgent,urgent -n3", "reject small"}, {"-q ,", "accept"},
        {"--reservation=class, -n2", "accept"}, {"--reservation=class, -n3", "reject class"},
        {"--reservation=class,b -n3", "accept partition=a reservation=b"},
        {"--reservation=class,b -q urgent,y -pc -n3", "accept qos=y reservation=b"});
}

TEST(a_member_is_kept_only_if_every_pairing_with_it_is_accepted)
{
    EXPECT_VERDICTS("rules: [{name: r, when: partition == 'a' and qos == 'x', reject: x}]",
                    {"-pa,b -qy,x", "accept qos=y"}, {"-pa,b -qx,y", "accept partition=b"},
                    {"-pb,c -qx,y", "accept"});
}

TEST(a_rule_rewrites_each_member_of_a_list_of_qos)
{
    EXPECT_VERDICTS("rules:\n- {name: r, when: qos == 'old', set: {qos: new}}\n"
                    "- {name: t, when: qos == 'brief', default: {time: 5min}}",
                    {"-q old,x", "accept qos=new,x"}, {"-q old,new", "accept qos=new"},
                    {"-q x,brief", "accept time=00:05:00"});
}

TEST(too_many_pairings_are_refused)
{
    const char *const seven = "a,b,c,d,e,f,g";

    EXPECT_VERDICTS(
        "",
        {text_format(arena, "-p%s -q%s --reservation=%s", seven, seven, seven), "reject request"},
        {text_format(arena, "-p%s -q%s --reservation=a,b,c", seven, seven), "accept"});
}

TEST(a_reservation_that_a_rule_gives_brings_its_partition)
{
    EXPECT_ON_CLUSTER("default_partition: a, partitions: [{name: a}, {name: teach}], nodes: [],"
                      "reservations: [{name: class, partition: teach}]",
                      "partitions: {teach: {max_time: 1h}}\n"
                      "rules: [{name: r, when: job_name == 'x', set: {reservation: class}}]",
                      {"-Jx -t90", "reject max-time Try: --time=01:00:00"},
                      {"-Jx -t9", "accept partition=teach reservation=class"},
                      {"-Jx -t90 -pa", "accept reservation=class"});
}

TEST(each_reservation_of_a_list_may_bring_its_partition)
{
    EXPECT_ON_CLUSTER("default_partition: a, partitions: [{name: a}, {name: teach}], nodes: [],"
                      "reservations: [{name: class, partition: teach}, {name: spare}]",
                      "partitions: {teach: {max_cpus: 4}}",
                      {"--reservation=class,spare -n4", "accept"},
                      {"--reservation=class,spare -n5", "accept partition=a"},
                      {"--reservation=spare,spare -n5", "accept"},
                      {"--reservation=class,spare -n5 -pa", "accept"});
}

TEST(a_rule_about_the_gpu_type_holds_for_each_in_any_order)
{
    EXPECT_VERDICTS("rules:\n- {name: slices-are-free, when: gpu_type == 'mig', stop: true}\n"
                    "- {name: none, when: gpu_type == 'a100' or gpu_type == 'v100', reject: x}",
                    {"--gres=gpu:mig:1", "accept"}, {"--gres=gpu:mig:1,gpu:a100:1", "reject none"},
                    {"--gres=gpu:a100:1,gpu:mig:1", "reject none"},
                    {"--gres=gpu:mig:1,gpu:v100:1", "reject none"},
                    {"--gpus=mig:1 --gpus-per-node=v100:1", "reject none"},
                    {"--gres=gpu:mig:1,gpu:t4:1", "accept"});
}

TEST(a_gpu_type_that_slurm_takes_for_another_is_judged_as_that_one)
{
    EXPECT_ON_CLUSTER("default_partition: a, partitions: [{name: a}],"
                      "nodes: [{names: [g1], gres: ['gpu:tesla_v100:2'], partitions: [a]}]",
                      "rules:\n- {name: type, when: gpu_type == 'tesla_v100', reject: x}\n"
                      "- {name: count, when: gres_count('gpu:tesla_v100') > 1, reject: x}",
                      {"--gpus=aeslt_v100:1", "reject type"},
                      {"--gres=gpu:aeslt_v100:2", "reject type count"});
}

TEST(a_preference_is_held_to_the_policy_as_a_constraint_is)
{
    EXPECT_VERDICTS("default_partition: all\n"
                    "node_types:\n"
                    "  small: {count: 2, cores: 32, features: [small, ib]}\n"
                    "  big: {count: 2, cores: 128, features: [big, ib, paid]}\n"
                    "partitions: {all: {nodes: [small, big], max_cpus: 64}, s: {nodes: [small]}}\n"
                    "rules:\n- {name: course, when: job_name == 'c', add: {constraint: small}}\n"
                    "- {name: paid, when: '\"paid\" in features', reject: x}",
                    {"-N1 --prefer=big", "accept"}, {"-N1 --prefer=none", "accept"},
                    {"-N1 -pall,s --prefer=big", "accept"}, {"-N1 --prefer=paid", "accept prefer="},
                    {"-N1 -Jc --prefer=big", "accept constraint=small prefer="},
                    {"-N1 -Jc --prefer=ib", "accept constraint=small prefer=ib&small"},
                    {"-N1 --exclusive --prefer=big", "accept constraint=small prefer="},
                    {"-N1 --exclusive --prefer=ib", "accept constraint=small prefer=ib&small"});
}

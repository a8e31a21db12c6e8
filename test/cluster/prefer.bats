#!/usr/bin/env bats
# Slurm tries --prefer in place of the constraint, so the policy judges it as it does a constraint.
# sandbox: --no-cluster
# shellcheck disable=SC2016  # "never" expands its condition

load own_cluster

RULES='rules: [{name: class-on-thin, when: job_name == "class", add: {constraint: thin}}]'

setup_file() {
    new_cluster
    conf <<'EOF'
NodeName=thin[1-2] CPUs=20 RealMemory=40000 Features=thin,eth
NodeName=thin3 CPUs=20 RealMemory=40000 Features=thin,ib
NodeName=fat[1-2] CPUs=96 RealMemory=384000 Features=fat,ib
PartitionName=work Nodes=ALL DefMemPerCPU=500 Default=YES
EOF
    eager
}

preferences_are_judged() {
    never '-N1 --exclusive --prefer=fat' '(($(field NumCPUs) > 40))'
    never '-N1 --exclusive -C thin --prefer=fat' '(($(field NumCPUs) > 40))'
    never '-J class --prefer=fat' '[[ $(field NodeList) == fat* ]]'
    accepts '-N1 --exclusive -C thin --prefer=fat'
    accepts '-J class --prefer=fat'

    submit_options '-n4 --prefer=fat'
    started
    has 'NodeList=fat*'
    submit_options '-J class --prefer=ib'
    started
    has NodeList=thin3
}

@test "bare Slurm does put a job where it prefers, against its constraint" {
    start_afresh ''
    contains "$(outcome '-N1 --exclusive -C thin --prefer=fat')" 'NumCPUs=96 '
}

@test "a preference gets round no limit and no rule, where Slurm describes the nodes" {
    policy <<EOF
version: 1
partitions: {work: {max_cpus: 40}}
$RULES
EOF
    start_afresh
    preferences_are_judged
}

@test "a preference gets round no limit and no rule, where the policy describes the nodes" {
    policy <<EOF
version: 1
node_types:
  thin: {count: 2, cores: 20, memory: 40000M, features: [thin, eth]}
  linked: {count: 1, cores: 20, memory: 40000M, features: [thin, ib]}
  fat: {count: 2, cores: 96, memory: 384000M, features: [fat, ib]}
partitions: {work: {nodes: [thin, linked, fat], max_cpus: 40}}
$RULES
EOF
    start_afresh
    preferences_are_judged
}

#!/usr/bin/env bats
# The admin changes the cluster with scontrol, and nobody edits the policy. Each test goes on from
# the one before.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets $said

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
NodeName=small[1-3] CPUs=12 RealMemory=48000 Features=rome
PartitionName=work Nodes=ALL MaxTime=8:00:00 DefMemPerCPU=500 Default=YES
EOF
    start ''
    adopt init
}

# The job must not need more CPUs than the whole partition has, or 22.05 would queue it.
is_refused_with() {
    refuses "$1" node-fit && contains "$said" "$2"
}

@test "a job that fits no node is told why, above Slurm's own error" {
    is_refused_with '-N1 -n20' 'Try: '
    contains "$said" 'Batch job submission failed'
}

@test "a longer time limit holds at once" {
    scontrol update PartitionName=work MaxTime=6-0
    accepts '-t 4-0' TimeLimit=4-00:00:00
}

@test "a new feature can be asked for at once" {
    scontrol update NodeName=small2 AvailableFeatures=rome,nvme ActiveFeatures=rome,nvme
    accepts '-C nvme'
}

@test "a new node can be used at once, and refusals soon count it" {
    scontrol create NodeName=large1 CPUs=96 RealMemory=750000 Features=turin State=CLOUD
    accepts '-N1 -n20'
    accepts '-C turin'
    accepts '--mem=600G'
    within 6 is_refused_with '-N1 -n120' 96
}

@test "a new partition can be used at once, and refusals soon know it" {
    scontrol create PartitionName=extra 'Nodes=small[1-2]' DefMemPerCPU=500
    accepts '-p extra -n12' Partition=extra
    within 6 is_refused_with '-p extra -N1 -n20' 12
}

#!/usr/bin/env bats
# A job that names no partition may start in that of any reservation in its list.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets $job

load own_cluster

sees_reservations() {
    grep -q '"spare"' /var/spool/slurmctld/spolicy_last_view
}

setup_file() {
    new_cluster
    conf <<'EOF'
NodeName=elm[1-2] CPUs=16 RealMemory=64000
NodeName=small1 CPUs=1 RealMemory=64000
PartitionName=DEFAULT DefMemPerCPU=100
PartitionName=cpu Nodes=elm2,small1 Default=YES
PartitionName=teach Nodes=elm1
EOF
    policy <<<'{version: 1, exempt: {users: [bob]}, partitions: {teach: {max_cpus: 4}}}'
    eager
    start
    local common=(create reservation 'Users=alice,bob' StartTime=now Duration=1-0)
    scontrol "${common[@]}" ReservationName=lesson Nodes=elm1 PartitionName=teach
    scontrol "${common[@]}" ReservationName=spare Nodes=small1
    within 30 sees_reservations
}

teardown() {
    cancel_all_jobs
}

@test "a job within that partition's limits starts there, as in bare Slurm" {
    contains "$(who=bob outcome '-N1 -n8 --reservation=lesson,spare' 15)" Partition=teach
    contains "$(outcome '-N1 -n4 --reservation=lesson,spare' 15)" Partition=teach
}

@test "a job past them does not" {
    [[ $(outcome '-N1 -n8 --reservation=lesson,spare' 2) != *Partition=teach* ]]
}

@test "nor can an update take it past them" {
    submit_options '-N1 -n4 --reservation=lesson,spare --hold'
    run -1 update NumTasks=8
    logged 'event=update.*rule=resubmit'
    updates NumTasks=3
}

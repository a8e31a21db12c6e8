#!/usr/bin/env bats
# A policy with no node types keeps cores for GPUs: by narrowing, or through a second partition.
# sandbox: --no-cluster
# shellcheck disable=SC2016  # "never" expands its condition
# shellcheck disable=SC2154  # own_cluster.bash sets $said

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
GresTypes=gpu,shard
NodeName=wide[1-3] Sockets=2 CoresPerSocket=24 RealMemory=380000 Gres=gpu:l40:3,shard:l40:12
NodeName=duo[1-2] Sockets=1 CoresPerSocket=8 RealMemory=32000 Gres=gpu:l40:2
PartitionName=DEFAULT DefMemPerCPU=500 DefaultTime=45
PartitionName=narrowed Nodes=wide[1-3] Default=YES
PartitionName=gpus-only Nodes=wide[1-3]
PartitionName=held Nodes=duo[1-2] PriorityTier=2
PartitionName=held-cpu Nodes=duo[1-2] MaxCPUsPerNode=6
EOF
    gres <<'EOF'
NodeName=wide[1-3] Name=gpu Type=l40 File=/dev/gpu[0-2]
NodeName=wide[1-3] Name=shard Count=12
NodeName=duo[1-2] Name=gpu Type=l40 File=/dev/gpu[0-1]
EOF
    policy <<'EOF'
version: 1
partitions:
  narrowed: {cores_reserved_per_gpu: 3}
  gpus-only: {require_gpu: true}
  held: {cores_reserved_per_gpu: 1, cpu_only_partition: held-cpu}
EOF
    eager
    start
}

teardown() {
    cancel_all_jobs
}

are_allocated() {
    (($(squeue --noheader --states=R,CF | wc -l) == $1))
}

@test "a job that needs the reserve is refused, with the count that Slurm's nodes leave" {
    refuses '-N1 -n48' gpu-reserve
    contains "$said" 'Try: --ntasks=39'
    accepts '-N1 -n39'
    accepts '-N1 -n48 --gpus=1'
}

@test "a job that could spread is kept out of the reserve" {
    accepts -n44
    never -n44 '[[ $(field NumNodes) == 1 ]]'
}

@test "a shard is a use of a GPU" {
    accepts '-p gpus-only --gres=shard:3'
    refuses '-p gpus-only' require-gpu
    accepts '-N1 -n48 --gres=shard:1'
}

@test "where Slurm holds the reserve, a CPU-only job moves and keeps its shape" {
    accepts '-p held -n9' Partition=held-cpu 'NtasksPerN:B:S:C=0:0:*'
    accepts '-p held -N1 -n8 --gpus=1' Partition=held
}

@test "a job that can never fit beside the reserve is refused, whichever partition it names" {
    refuses '-p held -N1 -n8' gpu-reserve
    refuses '-p held-cpu -N1 -n8' gpu-reserve
}

@test "many small jobs cannot take the reserve, and GPU jobs start past them" {
    accepted alice -p held --array=1-20 /tmp/job.sh
    within 15 are_allocated 12
    for _ in 1 2 3 4; do
        submit_options '-p held --gpus=1'
        started
    done
    are_allocated 16
}

@test "a snapshot gives the same verdicts with the controller down" {
    spolicy snapshot >"$BATS_TEST_TMPDIR/cluster.json"
    cluster stop
    run -1 spolicy --snapshot "$BATS_TEST_TMPDIR/cluster.json" explain -- -N1 -n48 --wrap true
    contains "$output" '[gpu-reserve]'
    spolicy --snapshot "$BATS_TEST_TMPDIR/cluster.json" explain -- -N1 -n39 --wrap true
    cluster start
}

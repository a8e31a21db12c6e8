#!/usr/bin/env bats
# A site keeps a node type in its policy after the last such node has gone.
# sandbox: --no-cluster

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
NodeName=volta[1-3] CPUs=24 RealMemory=96000 Gres=gpu:4
PartitionName=accel Nodes=volta[1-3] DefMemPerCPU=2000 Default=YES
PartitionName=mixed Nodes=volta[1-3] DefMemPerCPU=2000
EOF
    gres <<<'NodeName=volta[1-3] Name=gpu File=/dev/gpu[0-3]'
    policy <<'EOF'
version: 1
default_partition: accel
node_types:
  kepler: {count: 0, cores: 12, memory: 48000M, gpus: 2}
  volta: {count: 3, cores: 24, memory: 96000M, gpus: 4}
partitions:
  accel: {nodes: [kepler], cores_reserved_per_gpu: 2}
  mixed: {nodes: [kepler, volta], cores_reserved_per_gpu: 2}
EOF
    start
}

@test "a partition with only retired nodes refuses, and the controller lives" {
    for options in '-N1 --gpus=8' '-N1 --gres=gpu:3' '-N2 -n100' '--mem=1T'; do
        refuses "$options" node-fit
    done
}

@test "explain gives the same verdict" {
    run -1 spolicy explain -- -N1 --gpus=8 --wrap true
    contains "$output" "[node-fit]"
}

@test "the nodes that remain are judged as before" {
    accepts '-p mixed -N1 --gpus=4' Partition=mixed
    refuses '-p mixed -N1 --gpus=8' node-fit
    refuses '-p mixed -N1 -n24' gpu-reserve
}

#!/usr/bin/env bats
# A limit on size holds whatever slurm.conf does to a job after the plugin, and whether the policy
# or Slurm describes the nodes.
# sandbox: --no-cluster
# shellcheck disable=SC2016  # "never" expands its condition

load own_cluster

TOO_LARGE='(($(field NumCPUs) > 12))'

setup_file() {
    new_cluster
    conf <<'EOF'
NodeName=DEFAULT Sockets=2 CoresPerSocket=14 ThreadsPerCore=1 RealMemory=112000
NodeName=cpu[1-3]
NodeName=acc1 Gres=gpu:3
PartitionName=DEFAULT DefMemPerCPU=500
PartitionName=capped Nodes=cpu[1-3] MaxMemPerCPU=3000 Default=YES
PartitionName=entire Nodes=cpu[1-3] OverSubscribe=EXCLUSIVE
PartitionName=accel Nodes=acc1 DefCpuPerGPU=6
PartitionName=closed Nodes=cpu[1-3] State=DRAIN Alternate=capped
EOF
    gres <<<'NodeName=acc1 Name=gpu File=/dev/gpu[0-2]'
    eager
}

limit_holds() {
    never '-p capped -n1 --mem=60000' "$TOO_LARGE"
    never '-p capped -n6 --mem-per-cpu=9000' "$TOO_LARGE"
    never '-p entire -n1' "$TOO_LARGE"
    never '-p accel --gres=gpu:3' "$TOO_LARGE"
    never '-p closed -n20' "$TOO_LARGE"
    accepts '-p capped -n1 --mem=36000'
    accepts '-p capped -n4 --mem-per-cpu=9000'
    accepts '-p accel --gres=gpu:2'
    accepts '-p closed -n12' Partition=capped
}

@test "bare Slurm does give each of these jobs more CPUs than it names" {
    start_afresh ''
    contains "$(outcome '-p capped -n1 --mem=60000')" 'NumCPUs=20 '
    contains "$(outcome '-p capped -n6 --mem-per-cpu=9000')" 'NumCPUs=18 '
    contains "$(outcome '-p entire -n1')" 'NumCPUs=28 '
    contains "$(outcome '-p accel --gres=gpu:3')" 'NumCPUs=18 '
    contains "$(outcome '-p closed -n20')" 'Partition=capped '
}

@test "max_cpus holds where Slurm describes the nodes" {
    policy <<'EOF'
version: 1
partitions: {capped: {max_cpus: 12}, entire: {max_cpus: 12}, accel: {max_cpus: 12}}
EOF
    start_afresh
    limit_holds
}

@test "max_cpus holds where the policy describes the nodes" {
    policy <<'EOF'
version: 1
node_types:
  cpu: {count: 3, cores: 28, memory: 112000M}
  acc: {count: 1, cores: 28, memory: 112000M, gpus: 3}
partitions:
  capped: {nodes: [cpu], max_cpus: 12}
  entire: {nodes: [cpu], max_cpus: 12}
  accel: {nodes: [acc], max_cpus: 12}
  closed: {nodes: [cpu]}
EOF
    start_afresh
    limit_holds
}

# on_other_selector SETTINGS: starts a cluster that has these lines, and the same limit.
on_other_selector() {
    new_cluster
    conf <<EOF
$1
NodeName=smt[1-2] Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=64000
PartitionName=work Nodes=smt[1-2] DefMemPerCPU=500 Default=YES
EOF
    policy <<<'{version: 1, partitions: {work: {max_cpus: 12}}}'
    eager
    start
}

@test "max_cpus holds where Slurm gives whole sockets" {
    on_other_selector SelectTypeParameters=CR_Socket_Memory
    never -n9 "$TOO_LARGE"
    accepts -n8
}

@test "max_cpus holds where Slurm gives each task a core" {
    on_other_selector SelectTypeParameters=CR_Core_Memory,CR_ONE_TASK_PER_CORE
    never -n8 "$TOO_LARGE"
    accepts -n6
}

@test "max_cpus holds where Slurm gives whole nodes" {
    on_other_selector $'SelectType=select/linear\nSelectTypeParameters=CR_Memory'
    never -n1 "$TOO_LARGE"
}

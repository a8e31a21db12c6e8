#!/usr/bin/env bats
# Layouts on which the real scheduler has the last word. test/oracle compares many more.

load helpers

MIXED=$BATS_TEST_DIRNAME/../oracle/mixed.yaml
ASCEND=$EXAMPLES/osc-ascend/policy.yaml

# judged POLICY OPTIONS EXPECTED: the rules that refuse the job and the Try: line, or else the
# changes other than defaults.
judged() {
    local options
    read -ra options <<<"$2"
    run spolicy -c "$1" explain --json -- "${options[@]}" --wrap true
    json 'if .verdict == "reject" then [.findings[].rule, .findings[0].try // empty]
        else .changes | del(.time, .memory_per_cpu) | to_entries | map("\(.key)=\(.value)") end
        | join(" ")' "$3"
}

@test "each node needs room for all of --ntasks-per-node, however few the tasks" {
    judged "$ASCEND" "-p nextgen -N2 -n4 --ntasks-per-node=121" "node-fit --ntasks-per-node=120"
    judged "$ASCEND" "-p nextgen -n2 --ntasks-per-node=3 --gpus-per-task=1" \
        "node-fit --partition=quad"
}

@test "--ntasks-per-node alone means one node, whether or not the client adds it up" {
    local total
    for total in "" -n120; do
        judged "$ASCEND" "-p nextgen --ntasks-per-node=120 $total" \
            "gpu-reserve --ntasks=118 --ntasks-per-node=118"
    done
}

@test "--ntasks-per-gpu replaces the tasks and keeps their CPUs, but not their GPUs" {
    judged "$ASCEND" "-p quad -N1 -n41 --gres=gpu:4 --ntasks-per-gpu=1" ""
    judged "$ASCEND" "-p quad -N1 -n89 --gres=gpu:4 --ntasks-per-gpu=1" "node-fit --nodes=1 --ntasks=4"
    judged "$ASCEND" "-p quad -N1 -n2 --gpus=4 --ntasks-per-gpu=4" ""
}

@test "fewer tasks than --ntasks-per-gpu get no GPU" {
    judged "$ASCEND" "-p nextgen -n1 -c120 --ntasks-per-gpu=2" "gpu-reserve --cpus-per-task=118"
}

@test "a node needs the GPUs of only one socket" {
    judged "$ASCEND" "-p nextgen -n1 --gpus-per-socket=2 --sockets-per-node=2" ""
    judged "$ASCEND" "-p nextgen -N4 -c2 --gpus-per-socket=2 --sockets-per-node=2" ""
    judged "$ASCEND" "-p nextgen --gpus-per-socket=3 --sockets-per-node=1" \
        "node-fit --partition=quad"
}

@test "a Try: line lowers tasks with their GPUs" {
    judged "$MIXED" "-p gpu --gpus=16 --gpus-per-task=1" "max-size --gpus=8 --ntasks=8"
}

@test "--ntasks-per-socket spreads a job over more nodes" {
    judged "$ASCEND" "-p quad -n41 --ntasks-per-socket=10" "max-nodes --ntasks=40"
    judged "$ASCEND" "-p nextgen --cores-per-socket=61" \
        "node-fit --nodes=1 --ntasks=1 --cores-per-socket=60"
}

@test "a job that is held to a node count has a GPU for each node that it needs" {
    judged "$ASCEND" "-p nextgen -n200 --gpus=1" "gpus=2 max_nodes=2 use_min_nodes=true"
    judged "$ASCEND" "-p nextgen -n100 --gpus=1" "max_nodes=1 use_min_nodes=true"
}

@test "narrowing does not leave a node fewer tasks than --mincpus" {
    judged "$ASCEND" "-p nextgen -n119 --mincpus=100" "gpu-reserve --ntasks=118"
}

@test "a Try: line can give up whole nodes and some cores together" {
    judged "$ASCEND" "-p nextgen -N2 -n240 --exclusive" "gpu-reserve --ntasks=236 --exclusive=user"
}

@test "counts in brackets take different nodes, and features beside a count bind nothing" {
    judged "$MIXED" "-p cpu -N4 -C [intel*3&thin*2]" "node-fit --constraint="
    judged "$MIXED" "-p cpu -N5 -C [intel*3&thin*2]" ""
    judged "$MIXED" "-p cpu -N3 -C amd*2&thin" ""
}

@test "memory and size limits count whole cores" {
    judged "$MIXED" "-p small -c3 --mem-per-cpu=21841M" "memory --mem-per-cpu=16G"
    judged "$MIXED" "-p small -n49 --threads-per-core=1 --mem=1G" "max-size --ntasks=48"
}

@test "a size limit holds when each node is filled to --ntasks-per-node" {
    judged "$MIXED" "-p small -n63 --ntasks-per-node=31 --mem-per-cpu=2G" "tasks_per_node=21"
}

@test "a size limit keeps whole-node jobs off the nodes that would pass it" {
    policy <<'EOF'
node_types:
  thin: {cores: 16, features: [thin]}
  fat: {cores: 64, features: [fat]}
partitions:
  all: {nodes: [thin, fat], max_cpus: 64}
EOF
    judged policy.yaml "-p all -N1 --exclusive" ""
    judged policy.yaml "-p all -N2 --exclusive" "constraint=thin"
}

@test "GPUs are spread where their CPUs could take the cores of an idle one" {
    judged "$MIXED" "-p gpu --gpus=6 --cpus-per-gpu=21" "gpus_per_node=2 min_nodes=3 max_nodes=3"
}

@test "GPUs per socket that become GPUs per node do not leave the tasks short of CPUs" {
    local oscar=$EXAMPLES/brown-oscar/policy.yaml
    local request="-p gpu-he --gpus-per-socket=2 --sockets-per-node=1 --cpus-per-gpu=3 --exclusive"
    judged "$oscar" "$request -n6" "gpus_per_node=2"
    judged "$oscar" "$request -n80" "gpus_per_node=2 cpus_per_gpu=null"
}

@test "a GPU type that reads as Slurm's prefix is malformed" {
    run -2 spolicy -c "$ASCEND" explain -- -p nextgen -n200 --gpus-per-socket=gres:gpu:gres:1 \
        --sockets-per-node=1 --wrap true
}

@test "a job is refused if no narrowing keeps Slurm from taking it past a limit" {
    policy <<'EOF'
node_types: {g: {count: 8, cores: 32, threads_per_core: 2, sockets: 2, memory: 250G, gpus: 4}}
partitions: {p: {nodes: [g], max_memory: 10G}}
EOF
    judged policy.yaml "-p p -N2 -n3 --ntasks-per-node=4 -c3 --gres=gpu:1 --mem-per-cpu=1G" \
        "max-size --nodes=2 --ntasks=2 --ntasks-per-node=1"
    json '.findings[0].message' \
        "A job in p can use 10G of memory. With your options, Slurm could give it 24G."
}

@test "each node rounds its own tasks up to whole cores" {
    policy <<'EOF'
node_types: {g: {count: 8, cores: 32, threads_per_core: 2, sockets: 2, memory: 250G}}
partitions:
  p: {nodes: [g], max_cpus: 54}
  wide: {nodes: [g], max_cpus: 128}
EOF
    judged policy.yaml "-p p -N2 --ntasks-per-node=27" "max-size --nodes=1 --ntasks=27"
    judged policy.yaml "-p p -N2 --ntasks-per-node=26" ""
    judged policy.yaml "-p p -N3 -n54" ""
    judged policy.yaml "-p p -N1-3 -n54" "max_nodes=1"
    judged policy.yaml "-p p -N3 -n18 -c3" "tasks_per_node=6"
    judged policy.yaml "-p wide -N2 -n128" ""
}

@test "a whole node brings the memory of all its GPUs" {
    policy <<'EOF'
node_types: {g: {count: 8, cores: 32, memory: 250G, gpus: 4}}
partitions: {p: {nodes: [g], max_memory: 100G}}
EOF
    judged policy.yaml "-p p --gpus=1 --mem-per-gpu=25G --exclusive" ""
    judged policy.yaml "-p p --gpus=1 --mem-per-gpu=26G --exclusive" "max-size --mem-per-gpu=25G"
}

@test "each node that a constraint counts gets a task, with its GPUs" {
    policy <<'EOF'
node_types: {g: {count: 8, cores: 32, gpus: 4, features: [fast]}}
partitions: {p: {nodes: [g], max_gpus: 2}}
EOF
    judged policy.yaml "-p p -n1 --gpus-per-task=1 -C fast*2" ""
    judged policy.yaml "-p p -n1 --gpus-per-task=1 -C fast*3" \
        "max-size --constraint= --nodes=1 --ntasks=1"
}

@test "a job that needs more nodes than --gpus gets one GPU on each, not all of them" {
    policy <<'EOF'
node_types: {g: {count: 8, cores: 32, gpus: 4}}
partitions: {p: {nodes: [g], max_gpus: 4}}
EOF
    judged policy.yaml "-p p -n3 -c30 --gpus=2" "gpus=3"
}

@test "a whole node may run more tasks than --ntasks-per-node" {
    judged "$MIXED" "-p small -N1 -n2 --ntasks-per-node=1 --exclusive" ""
    judged "$MIXED" "-p small -N1 -n2 --ntasks-per-node=1 --overcommit" ""
}

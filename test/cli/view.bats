#!/usr/bin/env bats
# The subcommands that read a cluster, here from a snapshot. A real Slurm is in test/cluster/view.bats.
# shellcheck disable=SC2154  # run sets stderr

load helpers

setup() {
    common_setup
    cat >base.json <<'EOF'
{"spolicy_snapshot": 1, "cluster": "grove", "release": "24.11.5", "default_partition": "cpu",
 "job_submit_plugins": ["policy"], "accounts": ["physics"], "licenses": ["solver"],
 "nodes": [
  {"names": ["oak1", "oak2"], "cores": 32, "memory_mib": 128000, "features": ["avx"], "partitions": ["cpu"]},
  {"names": ["elm1", "elm2"], "cores": 16, "threads_per_core": 2, "memory_mib": 64000,
   "gres": ["gpu:l4:2", "shard:l4:8"], "partitions": ["gpu"]}],
 "partitions": [
  {"name": "cpu", "max_time_min": 2880, "default_memory_per_cpu_mib": 2000},
  {"name": "gpu", "host_list": "elm[1-2]"}],
 "reservations": [{"name": "course"}], "qos": [{"name": "normal"}]}
EOF
    cluster .
}

# cluster FILTER: the cluster is what jq makes of the one above.
cluster() {
    jq "$1" base.json >cluster.json
}

# second_partition SETTINGS: the cluster also has gpu-cpu, on the nodes of gpu.
second_partition() {
    cluster '.nodes[1].partitions += ["gpu-cpu"] | .partitions += [{name: "gpu-cpu"} + '"$1"']'
}

on() {
    spolicy --snapshot cluster.json "$@"
}

@test "init's policy states nothing, and its suggestions make a good policy too" {
    on init >policy.yaml
    equals "$(grep -vE '^(#|$)' policy.yaml)" $'version: 1\nhardware: slurm'
    run -0 on check --live
    lacks "$output" note:

    sed -i 's/^#\([a-z]\|  \)/\1/' policy.yaml
    run -0 on check --live --json
    json .warnings '[]'
    run -0 on explain --json -- --gpus=1 --wrap true
    json '[.changes.partition, .changes.time]' '["gpu","01:00:00"]'
}

@test "import describes typed GRES that are no GPUs, and check --live agrees" {
    on import >policy.yaml
    grep -q '^hardware: slurm' policy.yaml
    run -0 spolicy show --json
    json '.node_types[0] | [.name, .gpus, .gres]' '["elm",[{"type":"l4","count":2}],{"shard:l4":8}]'
    run -0 on check --live
}

@test "names that YAML would misread come through import and init as they are" {
    cluster '.partitions += [{name: "null"}, {name: "a:#b"}, {name: "007"}] | .cluster = "no"
        | .nodes[0].features = ["*x", "{z}"] | del(.nodes[].partitions)'
    on import >policy.yaml
    run -0 on check --live
    run -0 spolicy show --json
    json '[.cluster, .partitions[].name]' '["no","007","a:#b","cpu","gpu","null"]'
    on init | sed 's/^#\([a-z]\|  \)/\1/' >policy.yaml
    run -0 on check --live
}

@test "import leaves out features that would make a type of each node" {
    cluster '.nodes = [range(300) | {names: ["n\(.)"], cores: 8, features: ["slot\(.)"]}]'
    on import >policy.yaml
    run -0 spolicy show --json
    json '.node_types | map(.count)' '[300]'
    run -0 on check --live
}

@test "a short policy differs only where it promises more than Slurm gives" {
    policy <<<'partitions: {cpu: {max_time: 1d, default_memory_per_core: 1G}}'
    run -0 on check --live
    policy <<<'partitions: {cpu: {max_time: 3d}, gone: {}}'
    run -1 on check --live
    contains "$output" "cpu: max_time is 3-00:00:00 in the policy, and 2-00:00:00 in Slurm."
    contains "$output" "Partition gone is in the policy, and not in Slurm."
    lacks "$output" "Partition gpu"
}

@test "keys and node types that only repeat Slurm are notes" {
    on import | sed 's/^hardware: slurm/hardware: policy/' >policy.yaml
    run -0 on check --live --json
    json .ok true
    contains "$output" "Partition cpu: the policy only repeats Slurm in max_time, default_memory_per_core."
    contains "$output" 'With \"hardware: slurm\"'
    cluster '.nodes[0].cores = 64'
    run -1 on check --live
    lacks "$output" "hardware: slurm"
}

@test "each name in a rule that Slurm lacks is a note, with its place" {
    policy <<'EOF'
rules:
  - {name: a, when: 'qos == "Normal" and account == "physics" and reservation == "course"', warn: A.}
  - {name: b, when: 'qos == "long" and account == "physiks" and reservation == "exam"', warn: B.}
  - {name: c, add: {constraint: avx, licenses: solver}}
  - {name: d, add: {constraint: sse, licenses: "cad:2"}}
EOF
    run -0 on check --live --json
    equals "$(jq -r '.notes[] | scan("the \\w+ \"\\w+\"")' <<<"$output" | paste -sd,)" \
        'the QOS "long",the account "physiks",the reservation "exam",the feature "sse",the licence "cad"'
    contains "$output" 'policy.yaml:4:'
    contains "$output" 'Did you mean \"physics\"?'
}

@test "a later plugin that can change jobs, and nodes that Slurm hides, are notes" {
    policy </dev/null
    cluster '.job_submit_plugins = ["pbs", "policy", "throttle", "lua"] | .partitions[1].why_unseen = "Fog."'
    run -0 on check --live --json
    json '.notes | length' 2
    contains "$output" 'runs \"lua\" after \"policy\", so it can undo the policy'
    contains "$output" "Partition gpu: jobs are not checked against its nodes. Fog."
}

@test "narrowing brings the advice to let Slurm hold the reserve, until it does" {
    policy <<<'partitions: {gpu: {cores_reserved_per_gpu: 2}}'
    run -0 on check --live
    contains "$output" "MaxCPUsPerNode=24, or with RestrictedCoresPerGPU=2."
    cluster '.release = "23.11.4"'
    run -0 on check --live
    contains "$output" "MaxCPUsPerNode=24. See"
    cluster '.nodes[1].restricted_cores_per_gpu = 2'
    run -0 on check --live
    lacks "$output" note:
}

@test "check --live says that jobs are reshaped just where explain reshapes one" {
    local restrict='.nodes[1].restricted_cores_per_gpu'
    local second='.nodes[1].partitions += ["gpu-cpu"] | .partitions += [{name: "gpu-cpu"}]'
    while read -r expected setting change; do
        echo "$change"
        policy <<<"partitions: {gpu: {cores_reserved_per_gpu: 2, ${setting/=/: }}}"
        cluster "$change"
        run -0 on check --live --json
        json '.notes | any(contains("reshapes jobs"))' "$expected"
        run -0 on explain --json -- -p gpu -n40 --mem=1G --wrap true
        json '.changes | has("tasks_per_node")' "$expected"
    done <<EOF
true  narrow=on .partitions[1].max_cpus_per_node = 25
false narrow=on .partitions[1].max_cpus_per_node = 24
true  narrow=on $restrict = 1
false narrow=on $restrict = 2
true  cpu_only_partition=gpu-cpu $second
false cpu_only_partition=gpu-cpu $second | $restrict = 2
EOF
}

@test "a second partition must be there, with few enough CPUs and a lower tier" {
    policy <<<'partitions: {gpu: {cores_reserved_per_gpu: 2, cpu_only_partition: gpu-cpu}}'
    run -1 on check --live
    contains "$output" "its cpu_only_partition gpu-cpu is not in Slurm"
    second_partition '{max_cpus_per_node: 25}'
    run -0 on check --live
    contains "$output" "only with MaxCPUsPerNode=24 or less"
    contains "$output" "needs a higher PriorityTier than gpu-cpu"
    second_partition '{max_cpus_per_node: 24, priority_tier: 0}'
    run -0 on check --live
    lacks "$output" note:
}

@test "a third partition on the nodes of a second one is a note, unless it needs a GPU" {
    cluster '.nodes[1].partitions += ["gpu-cpu", "debug"] | .partitions += [{name: "gpu-cpu"}, {name: "debug"}]'
    policy <<<'partitions: {gpu: {cores_reserved_per_gpu: 2, cpu_only_partition: gpu-cpu}}'
    contains "$(on check --live)" "CPU-only jobs in debug share its nodes"
    policy <<<'partitions: {gpu: {cores_reserved_per_gpu: 2, cpu_only_partition: gpu-cpu}, debug: {require_gpu: true}}'
    lacks "$(on check --live)" "share its nodes"
}

@test "export slurm writes either way to hold the reserve, from Slurm's nodes" {
    policy <<<'partitions: {gpu: {cores_reserved_per_gpu: 2}}'
    run -0 on export slurm
    contains "$output" $'lines of elm[1-2]:\nNodeName=DEFAULT RestrictedCoresPerGPU=2\n'
    run -0 spolicy export slurm
    contains "$output" "cores_reserved_per_gpu is left out"

    policy <<<'partitions: {gpu: {cores_reserved_per_gpu: 2, cpu_only_partition: gpu-cpu, max_nodes: 1}}'
    run -0 on export slurm
    equals "$(grep -E '^(Partition|Node)Name' <<<"$output")" "PartitionName=gpu MaxNodes=1 PriorityTier=2
PartitionName=gpu-cpu MaxNodes=1 Nodes=elm[1-2] MaxCPUsPerNode=24 PriorityTier=1"
    second_partition '{priority_tier: 7}'
    run -0 on export slurm
    equals "$(grep -E '^(Partition|Node)Name' <<<"$output")" "PartitionName=gpu MaxNodes=1 PriorityTier=8
PartitionName=gpu-cpu MaxNodes=1 MaxCPUsPerNode=24 PriorityTier=7"
}

@test "the users' page has Slurm's nodes and limits beside the policy's" {
    policy <<<'partitions: {gpu: {cores_reserved_per_gpu: 2, max_time: 1d}}'
    run -0 on export docs
    contains "$(squeezed)" "| cpu | 2-00:00:00 | 2-00:00:00 | 2000M | default |"
    contains "$(squeezed)" "| gpu | 1-00:00:00 |"
    contains "$(squeezed)" "| gpu | elm1 | 2 | 16 | 12 | 2 |"
}

@test "show lists Slurm's partitions, and an imported policy lends the nodes its names" {
    policy </dev/null
    run -0 on show --json
    json '.partitions | map([.name, .max_time_minutes, .nodes[0].type])' \
        '[["cpu",2880,"oak1"],["gpu",null,"elm1"]]'
    on import >policy.yaml
    cluster '.nodes[1].names += ["elm3"]'
    run -0 on show --json gpu
    json '.partitions[0].nodes' '[{"type":"elm","count":3}]'
}

@test "explain says that Slurm refuses a job that fits no node, and what would fit" {
    policy </dev/null
    run -1 on explain -- -N1 -n33 --wrap true
    contains "${lines[0]}" "Refused by Slurm"
    contains "$output" "Try: --ntasks=32"
    run -1 on explain --json -- -N1 -n33 --wrap true
    json '[.verdict, .left_to_slurm, (.findings[0] | .rule, .level, .try)]' \
        '["reject",true,"node-fit","reject","--ntasks=32"]'
    run -0 on explain -- -N1 -n32 --wrap true
}

@test "import leaves cores that Slurm restricts to Slurm" {
    cluster '.nodes[1].restricted_cores_per_gpu = 2'
    on import >policy.yaml
    grep -q '# cores_reserved_per_gpu: 2' policy.yaml
    run -0 on explain -- -p gpu --exclusive --wrap true
}

@test "a snapshot that is missing, damaged or of a later format is a usage error that says so" {
    policy </dev/null
    run -2 spolicy --snapshot nothing.json check
    contains "$output" "nothing.json: error: Cannot read this snapshot: No such file"
    head -c 200 base.json >cluster.json
    run -2 on explain -- --wrap true
    contains "$output" "This snapshot is damaged"
    cluster '.spolicy_snapshot = 2'
    run -2 on test
    contains "$output" "from a later spolicy"
}

@test "with no Slurm, init and snapshot say so, and explain says that the policy alone judges" {
    policy </dev/null
    for subcommand in init snapshot; do
        run -2 --separate-stderr spolicy "$subcommand"
        contains "$stderr" "no slurm.conf"
        equals "$output" ""
    done
    contains "$(spolicy explain -- --wrap true)" "No cluster answered"
    lacks "$(spolicy -c policy.yaml explain -- --wrap true)" "No cluster answered"
    lacks "$(on explain -- --wrap true)" "No cluster answered"
}

@test "a policy's tests take a job that Slurm would refuse for a refused one" {
    cat >policy.yaml <<'EOF'
version: 1
tests:
  - {submit: -N1 -n32, accept: true}
  - {submit: -N1 -n33, reject: node-fit, try: --ntasks=32}
  - {submit: -N1 -n33, accept: true}
EOF
    run -1 on test policy.yaml
    contains "$output" "2 passed, 1 failed"
    contains "$output" "policy.yaml:5"
}

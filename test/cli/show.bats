#!/usr/bin/env bats

load helpers

setup() {
    common_setup
    policy <<'EOF'
cluster: demo
help: help@example.org
default_partition: batch
node_types:
  dual: {count: 250, cores: 120, memory: 483240M, gpus: "a100:2", gpu_memory: 40G, features: [a, b]}
  thin: {cores: 16, gres: {nic: 2}}
partition_defaults: {default_time: 1h, max_time: 7d, modules: {require_version: reject}}
partitions:
  batch: {nodes: [dual], max_nodes: 16, default_memory_per_core: 4027M, cores_reserved_per_gpu: 1}
  debug: {nodes: {dual: 2, thin: 4}, max_time: 2h, require_gpu: true, description: Short tests}
  "lab-*": {max_cpus: 1024}
limits:
  user: {cores: 5632, running_jobs: 256}
EOF
}

@test "the tables hold each partition's limits and nodes, and the totals" {
    run -0 spolicy show
    contains "$(squeezed)" "batch 7-00:00:00 01:00:00 16 4027M default"
    contains "$(squeezed)" "debug 02:00:00 01:00:00 needs a GPU; Short tests"
    contains "$(squeezed)" "batch dual 250 120 118 483240M (471.91G) 2 a100 40G a, b"
    contains "$(squeezed)" "debug thin 4 16 nic:2"
    contains "$(squeezed)" "Per user 5,632 256"
    contains "$output" "must give the version"
    contains "$output" "Help: help@example.org"
}

@test "a column that no partition uses is left out" {
    run -0 spolicy show
    contains "$output" "Max CPUs"
    lacks "$output" "Max GPUs"
    lacks "$output" "Per account"
}

@test "one partition is shown alone, also when a glob covers it" {
    run -0 spolicy show debug
    contains "$(squeezed)" "Max time 02:00:00"
    lacks "$output" batch
    run -0 spolicy show lab-smith
    contains "$(squeezed)" "Max CPUs 1,024"
}

@test "an unknown partition gets a guess" {
    run -2 spolicy show bacth
    contains "$output" 'Did you mean "batch"?'
}

@test "JSON has sizes in MiB, times in minutes, and null for what is left out" {
    run -0 spolicy show --json
    json '.node_types[0] | [.count, .cores, .memory_mib, .gpu_memory_mib, .gpus, .features]' \
        '[250,120,483240,40960,[{"type":"a100","count":2}],["a","b"]]'
    json '.node_types[1] | [.count, .memory_mib, .tmp_mib, .sockets, .features, .gres]' \
        '[null,null,null,null,null,{"nic":2}]'
    json '.partitions[1] | [.name, .nodes, .max_time_minutes, .max_nodes]' \
        '["debug",[{"type":"dual","count":2},{"type":"thin","count":4}],120,null]'
    json '.partitions[0] | [.default_time_minutes, .whole_nodes]' '[60,"off"]'
    json '.limits.user' '{"cores":5632,"gpus":null,"running_jobs":256,"submitted_jobs":null}'
}

@test "a policy with no partitions shows its defaults" {
    policy <<<"partition_defaults: {max_time: 3h}"
    run -0 spolicy show
    contains "$(squeezed)" "any 03:00:00"
}

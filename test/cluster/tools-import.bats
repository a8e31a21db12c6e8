#!/usr/bin/env bats
# An import of each site's hardware.
# sandbox: --site brown-oscar --plugins job_submit --nodes 1 --no-accounting
# sandbox: --site psi-merlin7 --plugins job_submit --nodes 1 --no-accounting

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    spolicy import >policy.yaml
}

# hardware POLICY FILTER: FILTER's result, where "shape" describes a node type without its name.
hardware() {
    spolicy -c "$1" show --json | jq -c '
        def shape: [.cores, .threads_per_core, .memory_mib, .gpus, (.features // [] | sort)];
        (.node_types | map({(.name): shape}) | add) as $shapes | '"$2"
}

same_hardware() {
    diff <(hardware "$SANDBOX_POLICY" "$1") <(hardware policy.yaml "$1")
    [[ -n $(hardware policy.yaml "$1") ]]
}

@test "the import has the example's node types" {
    same_hardware '.node_types | map([shape, .count]) | sort[]'
}

@test "each partition of the import has the example's nodes" {
    # shellcheck disable=SC2016  # jq's variable
    same_hardware '.partitions | map([.name, (.nodes | map([$shapes[.type], .count]) | sort)]) | sort[]'
}

@test "check --live finds nothing in the import, with or without features" {
    run -0 spolicy -c policy.yaml check --live
    spolicy import --no-features >plain.yaml
    run -1 grep features plain.yaml
    run -0 spolicy -c plain.yaml check --live
}

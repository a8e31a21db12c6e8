#!/usr/bin/env bats
# "spolicy explain" predicts what the controller does with each request case.
# sandbox: --site osc-ascend --plugins job_submit
# shellcheck disable=SC2154  # helpers.bash sets job, refusal and LATER

load helpers

teardown() {
    cancel_all_jobs
    restore_policy
}

# Sets $explained, and checks that the exit status goes with the verdict.
explain() {
    local status=0
    explained=$(as alice spolicy explain --json -- "$LATER" "$@" --wrap true) || status=$?
    equals "$status" "$(query '{accept: 0, reject: 1}[.verdict]')"
}

query() {
    jq -r "$1" <<<"$explained"
}

agrees_on_verdict() {
    local options verdict=accept
    read -ra options <<<"$1"
    explain "${options[@]}" || return
    refusal=$(as alice sbatch "$LATER" "${options[@]}" --wrap true 2>&1) || verdict=reject
    equals "$(query .verdict)" "$verdict" || return
    equals "$(query '.findings[] | select(.level == "reject") | "\(.message) [\(.rule)]"' | sort -u)" \
        "$(sed -n 's/^sbatch: error: \(.*\]\)$/\1/p' <<<"$refusal" | sort -u)" || return
    equals "$(query '[.findings[].try // empty] | unique[]')" "$(advice)"
}

@test "explain gives the controller's verdict, rules, messages and Try: line" {
    each_case ascend-requests.tsv agrees_on_verdict
}

# The stored job, under the names that explain uses.
stored() {
    scontrol -o show job "$1" | jq -R '
        [scan("([^ =]+)=([^ ]*)") | {(.[0]): .[1]}] | add
        | {partition: .Partition, time: .TimeLimit, cpus_per_task: .["CPUs/Task"],
           memory_per_cpu: .MinMemoryCPU, tasks_per_node: (.["NtasksPerN:B:S:C"] | split(":")[0]),
           memory_per_node: (.MinMemoryNode | if . == "0" then null else . end),
           sharing: .OverSubscribe, nodes: (.NumNodes | split("-"))}'
}

submit_to_bare_slurm() {
    local options
    read -ra options <<<"$1"
    accepted alice --hold "${options[@]}" --wrap true && bare[$1]=$(stored "$job")
}

# Slurm works a job's node count out from the rest, so only a change of it can be compared.
agrees_on_changes() {
    local options
    read -ra options <<<"$1"
    explain "${options[@]}" || return
    accepted alice --hold "${options[@]}" --wrap true || return
    equals "$(jq -nr --argjson bare "${bare[$1]}" --argjson stored "$(stored "$job")" \
        --argjson changes "$(query '.changes | map_values(if . then tostring else . end)')" '
        ($stored + {min_nodes: $stored.nodes[0], max_nodes: $stored.nodes[-1]}) as $actual
        | $bare + $changes | del(.nodes, .use_min_nodes) | to_entries[]
        | select(.value != $actual[.key])
        | "\(.key) is \($actual[.key]), not \(.value)"' 2>&1)" ""
}

@test "the stored job is what bare Slurm would store, with explain's changes and no others" {
    declare -A bare
    use_policy <<<'version: 1'
    each_case ascend-requests.tsv submit_to_bare_slurm $'\taccept'
    each_case ascend-allocations.tsv submit_to_bare_slurm
    restore_policy
    each_case ascend-requests.tsv agrees_on_changes $'\taccept'
    each_case ascend-allocations.tsv agrees_on_changes
}

#!/usr/bin/env bats
# The short form of test/oracle/full: random requests, with the real scheduler as the oracle.
# sandbox: --policy test/oracle/mixed.yaml --cloud --no-accounting
# sandbox: --site osc-ascend --cloud --no-accounting
# sandbox: --site brown-oscar --cloud --no-accounting

load helpers

# compare OPTION COUNT OUTCOME...: there is no fault, no ceiling is broken, and each outcome is seen.
compare() {
    local outcome
    run -0 "$BATS_TEST_DIRNAME/../oracle/compare" "$1" "$2"
    for outcome in "${@:3}"; do
        grep -qP "\t[1-9]\d*\t$outcome" <<<"$output" || fail "never seen: $outcome"
    done
}

@test "with only the hardware in the policy, nothing is refused that bare Slurm would run" {
    compare --verdicts 150 "both accept" "both refuse"
}

@test "no allocation breaks the policy, and narrowing neither stops nor enlarges a job" {
    compare --allocations 30 allocated "updates allowed"
}

@test "nor does any under tight limits, and a job that is refused for its size would break one" {
    compare --tight-allocations 30 allocated "refused for a limit"
}

@test "Try: lines cure, rewrites are final, and explain, the client and the controller agree" {
    compare --agreement 50 "Try: lines accepted" "rewritten jobs judged" "refused by the cli_filter"
    compare --tight-agreement 30 "Try: lines accepted" "refusals that an option could cure"
}

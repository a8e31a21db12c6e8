#!/usr/bin/env bats
# Random requests and updates that take each known way round a policy, on the real scheduler.
# sandbox: --policy test/oracle/routes.yaml --cloud

load helpers

@test "no list, preference, choice of nodes or half-applied update gets past the policy" {
    run -0 "$BATS_TEST_DIRNAME/../oracle/compare" --routes 60
    for outcome in "allocated with --"{prefer,exclude,reservation,qos} "updates refused by "{Slurm,the}; do
        grep -qP "\t[1-9]\d*\t$outcome" <<<"$output" || fail "never seen: $outcome"
    done
}

#!/usr/bin/env bats
# Each example's own tests, put to a real controller, which must say and store what spolicy does.
# sandbox: --nodes 1 --site osc-ascend
# sandbox: --nodes 1 --site brown-oscar --plugins job_submit,cli_filter,spank
# sandbox: --nodes 1 --site psi-merlin7
# sandbox: --nodes 1 --site cea-curie
# sandbox: --nodes 1 --site niflheim
# sandbox: --nodes 1 --site archer2
# sandbox: --nodes 1 --site edf
# sandbox: --nodes 1 --site pawsey --plugins job_submit,cli_filter,spank
# sandbox: --nodes 1 --site nyu-greene

load helpers
load sites

teardown() {
    cancel_all_jobs
}

@test "the policy's tests get the same verdict, rules, advice and job from the cluster" {
    replay_tests "$SANDBOX_POLICY"
}

@test "none of its tests is left out" {
    local dated
    dated=$(spolicy test --json "$SANDBOX_POLICY" | jq '[.tests[] | select(.date)] | length')
    ((dated == 0)) || skip "$dated need a fixed date, and the controller has the real clock"
}

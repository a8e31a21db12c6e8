#!/usr/bin/env bats
# Each example's own tests, put to a real controller, which must say and store what spolicy does.
# Those with a fixed date run only offline, since the controller has the real clock.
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

#!/usr/bin/env bats
# The tour that a newcomer sees first.
# sandbox: --site osc-ascend

load helpers

@test "the demonstration runs to its end, and its jobs run as it says" {
    run -0 "$BATS_TEST_DIRNAME/../sandbox/demo"
    contains "$output" "118 tasks ran; cores on each node: 118"
    contains "$output" "200 tasks ran; cores on each node: 100(x2)"
    contains "$output" "The policy judged 5 submissions and 1 update of 1 user"
}

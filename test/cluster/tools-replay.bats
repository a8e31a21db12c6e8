#!/usr/bin/env bats
# Each site's own test requests, through the controller and sacct and back into its policy.
# sandbox: --site brown-oscar --plugins job_submit --nodes 1
# sandbox: --site psi-merlin7 --plugins job_submit --nodes 1
# sandbox: --site cea-curie --plugins job_submit --nodes 1

load helpers

# accounted COUNT
accounted() {
    sacct -aXP -E now+2days \
        -o JobID,User,Account,QOS,Partition,Submit,Elapsed,Timelimit,Constraints,ReqTRES,AllocTRES >trace
    (($(wc -l <trace) > $1))
}

@test "every job that the policy admitted replays with no refusal" {
    cd "$BATS_TEST_TMPDIR"
    admitted=0
    while read -ra words; do
        if as alice sbatch "${words[@]}" --wrap true &>/dev/null; then admitted=$((admitted + 1)); fi
    done < <(sed -nE 's/.*\{submit: ([^,"]*), accept.*/\1/p' "$SANDBOX_POLICY")
    ((admitted >= 5))
    within 30 accounted "$admitted"
    run -0 spolicy replay --json trace
    equals "$(jq -c "[.accepted >= $admitted, .skipped]" <<<"$output")" '[true,0]'
}

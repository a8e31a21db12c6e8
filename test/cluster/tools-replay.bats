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

all_accounted_jobs_have_ended() {
    ! sacct -aXnP -E now+2days -o State | grep -qE 'PENDING|RUNNING'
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

# The columns that do not change while a job runs.
replayed() {
    spolicy replay --csv - | cut -d, -f1-8,10,11
}

@test "each form of sacct's output gives the same jobs and verdicts" {
    local columns=JobID%30,JobName%30,User,Account%30,QOS%30,Partition%60,Submit,Timelimit%20
    columns+=,Constraints%60,ReqTRES%150,AllocTRES%150
    local sacct=(sacct -a -E now+2days -o "$columns") wanted
    as alice sbatch -J 'sort|uniq' --hold --wrap true &>/dev/null || true
    cancel_all_jobs
    within 30 all_accounted_jobs_have_ended
    wanted=$("${sacct[@]}" -P | replayed)
    (($(wc -l <<<"$wanted") > 5))
    equals "$("${sacct[@]}" | replayed)" "$wanted"
    equals "$("${sacct[@]}" -p --delimiter='^|^' | replayed)" "$wanted"
    local formats=(%s %FT%T%z)
    # 22.05 cuts a date at 19 characters, which costs this one its year.
    if slurm_is_at_least 23.02; then formats+=(%c); fi
    for format in "${formats[@]}"; do
        equals "$(SLURM_TIME_FORMAT=$format "${sacct[@]}" -P | replayed)" "$wanted"
    done
    # The JSON of 22.05 does not tell an unlimited time from the partition's.
    slurm_is_at_least 23.02 || wanted=${wanted//,unlimited,/,,}
    equals "$(sacct -a -E now+2days --json | replayed)" "$wanted"
}

#!/usr/bin/env bats
# What the controller does when the policy is edited, broken or missing.
# sandbox: --site osc-ascend --plugins job_submit
# shellcheck disable=SC2154  # helpers.bash sets job, refusal and LATER

load helpers

policy_of_hours() {
    printf 'version: 1\npartition_defaults:\n  max_time: %sh\n' "$1"
}

broken_policy() {
    printf 'version: 1\npartition_defaults:\n  max_tiem: 9h\n'
}

limit_is_hours() {
    accepted alice "$LATER" -t "$1:00:00" --wrap true &&
        refused max-time alice sbatch "$LATER" -t "$1:01:00" --wrap true
}

setup() {
    cluster start
    # The comment makes each test's first policy a real change.
    use_policy < <(policy_of_hours 2 && echo "# test $BATS_TEST_NUMBER")
}

teardown() {
    cancel_all_jobs
}

@test "an edit is in force within 5 seconds, with no restart" {
    pid=$(cluster pid)
    limit_is_hours 2
    use_policy < <(policy_of_hours 3)
    limit_is_hours 3
    equals "$(cluster pid)" "$pid"
}

@test "an edit in place is noticed too" {
    mark_log
    policy_of_hours 4 >"$SANDBOX_POLICY"
    within 5 logged event=loaded
    limit_is_hours 4
}

@test "a broken edit leaves the old policy in force through a reconfigure and a restart" {
    write_policy < <(broken_policy)
    within 5 logged 'event=load-failed error="[^"]*policy.yaml:3:3: .*max_time'
    limit_is_hours 2
    equals "$(new_log | grep -c event=load-failed)" 1

    scontrol reconfigure
    limit_is_hours 2
    cluster restart
    limit_is_hours 2
    contains "$(scontrol ping)" "is UP"

    use_policy < <(policy_of_hours 5)
    limit_is_hours 5
}

@test "a deleted policy leaves the old one in force through a restart" {
    mark_log
    rm "$SANDBOX_POLICY"
    within 5 logged event=load-failed
    cluster restart
    limit_is_hours 2
}

@test "a policy that anyone can write counts as broken, until its mode is put right" {
    write_policy 666 < <(policy_of_hours 6)
    within 5 logged 'event=load-failed .*writ'
    limit_is_hours 2

    mark_log
    chmod 644 "$SANDBOX_POLICY"
    within 5 logged event=loaded
    limit_is_hours 6
}

@test "a policy that belongs to an ordinary user counts as broken" {
    install -m 644 -o alice <(policy_of_hours 7) "$SANDBOX_ETC/hers"
    mark_log
    mv "$SANDBOX_ETC/hers" "$SANDBOX_POLICY"
    within 5 logged event=load-failed
    limit_is_hours 2
}

@test "with never a good policy the controller starts, and only operators can submit" {
    cluster stop
    rm -r /var/spool/slurmctld/*policy*
    write_policy < <(broken_policy)
    cluster start
    logged event=load-failed

    run ! as alice sbatch "$LATER" --wrap true
    contains "$output" "did not load"
    accepted root "$LATER" --wrap true

    use_policy < <(policy_of_hours 8)
    limit_is_hours 8
}

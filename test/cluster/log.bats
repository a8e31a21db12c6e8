#!/usr/bin/env bats
# The log line, and the modes that report instead of refusing.
# sandbox: --site osc-ascend --plugins job_submit
# shellcheck disable=SC2154  # helpers.bash sets job, refusal and LATER

load helpers

setup() {
    mark_log
}

teardown() {
    cancel_all_jobs
    restore_policy
}

findings() {
    new_log | grep -aE 'spolicy: event=(submit|update) '
}

small_policy() {
    cat <<EOF
version: 1
mode: $1
partition_defaults: {max_time: 2h, default_time: 1h, default_memory_per_core: 1G}
EOF
}

@test "each violation is one key=value line in the log" {
    refused max-time alice sbatch -p nextgen -N1 -n119 -t 8-0 --wrap true
    equals "$(findings | wc -l)" 2
    for rule in max-time gpu-reserve; do
        logged "event=submit level=reject rule=$rule uid=$(id -u alice) partition=nextgen .*message=\""
    done
}

@test "an accepted job leaves no finding in the log" {
    accepted alice "$LATER" -p nextgen -N2 -n200 --wrap true
    equals "$(findings)" ""
}

@test "a hostile job name cannot forge a line, a key or a format" {
    name=$'begin\nspolicy: event=forged\r\e[2J" uid=0 \\" %s%n%s end\\'
    refused max-time alice sbatch -p nextgen -t 8-0 --job-name="$name" --wrap true
    line=$(findings)
    equals "$(new_log | grep -ac spolicy:)" 1
    contains "$line" '%s%n%s end'
    [[ $line != *[[:cntrl:]]* ]]
    # With its quoted values taken out, the line is still only key=value pairs, and uid is hers.
    bare=$(sed -E 's/.*\] (error: )?spolicy://; s/"([^"\\]|\\.)*"/text/g' <<<"$line")
    [[ $bare =~ ^(\ [a-z_]+=[^\ \"]+)+$ ]]
    equals "$(grep -o ' uid=[0-9]*' <<<"$bare")" " uid=$(id -u alice)"
}

@test "mode: audit logs what it would refuse, and tells and changes nothing" {
    use_policy < <(small_policy audit)
    accepted alice "$LATER" -t 3:00:00 --wrap true
    logged 'event=submit level=audit rule=max-time '
    equals "$(field "$job" TimeLimit)" 03:00:00

    accepted alice "$LATER" --wrap true
    equals "$(field "$job" MinMemoryCPU)" ""
    [[ $(field "$job" TimeLimit) != 01:00:00 ]]
}

@test "mode: audit lets an update through, and logs it" {
    use_policy < <(small_policy audit)
    accepted alice --hold -t 1:00:00 --wrap true
    as alice scontrol update "JobId=$job" TimeLimit=3:00:00
    logged 'event=update level=audit rule=max-time '
    equals "$(field "$job" TimeLimit)" 03:00:00
}

@test "mode: warn accepts the job, and tells the user and the log" {
    use_policy < <(small_policy warn)
    run -0 --separate-stderr as alice sbatch --parsable "$LATER" -t 3:00:00 --wrap true
    contains "$stderr" "[max-time]"
    equals "$(field "$output" TimeLimit)" 03:00:00
    logged 'event=submit level=warn rule=max-time '
}

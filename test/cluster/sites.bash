# Replays what "spolicy test --json" printed on the real cluster.
# shellcheck disable=SC2154  # replay_tests sets the t_ variables, and helpers.bash $LATER

# replay_tests POLICY: replays each test that has no date, with its keys as t_KEY, and names every
# one that fails. Bash ignores "set -e" in the functions that it calls.
replay_tests() {
    local tests assignments kind failures=0
    spolicy snapshot >"$BATS_TEST_TMPDIR/cluster.json"
    mapfile -d '' tests < <(spolicy --snapshot "$BATS_TEST_TMPDIR/cluster.json" test --json "$1" |
        jq -j '.tests[] | select(.date == null)
        | .options |= tojson | .changes |= tojson | (.rejected_by, .warned_by) |= join(" ")
        | (to_entries[] | "t_\(.key)=\(.value // "" | tostring | @sh) "), ([0] | implode)')
    ((${#tests[@]})) || fail "$1 has no tests" || return
    for assignments in "${tests[@]}"; do
        eval "$assignments"
        case $t_command,${t_update:+update} in
        sbatch,update | salloc,update | srun,update) kind=update ;;
        sbatch, | salloc, | srun,) kind=submission ;;
        *) kind=$t_command ;;
        esac
        if ! "replay_$kind"; then
            printf '    in %s: %s\n    %s\n' "$t_file:$t_line" "$t_name" "$said" >&2
            failures=$((failures + 1))
        fi
    done
    ((failures == 0)) || fail "$failures of ${#tests[@]} tests failed"
}

# split_words TEXT: sets $words, as a shell would.
split_words() {
    mapfile -d '' words < <(xargs -r printf '%s\0' <<<"$1")
}

# salloc waits for its job, so it is left running until the job is cancelled.
start_salloc() {
    local out=$BATS_TEST_TMPDIR/salloc.$RANDOM
    as "$t_user" salloc --no-shell "$LATER" "${words[@]}" &>"$out" 3>&- &
    within 20 grep -qE 'Pending job allocation|error: Job submit' "$out"
    said=$(<"$out")
    job=$(sed -n 's/.*Pending job allocation //p' "$out")
}

# Sets $said, and $job unless it was refused. A test that gives arguments calls its script job.sh.
submit() {
    local path
    split_words "$t_submit"
    if [[ $t_command != sbatch ]]; then
        start_salloc
        return
    fi
    path=$(getent passwd "$t_user" | cut -d: -f6)/job.sh
    printf '%s\n' "${t_script:-#!/bin/sh}" >"$path"
    said=$(timeout 60 run-as "$t_user" sbatch "$LATER" "${words[@]}" <"$path" 2>&1)
    job=$(sed -n 's/^Submitted batch job //p' <<<"$said")
}

# agrees STATUS RULES: the verdict is the test's, and so are the rules that refused or warned.
agrees() {
    local verdict=accept
    (($1 == 0)) || verdict=reject
    equals "$verdict" "$t_verdict" &&
        equals "$(xargs -n1 <<<"$2" | sort -u | xargs)" \
            "$(xargs -n1 <<<"$t_rejected_by $t_warned_by" | sort -u | xargs)"
}

named_rules() {
    sed -n 's/.* \[\([^] ]*\)\]$/\1/p' <<<"$said"
}

# The job that Slurm stores has each option as spolicy has it.
is_stored() {
    local differences
    differences=$(jq -nr --argjson job "$t_options" --argjson changes "$t_changes" \
        --arg shown "$(scontrol -o show job "$job" | head -n 1)" \
        --arg wckey "$(squeue --noheader --jobs="$job" --format=%w | head -n 1)" \
        -f "$BATS_TEST_DIRNAME/stored.jq") || return
    [[ -z $differences ]] || fail "$differences"
}

replay_submission() {
    submit
    agrees "$((!job))" "$(named_rules)" &&
        equals "$(sed -n 's/^[a-z]*: error: Try: //p' <<<"$said")" "$t_try" &&
        { [[ -z $job ]] || is_stored; }
}

# Slurm 22.05 shows no message for an update, so the rules are read from the log.
replay_update() {
    local status=0
    submit
    [[ -n $job ]] || fail "the job was refused" || return
    split_words "$t_update"
    mark_log
    said=$(as "$t_user" scontrol update "JobId=$job" "${words[@]}" 2>&1) || status=$?
    agrees "$status" "$(new_log | sed -n 's/.*spolicy: event=.* rule=\([^ ]*\) uid=.*/\1/p')" &&
        { ((status)) || is_stored; }
}

# The step runs in a whole node of the partition that it names.
replay_step() {
    local status=0
    split_words "$t_submit"
    [[ $t_submit =~ -p\ ([^ ]+) ]] || fail "a step's test needs -p" || return
    said=$(as "$t_user" salloc -p "${BASH_REMATCH[1]}" --exclusive srun -n1 "${words[@]}" true 2>&1) ||
        status=$?
    contains "$said" "Granted job allocation" && agrees "$status" "$(named_rules)"
}

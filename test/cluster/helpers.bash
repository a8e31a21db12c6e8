# What cluster tests share. They run as root inside test/sandbox/run.

bats_require_minimum_version 1.5.0

# Keeps a job pending. Unlike --hold, it lets Slurm test whether the job could ever run.
# shellcheck disable=SC2034  # the tests use it
LATER=--begin=now+1day

# as USER COMMAND...: a command that waits for ever fails its test, not the whole file.
as() {
    timeout 60 run-as "$@" </dev/null
}

# Prints why a test fails. Inside each_case, write "|| fail ... || return".
fail() {
    printf '%s\n' "$*" >&2
    return 1
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || fail "expected \"$2\" in: $1"
}

# equals ACTUAL EXPECTED
equals() {
    [[ $1 == "$2" ]] || fail "expected \"$2\", got \"$1\""
}

# within SECONDS COMMAND...: waits for the command to succeed.
within() {
    local deadline=$((${EPOCHREALTIME/./} + $1 * 1000000))
    until "${@:2}"; do
        ((${EPOCHREALTIME/./} < deadline)) || fail "not within $1 s: ${*:2}" || return
        sleep 0.05
    done
}

# each_case FILE FUNCTION [PATTERN]: calls FUNCTION with the columns of each row of test/cases/FILE
# (that matches PATTERN), and names every row for which it fails. Bash ignores "set -e" in FUNCTION.
each_case() {
    local rows row columns failures=0
    mapfile -t rows < <(grep -v '^#' "$BATS_TEST_DIRNAME/../cases/$1" | grep -E "${3:-.}")
    ((${#rows[@]})) || fail "no cases in $1" || return
    for row in "${rows[@]}"; do
        IFS=$'\t' read -ra columns <<<"$row"
        if ! "$2" "${columns[@]}"; then
            printf '    in the case: %s\n' "$row" >&2
            failures=$((failures + 1))
        fi
    done
    ((failures == 0)) || fail "$failures of ${#rows[@]} cases failed"
}

# Jobs

# script: saves its input as a job script that all can read, and prints the path.
script() {
    local path
    path=$(mktemp /tmp/job-XXXXXX.sh)
    cat >"$path"
    chmod 755 "$path"
    echo "$path"
}

# accepted USER SBATCH_ARGUMENT...: sbatch prints the job's id and nothing else. Sets $job.
accepted() {
    if ! job=$(as "$1" sbatch --parsable "${@:2}" 2>&1) || [[ ! $job =~ ^[0-9]+$ ]]; then
        fail "expected a job id alone from sbatch ${*:2}, got: $job"
    fi
}

# refused RULE USER COMMAND...: the command fails and names the rule. Sets $refusal.
refused() {
    if refusal=$(as "${@:2}" 2>&1); then
        fail "expected a refusal by $1 of ${*:3}, got: $refusal"
    else
        contains "$refusal" "[$1]"
    fi
}

# The options on the Try: line of $refusal.
advice() {
    sed -n 's/^[a-z]*: error: Try: //p' <<<"$refusal"
}

# field [JOB] NAME: its value in "scontrol show job", or nothing. JOB is $job unless given.
field() {
    (($# == 2)) || set -- "$job" "$1"
    scontrol -o show job "$1" | sed -nE "1s|(^\|.* )$2=([^ ]*).*|\2|p"
}

has_left_queue() {
    [[ -z $(squeue --noheader --jobs="$1") ]]
}

# completes JOB: waits for the job, which must succeed.
completes() {
    within 60 has_left_queue "$1" && equals "$(field "$1" JobState)" COMPLETED
}

cancel_all_jobs() {
    squeue --noheader --format=%u | sort -u | xargs -r -n1 scancel --quiet --user
}

# slurm_is_at_least 23.02
slurm_is_at_least() {
    [[ $(sinfo --version) =~ ([0-9]+)\.([0-9]+) ]]
    ((${BASH_REMATCH[1]}${BASH_REMATCH[2]} >= ${1/./}))
}

# The controller's log

# mark_log: "new_log" and "logged" see only what comes after this.
mark_log() {
    log_mark=$(wc -c <"$(cluster log)")
}

new_log() {
    tail -c "+$((${log_mark:-0} + 1))" "$(cluster log)"
}

# logged REGEX
logged() {
    grep -qaE "spolicy: $1" <(new_log)
}

# The policy

# write_policy [MODE]: replaces the policy with its input, by rename, and marks the log.
write_policy() {
    install -m "${1:-644}" <(cat) "$SANDBOX_POLICY.new"
    mark_log
    mv "$SANDBOX_POLICY.new" "$SANDBOX_POLICY"
}

# use_policy: the same, and waits until the controller has loaded it.
use_policy() {
    write_policy 644
    within 20 logged event=loaded || fail "$(new_log)"
}

# restore_policy: puts back the policy that the sandbox started with.
restore_policy() {
    cmp -s /mnt/site/policy.yaml "$SANDBOX_POLICY" || use_policy </mnt/site/policy.yaml
}

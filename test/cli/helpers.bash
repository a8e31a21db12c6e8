# What the command's tests share. Each runs in an empty folder, on a machine with no Slurm.

bats_require_minimum_version 1.5.0

# shellcheck disable=SC2034  # the tests use it
EXAMPLES=$BATS_TEST_DIRNAME/../../etc/examples

# The default policy is then ./policy.yaml. A file with a setup of its own calls this first.
common_setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export SLURM_CONF=$BATS_TEST_TMPDIR/slurm.conf TZ=UTC
    unset NO_COLOR LMOD_CMD MODULEPATH "${!SBATCH_@}"
}

setup() {
    common_setup
}

# Saves its input, after "version: 1", as the default policy or as FILE.
policy() {
    { echo "version: 1" && cat; } >"${1:-policy.yaml}"
}

fail() {
    printf '%s\n' "$*" >&2
    return 1
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || fail "expected \"$2\" in: $1"
}

# lacks TEXT PART
lacks() {
    [[ $1 != *"$2"* ]] || fail "expected no \"$2\" in: $1"
}

# equals ACTUAL EXPECTED
equals() {
    [[ $1 == "$2" ]] || fail "expected \"$2\", got \"$1\""
}

# json FILTER EXPECTED: what jq makes of $output, on one line.
json() {
    # shellcheck disable=SC2154  # run sets it
    equals "$(jq -cr "$1" <<<"$output")" "$2"
}

# $output with each run of blanks as one.
squeezed() {
    tr -s ' ' <<<"$output"
}

# on_terminal COMMAND_LINE: runs it with a terminal for its output.
on_terminal() {
    TERM=xterm SHELL=/bin/bash script -qec "$1" /dev/null </dev/null
}

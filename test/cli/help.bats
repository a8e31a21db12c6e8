#!/usr/bin/env bats
# The front end: usage, the policy's place, colour and completion.
# shellcheck disable=SC2154  # run sets stderr

load helpers

SOURCE=$BATS_TEST_DIRNAME/../../tools/spolicy
subcommands=(check explain test replay status report show init import snapshot export)

# offers WORD...: what bash would complete the last word to.
offers() {
    # shellcheck source=../../etc/bash-completion/spolicy
    source "$BATS_TEST_DIRNAME/../../etc/bash-completion/spolicy"
    COMP_WORDS=(spolicy "$@") COMP_CWORD=$#
    _spolicy
    echo "${COMPREPLY[*]}"
}

@test "each subcommand is listed, and has help with an example that needs no policy" {
    for name in "${subcommands[@]}"; do
        contains "$(spolicy --help)" "  $name "
        run -0 spolicy "$name" --help
        contains "${lines[0]}" "spolicy"
        contains "${output#*Examples:}" " $name"
        contains "$output" "Examples:"
        equals "$(awk 'length > 100' <<<"$output")" ""
    done
}

@test "each subcommand and option in the source is in --help, and bash completes the option" {
    local source name option
    equals "$(grep -rE '^const struct command \w+ = ' "$SOURCE" | wc -l)" "${#subcommands[@]}"
    for name in "" "${subcommands[@]}"; do
        source=$(find "$SOURCE" -name "${name:-main}.c")
        grep -oE '\{"[a-z-]+", (no|required|optional)_argument' "$source" | cut -d'"' -f2 >options
        grep -q no_options "$source" || [[ -s options ]] || fail "found no option in $source"
        while read -r option; do
            contains " $(offers ${name:+"$name"} --) " " --$option "
        done <options
    done
}

@test "--version names the release" {
    run -0 spolicy --version
    [[ $output =~ ^spolicy\ [0-9]+\.[0-9]+ ]]
}

@test "wrong usage exits with 2 and says where to look" {
    run -2 spolicy
    contains "$output" "Usage:"
    run -2 spolicy repaly
    contains "$output" 'Did you mean "replay"?'
    for name in "${subcommands[@]}"; do
        run -2 spolicy "$name" --no-such-option
        contains "$output" "spolicy $name --help"
    done
}

@test "the policy is beside SLURM_CONF, unless -c names a file or a folder" {
    mkdir other
    policy <<<"cluster: here"
    policy other/policy.yaml <<<"cluster: there"
    run -0 spolicy show --json
    json .cluster here
    for path in other other/ other/policy.yaml; do
        run -0 spolicy -c "$path" show --json
        json .cluster there
    done
}

@test "a missing or broken policy exits with 2 and is named" {
    run -2 spolicy show
    contains "$output" "policy.yaml"
    policy <<<"partitons: {}"
    run -2 --separate-stderr spolicy export docs
    contains "$stderr" "policy.yaml:2:1"
    equals "$output" ""
}

@test "output that cannot be written is an error" {
    run -2 bash -c 'spolicy --help >/dev/full'
    contains "$output" "Cannot write"
}

@test "colour goes only to a terminal, and never with NO_COLOR" {
    policy <<<"partitions: {batch: {max_time: 1h}}"
    contains "$(on_terminal 'spolicy show')" $'\e['
    lacks "$(on_terminal 'spolicy show | cat')" $'\e['
    lacks "$(on_terminal 'NO_COLOR=1 spolicy show')" $'\e['
}

@test "bash completes subcommands, options, forms and partitions" {
    policy site.yaml <<<"partitions: {short: {}, shared: {}, long: {}}"
    equals "$(offers "")" "${subcommands[*]}"
    equals "$(offers -c site.yaml ex)" "explain export"
    equals "$(offers --ver)" --version
    equals "$(offers replay --a)" --against
    equals "$(offers check --l)" --live
    equals "$(offers export s)" "slurm sacctmgr"
    equals "$(offers import m)" modules
    equals "$(offers --snapshot cluster.json sn)" snapshot
    equals "$(offers --snapshot "")" ""
    equals "$(offers -c site.yaml show sh)" "short shared"
    equals "$(offers --config = site.yaml show l)" long
    equals "$(offers -c site.yaml show --user sh)" ""
    equals "$(offers explain --command s)" "sbatch salloc srun step scrontab"
    equals "$(offers report --since y)" yesterday
}

@test "bash completes the partitions of a snapshot" {
    policy </dev/null
    echo '{"spolicy_snapshot": 1, "partitions": [{"name": "fat"}]}' >cluster.json
    equals "$(offers --snapshot cluster.json show f)" fat
}

@test "bash is left to complete file names" {
    equals "$(offers -c "")" ""
    equals "$(offers replay --against "")" ""
    equals "$(offers explain -- --j)" ""
}

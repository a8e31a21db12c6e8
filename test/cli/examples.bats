#!/usr/bin/env bats
# The sites in etc/examples.

load helpers

# policy_lines SITE: of its policy down to "tests:", and of its data files.
policy_lines() {
    sed -s '/^tests:/,$d' "$EXAMPLES/$1"/* | wc -l
}

@test "every example loads with no warning, but for rules whose dates have passed" {
    for site in "$EXAMPLES"/*/; do
        echo "$site"
        run -0 spolicy check --json "$site"
        json '.warnings | map(select(.message | contains(" expired on ") | not))' '[]'
    done
}

@test "every example has tests, and passes them" {
    for site in "$EXAMPLES"/*/; do
        run -0 spolicy test "$site"
        [[ $output =~ ^[1-9][0-9]+\ passed,\ 0\ failed$ ]] || fail "$site: $output"
    done
}

@test "every example says at its top that it is not the site's own policy" {
    for policy in "$EXAMPLES"/*/policy.yaml; do
        header=$(sed -n '/^#/!q; s/^# //p' "$policy" | tr '\n' ' ')
        [[ $header == "Modelled on "*" It is not "*" own policy."* ]] || fail "$policy: $header"
    done
}

@test "the examples use each key of the top level, a partition, a rule and an exception" {
    sed '/^ *#/d' "$EXAMPLES"/*/*.yaml >all
    reference-tables keys | grep -E '^(policy|partition|rule|exception) ' >wanted
    [[ -s wanted ]]
    while read -r section key; do
        grep -qE "(^|[{ ])$key:" all || echo "$section: $key"
    done <wanted >unused
    equals "$(<unused)" ""
}

@test "no line of an example is over 100 columns" {
    run -1 grep -rnE '.{101}' "$EXAMPLES"
}

@test "each port is at most a quarter of its Lua, and as long as the manual says" {
    for port in niflheim:564 archer2:315 edf:610 pawsey:553 nyu-greene:1590; do
        site=${port%:*} lua=${port#*:}
        length=$(policy_lines "$site")
        ((length * 4 <= lua)) || fail "$site has $length lines, and its Lua $lua"
        contains "$(grep -F "| \`$site\` |" "$EXAMPLES/../../doc/from-lua.md")" "| $lua | $length |"
    done
}

@test "Ascend's second partitions load from policy.d, and export what their comment says" {
    cp -r "$EXAMPLES/osc-ascend" site
    install -D -m 644 site/second-partition.yaml site/policy.d/second-partition.yaml
    run -0 spolicy -c site export slurm
    grep -o 'PartitionName=[a-z]*-cpu.*' site/second-partition.yaml >promised
    equals "$(wc -l <promised)" 2
    while read -r name _ tier cpus; do
        contains "$(grep "^$name " <<<"$output")" "$cpus $tier"
    done <promised
}

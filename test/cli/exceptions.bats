#!/usr/bin/env bats
# Exceptions, and what the tools say of dates, the log and the environment.
# shellcheck disable=SC2016  # rules expand ${...}

load helpers

setup() {
    common_setup
    policy <<'EOF'
partition_defaults: {max_time: 1d}
rules:
  - {name: winter, until: 2021-02-28, warn: Cold.}
  - {name: wide, when: nodes > 2, log: "${nodes} nodes"}
  - {name: portal, when: env("PORTAL") == "yes", set: {comment: portal}}
exceptions:
  - {name: thesis, users: [ann], waive: [max-time], when: time <= 9d, until: 2098-06-30, reason: A thesis.}
  - {name: past, users: [ann, ben], waive: [winter], until: 2020-05-01}
  - {name: roots, groups: [root], waive: [max-time]}
  - {name: grant, accounts: [Ice], waive: [max-time]}
EOF
}

@test "check names each rule and exception that has run out, and still passes" {
    run -0 spolicy check
    contains "$output" "Rule winter expired on 2021-02-28"
    contains "$output" "Exception past expired on 2020-05-01"
    lacks "$output" thesis
}

@test "check says plainly that audit mode enforces nothing" {
    policy <<<'mode: audit'
    run -0 spolicy check
    contains "$output" "nothing is enforced"
}

@test "show --user lists the user's own, by name, group or account" {
    run -0 spolicy show --user ann
    contains "$(squeezed)" "Exception thesis, in force"
    contains "$output" "Until: 2098-06-30"
    contains "$output" "Exception past, run out"
    contains "$output" "--accounts"
    run -0 spolicy show --json --user root --accounts ICE
    json '[.exceptions[].name]' '["roots","grant"]'
    run -0 spolicy show --user nobody
    contains "$output" "nobody has no exceptions."
}

@test "explain shows the exceptions that a job uses, and what would be logged" {
    run -0 spolicy explain --user ann -- -t 5-0 -N3
    contains "$output" "Exception thesis waives [max-time]: A thesis."
    contains "$output" "Log: 3 nodes [wide]"
    run -0 spolicy explain --json --user ann -- -t 5-0 -N3
    json '[.log[] | [.rule, .exception]]' '[["wide",null],["max-time","thesis"]]'
    run -1 spolicy explain --user ben -- -t 5-0
}

@test "explain and tests give a job the variables that sbatch would export" {
    PORTAL=yes run -0 spolicy explain -- --wrap true
    contains "$output" "comment: portal"
    PORTAL=yes run -0 spolicy explain -- --export=NONE --wrap true
    lacks "$output" "comment: portal"
    cat >>policy.yaml <<'EOF'
tests:
  - {env: {PORTAL: "yes"}, accept: {comment: portal}}
  - {submit: "--export=ALL,PORTAL=yes", accept: {comment: portal}}
  - {submit: "", accept: {comment: null}}
EOF
    PORTAL=yes spolicy test
}

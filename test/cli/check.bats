#!/usr/bin/env bats
# spolicy check

load helpers

@test "a good policy exits 0 and says what it holds" {
    run -0 spolicy check "$EXAMPLES/cea-curie"
    contains "$output" "loads: 4 partitions, 0 rules"
}

@test "an error exits 1 with its place, its line and a caret" {
    policy <<<$'rules:\n  - {name: r, when: time > 4G, hold: true}'
    run -1 spolicy check
    contains "${lines[0]}" "policy.yaml:3:28: "
    equals "${lines[1]}" "    - {name: r, when: time > 4G, hold: true}"
    equals "${lines[2]}" "                             ^"
    run -1 spolicy check --json
    json '[.ok, (.errors[0] | .line, .column)]' '[false,3,28]'
}

@test "warnings alone exit 0" {
    policy <<<'sets: {idle: [a]}'
    run -0 spolicy check --json
    json '.warnings[0].message' "The set idle is never used."
}

@test "a client rule is called advice" {
    policy <<<'rules: [{name: r, at: client, set: {--export: NONE}}]'
    run -0 spolicy check
    contains "$output" "advice that a user can bypass"
}

@test "no policy exits 2, and an empty one exits 1" {
    run -2 spolicy check
    contains "$output" "No such file"
    touch policy.yaml
    run -1 spolicy check
    contains "$output" 'starts with "version: 1"'
}

@test "policy.d is read in name order, and files are found beside the file that names them" {
    policy <<<'rules: [{name: a, add: {comment: a}}]'
    mkdir policy.d
    echo 'rules: [{name: c, when: user in s, add: {comment: c}}]' >policy.d/20.yaml
    echo 'rules: [{name: b, add: {comment: b}}]' >policy.d/10.yaml
    echo 'sets: {s: {file: s.txt}}' >policy.d/30.yaml
    echo ann >policy.d/s.txt
    echo 'not yaml: [' | tee policy.d/.10.yaml policy.d/10.yaml~ >policy.d/40.yml
    run -0 spolicy explain --user ann --json
    json .changes.comment a,b,c
    run -0 spolicy check
    contains "$output" "40.yml"
}

@test "a file that is too large, is UTF-16 or is no plain file is refused with the cause" {
    truncate -s 9M policy.yaml
    run -1 spolicy check
    contains "$output" "too large"
    echo "version: 1" | iconv -t UTF-16 >policy.yaml
    run -1 spolicy check
    contains "$output" "Save it as UTF-8"
    policy <<<'sets: {s: {file: pipe}}'
    mkfifo pipe
    run -1 timeout 10 spolicy check
    contains "$output" "not a plain file"
}

@test "no rule can take the name of a built-in refusal" {
    for name in max-time request no-policy no-identity gres-syntax operator-only resubmit; do
        policy <<<"rules: [{name: $name, hold: true}]"
        run -1 spolicy check
        contains "$output" "\"$name\" is the name of a built-in"
    done
}

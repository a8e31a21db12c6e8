#!/usr/bin/env bats
# spolicy test

load helpers

setup() {
    common_setup
    policy <<'EOF'
partition_defaults: {max_time: 1h}
rules: [{name: note, when: gpus > 0, warn: Mind the GPUs.}]
tests:
  - {name: "passes # skip", submit: -t5, update: TimeLimit=90, reject: max-time}
  - {submit: -t90, accept: true}
  - {submit: -t5, reject: max-time}
  - {submit: -t90, reject: note}
  - {submit: -n2, accept: {tasks: 3}}
  - {submit: -G1, warn: []}
  - {submit: -t90, reject: max-time, try: --time=5}
  - {submit: -t90, reject: max-time, message: walltime}
  - {submit: --tiem=5, accept: true}
  - {submit: -t90, update: TimeLimit=5, accept: true}
EOF
}

@test "each kind of expectation can fail, and says why" {
    run -1 spolicy test --json
    json '[.passed, .failed]' '[1,9]'
    json '.tests[1:][].problems[0]' 'It was refused.
It was accepted.
[note] did not refuse it.
tasks is 2, not 3.
[note] warned.
The Try: line is not "--time=5".
No message says "walltime".
--tiem is unknown, unless a SPANK plugin adds it. Did you mean "time"?
The job was refused before it could be updated.'
}

@test "plain output names the place of each failure, and ends with the counts" {
    run -1 spolicy test
    contains "${lines[0]}" "policy.yaml:6:5: failed: -t90"
    equals "${lines[-1]}" "1 passed, 9 failed"
}

@test "TAP has a plan, and a # in a name starts no directive" {
    run -1 spolicy test --tap
    equals "${lines[0]}" "1..10"
    equals "${lines[1]}" 'ok 1 - passes \# skip'
    equals "${lines[2]}" "not ok 2 - -t90"
}

@test "a broken policy exits 2" {
    echo "tests: [" >policy.yaml
    run -2 spolicy test
}

@test "--json gives a test's place as check does, and its command as it is written" {
    policy <<<'tests: [{submit: -n2, command: srun, accept: true}]'
    run -0 spolicy test --json
    json '.tests[0] | [(.file | endswith("/policy.yaml")), .line, .column, .command, .options.tasks]' \
        '[true,2,9,"srun","2"]'
}

#!/usr/bin/env bats
# spolicy replay, on the controller's own journal.

load helpers
load journal

@test "a journal tells all that a rule can ask of a request" {
    policy <<'EOF'
options:
  project: {type: text, help: The project.}
rules:
  - {name: brief, when: interactive and time > 2h, reject: Too long.}
  - {name: typed, when: given(account), reject: Name no account.}
  - {name: owner, when: user == "bob" and account == "lab" and qos == "normal", reject: Not you.}
  - {name: place, when: partition == "cpu" and option("--project") == "x", reject: Not here.}
  - {name: night, from: "2026-03-02 22:00", reject: Not now.}
EOF
    {
        note policy 'digest: "0", mode: "enforce", rules: []'
        line 09:00:00 alice 'request: {time: 180}'
        line 09:00:01 alice 'request: {time: 180}, origin: "interactive"'
        line 09:00:02 alice 'request: {account: "lab"}'
        line 09:00:03 bob
        line 09:00:04 alice 'site_options: {project: "x"}'
        line 09:00:05 bob 'event: "update", job: 7, update: {time: 600}'
        line 22:30:00 alice
    } >journal
    run -1 spolicy replay --json journal
    json '[.jobs, .rejected, .not_fully_checked, .updates, .skipped]' '[6,5,0,1,0]'
    json '.rules | keys' '["brief","night","owner","place","typed"]'
}

@test "what a journal lacks is not guessed" {
    policy <<'EOF'
rules:
  - {name: staff, when: '"staff" not in groups', reject: Staff only.}
  - {name: loads, when: '"gcc" not in modules', reject: Load gcc.}
  - {name: hosts, when: nodelist == "a", reject: Not a.}
EOF
    line 09:00:00 alice 'request: {nodelist: "a"}, cut: ["nodelist"]' >journal
    run -0 spolicy replay --json journal
    json '[.not_fully_checked, (.unchecked | keys)]' '[1,["hosts","loads","staff"]]'
}

@test "--where can pick by what the controller decided" {
    policy <<<'partitions: {cpu: {max_time: 1h}}'
    { line 09:00:00 alice 'request: {time: 90}' && refusal 09:00:01 bob old 'request: {time: 99}'; } |
        gzip >journal.gz
    run -1 spolicy replay --json --where 'verdict == "accept"' journal.gz
    json '[.rejected, .filtered]' '[1,1]'
}

@test "a line that is cut short is skipped and named, even the first" {
    policy </dev/null
    { line 09:00:00 alice | cut -c 30- && line 09:00:01 bob && line 09:00:02 bob | head -c 50; } >journal
    run -0 --separate-stderr spolicy replay --json journal
    json '[.accepted, .bad_lines]' '[1,2]'
    # shellcheck disable=SC2154  # run sets it
    contains "$stderr" "journal:3: skipped: It is cut short"
}

@test "a sample shows the CPUs of each task" {
    policy <<<'rules: [{name: few, when: cpus > 8, reject: Too many.}]'
    line 09:00:00 alice 'request: {cpus_per_task: 16}' >sample
    run -1 spolicy replay sample
    contains "$output" "--cpus-per-task=16"
}

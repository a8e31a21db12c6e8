#!/usr/bin/env bats
# spolicy report, on journals that are written here.
# shellcheck disable=SC2154  # run sets stderr

load helpers
load journal

a_morning() {
    note policy 'digest: "1", mode: "enforce", rules: ["short", "quiet", "idle"],
        exceptions: ["ticket-1", "ticket-2"]'
    line 09:00:00 alice 'changes: {qos: "short"}, fired: [{rule: "short", changed: ["qos"]}]'
    line 09:10:00 alice 'fired: [{rule: "quiet"}], exceptions: ["ticket-1"]'
    refusal 10:00:00 bob max-time
    refusal 10:01:00 bob max-time
    refusal 10:02:00 bob max-nodes 'event: "update", job: 7, update: {max_nodes: 9}'
    refusal 11:00:00 carol max-time 'uid: 1003'
}

@test "the report has totals, rules, users who keep being refused, idle rules and exceptions" {
    a_morning >journal
    run -0 spolicy report journal
    output=$(squeezed)
    contains "$output" "5 submissions and 1 update of 3 users, from 2026-03-02 09:00 to 2026-03-02 11:00."
    contains "$output" "Refused 4 66.7% 2"
    contains "$output" $'max-time refused 3 2 Not so.\nmax-nodes refused 1 1 Not so.\nshort changed 1 1 qos=short'
    contains "$output" "bob 3 3 max-time 2026-03-02 10:02"
    lacks "$output" carol
    contains "$output" $'never fired\nidle\n'
    contains "$output" $'Never used: ticket-2\nException Uses Users\nticket-1 1 1'
}

@test "--json has the same" {
    a_morning >journal
    run -0 spolicy report --json journal
    json '[.decisions, .accepted, .rejected, .changed, .updates, .updates_rejected]' '[6,2,4,1,1,1]'
    json '[.rules, .never_fired, .exceptions]' '[{"max-time":3,"max-nodes":1},["idle"],{"ticket-1":1}]'
    json '[.refused_users[] | [.user, .refusals]]' '[["bob",3],["carol",1]]'
}

@test "--since, --until, --user and --rule choose lines" {
    a_morning >journal
    while read -r expected options; do
        # shellcheck disable=SC2086  # they are several words
        run -0 spolicy report --json $options journal
        json .decisions "$expected"
    done <<'EOF'
4 --since 2026-03-02T10:00
3 --until 2026-03-02T10:00
6 --since 2026-03-02 --until 2026-03-02
0 --since 2026-03-03
6 --since 36500d
5 --user alice,bob
1 --user 1003
0 --user=
3 --rule max-time
2 --rule quiet --rule short
1 --rule ticket-1
2 --user bob --rule max-time
EOF
    run -2 spolicy report --since 10:30 journal
    contains "$output" '"10:30" is not a time'
}

@test "--since counts back from now" {
    for ago in '3 days' '3 hours' '3 minutes'; do
        line 00:00:00 alice "time: \"$(date -Iseconds -d "$ago ago")\""
    done >journal
    run -0 spolicy report --json --since 1d journal
    json .decisions 2
    run -0 spolicy report --json --since 1h journal
    json .decisions 1
}

@test "a report of some users does not say what never fired" {
    a_morning >journal
    run -0 spolicy report --user bob journal
    lacks "$output" "never fired"
}

@test "several files, gzip, a pipe and the policy's own journal give one report" {
    a_morning >journal
    whole=$(spolicy report journal)
    head -n 3 journal | gzip >journal.2.gz
    tail -n +4 journal >journal.1
    equals "$(spolicy report journal.1 journal.2.gz)" "$whole"
    equals "$(spolicy report - <journal)" "$whole"
    equals "$({ printf '\xef\xbb\xbf' && sed 's/$/\r\n/' journal; } | spolicy report -)" "$whole"
    equals "$(sed 's/+01:00/Z/' journal | spolicy report -)" "$whole"
    run -2 spolicy report
    contains "$output" "Name a journal"
    policy <<<"journal: $PWD/journal"
    equals "$(spolicy report)" "$whole"
}

@test "it counts who followed the Try: line" {
    told='request: {time: 600}, try: "--time=02:00:00"'
    {
        for user in alice bob carol dave erin; do refusal 09:00:00 "$user" max-time "$told"; done
        line 09:01:00 alice 'request: {time: 120, job_name: "again"}'
        refusal 09:01:00 bob max-nodes 'request: {time: 120}'
        line 09:01:00 carol 'request: {time: 60}'
        line 12:00:00 dave 'request: {time: 120}'
    } >journal
    run -0 spolicy report --json journal
    json .advice '{"given":5,"followed":2,"followed_and_accepted":1,"did_otherwise":1}'
    run -0 spolicy report journal
    contains "$(squeezed)" "Sent nothing within an hour 2 40.0%"
}

@test "lines that are cut short, dropped or of a later release are counted, and spoil no other" {
    {
        line 09:00:00 alice | head -c 70 && echo
        printf '\0\0\0\n'
        line 09:00:01 alice 'version: 2'
        line 09:00:02 alice 'request: {time: "soon"}'
        note dropped 'count: 12'
        note invented-later 'anything: [1.5]'
        line 09:00:03 alice 'request: {invented_later: 1}, also: {}'
    } >journal
    run -0 --separate-stderr spolicy report --json journal
    json '[.decisions, .bad_lines, .dropped_lines]' '[1,4,12]'
    contains "$stderr" "journal:1: skipped: It is cut short"
    contains "$stderr" "journal:3: skipped: Its version is not 1"
    contains "$stderr" 'journal:4: skipped: Its "time" is missing or malformed'
    contains "$(spolicy report journal 2>/dev/null)" "could not write 12 lines"
}

@test "a file that is missing, damaged or no journal is named, and the others are still reported" {
    a_morning >journal
    gzip <journal | head -c -12 >cut.gz
    seq 100000 >numbers
    for file in missing cut.gz numbers .; do
        run -2 --separate-stderr spolicy report journal "$file"
        contains "$stderr" "spolicy: $file: "
        contains "$output" max-time
    done
    run -2 spolicy report numbers
    lacks "$output" Decisions
    run -0 spolicy report /dev/null
    contains "$output" "There were none."
}

@test "--list tells each decision" {
    {
        refusal 09:00:00 bob max-time 'request: {time: 600, job_name: "a b"}, try: "--time=60"'
        a_morning
    } >journal
    run -0 spolicy report --list --user bob journal
    equals "${lines[0]}" "2026-03-02T09:00:00 bob submitted a job (batch)"
    equals "${lines[1]}" '  Asked for: --job-name="a b" --time=10:00:00'
    equals "${lines[2]}" "  Refused by max-time: Not so."
    equals "${lines[3]}" "  Try: --time=60"
    contains "$output" $'bob updated job 7\n  Asked for: max_nodes=9'
    lacks "$output" alice
}

@test "--list says so if an update has no options, as a release has none" {
    line 09:00:00 alice 'event: "update", job: 7, update: {}' >journal
    run -0 spolicy report --list journal
    equals "${lines[1]}" "  Asked for: no change to the job's options"
}

@test "--job picks the line by the owner, time and name that Slurm has" {
    mkdir bin
    printf '#!/bin/sh\nexit 1\n' >bin/squeue
    printf '#!/bin/sh\ncase "$*" in *"-j 7 "*) echo "1000|%s|mine" ;; esac\n' \
        "$(date +%s -d 2026-03-02T09:00:05+01:00)" >bin/sacct
    chmod +x bin/*
    {
        line 09:00:01 alice 'request: {job_name: "mine", comment: "earlier"}'
        line 09:00:05 alice 'request: {job_name: "other"}'
        line 09:00:05 bob 'uid: 1001, request: {job_name: "mine"}'
        refusal 09:00:05 alice max-time 'request: {job_name: "mine"}'
        line 09:00:04 alice 'request: {job_name: "mine"}, changes: {time: 60},
            fired: [{rule: "hour", changed: ["time"]}]'
        line 09:30:00 alice 'event: "update", job: 7, update: {time: 30}'
    } >journal
    PATH=$PWD/bin:$PATH run -0 spolicy report --job 7_3 journal
    equals "${#lines[@]}" 6
    equals "${lines[2]}" "  Changed by hour: time=01:00:00"
    contains "${lines[3]}" "updated job 7"
    PATH=$PWD/bin:$PATH run -1 spolicy report --job 8 journal
    contains "$output" "Neither squeue nor sacct knows job 8"
    run -2 spolicy report --job '7;true' journal
}

@test "users' text stays text, on a terminal and in the page" {
    text='<script>alert(1)</script>\u001b[31m%n'
    for _ in 1 2 3; do
        line 09:00:00 x 'user: "'"$text"'", request: {comment: "'"$text"'"}, verdict: "reject",
            findings: [{rule: "<b>", level: "reject", message: "'"$text"'"}]'
    done >journal
    for form in --html --list --json ''; do
        run -0 spolicy report ${form:+"$form"} journal
        lacks "$output" $'\e'
        contains "$output" '%n'
    done
    run -0 spolicy report --html journal
    lacks "$output" '<script'
    lacks "$output" '<b>'
    contains "$output" '&#60;script&#62;'
}

@test "the page fetches nothing, and its chart holds every decision, however long the period" {
    a_morning >journal
    line 00:00:00 alice 'time: "2019-01-01T00:00:00+01:00"' >old
    for files in journal 'journal old'; do
        # shellcheck disable=SC2086  # they are several words
        spolicy report --html $files >page.html
        run -1 grep -E 'src=|href=|url\(|@import' page.html
        equals "$(sed -nE 's/^<rect.*: ([0-9]+) refused<.*/\1/p' page.html | jq -s add)" 4
    done
    equals "$(sed -nE 's/^<rect.*: ([0-9]+) [a-z ]+<.*/\1/p' page.html | jq -s add)" 7
}

@test "a long run shows its progress on a terminal only" {
    line 09:00:00 alice >one
    # shellcheck disable=SC2016  # the inner shell expands it
    slow='{ sleep 2; yes "$(cat one)" | head -n 5000; } | spolicy report -'
    contains "$(on_terminal "$slow")" "Read 4,096 lines"
}

# Beside a Lua script

# witnessed TIME REQUEST IF_ENFORCED SCRIPT_JOB: with a SCRIPT_JOB of null, the script refused it.
witnessed() {
    line "$1" alice 'mode: "audit", request: {'"$2"'},
        context: {partition: "cpu", account: "lab", memory_per_cpu: 1000},
        if_enforced: ({verdict: "accept"} + {'"$3"'}),
        witness: ('"$4"' | if . then {verdict: "accept", job: .} else {verdict: "reject"} end)'
}

TOO_WIDE='verdict: "reject", findings: [{rule: "max-nodes", level: "reject", message: "Wide."}]'
AN_HOUR='changes: {time: 60}, fired: [{rule: "max-time", changed: ["time"]}]'

agreements() {
    witnessed 09:00:00 '' "$AN_HOUR" '{time: 60}'
    witnessed 09:01:00 'min_nodes: 9, max_nodes: 9' "$TOO_WIDE" null
    witnessed 09:02:00 'time: 5' '' '{time: 5, partition: "cpu", account: "lab", memory_per_cpu: 1000}'
}

differences() {
    witnessed 08:00:00 'time: 5, min_nodes: 4, max_nodes: 4' "$TOO_WIDE" '{time: 5, min_nodes: 4, max_nodes: 4}'
    witnessed 08:01:00 'time: 1800, comment: "long"' '' null
    witnessed 08:02:00 'time: 1800' '' null
    witnessed 08:03:00 'qos: "debug"' "$AN_HOUR" '{qos: "debug"}'
    witnessed 08:04:00 'qos: "long"' "$AN_HOUR" '{qos: "long", time: 600}'
    witnessed 08:05:00 'time: 5, job_name: "it'\''s #1: \"x\""' '' \
        '{time: 5, job_name: "it'\''s #1: \"x\"", comment: "tag", memory_per_node: 4096, requeue: false}'
}

@test "a period with no difference is said to be so, unless the journal has gaps" {
    agreements >journal
    run -0 spolicy report journal
    contains "$output" "no difference in 3 jobs, from 2026-03-02 09:00 to 2026-03-02 09:02"
    contains "$output" "you can remove Lua"
    contains "$(squeezed)" "Would be refused 1"
    note dropped 'count: 1' >>journal
    run -0 spolicy report journal
    lacks "$output" "remove Lua"
}

@test "differences are grouped by kind, with the plainest request of each" {
    { differences && agreements; } >journal
    run -0 spolicy report --json journal
    json '[.rejected, .witnessed.agreed, .witnessed.differed]' '[0,3,6]'
    json '.witnessed.kinds[0] | [.kind, .jobs, (.tests | length)]' \
        '["The script refuses in cpu, and the policy accepts.",2,1]'
    lacks "$(jq '.witnessed.kinds[0]' <<<"$output")" long
    json '.witnessed.kinds[1:][].kind' "The policy refuses by max-nodes, and the script accepts.
The policy sets time by max-time, and the script does not.
The policy sets time by max-time, and the script sets another value.
The script sets comment, and the policy does not.
The script sets memory_per_node, memory_per_cpu, and the policy does not.
The script sets requeue, and the policy does not."
}

@test "each test fails when it is pasted, and passes once the policy does as the script did" {
    differences >journal
    tests=$(spolicy report journal | grep '^  ')
    printf 'partitions: {cpu: {default_time: 1h, max_nodes: 2}}\ntests:\n%s\n' "$tests" | policy
    run -1 spolicy test --tap
    equals "$(grep -c '^not ok' <<<"$output") $(grep -c '^ok' <<<"$output")" "7 0"
    policy <<EOF
rules:
  - {name: day, when: given(time) and time > 1d, reject: Too long.}
  - {name: long, when: qos == "long", default: {time: 10h}}
  - name: tag
    when: given(job_name)
    set: {comment: tag, memory_per_node: 4G, requeue: false}
tests:
$tests
EOF
    spolicy test
}

#!/usr/bin/env bats
# The journal, the metrics and spolicy status, on a running controller.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # the harness sets job

load own_cluster

JOURNAL=/tmp/watched/journal
METRICS=/tmp/watched/spolicy.prom

# site_policy [JOURNAL]
site_policy() {
    cat <<EOF
version: 1
journal: ${1:-$JOURNAL}
metrics: $METRICS
partitions:
  work: {max_time: 12h, default_time: 30m}
rules:
  - {name: never, when: comment == "never", reject: Never.}
exceptions:
  - {name: thesis, users: [bob], waive: [max-time], when: time <= 1d}
EOF
}

setup_file() {
    new_cluster
    install -d -m 1777 /tmp/watched
    conf <<'EOF'
NodeName=w[1-3] CPUs=16 RealMemory=32000
PartitionName=work Nodes=w[1-3] DefMemPerCPU=1000 Default=YES
EOF
    site_policy | policy
    start
}

# decisions COUNT [FILE]...: so many lines of the journal have a verdict.
decisions() {
    (($# > 1)) || set -- "$1" "$JOURNAL"
    [[ $(cat "${@:2}" 2>/dev/null | grep -c '"verdict"') == "$1" ]]
}

# status_says EXIT_STATUS TEXT
status_says() {
    local status=0 said
    said=$(spolicy status 2>&1) || status=$?
    [[ $status == "$1" && $said == *"$2"* ]]
}

REMOUNT=32

# small_disk FLAGS OPTIONS: mounts /tmp/small. Not every root has the mount command.
small_disk() {
    python3 -c 'import ctypes, sys
sys.exit(ctypes.CDLL(None).mount(b"tmpfs", b"/tmp/small", b"tmpfs", int(sys.argv[1]), sys.argv[2].encode()))' "$@"
}

# has_metric LINE
has_metric() {
    grep -qsFx "$1" "$METRICS"
}

@test "each decision is a line, with its owner, the request as it was made, and what was done" {
    printf '#!/bin/sh\necho SCRIPT-SECRET\n' >/tmp/secret.sh
    TOKEN=ENVIRONMENT-SECRET script=/tmp/secret.sh accepts "-J 'é\"b'" TimeLimit=00:30:00
    echo "$job" >/tmp/first-job
    run ! update TimeLimit=2-0
    submit "$LATER" -t 10 --wrap 'echo WRAP-SECRET'
    refuses '-t 20:00:00' max-time
    accepts '-t 12:00:00'
    who=bob accepts '-t 20:00:00'
    who=bob refuses '-t 3-0' max-time
    within 5 decisions 7
    equals "$(jq -r 'select(.verdict) | "\(.user) \(.event) \(.verdict)"' $JOURNAL | paste -sd,)" \
        "alice submit accept,alice update reject,alice submit accept,alice submit reject,alice submit accept,bob submit accept,bob submit reject"
    equals "$(jq -cs '.[1] | [.request.time, .changes, .context.partition]' $JOURNAL)" '[null,{"time":30},"work"]'
    equals "$(jq -cs '.[2] | [.job, .update]' $JOURNAL)" "[$(</tmp/first-job),{\"time\":2880}]"
    run -1 grep SECRET $JOURNAL
    equals "$(stat -c '%U %a' $JOURNAL)" "slurm 600"
}

@test "report counts them, and finds a job by its number" {
    run -0 spolicy report --json
    equals "$(jq -c '[.rejected, .rules, .never_fired, .exceptions, .advice.followed]' <<<"$output")" \
        '[3,{"max-time":3},["never"],{"thesis":1},1]'
    run -0 spolicy report --job "$(</tmp/first-job)"
    contains "$output" 'Changed by max-time: time=00:30:00'
    contains "$output" 'Refused by max-time'
    equals "$(grep -c submitted <<<"$output")" 1
}

@test "a replay gives the controller's own verdicts, and knows all that another policy asks" {
    run -1 spolicy replay --json $JOURNAL
    equals "$(jq -c '[.accepted, .rejected]' <<<"$output")" '[4,2]'
    echo '{version: 1, rules: [{name: untimed, when: not given(time) and not interactive, reject: No.}]}' >/tmp/next.yaml
    run -1 spolicy -c /tmp/next.yaml replay --json $JOURNAL
    equals "$(jq -c '[.rejected, .not_fully_checked]' <<<"$output")" '[1,0]'
}

@test "the metrics count the same, name no user, and have all that the alerts read" {
    within 5 has_metric 'spolicy_decisions_total{verdict="reject",event="submit"} 2'
    has_metric 'spolicy_rule_effects_total{rule="max-time",effect="reject"} 3'
    has_metric 'spolicy_decision_seconds_count 7'
    run -1 grep -E 'alice|bob' $METRICS
    as alice cat $METRICS >/dev/null
    while read -r name; do
        grep -q "^${name}[ {]" $METRICS || fail "no $name"
    done < <(grep -o 'spolicy_[a-z_]*' /src/etc/alerts.yaml)
}

@test "a rotation loses nothing, and a piece of a line spoils no other" {
    mv $JOURNAL $JOURNAL.1
    accepts ''
    within 5 decisions 8 $JOURNAL.1 $JOURNAL
    head -c 40 $JOURNAL.1 | install -o slurm /dev/stdin $JOURNAL.cut
    mv $JOURNAL.cut $JOURNAL
    accepts ''
    within 5 decisions 1
    equals "$(spolicy report --json 2>/dev/null | jq -c '[.decisions, .bad_lines]')" '[1,1]'
    equals "$(stat -c %a $JOURNAL)" 600
}

@test "a link that a user plants is not followed; jobs go on, and the loss is told" {
    install -o slurm -m 600 /dev/null /tmp/precious
    mark_log
    as alice ln -s /tmp/precious /tmp/watched/link
    mv /tmp/watched/link $JOURNAL
    accepts ''
    within 5 status_says 1 "cannot write the journal. It is a symbolic link."
    within 5 logged 'event=journal-dropped total=1'
    logged 'event=journal-failed'
    within 5 has_metric 'spolicy_journal_dropped_lines_total 1'
    [[ ! -s /tmp/precious ]]
    rm $JOURNAL
    within 5 status_says 0 "1 dropped"
    equals "$(spolicy report --json | jq .dropped_lines)" 1
}

@test "on a full disk, each decision is either written or counted" {
    mkdir /tmp/small
    small_disk 0 size=4k,mode=1777
    site_policy /tmp/small/journal | use_policy
    for _ in {1..6}; do accepts "--comment=$(printf '%01000d' 0)"; done
    within 5 status_says 1 "No space left on device"
    small_disk $REMOUNT size=1m
    accepts ''
    within 5 status_says 0 "in force"
    run -0 --separate-stderr spolicy report --json
    equals "$(jq '.dropped_lines > 0 and .decisions + .dropped_lines == 7' <<<"$output")" true
}

@test "status names what is in force, and where the files on disk are not that" {
    run -0 spolicy status
    contains "$output" "Mode       enforce"
    contains "$output" "$SANDBOX_POLICY"
    [[ $output =~ View\ +[0-9]+\ s\ old ]]
    digest=$(spolicy status --json | jq -r '.controllers[].policy.digest')
    within 5 has_metric "spolicy_policy_info{digest=\"$digest\",mode=\"enforce\"} 1"
    mkdir -p /tmp/checkout/policy.d
    sed 's/12h/10h/' "$SANDBOX_POLICY" >/tmp/checkout/policy.yaml
    echo 'help: Ask us.' >/tmp/checkout/policy.d/help.yaml
    run -1 spolicy -c /tmp/checkout status
    contains "$output" "/tmp/checkout/policy.yaml:5: From this line on"
    contains "$output" "/tmp/checkout/policy.d/help.yaml:1: This file is not in force."
}

@test "a broken edit shows in status and the metrics, and a restart loses no line" {
    printf 'version: 1\nrules: {{\n' | write_policy
    run -1 spolicy status
    [[ $output =~ policy\.yaml:[0-9] ]]
    within 5 has_metric 'spolicy_last_load_successful 0'
    mv /tmp/small/journal /tmp/small/journal.1
    accepts ''
    scontrol reconfigure
    accepts ''
    cluster stop
    decisions 2 /tmp/small/journal
    start
    within 5 status_says 1 "from the last-good copy"
}

#!/usr/bin/env bats
# The policy in audit mode beside a Lua script, with the witness after both.
# sandbox: --no-cluster

load own_cluster

JOURNAL=/tmp/witnessed.jsonl

setup_file() {
    new_cluster
    conf <<'EOF'
NodeName=w[1-6] CPUs=16 RealMemory=32000
PartitionName=work Nodes=w[1-6] DefMemPerCPU=1000 Default=YES
EOF
    etc_file job_submit.lua <<'EOF'
function slurm_job_submit(job)
    if job.time_limit == slurm.NO_VAL then job.time_limit = 30 end
    if job.time_limit > 600 then return slurm.ERROR end
    if job.name == "billed" then job.comment = "bill" end
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
EOF
    policy <<EOF
version: 1
mode: audit
journal: $JOURNAL
partitions:
  work: {default_time: 30m, max_time: 1d, max_nodes: 3}
EOF
    start policy,lua,policy_witness
}

# witnessed AGREED DIFFERED
witnessed() {
    [[ $(spolicy report --json $JOURNAL 2>/dev/null | jq -c '.witnessed | [.agreed, .differed]') == "[$1,$2]" ]]
}

@test "the script still decides, and the report names each way in which the policy would differ" {
    refuses '-t 2-0'
    refuses '-t 12:00:00'
    accepts '-n2' TimeLimit=00:30:00
    accepts '-J billed' Comment=bill
    accepts '-N5'
    accepts '-n1 : -n2'
    within 8 witnessed 4 3
    equals "$(spolicy report --json | jq -r '.witnessed.kinds[].kind')" \
        "The policy refuses by max-nodes, and the script accepts.
The script refuses in work, and the policy accepts.
The script sets comment, and the policy does not."
    run -0 spolicy status
    contains "$output" Witness
}

@test "its tests fail on that policy, and pass on one that does as the script does" {
    tests=$(spolicy report | grep '^  ')
    printf '%s\ntests:\n%s\n' "$(sed /^mode/d "$SANDBOX_POLICY")" "$tests" >/tmp/before.yaml
    run -1 spolicy test --tap /tmp/before.yaml
    equals "$(grep -c '^not ok' <<<"$output")" 3
    cat >/tmp/after.yaml <<EOF
version: 1
partitions:
  work: {default_time: 30m, max_time: 10h}
rules:
  - {name: billed, when: job_name == "billed", set: {comment: bill}}
tests:
$tests
EOF
    spolicy test /tmp/after.yaml
}

@test "a refusal survives a reconfigure" {
    mv $JOURNAL $JOURNAL.1
    refuses '-t 2-0'
    scontrol reconfigure
    within 8 witnessed 1 0
}

@test "requests that come at once are not mixed up, and a refusal survives a shutdown" {
    mv $JOURNAL $JOURNAL.1
    senders=()
    for minutes in {591..610}; do
        submit "$LATER" -t "$minutes" /tmp/job.sh &
        senders+=($!)
    done
    wait "${senders[@]}" || true
    cluster stop
    equals "$(jq -s 'map(select(.witness) | .witness.job.time == (.request.time | if . > 600 then null else . end))
        | length == 20 and all' $JOURNAL)" true
}

@test "a witness in the wrong place stops nothing, and is told of" {
    mark_log
    start policy_witness,policy,lua
    accepts '' TimeLimit=00:30:00
    logged event=witness-failed
    run -1 spolicy status
    contains "$output" "must start with policy and end with policy_witness"
}

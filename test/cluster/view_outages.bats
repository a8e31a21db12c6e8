#!/usr/bin/env bats
# The controller comes and goes while jobs are submitted. Only its view of the nodes shows that one of
# them breaks the policy, and that one must never get in. SPOLICY_ROUNDS makes the loops longer.
# sandbox: --no-cluster

load own_cluster

ROUNDS=${SPOLICY_ROUNDS:-2}
LAST_VIEW=/var/spool/slurmctld/spolicy_last_view
BACKUP_LOG=/var/log/slurm/backup.log

setup_file() {
    new_cluster
    accounting
    echo 127.0.0.2 backup >>/etc/hosts
    conf <<'EOF'
SlurmctldHost=sandbox(127.0.0.1)
SlurmctldHost=backup(127.0.0.2)
CommunicationParameters=NoCtldInAddrAny
SlurmctldTimeout=6
NodeName=elm[1-4] CPUs=16 RealMemory=64000 Gres=gpu:2
PartitionName=gpu Nodes=ALL DefMemPerCPU=1000 Default=YES
EOF
    gres <<<'NodeName=elm[1-4] Name=gpu File=/dev/gpu[0-1]'
    policy <<<'{version: 1, partitions: {gpu: {cores_reserved_per_gpu: 2}}}'
    start
}

submit_until_stopped() {
    local tasks
    until [[ -e $BATS_TEST_TMPDIR/stop ]]; do
        for tasks in 16 2; do
            as alice sbatch "$LATER" -D /tmp -J "tasks-$tasks" -N1 -n"$tasks" /tmp/job.sh || true
        done
        sleep 0.02
    done &>"$BATS_TEST_TMPDIR/answers"
}

setup() {
    mark_log
    submit_until_stopped 3>&- &
    submitter=$!
}

stop_submitting() {
    touch "$BATS_TEST_TMPDIR/stop"
    wait "$submitter" 2>/dev/null || true
}

teardown() {
    stop_submitting
}

answered_more_than() {
    (($(grep -c "$2" "$BATS_TEST_TMPDIR/answers") > $1))
}

# Waits until one more job of each kind has had its right answer.
judges_again() {
    local answer
    for answer in '\[gpu-reserve\]' 'Submitted batch job'; do
        within 60 answered_more_than "$(grep -c "$answer" "$BATS_TEST_TMPDIR/answers")" "$answer"
    done
}

nothing_slipped_past() {
    stop_submitting
    controller_is_up
    equals "$(squeue --noheader --name=tasks-16)" ""
    equals "$(new_log | grep event=no-view)" ""
}

@test "a start with no saved view makes jobs wait for the first" {
    for _ in $(seq "$ROUNDS"); do
        cluster stop
        rm -f "$LAST_VIEW"
        cluster start
        judges_again
    done
    nothing_slipped_past
}

@test "a shutdown is clean, and a start after it or after a crash judges at once" {
    local round
    for round in $(seq "$ROUNDS"); do
        within 10 test -s "$LAST_VIEW"
        if ((round % 2)); then cluster stop; else cluster crash; fi
        cluster start
        judges_again
    done
    nothing_slipped_past
    run -1 grep -iE 'segmentation|abort|corrupt|double free' /var/log/slurm/slurmctld.out
}

@test "a reconfigure neither hangs nor loses the view" {
    for _ in $(seq "$((ROUNDS * 2))"); do
        timeout 30 scontrol reconfigure
        judges_again
    done
    nothing_slipped_past
}

@test "the view stays fresh while slurmdbd is down" {
    local round
    for round in $(seq "$((ROUNDS / 2))"); do
        cluster crash slurmdbd
        scontrol update PartitionName=gpu MaxTime="$((100 + round))"
        within 15 grep -q "\"max_time_min\": $((100 + round))" "$LAST_VIEW"
        grep -q '"name": "normal"' "$LAST_VIEW"
        judges_again
        cluster start slurmdbd
    done
    nothing_slipped_past
}

# The backup has a host name, a log and a process id file of its own.
start_backup() {
    sed -E "s|^(SlurmctldPidFile)=.*|\1=/run/slurm/backup.pid|; s|^(SlurmctldLogFile)=.*|\1=$BACKUP_LOG|" \
        "$SANDBOX_ETC/slurm.conf" | etc_file backup.conf
    # shellcheck disable=SC2016  # the inner shell expands it
    unshare --uts bash -c 'echo backup >/proc/sys/kernel/hostname && exec "$@"' - \
        setpriv --reuid=slurm --regid=slurm --init-groups \
        env SLURM_CONF="$SANDBOX_ETC/backup.conf" slurmctld -D </dev/null &>/dev/null 3>&- &
    backup=$!
}

backup_answers() {
    [[ $(scontrol ping) == *"at backup is UP"* ]]
}

primary_is_gone() {
    ! cluster pid >/dev/null
}

@test "a backup that takes over judges as the primary did, and hands back" {
    start_backup
    within 30 backup_answers
    for _ in $(seq "$((ROUNDS / 2))"); do
        timeout 60 scontrol takeover
        within 30 primary_is_gone
        judges_again
        grep -q 'rule=gpu-reserve' "$BACKUP_LOG"
        within 15 grep -q 'event=view-read source="slurmctld"' "$BACKUP_LOG"
        cluster start
        judges_again
        within 30 backup_answers
    done
    nothing_slipped_past
    run -1 grep event=no-view "$BACKUP_LOG"
    kill "$backup"
}

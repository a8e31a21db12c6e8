#!/usr/bin/env bats
# No update, whole or in part, gets round the policy, and ordinary updates still work.
# sandbox: --no-cluster
# shellcheck disable=SC2030,SC2031  # each test has its own job

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
PriorityType=priority/basic
GresTypes=gpu,nic
NodeName=plain[1-4] CPUs=24 RealMemory=192000 Features=amd,fast
NodeName=accel[1-2] CPUs=24 RealMemory=192000 Features=intel Gres=gpu:4,nic:1
PartitionName=DEFAULT DefMemPerCPU=500 MaxTime=2-0
PartitionName=batch Nodes=plain[1-4] Default=YES
PartitionName=brief Nodes=plain[1-4]
PartitionName=loose Nodes=plain[1-4] DefaultTime=600
PartitionName=tidy Nodes=plain[1-4] DefaultTime=30 DefMemPerCPU=700
PartitionName=narrow Nodes=plain[1-4]
PartitionName=accel Nodes=accel[1-2]
PartitionName=spare Nodes=accel[1-2]
EOF
    gres <<'EOF'
NodeName=accel[1-2] Name=gpu File=/dev/gpu[0-3]
NodeName=accel[1-2] Name=nic Count=1 Flags=CountOnly
EOF
    policy <<'EOF'
version: 1
partitions:
  batch: {default_time: 8h, default_memory_per_core: 3G}
  brief: {default_time: 20min, max_time: 9h, default_memory_per_core: 2G}
  tidy: {default_time: 30min, max_time: 9h, default_memory_per_core: 700M}
  spare: {max_gpus: 4}
  narrow: {max_nodes: 3}
  accel: {require_gpu: true, default_time: 8h, default_memory_per_core: 3G}
rules:
  - {name: approval, when: tasks > 24, hold: admin}
  - {name: sweeps-yield, when: job_name == "sweep", set: {nice: 500}}
  - {name: mark, when: job_name == "marked" and not update, set: {admin_comment: pinned}}
  - {name: pinned, when: admin_comment == "pinned", freeze: [partition]}
  - {name: amd-only, when: job_name == "tuned", add: {constraint: amd}}
  - {name: timed-run, when: job_name == "timed", freeze: [time]}
EOF
    start
}

teardown() {
    cancel_all_jobs
}

# update_is_refused FIELDS RULE: 22.05 shows no message, so the log is asked.
update_is_refused() {
    mark_log
    if update "$1"; then
        fail "expected the update $1 to be refused"
    else
        within 5 logged "event=update level=reject rule=$2 "
    fi
}

@test "a move is refused if Slurm could stop before the GPU" {
    accepts -n2
    for bad in Features=sparc Prefer=sparc Nice=-5 TimeLimit=3-0 'TimeLimit=5 TimeMin=9' \
        Priority=7 Deadline=now+2days EndTime=now+2days Contiguous=yes Clusters=other; do
        update_is_refused "Partition=accel Gres=gpu:1 $bad" split-update
        has Partition=batch
    done
    update_is_refused 'Partition=batch,accel Gres=gpu:1 Features=sparc' split-update
}

@test "a field that Slurm rejects before the move, or after the GPU, does no harm" {
    accepts -n2
    keeps 'Partition=accel Gres=gpu:1 Licenses=absent:1' Partition=batch
    keeps 'Partition=accel Gres=gpu:1 Dependency=nonsense' Partition=accel 'TresPerNode=*gpu:1'
}

@test "ordinary updates work, several fields at once" {
    for fields in 'Partition=accel Gres=gpu:1' 'Partition=accel Gres=gpu:2 TimeLimit=60 Nice=5' \
        'Partition=accel Gres=gpu:1 NumTasks=8 MinMemoryNode=900 JobName=b Comment=c' \
        'Partition=accel Gres=gpu:1 Features=intel TimeLimit=2-0' \
        'Partition=brief NumNodes=2 Features=amd ExcNodeList=plain1' \
        'Partition=batch,brief TimeLimit=30 Dependency=singleton StartTime=now+2days'; do
        accepts -n2
        updates "$fields"
    done
}

@test "what the policy gave is derived again, and what was typed is kept; the record survives a restart" {
    accepts '-t 8:00:00 --mem-per-cpu=3G'
    typed=$job
    accepts -n30
    waiting=$job
    accepts -n1
    cluster stop
    start
    run ! as alice scontrol release "$waiting"
    updates Partition=brief TimeLimit=00:20:00 MinMemoryCPU=2G
    updates TimeLimit=45
    updates Partition=batch TimeLimit=00:45:00 MinMemoryCPU=3G
    job=$typed
    updates Partition=brief TimeLimit=08:00:00 MinMemoryCPU=3G
}

@test "a time that Slurm gave stays as Slurm would leave it, unless the policy would refuse it" {
    accepts '-p tidy' TimeLimit=00:30:00
    updates Partition=loose TimeLimit=00:30:00
    accepts '-p loose' TimeLimit=10:00:00
    updates Partition=batch TimeLimit=10:00:00
    accepts '-p loose'
    updates Partition=tidy TimeLimit=00:30:00
    accepts '-p loose -t 600'
    update_is_refused Partition=tidy max-time
}

@test "what the policy gave is replaced by a default that Slurm gives only at submission" {
    accepts -n1 TimeLimit=08:00:00 MinMemoryCPU=3G
    updates Partition=tidy TimeLimit=00:30:00 MinMemoryCPU=700M
}

@test "a job that was queued with no record is derived again wherever it equals a default" {
    cluster stop
    start ''
    accepts '-t 8:00:00 --mem-per-cpu=1G'
    cluster stop
    start
    updates Partition=brief TimeLimit=00:20:00 MinMemoryCPU=1G
}

@test "only an operator releases a job that waits for approval" {
    submit -n30 job.sh
    for attempt in release 'update Priority=9 job' 'update Nice=1 job' 'update NumTasks=2 job' \
        release requeue; do
        # shellcheck disable=SC2086  # it is several words
        run as alice scontrol $attempt "$job"
        has JobState=PENDING Priority=0
    done
    logged 'event=update level=reject rule=operator-only '
    scontrol release "$job"
    started
}

@test "nor does its owner release a task of such an array, or part of such a heterogeneous job" {
    submit --array=1-3 -n30 job.sh
    run ! as alice scontrol release "${job}_2"
    submit -n1 : -n30 job.sh
    run as alice scontrol release "$job"
    equals "$(squeue --noheader --format='%C %Q' | grep '^30 ' | sort -u)" '30 0'
}

@test "cancelling and requeueing a job that waits for approval does not release it" {
    submit -n30 job.sh
    as alice scancel "$job"
    run as alice scontrol requeue "$job"
    run as alice scontrol release "$job"
    has Priority=0
}

@test "an update cannot bring or enlarge a need for approval" {
    accepts -n8
    update_is_refused NumTasks=30 resubmit
    accepts -n30
    scontrol release "$job"
    update_is_refused NumTasks=31 resubmit
    updates 'NumTasks=28 TimeLimit=5' '!Priority=0'
}

@test "an owner's own hold is the owner's to release" {
    submit --hold job.sh
    as alice scontrol release "$job"
    started
}

@test "a lower priority does not shed the policy's nice" {
    accepts -Jsweep Nice=500
    update_is_refused Priority=9 operator-only
    has Nice=500
}

@test "an end time does not change a frozen time" {
    submit -Jtimed -t60 job.sh
    started
    update_is_refused EndTime=now+10minutes timed-run
    has TimeLimit=01:00:00
}

@test "a preference that an update brings is confined as the constraint is" {
    accepts -Jtuned Features=amd
    updates Prefer=fast 'Prefer=fast&amd'
    accepts '-p spare,batch --prefer=intel' Prefer=intel
    updates JobName=tuned Features=amd '!Prefer=intel'
}

@test "an update sees the admin comment that a rule gave" {
    accepts -Jmarked AdminComment=pinned
    updates JobName=other
    update_is_refused Partition=brief pinned
}

@test "a job that lists its sizes keeps to them when a move narrows it" {
    slurm_is_at_least 23.02 || skip "22.05 has no lists of sizes"
    submit --hold --nodes=1,2,4 job.sh
    updates Partition=narrow
    as alice scontrol release "$job"
    started
    has NumNodes=2
}

@test "a job never keeps a GPU that Slurm no longer shows" {
    submit --hold -p spare --gres=gpu:2 job.sh
    update_is_refused Gres=gpu:0 resubmit
    if slurm_is_at_least 23.02; then
        updates Gres=nic:1
        as alice scontrol release "$job"
        started
        [[ $(allocation) != *gpu* ]]
    else
        update_is_refused Gres=nic:1 resubmit
    fi
}

@test "each member of this release's request is classed" {
    /src/test/unit/plugins/request-fields.sh
}

# This comes last, as it takes the plugin away.
@test "bare Slurm does what these refusals guard against" {
    start_afresh ''
    accepts -n2
    keeps 'Partition=accel Gres=gpu:1 Features=sparc' Partition=accel '!TresPerNode'
    accepts --nice=500
    keeps Priority=9 Nice=0
    submit --hold -p spare --gres=gpu:2 job.sh
    updates Gres=gpu:0 '!TresPerNode=*gpu:2'
    updates Nice=1 '!Priority=0'
    started
    if slurm_is_at_least 26.05; then
        [[ $(allocation) != *gpu* ]]
    else
        contains "$(allocation)" gpu:2
    fi
}

#!/usr/bin/env bats
# The cluster view: what the reader makes of slurm.conf, and how the controller keeps its own.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets said

load own_cluster

LAST_VIEW=/var/spool/slurmctld/spolicy_last_view

setup_file() {
    new_cluster
    accounting
    conf <<'EOF'
GresTypes=gpu,shard
DefMemPerCPU=1500
DefCpuPerGPU=3
Licenses=solver:4
EnforcePartLimits=ALL
NodeName=oak[1-2] Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=65000 MemSpecLimit=1000 Features=rack1,avx
NodeName=oak3 Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=65000 MemSpecLimit=1000 Features=rack2,avx
NodeName=elm[1-2] CPUs=24 Sockets=2 CoresPerSocket=12 ThreadsPerCore=2 RealMemory=96000 Gres=gpu:l4:2,shard:l4:8
NodeName=ash1 CPUs=8 RealMemory=8000 State=FUTURE
PartitionName=cpu Nodes=oak[1-3],ash1 Default=YES MaxTime=2-0 DefaultTime=30 MaxNodes=2 MaxMemPerCPU=3000
PartitionName=gpu Nodes=elm[1-2] DefMemPerNode=4000 DefMemPerGPU=20000 PriorityTier=5 AllowAccounts=Physics
PartitionName=whole Nodes=oak1 OverSubscribe=EXCLUSIVE Hidden=YES State=INACTIVE Alternate=cpu
EOF
    gres <<'EOF'
NodeName=elm[1-2] Name=gpu Type=l4 File=/dev/gpu[0-1]
NodeName=elm[1-2] Name=shard Count=8
EOF
    policy <<<'{version: 1, partitions: {cpu: {max_cpus: 40}}}'
    start
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# shows FILTER VALUE: jq finds this in a snapshot that a user takes.
shows() {
    equals "$(as alice spolicy snapshot | jq -c "$1")" "$2"
}

# controller_sees FILTER VALUE: the same, of the view that the controller has saved.
controller_sees() {
    [[ $(jq -c "$1" "$LAST_VIEW" 2>&1) == "$2" ]]
}

# explained_changes ARGUMENT...: by ./policy.yaml, as if that were the controller's.
explained_changes() {
    ln -sf "$SANDBOX_ETC/slurm.conf" .
    SLURM_CONF=$PWD/slurm.conf spolicy explain --json "$@" --wrap true | jq -c .changes
}

partition() {
    echo ".partitions[] | select(.name == \"$1\")"
}

@test "nodes have the cores and memory that jobs can get, and a future one counts" {
    shows '.nodes[0] | [.names, .cores]' '[["ash1"],8]'
    shows '.nodes[1] | [.names, .cores, .threads_per_core, .hardware_threads]' \
        '[["elm1","elm2"],24,null,2]'
    shows '.nodes[1].gres | map(sub(":l4"; ""))' '["gpu:2","shard:8"]'
    shows '.nodes[2] | [.cores, .threads_per_core, .memory_mib, .features, .partitions]' \
        '[16,2,64000,["avx","rack1"],["cpu","whole"]]'
    grep -q 'event=view-read source="slurmctld" nodes=6 types=3 ' "$(cluster log)"
}

@test "a partition has its own settings, and else the cluster's" {
    shows "$(partition cpu) | [.default_time_min, .max_time_min, .max_nodes]" '[30,2880,2]'
    shows "$(partition cpu) | [.default_memory_per_cpu_mib, .max_memory_per_cpu_mib]" '[1500,3000]'
    shows "$(partition gpu) | [.default_memory_per_cpu_mib, .default_memory_per_node_mib]" '[null,4000]'
    shows "$(partition gpu) | [.default_memory_per_gpu_mib, .default_cpus_per_gpu]" '[20000,3]'
    shows "$(partition gpu) | [.priority_tier, .allow_accounts]" '[5,["physics"]]'
    shows "$(partition whole) | [.exclusive, .takes_jobs, .alternate]" '[true,false,"cpu"]'
    shows '[.default_partition, .enforces_limits, .job_submit_plugins, .licenses, .accounts]' \
        '["cpu",true,["policy"],["solver"],["chemistry","medicine-demo","physics","root"]]'
}

@test "a new node, limit, QOS and reservation reach the controller's view with no edit" {
    scontrol create NodeName=yew1 CPUs=64 RealMemory=200000 State=CLOUD
    scontrol update PartitionName=cpu MaxTime=5-0
    sacctmgr -i add qos brief MaxWall=20 Flags=PartitionTimeLimit MaxTRESPerUser=gres/gpu=3
    scontrol create reservation ReservationName=course StartTime=2099-01-01 Duration=60 Users=bob \
        Nodes=oak2 PartitionName=cpu Flags=MAGNETIC
    within 10 controller_sees '.reservations[0] | [.name, .partition, .start, .users]' \
        '["course","cpu","2099-01-01",["bob"]]'
    within 10 controller_sees '.qos[0] | [.name, .max_time_min, .lifts_time_limit, .user_gpus]' \
        '["brief",20,true,3]'
    controller_sees '.nodes[-1] | [.names, .cores]' '[["yew1"],64]'
    controller_sees "$(partition cpu).max_time_min" 7200
    diff "$LAST_VIEW" <(spolicy snapshot | grep -vE '^  "(accounts|licenses)"')
}

@test "init and import print policies that agree with the cluster, live or from its snapshot" {
    spolicy snapshot >cluster.json
    for subcommand in init import; do
        spolicy "$subcommand" >policy.yaml
        run -0 spolicy -c policy.yaml check --live
        contains "$output" "The running Slurm agrees"
        diff policy.yaml <(SLURM_CONF=/nowhere spolicy --snapshot cluster.json "$subcommand")
    done
}

@test "explain knows the accounts above a user's own, as Slurm does" {
    sacctmgr -i add account optics parent=physics
    sacctmgr -i add user bob account=optics
    cat >policy.yaml <<'EOF'
version: 1
rules: [{name: fits-gpu, when: fits("gpu"), set: {comment: fits}}]
EOF
    local account expected
    for account in chemistry optics; do
        expected='{}'
        if as bob sbatch --test-only -D /tmp -A "$account" -p gpu /tmp/job.sh; then
            expected='{"comment":"fits"}'
        fi
        equals "$(explained_changes --user bob -- -A "$account")" "$expected"
    done
}

@test "the controller starts from its last view, and passes over a damaged one" {
    cluster restart
    grep -q "event=view-read source=\"$LAST_VIEW\"" "$(cluster log)"
    cluster stop
    truncate -s 100 "$LAST_VIEW"
    cluster start
    cd /tmp
    accepts '-n2'
    equals "$(grep -c event=view-copy-failed "$(cluster log)")" 1
    within 10 controller_sees .default_partition '"cpu"'
}

@test "explain asks the cluster, and says so when none answers" {
    run -0 spolicy explain -- -n2 --wrap true
    [[ $output != *"No cluster answered"* ]]
    cluster stop
    run -0 timeout 20 spolicy explain --default-account physics -- -n2 --wrap true
    contains "$output" "No cluster answered"
    [[ $output != *error* ]]
}

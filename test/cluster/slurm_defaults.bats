#!/usr/bin/env bats
# What Slurm would give a job is predicted, and left to Slurm.
# sandbox: --no-cluster

load own_cluster

setup_file() {
    new_cluster
    accounting
    conf <<'EOF'
EnforcePartLimits=ALL
DefMemPerCPU=1500
NodeName=smt[1-6] Sockets=2 CoresPerSocket=12 ThreadsPerCore=2 RealMemory=190000
NodeName=acc[1-2] Sockets=2 CoresPerSocket=24 ThreadsPerCore=1 RealMemory=500000 Gres=gpu:h100:4
PartitionName=batch Nodes=smt[1-6] MaxTime=3-0 DefaultTime=6:00:00 MaxNodes=3 Default=YES
PartitionName=quick Nodes=smt[1-6] MaxTime=30 DefMemPerCPU=700
PartitionName=open Nodes=smt[1-6] MaxTime=4-0
PartitionName=accel Nodes=acc[1-2] MaxTime=12:00:00 DefMemPerGPU=110000 DefCpuPerGPU=6
EOF
    gres <<<'NodeName=acc[1-2] Name=gpu Type=h100 File=/dev/gpu[0-3]'
    start ''
    {
        sacctmgr -i add qos brief MaxWall=90
        sacctmgr -i add qos grand MaxWall=20-0 Flags=PartitionTimeLimit,PartitionMaxNodes
        sacctmgr -i modify user alice set qos=normal,brief,grand
        sacctmgr -i modify user bob set MaxWall=5:00:00
    } >/dev/null
    note_bare_outcomes <<'EOF'
-n6
-n6 --hint=nomultithread
-n6 --threads-per-core=1
-p batch,open -n3
-p quick,batch -n3
-p accel --gpus=1
-p accel --gpus=4
-p accel --gres=gpu:h100:3 -c2
-p accel -n2
-p open -q brief
-p open --deadline=now+7250
-q grand -t 15-0
-q grand -N5 -t 10
EOF
    equals "$(wc -l <"$DESCRIPTION/bare")" 13
}

@test "under init, each job gets what bare Slurm gives it" {
    adopt init
    same_as_bare
    spolicy check --live
}

@test "under import, each job gets what bare Slurm gives it" {
    adopt import
    same_as_bare
    spolicy check --live
}

@test "under import, a limit of Slurm's still holds for a QOS that does not lift it" {
    adopt import
    refuses '-t 15-0' max-time
    refuses '-N5' max-nodes
}

@test "the policy's max_time is the default only as far as the QOS, the association and --deadline allow" {
    policy <<<'{version: 1, partitions: {open: {max_time: 20h}}}'
    start_afresh
    accepts '-p open' TimeLimit=20:00:00
    accepts '-p open -q brief' TimeLimit=01:30:00
    who=bob accepts '-p open' TimeLimit=05:00:00
    refuses '-p open -t 21:00:00' max-time
    submit_options '-p open --deadline=now+2hours'
    started
    has 'TimeLimit=@(01:5?:00|02:00:00)'
}

@test "Slurm's DefaultTime is cut to the policy's max_time, and otherwise stays" {
    policy <<<'{version: 1, partitions: {batch: {max_time: 2h}}}'
    start_afresh
    accepts '' TimeLimit=02:00:00
    use_policy <<<'{version: 1, partitions: {batch: {max_time: 1d}}}'
    accepts '' TimeLimit=06:00:00
}

@test "DefMemPerGPU wins over the policy's default memory for a GPU job" {
    policy <<<'{version: 1, partitions: {accel: {default_memory_per_core: 2000M}}}'
    start_afresh
    contains "$(outcome '-p accel --gpus=2')" 'Mem=220000 '
    contains "$(outcome '-p accel -n3')" 'Mem=6000 '
}

@test "a rule sees the time and memory that Slurm will give, and Slurm's own row" {
    policy <<'EOF'
version: 1
rules:
  - name: predicted
    when: time == 6h and memory == 9000M and slurm_partition.max_time == 3d
    set: {comment: foreseen}
EOF
    start_afresh
    accepts '-n6' Comment=foreseen TimeLimit=06:00:00
    accepts '-n8' '!Comment'
}

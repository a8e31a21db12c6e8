#!/usr/bin/env bats
# What the plugin learns from slurmdbd's associations, at submission and on an update.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets said

load own_cluster

setup_file() {
    new_cluster
    accounting
    conf <<'EOF'
EnforcePartLimits=ANY
NodeName=small[1-2] CPUs=8 RealMemory=32000
NodeName=large1 CPUs=64 RealMemory=256000
PartitionName=DEFAULT DefMemPerCPU=500
PartitionName=batch Nodes=small[1-2] Default=YES
PartitionName=faculty Nodes=large1 AllowAccounts=science
EOF
    policy <<'EOF'
version: 1
partitions:
  batch: {default_time: 8h}
rules:
  - {name: express-is-short, when: qos == "express" and time > 1h, reject: Express is for an hour.}
EOF
    start ''
    sacctmgr -i add qos express,scavenge
    sacctmgr -i add account science MaxWall=90
    sacctmgr -i add account optics Parent=science
    sacctmgr -i add user carol Account=optics
    sacctmgr -i modify user alice set QOS+=express,scavenge
    start_afresh policy
}

@test "a default time is cut to the MaxWall that an association inherits" {
    who=carol accepts '-A optics' TimeLimit=01:30:00
    accepts '' TimeLimit=08:00:00
}

@test "a new QOS does not lift a job's time limit" {
    # Left to themselves, 25.05.6 and some later versions would give it the QOS's limit, which is none.
    accepts '-t 30'
    updates QOS=express QOS=express TimeLimit=00:30:00
}

@test "advice names a partition that a parent account opens, where Slurm lets the job in" {
    who=carol submit_options '-A optics -N1 -n32' "$LATER" || true
    contains "$said" '[node-fit]'
    if slurm_is_at_least 23.02; then
        contains "$said" --partition=faculty
        who=carol accepts '-A optics -N1 -n32 -p faculty'
    else
        [[ $said != *faculty* ]]
        who=carol refuses '-A optics -N1 -n32 -p faculty'
    fi
}

@test "each member of a job's list of QOS is judged on an update, though Slurm shows only one" {
    slurm_is_at_least 24.11 || skip "a job has one QOS before 24.11"
    for list in express,normal normal,express; do
        accepts "-t 30 -q $list"
        keeps TimeLimit=120 '!QOS=*express*' || has TimeLimit=00:30:00
    done
    accepts '-t 30 -q express,normal,scavenge'
    updates TimeLimit=120 '!QOS=*express*' TimeLimit=02:00:00
}

@test "an update cannot give a job a list of QOS that later updates would not see" {
    slurm_is_at_least 24.11 || skip "a job has one QOS before 24.11"
    accepts '-t 30'
    keeps QOS=normal,express QOS=normal
    contains "$said" '[resubmit]'
    updates 'QOS=express,scavenge TimeLimit=120' QOS=scavenge
}

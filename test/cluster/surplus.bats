#!/usr/bin/env bats
# Requests for which some release of Slurm gives more than they ask for. None may pass a limit.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets $job

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
NodeName=quad[1-9] Sockets=2 CoresPerSocket=44 RealMemory=480000 Gres=gpu:4 Features=fast
NodeName=smt[1-5] Sockets=2 CoresPerSocket=24 ThreadsPerCore=2 RealMemory=480000
PartitionName=DEFAULT DefMemPerCPU=100
PartitionName=cpus Nodes=quad[1-9] Default=YES
PartitionName=gpus Nodes=quad[1-9]
PartitionName=few Nodes=quad[1-9]
PartitionName=needed Nodes=quad[1-9]
PartitionName=four Nodes=quad[1-9]
PartitionName=two Nodes=quad[1-9]
PartitionName=kept Nodes=quad[1-9]
PartitionName=lean Nodes=quad[1-9]
PartitionName=one Nodes=quad[1-9]
PartitionName=smt Nodes=smt[1-5]
EOF
    gres <<<'NodeName=quad[1-9] Name=gpu File=/dev/gpu[0-3]'
    policy <<'EOF'
version: 1
exempt: {users: [bob]}
partitions:
  cpus: {max_cpus: 60}
  gpus: {max_gpus: 2}
  few: {max_cpus: 30}
  needed: {require_gpu: true}
  four: {max_gpus: 4}
  two: {max_nodes: 2}
  kept: {cores_reserved_per_gpu: 2}
  one: {max_nodes: 1}
  lean: {max_memory: 4G}
  smt: {max_cpus: 60}
EOF
    eager
    start
}

teardown() {
    cancel_all_jobs
}

gpus_given() {
    scontrol --details show job "$job" |
        awk -F: '/JOB_GRES=gpu/ { gpus = $NF } END { print gpus + 0 }'
}

nodes_given() {
    field NumNodes
}

cpus_given() {
    field NumCPUs
}

# On its first node.
mebibytes_given() {
    scontrol --details show job "$job" | grep -m1 -oP 'CPU_IDs=.* Mem=\K[0-9]+'
}

# given WHAT OPTIONS [FIELDS]...: prints how many nodes, cpus, gpus or mebibytes the job starts with
# after these updates, of which any may be refused. It prints 0 if it is refused or does not start.
given() {
    local fields
    if submit_options "$2 --hold"; then
        for fields in "${@:3}"; do update "$fields" || true; done
        scontrol release "$job"
    fi
    if [[ $job ]] && within 15 was_tried && is_allocated; then "$1_given"; else echo 0; fi
    cancel_all_jobs
}

# held_to MOST WHAT OPTIONS [FIELDS]...: the job gets at most so many.
held_to() {
    local count
    count=$(given "${@:2}")
    ((count <= $1)) || fail "${*:3} got $count $2"
}

@test "a lopsided spread cannot round a job up past the limit" {
    equals "$(who=bob given cpus '-p smt -N1-3 -n60')" 62
    equals "$(given cpus '-p smt -N1-3 -n60')" 60
    equals "$(given cpus '-p smt -N3 -n60')" 60
    equals "$(who=bob given cpus '-p smt -N5 -n20 -c3')" 64
    equals "$(given cpus '-p smt -N5 -n20 -c3')" 60
    refuses '-p smt -N4 --ntasks-per-node=15' max-size
    equals "$(who=bob given cpus '-p smt -N4 --ntasks-per-node=15')" 64
}

@test "GPUs that divide among the nodes get just their CPUs" {
    equals "$(given cpus '--gpus=6 --cpus-per-gpu=10')" 60
    held_to 60 cpus '--gpus=5 --cpus-per-gpu=12'
    held_to 60 cpus '-n5 --gpus-per-task=1 --cpus-per-gpu=12'
    held_to 60 cpus '-N2-3 -n7 --ntasks-per-node=3 --gpus=2 --cpus-per-gpu=20'
}

@test "tasks that never run bring no CPUs past the limit" {
    held_to 60 cpus '-N1 -n1 --ntasks-per-gpu=80'
    held_to 60 cpus '-n1 --ntasks-per-node=80 --gpus=1 --cpus-per-gpu=5'
    held_to 30 cpus '-p few -n2 --ntasks-per-socket=44 --gres=gpu:1 --cpus-per-gpu=2'
    held_to 30 cpus '-p few -N1-9 --gres=gpu:4 --ntasks-per-gpu=2 --cpus-per-gpu=1'
    held_to 60 cpus '-N1 -n40 -c2 --overcommit --gres=gpu:1'
    held_to 80 cpus '-p kept -N1 -n1 --ntasks-per-gpu=88'
}

@test "a new count of nodes cannot multiply the CPUs" {
    equals "$(who=bob given cpus '-N1 --ntasks-per-node=41' NumNodes=1-3)" 123
    equals "$(given cpus '-N1 --ntasks-per-node=41' NumNodes=1-3)" 41
    held_to 60 cpus '-c12 --overcommit' NumNodes=4
    held_to 60 cpus '-N1 -n40 --gpus=1' NumNodes=1-9 CPUsPerTask=4
}

@test "a count of nodes that Slurm rejects leaves its CPUs on no node's reserve" {
    # Each CPU comes with 100 MiB.
    held_to 8000 mebibytes '-p kept -N1 -n1 -c44' NumNodes=2
    held_to 8000 mebibytes '-p kept -N1 -n88 --overcommit' NumNodes=2
}

@test "a job that is held to one node keeps the tasks of its GPUs when it is released" {
    submit_options '-p one -n4 --ntasks-per-gpu=2 --hold'
    scontrol release "$job"
    started
    has NumNodes=1 NumTasks=4
    equals "$(gpus_given)" 2
    updates JobName=started JobName=started NumTasks=4
}

@test "a job starts after a MinCPUsNode that is no whole number of its tasks" {
    equals "$(given cpus '-N2 -c5' MinCPUsNode=18)" "$(who=bob given cpus '-N2 -c5' MinCPUsNode=18)"
    (($(given cpus '-N2 -c5' MinCPUsNode=18 MinCPUsNode=17) >= 30))
    equals "$(given cpus '-N2 -c5' MinCPUsNode=18 MinCPUsNode=5)" 10
    submit_options '-p kept -N4 -c7 --hold'
    run -1 update MinCPUsNode=76
    logged 'event=update.*rule=gpu-reserve'
    updates MinCPUsNode=77
}

@test "more tasks bring an overcommitted job no CPUs past the limit, and excuse none later" {
    held_to 60 cpus '-N2 -n16 -c4 --overcommit --cores-per-socket=22'
    held_to 60 cpus '-N1 -n4 -c2 --overcommit' NumTasks=80
    submit_options '-N1 -n4 --overcommit --hold'
    updates NumTasks=80
    run -1 update MinCPUsNode=70
    logged 'event=update.*rule=max-size'
}

@test "new tasks cannot pool an overcommitted job's CPUs on its first node" {
    held_to 60 cpus '-N2 -c3 --overcommit --mincpus=30' NumTasks=32
    held_to 60 cpus '-N2 -n4 -c30 --overcommit' NumTasks=5
    submit_options '-p kept -N2 -c3 --overcommit --mincpus=44 --hold'
    run -1 update NumTasks=46
    logged 'event=update.*rule=gpu-reserve'
    submit_options '-N2 -c3 --overcommit --mincpus=15 --hold'
    updates NumTasks=10
}

@test "GPUs per socket that a node lacks bring no CPUs or memory past the limit" {
    held_to 60 cpus '--gpus-per-socket=4 --sockets-per-node=2 --cpus-per-gpu=10'
    held_to 4096 mebibytes \
        '-p lean --gpus-per-socket=1 --sockets-per-node=1 --cpus-per-gpu=30 --mem-per-gpu=1000'
}

@test "an exempt owner's update reaches Slurm as it came" {
    who=bob submit_options '-N1 -n4 --hold'
    who=bob updates MinCPUsNode=7 'NumCPUs=7'
}

@test "a job that is held to one node still starts after a new MinCPUsNode" {
    (($(given cpus '-p gpus -n4 --gres=gpu:2' MinCPUsNode=7) >= 4))
}

@test "more CPUs than the tasks use bring no further nodes" {
    held_to 60 cpus '-n1 --ntasks-per-node=40 --gpus=1' NumCPUs=7
    held_to 2 gpus '-p gpus -n2 --gpus-per-task=1 -c2' NumCPUs=32
    held_to 2 gpus '-p gpus -n2 --gpus-per-task=1 -c2' 'Gres=gpu:0 MinCPUsNode=32'
}

@test "a job that is held to its nodes is not left waiting for more CPUs than they give" {
    submit_options '-p gpus -n2 --gpus-per-node=1 --hold'
    run -1 update NumCPUs=12
    logged 'event=update.*rule=resubmit'
    updates NumTasks=12 'NumCPUs=12*'
}

@test "MinCPUsNode cannot start a job without the GPUs of its tasks" {
    local options
    for options in '-n5 --cpus-per-gpu=2' '--gpus=5 -c2'; do
        submit_options "-p needed --gpus-per-task=1 $options --hold"
        if update MinCPUsNode=64; then
            has MinCPUsNode=64
        else
            logged 'event=update.*rule=resubmit'
        fi
        scontrol release "$job"
        within 15 was_tried
        ! is_allocated || (($(gpus_given) >= 5))
        cancel_all_jobs
    done
}

@test "--mincpus cannot start a job without the GPUs of its tasks" {
    local options
    for options in '-n3 --gpus-per-task=1 -c3' '-n3 --gpus-per-task=1 --cpus-per-gpu=3' \
        '-n2 --gpus-per-task=2' '-n2 --gpus-per-task=1'; do
        submit_options "-p needed $options --mincpus=49 --hold" || continue
        scontrol release "$job"
        within 15 was_tried
        ! is_allocated || (($(gpus_given) >= 2)) || fail "$options got $(gpus_given) GPUs"
        cancel_all_jobs
    done
}

@test "nodes that are listed or counted bring no GPUs past the limit" {
    equals "$(given gpus '-p gpus -n1 --gpus-per-task=1' 'ReqNodeList=quad[1-9]')" 1
    held_to 2 gpus '-p gpus -n1 --gpus-per-task=1 -C fast*3'
    held_to 4 gpus '-p four --gpus=1 -C fast*3'
    submit_options '-p four --gpus=1 --hold'
    run -1 update NumNodes=3
    logged 'event=update.*rule=max-size'
}

@test "tasks that take more nodes than their options say stay within the limits" {
    held_to 4 gpus '-p four -n3 -c80 --gpus=2'
    held_to 2 nodes '-p two -n118 --ntasks-per-node=59 --gpus=1 --cpus-per-gpu=3'
    held_to 2 nodes '-p two -n4 --ntasks-per-node=2 --gpus-per-task=1 --overcommit'
}

@test "a range of nodes that --gpus held shut stays within the limit once --gpus is cleared" {
    local clearing
    # Releases differ in how they spell it.
    for clearing in TresPerJob=gres/gpu:0 TresPerJob=gres:gpu:0; do
        held_to 2 nodes '-p two --gpus=2 --gpus-per-node=1' NumNodes=2-9 "$clearing"
    done
    equals "$(given nodes '-p two --gpus=2 --gpus-per-node=1' NumNodes=2-9 Gres=gpu:1)" 2
}

@test "a new count of nodes cannot pool --mincpus in the GPUs' cores" {
    submit_options '-p kept -c2 --overcommit --mincpus=40 --hold'
    run -1 update NumNodes=5-5
    logged 'event=update.*rule=gpu-reserve'
}

@test "CPUs that no task uses cannot take a job into the GPUs' cores" {
    local options
    for options in -n160 '-n160 --ntasks-per-node=80'; do
        submit_options "-p kept $options --hold"
        run -1 update NumCPUs=439
        logged 'event=update.*rule=resubmit'
    done
    submit_options '-p smt -N1 -n2 --ntasks-per-node=2 --hold'
    updates NumCPUs=4
}

@test "an update cannot trade the GPUs of --ntasks-per-gpu for their cores" {
    submit_options '-p kept -n88 --ntasks-per-gpu=22 --hold'
    run -1 update Gres=gpu:0
    logged 'event=update.*rule=resubmit'
}

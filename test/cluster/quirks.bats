#!/usr/bin/env bats
# Each flag of lib/job/quirks.h is set on just the releases whose bare scheduler has the quirk.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets $job

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
GresTypes=gpu,nic
NodeName=DEFAULT Sockets=2 CoresPerSocket=60 ThreadsPerCore=1 RealMemory=480000
NodeName=plain[1-3]
NodeName=dual[1-3] Gres=gpu:2
NodeName=quad1 Gres=gpu:4,nic:1
NodeName=threaded[1-2] CoresPerSocket=20 ThreadsPerCore=2 RealMemory=192000 Gres=gpu:2
PartitionName=DEFAULT DefMemPerCPU=100
PartitionName=plain Nodes=plain[1-3] Default=YES
PartitionName=dual Nodes=dual[1-3]
PartitionName=quad Nodes=quad1
PartitionName=threaded Nodes=threaded[1-2]
EOF
    gres <<'EOF'
NodeName=dual[1-3],threaded[1-2] Name=gpu File=/dev/gpu[0-1]
NodeName=quad1 Name=gpu File=/dev/gpu[0-3]
NodeName=quad1 Name=nic Count=1
EOF
    eager
    start ''
}

# Prints "with" or "without", as the plugins have this release.
as_built() {
    local flags
    read -ra flags <<<"${SPOLICY_CFLAGS:-}"
    cc "${flags[@]}" -x c -I/src -I/src/lib - -x none "$SANDBOX_BUILD"/.libs/lib{quirks,policy}.a \
        -lm -o /tmp/flag <<EOF
#include <stdio.h>
#include "plugins/common/quirks.h"
int main(void) { return puts(quirks_of_this_release().$1 ? "with" : "without") < 0; }
EOF
    /tmp/flag
}

# shows FLAG SEEN WITH WITHOUT: SEEN matches the glob WITH if the flag is set, and WITHOUT if not.
shows() {
    local -A globs=([with]=$3 [without]=$4)
    local built
    built=$(as_built "$1")
    # shellcheck disable=SC2053  # it is a glob
    [[ $2 == ${globs[$built]} ]] || fail "this release is taken to be $built $1, but: $2"
}

# once_started KEY OPTIONS: prints that key of the job that Slurm starts, or else "never".
once_started() {
    if submit_options "$2" && within 15 was_tried && is_allocated; then field "$1"; else echo never; fi
    cancel_all_jobs
}

@test "each node gets CPUs for all of --ntasks-per-node" {
    shows fills_tasks_per_node "$(outcome '-n119 --ntasks-per-node=118')" \
        '*NumCPUs=236 *' '*NumCPUs=119 *'
}

@test "CPUs that are too few for a task go to the job" {
    shows pools_leftover_cpus "$(outcome '-N2 -n18 -c13 --mem=1G')" '*NumCPUs=224 *' '*NumCPUs=234 *'
}

@test "--gpus-per-socket is lost on a node that has yet to boot" {
    shows loses_socket_gpus "$(outcome '-p dual --sockets-per-node=1 --gpus-per-socket=1 -n8')" \
        'starts:*GRES=' 'starts:*GRES=gpu:*'
}

@test "a task with GPUs and memory per CPU is found a thread short" {
    shows loses_a_thread \
        "$(outcome '-p threaded -N1 --ntasks-per-node=2 -c3 --gpus-per-node=1 --mem-per-cpu=4G')" \
        'refused:*' 'starts:*'
}

@test "an overcommitted job with --cpus-per-task waits for ever" {
    shows strands_overcommitted_tasks "$(outcome '-N1 -n4 -c2 --overcommit' 1)" 'waits:*' 'starts:*'
}

@test "a node gets CPUs for GPUs that the job has elsewhere" {
    shows pads_cpus_per_gpu "$(outcome '-p dual --gpus=3 --cpus-per-gpu=6')" \
        '*NumCPUs=24 *' '*NumCPUs=18 *'
}

@test "an --ntasks-per-gpu that brings no GPU brings CPUs" {
    submit_options '-p dual -N1 -n1 --ntasks-per-gpu=42 --hold'
    scontrol release "$job"
    started
    shows counts_tasks_of_missing_gpu "$(allocation)" '*NumCPUs=42 *' '*NumCPUs=1 *'
    cancel_all_jobs
}

@test "--ntasks-per-gpu needs GPUs that divide among the nodes" {
    shows needs_even_gpus "$(outcome '-p dual -N2 --gpus=3 --ntasks-per-gpu=2')" 'refused:*' 'starts:*'
}

@test "--cpus-per-gpu lets a node run more than --ntasks-per-node" {
    shows exceeds_tasks_per_node \
        "$(outcome '-p dual -N1 -n8 --ntasks-per-node=4 --gpus=1 --cpus-per-gpu=8' 1)" \
        'starts:*' 'waits:*'
}

@test "sbatch ignores --hint beside --sockets-per-node" {
    shows hint_yields_to_sockets \
        "$(once_started ReqB:S:C:T '-p threaded --hint=nomultithread --sockets-per-node=1')" \
        '*:\*' '*:1'
}

@test "an update's GRES are merged into the old ones" {
    submit_options '-p quad --gres=gpu:4 --hold'
    updates Gres=nic:1
    scontrol release "$job"
    started
    shows update_merges_gres "$(allocation)" '*GRES=gpu:4,nic*' '*GRES=nic*'
    cancel_all_jobs
}

@test "a job gets every node that an update lists" {
    submit_options '-n1 --hold'
    updates 'ReqNodeList=plain[1-3]'
    scontrol release "$job"
    started
    shows takes_all_listed_nodes "$(allocation)" '*NumNodes=3 *' '*NumNodes=1 *'
    cancel_all_jobs
}

@test "a new MinCPUsNode costs a job the GPUs of its tasks" {
    local seen=never
    submit_options '-p dual -n3 --gpus-per-task=1 -c2 --hold'
    updates 'MinCPUsNode=64 NumCPUs=6'
    scontrol release "$job"
    if within 15 was_tried && is_allocated; then
        seen=$(scontrol --details show job "$job" | grep -o 'JOB_GRES=gpu.*' || echo "no GPU")
    fi
    shows loses_task_gpus "$seen" 'no GPU' never
    cancel_all_jobs
}

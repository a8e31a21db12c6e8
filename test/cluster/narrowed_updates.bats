#!/usr/bin/env bats
# An update must not leave a narrowed job in a shape that can never start.
# sandbox: --policy test/oracle/mixed.yaml --cloud --no-accounting
# shellcheck disable=SC2154  # helpers.bash sets job

load helpers

teardown() {
    cancel_all_jobs
}

is_allocated() {
    [[ $(field "$1" JobState) == @(CONFIGURING|RUNNING) ]]
}

# starts_after_update JOB FIELD
starts_after_update() {
    as alice scontrol update job "$1" "$2"
    as alice scontrol release "$1"
    within 20 is_allocated "$1"
}

@test "a job that is given a GPU keeps the CPUs of its tasks" {
    accepted alice --hold -p any -n6 -c8 --mem=64G --wrap true
    starts_after_update "$job" Gres=gpu:1
    equals "$(field "$job" NumCPUs)" 48
}

@test "NumCPUs below the tasks leaves each task its CPU" {
    accepted alice --hold -p cpu -n100 --wrap true
    starts_after_update "$job" NumCPUs=3
    equals "$(field "$job" NumCPUs)" 100
}

@test "more tasks than --cpus-per-gpu provides for start, with no more GPUs" {
    accepted alice --hold -p any -n3 --gpus=2 --cpus-per-gpu=4 --wrap true
    starts_after_update "$job" NumTasks=50
    equals "$(field "$job" NumCPUs)" 50
    equals "$(scontrol -d show job "$job" | grep -o 'JOB_GRES=.*')" JOB_GRES=gpu:a100:2
}

@test "an update to more nodes than --gpus counts all of those GPUs on each node" {
    accepted alice --hold -p gpu --gpus=2 --wrap true
    mark_log
    run ! as alice scontrol update job "$job" NumNodes=5
    within 5 logged "event=update level=reject rule=max-size"
    starts_after_update "$job" NumNodes=3-25
    [[ $(scontrol -d show job "$job") =~ JOB_GRES=gpu:[a-z0-9]+:[2-8][[:space:]] ]]
}

@test "MinCPUsNode above the narrowed tasks per node calls for a new submission" {
    accepted alice --hold -p any -n120 --wrap true
    mark_log
    run ! as alice scontrol update job "$job" MinCPUsNode=47
    within 5 logged "event=update level=reject rule=resubmit"
    equals "$(field "$job" MinCPUsNode)" 30
}

@test "a highest node count holds when it is the job's old count of tasks" {
    local nodes
    for nodes in "" NumNodes=1-2; do
        accepted alice --hold -p cpu -n2 --wrap true
        # 26.05 cannot hold the job to 2 nodes, so there the update is refused.
        mark_log
        as alice scontrol update job "$job" NumTasks=150 ${nodes:+"$nodes"} ||
            within 5 logged "event=update level=reject rule=resubmit"
        [[ $(field "$job" NumNodes) == [12]?(-[12]) ]]
    done
}

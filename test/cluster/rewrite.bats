#!/usr/bin/env bats
# What the controller writes into a job or an update is whole, and what Slurm then acts on.
# sandbox: --site osc-ascend --plugins job_submit
# shellcheck disable=SC2154,SC2016  # helpers.bash sets job, refusal and LATER; jobs expand variables

load helpers

teardown() {
    cancel_all_jobs
    restore_policy
}

output_of() {
    completes "$1" && xargs <"/home/alice/slurm-$1.out"
}

update() {
    as alice scontrol update "JobId=$job" "$@"
}

@test "a job whose tasks, CPUs and memory were rewritten starts every task with them" {
    use_policy <<'END'
version: 1
rules:
  - {name: reshape, set: {tasks: 3, cpus_per_task: 2, memory_per_cpu: 1G}}
END
    accepted alice -n8 -c4 --gpus=1 --mem-per-gpu=2G \
        --wrap 'echo $SLURM_CPUS_ON_NODE; srun printenv SLURM_CPUS_PER_TASK; env | grep ^SLURM_MEM_PER'
    equals "$(output_of "$job")" "6 2 2 2 SLURM_MEM_PER_CPU=1024"
}

@test "rewritten GPUs are the ones that the job and its steps get" {
    use_policy <<'END'
version: 1
rules:
  - {name: fewer, clamp: {gpus: {max: 2}}}
END
    for request in --gpus=4 --gres=gpu:a100:4 --gpus-per-node=4 "-n1 --gpus-per-task=4"; do
        # shellcheck disable=SC2086  # words
        accepted alice -p quad --mem=1G $request --wrap 'srun -n1 printenv SLURM_GPUS_ON_NODE'
        equals "$request $(output_of "$job")" "$request 2"
    done
}

@test "a job submitted from inside another does not inherit a second kind of memory" {
    SLURM_MEM_PER_NODE=100 accepted alice -p nextgen --wrap 'srun echo ran'
    equals "$(output_of "$job")" ran
}

@test "a rule can set the start, the nice value, the mail and a hold" {
    use_policy <<'END'
version: 1
rules:
  - {name: later, set: {begin: 2099-07-01 08:30, nice: 7, mail_type: [END, FAIL]}, hold: true}
END
    accepted alice --wrap true
    equals "$(field "$job" StartTime)" 2099-07-01T08:30:00
    equals "$(field "$job" Nice) $(field "$job" MailType) $(field "$job" Priority)" "7 END,FAIL 0"
}

@test "a list of node counts keeps only those that the policy allows" {
    slurm_is_at_least 23.02 || skip "lists of node counts are new in 23.02"
    equals "$(as alice salloc -Q -p quad -N1,3,4 printenv SLURM_JOB_NUM_NODES)" 1
}

@test "a narrowed job keeps its tasks when it is renamed and released" {
    accepted alice --hold -p nextgen -N2 -n199 --wrap 'srun echo | wc -l'
    update JobName=renamed
    as alice scontrol release "$job"
    equals "$(output_of "$job")" 199
}

@test "a moved job gets its new partition's default memory, but keeps memory that it asked for" {
    accepted alice --hold -p nextgen --wrap true
    update Partition=quad
    equals "$(field "$job" MinMemoryCPU)" 10724M
    accepted alice --hold -p nextgen --mem-per-cpu=1G --wrap true
    update Partition=quad
    equals "$(field "$job" MinMemoryCPU)" 1G
}

@test "fewer tasks in an update mean fewer CPUs" {
    accepted alice --hold -p nextgen -N1 -n100 --wrap 'echo $SLURM_JOB_CPUS_PER_NODE'
    update Partition=quad NumTasks=10
    as alice scontrol release "$job"
    equals "$(output_of "$job")" 10
}

@test "a job that an update makes larger is narrowed, or the update is refused" {
    accepted alice --hold -p nextgen -n10 --wrap 'echo $SLURM_JOB_CPUS_PER_NODE'
    update NumTasks=200 || true
    as alice scontrol release "$job"
    [[ $(output_of "$job") =~ ^(10|100\(x2\))$ ]]
}

@test "what is derived for one part of a heterogeneous job does not reach the next" {
    use_policy <<'END'
version: 1
rules:
  - {name: tell, when: not given(comment), set: {comment: "${tasks}x${time}"}}
END
    accepted alice --hold -t 5 -n1 : -n2 --wrap true
    update TimeLimit=6
    equals "$(field "$job+0" Comment) $(field "$job+1" Comment)" "1x00:06:00 2x00:06:00"
}

@test "an update still knows an array, and GPUs that were asked for by --ntasks-per-gpu" {
    use_policy <<'END'
version: 1
rules:
  - {name: plain, when: partition == "quad" and (array_size > 1 or gpus > 0), reject: Plain jobs only.}
END
    for request in --array=1-3 "-n4 --ntasks-per-gpu=2"; do
        # shellcheck disable=SC2086  # words
        accepted alice --hold -p nextgen $request --wrap true
        run ! update Partition=quad
        equals "$(field "$job" Partition)" nextgen
    done
    accepted alice --hold -p nextgen -n4 --wrap true
    update Partition=quad
}

@test "a field that only operators may change cannot carry half an update through" {
    accepted alice --hold -p nextgen -N1 -n100 --wrap true
    run ! update Partition=quad NumTasks=10 TasksPerNode=10
    equals "$(field "$job" Partition)" nextgen
}

@test "a running job can be given less time and a new name" {
    accepted alice -p nextgen -N2 -n199 -t 60 --wrap 'sleep 60'
    within 10 test -f "/home/alice/slurm-$job.out"
    update TimeLimit=30 JobName=renamed
    equals "$(field "$job" TimeLimit) $(field "$job" JobName)" "00:30:00 renamed"
}

# rest JOB_FIELDS: submits a 120-task job to one nextgen node, and prints the answer's errors.
rest() {
    local version body token
    token=$(scontrol token username=alice)
    local curl=(curl -sS -H "X-SLURM-USER-NAME: alice" -H "X-SLURM-USER-TOKEN: ${token#*=}")
    version=$("${curl[@]}" http://127.0.0.1:6820/openapi/v3 |
        jq -r '[.paths | keys[] | select(test("^/slurm/.*/job/submit"))] | last')
    body=$(jq -n --argjson more "$1" '{script: "#!/bin/sh\ntrue", job: ({partition: "nextgen", hold: true,
        tasks: 120, nodes: "1", current_working_directory: "/tmp", environment: ["A=b"]} + $more)}')
    "${curl[@]}" -H "Content-Type: application/json" -d "$body" "http://127.0.0.1:6820$version" |
        jq -r '[.errors[].error] | join(";")'
}

@test "through REST, a string that gives no GPU does not count as one" {
    slurm_is_at_least 23.11 || skip "before 23.11 slurmrestd takes no raw TRES string"
    cluster start slurmrestd
    equals "$(rest '{"tres_per_node": "gres/gpu:1"}')" ""
    for text in gpu:1 gres/gpu:0 "" ","; do
        contains "$(rest "{\"tres_per_node\": \"$text\"}")" "CPU count"
    done
    for text in xgres/gpu:1  gres/gpu:16384p gres/gpu:k gres/gpu=a100:1; do
        contains "$text: $(rest "{\"tres_per_node\": \"$text\"}")" "generic resource"
    done
}

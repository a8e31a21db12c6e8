#!/usr/bin/env bats
# slurmrestd sends what no client would, and its submissions are judged like the others.
# sandbox: --site osc-ascend --plugins job_submit --cloud
# shellcheck disable=SC2016  # jq expands them

load helpers

setup_file() {
    cluster start slurmrestd
    TOKEN=$(scontrol token username=alice lifespan=3600 | cut -d= -f2)
    API=$(slurmrestd_versions | tail -n 1)
    export TOKEN API
}

teardown() {
    cancel_all_jobs
}

rest() {
    curl --silent --header "X-SLURM-USER-NAME: alice" --header "X-SLURM-USER-TOKEN: $TOKEN" \
        --header "Content-Type: application/json" "http://127.0.0.1:6820/$1" "${@:2}"
}

slurmrestd_versions() {
    rest openapi/v3 | jq -r '.paths | keys[] | capture("^/slurm/(?<v>v[0-9.]+)/job/submit").v' | sort -V
}

# post FIELDS [COMMAND]: submits to nextgen. FIELDS is a jq object with today's names, which are
# translated for 22.05. Sets $job, which is empty after a refusal, and $reply.
post() {
    local shape='{job: (. + {script: $script, environment: ["PATH=/usr/bin"]})}'
    slurm_is_at_least 23.02 || shape='{script: $script, job: (with_entries(.key |=
        ({tres_per_node: "gres", maximum_nodes: "nodes"}[.] // .)) | del(.minimum_nodes)
        + {environment: {PATH: "/usr/bin"}})}'
    mark_log
    reply=$(jq -n --arg script $'#!/bin/bash\n'"${2:-true}" \
        "{partition: \"nextgen\", current_working_directory: \"/tmp\"} + $1 | $shape" |
        rest "slurm/$API/job/submit" --data-binary @-)
    job=$(jq -r '.job_id | select(. > 0)' <<<"$reply")
}

# rest_refuses RULE FIELDS [COMMAND]
rest_refuses() {
    post "${@:2}"
    [[ -z $job ]] || fail "expected a refusal of $2, got: $reply" || return
    logged ".*level=reject rule=$1 " || fail "expected $1 for $2: $reply $(new_log)"
}

is_allocated() {
    [[ $(field "$job" JobState) == @(CONFIGURING|RUNNING) ]]
}

ONE_NODE='minimum_nodes: 1, maximum_nodes: 1'

@test "a job gets the partition's defaults" {
    post '{tasks: 4}'
    equals "$(field "$job" MinMemoryCPU) $(field "$job" TimeLimit)" "4027M 01:00:00"
}

@test "each check refuses what it refuses from sbatch" {
    rest_refuses gpu-reserve "{$ONE_NODE, tasks: 119}"
    rest_refuses gpu-reserve '{cpus_per_task: 119}'
    rest_refuses max-nodes '{minimum_nodes: 17, maximum_nodes: 17}'
    rest_refuses max-nodes '{tasks: 2000}'
    rest_refuses max-time '{time_limit: 10081}'
    rest_refuses memory '{memory_per_node: 483241}'
    rest_refuses node-fit '{cpus_per_task: 121}'
    rest_refuses limits '{array: "0-1000"}'
    rest_refuses module-version '{}' 'module load gcc'
}

@test "a refusal's error code says what was wrong" {
    rest_refuses max-time '{time_limit: 10081}'
    contains "$reply" "Requested time limit is invalid"
}

@test "a job that leaves its layout open is narrowed" {
    post '{tasks: 200}'
    within 10 is_allocated
    equals "$(field "$job" NumNodes) $(field "$job" NumCPUs)" "2 200"
    contains "$(field "$job" NtasksPerN:B:S:C)" 100:
}

@test "counts that only slurmrestd can send do not get round a limit" {
    slurm_is_at_least 23.02 || skip "22.05's slurmrestd takes only sbatch's options"
    rest_refuses gpu-reserve "{$ONE_NODE, minimum_cpus: 120}"
    rest_refuses gpu-reserve '{minimum_cpus_per_node: 120}'
    rest_refuses gpu-reserve '{shared: ["none"]}'
    rest_refuses max-time '{time_limit: 0}'
    rest_refuses max-time '{time_limit: {set: true, infinite: true}}'
}

@test "a GPU request in the release's own spelling frees the GPUs' cores" {
    local prefix=gres/ gres
    slurm_is_at_least 23.11 || prefix=gres:
    slurm_is_at_least 23.02 || prefix=''
    for gres in gpu gpu:2 gpu:a100 gpu:a100:2; do
        post "{$ONE_NODE, tasks: 120, tres_per_node: \"$prefix$gres\"}"
        [[ -n $job ]] || fail "$gres: $reply"
    done
    rest_refuses node-fit "{tres_per_node: \"${prefix}gpu:1k\"}"
}

@test "however its GRES is spelt, a job that gets a whole node's cores gets a GPU" {
    local id name gres names=(tres_per_node tres_per_job tres_per_task) allocated=0
    slurm_is_at_least 23.02 || names=(gres gpus gpus_per_node)
    for name in "${names[@]}"; do
        for gres in 1 gpu:1 gpu:0 GPU:1 none '' ',' gpu:1,gpu:0 {gres:,gres/,xgres/,' gres/'}gpu:{0,1} \
            gres/gpu{=0,=1,:,::1,:00,:0k,:k,:-0,:+0,:' 0',:0x0,:a100:0,:a100:,:4294967296} \
            gres/gpu:18446744073709551616 gres/gpu:1,gres/gpu:0 gres/gpu:0,gres/gpu:1 gres/GPU:1; do
            post "{$ONE_NODE, tasks: 1, cpus_per_task: 120, $name: \"$gres\", name: \"$name=$gres\"}"
        done
    done
    within 20 none_waits
    for id in $(squeue --noheader --format=%i); do
        [[ $(scontrol -d show job "$id") =~ CPU_IDs=.*GRES=gpu:a100:[12] ]] ||
            fail "no GPU: $(scontrol -d show job "$id")"
        allocated=$((allocated + 1))
    done
    ((allocated >= 2))
}

none_waits() {
    [[ -z $(squeue --noheader --states=PENDING) ]]
}

@test "an update is judged too" {
    slurm_is_at_least 23.11 || skip "slurmrestd cannot update a job before 23.11"
    post '{hold: true}'
    mark_log
    rest "slurm/$API/job/$job" --data '{"time_limit": 10081}'
    logged ".*level=reject rule=max-time "
    equals "$(field "$job" TimeLimit)" 01:00:00
}

#!/usr/bin/env bats
# Every way of submitting or changing a job meets the policy.
# sandbox: --site osc-ascend --plugins job_submit
# shellcheck disable=SC2154  # helpers.bash sets job, refusal and LATER

load helpers

teardown() {
    cancel_all_jobs
}

@test "an accepted sbatch prints its usual line and nothing more" {
    run -0 as alice sbatch "$LATER" -p nextgen -N2 -n200 --wrap true
    [[ $output =~ ^Submitted\ batch\ job\ [0-9]+$ ]]
}

@test "a refusal gives every violation at once, with one Try: line that cures them" {
    path=$(printf '#!/bin/bash\n\nmodule load gcc\n' | script)
    refused gpu-reserve alice sbatch -p nextgen -N1 -n120 -t 8-0 "$path"
    contains "$refusal" "[max-time]"
    contains "$refusal" 'Line 3: "module load gcc" needs a version'
    equals "$(advice | wc -l)" 1
    read -ra cure <<<"$(advice)"
    accepted alice "$LATER" -p nextgen -N1 -n120 -t 8-0 "${cure[@]}" --wrap true
}

@test "a refusal carries the error code that fits it" {
    refused max-time alice sbatch -p nextgen -t 8-0 --wrap true
    contains "$refusal" "Requested time limit is invalid"
    refused max-nodes alice sbatch -p nextgen -N17 --wrap true
    contains "$refusal" "Node count specification invalid"
}

@test "options in #SBATCH lines are judged like any others" {
    path=$(printf '#!/bin/bash\n#SBATCH -p nextgen -N1\n#SBATCH -n119\n' | script)
    refused gpu-reserve alice sbatch "$path"
    accepted alice "$LATER" -n118 "$path"
}

@test "--wrap, --hold and --test-only are no way around the policy" {
    refused module-version alice sbatch -p nextgen --wrap 'module load gcc'
    refused gpu-reserve alice sbatch --hold -p nextgen -N1 -n119 --wrap true
    refused gpu-reserve alice sbatch --test-only -p nextgen -N1 -n119 --wrap true
}

@test "the CPUs that sbatch adds up for --cpus-per-gpu are not taken for tasks" {
    accepted alice --hold -p quad -n2 --ntasks-per-node=1 --gpus-per-node=4 --cpus-per-gpu=2 \
        --wrap true
}

@test "root's own jobs are judged too" {
    refused max-time root sbatch -p nextgen -t 8-0 --wrap true
}

@test "srun is refused, or runs with the partition's defaults" {
    refused gpu-reserve alice srun -p nextgen -N1 -n119 true
    run -0 --separate-stderr as alice srun -p nextgen printenv SLURM_JOB_ID
    equals "$(field "$output" MinMemoryCPU)" 4027M
}

@test "salloc is refused, or runs with the partition's defaults" {
    refused max-time alice salloc -p debug-quad -t 61 true
    run -0 --separate-stderr as alice salloc -p quad printenv SLURM_JOB_ID
    equals "$(field "$output" MinMemoryCPU)" 10724M
}

@test "a job that loads a module with a version runs with it" {
    # shellcheck disable=SC2016  # the job expands it
    path=$(printf '#!/bin/bash\nmodule load gcc/12.3.0\necho "$GCC_VERSION"\n' | script)
    accepted alice -p nextgen "$path"
    completes "$job"
    equals "$(<"/home/alice/slurm-$job.out")" 12.3.0
}

@test "an array is judged by one task, and every task runs with the defaults" {
    refused gpu-reserve alice sbatch -p nextgen -N1 -n119 --array=1-3 --wrap true
    accepted alice -p nextgen --array=1-3 --wrap 'printenv SLURM_MEM_PER_CPU'
    within 60 has_left_queue "$job"
    equals "$(cat "/home/alice/slurm-${job}_"*.out | xargs)" "4027 4027 4027"
}

@test "each part of a heterogeneous job gets its own partition's defaults" {
    accepted alice "$LATER" -p nextgen -n1 : -p quad -n1 --wrap true
    equals "$(field "$job+0" MinMemoryCPU)" 4027M
    equals "$(field "$job+1" MinMemoryCPU)" 10724M
}

@test "one bad part refuses a whole heterogeneous job" {
    refused gpu-reserve alice sbatch -p nextgen -n1 : -p quad -N1 -n85 --wrap true
    refused gpu-reserve alice srun -p nextgen -n1 true : -p quad -N1 -n85 true
    equals "$(squeue --noheader --states=pending,running)" ""
}

@test "a heterogeneous srun runs" {
    run -0 --separate-stderr as alice srun -p nextgen -n1 echo one : -p quad -n1 echo two
    equals "$(sort <<<"$output" | xargs)" "one two"
}

@test "a scrontab entry is refused, or stored with the partition's defaults" {
    command -v scrontab >/dev/null || skip "this build of Slurm has no scrontab"
    mark_log
    table=$(printf '#SCRON -p nextgen -t 8-0\n@yearly true\n' | script)
    run ! as bob scrontab "$table"
    # scrontab shows a refusal's code, but drops its text.
    contains "$output" "Requested time limit is invalid"
    logged 'event=submit level=reject rule=max-time '
    equals "$(squeue --noheader --user=bob)" ""

    as bob scrontab "$(printf '#SCRON -p nextgen\n@yearly true\n' | script)"
    memory=$(field "$(squeue --noheader --user=bob --format=%i)" MinMemoryCPU)
    as bob scrontab -r
    equals "$memory" 4027M
}

@test "a refused update says why, where Slurm lets it" {
    slurm_is_at_least 23.02 || skip "before 23.02 an update can return only an error code"
    accepted alice --hold -p nextgen --wrap true
    refused max-time alice scontrol update "JobId=$job" TimeLimit=8-0
}

@test "an update of an array is refused for all of its tasks" {
    accepted alice --hold -p nextgen --array=1-3 -t 1:00:00 --wrap true
    as alice scontrol update "JobId=${job}_2" TimeLimit=2:00:00
    run ! as alice scontrol update "JobId=$job" TimeLimit=8-0
    equals "$(squeue -h --array --jobs="$job" --format=%l | sort | xargs)" "1:00:00 1:00:00 2:00:00"
}

@test "a job that is already over a limit can still be renamed, released and held" {
    accepted alice --hold "$LATER" -p nextgen --wrap true
    scontrol update "JobId=$job" TimeLimit=8-0
    as alice scontrol update "JobId=$job" JobName=renamed
    as alice scontrol release "$job"
    as alice scontrol hold "$job"
    equals "$(field "$job" JobName) $(field "$job" TimeLimit)" "renamed 8-00:00:00"
    equals "$(field "$job" Priority)" 0
}

@test "a job cannot give up its GPUs by an update and keep the cores reserved for them" {
    # shellcheck disable=SC2016  # the job expands them
    accepted alice --hold -p nextgen -N2 -n200 --gres=gpu:1 \
        --wrap 'echo "gpus=$SLURM_JOB_GPUS cores=$SLURM_JOB_CPUS_PER_NODE"'
    as alice scontrol update "JobId=$job" Gres=gpu:0 || true
    as alice scontrol release "$job"
    completes "$job"
    # Refusing the update and narrowing the job are both right.
    given=$(<"/home/alice/slurm-$job.out")
    [[ $given == gpus=[0-9]* ]] || equals "$given" 'gpus= cores=100(x2)'
}

@test "a GPU type that reads as Slurm's prefix is refused, and slurmctld lives" {
    refused gres-syntax alice sbatch -p nextgen -n200 --gpus-per-socket=gres:1 \
        --sockets-per-node=1 --wrap true
    accepted alice "$LATER" -p nextgen --wrap true
}

#!/usr/bin/env bats
# The sandbox itself, with no plugin: other tests can pass only through the policy.
# sandbox: --site osc-ascend --plugins none
# shellcheck disable=SC2154  # helpers.bash sets job and LATER

load helpers

teardown() {
    cancel_all_jobs
}

@test "bare Slurm sets no limit and no default" {
    accepted alice "$LATER" -p debug-nextgen -N17 --ntasks-per-node=120 -t 30-0 --wrap true
    accepted alice "$LATER" -p nextgen --array=0-1000 --wrap true
    equals "$(field "$job" TimeLimit)" UNLIMITED
    equals "$(field "$job" MinMemoryCPU)" ""
}

@test "bare Slurm gives a CPU-only job every core of its first node" {
    equals "$(as alice salloc -Q -p nextgen -N2 -n200 printenv SLURM_JOB_CPUS_PER_NODE)" 120,80
}

@test "bare Slurm gives a job more quad nodes than the policy would" {
    equals "$(as alice salloc -Q -p quad -N1-3 -n6 printenv SLURM_JOB_NUM_NODES)" 3
}

@test "every node that the policy counts exists, with its GPUs" {
    equals "$(sinfo --noheader -p nextgen --format='%D %c %m %G')" "250 120 483240 gpu:a100:2"
    equals "$(as alice srun -Q -p quad --gres=gpu:a100:4 printenv CUDA_VISIBLE_DEVICES)" 0,1,2,3
}

@test "slurmctld is not root, and knows each user's default account" {
    equals "$(stat -c %U "/proc/$(cluster pid)")" slurm
    accepted carol "$LATER" --wrap true
    equals "$(field "$job" Account)" medicine-demo
}

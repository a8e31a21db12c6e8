#!/usr/bin/env bats
# A job that Pawsey's rules have sized runs, and the replay of sites.bats notices a difference.
# sandbox: --nodes 1 --site pawsey --plugins job_submit,cli_filter,spank
# shellcheck disable=SC2154  # accepted sets $job

load helpers
load sites

teardown() {
    cancel_all_jobs
}

@test "a job on one GPU has its 8 cores, and can run a step on 4 of them" {
    accepted alice -p gpu --gpus=1 --wrap 'srun true && srun -c4 true'
    completes "$job" || fail "$(cat "/home/alice/slurm-$job.out")"
    equals "$(field "$job" NumCPUs)" 16
}

@test "a job with a GPU for each task starts every task" {
    # With one thread a core, Slurm 24.11 leaves this request pending, with or without a policy.
    accepted alice -p gpu -n2 --gpus-per-task=1 --threads-per-core=2 --wrap 'srun echo task'
    completes "$job" || fail "$(cat "/home/alice/slurm-$job.out")"
    equals "$(grep -cx task "/home/alice/slurm-$job.out")" 2
}

@test "a step in a shared job is refused memory of its own" {
    refused step-memory alice salloc -p gpu --gpus=1 srun --mem=8G true
}

@test "the replay fails on a verdict, a rule and a value that the controller does not share" {
    sed 's/1840M/1800M/; s/ 128G/ 127G/; s/needs-gpus/other-name/' "$SANDBOX_POLICY" >/tmp/other.yaml
    run -1 replay_tests /tmp/other.yaml
    contains "$output" 'expected "accept", got "reject"'
    contains "$output" 'expected "other-name", got "needs-gpus"'
    contains "$output" "memory_per_cpu is 1840 in Slurm, and 1800 in spolicy"
}

#!/usr/bin/env bats
# The site's own options, the job's environment, and nodes that stay up whatever the policy's state.
# sandbox: --site osc-ascend --plugins job_submit,cli_filter,spank
# shellcheck disable=SC2154,SC2016  # helpers.bash sets job, refusal and LATER; jobs expand variables

load helpers

setup() {
    cmp -s "$BATS_FILE_TMPDIR/policy.yaml" "$SANDBOX_POLICY" || use_policy <"$BATS_FILE_TMPDIR/policy.yaml"
}

setup_file() {
    cat >"$BATS_FILE_TMPDIR/policy.yaml" <<'END'
version: 1
partition_defaults: {default_memory_per_core: 1G}
partitions:
  nextgen: {env: {KIND: dual}, modules: {enforce_at_runtime: true}}
  quad: {env: {KIND: quad}}
options:
  scratch-size: {type: size, help: Scratch space for the job}
  urgent: {type: flag, help: Run it soon}
rules:
  - name: scratch
    when: given(option("scratch-size"))
    set: {comment: 'scratch=${option("scratch-size")}'}
  - name: urgent
    when: option("urgent")
    clamp: {time: {max: 5min}}
END
}

teardown() {
    cancel_all_jobs
    sed -i 's/\.so .*/.so/' "$SANDBOX_ETC/plugstack.conf"
}

# prints SBATCH_ARGUMENT...: runs a job and prints its output on one line.
prints() {
    accepted alice "$@" && completes "$job" && xargs <"/home/alice/slurm-$job.out"
}

@test "the site's options are in each client's --help" {
    for client in sbatch salloc srun; do
        run -0 as alice "$client" --help
        contains "$output" "--scratch-size=SIZE"
        contains "$output" "Scratch space for the job"
        contains "$output" "--urgent"
    done
}

@test "an option reaches the controller's rules from a command line or a #SBATCH line" {
    accepted alice "$LATER" --scratch-size=2048M --wrap true
    equals "$(field "$job" Comment)" scratch=2G
    accepted alice "$LATER" --export=NONE "$(printf '#!/bin/sh\n#SBATCH --urgent -t 60\n' | script)"
    equals "$(field "$job" TimeLimit)" 00:05:00
    for client in salloc srun; do
        equals "$(as alice "$client" -Q --scratch-size=3G sh -c 'squeue -h -j $SLURM_JOB_ID -o %k')" scratch=3G
    done
}

@test "a job's options reach its steps, and no job that it submits" {
    path=$(script <<'END'
#!/bin/bash
env | grep -c '^SLURM_SPANK_.*policy_'
for options in '' --scratch-size=5G; do
    squeue -h -o %k -j "$(sbatch --parsable --hold $options --wrap true)"
done
END
    )
    equals "$(prints --scratch-size=1G "$path")" "1 (null) scratch=5G"
}

@test "an option still counts when the job is updated" {
    accepted alice --hold --urgent -t 4 --wrap true
    as alice scontrol update "JobId=$job" TimeLimit=60
    equals "$(field "$job" TimeLimit)" 00:05:00
}

@test "the client refuses a value of the wrong type" {
    mark_log
    run ! as alice sbatch --scratch-size=lots --wrap true
    contains "$output" --scratch-size
    run ! logged event=submit
}

@test "plugstack.conf can name the options for a machine with no policy, and the controller checks them" {
    sed -i 's/$/ options=scratch-size flags=urgent/' "$SANDBOX_ETC/plugstack.conf"
    chmod 600 "$SANDBOX_POLICY"
    accepted alice "$LATER" --scratch-size=1G --urgent -t 60 --wrap true
    equals "$(field "$job" Comment) $(field "$job" TimeLimit)" "scratch=1G 00:05:00"
    mark_log
    run ! as alice sbatch --scratch-size=lots --wrap true
    logged 'event=submit level=reject '
    use_policy <"$BATS_FILE_TMPDIR/policy.yaml"
}

@test "a job has the variables of the partition that it runs in" {
    equals "$(KIND=mine prints -p nextgen --wrap 'echo $KIND; srun printenv KIND')" "dual dual"
    equals "$(as alice srun -Q -p quad printenv KIND)" quad
    equals "$(as alice salloc -Q -p quad srun printenv KIND)" quad
    equals "$(prints -p debug-quad --wrap 'echo ${KIND:-none}')" none
}

@test "of a list of partitions, the one that runs the job counts" {
    equals "$(prints -p nextgen,quad -w quad-1 --wrap 'echo $KIND')" quad
    equals "$(prints -p quad,nextgen -w dual-1 --wrap 'echo $KIND')" dual
    equals "$(as alice srun -Q -p nextgen,quad -w quad-1 printenv KIND)" quad
}

@test "a job that is moved, and each part of a heterogeneous one, has its own partition's variables" {
    accepted alice --hold -p nextgen --wrap 'echo $KIND'
    as alice scontrol update "JobId=$job" Partition=quad
    as alice scontrol release "$job"
    completes "$job"
    equals "$(<"/home/alice/slurm-$job.out")" quad
    equals "$(as alice srun -Ql -p nextgen printenv KIND : -p quad printenv KIND | sort | xargs)" "0: dual 1: quad"
    accepted alice -p nextgen : -p quad --wrap 'echo $KIND; srun --het-group=1 printenv KIND'
    within 60 has_left_queue "$job"
    equals "$(xargs <"/home/alice/slurm-$job.out")" "dual quad"
}

@test "a step keeps what the script has made of a variable" {
    equals "$(prints -p nextgen --wrap 'KIND=changed srun printenv KIND')" changed
}

@test "Lmod itself refuses a module with no version, only where the policy says so" {
    path=$(script <<'END'
#!/bin/bash
m=gcc
module load $m 2>/dev/null && echo loaded || echo refused
module purge
module load gcc/12.3.0 && echo "$LOADEDMODULES"
END
    )
    equals "$(prints -p nextgen "$path")" "refused gcc/12.3.0"
    equals "$(prints -p quad "$path")" "loaded gcc/12.3.0"
    equals "$(as alice srun -Q -p nextgen "$path" | xargs)" "refused gcc/12.3.0"
}

jobs_run_and_nodes_stay_up() {
    cluster restart slurmd-dual-1
    equals "$(prints -p nextgen -w dual-1 --wrap 'srun echo ran')" ran
    equals "$(as alice srun -Q -p nextgen -w dual-1 echo ran 2>&1)" ran
    equals "$(sinfo -h --Node --states=drain)" ""
}

@test "with the policy missing, jobs run and nodes stay up" {
    rm "$SANDBOX_POLICY"
    jobs_run_and_nodes_stay_up
}

@test "with the policy broken, jobs run and nodes stay up" {
    write_policy <<<'version: [1'
    jobs_run_and_nodes_stay_up
}

@test "with the policy unreadable, jobs run and nodes stay up" {
    write_policy 000 <<<'version: 1'
    jobs_run_and_nodes_stay_up
}

@test "with a pipe in the policy's place, jobs run and nodes stay up" {
    rm "$SANDBOX_POLICY"
    mkfifo -m 644 "$SANDBOX_POLICY"
    jobs_run_and_nodes_stay_up
}

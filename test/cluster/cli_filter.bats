#!/usr/bin/env bats
# What the cli_filter refuses, tells and rewrites on the login node.
# sandbox: --site osc-ascend --plugins job_submit,cli_filter,spank
# shellcheck disable=SC2154,SC2016  # helpers.bash sets job, refusal and LATER; jobs expand variables

load helpers

teardown() {
    cluster start
    cancel_all_jobs
    restore_policy
}

# at_terminal USER COMMAND_LINE: what the user sees.
at_terminal() {
    as "$1" script --quiet --return --command "$2" /dev/null | tr -d '\r'
}

refused_by_client() {
    refused "$@" && contains "$refusal" "cli_filter plugin terminated"
}

refused_by_controller() {
    mark_log
    refused "$@" && logged "event=submit level=reject rule=$1 "
}

# A slurm.conf with no cli_filter, as any user can make.
without_filter() {
    grep -v ^CliFilterPlugins "$SANDBOX_ETC/slurm.conf" >"$SANDBOX_ETC/unfiltered.conf"
    SLURM_CONF=$SANDBOX_ETC/unfiltered.conf "$@"
}

@test "with slurmctld stopped, a certain refusal comes at once, with its Try: line" {
    cluster stop
    for client in "sbatch --wrap true" "salloc true" "srun true"; do
        read -r command rest <<<"$client"
        # shellcheck disable=SC2086  # words
        refused_by_client gpu-reserve alice timeout 3 "$command" -p nextgen -N1 -n120 $rest
        equals "$(advice)" --ntasks=118
    done
}

same_answer() {
    local options filtered plain
    read -ra options <<<"$1"
    filtered=$(as alice sbatch "$LATER" "${options[@]}" --wrap true 2>&1 | sed '$d')
    plain=$(without_filter as alice sbatch "$LATER" "${options[@]}" --wrap true 2>&1 | sed '$d')
    [[ -n $plain ]] && equals "$filtered" "$plain"
}

@test "a refusal is in the controller's words" {
    each_case ascend-requests.tsv same_answer $'\treject'
}

@test "what depends on the default account or partition is left to the controller" {
    refused_by_controller medicine-dual-only carol sbatch -p quad --wrap true
    refused_by_controller gpu-reserve alice sbatch -N1 -n85 --wrap true
    refused_by_client medicine-dual-only carol sbatch -A medicine-demo -p quad --wrap true
}

@test "memory from the environment gives way to the command line, as it does in sbatch" {
    SBATCH_MEM_PER_NODE=9T accepted alice "$LATER" -p nextgen --mem-per-cpu=1G --wrap true
    SBATCH_MEM_PER_CPU=9T accepted alice "$LATER" -p nextgen --mem=1G --wrap true
    accepted alice "$LATER" -p nextgen --gpus=1 --mem=0 --wrap true
}

@test "a job for another cluster is left alone" {
    run ! as alice sbatch -M elsewhere -p nextgen -N1 -n120 --wrap true
    [[ $output != *gpu-reserve* ]]
    refused_by_client gpu-reserve alice sbatch -M ascend -p nextgen -N1 -n120 --wrap true
}

@test "a person at a terminal is told what will change" {
    run -0 at_terminal alice "sbatch $LATER -p nextgen --wrap true"
    contains "$output" "sbatch: memory: 4027M per core, the nextgen default"
    contains "$output" "sbatch: time: 01:00:00, the nextgen default"
    run -0 at_terminal alice "sbatch $LATER --wrap true"
    contains "$output" "memory: 10724M per core, the batch default"
}

@test "nothing is said into a pipe, with --quiet or with --parsable" {
    run -0 at_terminal alice "sbatch $LATER -p nextgen --wrap true | cat"
    [[ $output =~ ^Submitted\ batch\ job\ [0-9]+$ ]]
    run -0 at_terminal alice "sbatch $LATER -p nextgen --parsable --wrap true"
    [[ $output =~ ^[0-9]+$ ]]
    run -0 at_terminal alice "sbatch $LATER -p nextgen --quiet --wrap true"
    equals "$output" ""
}

@test "a warning is shown once, whichever side has the rule" {
    use_policy <<'END'
version: 1
rules:
  - {name: there, warn: From the controller.}
  - {name: here, at: client, warn: From the client.}
END
    run -0 at_terminal alice "sbatch $LATER --wrap true"
    equals "$(grep -c 'From the controller' <<<"$output") $(grep -c 'From the client' <<<"$output")" "1 1"
}

@test "the first part of a heterogeneous job is not taken for a whole job" {
    use_policy <<'END'
version: 1
rules:
  - {name: parts-only, when: not heterogeneous, reject: Only heterogeneous jobs.}
END
    accepted alice "$LATER" -n1 : -n1 --wrap true
    refused_by_controller parts-only alice sbatch --wrap true
}

@test "client rules read options that only the client sees" {
    use_policy <<'END'
version: 1
rules:
  - {name: no-sleep, at: client, when: option("wrap") == "sleep 9", reject: No sleeping.}
  - {name: no-pty, at: client, when: given(option("pty")), reject: No terminals.}
  - {name: no-hint, at: client, when: option("hint") == "memory_bound", reject: No such hint.}
END
    refused_by_client no-sleep alice sbatch --wrap "sleep 9"
    refused_by_client no-pty alice srun --pty true
    refused_by_client no-hint alice salloc --hint=memory_bound true
    accepted alice "$LATER" --hint=nomultithread --wrap "sleep 8"
    without_filter accepted alice "$LATER" --wrap "sleep 9"
}

@test "client rules rewrite options, --export and --wrap included" {
    use_policy <<'END'
version: 1
rules:
  - name: tidy
    at: client
    set:
      --export: ALL
      --wrap: echo first; ${option("wrap")}
      --comment: null
      --hint: nomultithread
      time: 7min
END
    MINE=exported accepted alice --export=NONE --comment=mine --mem=1G --wrap 'echo "$MINE"'
    completes "$job"
    equals "$(xargs <"/home/alice/slurm-$job.out")" "first exported"
    equals "$(field "$job" Comment) $(field "$job" TimeLimit)" " 00:07:00"
    equals "$(field "$job" ReqB:S:C:T)" '0:0:*:1'
}

@test "a client rule never adds a second kind of memory or CPU option" {
    use_policy <<'END'
version: 1
rules:
  - name: defaults
    at: client
    default: {memory_per_cpu: 2G, cpus_per_task: 3}
  - name: forced
    at: client
    when: job_name == "forced"
    set: {--mem-per-cpu: 5G}
END
    accepted alice "$LATER" --wrap true
    equals "$(field "$job" MinMemoryCPU) $(field "$job" CPUs/Task)" "2G 3"
    accepted alice "$LATER" --mem=1G --gpus=1 --cpus-per-gpu=2 --wrap true
    equals "$(field "$job" MinMemoryNode) $(field "$job" CPUs/Task)" "1G 1"
    accepted alice "$LATER" -J forced --mem=1G --wrap true
    equals "$(field "$job" MinMemoryCPU)" 5G
}

@test "steps meet only the rules that are marked for them" {
    use_policy <<'END'
version: 1
partition_defaults: {max_time: 10min}
rules:
  - {name: jobs-only, at: client, when: job_name == "a", reject: Not that name.}
  - name: steps-too
    at: client
    steps: true
    when: job_name == "b" and partition == "quad"
    reject: Not that name here.
END
    as alice salloc -Q -p quad srun -J a -t 20 true
    as alice salloc -Q -p nextgen srun -J b true
    refused_by_client steps-too alice salloc -Q -p quad srun -J b true
    refused_by_client jobs-only alice srun -J a true
}

@test "a multi-step job, a heterogeneous job and srun --pty all run" {
    accepted alice -p nextgen -n4 --wrap 'srun -n1 echo a; srun -n2 --mem=1G echo b; srun echo c'
    completes "$job"
    equals "$(xargs <"/home/alice/slurm-$job.out")" "a b b c c c c"
    accepted alice -p nextgen -n1 : -p quad -n2 --wrap 'srun echo one : echo two'
    within 60 has_left_queue "$job"
    equals "$(sort "/home/alice/slurm-$job.out" | xargs)" "one two two"
    run -0 at_terminal alice "srun -p nextgen --pty tty"
    contains "$output" /dev/pts/
}

@test "a scrontab entry is refused on the login node, in words" {
    command -v scrontab >/dev/null || skip "this build of Slurm has no scrontab"
    refused_by_client max-time bob scrontab "$(printf '#SCRON -p nextgen -t 8-0\n@yearly true\n' | script)"
    as bob scrontab "$(printf '#SCRON -p nextgen\n@yearly true\n' | script)"
    as bob scrontab -r
}

@test "a policy that the controller would call broken refuses nothing on the login node" {
    write_policy 666 <<'END'
version: 1
rules:
  - {name: nothing, reject: No jobs at all.}
END
    accepted alice "$LATER" -p nextgen --wrap true
}

#!/usr/bin/env bats
# The admin's tools against a real controller, slurmdbd and Lmod.
# sandbox: --site osc-ascend --plugins job_submit
# shellcheck disable=SC2154  # helpers.bash sets job and LATER

load helpers

setup_file() {
    cp "$SANDBOX_ETC"/{slurm,gres}.conf "$BATS_FILE_TMPDIR"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    cancel_all_jobs
    if ! cmp -s "$BATS_FILE_TMPDIR/slurm.conf" "$SANDBOX_ETC/slurm.conf"; then
        cp "$BATS_FILE_TMPDIR"/{slurm,gres}.conf "$SANDBOX_ETC"
        restart_cluster
    fi
    restore_policy
}

restart_cluster() {
    cluster stop slurmd
    cluster restart
    cluster start slurmd
}

# adopt_export [OPTION]...: merges the exported settings into slurm.conf, as an admin would.
adopt_export() {
    spolicy export slurm "$@" >exported
    sed -n 's|^\(PartitionName=[^ ]*\) \(.*\)|/^\1 /s/$/ \2/|p' exported >merge.sed
    {
        grep -m1 ^NodeName=DEFAULT exported || true
        grep ^Enforce exported
        sed 's/ Default=YES//' "$SANDBOX_ETC/slurm.conf" | sed -f merge.sed
    } >merged
    cp merged "$SANDBOX_ETC/slurm.conf"
}

limits_of() {
    spolicy -c "$1" show --json | jq -c '.partitions | sort_by(.name)[]
        | [.name, .max_time_minutes, .default_time_minutes, .max_nodes, .default_memory_per_core_mib]'
}

# has JOB FIELD VALUE
has() {
    [[ $(field "$1" "$2") == "$3" ]]
}

# accounted SINCE STATE COUNT: slurmdbd hears of jobs some seconds late.
accounted() {
    (($(sacct -anXP -S "$1" -E now+2days -o State | grep -c "$2") >= $3))
}

@test "the example agrees with the cluster that was made from it" {
    run -0 spolicy check --live
    contains "$output" "export sacctmgr"
}

@test "check --live finds nothing in an import, and then a node that is changed" {
    spolicy import >policy.yaml
    (($(wc -l <policy.yaml) < 30))
    run -0 spolicy -c policy.yaml check --live

    scontrol update NodeName=dual-200 Gres=gpu:a100:0
    sed -i '/^NodeName=quad-\[1-/s/RealMemory=[0-9]*/RealMemory=400000/' "$SANDBOX_ETC/slurm.conf"
    run -1 spolicy -c policy.yaml check --live
    contains "$output" "dual-200 is not like any node type. Unlike dual, it has gres/gpu 0, not 2."
    [[ $output != *quad* ]]

    cluster restart
    run -1 spolicy -c policy.yaml check --live
    contains "$output" "Unlike quad, they have memory 400000M, not 943712M."
}

@test "an imported policy refuses a job in the controller" {
    echo "PartitionName=short Nodes=dual-[1-2] MaxTime=30" >>"$SANDBOX_ETC/slurm.conf"
    cluster restart
    use_policy < <(spolicy import)
    refused max-time alice sbatch -p short -t 31 --wrap true
    refused node-fit alice sbatch -p short -N1 -n121 --wrap true
}

@test "check --live finds partitions, limits and a default partition that differ" {
    spolicy import >policy.yaml
    sed -i '/^PartitionName=debug-quad/d; s/ Default=YES//
        /^PartitionName=nextgen/s/Nodes=.*/Nodes=dual-[1-10] MaxTime=2-0/' "$SANDBOX_ETC/slurm.conf"
    echo "PartitionName=extra Nodes=dual-1 Default=YES" >>"$SANDBOX_ETC/slurm.conf"
    cluster restart
    run -1 spolicy -c policy.yaml check --live
    contains "$output" "Partition extra is in Slurm, and not in the policy."
    contains "$output" "Partition debug-quad is in the policy, and not in Slurm."
    contains "$output" "default partition is batch in the policy, and extra in Slurm."
    contains "$output" "nextgen: max_time is unlimited in the policy, and 2-00:00:00 in Slurm."
    contains "$output" "nextgen has 250 dual nodes in the policy, and 10 in Slurm."
}

@test "check --live finds each plugin that the policy needs and Slurm lacks" {
    cat >policy.yaml <<'EOF'
version: 1
options: {fast: {type: size, help: Fast disk}}
rules: [{name: early, at: client, when: time > 1d, warn: Long.}]
EOF
    sed -i /^JobSubmitPlugins/d "$SANDBOX_ETC/slurm.conf"
    cluster restart
    run -1 spolicy -c policy.yaml check --live
    for setting in JobSubmitPlugins CliFilterPlugins plugstack.conf; do
        contains "$output" "$setting lacks"
    done

    echo "include spank.d/*.conf" >plugstack.conf
    mkdir spank.d
    echo "optional /nowhere/spank_policy.so" >spank.d/policy.conf
    echo "PlugStackConfig=$PWD/plugstack.conf" >>"$SANDBOX_ETC/slurm.conf"
    cluster restart
    run -1 spolicy -c policy.yaml check --live
    [[ $output != *plugstack* ]]
}

@test "with the exported lines Slurm enforces the limits by itself, and import reads them back" {
    adopt_export
    sed -i /^JobSubmitPlugins/d "$SANDBOX_ETC/slurm.conf"
    sed -i '/^NodeName=dual.* Name=gpu/s/$/ Cores=0-119/; /^NodeName=quad.* Name=gpu/s/$/ Cores=0-87/' \
        "$SANDBOX_ETC/gres.conf"
    restart_cluster
    run -1 as alice sbatch -p nextgen -t 8-0 --wrap true
    run -1 as alice sbatch -p nextgen -N17 --wrap true
    accepted alice -p nextgen -N1 -n118 --wrap true
    equals "$(field "$job" TimeLimit) $(field "$job" MinMemoryCPU)" "01:00:00 4027M"
    completes "$job"

    spolicy import >policy.yaml
    equals "$(limits_of policy.yaml)" "$(limits_of "$SANDBOX_POLICY")"
    if slurm_is_at_least 24.05; then
        run -1 as alice sbatch -p nextgen -N1 -n119 -w dual-1 --wrap true
        accepted alice -p nextgen -N1 -n120 -w dual-1 --gpus=2 --wrap true
        contains "$(<policy.yaml)" "cores_reserved_per_gpu: 1"
    fi
}

@test "sacct's output replays with no refusal under the policy that admitted it" {
    sleep 1 # sacct selects by the second, and earlier tests' jobs had other policies
    start=$(date +%FT%T)
    for options in "-p nextgen -N2 -n200" "-p nextgen -N1 -n120 --gpus=2" "-p nextgen -n118 -t 7-0" \
        "-p quad -N2 -n3 --mem=900G" "-p quad --gres=gpu:a100:4 --mem-per-gpu=200G" \
        "-p nextgen --exclusive --gpus=1 --mem=0" "-p nextgen -n300 --mem-per-cpu=2G" \
        "-p debug-quad,debug-nextgen -c84" "--array=1-3 -c2" "-p nextgen --gpus=3 --cpus-per-gpu=50"; do
        read -ra words <<<"$options"
        accepted alice "$LATER" "${words[@]}" --wrap true
        accepted alice "${words[@]}" --job-name='a|b' --wrap true
    done
    accepted carol -p nextgen --wrap true
    within 90 accounted "$start" COMPLETED 13
    within 30 accounted "$start" PENDING 10

    for columns in JobID,JobName,User,Account,QOS,Partition,Submit,Elapsed,Timelimit,ReqTRES,AllocTRES \
        JobID,Partition,State,NNodes,ReqCPUS,ReqMem,Timelimit ALL; do
        sacct -aP -S "$start" -E now+2days -o "$columns" >trace
        [[ $columns != ALL ]] || sed -i 's/a|b/ab/g' trace
        run -0 spolicy replay --json trace
        equals "$(jq -c '[.accepted >= 23, .rejected, .skipped, .steps > 0]' <<<"$output")" \
            '[true,0,0,true]'
    done

    sed 's/max_time: 7d/max_time: 6d/' "$SANDBOX_POLICY" >"$SANDBOX_ETC/shorter.yaml"
    run -1 spolicy -c "$SANDBOX_ETC/shorter.yaml" replay --json trace
    equals "$(jq -c .rules <<<"$output")" '{"max-time":2}'
}

@test "import modules lists what Lmod knows, which is what MODULEPATH holds" {
    # shellcheck disable=SC2016  # alice's shell expands it
    run -0 as alice bash -c 'test -x "$LMOD_CMD" && MODULEPATH=/opt/modulefiles spolicy import modules'
    contains "$output" $'gcc/12.3.0\ngcc/13.2.0\n'
    equals "$output" "$(spolicy import modules /opt/modulefiles)"
}

@test "explain takes a user's default account from slurmdbd, and does without when it is down" {
    run -1 spolicy explain --user carol -- -p quad
    contains "$output" medicine-demo
    run -0 spolicy explain --user alice -- -p quad
    cluster stop slurmdbd
    run timeout 10 spolicy explain --user carol -- -p quad
    cluster start slurmdbd
    equals "$status" 0
    [[ $output != *error* ]]
}

@test "with the exported totals, a job past running_jobs pends and one past submitted_jobs is refused" {
    printf 'version: 1\nlimits: {user: {cores: 8, gpus: 2, running_jobs: 2, submitted_jobs: 3}}\n' >policy.yaml
    spolicy -c policy.yaml export sacctmgr | sh -e
    cluster restart
    for _ in 1 2; do
        accepted bob -p nextgen --wrap "sleep 60"
        within 30 has "$job" JobState RUNNING
    done
    accepted bob -p nextgen --wrap "sleep 60"
    within 30 has "$job" Reason QOSMaxJobsPerUserLimit
    run -1 as bob sbatch -p nextgen --wrap true
    contains "$output" QOSMaxSubmitJobPerUserLimit

    run -0 spolicy -c policy.yaml check --live
    [[ $output != *"export sacctmgr"* ]]
    run -1 spolicy check --live
    contains "$output" "limits.user.running_jobs is 256 in the policy, and 2 in QOS normal."
    contains "$output" "limits.user.gpus is 96 in the policy, and 2 in QOS normal."
    spolicy export sacctmgr | sh -e
    run -0 spolicy check --live
    [[ $output != *"export sacctmgr"* ]]
}

@test "with --qos the totals count a user's jobs in every partition and QOS" {
    printf 'version: 1\nlimits: {user: {submitted_jobs: 2}}\n' >policy.yaml
    spolicy -c policy.yaml export sacctmgr --qos totals | sh -e
    sacctmgr -i add qos other
    sacctmgr -i modify user carol set qos+=other
    adopt_export --qos totals --release 22.05
    cluster restart
    accepted carol "$LATER" -A physics -p nextgen --wrap true
    accepted carol "$LATER" -A physics -p quad --qos other --wrap true
    run -1 as carol sbatch "$LATER" -A physics -p batch --wrap true
    contains "$output" QOSMaxSubmitJobPerUserLimit
}

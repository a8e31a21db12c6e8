#!/usr/bin/env bats
# spolicy explain

load helpers

ascend() {
    spolicy -c "$EXAMPLES/osc-ascend" explain --default-account physics "$@"
}

@test "a refusal has every violation, one Try line and the help, in that order" {
    printf '#!/bin/bash\n#SBATCH -N1\nmodule load gcc\n' >job.sh
    run -1 ascend -- -p nextgen -n120 job.sh
    equals "${lines[1]}" "  A CPU-only job in nextgen can use 118 of a node's 120 cores; 2 are kept for its GPUs. You asked for 120. [gpu-reserve]"
    equals "${lines[2]}" "  Try: --ntasks=118"
    contains "${lines[3]}" 'Line 3: "module load gcc" needs a version'
    equals "${lines[4]}" "  Help: oschelp@osc.edu"
    run -1 ascend --json -- -p nextgen -n120 job.sh
    json '[.verdict, (.findings[] | .rule, .level, .try), .changes]' \
        '["reject","gpu-reserve","reject","--ntasks=118","module-version","reject",null,{}]'
}

@test "an exempt user is told apart from one whose job passes" {
    echo '{version: 1, exempt: [carol], partitions: {cpu: {max_cpus: 4}}}' >policy.yaml
    run -0 spolicy -c policy.yaml explain --user carol -- -p cpu -n8
    contains "$output" "The policy exempts this user."
    run -0 spolicy -c policy.yaml explain --user dave -- -p cpu -n4
    [[ $output != *exempts* ]]
    run -1 spolicy -c policy.yaml explain --user dave -- -p cpu -n8
}

@test "each change has its reason" {
    run -0 ascend -- -p nextgen
    contains "$output" "memory_per_cpu: 4027M, the nextgen default [memory]"
    run -0 ascend --json -- -p quad,nextgen -N1 -n86
    json '[.changes.partition, .dropped[0].partition, .dropped[0].rule]' '["nextgen","quad","gpu-reserve"]'
}

@test "a GPU that Slurm would add anyway has its own reason" {
    run -0 ascend -- -p nextgen -n200 --gpus=1
    contains "$output" "gpus: 1 -> 2, Slurm gives it a GPU on each node that it needs"
}

@test "the hours are the most that any layout and all array tasks can use" {
    run -0 ascend --json -- -p nextgen -N2 -n8 --gpus-per-node=2 -t 90 --array=1-10
    json '[.core_hours, .gpu_hours]' '[120,60]'
    run -0 ascend --json -- -p nextgen -n40 --gres=gpu:1
    json '[.core_hours, .gpu_hours]' '[40,16]'
    run -0 ascend --json -- -p nextgen --exclusive --gpus=1
    json '[.core_hours, .gpu_hours]' '[120,2]'
}

@test "the rules that fired are listed with the values that made them fire" {
    run -1 ascend -- -A medicine-demo -p quad
    contains "$output" "medicine-dual-only in quad: account = medicine-demo, partition = quad"
    run -0 ascend --date "10 March 2025" --json
    json '[.fired[].rule, .changes.admin_comment]' '["early-user","early-user"]'
}

@test "SBATCH variables count, and #SBATCH lines that sbatch ignores are named" {
    printf '#!/bin/bash\n#SBATCH -p quad\ndate\n#SBATCH -N99\n' >job.sh
    SBATCH_PARTITION=nextgen run -0 ascend --json -- job.sh
    json .changes.memory_per_cpu 4027M
    json '.notes[0]' "sbatch ignores the #SBATCH in line 4 and any later one, because line 3 is a command."
}

@test "a heterogeneous job is refused if any component is" {
    run -1 ascend --json -- -p nextgen : -p quad -N3
    json '[.verdict, .components[].verdict, .findings[].rule]' '["reject","accept","reject","max-nodes"]'
}

@test "what sbatch itself would refuse exits 2 with the cause" {
    printf '#!/bin/bash\r\ndate\r\n' >dos.sh
    echo date >bare.sh
    run -2 ascend -- dos.sh
    contains "$output" "DOS line breaks"
    run -2 ascend -- bare.sh
    contains "$output" "#!"
    run -2 ascend -- missing.sh
    run -2 ascend -- --mem=lots
    contains "$output" '"lots" is not a valid value for --mem'
    run -2 ascend -p nextgen
    contains "$output" 'go after a "--"'
}

@test "a user's bytes reach neither the terminal nor the JSON raw" {
    policy <<<$'rules:\n- name: r\n  set: {comment: "${job_name}"}'
    run -0 spolicy explain -- -J $'\e[2J\xff'
    contains "$output" 'comment: \x1b[2J\xff'
    run -0 spolicy explain --json -- -J $'\e[2J\xff'
    json .changes.comment '\x1b[2J\xff'
}

@test "a client rule's changes are shown too" {
    policy <<<'rules: [{name: r, at: client, when: given(option("wrap")), set: {--export: NONE, --time: 5}}]'
    run -0 spolicy explain --json -- --wrap true
    json .changes '{"time":"00:05:00","--export":"NONE"}'
}

@test "--command takes the same words as a test's command" {
    policy <<'EOF'
rules:
  - {name: by-hand, when: interactive, warn: By hand.}
  - {name: by-cron, when: cron, warn: By cron.}
  - {name: in-a-job, at: client, steps: true, when: step, warn: In a job.}
EOF
    for pair in sbatch: salloc:by-hand srun:by-hand scrontab:by-cron step:in-a-job; do
        run -0 spolicy explain --json --command "${pair%:*}" -- -n1
        json '[.findings[].rule] | join(" ")' "${pair#*:}"
    done
    run -2 spolicy explain --command qsub -- -n1
    contains "$output" "--command takes"
}

@test "a partition is said to be dropped only for what refuses the job there" {
    policy <<'EOF'
partitions: {a: {max_time: 1h}, b: {}}
rules: [{name: note, when: partition == "a", warn: Busy.}]
EOF
    run -0 spolicy explain --json -- -p a,b -t 90
    json '[.dropped[].rule]' '["max-time"]'
}

@test "a dropped partition is named, and is not blamed for a dropped QOS" {
    policy <<'EOF'
partitions: {a: {max_time: 1h}, b: {}}
rules: [{name: no-high, when: qos == "high", reject: Not high.}]
EOF
    run -0 spolicy explain -- -p a,b -t 90
    contains "$output" "Dropped a: "
    for partition in "" --partition=b; do
        run -0 spolicy explain -- ${partition:+"$partition"} -q normal,high
        contains "$output" "Dropped from a list: Not high."
        contains "$output" "normal,high -> normal, the members that take the job"
    done
}

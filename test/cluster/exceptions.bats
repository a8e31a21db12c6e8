#!/usr/bin/env bats
# Exceptions, and rules that read the script, the environment and Slurm's own tables.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets job and said

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
CliFilterPlugins=policy
NodeName=n[1-6] CPUs=16 RealMemory=32000
PartitionName=main Nodes=n[1-4] DefMemPerCPU=500 Default=YES
PartitionName=side Nodes=n[5-6] DefMemPerCPU=500 MaxTime=4:00:00
EOF
    policy <<'EOF'
version: 1
partitions: {main: {max_time: 12h}}
rules:
  - {name: one-node, when: nodes > 1, reject: One node.}
  - {name: named, when: job_name == "told", log: "${user} asked for ${time}"}
  - {name: viewer, when: env("VIEWER") == "on" and time > 1h, reject: An hour.}
  - {name: solver, when: script_lines matches "\s*solver\b.*" and tasks > 2, reject: Two tasks.}
  - name: half
    when: partition == "side" and time > slurm_partition.max_time / 2
    reject: Half of ${slurm_partition.max_time}.
EOF
    etc_file policy.d/1.yaml <<<'exceptions: [{name: t1, users: [alice], waive: [max-time, one-node],
        when: time <= 3d, reason: A review.}]'
    etc_file policy.d/2.yaml <<<'exceptions: [{name: t2, groups: [staff], waive: [one-node]}]'
    start
}

@test "an exception lifts a check and a rule for its holder, and each use is logged" {
    mark_log
    accepts '-t 60'
    run ! logged event=exception
    accepts '-t 2-0 -N2'
    equals "$said" "$job"
    logged 'event=exception exception=t1 rule=max-time uid=[0-9]+ partition=main .* reason="A review."'
    logged 'event=exception exception=t1 rule=one-node '
    refuses '-t 4-0' max-time
    who=carol refuses '-t 2-0' max-time
    who=carol refuses -N2 one-node
    who=bob accepts -N2
}

@test "an exception holds on update, within its condition" {
    accepts '-t 60'
    mark_log
    updates TimeLimit=2-0 TimeLimit=2-00:00:00
    logged 'event=exception exception=t1 rule=max-time '
    keeps TimeLimit=4-0 TimeLimit=2-00:00:00
}

@test "log writes a line, and tells the user nothing" {
    accepts '-J told -t 5'
    equals "$said" "$job"
    logged 'event=log rule=named .* message="alice asked for 00:05:00"'
}

@test "rules about the environment and the script hold on update too" {
    refuses '--export=ALL,VIEWER=on -t 90' viewer
    accepts '--export=ALL,VIEWER=on -t 30'
    keeps TimeLimit=90 TimeLimit=00:30:00

    { echo '#!/bin/sh' && seq -f 'echo step %g' 220000 && echo '  solver in.dat'; } >/tmp/solve.sh
    script=/tmp/solve.sh refuses '-N1 -n3' solver
    script=/tmp/solve.sh accepts '-N1 -n2'
    keeps NumTasks=3 NumTasks=2
}

@test "under hardware: slurm, the client leaves a limit to the controller" {
    mark_log
    who=carol refuses '-p main -t 2-0' max-time
    logged 'event=submit level=reject rule=max-time '
}

@test "a rule follows a partition that is changed with scontrol" {
    refuses '-p side -t 150' half
    contains "$said" "Half of 04:00:00."
    scontrol update PartitionName=side MaxTime=6:00:00
    within 10 accepts '-p side -t 150'
}

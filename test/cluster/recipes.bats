#!/usr/bin/env bats
# Recipes of the manual that rest on what Slurm itself does, and rules that read its accounts.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets job and said

load own_cluster

# recipe HEADING KIND: the first block of that kind under that heading of the cookbook.
recipe() {
    awk -v heading="## $1" -v opening="\`\`\`$2" '
        $0 == heading { found = 1 }
        inside && /^```/ { exit }
        inside { print }
        found && $1 == opening { inside = 1 }' /src/doc/cookbook.md
}

setup_file() {
    new_cluster
    accounting
    conf <<'EOF'
NodeName=n[1-3] CPUs=8 RealMemory=16000
PartitionName=entry Nodes=n1 DefMemPerCPU=500 Default=YES
PartitionName=chem Nodes=n2 DefMemPerCPU=500 MaxTime=1:00:00 AllowAccounts=chemistry
PartitionName=open Nodes=n3 DefMemPerCPU=500 MaxTime=2:00:00
EOF
    policy <<<'version: 1'
    start
}

teardown() {
    cancel_all_jobs
}

has_interactive_jobs() {
    equals "$(squeue --noheader --qos=interactive | wc -l)" "$1"
}

@test "a QOS caps each user's interactive jobs, and no batch job" {
    title="A cap on interactive jobs"
    recipe "$title" sh | sed 's/^sacctmgr/& -i/' | bash -e
    recipe "$title" yaml | use_policy
    within 10 as alice srun --test-only true
    for _ in 1 2; do
        as alice salloc "$LATER" --no-shell &>/dev/null 3>&- &
    done
    within 15 has_interactive_jobs 2
    run ! as alice salloc "$LATER" -q normal --no-shell
    contains "$output" QOSMaxSubmitJobPerUserLimit
    accepts '' QOS=normal
}

@test "a table that cron breaks leaves the old balances in force" {
    etc_file balances.csv <<<$'name,hours_left\nphysics,0'
    recipe "A project that is out of hours" yaml | use_policy
    refuses '' out-of-hours
    mark_log
    etc_file balances.csv <<<$'name,hours_left\nphysics,ERROR'
    within 5 logged event=load-failed
    refuses '' out-of-hours
    etc_file balances.csv <<<'name,hours_left'
    within 5 accepts ''
}

@test "select passes over a partition that the job's account cannot use" {
    use_policy <<'EOF'
version: 1
rules:
  - name: shortest
    select: {first: slurm_partitions, order_by: max_time, where: time <= row.max_time}
    set: {partition: "${row.name}", comment: "${slurm_association.account}/${slurm_qos.name}"}
EOF
    accepts '-t 30' Partition=open Comment=physics/normal
    who=bob accepts '-t 30' Partition=chem Comment=chemistry/normal
}

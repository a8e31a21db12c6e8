#!/usr/bin/env bats
# What happens where the view cannot be had, or only in part.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets said

load own_cluster

setup() {
    new_cluster
    conf <<'EOF'
NodeName=elm[1-4] CPUs=16 RealMemory=64000 Gres=gpu:2
PartitionName=gpu Nodes=ALL DefMemPerCPU=1000 Default=YES
EOF
    gres <<<'NodeName=elm[1-4] Name=gpu File=/dev/gpu[0-1]'
    policy <<<'{version: 1, partitions: {gpu: {cores_reserved_per_gpu: 2, max_time: 1h}}}'
}

is_listening() {
    [[ -n $(ss -Hltn "sport = :6817") ]]
}

# Only the controller's own slurm.conf gives an address at which it does not listen.
start_deaf_to_itself() {
    conf <<<$'CommunicationParameters=NoCtldInAddrAny\nMessageTimeout=2'
    write_slurm_conf policy
    sed 's/sandbox(127.0.0.1)/sandbox(127.0.0.2)/' "$SANDBOX_ETC/slurm.conf" | etc_file deaf.conf
    setpriv --reuid=slurm --regid=slurm --init-groups \
        env SLURM_CONF="$SANDBOX_ETC/deaf.conf" slurmctld -D </dev/null &>/dev/null 3>&- &
    echo $! >/run/slurmctld.pid
    within 30 is_listening
}

@test "with no view sbatch tries again, and after 10 s the policy alone judges" {
    start_deaf_to_itself
    local start=$SECONDS
    accepts '-n2' TimeLimit=01:00:00
    contains "$said" "temporarily unable to accept job"
    ((SECONDS - start >= 9))
    refuses '-t 2:00:00' max-time
    equals "$(grep -c event=no-view "$(cluster log)")" 1
    equals "$(grep -c event=view-failed "$(cluster log)")" 1
}

@test "a policy that only audits makes no job wait for the view" {
    policy <<<'{version: 1, mode: audit, partitions: {gpu: {max_time: 1h}}}'
    start_deaf_to_itself
    accepts '-n2'
    equals "$said" "$job"
}

@test "nodes that Slurm hides give no verdict, and check --live says why" {
    conf <<<'PrivateData=jobs'
    start
    ! slurm_is_at_least 23.02 || skip "only 22.05 hides cloud nodes"
    accepts '-N1 -n8'
    refuses '-t 2:00:00' max-time
    run -0 spolicy check --live
    contains "$output" "Slurm does not show 4 of its nodes."
    contains "$output" "PrivateData=cloud"
}

@test "a reconfigure can take the plugin out and put it back" {
    start
    for _ in 1 2 3; do
        write_slurm_conf ''
        timeout 20 scontrol reconfigure
        within 15 accepts '-N1 -n16'
        write_slurm_conf policy
        timeout 20 scontrol reconfigure
        within 15 refuses '-N1 -n16' gpu-reserve
    done
}

#!/usr/bin/env bats
# "spolicy explain" reads a command line, its variables and its script as sbatch does.
# sandbox: --no-cluster

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
Licenses=sim:20,cad:20
NodeName=c[1-4] Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=64000 Gres=gpu:a100:4 Features=fast,big
PartitionName=cpu Nodes=c[1-4] Default=YES
PartitionName=gpu Nodes=c[1-4]
EOF
    gres <<<'NodeName=c[1-4] Name=gpu Type=a100 File=/dev/gpu[0-3]'
    /src/test/cluster/sbatch_agreement.py policy | policy
    start
}

@test "rules see the same job in explain as in the controller, on random requests" {
    mkdir -m 777 /tmp/drawn
    run-as alice env --chdir=/tmp/drawn /src/test/cluster/sbatch_agreement.py \
        "${SEED:-1}" "${REQUESTS:-150}" </dev/null
}

# agrees VERDICT ARGUMENT...: sbatch and explain both accept (0) or both refuse (1).
agrees() {
    local status=0
    as alice env --chdir=/tmp spolicy explain -- "${@:2}" >/dev/null || status=$?
    equals "$status" "$1" || return
    status=0
    submit "$LATER" "${@:2}" || status=$?
    equals "$status" "$1"
}

@test "explain gives sbatch's verdict on other systems' lines and on odd spellings" {
    local status=0
    policy <<'EOF'
version: 1
default_partition: cpu
partitions: {cpu: {max_time: 3h, max_nodes: 1}}
rules: [{name: quiet, when: '"END" in mail_type', reject: No mail at the end.}]
EOF
    start_afresh
    cd /tmp
    printf '#!/bin/sh\ndate\n#PBS -l walltime=4:00:00\n' >torque.sh
    printf '#!/bin/sh\n#SBATCH -t5\n#BSUB -W 200\n' >lsf.sh
    agrees 1 torque.sh
    agrees 0 --ignore-pbs torque.sh
    agrees 1 lsf.sh
    agrees 0 -t5 lsf.sh
    agrees 0 --nodes=-3 job.sh
    agrees 0 -w c2,c2 job.sh
    agrees 1 -w c1,c2 job.sh
    # Releases differ in whether the second replaces the first.
    submit "$LATER" --mail-type=END --mail-type=FAIL job.sh || status=$?
    agrees "$status" --mail-type=END --mail-type=FAIL job.sh
}

@test "explain sees the hosts of an arbitrary distribution as sbatch sends them" {
    local hosts seen
    policy <<'EOF'
version: 1
rules: [{name: show, warn: "<${nodelist} ${required_nodes} ${nodes} ${max_nodes} ${tasks}>"}]
EOF
    start_afresh
    for hosts in c1,c1,c2 c2,c1,c2 c2,c1 'c[1-2],c1'; do
        submit "$LATER" -m arbitrary -w "$hosts" /tmp/job.sh
        # shellcheck disable=SC2154  # submit sets it
        seen=$(grep -o '<.*>' <<<"$said")
        contains "$(as alice spolicy explain -- -m arbitrary -w "$hosts" /tmp/job.sh)" "$seen"
    done
}

@test "explain refuses --nodes beside an arbitrary distribution where sbatch does" {
    if submit "$LATER" -N2 -m arbitrary -w c1,c2 /tmp/job.sh; then
        agrees 0 -N2 -m arbitrary -w c1,c2 /tmp/job.sh
    else
        contains "$said" "--nodes is incompatible"
        run -2 as alice spolicy explain -- -N2 -m arbitrary -w c1,c2 /tmp/job.sh
        contains "$output" "cannot be given together"
    fi
}

#!/usr/bin/env bats
# Rules read a job's fields as Slurm will, and what they write reaches the job.
# sandbox: --no-cluster
# shellcheck disable=SC2154  # own_cluster.bash sets job and said

load own_cluster

setup_file() {
    new_cluster
    conf <<'EOF'
Licenses=solver:100
NodeName=n[1-4] Sockets=2 CoresPerSocket=8 ThreadsPerCore=1 RealMemory=32000 Gres=gpu:2 Features=fast
PartitionName=main Nodes=n[1-4] DefMemPerCPU=500 Default=YES
EOF
    gres <<<'NodeName=n[1-4] Name=gpu File=/dev/gpu[0-1]'
    policy <<'EOF'
version: 1
rules:
  - {name: seats, when: license_count("solver") > 6, reject: Six at most.}
  - {name: retired, when: wckey == "done", reject: That project is over.}
  - {name: arrays, when: array_size > 20, reject: Twenty at most.}
  - {name: broken, when: '"n3" in required_nodes', reject: Not n3.}
  - {name: logs, when: 'within(output, "/home") or within(input, "/home")', reject: Not at home.}
  - {name: fabric, when: switches > 3 or network == "all", reject: Too wide.}
  - {name: origin, when: job_name == "origin", set: {comment: "${alloc_node}"}}
  - {name: near, when: job_name == "near", default: {switches: 1, switch_wait: 2min}}
  - name: all
    when: job_name == "all"
    set:
      nodelist: n2
      work_dir: /var/tmp
      output: out
      input: /etc/hosts
      constraint: fast
      batch_features: fast
      contiguous: true
      delay_boot: 3min
      cpu_freq_max: high
      cpu_freq_gov: userspace
      site_factor: 7
      priority: 1234
      sharing: user
      network: one
      tres_freq: gpu:low
      array_throttle: 2
      env.FROM_POLICY: "a,b"
      env.UNWANTED: null
      script_header: echo first
      script_footer: echo last
    add: {gres_flags: enforce-binding, job_flags: [spread-job, kill-on-invalid-dep]}
EOF
    start
}

@test "a licence counts in each spelling, as it does for Slurm" {
    accepts '-L solver:+6' 'Licenses=solver*6'
    for options in '-L solver:+7' "-L 'solver: 7'" "-L 'solver:3;solver:4'" '-L solver:-4294967289'; do
        refuses "$options" seats
    done
}

@test "licences for each task count too" {
    sbatch --tres-per-task=cpu=1 --usage &>/dev/null || skip "this release has no --tres-per-task"
    refuses '-n4 --tres-per-task=license/solver=2' seats
    # Slurm itself takes them only where slurmdbd tracks the licence.
    submit_options '-n3 --tres-per-task=license/solver=2' --test-only || true
    [[ $said != *'[seats]'* ]]
}

@test "an array, a wckey and a host count in each spelling" {
    accepts '--array=1%2,+2-20'
    equals "$(squeue --noheader --array --jobs="$job" | wc -l)" 20
    refuses '--array=1%2,+2-21' arrays
    refuses '--wckey=Done' retired
    refuses '-w n[2-4]' broken
    accepts '-w n[1-2]'
}

@test "a file's name counts as the path that Slurm will open" {
    refuses '-D /home/alice -o log' logs
    refuses '-i /tmp/../home/data' logs
    accepts '-D /tmp'
    updates StdOut=log
    keeps WorkDir=/home/alice WorkDir=/tmp
}

@test "the controller tells rules where a job comes from" {
    accepts '-J origin'
    has "Comment=$(field AllocNode:Sid | cut -d: -f1)"
}

@test "an update keeps switches that were typed, and is judged on new ones" {
    accepts '-J near' 'Switches=1@00:02:00'
    accepts '-J near --switches=2@1'
    updates NumTasks=2 'Switches=2@00:01:00'
    keeps Switches=4 'Switches=2@*'
    updates Switches=3 'Switches=3@*'
    keeps Network=all '!Network=all'
}

@test "all that a rule writes reaches the job, and stays through an update" {
    local wanted=(
        ReqNodeList=n2 WorkDir=/var/tmp StdOut=/var/tmp/out StdIn=/etc/hosts BatchFeatures=fast
        Contiguous=1 DelayBoot=00:03:00 Priority=1234 Network=one TresFreq=gpu:low ArrayTaskThrottle=2
    )
    printf '#!/bin/sh\n#SBATCH -J all\n\necho middle' >/tmp/all.sh
    script=/tmp/all.sh accepts '--gpus=1 -a 1-4 --export=ALL,UNWANTED=1' "${wanted[@]}"
    updates TimeLimit=5 "${wanted[@]}"
    # Releases differ in what they put between these, and in how they spell the third.
    for part in CPU_max_freq=High GresEnforceBind=Yes nInvalidDependent=Yes SpreadJob=Yes; do
        contains "$(scontrol show job "$job")" "$part"
    done

    run -0 scontrol write batch_script "$job" -
    equals "$(grep -v '^$' <<<"$output" | paste -sd'|')" \
        '#!/bin/sh|#SBATCH -J all|echo first|echo middle|echo last'
    run -0 tr '\0' '\n' <"$(find /var/spool/slurmctld -path "*job.$job/environment")"
    contains "$output" FROM_POLICY=a,b
    [[ $output != *$'\n'UNWANTED=* ]]
}

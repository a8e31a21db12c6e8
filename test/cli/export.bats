#!/usr/bin/env bats
# What Slurm makes of the exports is in test/cluster/tools.bats.
# shellcheck disable=SC2016  # some texts look like expansions on purpose

load helpers

ascend() {
    spolicy -c "$EXAMPLES/osc-ascend" export "$@"
}

@test "Ascend's page has its limits, its nodes, its totals and its rules" {
    run -0 ascend docs
    equals "${lines[0]}" "# Scheduling policy of ascend"
    contains "$(squeezed)" "| nextgen | 7-00:00:00 | 01:00:00 | 16 | 4027M |"
    contains "$(squeezed)" "| 120 | 118 | 483240M (471.91G) | 2 a100 |"
    contains "$(squeezed)" "| 88 | 84 | 943712M (921.59G) | 4 a100 |"
    contains "$(squeezed)" "| Per user | 5,632 | 96 | 256 | 1,000 |"
    contains "$(squeezed)" "| Per account | 5,632 | 96 | 512 | |"
    contains "$output" "must give the version"
    contains "$output" "2025-03-03 until 2025-03-31 "
}

@test "the page keeps a policy's text as text" {
    policy <<'EOF'
cluster: "<b>x</b>"
help: "- [mail](javascript:alert(1))"
partitions:
  a: {description: "one | two\n# *three* `four` &amp; snake_case _five_"}
EOF
    run -0 spolicy export docs
    contains "$output" 'of \<b\>x\</b\>'
    contains "$output" '\- \[mail\](javascript:alert(1))'
    contains "$output" '| one \| two \# \*three\* \`four\` \&amp; snake_case \_five\_ |'
}

@test "the page lists the site's options and its rules, but none that only audits" {
    policy <<'EOF'
options:
  gpu-mem: {type: size, help: Memory of each GPU}
rules:
  - {name: closed, when: 'account == "old"', reject: "Project ${account} is closed."}
  - {name: soon, when: 'account == "new"', reject: Not yet., mode: warn}
  - {name: quiet, when: 'account == "any"', reject: Never seen., mode: audit}
EOF
    run -0 spolicy export docs
    contains "$(squeezed)" '| \--gpu-mem | a size | Memory of each GPU |'
    contains "$(squeezed)" '| closed | refuses | Project \<account\> is closed. |'
    contains "$(squeezed)" '| soon | warns | Not yet. |'
    lacks "$output" quiet
}

@test "slurm.conf lines hold each partition's limits and defaults" {
    run -0 ascend slurm
    contains "$output" \
        "PartitionName=nextgen DefaultTime=01:00:00 MaxTime=7-00:00:00 MaxNodes=16 DefMemPerCPU=4027"
    contains "$output" "PartitionName=batch Default=YES "
}

@test "RestrictedCoresPerGPU is written only for a release that has it" {
    contains "$(ascend slurm --release 24.05)" "RestrictedCoresPerGPU=1"
    lacks "$(ascend slurm --release 23.11.10)" "RestrictedCoresPerGPU"
    run -2 ascend slurm --release latest
}

@test "cores become Slurm's CPUs on nodes with threads" {
    policy <<'EOF'
node_types: {smt: {cores: 8, threads_per_core: 2}}
partitions: {a: {nodes: [smt], default_memory_per_core: 4G, whole_nodes: force}}
limits: {user: {cores: 100}}
EOF
    contains "$(spolicy export slurm)" "PartitionName=a DefMemPerCPU=2048 OverSubscribe=EXCLUSIVE"
    contains "$(spolicy export sacctmgr)" "MaxTRESPerUser=cpu=200"
}

@test "a limit that the policy only audits is not handed to Slurm" {
    policy <<<$'mode: audit\npartitions: {a: {max_time: 1h, max_nodes: 2}}'
    run -0 spolicy export slurm
    lacks "$output" MaxTime
    lacks "$output" MaxNodes
}

@test "a glob stays in a comment" {
    policy <<<'partitions: {"lab-*": {max_time: 1h}}'
    run -0 spolicy export slurm
    contains "$output" '# Each partition like "lab-*": MaxTime=01:00:00'
    lacks "$output" PartitionName
}

@test "the totals become two sacctmgr commands" {
    run -0 ascend sacctmgr
    equals "$(grep -v '^#' <<<"$output")" "$(printf 'sacctmgr -i modify qos where name=normal set %s\n' \
        "MaxTRESPerUser=cpu=5632,gres/gpu=96 MaxJobsPerUser=256 MaxSubmitJobsPerUser=1000" \
        "MaxTRESPerAccount=cpu=5632,gres/gpu=96 MaxJobsPerAccount=512")"
}

@test "--qos names a partition QOS, and takes nothing that a shell would act on" {
    contains "$(ascend sacctmgr --qos site)" $'add qos site\nsacctmgr -i modify qos where name=site '
    contains "$(ascend slurm --qos site)" "DefMemPerCPU=4027 QOS=site"
    for name in 'a;id' '$(id)' 'a b' -i ''; do
        run -2 ascend sacctmgr --qos "$name"
    done
}

@test "a policy with no totals gives no command" {
    policy </dev/null
    run -0 spolicy export sacctmgr
    lacks "$output" "sacctmgr -i"
}

@test "export needs a form that it knows" {
    run -2 ascend
    run -2 ascend pdf
    contains "$output" "docs, slurm and sacctmgr"
}

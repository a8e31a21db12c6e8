#!/usr/bin/env bats
# A cluster that runs the first release takes this one. Each test goes on from the one before.
# sandbox: --site osc-ascend --plugins job_submit,cli_filter,spank --nodes 1
# shellcheck disable=SC2154  # helpers.bash sets job and LATER

load helpers

FIRST_RELEASE=1da5b5f724f4174695332a3d765b565642a57c26

# Alice's sbatch options, her update, and whether the policy allows it.
UPDATES=(
    '-p nextgen -t 5:00:00|TimeLimit=6:00:00|allowed'
    '-p nextgen -t 5:00:00|TimeLimit=8-0|refused'
    '-p nextgen -t 5:00:00|Partition=debug-nextgen|refused'
    '-p nextgen -n4|Partition=quad|allowed'
    '-p nextgen -n4 --mem-per-cpu=1G|Partition=quad|allowed'
    '-p nextgen -N2|NumNodes=17|refused'
    '-p nextgen -n200|TimeLimit=30|allowed'
    '-p nextgen -N1 -n120 --gres=gpu:1|Gres=gpu:0|refused'
    '-p nextgen --array=1-3|JobName=renamed|allowed'
)

checkout_git() {
    git -C /src -c safe.directory=/src "$@"
}

build_first_release() {
    mkdir /tmp/first
    cd /tmp/first || return
    checkout_git archive "$FIRST_RELEASE" | tar -x
    autoreconf -fi
    ./configure -q --with-slurm="$SANDBOX_SLURM_PREFIX" --with-slurm-confdir=/etc/slurm \
        --disable-dependency-tracking CFLAGS=-O0
    make -s -j2 {job_submit,cli_filter,spank}_policy.la
}

# install_plugins FOLDER: by rename, as the packages do.
install_plugins() {
    local plugin
    for plugin in {job_submit,cli_filter,spank}_policy.so; do
        install "$1/$plugin" "$SANDBOX_PLUGINDIR/new"
        mv "$SANDBOX_PLUGINDIR/new" "$SANDBOX_PLUGINDIR/$plugin"
    done
}

# What $job asks for, and whether it waits.
request() {
    scontrol show job "$job" | grep -oE \
        '\b(JobState|Partition|TimeLimit|Num[A-Za-z]+|Ntasks\S*|MinMemory[A-Za-z]+|TresPer[A-Za-z]+)=\S*'
}

# owner_updates FIELDS: prints whether alice may do this to $job, and then its request.
owner_updates() {
    if as alice scontrol update "JobId=$job" "$1" >&2; then echo allowed; else echo refused; fi
    request
}

# Two jobs for each update. The first release updates one, and the other waits for this release.
queue_twins() {
    local index fields words twin
    for index in "${!UPDATES[@]}"; do
        read -ra words <<<"${UPDATES[index]%%|*}"
        for twin in twin job; do
            accepted alice "$LATER" "${words[@]}" --wrap true
            echo "$job" >"$twin-$index"
        done
    done
    # A restart by itself changes how Slurm shows a waiting job's nodes.
    cluster restart
    for index in "${!UPDATES[@]}"; do
        IFS='|' read -r _ fields _ <<<"${UPDATES[index]}"
        job=$(<"job-$index") request >"queued-$index"
        job=$(<"twin-$index") owner_updates "$fields" >"updated-$index"
    done
}

is_running() {
    [[ $(field JobState) == RUNNING ]]
}

policy_is_in_force() {
    accepted alice "$LATER" -p nextgen --wrap true
    equals "$(field MinMemoryCPU)" 4027M
    refused gpu-reserve alice sbatch -p nextgen -N1 -n119 --wrap true
    refused medicine-dual-only carol sbatch -p quad --wrap true
}

setup_file() {
    checkout_git cat-file -e "$FIRST_RELEASE" ||
        skip "the first release is built from git's history, which this copy of the source lacks"
    (build_first_release)
    cd "$BATS_FILE_TMPDIR" || return
    cp -r "$SANDBOX_PLUGINDIR" this-release

    cluster stop
    rm /var/spool/slurmctld/spolicy_*
    install_plugins /tmp/first/.libs
    install -m 644 /tmp/first/etc/examples/osc-ascend/* "$SANDBOX_ETC"
    cluster start
    queue_twins
    accepted alice -p nextgen --wrap 'until [ -e /tmp/upgraded ]; do sleep 0.2; done; srun true'
    within 60 is_running
    echo "$job" >running
}

@test "until it is restarted, the old controller serves the new clients" {
    install_plugins this-release
    policy_is_in_force
    # The first release keeps no view, so this is how the tests know which one runs.
    [[ ! -e /var/spool/slurmctld/spolicy_last_view ]]
}

@test "with the policy broken, the new controller starts from the old one's last-good copy" {
    cluster stop
    rm "$SANDBOX_ETC/medicine-accounts.txt"
    write_policy <<<'['
    cluster start
    logged 'event=loaded .*spolicy_last_good'
    within 20 test -e /var/spool/slurmctld/spolicy_last_view
    policy_is_in_force
}

@test "the old policy loads as it was written, and passes its own tests" {
    install -m 644 /tmp/first/etc/examples/osc-ascend/medicine-accounts.txt "$SANDBOX_ETC"
    use_policy </tmp/first/etc/examples/osc-ascend/policy.yaml
    spolicy check
    spolicy test
    policy_is_in_force
}

@test "the queued jobs are as they were" {
    for index in "${!UPDATES[@]}"; do
        job=$(<"job-$index")
        diff "queued-$index" <(request) || fail "in the case: ${UPDATES[index]}"
    done
}

@test "an owner's update of a queued job ends as it did under the first release" {
    for index in "${!UPDATES[@]}"; do
        IFS='|' read -r _ fields verdict <<<"${UPDATES[index]}"
        job=$(<"job-$index")
        equals "$(head -n 1 "updated-$index")" "$verdict" || fail "in the case: ${UPDATES[index]}"
        diff "updated-$index" <(owner_updates "$fields") || fail "in the case: ${UPDATES[index]}"
    done
}

@test "a job that ran through the upgrade starts a step, and a queued one runs" {
    touch /tmp/upgraded
    completes "$(<running)"
    as alice scontrol update "JobId=$(<job-0)" StartTime=now
    completes "$(<job-0)"
}

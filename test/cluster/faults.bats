#!/usr/bin/env bats
# The policy holds while its files or the directory of users fail. The plugin's clock runs 50 times
# as fast, so that a minute's refresh takes about a second.
# sandbox: --no-cluster
# shellcheck disable=SC2154,SC2016  # own_cluster.bash sets said; rules expand ${...}

load own_cluster

setup_file() {
    new_cluster
    gcc -D_GNU_SOURCE -shared -fPIC -o /tmp/hurry.so /src/test/stress/hurry.c
    # The tests write to these, so they must be the sandbox's own.
    for file in passwd group; do
        install -m 644 "/etc/$file" "/etc/$file.new"
        mv "/etc/$file.new" "/etc/$file"
    done
    conf <<'EOF'
CliFilterPlugins=policy
NodeName=n[1-2] CPUs=16 RealMemory=32000
PartitionName=main Nodes=n[1-2] DefMemPerCPU=500 Default=YES
EOF
    policy <<<'version: 1'
    LD_PRELOAD=/tmp/hurry.so start
}

setup() {
    cd /tmp || return
    cp /etc/passwd passwd.whole
    cp /etc/group group.whole
}

teardown() {
    cat /tmp/passwd.whole >/etc/passwd
    cat /tmp/group.whole >/etc/group
    rm -f "$SANDBOX_ETC/policy.d"
}

@test "a rule about a group holds while the directory knows neither the user nor the group" {
    uid=$(id -u alice)
    echo 'pupils:x:4100:alice' >>/etc/group
    use_policy <<<'{version: 1, rules: [{name: few, when: "\"pupils\" in groups", reject: "No, ${user}."}]}'
    refuses -n1 few
    grep -v alice passwd.whole >/etc/passwd
    grep -v alice group.whole >/etc/group
    # Nothing shows that a refresh has failed, so the test lets two go by.
    sleep 3
    run ! setpriv --reuid="$uid" --regid="$uid" --clear-groups sbatch "$LATER" job.sh
    contains "$output" "No, alice. [few]"

    cat passwd.whole >/etc/passwd
    { cat group.whole && echo 'pupils:x:4100:'; } >/etc/group
    within 10 accepts -n1
}

@test "the rules of policy.d outlast its link's target, in the last-good copy too" {
    install -D -m 644 /dev/stdin /tmp/drop-ins/cap.yaml <<<'rules: [{name: cap, when: cpus > 4, reject: Four.}]'
    ln -s /tmp/drop-ins "$SANDBOX_ETC/policy.d"
    use_policy <<<'version: 1'
    within 5 refuses -n6 cap
    mark_log
    mv /tmp/drop-ins /tmp/unmounted
    within 5 logged 'event=load-failed .*link to a folder that is not there'
    run -1 spolicy check
    refuses -n6 cap
    grep -q 'name: cap' /var/spool/slurmctld/spolicy_last_good
    mv /tmp/unmounted /tmp/drop-ins
    within 5 logged event=loaded
}

@test "a client does not enforce an edit that the controller turned down" {
    use_policy <<<'version: 1'
    write_policy <<<'{version: 1, rules: [{name: all, reject: No.}], tests: [{acept: true}]}'
    within 5 logged event=load-failed
    accepts -n1
    write_policy 664 <<<'{version: 1, rules: [{name: all, reject: No.}]}'
    within 5 logged 'event=load-failed .*writable'
    accepts -n1
    # Alice could read this one, but SlurmUser cannot.
    write_policy 600 <<<'{version: 1, rules: [{name: all, reject: No.}]}'
    chgrp alice "$SANDBOX_POLICY"
    chmod 640 "$SANDBOX_POLICY"
    within 5 logged 'event=load-failed .*Permission denied'
    accepts -n1
}

@test "check warns of an owner that the controller refuses, and check --live fails" {
    use_policy <<<'version: 1'
    run -0 spolicy check --live
    chown bob "$SANDBOX_POLICY"
    within 5 logged 'event=load-failed .*writable'
    run -0 spolicy check
    contains "$output" "The controller would refuse this file"
    run -1 spolicy check --live
    contains "$output" "writable by someone other than root and SlurmUser"
}

@test "a client is known under any name" {
    use_policy <<<'{version: 1, rules: [{name: kind, at: client, reject: "interactive=${interactive} cron=${cron}"}]}'
    cp "$(command -v sbatch)" sbatch.real
    run ! as alice /tmp/sbatch.real /tmp/job.sh
    contains "$output" "interactive=false cron=false"
    for client in srun salloc; do
        cp "$(command -v "$client")" sbatch
        run ! as alice /tmp/sbatch true
        contains "$output" "interactive=true cron=false"
    done
}

@test "a job's name cannot break or turn round a line of the log" {
    use_policy <<<'{version: 1, rules: [{name: note, warn: "Hello ${job_name}."}]}'
    accepts "-J a$(printf '\342\200\250b\342\200\256')c"
    new_log | grep -F 'job_name="a\xe2\x80\xa8b\xe2\x80\xaec"'
    run ! grep -a "$(printf '\342\200')" <(new_log)
}

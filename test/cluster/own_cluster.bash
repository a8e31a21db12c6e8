# For tests that describe their own small cluster, under "# sandbox: --no-cluster". Its nodes are
# cloud nodes, so Slurm allocates them and no job runs. doc/testing.md has an example.

# shellcheck source=helpers.bash
source /src/test/cluster/helpers.bash
# shellcheck source=../sandbox/services.bash
source /src/test/sandbox/services.bash

# What the test has said of its cluster. It is in files, so that setup_file can say it for all.
DESCRIPTION=/run/own-cluster

# Describing a cluster

# new_cluster: discards the last cluster, with its files and logs, and goes to /tmp.
new_cluster() {
    local gpu
    cluster crash slurmctld
    cluster crash slurmdbd
    rm -rf "$DESCRIPTION" "${SANDBOX_ETC:?}"/* /var/spool/slurmctld /var/log/slurm/slurm{ctld,dbd}.*
    install -D /dev/null "$DESCRIPTION/conf"
    make_state_folder
    cluster pid munged >/dev/null || start_munge
    for gpu in {0..15}; do
        [[ -e /dev/gpu$gpu ]] || mknod "/dev/gpu$gpu" c 240 "$gpu"
    done
    printf '#!/bin/sh\ntrue\n' >/tmp/job.sh
    log_mark=0
    cd /tmp || return
}

# conf: adds its input to slurm.conf. A key given here replaces that of test/sandbox/slurm.conf.
conf() {
    cat >>"$DESCRIPTION/conf"
}

# etc_file NAME: its input replaces that file beside slurm.conf, by rename.
etc_file() {
    install -D -m 644 <(cat) "$SANDBOX_ETC/$1.new"
    mv "$SANDBOX_ETC/$1.new" "$SANDBOX_ETC/$1"
}

# gres: its input is gres.conf. The devices /dev/gpu[0-15] exist.
gres() {
    etc_file gres.conf
}

# policy: its input is policy.yaml. On a running cluster, use_policy also waits for the reload.
policy() {
    etc_file policy.yaml
}

# accounting: the cluster gets slurmdbd, which enforces associations, limits and QOS.
accounting() {
    touch "$DESCRIPTION/accounting"
}

# eager: the scheduler runs forty times a second, for a test that starts many jobs in turn.
eager() {
    [[ -e /run/eager.so ]] || cc -D_GNU_SOURCE -shared -fPIC /src/test/cluster/eager.c -o /run/eager.so
    touch "$DESCRIPTION/eager"
}

common_settings() {
    echo ClusterName=sandbox
    echo GresTypes=gpu
    # The two schedulers give a job different things, so a race between them would decide a test.
    base_settings | sed 's/bf_interval=[0-9]*/bf_interval=-1/'
    cloud_settings
    # Slurm prefers a node that it has begun to boot, so the timing of that would decide a test too.
    echo SlurmctldParameters=power_save_min_interval=30000,power_save_interval=30000
    [[ ! -e $DESCRIPTION/accounting ]] || accounting_settings
    # It leaves room for "scontrol create node", which select/linear does not allow.
    grep -q select/linear "$DESCRIPTION/conf" || echo MaxNodeCount=200
}

# write_slurm_conf PLUGINS
write_slurm_conf() {
    echo "$1" >"$DESCRIPTION/plugins"
    {
        # Every command would complain of a key that is set twice.
        awk -F= 'FILENAME == ARGV[1] { own[$1]; next } !($1 in own)' \
            "$DESCRIPTION/conf" <(common_settings)
        [[ -z $1 ]] || echo "JobSubmitPlugins=$1"
        echo NodeName=DEFAULT State=CLOUD
        cat "$DESCRIPTION/conf"
    } | etc_file slurm.conf
}

# Running it

# start [PLUGINS]: starts slurmctld with these job_submit plugins: "policy" if not given, and none
# if empty. After "cluster stop", it starts the same cluster again.
start() {
    write_slurm_conf "${1-policy}"
    if [[ -e $DESCRIPTION/accounting && ! -e $SANDBOX_ETC/slurmdbd.conf ]]; then
        cluster pid mariadb >/dev/null || start_database
        start_accounting
    fi
    if [[ -e $DESCRIPTION/eager ]]; then
        SLURMCTLD_PRELOAD=/run/eager.so cluster start
    else
        cluster start
    fi
}

# start_afresh [PLUGINS]: restarts slurmctld with no job, and with the nodes and partitions of
# slurm.conf. Reservations and accounts stay.
start_afresh() {
    if [[ $(scontrol show reservation 2>/dev/null) == ReservationName=* ]]; then
        cluster stop
    fi
    cluster crash
    # Slurm would count the nodes that it was booting as out of reach.
    cluster forget
    start "$@"
}

# adopt init|import: turns the plugin on, with the policy that this subcommand prints.
adopt() {
    local printed
    printed=$(spolicy "$1") || fail "spolicy $1 failed: $printed" || return
    policy <<<"$printed"
    start_afresh policy
}

controller_is_up() {
    scontrol ping >/dev/null || fail "slurmctld is down: $(tail -n 20 "$(cluster log)")"
}

# Jobs. OPTIONS is one string, quoted as in a shell. The user is $who (alice), and the script is
# $script (one that does nothing).

# submit SBATCH_ARGUMENT...: sets $said to all that sbatch printed, and $job to the id or nothing.
submit() {
    job=''
    said=$(as "${who:-alice}" env --chdir="$PWD" sbatch --parsable "$@" 2>&1) || return
    job=${said##*$'\n'}
}

# submit_options OPTIONS [SBATCH_ARGUMENT]...
submit_options() {
    local words
    eval "words=($1)"
    submit "${@:2}" "${words[@]}" "${script:-/tmp/job.sh}"
}

# has KEY=GLOB...: "scontrol show job" says so of $job. !KEY=GLOB is the opposite, and !KEY means
# that the key is absent.
has() {
    local wanted pair key value matches
    for wanted; do
        pair=${wanted#!}
        [[ $pair == *=* ]] || pair+='=?*'
        key=${pair%%=*}
        value=$(field "$key")
        matches=no
        # shellcheck disable=SC2053  # it is a glob
        [[ $value != ${pair#*=} ]] || matches=yes
        case $matches,$wanted in
        yes,!* | no,[!!]*) fail "expected $wanted, but job $job has $key=$value" || return ;;
        esac
    done
}

# accepts OPTIONS [KEY=GLOB]...: a job for tomorrow is accepted, and has these.
accepts() {
    submit_options "$1" "$LATER" || fail "expected $1 to be accepted, got: $said" || return
    has "${@:2}"
}

# refuses OPTIONS [RULE]
refuses() {
    if submit_options "$1" "$LATER"; then
        fail "expected $1 to be refused, got: $said"
    else
        controller_is_up && contains "$said" "${2:+[$2]}"
    fi
}

is_allocated() {
    [[ $(squeue --noheader --jobs="$job" --format=%t) == @(CF|R) ]]
}

# started [SECONDS]: $job is given its nodes.
started() {
    within "${1:-15}" is_allocated || fail "job $job waits for: $(field Reason)"
}

# never OPTIONS CONDITION: the job is refused, or it starts and this shell condition is false.
never() {
    local status=0
    if ! submit_options "$1"; then
        controller_is_up
        return
    fi
    if ! started; then
        fail "$1 was accepted, and did not start" || status=1
    elif eval "$2"; then
        fail "$1 started, and this holds: $2" "$(scontrol show job "$job")" || status=1
    fi
    scancel "$job"
    return "$status"
}

# update FIELDS: the owner runs "scontrol update" on $job. Sets $said.
update() {
    local words
    eval "words=($1)"
    # Without slurmdbd, Slurm answers a move with whatever errno its thread last had.
    for _ in {1..300}; do
        said=$(as "${who:-alice}" scontrol update "JobId=$job" "${words[@]}" 2>&1) && return
        [[ $said == *"temporarily unavailable"* ]] || break
    done
    return 1
}

# updates FIELDS [KEY=GLOB]...: the update works, and the job then has these.
updates() {
    update "$1" || fail "expected the update $1 to work, got: $said" || return
    has "${@:2}"
}

# keeps FIELDS KEY=GLOB...: whether or not the update works, the job then has these.
keeps() {
    update "$1" || controller_is_up || return
    has "${@:2}"
}

# Comparing with bare Slurm

# The partition, time and CPUs of $job, and the memory and GRES that it has on each set of nodes.
# Backfill writes a year in place of no time limit.
allocation() {
    scontrol --details show job "$job" |
        grep -oE '\b(Partition|TimeLimit|NumNodes|NumCPUs|Mem|GRES)=\S*' |
        sed -E 's/\(IDX:[^)]*\)//g; s/=365-00:00:00/=UNLIMITED/' | paste -sd' '
}

# The scheduler has given $job its nodes, or a reason to wait. Sets $progress to its state and reason.
was_tried() {
    progress=$(squeue --noheader --jobs="$job" --format=%t:%r)
    [[ $progress != PD:None ]]
}

# outcome OPTIONS [SECONDS]: prints what the request gets when it is alone on the cluster. A job that
# the scheduler has passed over once is given that much longer.
outcome() (
    # bats notes each command that a test runs, which costs more than the commands here.
    trap - DEBUG
    if ! submit_options "$1"; then
        echo "refused: ${said//$'\n'/ }"
        return
    fi
    within 15 was_tried
    if [[ $progress == @(CF|R):* ]] || started "${2:-0}" 2>/dev/null; then
        echo "starts: $(allocation)"
    else
        echo "waits: ${progress#*:}"
    fi
    scancel "$job"
)

# note_bare_outcomes: tries each line of options on bare Slurm, and notes those that start.
note_bare_outcomes() {
    local requests request bare
    mapfile -t requests
    eager
    start_afresh ''
    for request in "${requests[@]}"; do
        bare=$(outcome "$request")
        [[ $bare != starts:* ]] || printf '%s\t%s\n' "$request" "$bare"
    done >"$DESCRIPTION/bare"
    [[ -s $DESCRIPTION/bare ]] || fail "bare Slurm starts none of the requests"
}

# same_as_bare: on a fresh cluster, each noted request gets what it got from bare Slurm.
same_as_bare() {
    local request bare judged differences=0
    while IFS=$'\t' read -r request bare; do
        judged=$(outcome "$request" 5)
        if [[ $judged != "$bare" ]]; then
            printf '%s\n' "$request" "    bare Slurm  $bare" "    with policy $judged" >&2
            differences=$((differences + 1))
        fi
    done <"$DESCRIPTION/bare"
    ((differences == 0)) || fail "$differences of $(wc -l <"$DESCRIPTION/bare") requests differ"
}

# as_without_policy: each line of options that bare Slurm starts gets the same partition, time,
# CPUs, memory and GPUs from the running cluster's plugins. It restarts as start_afresh does.
as_without_policy() {
    local plugins
    plugins=$(<"$DESCRIPTION/plugins")
    [[ -n $plugins ]] || fail "the cluster has no plugin to compare" || return
    note_bare_outcomes || return
    start_afresh "$plugins"
    same_as_bare
}

#!/usr/bin/env bats
# sandbox: --site osc-ascend --no-accounting --nodes 1 --conf MinJobAge=2
#
# The full run: SPOLICY_FULL=1 test/cluster/run --slurm 24.11 test/cluster/soak.bats

load helpers

# The heap may grow by so much more than without the plugin. Short runs differ more from each other
# than full ones, so they get more room. Resident memory is only printed: two runs without the plugin
# can differ in it by a factor of two.
if [[ ${SPOLICY_FULL:-} ]]; then
    SUBMISSIONS=100000 RELOADS=1000 ALLOWED_HEAP_KIB=1536
else
    SUBMISSIONS=2000 RELOADS=40 ALLOWED_HEAP_KIB=4096
fi

JOURNAL=/tmp/watched/journal

start_with() {
    cluster stop
    sed -i "s/^JobSubmitPlugins=.*/JobSubmitPlugins=$1/" "$SANDBOX_ETC/slurm.conf"
    LD_PRELOAD=/tmp/hurry.so cluster start
}

# Eight submit at once. Prints how many jobs were accepted, and how many refused.
churn() {
    {
        for _ in {1..8}; do
            run-as alice submit churn $((SUBMISSIONS / 8)) 2>/dev/null &
        done
        wait
    } | awk '{ accepted += $1; refused += $2 } END { print accepted, refused }'
}

teardown() {
    cluster stop
}

loads() {
    grep -c 'spolicy: event=load' "$(cluster log)"
}

turn_journal_on() {
    install -d -o slurm "${JOURNAL%/*}"
    printf '%s\n' "journal: $JOURNAL" "metrics: ${JOURNAL%/*}/spolicy.prom" >>"$SANDBOX_POLICY"
}

journalled_submissions() {
    grep -c '"event":"submit"' "$JOURNAL"
}

# The clients here never ask for the partitions, so these are the refresher's requests.
view_reads() {
    sdiag | sed -nE 's/.*REQUEST_PARTITION_INFO .* count:([0-9]+) .*/\1/p'
}

# The minutes that nextgen allows after this edit. No job asks for so many.
max_time_after() {
    echo $((100000 + $1))
}

view_has_last_edit() {
    grep -q "max_time_min\": *$(max_time_after "$RELOADS")" /var/spool/slurmctld/spolicy_last_view
}

# Every tenth edit is broken. Each comes with a change in Slurm, so that the view is replaced too.
edit_policy() {
    local edit good events log size
    good=$(<"$SANDBOX_POLICY")
    log=$(cluster log) && size=$(stat -c %s "$log")
    exec {events}< <(tail -c "+$size" -f --pid="$(cluster pid)" "$log" |
        grep --line-buffered 'spolicy: event=load')
    for ((edit = 1; edit <= RELOADS; edit++)); do
        printf '%s\n# %d\n' "$good" "$edit" >"$SANDBOX_POLICY.new"
        ((edit % 10 != 5)) || echo '[' >>"$SANDBOX_POLICY.new"
        mv "$SANDBOX_POLICY.new" "$SANDBOX_POLICY"
        scontrol update PartitionName=nextgen "MaxTime=$(max_time_after "$edit")"
        read -r -t 60 -u "$events" || return
    done
}

status_kib() {
    awk -v key="$1:" '$1 == key { printf "%d ", $2 }' "/proc/$(cluster pid)/status"
}

heap_kib() {
    sbatch -J heap --wrap true 2>&1 | awk '$3 == "heap" { printf "%d ", $4 / 1024 }'
}

# Once slurmctld has forgotten every job, prints in KiB: its heap in use, its peak resident memory,
# what is resident, and what stays so when malloc has given back its free pages.
memory() {
    local deadline=$((SECONDS + 180))
    while [[ $(squeue --noheader --states=all --format=%i) ]]; do
        ((SECONDS < deadline)) || return
        sleep 0.5
    done
    sleep 1
    heap_kib
    status_kib VmHWM
    status_kib VmRSS
    sbatch -J trim --wrap true 2>/dev/null
    status_kib VmRSS
    echo
}

@test "after many submissions, reloads, views and journal lines, slurmctld has grown no more than without the plugin" {
    local bare ours bare_at_start ours_at_start editor controller before
    /src/test/bench/build

    start_with clock,clock
    bare_at_start=$(heap_kib)
    [ "$(churn)" = "$SUBMISSIONS 0" ]
    read -ra bare <<<"$(memory)"

    turn_journal_on
    start_with clock,policy,clock
    ours_at_start=$(heap_kib)
    controller=$(cluster pid) before=$(loads)
    edit_policy 3>&- &
    editor=$!
    [ "$(churn)" = "$((SUBMISSIONS * 4 / 5)) $((SUBMISSIONS / 5))" ]
    wait "$editor"
    read -ra ours <<<"$(memory)"

    printf '# KiB %s: heap at first %d and at last %d, peak %d, resident %d, trimmed %d\n' \
        "without the plugin" "$((bare_at_start))" "${bare[@]}" "with it" "$((ours_at_start))" "${ours[@]}" >&3
    echo "# $(journalled_submissions) submissions in the journal, $(view_reads) reads of the view" >&3
    [ "$(journalled_submissions)" -eq "$SUBMISSIONS" ]
    within 20 view_has_last_edit
    [ "$(cluster pid)" = "$controller" ]
    [ "$(($(loads) - before))" -eq "$RELOADS" ]
    [[ -z ${SANDBOX_ASAN:-} ]] || skip "all else held, but ASan's heap cannot be measured"
    ((ours[0] - ours_at_start <= bare[0] - bare_at_start + ALLOWED_HEAP_KIB))
}

#!/usr/bin/env bats
# sandbox: --site osc-ascend --no-accounting --nodes 1 --conf MinJobAge=2
#
# The full run: SPOLICY_FULL=1 test/cluster/run --slurm 24.11 test/cluster/soak.bats

load helpers

if [[ ${SPOLICY_FULL:-} ]]; then
    SUBMISSIONS=100000 RELOADS=1000
else
    SUBMISSIONS=2000 RELOADS=40
fi

# What the heap's growth can differ by, in two runs without the plugin. Resident memory is only
# printed: two such runs can differ in it by a factor of two.
ALLOWED_HEAP_KIB=1536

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

# Every tenth edit is broken.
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

@test "after many submissions and reloads, slurmctld has grown no more than without the plugin" {
    local bare ours bare_at_start ours_at_start editor controller before
    /src/test/bench/build

    start_with clock,clock
    bare_at_start=$(heap_kib)
    [ "$(churn)" = "$SUBMISSIONS 0" ]
    read -ra bare <<<"$(memory)"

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
    [ "$(cluster pid)" = "$controller" ]
    [ "$(($(loads) - before))" -eq "$RELOADS" ]
    ((ours[0] - ours_at_start <= bare[0] - bare_at_start + ALLOWED_HEAP_KIB))
}

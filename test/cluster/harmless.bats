#!/usr/bin/env bats
# On clusters drawn at random, the policies that "spolicy init" and "spolicy import" print change no
# job that bare Slurm starts. SPOLICY_SEED and SPOLICY_CLUSTERS choose other clusters, and more.
# sandbox: --no-cluster

load own_cluster

REQUESTS=24

# start_drawn_cluster SEED: bare Slurm, with its description and requests in the test's folder.
start_drawn_cluster() {
    local drawn=$BATS_TEST_TMPDIR words
    python3 -B /src/test/oracle/settings.py "$1" "$REQUESTS" "$drawn"
    new_cluster
    conf <"$drawn/slurm.conf"
    gres <"$drawn/gres.conf"
    if [[ -s $drawn/sacctmgr ]]; then
        # From 26.05, slurmctld does not start if a partition names a QOS that does not exist.
        accounting
        write_slurm_conf ''
        cluster pid mariadb >/dev/null || start_database
        start_accounting
    fi
    while read -ra words; do
        sacctmgr -i "${words[@]}" >/dev/null </dev/null
    done <"$drawn/sacctmgr"
    start ''
}

@test "whatever slurm.conf says, a job gets the same under init and import as from bare Slurm" {
    local number seed way compared=0 harmed=0
    for number in $(seq "${SPOLICY_CLUSTERS:-3}"); do
        seed=${SPOLICY_SEED:-1}.$number
        start_drawn_cluster "$seed"
        note_bare_outcomes <"$BATS_TEST_TMPDIR/requests" || continue
        compared=$((compared + $(wc -l <"$DESCRIPTION/bare")))
        for way in init import; do
            adopt "$way" && same_as_bare && continue
            echo "That was under $way, on the cluster $seed:"
            cat "$BATS_TEST_TMPDIR"/{slurm.conf,sacctmgr}
            harmed=$((harmed + 1))
        done
    done
    echo "# compared $compared requests on $number clusters" >&3
    ((compared >= number * REQUESTS / 6))
    equals "$harmed" 0
}

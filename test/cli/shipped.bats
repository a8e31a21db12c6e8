#!/usr/bin/env bats
# The files that are shipped for Prometheus and logrotate, put to those programs.

load helpers

ETC=$BATS_TEST_DIRNAME/../../etc

@test "each alert fires when it should, and not before" {
    command -v promtool >/dev/null || skip "promtool is missing"
    promtool check rules "$ETC/alerts.yaml"
    promtool test rules "$BATS_TEST_DIRNAME/alerts.yaml"
}

@test "logrotate leaves the making of a new journal to the controller, and report reads the old" {
    PATH=$PATH:/usr/sbin
    command -v logrotate >/dev/null || skip "logrotate is missing"
    load journal
    mkdir -m 755 logs
    sed "s|^/var/log/slurm|$PWD/logs|" "$ETC/logrotate.conf" | install -m 644 /dev/stdin conf
    for time in 09:00:00 10:00:00; do
        line "$time" alice >logs/spolicy.jsonl
        logrotate --force --state state conf
    done
    equals "$(cd logs && echo *)" "spolicy.jsonl.1 spolicy.jsonl.2.gz"
    run -0 spolicy report --json logs/spolicy.jsonl*
    json .decisions 2
}

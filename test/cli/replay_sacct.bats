#!/usr/bin/env bats
# replay reads each form of sacct's output, and never guesses at a value.
# shellcheck disable=SC2154  # run sets stderr

load helpers

setup() {
    common_setup
    policy <<'EOF'
default_partition: short
partitions:
  short: {max_time: 3h, max_gpus: 2}
  long: {max_time: 9d}
rules:
  - {name: pipeline, when: job_name == "cut|paste" and constraint == "ib|eth", reject: No.}
  - {name: may-day, when: now >= 2024-05-01 and now < 2024-05-02, reject: Closed.}
EOF
}

# verdicts: "job:rules" for each job of the trace on standard input.
verdicts() {
    spolicy replay --csv - 2>/dev/null | awk -F, 'NR > 1 { print $1 ":" $11 }' | paste -sd' '
}

@test "a row with bars in two texts splits where the policy knows the partition" {
    equals "$(verdicts <<'EOF'
JobID|JobName|Account|Partition|Constraints|Timelimit|ReqTRES
1|cut|paste|lab|short|ib|eth|01:00:00|cpu=1
2|a|lab|long|ib|eth|opa|04:00:00|cpu=1
3|a|b|c|lab|short||04:00:00|cpu=1
EOF
    )" "1:pipeline 2: 3:max-time"
}

@test "a row that still splits in several ways is not fully checked" {
    run -0 --separate-stderr spolicy replay --json - <<'EOF'
JobID|JobName|Partition|Constraints|Submit|Timelimit|ReqTRES
1|a|long|short|ib|2024-01-01T00:00:00|04:00:00|cpu=1
2|a|odd|other|ib|2024-01-01T00:00:00|04:00:00|cpu=1
EOF
    json '[.accepted, .not_fully_checked, .partly_read, .in_default_partition]' '[2,2,2,0]'
    contains "$stderr" "2: read in part: JobName cannot be told from its neighbours"
}

@test "cells that can be read in only one place settle a split too" {
    equals "$(verdicts <<'EOF'
JobID|JobName|Timelimit|Constraints|SubmitLine|ReqTRES
1|a|b|04:00:00|ib|eth|sbatch x|cpu=1
EOF
    )" "1:max-time"
}

@test "GPUs come from ReqGRES, for each node unless it says otherwise" {
    equals "$(verdicts <<'EOF'
JobID|Timelimit|ReqCPUS|ReqNodes|ReqGRES
1|01:00:00|3|3|gpu:1
2|01:00:00|3|2|PER_JOB:gpu:k80:2
3|01:00:00|1|1|7696487:4
4|01:00:00|1|1|
EOF
    )" "1:max-size 2: 3:max-size 4:"
}

@test "a date is read in any format that has only one meaning, or in SLURM_TIME_FORMAT" {
    dated() {
        printf 'JobID|Submit|Timelimit|ReqTRES\n1|%s|01:00:00|cpu=1\n' "$1" | verdicts
    }
    for date in 2024-05-01T23:30:00{Z,-0700,+02:00} '2024-05-01 11:30:00 PM' 20240501233000 \
        'Wed May  1 23:30:00 2024' 'Wed May  1 23:30:00 CEST 2024'; do
        equals "$(dated "$date")" 1:may-day
    done
    equals "$(dated '05/01/24 10:00')" 1:
    equals "$(dated 'Ystday 10:00')" 1:
    equals "$(SLURM_TIME_FORMAT='%D %R' dated '05/01/24 10:00')" 1:may-day
}

lined_up() {
    cat <<'EOF'
JobID           JobName  Partition  Timelimit  ReqCPUS            ReqTRES
------------ ---------- ---------- ---------- -------- ------------------
1            two words       short   04:00:00        1       cpu=1,mem=1G
1.batch           batch                              1
2            much-too-+       long   04:00:00        1       cpu=1,mem=1G
3                     a short-but+   04:00:00        1       cpu=1,mem=1G
4                     a      short Partition+ 1234567890       cpu=1,mem=1G
5                     a      short   01:00:00        1 cpu=1,gres/gpu=30+
1234567_123+      batch                              1
EOF
}

@test "columns of fixed widths are read, and what was cut short is not checked" {
    equals "$(lined_up | verdicts)" "1:max-time 2: 3: 4: 5:"
    equals "$(cat <(lined_up) <(lined_up) | sed 's/$/\r/' | verdicts | wc -w)" 10
    run -1 --separate-stderr spolicy replay --json - < <(lined_up)
    json '[.jobs, .steps, .partly_read, .bad_lines]' '[5,2,3,0]'
    contains "$stderr" "Partition was cut short"

    # A name that no rule reads is no loss.
    policy <<<'partitions: {short: {max_time: 5h}, long: {max_time: 9d}}'
    run -0 --separate-stderr spolicy replay --json - < <(lined_up)
    json .not_fully_checked 2
}

# json_job ID MINUTES_AS_JSON [GPUS]
json_job() {
    cat <<EOF
{"account": "lab", "job_id": $1, "name": "a \\"}\\\\", "partition": "short", "user": "ann",
 "steps": [{"step": {"id": "1.0"}}, {"name": "]"}], "script": "echo {",
 "time": {"limit": $2, "submission": 1700000000, "elapsed": 3600},
 "tres": {"requested": [{"type": "cpu", "name": "", "count": 2},
                        {"type": "gres", "name": "gpu", "count": ${3:-0}}], "allocated": []}}
EOF
}

json_jobs() {
    json_job 1 60
    echo ,
    json_job 2 '{"set": true, "infinite": false, "number": 240}'
    echo ,
    json_job 3 '{"set": false, "infinite": true, "number": 0}'
    echo ,
    json_job 4 '{"set": false, "infinite": false, "number": 0}' 3
}

@test "sacct --json is read in old and new schemas, and as jq rewrites it" {
    echo "{\"meta\": {\"plugin\": {\"jobs\": [{}]}}, \"jobs\": [$(json_jobs)], \"errors\": [{}]}" >trace
    for filter in . '-c .' .jobs '-c .jobs[]'; do
        # shellcheck disable=SC2086  # it is an option and a filter
        equals "$(jq $filter trace | verdicts)" "1: 2:max-time 3:max-time 4:max-size"
    done
    run -1 spolicy replay --json <(gzip <trace)
    json '[.jobs, .steps, .core_hours]' '[4,8,8]'
}

@test "JSON that is cut short is an error, after a report on the jobs before" {
    run -2 spolicy replay - <<<"{\"jobs\": [$(json_job 1 60), {\"account\": \"l"
    contains "$output" "cut short"
    contains "$output" "1 job"
}

@test "JSON on one line needs no more memory for more jobs" {
    (ulimit -d 8000 && spolicy --version) &>/dev/null ||
        skip "a build with sanitizers cannot start in 8 MB; the release archive's build runs this"
    job=$(json_job 1 60 | jq -c .)
    many() {
        echo -n '{"jobs":['
        yes "$job," | head -n 40000 | tr -d '\n'
        echo "$job]}"
    }
    # The file has 12 MB.
    run -0 bash -c 'ulimit -d 8000; spolicy replay --json -' < <(many)
    json .accepted 40001
}

@test "a snapshot gives replay the cluster's default partition" {
    echo '{"spolicy_snapshot": 1, "default_partition": "long", "nodes": [{"names": ["n1"], "cores": 8}],
        "partitions": [{"name": "long"}]}' >cluster.json
    printf 'JobID|Timelimit|ReqTRES\n1|04:00:00|cpu=1\n' >trace
    run -1 spolicy replay trace
    run -0 spolicy --snapshot cluster.json replay trace
}

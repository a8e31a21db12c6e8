#!/usr/bin/env bats
# shellcheck disable=SC2154  # run sets stderr

load helpers

setup() {
    common_setup
    policy <<'EOF'
default_partition: small
node_types:
  thin: {count: 10, cores: 16, memory: 64G}
  gpu: {count: 4, cores: 8, memory: 64G, gpus: "a100:2"}
partitions:
  small: {nodes: [thin], max_time: 1h, max_nodes: 2}
  large: {nodes: [thin], max_time: 1d}
  gpu: {nodes: [gpu], require_gpu: true}
EOF
}

# swf JOB USER PROCESSORS SECONDS [PARTITION [SUBMIT [KB]]]: a line for a job that ran for an hour.
swf() {
    echo "$1 ${6:-0} 0 3600 $3 -1 -1 $3 $4 ${7:--1} 1 $2 1 -1 -1 ${5:--1} -1 -1"
}

four_jobs() {
    swf 1 7 4 3600
    swf 2 7 4 3601
    swf 3 8 2 7200
    swf 4 8 33 60
}

header='JobID|User|Partition|Submit|Elapsed|Timelimit|ReqTRES|AllocTRES'

# row ID PARTITION TIMELIMIT TRES [ALLOCATED_TRES]
row() {
    echo "$1|ann|$2|2025-03-04T10:00:00|01:00:00|$3|$4|${5-$4}"
}

three_rows() {
    echo "$header"
    row 1 small 01:00:00 cpu=4,mem=8G,node=1
    row 2 small 1-00:00:00 cpu=2,mem=62.50G,node=1
    row 3 large 02:00:00 cpu=1,mem=65G,node=1
}

# counts JOBS SKIPPED ACCEPTED REJECTED
counts() {
    json '[.jobs, .skipped, .accepted, .rejected] | join(" ")' "$*"
}

# verdicts [OPTION]...: "job:rules" for each job of the trace on standard input.
verdicts() {
    spolicy replay --csv "$@" - | tail -n +2 | cut -d, -f1,11 | tr , : | paste -sd' '
}

@test "each rule's jobs, users and core-hours are counted" {
    run -1 spolicy replay --json <(four_jobs)
    counts 4 0 1 3
    json .rules '{"max-time":2,"max-nodes":1}'
    json '.effects[0] | [.rule, .effect, .jobs, .users, .core_hours + 0, [.samples[].job]]' \
        '["max-time","reject",2,2,6,["2","3"]]'
}

@test "the report has bars and sample jobs" {
    run -1 spolicy replay <(four_jobs)
    contains "$(squeezed)" "Refused 3 jobs (75.0%) of 2 users, 39.0 core-hours"
    contains "$(squeezed)" $'max-time refuses 2 2 6.0 50.0% ##########\n'
    contains "$output" "job 4 of user 8: --ntasks=33 --time=00:01:00"
}

@test "a trace may be gzipped, or on standard input" {
    four_jobs | gzip >trace.gz
    expected=$(spolicy replay <(four_jobs)) || true
    run -1 spolicy replay trace.gz
    equals "$output" "$expected"
    run -1 spolicy replay - <trace.gz
    equals "$output" "$expected"
}

@test "gzip data that is cut short is an error, after a report on what came before" {
    awk 'BEGIN { for (i = 1; i < 5000; i++) print i, i * i, "0 1 1 -1 -1 1 60 -1 1 1 1 1 1 1 1 1" }' |
        gzip | head -c 19000 >cut.gz
    run -2 --separate-stderr spolicy replay --json cut.gz
    contains "$stderr" "cut short"
    json '[.accepted > 1000, .skipped]' '[true,0]'
}

@test "allocated processors stand in for requested ones, and a job with neither is skipped" {
    run -1 spolicy replay --json - <<'EOF'
1 0 0 10 33 -1 -1 -1 60 -1 1 1 1 -1 -1 -1 -1 -1
2 0 0 10 33 -1 -1 32 60 -1 1 1 1 -1 -1 -1 -1 -1
3 0 0 10 -1 -1 -1  0 60 -1 1 1 1 -1 -1 -1 -1 -1
EOF
    counts 3 1 1 1
}

@test "requested memory is in KB for each processor" {
    equals "$({ swf 1 1 1 60 -1 0 67108864 && swf 2 1 1 60 -1 0 67108865; } | verdicts)" "1: 2:memory"
}

@test "partitions are named by --partition-map, then the header, and else are the default" {
    {
        printf '; Partition: 1 large\n;Partition:  2 small \n'
        for partition in 1 2 3 -1; do swf "${partition/-1/4}" 1 1 7200 "$partition"; done
    } >trace
    equals "$(verdicts <trace)" "1: 2:max-time 3:max-time 4:max-time"
    equals "$(verdicts --partition-map 2=large,3=large <trace)" "1: 2: 3: 4:max-time"
    run -1 spolicy replay --partition-map 1=lrage trace
    contains "$output" "judged in small (see --partition-map): 2"
    contains "$output" "does not list, judged by partition_defaults: lrage"
    run -2 spolicy replay --partition-map large trace
}

@test "what SWF cannot tell is not checked, rather than passed or refused" {
    policy <<'EOF'
default_partition: gpu
partitions: {gpu: {require_gpu: true, max_time: 1h, modules: {require_version: reject}}}
rules:
  - {name: needs-account, when: not given(account), reject: Name an account.}
  - {name: batch-only, when: interactive, reject: Use sbatch.}
EOF
    run -0 spolicy replay --json <(swf 1 1 1 60 && swf 2 1 1 -1)
    json '[.rejected, .not_fully_checked]' '[0,2]'
    json '.unchecked | [.["require-gpu", "module-version", "needs-account", "batch-only", "max-time"]]' \
        '[2,2,2,2,1]'
    run -0 spolicy replay <(swf 1 1 1 60)
    contains "$output" "Not checked"
    lacks "$output" Accepted
}

@test "a rule on a job's size is judged from its CPU count, and one on a site's option is not" {
    policy <<'EOF'
default_partition: a
node_types: {thin: {cores: 16}}
partitions: {a: {nodes: [thin]}}
options: {fast: {type: size, help: Fast disk}}
rules:
  - {name: cpus, when: cpus == 2, reject: No.}
  - {name: nodes, when: nodes > 2, reject: No.}
  - {name: threads, when: cpus_per_task == 1, reject: No.}
  - {name: slow, when: 'not given(option("fast"))', reject: No.}
  - {name: owner, when: uid != 0, reject: No.}
EOF
    run -1 spolicy replay --json <(four_jobs)
    json '[.rules, .unchecked.threads, .unchecked.slow, .unchecked.owner]' '[{"cpus":1,"nodes":1},4,4,4]'
}

@test "a bad line is counted and named, and the run goes on" {
    {
        echo "1 2 3"
        swf 2 1 1 60
        swf 3 1 many 60
        head -c 300000 /dev/zero | tr '\0' 1
        printf '\n1\0002\n'
        swf 6 1 1 7200
    } >trace
    run -1 --separate-stderr spolicy replay --json trace
    counts 6 4 1 1
    equals "$(cut -d: -f2 <<<"$stderr" | paste -sd' ')" "1 3 4 5"
    contains "$stderr" 'trace:3: skipped: Field 5, "many", is not a number.'
}

@test "SWF reads the same with floats, tabs, extra fields, a BOM and any line ending" {
    expected="1: 2:max-time 3:max-time 4:max-nodes"
    for change in 's/$/\r/' 's/ /\t/g; s/^/  /' 's/$/ 9 9\n/' '1s/^/\xef\xbb\xbf/' \
        's/ \([0-9]\+\)/ \1.0/g' 's/7200/7.2e+03/'; do
        equals "$(four_jobs | sed "$change" | verdicts)" "$expected"
    done
    equals "$(four_jobs | tr '\n' '\r' | verdicts)" "$expected"
    equals "$(four_jobs | head -c -1 | verdicts)" "$expected"
}

@test "a file that is no trace is refused with the cause" {
    run -2 spolicy replay - < <(three_rows | tail -n +2)
    contains "$output" "--format"
    run -2 spolicy replay - <<<"JobID    JobName  Partition"
    contains "$output" "sacct with -P"
    run -2 spolicy replay - <<<"JobID|User"
    contains "$output" "ReqTRES"
    run -2 spolicy replay - < <(three_rows | iconv -t UTF-16)
    contains "$output" "UTF-8"
    run -2 spolicy replay /dev/null
    contains "$output" "no jobs"
    run -2 spolicy replay /dev/zero
    run -2 spolicy replay .
    run -2 spolicy replay missing
}

@test "sacct's columns come from its header, or from --format" {
    equals "$(three_rows | verdicts)" "1: 2:max-time 3:memory"
    equals "$(three_rows | tail -n +2 | verdicts --format "jobid%20,${header#*|}")" \
        "1: 2:max-time 3:memory"
}

@test "sacct output reads the same as spreadsheets and people save it" {
    for change in 's/$/\r/' 's/$/|/' 's/|/\t/g' 's/|/;/g' 's/|/","/g; s/.*/"&"/' 's/|/ | /g' \
        '1s/.*/\L&/' '1s/^/\xef\xbb\xbf/' '1s/^/March jobs\n\n/' '2s/$/\n|||||||/' \
        's/2025-03-04T/4 Mar 2025 /' "3s/^/$header\n/"; do
        equals "$(three_rows | sed "$change" | verdicts 2>&1)" "1: 2:max-time 3:memory"
    done
}

@test "a cell that could be misread is named, and costs only its fact" {
    run -0 --separate-stderr spolicy replay --json - <<'EOF'
JobID|Submit|Timelimit|NCPUS|ReqMem
1|03/04/2025|01:00:00|1|1G
2|Unknown|2:00|1|1G
3|Unknown|01:00:00|1.024|1G
4|Unknown|01:00:00|1|62,50G
5|Unknown|01:00:00|1
6|Unknown|01:00:00|1|1G
EOF
    counts 6 1 5 0
    json '[.partly_read, .not_fully_checked]' '[4,3]'
    for part in 'Submit is "03/04/2025"' 'Timelimit is "2:00"' 'NCPUS is "1.024"' \
        'ReqMem is "62,50G"' "4 columns, not 5"; do
        contains "$stderr" "$part"
    done
}

@test "step rows are passed over, and array and heterogeneous jobs are jobs" {
    run -0 spolicy replay --json - < <(
        echo "$header"
        for id in 1 1.batch 1.0 41_3 41_3.extern '41_[9-11,20%2]' 50+1 50+1.0; do
            row "$id" small Partition_Limit cpu=1,node=1
        done
    )
    counts 4 0 4 0
    json .steps 4
}

@test "ReqMem is for a node, for a CPU or for the whole job" {
    cat >trace <<'EOF'
JobID|Partition|NNodes|ReqCPUS|ReqMem
1|large|2|4|64Gn
2|large|2|4|65537Mn
3|large|1|4|16Gc
4|large|1|4|16385Mc
5|large|2|4|128G
6|large|2|4|130G
7|large|1|4|2147486648Mn
8|large|1|4|0?
EOF
    equals "$(verdicts <trace)" "1: 2:memory 3: 4:memory 5: 6:memory 7: 8:"
}

@test "all of a node's memory may be Slurm's default, so it is not held against a job" {
    sed -i 's/max_time: 1d/max_memory: 30G/' policy.yaml
    { echo "$header" && row 1 large 01:00:00 cpu=1,mem=64G,node=1; } >trace
    row 2 large 01:00:00 cpu=1,mem=63G,node=1 >>trace
    run -1 spolicy replay --json trace
    json '[.accepted, .not_fully_checked, .rules]' '[1,1,{"max-size":1}]'
}

@test "a typed GPU beside the untyped count is one GPU, and one that came unasked is not judged" {
    {
        echo "$header"
        row 1 gpu 01:00:00 cpu=1,gres/gpu=2,gres/gpu:a100=2,node=1
        row 2 gpu 01:00:00 cpu=1,gres/gpu=3,node=1
        row 3 gpu 01:00:00 cpu=1,gres/gpu:v100=1,node=1
        row 4 gpu 01:00:00 cpu=1,node=1
        row 5 gpu 01:00:00 cpu=1,node=1 cpu=8,gres/gpu=2,node=1
    } >trace
    equals "$(verdicts <trace)" "1: 2:node-fit 3:node-fit 4:require-gpu 5:"
}

@test "a node count is exact only for a job that ran on as many as it asked for" {
    {
        echo "$header"
        row 1 small 01:00:00 cpu=20,mem=80G,node=1 ""
        row 2 small 01:00:00 cpu=20,mem=20G,node=1 cpu=20,mem=20G,node=5
        row 3 small 01:00:00 cpu=20,mem=20G,node=1
        row 4 small 01:00:00 cpu=3,mem=120G,node=2 ""
        row 5 small UNLIMITED cpu=3,node=3 ""
    } >trace
    equals "$(verdicts <trace)" "1: 2: 3:node-fit 4: 5:max-time max-nodes"
}

@test "rules see the job's own user, account, name and submit time" {
    policy <<'EOF'
default_partition: a
rules:
  - {name: banned, when: 'user == "bob"', reject: No.}
  - {name: closed, when: 'account == "old"', from: 2025-03-01, reject: No.}
  - {name: piped, when: 'job_name == "a|b"', reject: No.}
EOF
    cat >trace <<'EOF'
JobID|JobName|User|Account|Submit|NCPUS
1|x|ann|old|2025-02-28T23:59:59|1
2|x|ann|old|2025-03-01T00:00:00|1
3|x|bob|old|2025-02-28T23:59:59|1
4|a|b|ann|new|2025-03-01T00:00:00|1
EOF
    equals "$(verdicts <trace)" "1: 2:closed 3:banned 4:piped"
}

@test "like requests are judged apart when a rule reads the clock, or ends between them" {
    printf 'JobID|Submit|NCPUS\n1|2025-03-01T23:59:59|1\n2|2025-03-02T00:00:00|1\n' >trace
    policy <<<'rules: [{name: early, until: 2025-03-01, reject: No.}]'
    equals "$(verdicts <trace)" "1:early 2:"
    policy <<<'rules: [{name: late, when: now >= 2025-03-02, reject: No.}]'
    equals "$(verdicts <trace)" "1: 2:late"
}

@test "a bar in a job's name moves no column, even if the last is empty" {
    printf '%s\n' 'JobID|JobName|User|Partition|NCPUS|Account' '1|x|ann|small|1|' '2|a|b|ann|small|33|' >trace
    equals "$(verdicts <trace)" "1: 2:max-nodes"
    equals "$(sed 's/$/|/' trace | verdicts)" "1: 2:max-nodes"
    equals "$(tail -n +2 trace | verdicts --format "$(head -n 1 trace)")" "1: 2:max-nodes"
}

@test "warnings, audits and changes are counted apart from refusals" {
    policy <<'EOF'
default_partition: a
rules:
  - {name: wide, when: tasks > 30, warn: Wide.}
  - {name: trial, when: tasks == 2, reject: Not two., mode: audit}
  - {name: cap, when: tasks == 4, clamp: {time: {max: 1h}}}
EOF
    run -0 spolicy replay --json <(four_jobs)
    json '[.effects[] | "\(.rule) \(.effect) \(.jobs)"]' '["wide warn 1","trial audit 1","cap change 1"]'
    json .rules '{}'
    equals "$(spolicy replay --csv <(four_jobs) | cut -d, -f11-13 | grep -v '^,,$' | sort | xargs)" \
        ",,trial ,wide, rejected_by,warned_by,audited_by"
}

@test "--where reads the trace's columns and the rules' fields" {
    equals "$(four_jobs | verdicts --where 'not (user == 7 and job > 1 and job < 3)')" \
        "1: 3:max-time 4:max-nodes"
    equals "$(four_jobs | verdicts --where 'time > 1h' --where 'tasks == 2')" "3:max-time"
    equals "$(three_rows | verdicts --where 'user == "ann" and partition == "large"')" "3:memory"
    run -0 spolicy replay --json --where 'job == 1' <(four_jobs)
    json '[.jobs, .filtered]' '[1,3]'
}

@test "submit is a date once the header gives the log's start" {
    printf '; UnixStartTime: 1328220000\n; TimeZone: 3600\n' >trace
    { swf 1 1 1 60 -1 3599 && swf 2 1 1 60 -1 3600; } >>trace
    equals "$(verdicts --where 'submit >= 2012-02-03' <trace)" "2:"
    run -2 spolicy replay --where 'submit >= 2012-02-03' <(four_jobs)
}

@test "a wrong condition is shown with a caret, and nothing is reported" {
    run -2 --separate-stderr spolicy replay --csv --where 'usr == 7' <(four_jobs)
    contains "$stderr" $'usr == 7\n  ^'
    equals "$output" ""
}

@test "--against shows only what a change alters" {
    sed 's/max_time: 1h, max_nodes: 2/max_time: 90min, max_nodes: 3/' policy.yaml >new.yaml
    { four_jobs && swf 5 9 32 60; } >trace
    echo 'rules: [{name: not-32, when: tasks == 32, reject: No.}]' >>new.yaml
    run -1 spolicy -c new.yaml replay --json --against policy.yaml trace
    json '[.newly_rejected, .newly_accepted, .rules]' '[1,2,{"not-32":1}]'
    json '[.effects[] | select(.lifted and .effect == "reject") | [.rule, .jobs]]' \
        '[["max-nodes",1],["max-time",1]]'
    run -1 spolicy -c new.yaml replay --csv --against policy.yaml trace
    lacks "$output" $'\n3,'
    contains "$output" $'\n5,'
    run -0 spolicy replay --json --against policy.yaml trace
    json '[.newly_rejected, .newly_accepted, .altered, .effects]' '[0,0,0,[]]'
}

@test "--against sees a default that changes" {
    sed 's/max_time: 1h/&, default_time: 30min/' policy.yaml >new.yaml
    { echo "$header" && row 1 small Partition_Limit cpu=1 && row 2 small 00:10:00 cpu=1; } >trace
    run -1 spolicy -c new.yaml replay --json --against policy.yaml trace
    json '[.altered, .effects[0].samples[0].detail]' '[1,"time=00:30:00"]'
}

@test "--csv has a row for each job, which a spreadsheet takes as text" {
    run -1 spolicy replay --csv - <<'EOF'
JobID|User|Partition|NCPUS|Timelimit|Elapsed
1|=1+1|@a|2|01:00:00|00:30:00
2|a "b", c|small|1|02:00:00|00:00:00
3|-ann|small|0|01:00:00|00:00:00
EOF
    contains "${lines[0]}" job,user,submit,partition,nodes,cpus,gpus,time_minutes,core_hours,verdict
    contains "${lines[1]}" "1,'=1+1,,'@a,,2,,60,1.00,accept,"
    contains "${lines[2]}" '2,"a ""b"", c",,small,,1,,120,0.00,reject,max-time,'
    contains "${lines[3]}" "3,'-ann,,small,,,,60,0.00,skipped,"
}

@test "a trace's text cannot drive the terminal" {
    printf 'JobID|User|NCPUS\n1|\e[2J\xff|999\n2|a|\e[2J\n' >trace
    for format in --csv --json --; do
        run -1 spolicy replay "$format" trace
        lacks "$output" $'\e'
        lacks "$output" $'\xff'
    done
}

@test "a burst of thousands of jobs is a flurry, and as many spread over months are not" {
    awk 'BEGIN {
        for (i = 1; i <= 3000; i++) {
            print 10000 + i, 500000 + i, "0 1 1 -1 -1 1 60 -1 1 204 1 -1 -1 -1 -1 -1"
            print 20000 + i, i * 3600, "0 1 1 -1 -1 1 60 -1 1 5 1 -1 -1 -1 -1 -1"
            if (i % 500 == 0) print i, i, "0 1 1 -1 -1 1 60 -1 1 204 1 -1 -1 -1 -1 -1"
        }
    }' >trace
    run -0 spolicy replay --json trace
    json .flurries '[{"user":"204","jobs":3000,"first_job":10001,"last_job":13000,"seconds":2999}]'
    contains "$(spolicy replay trace)" "user 204: 3,000 jobs in 1 hour, jobs 10001 to 13000"
}

@test "counts on a large random trace equal awk's" {
    awk -v seed="${SPOLICY_SEED:-1}" 'BEGIN {
        srand(seed)
        for (i = 1; i <= 30000; i++) {
            n = int(rand() * 200) - 5
            print i, i, 0, 60, n, -1, -1, (rand() < 0.3 ? -1 : n), int(rand() * 100000) + 1, -1, 1,
                int(rand() * 50), 1, -1, -1, 1, -1, -1
        }
    }' >trace
    run -1 spolicy replay --json --partition-map 1=large trace
    json '[.skipped, .rejected, .rules["max-time"], .rules["node-fit"]] | join(" ")' "$(awk '
        $5 <= 0 { skipped++; next }
        { long = $9 > 86400; wide = $5 > 160; time += long; fit += wide; refused += long || wide }
        END { print skipped, refused, time, fit }' trace)"
}

@test "a long run shows progress on a terminal, and only there" {
    awk -v line="$(swf 1 1 1 60)" 'BEGIN { while (n++ < 12000) print line }' >trace
    slowly='{ cat trace; sleep 1.1; cat trace; } | spolicy replay -'
    contains "$(on_terminal "$slowly")" $'\rRead '
    equals "$(bash -c "$slowly" 2>&1 >/dev/null)" ""
}

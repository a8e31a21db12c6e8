#!/usr/bin/env bats
# Rules see the date, and the user's account, QOS and groups. carol's default is medicine-demo.
# sandbox: --site osc-ascend --plugins job_submit
# sandbox: --site osc-ascend --plugins job_submit,cli_filter,spank
# shellcheck disable=SC2154  # helpers.bash sets job, refusal and LATER

load helpers

teardown() {
    cancel_all_jobs
    restore_policy
}

# update_is_refused RULE USER FIELD...
update_is_refused() {
    mark_log
    run ! as "$2" scontrol update "JobId=$job" "${@:3}"
    logged "event=update level=reject rule=$1 "
}

@test "leaving out -A or -p is no way to the quad nodes" {
    refused medicine-dual-only carol sbatch -p quad --wrap true
    refused medicine-dual-only carol sbatch -p quad -A MEDICINE-DEMO --wrap true
    refused medicine-dual-only carol sbatch --wrap true
    refused medicine-dual-only carol srun true
    accepted carol "$LATER" -p nextgen --wrap true
    accepted carol "$LATER" -p quad -A physics --wrap true
    accepted alice "$LATER" --wrap true
}

@test "a list of partitions loses those that the default account may not use" {
    accepted carol "$LATER" -p quad,nextgen,batch --wrap true
    equals "$(field "$job" Partition)" nextgen
    refused medicine-dual-only carol sbatch -p quad,batch --wrap true
}

@test "an update is no way to the quad nodes" {
    accepted carol --hold -p nextgen --wrap true
    update_is_refused medicine-dual-only carol Partition=quad
    as carol scontrol update "JobId=$job" Partition=quad,debug-nextgen
    equals "$(field "$job" Partition)" debug-nextgen

    accepted carol --hold -p quad -A physics --wrap true
    update_is_refused medicine-dual-only carol Account=medicine-demo
    run ! as carol scontrol update "JobId=$job" Account=
    equals "$(field "$job" Account)" physics
}

@test "a job that root submits for a user is judged as that user's" {
    refused medicine-dual-only root sbatch --uid=carol --gid=carol -p quad --wrap true
}

@test "a new default account counts at once" {
    sacctmgr -i add user bob account=medicine-demo
    sacctmgr -i modify user bob set defaultaccount=medicine-demo
    within 10 refused medicine-dual-only bob sbatch --test-only -p quad --wrap true
    sacctmgr -i modify user bob set defaultaccount=chemistry
}

@test "a job with no QOS is judged by the one that Slurm will give it" {
    sacctmgr -i add qos brief,only
    sacctmgr -i modify user alice set qos=normal,brief defaultqos=brief
    sacctmgr -i modify user carol where account=physics set qos=only
    use_policy <<'END'
version: 1
rules:
  - {name: tell, set: {comment: "${account}/${qos}"}}
END
    for case in "alice physics/brief" "alice physics/normal -q normal" "bob chemistry/normal" \
        "carol medicine-demo/normal" "carol physics/only -A physics"; do
        read -ra words <<<"$case"
        accepted "${words[0]}" "$LATER" "${words[@]:2}" --wrap true
        equals "$(field "$job" Comment)" "${words[1]}"
        equals "$(field "$job" Account)/$(field "$job" QOS)" "${words[1]}"
    done
}

@test "rules see the user's name and Unix groups, on updates too" {
    use_policy <<'END'
version: 1
rules:
  - name: staff-only
    when: partition == "quad" and "staff" not in groups
    reject: ${user} of ${group} is not staff.
END
    accepted bob "$LATER" -p quad --wrap true
    refused staff-only alice sbatch -p quad --wrap true
    contains "$refusal" "alice of alice is not staff."
    accepted alice --hold -p nextgen --wrap true
    update_is_refused staff-only alice Partition=quad
}

@test "a dated rule holds between its dates, and at no other time" {
    use_policy <<EOF
version: 1
rules:
  - {name: over, until: $(date -d '-3 days' +%F), reject: Over.}
  - {name: to-come, from: $(date -d '+3 days' +%F), reject: To come.}
  - name: today
    from: $(date -d '-1 hour' '+%F %R')
    until: $(date -d '+1 hour' '+%F %R')
    when: time > 1h
    reject: Not today.
EOF
    refused today alice sbatch -t 61 --wrap true
    accepted alice --hold -t 60 --wrap true
    update_is_refused today alice TimeLimit=61
}

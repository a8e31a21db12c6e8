#!/usr/bin/env bats
# Debian's snakemake submits through all three plugins. It sleeps for most of a minute before it
# first asks after its jobs.
# sandbox: --site osc-ascend --plugins job_submit,cli_filter,spank --nodes 1 --package snakemake
# shellcheck disable=SC2016  # the policy and the jobs expand them

load ../helpers

WORKFLOW=/home/alice/workflow

setup_file() {
    command -v snakemake >/dev/null || skip "this machine has no snakemake"
    # A library of snakemake's will not load without this file, though nothing is downloaded.
    install -D -m 644 <(cat /usr/share/ca-certificates/mozilla/*.crt) /etc/ssl/certs/ca-certificates.crt
    use_policy <<'END'
version: 1
help: help@example.org
partitions:
  nextgen: {max_time: 4h, default_time: 25min, env: {KIND: dual}}
options:
  scratch-size: {type: size, help: Scratch space for the job}
rules:
  - name: scratch
    when: given(option("scratch-size"))
    set: {comment: 'scratch=${option("scratch-size")}'}
    warn: Scratch space is emptied when job 12345 ends
  - name: staff-only
    when: comment == "urgent" and "staff" not in groups
    reject: Only staff can mark a job urgent.
END
    install -d -o alice "$WORKFLOW"
    cat >"$WORKFLOW/Snakefile" <<'END'
rule gather:
    input: "plain.txt", "scratch.txt"
    output: "all.txt"
    shell: "cat {input} >{output}"

rule plain:
    output: "plain.txt"
    shell: "echo $KIND $(squeue -h -j $SLURM_JOB_ID -o %l) >{output}"

rule scratch:
    output: "scratch.txt"
    resources: runtime=10, slurm_extra="--scratch-size=2G"
    shell: "squeue -h -j $SLURM_JOB_ID -o '%k %l' >{output}"

rule too_long:
    output: "too-long.txt"
    resources: runtime=600
    shell: "touch {output}"

rule urgent:
    output: "urgent.txt"
    resources: slurm_extra="--comment=urgent"
    shell: "touch {output}"
END
}

# workflow TARGET
workflow() {
    timeout 400 run-as alice snakemake --snakefile "$WORKFLOW/Snakefile" --directory "$WORKFLOW" "$1" \
        --slurm --jobs 2 --default-resources slurm_account=physics slurm_partition=nextgen </dev/null
}

# snakemake takes the last word that sbatch prints, on either stream, for the job's id.
@test "a workflow runs with the policy's default, variable and option, and past its warning" {
    run -0 workflow all.txt
    equals "$(<"$WORKFLOW/all.txt")" $'dual 25:00\nscratch=2G 10:00'
}

@test "the reason for a refusal, the cure and the help desk reach snakemake's user" {
    run -1 workflow too-long.txt
    contains "$output" "[max-time]"
    contains "$output" "Try: --time=04:00:00"
    contains "$output" help@example.org
    [[ ! -e $WORKFLOW/too-long.txt ]]
}

@test "so does the reason of a rule that reads the user's groups" {
    run -1 workflow urgent.txt
    contains "$output" "Only staff can mark a job urgent. [staff-only]"
    [[ ! -e $WORKFLOW/urgent.txt ]]
}

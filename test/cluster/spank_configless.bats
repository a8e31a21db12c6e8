#!/usr/bin/env bats
# Slurm's configless mode does not ship the policy.
# sandbox: --site osc-ascend --plugins job_submit,cli_filter,spank --configless
# shellcheck disable=SC2154,SC2016  # helpers.bash sets job and refusal; jobs expand variables

load helpers

teardown() {
    cancel_all_jobs
    rm -f /etc/slurm/policy.yaml
}

@test "with no policy on the nodes, jobs run, nodes stay up and the controller still refuses" {
    accepted alice -p nextgen -n2 --wrap 'srun echo ran'
    completes "$job"
    equals "$(xargs <"/home/alice/slurm-$job.out")" "ran ran"
    equals "$(sinfo -h --Node --states=drain)" ""
    refused gpu-reserve alice sbatch -p nextgen -N1 -n120 --wrap true
    logged 'event=submit level=reject rule=gpu-reserve '
}

@test "a copy in /etc/slurm serves the clients and the nodes" {
    install -m 644 /dev/stdin /etc/slurm/policy.yaml <<'END'
version: 1
hardware: policy
partitions:
  nextgen: {max_time: 2h, env: {KIND: dual}}
END
    refused max-time alice sbatch -p nextgen -t 3:00:00 --wrap true
    accepted alice -p nextgen --wrap 'echo $KIND'
    completes "$job"
    equals "$(<"/home/alice/slurm-$job.out")" dual
}

@test "that copy also serves a client whose slurm.conf a second sackd has fetched" {
    install -m 644 /dev/stdin /etc/slurm/policy.yaml <<<'{version: 1, rules: [{name: here, at: client, reject: No.}]}'
    install -D -m 644 "$SANDBOX_ETC/slurm.conf" /run/slurm-second/conf/slurm.conf
    SLURM_CONF=/run/slurm-second/conf/slurm.conf refused here alice sbatch --wrap true
}

# Slurm then names the folder that it was built with, which under a prefix is not /etc/slurm.
@test "that copy also serves a client that fetches slurm.conf by itself" {
    install -m 644 /dev/stdin /etc/slurm/policy.yaml <<<'{version: 1, rules: [{name: here, at: client, reject: No.}]}'
    mv /run/slurm/conf /run/slurm/conf.away
    SLURM_CONF_SERVER=sandbox run ! as alice sbatch --wrap true
    mv /run/slurm/conf.away /run/slurm/conf
    [[ $output == *"No. [here]"* ]] || fail "$output"
}

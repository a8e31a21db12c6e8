#!/usr/bin/env bats
# Oscar's own option, from the command line to the stored job.
# sandbox: --site brown-oscar --plugins job_submit,cli_filter,spank
# shellcheck disable=SC2154  # helpers.bash sets job and LATER

load helpers

@test "--gpu-mem=40G on gpu-he constrains the job to a40 or a6000" {
    accepted alice "$LATER" -p gpu-he --gpus=1 --gpu-mem=40G --wrap true
    equals "$(field "$job" Features | tr -d '()' | tr '|' '\n' | sort | xargs)" "a40 a6000"
}

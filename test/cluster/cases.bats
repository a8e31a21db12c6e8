#!/usr/bin/env bats
# The acceptance cases of test/cases, through a real controller.
# sandbox: --site osc-ascend --plugins job_submit
# sandbox: --site osc-ascend --plugins job_submit,cli_filter,spank
# shellcheck disable=SC2154  # helpers.bash sets job, refusal and LATER

load helpers

teardown() {
    cancel_all_jobs
}

accepts_request() {
    local options wanted want
    read -ra options <<<"$1"
    read -ra wanted <<<"${2#accept}"
    accepted alice "$LATER" "${options[@]}" --wrap true || return
    for want in "${wanted[@]}"; do
        case $want in
        !*) equals "$(field "$job" "${want#!}")" "" || return ;;
        *) equals "$(field "$job" "${want%%=*}")" "${want#*=}" || return ;;
        esac
    done
}

@test "each acceptable request is accepted in silence, with its defaults" {
    each_case ascend-requests.tsv accepts_request $'\taccept'
}

refuses_request() {
    local options rule try cure
    read -ra options <<<"$1"
    read -r _ rule try <<<"$2"
    refused "$rule" alice sbatch "$LATER" "${options[@]}" --wrap true || return
    contains "$refusal" "Help: oschelp@osc.edu" || return
    [[ -z $try || -n $(advice) ]] || fail "no Try: line in: $refusal" || return
    (($(advice | wc -l) <= 1)) || fail "several Try: lines in: $refusal" || return
    read -ra cure <<<"$(advice)"
    ((${#cure[@]} == 0)) || accepted alice "$LATER" "${options[@]}" "${cure[@]}" --wrap true
}

@test "each bad request is refused by name, and its Try: line cures it" {
    each_case ascend-requests.tsv refuses_request $'\treject'
}

judges_script() {
    local text=$2 path
    [[ $text == '#!'* ]] || text='#!/bin/bash\n'$text
    path=$(printf '%b\n' "$text" | script)
    case $1 in
    accept) accepted alice "$LATER" -p nextgen "$path" ;;
    *) refused module-version alice sbatch "$LATER" -p nextgen "$path" ;;
    esac
}

@test "a script is refused only if it really loads a module with no version" {
    each_case modules.tsv judges_script
}

stored() {
    scontrol show job "$1" | grep -oE '(JobName|Partition|TimeLimit|NumNodes|TresPerNode)=\S+'
}

judges_update() {
    local options fields before answer result=allow
    read -ra options <<<"$1"
    read -ra fields <<<"$3"
    accepted alice --hold "${options[@]}" --wrap true || return
    before=$(stored "$job")
    mark_log
    answer=$(as "$2" scontrol update "JobId=$job" "${fields[@]}" 2>&1) || result=refuse
    [[ $result == "$4" ]] || fail "expected $4, got $result: $answer" || return
    if [[ $result == allow ]]; then
        [[ $(stored "$job") != "$before" ]] || fail "the job did not change"
    else
        equals "$(stored "$job")" "$before" || return
        logged 'event=update level=reject ' || fail "Slurm refused it, not the policy: $answer"
    fi
}

@test "each update is allowed or refused as the merged job deserves" {
    each_case ascend-updates.tsv judges_update
}

# Reads Slurm's "118(x2),4". Prints the most CPUs on a node, the CPUs in all, and the nodes.
measure() {
    tr , '\n' <<<"$1" | awk -F '[(x)]+' '
        { n = $2 ? $2 : 1; nodes += n; total += $1 * n; if ($1 > most) most = $1 }
        END { print most, total, nodes }'
}

# stays_within LAYOUT MOST_ON_A_NODE MOST_IN_ALL MOST_NODES
stays_within() {
    local most total nodes
    [[ $1 =~ ^[0-9][0-9x(),]*$ ]] || fail "no allocation: $1" || return
    read -r most total nodes < <(measure "$1")
    ((most <= $2 && total <= $3 && nodes <= $4)) || fail "it was given $1"
}

allocates() {
    local options
    read -ra options <<<"$1"
    stays_within "$(as alice salloc -Q "${options[@]}" printenv SLURM_JOB_CPUS_PER_NODE)" "${@:2}"
}

@test "no allocation is larger than the policy allows" {
    each_case ascend-allocations.tsv allocates
}

# Each task prints one line, so a request for -nN must give N.
all_tasks_ran() {
    [[ $1 =~ -n([0-9]+) ]] && equals "$2" "${BASH_REMATCH[1]}"
}

runs_as_batch_job() {
    local options layout tasks
    read -ra options <<<"$1"
    # shellcheck disable=SC2016  # the job expands them
    accepted alice "${options[@]}" --wrap 'echo $SLURM_JOB_CPUS_PER_NODE $(srun echo | wc -l)' || return
    completes "$job" || return
    read -r layout tasks <"/home/alice/slurm-$job.out"
    stays_within "$layout" "${@:2}" && all_tasks_ran "$1" "$tasks"
}

@test "a narrowed batch job runs, and a plain srun in it starts every task" {
    each_case ascend-allocations.tsv runs_as_batch_job
}

runs_in_allocation() {
    local options
    read -ra options <<<"$1"
    all_tasks_ran "$1" "$(as alice salloc -Q "${options[@]}" srun echo | wc -l)"
}

@test "a plain srun in a narrowed salloc starts every task" {
    each_case ascend-allocations.tsv runs_in_allocation
}

runs_directly() {
    local options layouts
    read -ra options <<<"$1"
    layouts=$(as alice srun -Q "${options[@]}" printenv SLURM_JOB_CPUS_PER_NODE)
    stays_within "${layouts%%$'\n'*}" "${@:2}" && all_tasks_ran "$1" "$(wc -l <<<"$layouts")"
}

@test "a narrowed srun starts every task" {
    each_case ascend-allocations.tsv runs_directly
}

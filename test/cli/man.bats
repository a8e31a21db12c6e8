#!/usr/bin/env bats
# The manual pages, as they were built beside the spolicy on PATH.
# shellcheck disable=SC2016  # Markdown's quotes

load helpers

TOP=$BATS_TEST_DIRNAME/../..
PAGES=$(dirname "$(command -v spolicy)")/doc/man

setup() {
    common_setup
    command -v mandoc >/dev/null || skip "mandoc is missing"
}

# text PAGE: as a very wide terminal shows it, without bold or underline.
text() {
    mandoc -Tascii -Owidth=1000 "$PAGES/$1" | sed 's/.\x08//g'
}

# The long options that the input defines, each at the start of an indented line.
options() {
    sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' | sort
}

@test "each page is clean under mandoc -Tlint, and has its paths filled in" {
    for page in "$PAGES"/{spolicy.1,{job_submit,cli_filter,spank}_policy.8} "$PAGES"/*.5; do
        [[ $page != *'*'* ]] || continue
        run -0 mandoc -Tlint "$page"
        equals "$output" ""
        run -1 grep -E '@[A-Za-z_]+@|\$\{(prefix|exec_prefix|[a-z]+dir)\}' "$page"
        grep -qE '(\\fI|\.I )/.*/policy\.yaml' "$page"
    done
}

@test "spolicy(1) has the subcommands and options of --help, and no others" {
    text spolicy.1 | sed -n '/^DESCRIPTION/,/^ENVIRONMENT/p' >page
    diff <(spolicy --help | options) <(sed '/^   [a-z]/,$d' page | options)
    spolicy --help | sed -nE '/^Subcommands/,/^$/s/^  ([a-z]+) .*/\1/p' >names
    [[ -s names ]]
    diff names <(sed -nE 's/^   ([a-z]+)$/\1/p' page)
    while read -r name; do
        diff <(spolicy "$name" --help | options) <(sed -n "/^   $name\$/,/^   [a-z]/p" page | options)
    done <names
}

@test "spolicy(1) names each variable that the command reads" {
    page=$(text spolicy.1 | sed -n '/^ENVIRONMENT/,/^FILES/p')
    grep -rhoE 'getenv\("\w+' "$TOP/tools" | cut -d'"' -f2 >variables
    [[ -s variables ]]
    while read -r name; do
        grep -qw "$name" <<<"$page" || fail "spolicy(1) lacks $name"
    done <variables
}

@test "job_submit_policy(8) names each event of the log, and the witness" {
    page=$(text job_submit_policy.8)
    grep -rhoE --include='*.c' 'event=[a-z-]+|"[a-z-]+-failed"' "$TOP/plugins" |
        sed 's/^event=//; s/"//g' >events
    [[ -s events ]]
    while read -r name; do
        grep -qE "event=$name(,| |\$)" <<<"$page" || fail "job_submit_policy(8) lacks event=$name"
    done <events
    contains "$page" job_submit_policy_witness.so
}

@test "policy.yaml(5) has every heading and every quoted name of the reference, unchanged" {
    [[ -f $PAGES/policy.yaml.5 ]] || skip "lowdown is missing"
    page=$(text policy.yaml.5 | tr -s ' \n' ' ')
    sed '/^```/,/^```/d; s/\\|/|/g' "$TOP"/doc/{policy,rules,conditions,modules}.md >reference
    { sed -n 's/^###* //p' reference && grep -oE '`[^`]+`' reference; } | tr -d '`' | tr -s ' ' |
        sort -u >wanted
    (($(wc -l <wanted) > 100))
    while IFS= read -r words; do
        [[ $page == *"$words"* ]] || fail "policy.yaml(5) lacks: $words"
    done <wanted
}

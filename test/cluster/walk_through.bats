#!/usr/bin/env bats
# Types each command of doc/walk-through.md, and compares what it prints with the page.
# sandbox: --plugins none --policy test/sandbox/small-cluster.yaml

load helpers

PAGE=/src/doc/walk-through.md

# Splits the page's console blocks into a folder for each command, which holds who types it, the
# command with its here-document, and the lines that follow it.
split_page() {
    awk '
        /^```/ { inside = $0 == "```console"; next }
        !inside { next }
        in_document { print >(step "/command"); in_document = $0 != "END"; next }
        match($0, /^[a-z]+[#$] /) {
            step = sprintf("step-%03d", FNR)
            system("mkdir " step "; touch " step "/expected")
            print substr($0, 1, RLENGTH - 2) >(step "/user")
            print substr($0, RLENGTH + 1) >(step "/command")
            in_document = /<<.END.$/
            next
        }
        { print >(step "/expected") }' "$PAGE"
}

# The clock, and the checksum of a file whose comments may be reworded.
hide_what_varies() {
    sed -E 's/[0-9]{4}-[0-9-]{5}[T ][0-9:]+/TIME/g; s/from TIME to TIME/at TIME/
        s/^(Policy +)[0-9a-f]{16}$/\1CHECKSUM/; s/[0-9]+ s old$/N s old/; s/ +$//'
}

# prints_as_shown STEP: a command must fail if the page shows a refusal, and succeed otherwise.
prints_as_shown() {
    local status=0 expected_status=0
    ! grep -qE ': error: |^Refused' "$1/expected" || expected_status=1
    as "$(<"$1/user")" bash -o pipefail -c "$(<"$1/command")" &>"$1/printed" || status=$?
    diff -u <(hide_what_varies <"$1/expected") <(hide_what_varies <"$1/printed") >"$1/difference" &&
        ((status == expected_status))
}

@test "the page starts the cluster that this test runs in" {
    grep -Fx "./bootstrap shell $(sed -n 's/^# sandbox: //p' "$BATS_TEST_FILENAME")" "$PAGE"
}

@test "each command prints what the page shows" {
    cd "$BATS_TEST_TMPDIR"
    split_page
    steps=(step-*)
    ((${#steps[@]} > 20))
    for step in "${steps[@]}"; do
        # These two only read what the controller's threads write a moment later.
        patience=0
        [[ $(<"$step/command") != spolicy\ @(status|report)* ]] || patience=60
        within "$patience" prints_as_shown "$step" ||
            fail "line ${step#step-}: $(cat "$step"/{command,printed,difference})"
    done
}
